"""`fastfuzzy inspect`."""

from typing import Any

import click

import fastfuzzy as ff

from . import options
from .job import Job, command


@command([options.LABELS, *options.GROUP, *options.DISCRETE])
@click.argument("file")
@options.present_from
def inspect(job: Job, file: str, **settings: Any) -> Any:
    """Show how a file is read, and how often each variable is present.

    \b
    Example:
      fastfuzzy inspect visits.xlsx --items herbs
    """
    return ff.inspect(
        job.read(file, "any", finds_presence=settings["present_from"] is None),
        **settings,
        **job.running,
    )
