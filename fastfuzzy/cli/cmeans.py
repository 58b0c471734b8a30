"""`fastfuzzy cmeans`."""

from dataclasses import replace
from typing import Any

import click

import fastfuzzy as ff

from . import options
from .job import Job, command


def _split_off(table: "ff.Table", name: str) -> tuple["ff.Table", Any]:
    """Give the table without its column of weights, and that column."""
    from ..reading.grid import positions

    chosen = positions(name, table.columns, "sample_weight")[0]
    others = [k for k in range(len(table.columns)) if k != chosen]
    rest = replace(
        table, values=table.values[:, others], columns=[table.columns[k] for k in others]
    )
    return rest, table.values[:, chosen]


@command([options.MISSING, *options.READING, options.SCHEDULER])
@click.argument("file")
@click.option("-c", type=int, metavar="C", help="The number of classes. Default: best by Xie–Beni.")
@click.option("-m", type=float, metavar="M", help="The fuzzifier. Default: 2, or lower if needed.")
@options.scale
@click.option("--init", metavar="FILE", help="Starting centres, in the data's units.")
@click.option("--n-init", default=5, show_default=True, help="How many starts to try.")
@click.option("--weight", metavar="COLUMN", help="The column of sample weights.")
@click.option("--max-iter", default=300, show_default=True, help="The most iterations.")
@click.option("--tol", default=1e-6, show_default=True, help="Stop when centres move less.")
@options.seed
def cmeans(job: Job, file: str, init: str | None, weight: str | None, **settings: Any) -> Any:
    """Find fuzzy classes by c-means.

    \b
    Example:
      fastfuzzy cmeans iris.csv -c 3 -o memberships.csv
    """
    table = job.read(file, "measurements")
    if weight is not None:
        table, settings["sample_weight"] = _split_off(table, weight)
    if init is not None:
        settings["init"] = ff.read(init, "measurements")
    return ff.cmeans(table, **settings, **job.running)
