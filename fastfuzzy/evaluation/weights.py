"""The tree of factors and groups, with their weights."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, listed
from ..core.table import Name

if TYPE_CHECKING:
    from .result import Priorities

Groups = Mapping[Name, Sequence[Name]]

_TOO_LARGE = 1e300  # To be added up


def unevenness(amounts: Array) -> float:
    """Give 1 minus the entropy of some amounts, as a share of the most that it could be."""
    if len(amounts) < 2 or not amounts.any():
        return 0.0
    shares = amounts[amounts > 0] / amounts.sum()
    return max(float(1 + (shares * np.log(shares)).sum() / np.log(len(amounts))), 0.0)


class Node(NamedTuple):
    """A factor, or a group of nodes, with its weight among its siblings."""

    name: Name
    weight: Any  # A number, or an array with one for each object
    factor: int | None = None
    members: tuple["Node", ...] = ()

    def weights_for(self, objects: slice) -> Array:
        """Give the members' weights, with a column for each object or one for them all."""
        weights = [member.weight for member in self.members]
        return np.array([w[objects] if np.ndim(w) else [w] for w in weights])


class Weighting(NamedTuple):
    """The tree of weights, and where they came from."""

    root: Node
    how: str
    is_rescaled: bool
    priorities: list["Priorities"]
    n_level: int = 0  # As in `Exceedances`
    n_unbounded: int = 0

    @property
    def is_by_object(self) -> bool:
        """Whether each object has weights of its own."""
        return any(np.ndim(node.weight) for node, _, _ in self.rows())

    def rows(self, node: Node | None = None, above: Any = 1.0) -> Iterator[tuple[Node, Name, Any]]:
        """Yield every node, with its group and its weight in the whole."""
        node = node or self.root
        for member in node.members:
            yield member, node.name, above * member.weight
            yield from self.rows(member, above * member.weight)


def weigh(
    factors: Sequence[Name], groups: Groups, given: Mapping[Name, Any], objects: Sequence[Name]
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
    for name, weight in given.items():
        is_wrong = ~np.logical_and(weight >= 0, weight < _TOO_LARGE)
        if is_wrong.any():
            raise InputError(
                f"The weight of {name}{_whose(is_wrong, objects)} must be a number of at least 0, "
                f"not {np.extract(is_wrong, weight)[0]:g}."
            )
    reached: list[Name] = []
    totals: list[bool] = []

    def raw_weight(name: Name) -> Any:
        if name in given or name not in groups:
            return given.get(name)
        inner = [weight for weight in map(raw_weight, groups[name]) if weight is not None]
        return sum(inner) if inner else None

    def nodes(names: Sequence[Name], counts: Any) -> tuple[Node, ...]:
        reached.extend(names)
        raw = [raw_weight(name) for name in names]
        lacking = [name for name, weight in zip(names, raw, strict=True) if weight is None]
        if lacking and any(name in given for name in names):
            raise InputError(f"{lacking[0]} has no weight, but others beside it do. Give it one.")
        weights = np.ones(len(names)) if lacking else np.array(raw, float)
        total = weights.sum(axis=0)
        is_void = (total == 0) & counts
        if is_void.any() or not names:
            raise InputError(
                f"The weights of {listed(names)} are all 0{_whose(is_void, objects)}. Give one of "
                "them more."
            )
        is_whole = np.abs(total - 1) < 1e-9
        totals.append(is_whole.all() or not all(name in given for name in names))
        weights = np.where(total == 0, 1, weights)  # Within a group that itself weighs nothing
        weights /= np.where(is_whole, 1, weights.sum(axis=0))
        shares = weights.tolist() if weights.ndim == 1 else list(weights)
        return tuple(
            Node(name, share, None, nodes(groups[name], counts & (share > 0)))
            if name in groups
            else Node(name, share, factors.index(name))
            for name, share in zip(names, shares, strict=True)
        )

    tops = [name for name in (*groups, *factors) if name not in members]
    root = Node("", 1.0, None, nodes(tops, counts=True) if tops else ())
    if circular := [name for name in groups if name not in reached]:
        raise InputError(f"The group {circular[0]} lies inside itself. Check the column of groups.")
    return root, not all(totals)


def _whose(is_marked: Any, objects: Sequence[Name]) -> str:
    """Name the first marked object, if weights go object by object."""
    return f" for object {objects[int(is_marked.argmax())]}" if np.ndim(is_marked) else ""
