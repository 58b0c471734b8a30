"""Counts and entropies of groups of variables. Each is a sum over the blocks of rows."""

from functools import partial
from typing import Any

import numpy as np

from fastfuzzy_kernels.information import fill_entropies
from fastfuzzy_kernels.lengths import count_majorities
from fastfuzzy_kernels.tally import count_owners, count_patterns, intersect

from ..core.arrays import Array, batches, frozen
from ..core.groups import Groups, spans
from ..core.work import Work
from .columns import BitColumns, Block, Columns, add_up
from .scheme import Scheme


def entropies(columns: Columns, totals: Array) -> tuple[Array, Array]:
    """Give each variable's entropy in bits, and n times it in the kernels' fixed point."""
    n_variables = columns.scheme.n_variables
    in_bits, scaled = np.empty(n_variables), np.empty(n_variables, np.int64)
    fill_entropies(columns.counts(totals), columns.scheme.chains, scaled, in_bits)
    return in_bits, scaled


def all_present(columns: Columns, variables: Groups) -> Groups:
    """Turn groups of variables into groups of their bit columns for "present"."""
    return variables.with_members(columns.scheme.present[variables.members])


def _all_known(columns: Columns, variables: Groups) -> Groups:
    return variables.with_members(columns.scheme.known[variables.members])


def _intersect(groups: Groups, block: Block, *, keep: bool) -> tuple[Array, Array]:
    masks = np.empty((len(groups) * keep + 1, block.bits.shape[1]), np.uint64)
    counts = np.empty((len(groups), len(block.edges) - 1), np.int64)
    layout = frozen(block.edges), frozen(groups.offsets), frozen(groups.members)
    intersect(frozen(block.bits), *layout, masks, counts)
    return masks[:-1], counts


def _supports(groups: Groups, block: Block) -> Array:
    return _intersect(groups, block, keep=False)[1].T


def _masks(groups: Groups, block: Block) -> Array:
    return _intersect(groups, block, keep=True)[0]


def supports(columns: Columns, planes: Groups, work: Work) -> Array:
    """Count, for each part and each group of bit columns, the samples that have them all."""
    results = columns.scan(_supports, [planes], work, outputs=len(columns.totals), stage="Counting")
    return np.concatenate([add_up(batch) for batch in results], axis=1)


def _majorities(groups: Groups, block: Block) -> Array:
    n_digits = int(groups.sizes.max(initial=0)).bit_length() + 1
    digits = np.empty((n_digits + 1, block.bits.shape[1]), np.uint64)
    counts = np.empty(len(groups), np.int64)
    members = frozen(groups.members)
    count_majorities(frozen(block.bits), frozen(groups.offsets), members, digits, counts)
    return counts


def majorities(columns: Columns, planes: Groups, work: Work) -> Array:
    """Count, for each group of bit columns, the samples that have more than half of them."""
    results = columns.scan(_majorities, [planes], work, stage="Counting")
    return np.concatenate([np.sum(batch, axis=0) for batch in results])


def distinct_owners(columns: Columns, planes: Groups, owners: Array, work: Work) -> Array:
    """Count, for each group of bit columns, the different owners of the samples with them all."""
    n_words = min(columns.n_rows, columns.block_rows) // 64 + 1
    counts = []
    for batch in columns.scan(_masks, [planes], work, outputs=n_words, stage="Counting"):
        masks = np.concatenate(batch, axis=1)
        counts.append(np.empty(len(masks), np.int64))
        seen = np.full(owners.max() + 1, -1, np.int32)
        count_owners(masks, frozen(owners, np.int64), seen, counts[-1])
    return np.concatenate(counts)


def _label_counts(groups: Groups, block: Block, labels: Block) -> Array:
    return np.array([part[:, : len(labels.bits)] for part in labels.pairs(_masks(groups, block))])


def label_counts(columns: Columns, planes: Groups, labels: BitColumns, work: Work) -> Any:
    """Yield, batch by batch, counts by part, group and label; the last "label" is everyone."""
    outputs = labels.totals.size
    results = columns.scan(
        _label_counts, [planes], work, labels, outputs=outputs, stage="Validating"
    )
    return map(add_up, results)


def _union(groups: Groups, block: Block) -> Array:
    return np.bitwise_or.reduce(_masks(groups, block), axis=0)


def covered(columns: Columns, planes: Groups, work: Work) -> int:
    """Count the samples that have all of at least one group."""
    anyone: Any = np.uint64(0)
    for batch in columns.scan(_union, [planes], work, stage="Counting"):
        anyone = anyone | np.concatenate(batch)
    return int(np.bitwise_count(anyone).sum())


def as_variables(columns: Columns, planes: Groups, work: Work) -> BitColumns:
    """Make a 0/1 variable of each group: present where all its bit columns are."""
    everyone = Groups.of_rows(np.array([[-1]]))
    source, (groups,) = columns.holding([Groups.joined([planes, everyone])])
    blocks = work.keep(partial(_as_block, groups), source.blocks)
    totals = add_up(work.map(Block.totals, blocks))
    scheme = Scheme.binary(len(planes))
    return BitColumns(scheme, source.n_rows, totals, source.folded, blocks, source.height)


def _as_block(groups: Groups, block: Block) -> Block:
    return Block(_masks(groups, block), block.edges)


def _holders(groups: Groups, block: Block) -> tuple[Array, Array]:
    masks = _masks(groups, block)
    group, word = np.nonzero(masks)
    octets = masks[group, word].view(np.uint8)
    which, bit = np.nonzero(np.unpackbits(octets, bitorder="little").reshape(-1, 64))
    return group[which], 64 * word[which] + bit


def holders(columns: Columns, planes: Groups, work: Work) -> Any:
    """Give the sparse samples × groups table of who has all of each group."""
    from scipy import sparse

    held = []
    for some in batches(planes.sizes * columns.n_rows / 64, 2**21):
        source, (groups,) = columns.holding([planes[some]])
        found = list(work.map(partial(_holders, groups), source.blocks))
        rows = np.concatenate([rows + k * source.height for k, (_, rows) in enumerate(found)])
        cells = np.ones(len(rows), bool), (rows, np.concatenate([group for group, _ in found]))
        held.append(sparse.csr_array(cells, shape=(columns.n_rows, len(groups))))
    return sparse.hstack(held, format="csr")


def _planes_of(columns: Columns, variables: Groups, cuts: Array | None) -> Groups:
    """Give the bit columns that tell each group's grades apart; with `cuts`, only its halves."""
    if cuts is not None:
        return variables.with_members(cuts[variables.members])
    starts = columns.scheme.starts
    n_planes = starts[variables.members + 1] - starts[variables.members]
    return Groups(variables.reduce(np.add, n_planes), spans(starts[variables.members], n_planes))


def _joint_entropies(columns: Columns, planes: Groups, among: Groups, work: Work) -> Array:
    """Give each group's joint entropy, over the samples with all its bit columns in `among`."""
    most = np.exp2(np.minimum(planes.sizes, np.log2(min(columns.n_rows, columns.block_rows))))
    results = columns.scan(_patterns, [planes, among], work, outputs=4 * most, stage="Measuring")
    return np.concatenate([np.zeros(0), *map(_pattern_entropies, results)])


def _patterns(groups: Groups, among: Groups, block: Block) -> tuple[int, Array]:
    n_words, depth = block.bits.shape[1], int(groups.sizes.max(initial=0)) + 2
    most = np.minimum(np.exp2(np.minimum(groups.sizes, 40)), 64 * n_words).sum()
    out = np.empty((3, int(most) + 1), np.int64)
    stack = np.empty((depth, 3), np.int64)
    words, places = np.empty((depth, n_words), np.uint64), np.empty((depth, n_words), np.uint32)
    layout = _masks(among, block), frozen(groups.offsets), frozen(groups.members)
    found = count_patterns(frozen(block.bits), *layout, stack, words, places, out)
    return len(groups), out[:, :found]


def _pattern_entropies(by_block: list[tuple[int, Array]]) -> Array:
    n_groups, (groups, hashes, counts) = by_block[0]
    if len(by_block) > 1:
        groups, hashes, counts = np.concatenate([patterns for _, patterns in by_block], axis=1)
        _, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        groups, counts = groups[first], np.bincount(inverse, counts)
    shares = counts / np.bincount(groups, counts)[groups]
    return np.bincount(groups, -shares * np.log2(shares), minlength=n_groups)


def member_entropies(
    columns: Columns, variables: Groups, work: Work, cuts: Array | None = None
) -> Array:
    """Give each member's entropy, over the samples where its whole group is known."""
    known = _all_known(columns, variables)
    if cuts is None and (known.members < 0).all():
        return entropies(columns, columns.totals[0])[0][variables.members]
    alone = _planes_of(columns, Groups.of_rows(variables.members[:, None]), cuts)
    return _joint_entropies(columns, alone, known[variables.owners()], work)


def total_correlations(
    columns: Columns, variables: Groups, work: Work, cuts: Array | None = None
) -> Array:
    """Give ΣH(member) - H(all members), over the samples where all members are known.

    With `cuts`, each variable is taken as that one of its bit columns.
    """
    apart = variables.reduce(np.add, member_entropies(columns, variables, work, cuts))
    planes = _planes_of(columns, variables, cuts)
    joint = _joint_entropies(columns, planes, _all_known(columns, variables), work)
    return np.maximum(apart - joint, 0)
