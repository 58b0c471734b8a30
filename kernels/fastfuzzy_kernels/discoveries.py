"""The false discovery rate of discrete tests: Heyse's form of Benjamini and Hochberg's rule.

A pair of rare variables can reach only a few p-values, and often none that is small. So in place
of `p × pairs`, the rule counts how many independent pairs really would reach p. Each outcome of
each pair of margins is visited once, and adds its chance to a step function of threshold and p.
"""

from .jit import Array, helper, kernel

RARE = 30  # A pair whose rarer member is commoner than this counts as a continuous test.
_SLACK = 1 - 1e-6  # An outcome must count toward its own p, which was summed in another order.


@helper
def _count_below(rising: Array, value: float) -> int:
    low = 0
    high = len(rising)
    while low < high:
        middle = (low + high) >> 1
        if rising[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _add_outcomes(
    a: int, b: int, n: int, n_pairs: float, thresholds: Array, p: Array, steps: Array
) -> None:
    """Go through the overlaps of margins a ≤ b among n rows, from the largest down."""
    mass = 1.0
    for k in range(a):
        mass *= (b - k) / (n - k)
    tail = 0.0
    both = a
    level = len(thresholds) - 1
    while both >= thresholds[0] and both * n > a * b:
        tail += mass
        place = _count_below(p, tail * _SLACK)
        if place == len(p):
            return
        while thresholds[level] > both:
            level -= 1
        steps[level, place] += n_pairs * mass
        mass *= both * (n - a - b + both) / ((a - both + 1.0) * (b - both + 1))
        both -= 1


@kernel
def count_by_chance(
    p: Array, thresholds: Array, margins: Array, others: Array, n: int, expected: Array
) -> None:
    """Count the independent pairs that would share `thresholds[t]` of n rows and reach `p[k]`.

    All inputs rise. `margins` are the counts of the variables whose tables are known in advance,
    and `others` those of the rest. `expected[t, k]` starts as zeros.
    """
    rarer = _count_below(margins, thresholds[0])
    while rarer < len(margins) and margins[rarer] <= RARE:
        after_rarer = _count_below(margins, margins[rarer] + 1)
        n_rarer = after_rarer - rarer
        other = rarer
        while other < len(margins):
            after_other = _count_below(margins, margins[other] + 1)
            n_partners = (n_rarer - 1) / 2 if other == rarer else after_other - other
            n_pairs = n_rarer * n_partners
            _add_outcomes(margins[rarer], margins[other], n, n_pairs, thresholds, p, expected)
            other = after_other
        rarer = after_rarer

    for t in range(len(thresholds) - 2, -1, -1):
        for k in range(len(p)):
            expected[t, k] += expected[t + 1, k]

    for t in range(len(thresholds)):
        n_known = len(margins) - _count_below(margins, thresholds[t])
        n_common = len(margins) - _count_below(margins, max(thresholds[t], RARE + 1))
        n_others = len(others) - _count_below(others, thresholds[t])
        n_continuous = (n_common * (n_common - 1) + n_others * (n_others - 1)) / 2
        n_continuous += n_others * n_known
        discrete = 0.0
        for k in range(len(p)):
            discrete += expected[t, k]
            expected[t, k] = discrete + p[k] * n_continuous


@kernel
def adjust(
    expected: Array, order: Array, families: Array, ranks: Array, least: Array, q: Array
) -> None:
    """Give each test its q: the least `expected / rank` at or above its p, within its family.

    `order` sorts the tests by p. `ranks` starts as each family's number of tests, `least` as ones.
    """
    for at in range(len(order) - 1, -1, -1):
        test = order[at]
        family = families[test]
        least[family] = min(least[family], expected[test] / ranks[family])
        q[test] = least[family]
        ranks[family] -= 1
