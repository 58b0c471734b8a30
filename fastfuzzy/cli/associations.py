"""`fastfuzzy associations`."""

from typing import Any

import click

import fastfuzzy as ff

from ..pairs.options import DEFAULT_TOP
from . import options
from .job import Job, command


@command([options.LABELS, *options.GROUP, *options.DISCRETE])
@click.argument("file")
@click.option("--top", default=DEFAULT_TOP, show_default=True, help="How many pairs to list.")
@options.present_from
def associations(job: Job, file: str, **settings: Any) -> "ff.Associations":
    """List the most strongly associated pairs of variables.

    \b
    Example:
      fastfuzzy associations prescriptions.csv --top 50 -o pairs.xlsx
    """
    table = job.read_presence(file, settings["present_from"])
    return ff.associations(table, **settings, **job.running)
