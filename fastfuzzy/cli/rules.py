"""`fastfuzzy rules`."""

from typing import Any

import click

import fastfuzzy as ff

from ..rules.options import Options
from . import options
from .job import Job, command


@command([options.LABELS, *options.GROUP, *options.DISCRETE])
@click.argument("file")
@click.option(
    "--min-support",
    default=str(Options.min_support),
    show_default=True,
    metavar="N|SHARE",
    help="A count such as 20, or a share such as 5% or 10/290.",
)
@click.option(
    "--min-confidence",
    default=str(Options.min_confidence),
    show_default=True,
    metavar="SHARE",
    help="Or 50%.",
)
@click.option("--max-length", type=int, metavar="N", help="The most items in a rule.")
@click.option(
    "--max-rules", default=Options.max_rules, show_default=True, help="Refuse more than this."
)
@options.present_from
def rules(job: Job, file: str, **settings: Any) -> "ff.Rules":
    """Find frequent itemsets and association rules.

    \b
    Example:
      fastfuzzy rules prescriptions.csv --min-support 0.05 --min-confidence 0.7
    """
    table = job.read_presence(file, settings["present_from"])
    return ff.association_rules(table, **settings, **job.running)
