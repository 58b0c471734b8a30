"""`fastfuzzy evaluate`."""

import os
from pathlib import Path
from typing import Any

import click

import fastfuzzy as ff

from ..core.errors import InputError
from ..relations.operators import OPERATORS
from . import options
from .job import Job, command


def _numbers(text: str, option: str) -> list[float]:
    from ..reading.cells import amount_of

    numbers = [amount_of(part) for part in text.replace("，", ",").replace(",", " ").split()]
    if None in numbers:
        raise InputError(f"{option}: '{text}' is neither a file nor numbers such as 0.2,0.3,0.5.")
    return [number for number in numbers if number is not None]


def _weights(given: tuple[str, ...]) -> Any:
    from ..loading import read_weights

    if not given or given[0] in ("equal", "entropy"):
        return given[0] if given else None
    if not os.path.exists(given[0]):
        return _numbers(",".join(given), "--weights")
    tables = [read_weights(Path(file)) for file in given]
    if all(len(rows) > 1 and len(rows[0]) > 1 for _, rows in tables):
        return [ff.ahp(rows, names) for names, rows in tables]
    if len(tables) > 1:
        raise InputError("--weights: several files must each hold pairwise comparisons.")
    names, rows = tables[0]
    weights = [weight for row in rows for weight in row]
    return dict(zip(names, weights, strict=True)) if names else weights


@command(options.READING)
@click.argument("file")
@click.option(
    "--weights",
    metavar="LIST|NAME|FILE",
    multiple=True,
    help="0.2,0.3,0.5; equal; entropy; or a file of weights, or of pairwise comparisons (AHP), "
    "which may be repeated for each group.",
)
@click.option(
    "--grades", "limits", metavar="FILE", help="Grade limits, if FILE holds measurements."
)
@click.option(
    "--operator", type=click.Choice(list(OPERATORS)), default="weighted", show_default=True
)
@click.option("--scores", metavar="LIST", help="A value for each grade, such as 100,80,60,40.")
@click.option("--votes", is_flag=True, help="FILE holds votes; assumed of whole numbers above 1.")
@click.option(
    "--allow-negative",
    is_flag=True,
    help="Negative values are real, though the limits are positive.",
)
def evaluate(
    job: Job,
    file: str,
    weights: tuple[str, ...],
    limits: str | None,
    scores: str | None,
    **settings: Any,
) -> Any:
    """Grade objects on several weighted factors.

    FILE has a row for each factor and a column for each grade; or, with --grades, a row of
    measurements for each object.

    \b
    Examples:
      fastfuzzy evaluate teaching.csv --weights 0.1,0.2,0.3,0.4 --operator max-min
      fastfuzzy evaluate sites.xlsx --grades limits.csv --weights entropy
    """
    data: Any
    if limits is None:
        choices = {
            name: value for name, value in job.reading.items() if name != "decimal" and value != ()
        }
        data = ff.read_form(file, **choices)
    else:
        data = job.read(file, "measurements", missing="keep")
        settings["limits"] = ff.read_form(limits)
        settings["na"] = job.reading["na"] or None
    values = None if scores is None else _numbers(scores, "--scores")
    return ff.evaluate(data, _weights(weights), scores=values, **settings, **job.running)
