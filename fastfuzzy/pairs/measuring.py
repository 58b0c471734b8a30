"""The direction and the strength of given pairs. `ends` has a row (i, j) for each."""

import numpy as np

from ..core.arrays import Array
from ..core.groups import Groups
from ..core.records import names_at
from ..core.table import Table
from ..core.work import Work
from ..counting.columns import Columns
from ..counting.pairs import fisher, two_by_two
from ..counting.tally import member_entropies, total_correlations


def count_tables(columns: Columns, planes: Array, ends: Array, work: Work) -> Array:
    """Give rows (both, first, second, n), where `planes` stands for the variables."""
    only_fit = np.zeros(len(ends), int)
    return two_by_two(columns, planes, only_fit, ends[:, 0], ends[:, 1], work)


def directions(tables: Array) -> Array:
    """Give 1 for a pair that meets more than expected, -1 for less, and otherwise 0."""
    both, first, second, n = tables
    return np.sign(both * n - first * second)


def one_sided_p(tables: Array, signs: Array) -> Array:
    """Test each pair in a given direction."""
    both, first, second, n = tables
    with_second_reversed = [first - both, first, n - second, n]
    return fisher(np.where(signs < 0, with_second_reversed, tables))


def end_entropies(columns: Columns, ends: Array, work: Work) -> Array:
    """Give the entropy of each end, over the samples in which both are known."""
    return member_entropies(columns, Groups.of_rows(ends), work).reshape(-1, 2)


def signed_strengths(columns: Columns, variables: list[int], work: Work) -> Array:
    """Give I / √(H·H) for every two of some variables, with its direction as the sign."""
    i, j = np.triu_indices(len(variables), 1)
    ends = np.array(variables)[np.stack([i, j], axis=1)]
    information = total_correlations(columns, Groups.of_rows(ends), work)
    scale = np.sqrt(end_entropies(columns, ends, work).prod(axis=1))
    signs = directions(count_tables(columns, columns.cuts(), ends, work))
    matrix = np.full((len(variables), len(variables)), np.nan)
    matrix[i, j] = matrix[j, i] = information / np.maximum(scale, 1e-300) * signs
    return matrix


def count_arrays(table: Table, columns: Columns, ends: Array, work: Work) -> dict[str, Array]:
    """Give the names, the counts of presence and the lift of some pairs, as fields of `Pair`."""
    both, first, second, n = count_tables(columns, columns.scheme.present, ends, work)
    with np.errstate(invalid="ignore"):
        lift = both * n / (first * second)
    return {
        "first": names_at(table.columns, ends[:, 0]),
        "second": names_at(table.columns, ends[:, 1]),
        "both": both,
        "first_count": first,
        "second_count": second,
        "n": n,
        "lift": lift,
    }
