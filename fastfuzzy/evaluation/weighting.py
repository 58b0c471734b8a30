"""From weights in any form that `evaluate` takes, to a weight for each name."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, in_shell, listed, one_of, option
from ..core.table import Name, Table
from ..core.types import Data
from ..inputs.alignment import names_or_none, order
from ..inputs.api import as_measurements
from ..inputs.arrays import unmasked
from ..inputs.frames import is_frame, is_pandas, plain_names, with_named_rows
from ..loading import read
from .comparisons import ahp
from .evidence import Evidence
from .exceedance import exceedances
from .hierarchy import Groups, Node, Weight, weigh
from .options import WEIGHTS_KINDS, WeightsKind
from .priorities import Priorities

Weights: TypeAlias = "WeightsKind | Data | Mapping[Name, float] | Priorities | Sequence[Priorities]"

_ROUNDING = 0.02  # Of a printed row of weights, whose sum should be 1
_NO_UNEVENNESS = 1e-12


class Weighting(NamedTuple):
    """The tree of weights, and where they came from."""

    root: Node
    how: WeightsKind | Literal["given", "ahp"]
    is_rescaled: bool
    priorities: list[Priorities]
    n_level: int  # As in `Exceedances`
    n_unbounded: int

    @property
    def is_by_object(self) -> bool:
        """Whether each object has weights of its own."""
        return any(np.ndim(each.weight) for each in self.root.descendants())


def weighting_of(weights: "Weights | None", groups: Groups, evidence: Evidence) -> Weighting:
    """Build the tree of weights."""
    how: WeightsKind | Literal["given", "ahp"] = "given"
    given: dict[Name, Weight] = {}
    exceeded = None
    weights = with_named_rows(weights)
    priorities = _priorities(weights, evidence)
    if priorities:
        how = "ahp"
        given = _from_priorities(priorities, evidence)
    elif weights is None or isinstance(weights, str):
        how = one_of("kind of weights", weights or "equal", WEIGHTS_KINDS)
        if how == "entropy":
            given = _by_entropy(evidence)
        elif how == "exceedance":
            exceeded = exceedances(evidence)
            given = _by_name(list(exceeded.ratios), evidence.factors)
    else:
        given = _from_numbers(weights, evidence)

    given = _respelled(given, groups, evidence)
    given = {name: _settled(name, weight, evidence) for name, weight in given.items()}
    root, is_rescaled = weigh(evidence.factors, groups, given, evidence.objects)
    return Weighting(
        root=root,
        how=how,
        is_rescaled=is_rescaled and how == "given",
        priorities=priorities,
        n_level=exceeded.n_level if exceeded else 0,
        n_unbounded=exceeded.n_unbounded if exceeded else 0,
    )


def _from_numbers(weights: Any, evidence: Evidence) -> dict[Name, Weight]:
    """Take a table, a dict or a Series by its names, and a list by position."""
    if _is_table(weights):
        return _from_table(_as_table(weights), evidence)
    if hasattr(weights, "keys"):
        return _by_position([weight for _, weight in weights.items()], list(weights.keys()))
    return _by_position(weights, evidence.factors)


def _is_table(weights: object) -> bool:
    if isinstance(weights, list | tuple):
        return bool(weights) and np.ndim(weights[0]) == 1
    return len(getattr(weights, "shape", ())) == 2


def _priorities(weights: Any, evidence: Evidence) -> list[Priorities]:
    """Give the results of AHP, if that is what the weights are or call for."""
    if isinstance(weights, Priorities):
        return [weights]
    if isinstance(weights, list | tuple) and weights and isinstance(weights[0], Priorities):
        return list(weights)
    if not _is_table(weights):
        return []
    n_rows, n_columns = getattr(weights, "shape", None) or (len(weights), len(weights[0]))
    if n_rows != n_columns or n_rows == 1:
        return []
    may_be_by_object = n_rows == len(evidence.objects)
    if may_be_by_object and _is_by_object(weights, evidence):
        return []
    try:
        if isinstance(weights, Table):
            return [ahp(weights.to_numpy(), names_or_none(weights.columns))]
        return [ahp(weights)]
    except InputError as error:
        if not may_be_by_object:
            raise
        raise InputError(
            f"{error} If these are each object's weights, name the rows as the objects are named, "
            "or make each row sum to 1."
        ) from None


def _is_by_object(weights: object, evidence: Evidence) -> bool:
    """Tell a square of weights for each object from comparisons, even ones with a slip in them."""
    try:
        table = _as_table(weights)
    except InputError:  # Comparisons may be text, such as 1/3.
        return False
    rows = set(map(str, table.rows))
    has_own_rows = not _only_count(table.rows) and rows != set(map(str, table.columns))
    if has_own_rows and rows == set(map(str, evidence.objects)):
        return True
    return bool((np.abs(np.nansum(table.values, axis=1) - 1) <= _ROUNDING).all())


def _from_priorities(priorities: list[Priorities], evidence: Evidence) -> dict[Name, Weight]:
    given: dict[Name, Weight] = {}
    for each in priorities:
        weights = _by_position(each.weights, each.names or evidence.factors)
        if twice := [name for name in weights if name in given]:
            raise InputError(f"{twice[0]} is in two sets of comparisons. Keep it in one.")
        given |= weights
        if not each.consistent:
            warnings.warn(
                f"The pairwise comparisons are inconsistent: their ratio is "
                f"{each.consistency_ratio:.3f}, and should be below 0.1.",
                stacklevel=4,
            )
    return given


def _by_entropy(evidence: Evidence) -> dict[Name, Weight]:
    spreads = [_unevenness(amounts) for amounts in evidence.amounts()]
    if sum(spreads) < _NO_UNEVENNESS:
        raise InputError("Entropy weights need factors that vary. Use other weights.")
    return dict(zip(evidence.factors, spreads, strict=True))


def _unevenness(amounts: Array) -> float:
    """Give 1 minus the entropy of some amounts, as a share of the most that it could be."""
    if len(amounts) < 2 or not amounts.any():
        return 0.0
    shares = amounts[amounts > 0] / amounts.sum()
    return max(float(1 + (shares * np.log(shares)).sum() / np.log(len(amounts))), 0.0)


def _as_table(weights: Any) -> Table:
    if isinstance(weights, Table):
        return weights
    if is_pandas(weights):
        worded = [name for name, cells in weights.items() if all(isinstance(c, str) for c in cells)]
        weights = weights.set_index(worded[0]) if len(worded) == 1 else weights
        rows = plain_names(weights.index)
        values = _as_floats(weights.to_numpy(object, na_value=None))
        return Table(values, plain_names(weights.columns), rows, index=weights.index)
    if is_frame(weights):
        table = as_measurements(weights, "keep")
        if len(table.left_out) == 1:  # The one column of text names the objects.
            return read(weights, "measurements", id=next(iter(table.left_out)), missing="keep")
        return table
    values = _as_floats(weights)
    return Table(values, range(values.shape[1]), range(len(values)))


def _from_table(table: Table, evidence: Evidence) -> dict[Name, Weight]:
    """Take a row of weights for each object; or one row, or one column, for them all."""
    values = _as_floats(table.to_numpy())
    n_rows, n_columns = table.shape
    if n_columns == 1 and len(evidence.factors) > 1:
        return _by_position(values[:, 0], _names(table.rows, evidence))
    names = _names(table.columns, evidence)
    if n_columns != len(names):
        raise InputError(
            f"Each row needs {len(names)} weights, not {n_columns}: one each for "
            f"{listed(names, 12)}."
        )
    is_an_object = bool(names_or_none(table.rows)) and table.rows[0] in evidence.objects
    if n_rows == 1 and not is_an_object:
        return _by_position(values[0], names)
    places = _places_of_objects(table, evidence)
    values = values if places is None else values[places]
    if len(values) != len(evidence.objects):
        raise InputError(
            f"Give a row of weights for each of {len(evidence.objects):,} objects, not {n_rows:,} "
            "rows. Pairwise comparisons must be square."
        )
    return _by_name(list(values.T), names)


def _names(names: Sequence[Name], evidence: Evidence) -> Sequence[Name]:
    """Give the weights' own names where the factors have names too, and else the factors'."""
    are_named = names_or_none(names) and names_or_none(evidence.factors)
    return names if are_named or set(names) >= set(evidence.factors) else evidence.factors


def _places_of_objects(table: Table, evidence: Evidence) -> Array | None:
    theirs = table.rows
    mine = evidence.objects
    # Going by position would pass over names that are there, but were not taken as the rows'.
    if _only_count(theirs) and table.left_out:
        raise InputError(f"Which of {listed(table.left_out)} names the rows of weights? Keep one.")
    if _only_count(mine) and evidence.left_out and names_or_none(theirs):
        where = "" if in_shell.get() else " in fastfuzzy.read"
        raise InputError(
            "The rows of weights have names, but the objects have none. Name them with "
            f"{option(id=evidence.left_out[0])}{where}."
        )
    are_worded = names_or_none(theirs) and names_or_none(mine)
    what = "The objects' weights"
    if not are_worded and table.index is not None and evidence.index is not None:
        return order(table.index, evidence.index, what, may_have_more=True)
    if _only_count(theirs) or _only_count(mine):
        return None
    return order(theirs, mine, what, may_have_more=True)


def _only_count(names: Sequence[Name]) -> bool:
    return isinstance(names, range) or list(names) == list(range(len(names)))


def _settled(name: Name, weight: Weight, evidence: Evidence) -> Weight:
    """Let an object's weight be blank where its factor is missing. One object's is a number."""
    if not isinstance(weight, np.ndarray):
        return weight
    if name in evidence.factors and np.isnan(weight).any():
        is_known = evidence.known[evidence.factors.index(name)]
        weight = np.where(np.isnan(weight) & ~is_known, 0, weight)
    return float(weight[0]) if evidence.is_single else weight


def _respelled(
    given: Mapping[Name, Weight], groups: Groups, evidence: Evidence
) -> dict[Name, Weight]:
    """Put each weight under its factor's own spelling."""
    names = [name if name in groups else evidence.known_as(name) for name in given]
    return _by_name(list(given.values()), names)


def _as_floats(weights: object) -> Array:
    """Take numbers of any type as floats, since a composition works in its weights' type."""
    try:
        return np.asarray(unmasked(weights), float)
    except (TypeError, ValueError):
        raise InputError("The weights must be numbers, in rows of equal length.") from None


def _by_position(weights: object, names: Sequence[Name]) -> dict[Name, Weight]:
    numbers = np.atleast_1d(_as_floats(weights))
    if numbers.shape != (len(names),):
        raise InputError(
            f"Give {len(names)} weights, not {numbers.size}: one each for {listed(names, 12)}."
        )
    return _by_name(numbers.tolist(), names)


def _by_name(weights: list[Weight], names: Sequence[Name]) -> dict[Name, Weight]:
    if twice := [name for name, n in Counter(names).items() if n > 1]:
        raise InputError(f"{twice[0]} has two weights. Give it one.")
    return dict(zip(names, weights, strict=True))
