"""The measurements as Markdown."""

import os
import platform
from importlib.metadata import version

import cpuinfo

from fastfuzzy_kernels.simd import REGISTER

from .pages import markdown


def seconds(value):
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def megabytes(value):
    return f"{value / 1e6:,.0f} MB" if value >= 1e7 else f"{value / 1e6:.1f} MB"


def ratios(rows):
    def cells(row):
        target = row["target"]
        return [
            row["job"],
            row["input"],
            seconds(row["ours"]),
            *(
                f"{peer[0]}, {seconds(peer[1])}" if peer else ""
                for peer in (row["peer"], row["popular"])
            ),
            f"**{row['ratio']:.{2 if row['ratio'] < 2 else 1}f}×**",
            f"{target:.2g}×" + " (missed)" * (row["ratio"] < target) if target else "",
            megabytes(row["peak"]),
            f"{row['limit']:.0%}" if row["limit"] else "",
            f"{row['two cores']:.2f}×" if row["two cores"] else "",
        ]

    header = "Job|Input|fastfuzzy|Fastest peer|Popular peer|Ratio|Target|Memory|Limit|Two cores"
    return markdown(header.split("|"), map(cells, rows))


def figures(rows):
    header = ["What", "Measured", "Target"]
    return markdown(
        header,
        (
            [what, measured, target + " (missed)" * (not met)]
            for what, measured, target, met in rows
        ),
    )


def machine():
    cpu = cpuinfo.get_cpu_info()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "numpy", "scipy"))
    return (
        f"{cpu['brand_raw']} (family {cpu.get('family')}, model {cpu.get('model')}), "
        f"{os.cpu_count()} cores, {8 * REGISTER}-bit vectors; {platform.system()}, Python "
        f"{platform.python_version()}, {libraries}."
    )
