"""`fastfuzzy ahp`."""

from pathlib import Path

import click

import fastfuzzy as ff

from ..core.errors import blamed
from ..evaluation.options import AHP_METHODS, DEFAULT_AHP_METHOD, AhpMethod
from . import options
from .job import Job, command

_NAMES = "sheet", "encoding", "delimiter", "skip_rows", "header"
_OPENING = [make for make in options.READING if make().name in _NAMES]


@command(_OPENING)
@click.argument("file")
@click.option(
    "--method",
    type=click.Choice(AHP_METHODS),
    default=DEFAULT_AHP_METHOD,
    show_default=True,
    help="The principal eigenvector, or a mean of each row.",
)
def ahp(job: Job, file: str, method: AhpMethod) -> "ff.Priorities":
    """Find weights and consistency from pairwise comparisons.

    FILE is a square matrix, in which a cell says how many times its row outweighs its column. One
    triangle is enough.

    \b
    Examples:
      fastfuzzy ahp pairwise.csv
      fastfuzzy ahp pairwise.xlsx --method geometric -o weights.csv
    """
    from ..loading import read_weights

    names, rows = read_weights(Path(file), prefers_matrix=True, **job.reading)
    with blamed(file):
        return ff.ahp(rows, names, method=method)
