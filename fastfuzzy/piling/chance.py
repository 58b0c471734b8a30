"""The test of a link: its p, which may allow for the length of rows, and its q."""

from dataclasses import dataclass

import numpy as np

from fastfuzzy_kernels import rasch
from fastfuzzy_kernels.discoveries import adjust, count_by_chance

from ..core.arrays import Array, frozen
from ..core.work import Work
from ..counting.columns import Columns
from ..counting.lengths import count_by_length
from ..counting.pairs import fisher


@dataclass(frozen=True)
class Chance:
    """What variables that have nothing to do with each other would show, in one set of rows."""

    n_rows: int
    margins: Array  # The rising counts of the 0/1 variables that have no missing cell
    others: Array  # The same for the rest, whose attainable p-values cannot be listed
    lengths: rasch.Model | None

    def p_values(self, tables: Array, i: Array, j: Array) -> Array:
        """Test the 2 × 2 tables of some pairs. One that meets no more than expected has p = 1."""
        if self.lengths is not None:
            tables = np.array(tables, order="C")
            rasch.shrink_tables(self.lengths, frozen(i, np.int64), frozen(j, np.int64), tables)
        both, first, second, n = tables
        return np.where(both * n > first * second, fisher(tables), 1.0)

    def q_values(
        self, p: Array, least_counts: Array, pair: Array, threshold: Array, graph: Array
    ) -> Array:
        """Give each link its q, within its graph.

        Link k joins the pair that has `p[pair[k]]`, and needed `least_counts[threshold[k]]` rows.
        """
        order = p.argsort()
        ranks = np.empty(len(p), np.int64)
        ranks[order] = np.arange(len(p))
        expected = np.zeros((len(least_counts), len(p)))
        count_by_chance(p[order], least_counts, self.margins, self.others, self.n_rows, expected)

        rank = ranks[pair]
        sizes = np.bincount(graph)
        q = np.empty(len(pair))
        adjust(expected[threshold, rank], rank.argsort(), graph, sizes, np.ones(len(sizes)), q)
        return q


def chances(
    columns: Columns, cuts: Array, varying: list[Array], lengths: list[rasch.Model] | None
) -> list[Chance]:
    """Describe chance in each fit, given the variables that take part there."""
    scheme = columns.scheme
    is_plain = (cuts == scheme.present) & (scheme.known < 0)
    described = []
    for fit, totals in enumerate(columns.fits(columns.totals)):
        counts = totals[scheme.present]
        chance = Chance(
            n_rows=int(totals[-1]),
            margins=np.sort(counts[varying[fit] & is_plain]),
            others=np.sort(counts[varying[fit] & ~is_plain]),
            lengths=lengths[fit] if lengths else None,
        )
        described.append(chance)
    return described


def length_models(
    columns: Columns, cuts: Array, varying: list[Array], work: Work
) -> list[rasch.Model]:
    """Fit, in each fit, how each variable's rate rises with the length of a row."""
    measured = np.flatnonzero(np.any(varying, axis=0))
    by_part = count_by_length(columns, cuts[measured], work)
    models = []
    for counts, active in zip(columns.fits(by_part), varying, strict=True):
        rows = counts[:, -1].astype(np.int64)
        totals = np.zeros((len(rows), len(cuts)), counts.dtype)
        totals[:, measured] = counts[:, :-1] * active[measured]
        occurs = totals.any(axis=1)
        model = rasch.Model(
            n_rows=int(rows.sum()),
            rows=rows[occurs],
            totals=totals[occurs],
            by_length=np.zeros((3, np.count_nonzero(occurs))),
            by_item=np.zeros((3, len(cuts))),
        )
        rasch.fit(model)
        models.append(model)
    return models
