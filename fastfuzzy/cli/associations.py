"""`fastfuzzy associations`."""

from typing import Any

import click

import fastfuzzy as ff

from . import options
from .job import Job, command


@command([options.LABELS, *options.DISCRETE])
@click.argument("file")
@click.option("--top", default=1000, show_default=True, help="How many pairs to list.")
@options.present_from
def associations(job: Job, file: str, **settings: Any) -> Any:
    """List the most strongly associated pairs of variables.

    \b
    Example:
      fastfuzzy associations prescriptions.csv --top 50 -o pairs.xlsx
    """
    return ff.associations(
        job.read(file, finds_presence=settings["present_from"] is None), **settings, **job.running
    )
