"""From counts to tested links, and from links to cliques.

Each fit of the rows has a graph for every threshold and z. They are all found in one pass over
the counts, so that a search costs few more calls than a single run.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.relatives import mutual_links

from ..cliques import find_cliques
from ..core.arrays import Array
from ..core.errors import named
from ..core.groups import Groups, spans
from ..core.work import Work
from ..counting.columns import Columns
from ..counting.pairs import Scoring, describe, shortlists, two_by_two
from ..counting.patients import N_FOLDS
from .candidates import Threshold
from .chance import Chance, chances, length_models

TRAINING_SHARE = Fraction(N_FOLDS - 1, N_FOLDS)


@dataclass(frozen=True)
class Linking:
    """How variables are linked. Its graphs are numbered by threshold, and then by z."""

    thresholds: list[Threshold]
    zs: list[int]
    scoring: Scoring
    fdr: float | None
    adjusts_length: bool
    cuts: Array  # The bit column that stands for each variable in the test
    eligible: Array | bool

    def settings(self) -> list[tuple[Threshold, int]]:
        """List the threshold and z of each graph."""
        return [(threshold, z) for threshold in self.thresholds for z in self.zs]

    def graph_of(self, threshold: Array, z: Array) -> Array:
        """Number graphs by the places of their threshold and z."""
        return threshold * len(self.zs) + z

    def passes(self, p: Array, q: Array) -> Array:
        """Mark the links that are kept. Rare pairs can have a q below their p, so both count."""
        assert self.fdr is not None
        return (p <= self.fdr) & (q <= self.fdr)


class Links(NamedTuple):
    """Mutual relatives i < j, by graph. Without the test, p and q are NaN and all are kept."""

    graph: Array
    i: Array
    j: Array
    p: Array
    q: Array
    kept: Array

    def where(self, chosen: Array) -> "Links":
        """Select some links."""
        return Links._make(field[chosen] for field in self)

    def keys(self) -> Array:
        """Give each pair of variables one number."""
        return _pair_keys(self.i, self.j)

    def within(self, piles: Groups) -> Groups:
        """List the links inside each clique, as positions in these links of a single graph."""
        members = piles.members.astype(np.int64)
        places = np.arange(len(members))
        n_later = piles.offsets[1:].repeat(piles.sizes) - places - 1  # In the member's own pile
        first = members.repeat(n_later)
        second = members[spans(places + 1, n_later)]
        keys = self.keys()
        order = keys.argsort()
        found = order[keys[order].searchsorted(_pair_keys(first, second))]
        return Groups(piles.sizes * (piles.sizes - 1) // 2, found)


def _pair_keys(i: Array, j: Array) -> Array:
    return i << 32 | j


@dataclass(frozen=True)
class Network:
    """The links of one fit, and what they were found from."""

    linking: Linking
    links: Links
    relatives: Array  # By variable, threshold and rank; -1 where there are no more
    chance: Chance | None


class _Mutual(NamedTuple):
    """The mutual relatives of one fit: each pair once, and a link for each graph that has it."""

    i: Array
    j: Array
    pair: Array
    threshold: Array
    graph: Array

    def links(self, p: Array, q: Array, kept: Array) -> Links:
        return Links(self.graph, self.i[self.pair], self.j[self.pair], p, q, kept)


def find_links(columns: Columns, linking: Linking, work: Work) -> list[Network]:
    """Link the variables in each fit of the rows."""
    variables = describe(columns, linking.cuts, linking.eligible)
    linkings = [linking] * len(variables)
    if columns.folded:
        scaled = [threshold.scaled(TRAINING_SHARE) for threshold in linking.thresholds]
        linkings[1:] = [replace(linking, thresholds=scaled)] * N_FOLDS
    is_share = linking.thresholds[0].is_share
    rules = [own.scoring.rule([t.amount for t in own.thresholds], is_share) for own in linkings]
    relatives = shortlists(columns, variables, rules, max(linking.zs), work).partners
    mutuals = [_mutual(lists, linking) for lists in relatives]
    if linking.fdr is None:
        return [
            Network(own, _untested(mutual), lists, None)
            for own, mutual, lists in zip(linkings, mutuals, relatives, strict=True)
        ]

    varying = [described.active for described in variables]
    lengths = None
    if linking.adjusts_length:
        lengths = length_models(columns, linking.cuts, varying, work)
    tables = _tables(columns, linking.cuts, mutuals, work)
    networks = []
    for fit, chance in enumerate(chances(columns, linking.cuts, varying, lengths)):
        links = _tested(mutuals[fit], tables[fit], chance, linkings[fit])
        networks.append(Network(linkings[fit], links, relatives[fit], chance))
    return networks


def _mutual(relatives: Array, linking: Linking) -> _Mutual:
    most = relatives.size // 2
    links = np.empty((3, most * len(linking.zs)), np.int64)
    pairs = np.empty((2, most), np.int64)
    seen = np.full(len(relatives), -1)
    n_links, n_pairs = mutual_links(relatives, np.array(linking.zs), seen, links, pairs)
    i, j = pairs[:, :n_pairs]
    pair, threshold, z = links[:, :n_links]
    return _Mutual(i, j, pair, threshold, linking.graph_of(threshold, z))


def _tables(columns: Columns, cuts: Array, mutuals: list[_Mutual], work: Work) -> list[Array]:
    """Count the 2 × 2 tables of every fit's pairs, in one pass over the rows."""
    sizes = np.array([len(mutual.i) for mutual in mutuals])
    fits = np.arange(len(sizes)).repeat(sizes)
    i = np.concatenate([mutual.i for mutual in mutuals])
    j = np.concatenate([mutual.j for mutual in mutuals])
    tables = two_by_two(columns, cuts, fits, i, j, work)
    return [tables[:, stop - size : stop] for size, stop in zip(sizes, sizes.cumsum(), strict=True)]


def _untested(mutual: _Mutual) -> Links:
    unknown = np.full(len(mutual.pair), np.nan)
    return mutual.links(p=unknown, q=unknown, kept=np.ones(len(unknown), bool))


def _tested(mutual: _Mutual, tables: Array, chance: Chance, linking: Linking) -> Links:
    p = chance.p_values(tables, mutual.i, mutual.j)
    least_counts = np.array([_least_count(t, chance, linking) for t in linking.thresholds])
    q = chance.q_values(p, least_counts, mutual.pair, mutual.threshold, mutual.graph)
    p = p[mutual.pair]
    return mutual.links(p=p, q=q, kept=linking.passes(p, q))


def _least_count(threshold: Threshold, chance: Chance, linking: Linking) -> int:
    """Give a number of common rows below which no pair could have been linked."""
    if linking.scoring.penalty < 2:  # Pairs under the threshold can still score.
        return 1
    if not threshold.is_share:
        return max(1, math.ceil(threshold.amount))
    if len(chance.others):  # With missing cells, a share may be of very few rows.
        return 1
    return max(1, math.ceil(threshold.amount * chance.n_rows))


def pair_tables(columns: Columns, network: Network, i: Array, j: Array, work: Work) -> Array:
    """Count the 2 × 2 tables of some pairs, in the rows that a network came from."""
    return two_by_two(columns, network.linking.cuts, np.zeros(len(i), int), i, j, work)


def explained_by_length(columns: Columns, network: Network, work: Work) -> Array:
    """Mark the dropped links of a single graph that a test blind to row length would keep."""
    links = network.links
    if network.chance is None or network.chance.lengths is None:
        return np.zeros(len(links.kept), bool)
    zeros = np.zeros_like(links.i)
    mutual = _Mutual(links.i, links.j, np.arange(len(links.i)), threshold=zeros, graph=zeros)
    tables = pair_tables(columns, network, links.i, links.j, work)
    blind = _tested(mutual, tables, replace(network.chance, lengths=None), network.linking)
    return blind.kept & ~links.kept


def find_piles(n_nodes: int, i: Array, j: Array, min_size: int, limit: int, work: Work) -> Groups:
    """Give the maximal cliques of some links."""
    advice = (
        f"Use a smaller z or a higher {named('threshold')}, merge copies of a column, or raise "
        f"{named('max_piles')}."
    )
    return find_cliques(n_nodes, i, j, min_size, limit, advice, work)
