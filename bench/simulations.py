"""How often piling finds what is not there, and how much it finds of what is.

Run `python -m bench.simulations`; `--publish` rewrites the tables of docs/errors.md. The rows on
real files run where FASTFUZZY_DATA holds them.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.stats import binom, hypergeom

import fastfuzzy as ff

from . import nulls
from .pages import markdown, publish

RATE = 0.05
REAL_FILES = {
    "Lung symptoms": ("tcm-lung/TCM_Lung.xlsx", {"items": "SymptomID", "labels": "SyndromeID"}),
    "Lung herbs": ("tcm-lung/TCM_Lung.xlsx", {"items": "HerbID", "labels": "SyndromeID"}),
    "Groceries": ("groceries/groceries.csv", {}),
    "PTM": ("tcm-ptm/pre_herbs.txt", {}),
}
UNADJUSTED = {"adjust_length": False}
UNGROUPED = {"groups": None}


def links(arguments):
    return ff.pile(**arguments).n_links


def merged_piles(arguments):
    return len(ff.pile(**arguments, merge=True).merged)


def associations(arguments):
    return int(ff.pile(**arguments).is_associated)


def associations_at_best_z(arguments):
    return associations(arguments | {"z": [2, 4, 6]})


class Null(NamedTuple):
    name: str
    make: Callable  # Takes a generator and a size
    sizes: tuple[int, ...]
    count: Callable = links
    unguarded: dict | None = None  # The arguments that take away what guards this case
    cost: int = 1  # It gets that many times fewer runs.


SIMULATED = [
    Null("Independent columns", nulls.independent, (60, 300, 4000)),
    Null("Independent given a severity", nulls.severity, (100, 300, 4000), unguarded=UNADJUSTED),
    Null(
        "The same, where items follow it unequally",
        nulls.unequal_severity,
        (300, 4000),
        unguarded=UNADJUSTED,
    ),
    Null("A severity, and only 20 columns", partial(nulls.severity, n_columns=20), (300,)),
    Null("Four grades, independent", partial(nulls.grades, strength=0), (100, 300, 4000)),
    Null("Four grades, and a severity", nulls.grades, (100, 300, 4000), unguarded=UNADJUSTED),
    Null(
        "A severity, and a fifth of the cells missing",
        nulls.missing_cells,
        (100, 300, 4000),
        unguarded=UNADJUSTED,
    ),
    Null(
        "A severity, and half of the columns missing in half of the rows",
        nulls.missing_page,
        (100, 300, 4000),
        unguarded=UNADJUSTED,
    ),
    Null("Patients with about three similar visits", nulls.visits, (100,), unguarded=UNGROUPED),
    *(
        Null(
            f"Real groups, and {n} unrelated labels",
            partial(nulls.unrelated_labels, n_labels=n),
            (100, 300, 4000),
            associations,
        )
        for n in (2, 13)
    ),
    Null(
        "The same, with the best of three z",
        partial(nulls.unrelated_labels, n_labels=13),
        (300,),
        associations_at_best_z,
    ),
    Null("Independent groups", nulls.separate_groups, (100, 300, 4000), merged_piles),
    Null(
        "Groups that are independent given a severity",
        partial(nulls.separate_groups, strength=1),
        (300, 4000),
        merged_piles,
    ),
]
FINDINGS = {
    links: "Links",
    merged_piles: "Merged piles",
    associations: "Association with labels",
    associations_at_best_z: "Association with labels",
}


def findings(null, size, n_runs, changes=None):
    """Count the findings of each of some seeded runs."""
    tables = (null.make(np.random.default_rng([size, run]), size) for run in range(n_runs))
    return np.array([null.count(arguments | (changes or {})) for arguments in tables])


def real_tables():
    folder = Path(os.environ.get("FASTFUZZY_DATA", ""))
    return {
        name: ff.read(folder / file, **options)
        for name, (file, options) in REAL_FILES.items()
        if (folder / file).is_file()
    }


def real_nulls(tables):
    for name, table in tables.items():
        baskets = table.values.tolil().rows.tolist()
        yield Null(
            f"{name}, shuffled with row and column totals kept",
            lambda rng, _, baskets=baskets: nulls.shuffled(rng, baskets),
            table.shape[:1],
            unguarded=UNADJUSTED,
            cost=50,
        )
        if table.labels is not None:
            yield Null(
                f"{name}, with the labels permuted",
                lambda rng, _, table=table: nulls.permuted_labels(rng, table),
                table.shape[:1],
                associations,
                cost=5,
            )


def error_table(cases, n_runs):
    def cells(null, size):
        runs = 5 * n_runs if size <= 300 else max(1, n_runs // null.cost)
        found = findings(null, size, runs)
        n_wrong = np.count_nonzero(found)
        is_exceeded = binom.sf(n_wrong - 1, len(found), RATE) < 0.01
        share = f"{n_wrong / len(found):.1%}"
        unguarded = ""
        if null.unguarded:
            unguarded = f"{findings(null, size, min(runs, 100), null.unguarded).mean():.0f}"
        return [
            null.name,
            f"{size:,}",
            FINDINGS[null.count],
            f"**{share} (exceeded)**" if is_exceeded else share,
            f"{found.mean():.2f}",
            unguarded,
        ]

    header = ["Table", "Patients", "False finding", "Runs with any", "Mean", "Mean, unguarded"]
    return markdown(header, (cells(null, size) for null in cases for size in null.sizes))


def kept_links(rows):
    return {link[:2] for link in ff.pile(rows).links if link.kept}


def confirmed_links(rows, size):
    """Count the links of the first rows that Fisher's test finds again in the others."""
    others = np.ascontiguousarray(rows[size:].T)
    counts = others.sum(axis=1)
    return sum(
        hypergeom.sf((others[i] & others[j]).sum() - 1, len(rows) - size, counts[i], counts[j])
        < RATE
        for i, j in kept_links(rows[:size])
    )


def agreement(rows):
    first, second = (kept_links(half) for half in np.array_split(rows, 2))
    return len(first & second) / len(first | second)


def power_table(tables, n_runs):
    def cells(name, table):
        rows = table.to_numpy().astype(bool)
        figures = []
        for run in range(n_runs):
            mixed = np.random.default_rng(run).permutation(rows)
            confirmed = [confirmed_links(mixed, size) for size in (60, 100, 300)]
            figures.append([*confirmed, agreement(mixed)])
        *confirmed, shared = np.mean(figures, axis=0)
        return [name, *(f"{count:.1f}" for count in confirmed), f"{shared:.2f}"]

    header = ["Data", "From 60 rows", "From 100", "From 300", "Shared by two halves"]
    return markdown(header, (cells(name, table) for name, table in tables.items()))


@click.command()
@click.option(
    "--runs", default=1000, help="For each large simulated case; small ones get 5 times that."
)
@click.option("--publish", "is_published", is_flag=True, help="Rewrite the manual's tables.")
def main(runs, is_published):
    tables = real_tables()
    if is_published and len(tables) < len(REAL_FILES):
        raise click.UsageError("The manual's tables need the real files, in FASTFUZZY_DATA.")
    written = {
        "errors": error_table([*SIMULATED, *real_nulls(tables)], runs),
        "power": power_table(tables, max(1, runs // 20)),
    }
    print(*written.values(), sep="\n\n")
    if is_published:
        publish("errors.md", written)


if __name__ == "__main__":
    main()
