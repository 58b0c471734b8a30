"""`fastfuzzy cluster`."""

from typing import Any

import click

import fastfuzzy as ff

from ..clustering.options import (
    METHODS,
    READY,
    SIGNED,
    SIMILARITIES,
    Similarity,
    is_ready,
    suits_items,
)
from ..core.errors import InputError
from ..core.types import SCALES
from . import options
from .job import Job, command

_FOR_DISCRETE_DATA = (
    "items",
    "layout",
    "bins",
    "binarize",
    "yes",
    "synonyms",
    "separator",
    "commonest",
)


@command([options.MISSING, *options.DISCRETE])
@click.argument("file")
@click.option(
    "--similarity",
    type=click.Choice([*SIMILARITIES, READY]),
    metavar="NAME",
    multiple=True,
    help=f"{', '.join(SIMILARITIES)}; or {READY}, if FILE is a relation. Repeat it to intersect "
    "several. The default is euclidean, but jaccard for transposed items.",
)
@click.option(
    "--scale",
    type=click.Choice(SCALES),
    help="How to put the data on one scale. The default is range; but max for the three min "
    "similarities, cosine and dot, if no value is negative.",
)
@click.option("--level", type=float, metavar="λ", help="Cut at this level.")
@click.option("-k", type=int, metavar="K", help="Cut into this many classes.")
@click.option("--max-classes", type=int, metavar="K", help="Lift the cap on the default cut.")
@click.option(
    "--method",
    type=click.Choice(METHODS),
    metavar="NAME",
    help="tree (the default), closure, direct and netting give the classes of single linkage, and "
    "differ in the working. The other linkages are average (the default for jaccard), complete, "
    "ward and centroid.",
)
@click.option("--steps", is_flag=True, help="Show the working.")
@click.option("-c", "--constant", "c", type=float, help="The c in the similarity's formula.")
@click.option("-p", type=float, help="The power for minkowski (default 3).")
@click.option(
    "--signed",
    type=click.Choice(SIGNED),
    default="shift",
    help="Map signed measures by (r + 1)/2, the default, or by their range.",
)
def cluster(
    job: Job, file: str, similarity: tuple[Similarity, ...], **settings: Any
) -> "ff.Clustering":
    """Group rows by fuzzy equivalence, at every level.

    \b
    Examples:
      fastfuzzy cluster sites.csv -k 4 -o diagram.png
      fastfuzzy cluster units.csv --similarity cityblock --scale none -c 0.1 --steps
      fastfuzzy cluster prescriptions.csv --transpose --commonest 30 -o herbs.png
      fastfuzzy cluster symptoms.npy --transpose --similarity mutual-information
    """
    transpose = job.reading["transpose"]
    is_open = suits_items(settings["method"], settings["scale"], settings["c"], settings["p"])
    is_by_information = "mutual-information" in similarity
    if is_by_information or "jaccard" in similarity or job.asks_for(*_FOR_DISCRETE_DATA):
        table = job.read(file, transpose=False, groups=False, finds_presence=not is_by_information)
    elif transpose and is_open and not similarity and (items := _items_in(job, file)):
        table = items
    else:
        transpose = False  # The reader sees to it.
        if is_ready(similarity):
            table = job.read(file, "relation", missing="keep")
        else:
            table = job.read_measurements(file, settings["scale"])
    missing = job.reading["missing"]
    return ff.cluster(
        table, similarity or None, transpose=transpose, missing=missing, **settings, **job.running
    )


def _items_in(job: Job, file: str) -> "ff.Table | None":
    """Read a file as lists of items or as a 0/1 table, if that is all that it holds."""
    from ..clustering.presence import holds_items

    try:
        table = job.read(file, "any", transpose=False, groups=False)
    except InputError:
        return None
    return table if holds_items(table) else None
