"""Putting columns of different units on one scale."""

from typing import NamedTuple

import numpy as np

from .arrays import Array
from .errors import one_of
from .magnitudes import magnitude
from .scales import SCALES


class Scaling(NamedTuple):
    """`(x - shift) / unit`, by column. A constant column has an infinite unit, and so becomes 0.

    Both are held as multiples of the column's magnitude, so that no step overflows or underflows.
    """

    size: Array
    relative_shift: Array
    relative_unit: Array

    @classmethod
    def of(cls, values: Array, name: str) -> "Scaling":
        """Find a scaling for the columns of a NumPy or Dask array."""
        zeros = np.zeros(values.shape[1])
        if one_of("scaling", name, SCALES) == "none":
            return cls(zeros + 1, zeros, zeros + 1)
        low = np.asarray(values.min(axis=0), float)
        high = np.asarray(values.max(axis=0), float)
        size = magnitude(low, high)
        low, high = low / size, high / size
        if name == "zscore":
            moderate = values / size
            shift = np.asarray(moderate.mean(axis=0))
            unit = np.asarray(moderate.std(axis=0))
        elif name == "range":
            shift, unit = low, high - low
        else:
            shift, unit = zeros, np.maximum(high, -low)
        varies = low < high
        return cls(size, np.where(varies, shift, low), np.where(varies, unit, np.inf))

    @property
    def shift(self) -> Array:
        """What is subtracted, in the data's units."""
        return self.relative_shift * self.size

    @property
    def unit(self) -> Array:
        """What the rest is divided by, in the data's units."""
        with np.errstate(over="ignore"):
            return self.relative_unit * self.size

    @property
    def varies(self) -> Array:
        """Which columns count."""
        return np.isfinite(self.relative_unit)

    def apply(self, values: Array) -> Array:
        """Scale rows."""
        scaled = values / self.size
        scaled -= self.relative_shift
        scaled /= self.relative_unit
        return scaled
