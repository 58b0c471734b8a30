"""The tree of factors and groups, with their weights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, listed
from ..core.table import Name

if TYPE_CHECKING:
    from .result import Priorities


def unevenness(amounts: Array) -> float:
    """Give 1 minus the entropy of some amounts, as a share of the most that it could be."""
    if len(amounts) < 2 or not amounts.any():
        return 0.0
    shares = amounts[amounts > 0] / amounts.sum()
    return max(float(1 + (shares * np.log(shares)).sum() / np.log(len(amounts))), 0.0)


class Node(NamedTuple):
    """A factor, or a group of nodes, with its weight among its siblings."""

    name: Name
    weight: float
    factor: int | None = None
    members: tuple["Node", ...] = ()


class Weighting(NamedTuple):
    """The tree of weights, and where they came from."""

    root: Node
    how: str
    is_rescaled: bool
    priorities: list["Priorities"]

    def rows(
        self, node: Node | None = None, above: float = 1.0
    ) -> Iterator[tuple[Node, Name, float]]:
        """Yield every node, with its group and its weight in the whole."""
        node = node or self.root
        for member in node.members:
            yield member, node.name, above * member.weight
            yield from self.rows(member, above * member.weight)


def weigh(
    factors: Sequence[Name], groups: Mapping[Name, Sequence[Name]], given: Mapping[Name, float]
) -> tuple[Node, bool]:
    """Build the tree of factors, with siblings' weights summing to 1. Tell if any were rescaled.

    Siblings with no weights are equal; but groups with none weigh what their members' add up to.
    """
    members = [member for names in groups.values() for member in names]
    if clashes := [name for name in groups if name in factors] + [
        m for m in members if members.count(m) > 1
    ]:
        raise InputError(
            f"The name {clashes[0]} is used twice. Give each factor and group its own."
        )
    if unknown := [
        name for name in (*members, *given) if name not in factors and name not in groups
    ]:
        raise InputError(
            f"There is no factor or group {unknown[0]}. The factors are: {listed(factors, 16)}."
        )
    if bad := [name for name, weight in given.items() if not 0 <= weight < np.inf]:
        raise InputError(
            f"The weight of {bad[0]} must be a number of at least 0, not {given[bad[0]]}."
        )
    reached: list[Name] = []
    totals: list[bool] = []

    def raw_weight(name: Name) -> float | None:
        if name in given or name not in groups:
            return given.get(name)
        inner = [weight for weight in map(raw_weight, groups[name]) if weight is not None]
        return sum(inner) if inner else None

    def nodes(names: Sequence[Name]) -> tuple[Node, ...]:
        reached.extend(names)
        raw = [raw_weight(name) for name in names]
        if None in raw and any(name in given for name in names):
            raise InputError(
                f"{names[raw.index(None)]} has no weight, but others beside it do. Give it one."
            )
        weights = np.ones(len(names)) if None in raw else np.array(raw)
        if not weights.any():
            raise InputError(f"The weights of {listed(names)} are all 0. Give one of them more.")
        is_whole = abs(weights.sum() - 1) < 1e-9
        totals.append(is_whole or not all(name in given for name in names))
        shares = (weights if is_whole else weights / weights.sum()).tolist()
        return tuple(
            Node(name, share, None, nodes(groups[name]))
            if name in groups
            else Node(name, share, factors.index(name))
            for name, share in zip(names, shares, strict=True)
        )

    tops = [name for name in (*groups, *factors) if name not in members]
    root = Node("", 1.0, None, nodes(tops) if tops else ())
    if circular := [name for name in groups if name not in reached]:
        raise InputError(f"The group {circular[0]} lies inside itself. Check the column of groups.")
    return root, not all(totals)
