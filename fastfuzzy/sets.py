"""Operations on fuzzy sets and relations: arrays of any shape with values from 0 to 1."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from .core.arrays import Array
from .core.errors import InputError, within
from .relations.degrees import alike, as_degrees, named_degrees, tolerance


def union(a: Any, b: Any, *more: Any) -> Array:
    """Give the greatest degrees."""
    return reduce(np.maximum, alike((a, b, *more), "Operand"))


def intersection(a: Any, b: Any, *more: Any) -> Array:
    """Give the least degrees."""
    return reduce(np.minimum, alike((a, b, *more), "Operand"))


def complement(a: Any) -> Array:
    """Give `1 − a`."""
    return 1 - as_degrees(a, "The set")


def bounded_sum(a: Any, b: Any) -> Array:
    """Give `min(1, a + b)`."""
    return np.minimum(np.add(*alike((a, b), "Operand")), 1)


def bounded_product(a: Any, b: Any) -> Array:
    """Give `max(0, a + b − 1)`."""
    return np.maximum(np.add(*alike((a, b), "Operand")) - 1, 0)


def probabilistic_sum(a: Any, b: Any) -> Array:
    """Give `a + b − a·b`."""
    x, y = alike((a, b), "Operand")
    return np.minimum(x + y - x * y, 1)


def probabilistic_product(a: Any, b: Any) -> Array:
    """Give `a·b`."""
    return np.multiply(*alike((a, b), "Operand"))


def is_subset(a: Any, b: Any) -> bool:
    """Tell whether no degree of `a` exceeds that of `b`, beyond rounding."""
    x, y = alike((a, b), "Operand")
    return bool((x <= y + max(tolerance(x), tolerance(y))).all())


def cut(a: Any, level: float, *, strict: bool = False) -> Array:
    """Mark the degrees of at least `level`, or with `strict`, above it. Rounding is forgiven."""
    degrees, level = as_degrees(a, "The set"), within("The level λ", level, 0, 1)
    return degrees > level + tolerance(degrees) if strict else degrees >= level - tolerance(degrees)


def inverse(relation: Any) -> Array:
    """Swap the two sides of a relation."""
    return as_degrees(relation).T.copy()


def zadeh(a: Any, elements: Sequence[Any] | None = None) -> str:
    """Write a set as `0.2/2 + 0.8/3 + 1/4`. Elements are numbered from 1 unless they have names."""
    taken = named_degrees(a, "The set")
    degrees = taken.values
    own = taken.names
    names = elements if elements is not None else own[0] if own else range(1, degrees.size + 1)
    if degrees.shape != (len(names),):
        raise InputError(f"Give one degree for each element, not {degrees.shape} for {len(names)}.")
    terms = [f"{degree:g}/{name}" for degree, name in zip(degrees, names, strict=True) if degree]
    return " + ".join(terms) or "∅"
