"""Every similarity, by its name."""

from collections.abc import Callable
from typing import NamedTuple

from ..options import Similarity
from . import distances, distributions, overlaps, products
from .measure import Given, Measure


class Kind(NamedTuple):
    """How a similarity is built, and what it needs."""

    build: Callable[[Given], Measure]
    takes: tuple[str, ...] = ()  # The options that mean something to it
    needs_zero: bool = False  # Whether it compares amounts, so that shifting a column changes it
    joins_twins: bool = True  # Whether equal rows have r = 1


MEASURES: dict[Similarity, Kind] = {
    "euclidean": Kind(distances.euclidean, takes=("c",)),
    "cityblock": Kind(distances.cityblock, takes=("c",)),
    "chebyshev": Kind(distances.chebyshev, takes=("c",)),
    "minkowski": Kind(distances.minkowski, takes=("c", "p")),
    "max-min": Kind(overlaps.max_min, needs_zero=True),
    "arithmetic-min": Kind(overlaps.arithmetic_min, needs_zero=True),
    "geometric-min": Kind(overlaps.geometric_min, needs_zero=True),
    "cosine": Kind(products.cosine, takes=("signed",), needs_zero=True),
    "dot": Kind(products.dot, takes=("c", "signed"), needs_zero=True, joins_twins=False),
    "correlation": Kind(products.correlation, takes=("signed",)),
    "abs-correlation": Kind(products.abs_correlation),
    "exponential": Kind(distributions.exponential),
    "nonparametric": Kind(products.nonparametric),
    "abs-exponent": Kind(distances.abs_exponent),
    "abs-reciprocal": Kind(distances.abs_reciprocal, takes=("c",)),
    "lattice": Kind(distributions.lattice),
    "mutual-information": Kind(distributions.mutual_information),
    "jaccard": Kind(overlaps.jaccard),
}
