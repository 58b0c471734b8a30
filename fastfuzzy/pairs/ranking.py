"""Finding the pairs with the most mutual information, without a matrix of them all."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..core.arrays import Array
from ..core.table import Table
from ..core.work import Work
from ..counting.columns import Columns
from ..counting.pairs import Scoring, describe, shortlists
from ..counting.patients import Patients
from ..counting.sparse import SparseColumns
from .measuring import count_arrays, count_tables, directions, end_entropies, one_sided_p
from .result import Associations
from .sparse_ranking import leading_sparse_pairs

_DIRECTIONS = np.array(["negative", "none", "positive"], object)


def strongest_pairs(table: Table, columns: Columns, top: int, work: Work) -> Associations:
    """Do what `associations` does, for a table that is already encoded."""
    if isinstance(columns, SparseColumns):
        ends, information = leading_sparse_pairs(columns, top, work)
    else:
        ends, information = _leading_pairs(columns, top, work)
    halves = count_tables(columns, columns.cuts(), ends, work)
    patients = Patients.of(columns.n_rows, table.groups, first_rows_only=True)
    tested = halves
    if patients.counted is not None:
        tested = count_tables(patients.evidence(columns, work), columns.cuts(), ends, work)
    first_entropy, second_entropy = end_entropies(columns, ends, work).T
    arrays = {
        **count_arrays(table, columns, ends, work),
        "direction": _DIRECTIONS[directions(halves) + 1],
        "mutual_information": information,
        "coefficient": np.minimum(information / second_entropy, 1),
        "symmetric": np.minimum(information / np.sqrt(first_entropy * second_entropy), 1),
        "p": one_sided_p(tested, directions(halves)),
    }
    return Associations(replace(table, values=None), columns, ends, arrays)


def _leading_pairs(columns: Columns, top: int, work: Work) -> tuple[Array, Array]:
    """Take the best pairs from the variables' shortlists, lengthening those until none is short."""
    n = columns.scheme.n_variables
    variables = describe(columns, columns.cuts())
    rule = Scoring(positive_only=False).rule([Fraction(0)])
    z = 16 + 4 * top // n
    while True:
        z = max(1, min(z, n - 1))
        lists = shortlists(columns, variables, [rule], z, work)
        scores = lists.scores[0, :, 0]
        partners = lists.partners[0, :, 0]

        i, rank = np.nonzero(partners > np.arange(n)[:, None])
        best = np.argsort(-scores[i, rank], kind="stable")[:top]
        ends = np.stack([i, partners[i, rank]], axis=1)[best]
        information = scores[i, rank][best]

        weakest = information[-1] if len(best) == top else 0
        may_hide_more = (scores[:, -1] >= weakest) & (partners[:, -1] >= 0)
        if z >= min(n - 1, top) or not may_hide_more.any():
            return ends, information
        z = min(4 * z, top)
