"""`fastfuzzy evaluate`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

import fastfuzzy as ff

from ..core.errors import InputError, QuestionError
from ..evaluation.options import DEFAULT_OPERATOR
from ..relations.operators import OPERATORS
from . import options
from .job import Job, command
from .weights import numbers_in, weights_from


@command(options.READING)
@click.argument("file")
@click.option(
    "--weights",
    metavar="LIST|NAME|FILE",
    multiple=True,
    help="0.2,0.3,0.5; equal; entropy; exceedance; or a file of weights, of a row of them for each "
    "object, or of pairwise comparisons (AHP), which may be repeated for each group.",
)
@click.option(
    "--grades", "limits", help="Grade limits, if FILE holds measurements.", **options.ONE_FILE
)
@click.option(
    "--operator", type=click.Choice(list(OPERATORS)), default=DEFAULT_OPERATOR, show_default=True
)
@click.option("--scores", metavar="LIST", help="A value for each grade, such as 100,80,60,40.")
@click.option("--votes", is_flag=True, help="FILE holds votes; assumed of whole numbers above 1.")
@click.option(
    "--allow-negative",
    is_flag=True,
    help="Negative values are real, though no limit is negative.",
)
def evaluate(
    job: Job,
    file: str,
    weights: tuple[str, ...],
    limits: str | None,
    scores: str | None,
    **settings: Any,
) -> "ff.Evaluation":
    """Grade objects on several weighted factors.

    FILE has a row for each factor and a column for each grade; or, with --grades, a row of
    measurements for each object.

    \b
    Examples:
      fastfuzzy evaluate teaching.csv --weights 0.1,0.2,0.3,0.4 --operator max-min
      fastfuzzy evaluate sites.xlsx --grades limits.csv --weights entropy
    """
    from ..evaluation.api import read_limits

    data: ff.Form | ff.Table
    if limits is None:
        choices = {
            name: value for name, value in job.reading.items() if name != "decimal" and value != ()
        }
        data = ff.read_form(file, **choices)
    else:
        data = job.read(file, "measurements", missing="keep")
        with _second_file():
            settings["limits"] = read_limits(limits, data.columns)
        settings["na"] = job.reading["na"] or None
    values = None if scores is None else numbers_in(scores, "--scores")
    with _second_file():
        book = file if job.asks_for("sheet") else None
        weighted = weights_from(weights, data, job.reading["id"], book)
    return ff.evaluate(data, weighted, scores=values, **settings, **job.running)


@contextmanager
def _second_file() -> Iterator[None]:
    """Offer no reading options for a file that they would not reach."""
    try:
        yield
    except QuestionError as question:
        raise InputError(
            f"{question.path}: {question.cause} Options apply only to the first file, so copy "
            "this table into a file of its own."
        ) from None
