"""`fastfuzzy rules`."""

from typing import Any

import click

import fastfuzzy as ff

from . import options
from .job import Job, command


@command([options.LABELS, *options.DISCRETE])
@click.argument("file")
@click.option(
    "--min-support", default="0.01", show_default=True, metavar="SHARE", help="Also as 10/290."
)
@click.option("--min-confidence", default="0.5", show_default=True, metavar="SHARE", help="Or 50%.")
@click.option("--max-length", type=int, metavar="N", help="The most items in a rule.")
@click.option("--max-rules", default=1_000_000, show_default=True, help="Refuse more than this.")
@options.present_from
def rules(job: Job, file: str, **settings: Any) -> Any:
    """Find frequent itemsets and association rules.

    \b
    Example:
      fastfuzzy rules prescriptions.csv --min-support 0.05 --min-confidence 0.7
    """
    return ff.association_rules(
        job.read(file, finds_presence=settings["present_from"] is None), **settings, **job.running
    )
