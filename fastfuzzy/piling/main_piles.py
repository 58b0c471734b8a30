"""Main piles: one pile for each group, where the cliques give many that overlap."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.groups import Groups
from ..core.work import Work
from ..counting.pairs import table_information
from ..counting.tally import all_present, majorities, supports
from .candidates import Threshold
from .links import Network, pair_tables
from .piles import NO_PILES, Measured, falling, link_figures, measure, over_links
from .study import Study

_BEST_RELATIVES = 4
_NEEDED_INSIDE = 3


class Ties(NamedTuple):
    """Variables and those of their best relatives that could draw them into a pile."""

    variable: Array
    relative: Array


def main_piles(
    study: Study, network: Network, held: Array | None, cliques: Groups, ties: Ties, work: Work
) -> Measured:
    """Choose the strongest cliques that say something new, and let them grow."""
    if not len(cliques):
        return NO_PILES
    order = _by_strength(study, network, cliques, work)
    threshold = Threshold.usual(study.evidence.n_rows).number

    def is_supported(members: list[int]) -> bool:
        """Tell a group from a chain of relatives that hardly any sample has most of."""
        planes = all_present(study.columns, Groups.of([members]))
        if majorities(study.evidence, planes, work)[0] < threshold:
            return False
        least = study.options.min_support
        return not least or supports(study.columns, planes, work)[0, 0] >= least

    chosen, grown = _choose(list(cliques), order, ties, is_supported)
    seeds = cliques[np.array(chosen)]
    groups = Groups.of(grown)
    figures = link_figures(study, network, held, seeds)
    figures["majority"] = majorities(study.columns, all_present(study.columns, groups), work)
    return measure(study, groups, min_support=0, figures=figures, work=work)


def _by_strength(study: Study, network: Network, cliques: Groups, work: Work) -> list[int]:
    """Order cliques by the falling mean information of their links, and then by their members."""
    links = network.links
    information = table_information(pair_tables(study.evidence, network, links.i, links.j, work))
    n_links = cliques.sizes * (cliques.sizes - 1) // 2
    means = over_links(network, cliques, np.add, information) / n_links
    return falling(means, list(cliques))


def strong_ties(study: Study, network: Network, work: Work) -> Ties:
    """List the best relatives whose p is no larger than that of the weakest link that was kept."""
    best = network.relatives[:, 0, :_BEST_RELATIVES]
    variable, rank = np.nonzero(best >= 0)
    relative = best[variable, rank].astype(np.int64)
    if network.chance is None:
        return Ties(variable, relative)
    # In the order of a link's ends, so that the weakest link gets its own p again, to the bit.
    i = np.minimum(variable, relative)
    j = np.maximum(variable, relative)
    p = network.chance.p_values(pair_tables(study.evidence, network, i, j, work), i, j)
    is_strong = p <= network.links.p[network.links.kept].max(initial=0)
    return Ties(variable[is_strong], relative[is_strong])


def _choose(
    cliques: list[tuple[int, ...]],
    order: list[int],
    ties: Ties,
    is_supported: Callable[[list[int]], bool],
) -> tuple[list[int], list[tuple[int, ...]]]:
    """Give the places of the cliques that are main, and what each grows into."""
    followers = defaultdict(list)
    for variable, relative in zip(ties.variable.tolist(), ties.relative.tolist(), strict=True):
        followers[relative].append(variable)

    chosen = []
    grown = []
    taken: set[int] = set()
    for k in order:
        seed = list(cliques[k])
        if 2 * len(taken.intersection(seed)) > len(seed):
            continue
        members = _grown(seed, followers, taken)
        if len(members) > len(seed) and not is_supported(members):
            members = seed
        taken.update(members)
        chosen.append(k)
        grown.append(tuple(sorted(members)))
    return chosen, grown


def _grown(seed: list[int], followers: dict[int, list[int]], taken: set[int]) -> list[int]:
    members = list(seed)
    inside = Counter[int]()
    for member in members:  # The list grows as it is walked.
        for variable in followers[member]:
            if variable not in taken and variable not in seed:
                inside[variable] += 1
                if inside[variable] == _NEEDED_INSIDE:
                    members.append(variable)
    return members
