"""Piling, slowly, from its definition."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from functools import cache
from statistics import fmean, stdev
from typing import NamedTuple

import networkx as nx
import numpy as np

from .naive import entropy, known_rows, presence, total_correlation


class Rows(NamedTuple):
    """Cells, with which of them are present and which lie in the upper half of their grades."""

    cells: np.ndarray
    present: np.ndarray
    upper: np.ndarray
    is_plain: np.ndarray  # For each column: none is missing, and the upper half is the present

    @classmethod
    def of(cls, table, present_from=None, counted=slice(None)):
        table = np.asarray(table, float)
        present = presence(table, present_from)
        upper = np.array([column >= even_cut(column, column[counted]) for column in table.T]).T
        is_signed = [0 in column and (column < 0).any() for column in table.T]
        is_signed = np.array(is_signed) & (present_from is None)
        is_plain = (upper == present).all(axis=0) & ~np.isnan(table).any(axis=0) & ~is_signed
        return cls(table, present, upper, is_plain)

    def take(self, rows):
        return Rows(self.cells[rows], self.present[rows], self.upper[rows], self.is_plain)

    def varying(self):
        return [v for v in range(self.cells.shape[1]) if entropy(*known_rows(self.cells, [v]).T)]

    def table(self, i, j):
        known = ~np.isnan(self.cells[:, [i, j]]).any(axis=1)
        first, second = self.upper[known, i], self.upper[known, j]
        return int((first & second).sum()), int(first.sum()), int(second.sum()), int(known.sum())

    def halves(self):
        return np.where(np.isnan(self.cells), np.nan, self.upper)


def even_cut(column, counted):
    grades = np.unique(column[~np.isnan(column)])
    known = counted[~np.isnan(counted)]
    return min(grades[1:], key=lambda g: abs(2 * (known >= g).sum() - len(known)), default=0)


def relatives(rows, z, t, score="mi", penalty=2, patent=False, share=False):
    """Give each variable's best partners, in order."""
    n = rows.cells.shape[1]
    scores = np.zeros((n, n))
    for i, j in itertools.permutations(rows.varying(), 2):
        both, a, b, m = rows.table(i, j)
        x, y = known_rows(rows.cells, (i, j)).T
        own, other = entropy(x), entropy(y)
        if own == 0 or other == 0 or (not patent and both * m <= a * b):
            continue
        enough = int((rows.present[:, i] & rows.present[:, j]).sum()) >= (t * m if share else t)
        value = own + other - (1 if enough else penalty) * entropy(x, y)
        scale = {"mi": 1, "coefficient": other, "symmetric": math.sqrt(own * other)}[score]
        scores[i, j] = value / scale
    order = (-scores.round(11)).argsort(axis=1, kind="stable")[:, :z]
    return [[j for j in row if scores[i, j] > 1e-12] for i, row in enumerate(order.tolist())]


@cache
def tail(both, a, b, n):
    ways = sum(math.comb(a, k) * math.comb(n - a, b - k) for k in range(both, min(a, b) + 1))
    return ways / math.comb(n, b)


def effective_sizes(rows):
    """Give M* for every pair of columns."""
    n_rows, varying = len(rows.cells), rows.varying()
    flags = rows.upper[:, varying]
    of_rows = flags.sum(axis=1)
    lengths = np.unique(of_rows[of_rows > 0])
    sizes = np.array([(of_rows == length).sum() for length in lengths])
    counts = np.array([flags[of_rows == length].sum(axis=0) for length in lengths])
    x, y = lengths * 1.0, flags.sum(axis=0) / flags.sum()
    for _ in range(20):
        x = lengths / (y / (1 + np.outer(x, y))).sum(axis=1)
        y = flags.sum(axis=0) / ((sizes * x) @ (1 / (1 + np.outer(x, y))))
    prior = 20_000 / n_rows
    rates = (counts + prior * (1 - 1 / (1 + np.outer(x, y)))) / (sizes + prior)[:, None]
    expected = np.zeros((len(varying), len(varying)))
    for length, size, rate in zip(lengths, sizes, rates, strict=True):
        spread = rate * (1 - rate)
        if length > 1:
            expected += size * (np.outer(rate, rate) - np.outer(spread, spread) / spread.sum())
    fitted = sizes @ rates
    result = np.zeros((rows.cells.shape[1],) * 2)
    result[np.ix_(varying, varying)] = np.outer(fitted, fitted) / expected.clip(1e-12)
    return result.clip(max=n_rows)


def by_chance(rows, t, p):
    """Count the independent pairs that would share t rows and reach p."""
    n, counts, total = len(rows.cells), rows.present.sum(axis=0).tolist(), 0
    pairs = Counter(
        (counts[i], counts[j], bool(rows.is_plain[i] and rows.is_plain[j]))
        for i, j in itertools.combinations([v for v in rows.varying() if counts[v] >= t], 2)
    )
    for (a, b, is_plain), n_pairs in pairs.items():
        tails = [p]
        if is_plain and min(a, b) <= 30:
            tails = [tail(k, a, b, n) for k in range(t, min(a, b) + 1) if k * n > a * b]
        total += n_pairs * max((x for x in tails if x <= p * (1 + 1e-9)), default=0)
    return total


class Piling:
    def __init__(self, rows, z, t, fdr=0.05, adjust_length=False, **scoring):
        self.rows, self.fdr = rows, fdr
        self.relatives = near = relatives(rows, z, t, **scoring)
        mutual = [(i, j) for i in range(len(near)) for j in near[i] if i < j and i in near[j]]
        self.sizes = effective_sizes(rows) if adjust_length and mutual else None
        self.tests = dict.fromkeys(mutual, (None, None))
        self.links = set(mutual)
        if fdr is not None:
            least = math.ceil(t * len(rows.cells) if scoring.get("share") else t)
            is_loose = scoring.get("share") and not rows.is_plain[rows.varying()].all()
            least = 1 if is_loose or scoring.get("penalty", 2) < 2 else max(least, 1)
            rising = sorted((self.p(*pair), pair) for pair in mutual)
            rates = [by_chance(rows, least, p) / rank for rank, (p, _) in enumerate(rising, 1)]
            self.tests = {pair: (p, min(1, *rates[k:])) for k, (p, pair) in enumerate(rising)}
            self.links = {pair for pair, test in self.tests.items() if max(test) <= fdr}
        self.piles = cliques(self.links)

    def p(self, i, j):
        both, a, b, n = self.rows.table(i, j)
        if self.sizes is not None:
            n = max(a, b, math.floor(self.sizes[i, j] * (n / len(self.rows.cells))))
        return tail(both, a, b, n) if both * n > a * b else 1

    def main(self):
        def strength(pile):
            pairs = itertools.combinations(pile, 2)
            return round(fmean(total_correlation(self.rows.halves(), pair) for pair in pairs), 10)

        weakest = max((self.tests[link][0] or 0 for link in self.links), default=0) * (1 + 1e-9)
        ties = [
            {j for j in near[:4] if self.fdr is None or self.p(i, j) <= weakest}
            for i, near in enumerate(self.relatives)
        ]
        main, taken = set(), set()
        for pile in map(set, sorted(self.piles, key=lambda pile: (-strength(pile), pile))):
            if 2 * len(pile - taken) >= len(pile):
                grown = set(pile)
                for _ in ties:
                    grown |= {v for v, own in enumerate(ties) if len(own & grown) >= 3} - taken
                has_most = 2 * self.rows.present[:, list(grown)].sum(axis=1) > len(grown)
                if has_most.sum() >= min(15, max(3, len(has_most) / 200)):
                    pile = grown
                main.add(tuple(sorted(pile)))
                taken |= pile
        return main


def cliques(pairs):
    return {tuple(sorted(clique)) for clique in nx.find_cliques(nx.Graph(list(pairs)))}


def label_of(has, labels, patent):
    if patent:
        return labels[has].sum(axis=0).argmax() if has.any() else None
    commoner = [
        k for k, own in enumerate(labels.T) if (own & has).sum() * len(has) > own.sum() * has.sum()
    ]
    table = np.column_stack([labels, has]).astype(float)
    return max(commoner, key=lambda k: round(total_correlation(table, (k, -1)), 11), default=None)


def held_out(rows, labels, folds, counted, z, t, patent, **options):
    """Give the mean over folds, its standard error, the baseline, and the gain's standard error."""
    rates, baselines = [], []
    for fold in range(5):
        train, test = folds != fold, folds == fold
        hits, plain = [], []
        found = Piling(rows.take(train & counted), z, Fraction(4 * t, 5), patent=patent, **options)
        for pile in found.piles:
            has = rows.present[:, list(pile)].all(axis=1)
            label = label_of(has[train], labels[train], patent)
            if label is not None and (has & test).any():
                shares = labels[has & test].mean(axis=0)
                hits.append(shares[label])
                commonest = labels[train].sum(axis=0).argmax()
                plain.append(shares[commonest] if patent else labels[test, label].mean())
        if hits:
            rates.append(fmean(hits))
            baselines.append(fmean(plain))
    if not rates:
        return None, None, None, None
    error = stdev(rates) / math.sqrt(len(rates)) if len(rates) > 1 else None
    gains = np.subtract(rates, baselines).tolist()
    gain_error = stdev(gains) / math.sqrt(5) if len(gains) == 5 else None
    return fmean(rates), error, fmean(baselines), gain_error
