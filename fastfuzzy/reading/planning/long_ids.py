"""The ids of a long table, and how its other columns behave within each."""

import numpy as np

from ...core.arrays import Array
from ..column import filled_down, sample_ids
from ..headings import suggests
from ..options import NONE
from .draft import Draft
from .holdings import holds_codes, holds_dates, holds_flags, is_headed_as_id
from .lists import holds_lists
from .privacy import private_reason

_JUDGED_SAMPLES = 500
_FEW_REPEATS = 0.2  # Of the rows after a sample's first: a receipt may list an item twice.


class Key:
    """Some columns as the id of a sample, and how the others behave within its rows."""

    def __init__(self, draft: Draft, places: tuple[int, ...]) -> None:
        self.draft = draft
        self.places = places
        samples = sample_ids(draft.grid.columns, places).numbering[0]
        self.rows = np.flatnonzero(samples < _JUDGED_SAMPLES)
        self.samples = samples[self.rows].astype(np.int64)
        self.n_samples = int(self.samples.max()) + 1

    @property
    def name(self) -> str:
        """What a user would type for these columns."""
        return self.draft.grid.called(*self.places)

    @property
    def repeats_often(self) -> bool:
        """Whether at least a fifth of the rows continue a sample."""
        return 5 * self.n_samples <= 4 * len(self.rows)

    def codes(self, place: int) -> Array:
        """Number a column's values in the rows that are judged."""
        return np.unique(self.draft.cells(place).values[self.rows], return_inverse=True)[1]

    def n_pairs(self, place: int) -> int:
        """Count the different pairs of a sample and a value."""
        return _n_pairs(self.samples, self.codes(place))

    def varies(self, place: int) -> bool:
        """Tell whether some sample has several values, not counting blanks."""
        is_filled = ~self.draft.cells(place).is_blank()[self.rows]
        samples = self.samples[is_filled]
        return _n_pairs(samples, self.codes(place)[is_filled]) > len(np.unique(samples))

    def is_unique_within(self, place: int) -> bool:
        """Tell whether a sample seldom has a value twice."""
        n_repeats = len(self.rows) - self.n_pairs(place)
        return n_repeats <= _FEW_REPEATS * (len(self.rows) - self.n_samples)

    def follows(self, place: int, other: int) -> bool:
        """Tell whether one column is fixed by another, as a price is by its item."""
        others = self.codes(other)
        return _n_pairs(others, self.codes(place)) == others.max() + 1


def _n_pairs(first: Array, second: Array) -> int:
    return len(np.unique(first * (second.max(initial=0) + 1) + second))


def find_key(draft: Draft) -> Key | None:
    """Find the columns that the rows of one sample share, if any do."""
    is_given = draft.options.layout == "long"
    if draft.ids:
        repeats = not sample_ids(draft.grid.columns, draft.ids).is_distinct
        return Key(draft, draft.ids) if repeats or is_given else None
    if draft.options.id == NONE:
        return None
    merits = {k: merit for k in (*draft.groups, *draft.free) if (merit := _key_merit(draft, k))}
    if not merits:
        return Key(draft, tuple(draft.free[:1])) if is_given and draft.free else None
    key = Key(draft, (max(merits, key=merits.__getitem__),))
    for k in merits:  # A prescription lies within its patient, and a receipt within its day.
        (best,) = key.places
        if filled_down(draft.cells(k)).n_distinct > filled_down(draft.cells(best)).n_distinct:
            finer = Key(draft, (k,))
            if finer.n_pairs(best) == finer.n_samples:
                key = finer
    return key


def _key_merit(draft: Draft, place: int) -> tuple[bool, bool] | None:
    """Rank a column as the id of samples: by its heading, and by its values coming in runs."""
    cells = draft.cells(place)
    is_headed = is_headed_as_id(cells) or suggests(cells.name, "person") or place in draft.groups
    is_headed &= place == 0 or cells.is_index or not suggests(cells.name, "none")
    is_early = place in draft.free[:3] or len(draft.free) == 4
    is_otherwise = suggests(cells.name, "items", "occasion", "amount", "provider", "remark")
    if is_otherwise or not (is_headed or is_early):
        return None
    if not is_headed and (holds_flags(cells) or holds_lists(cells)):
        return None
    ids = filled_down(cells)
    if not 1 < ids.n_distinct < len(ids):
        return None
    only_blanks_repeat = ids.n_distinct >= len(cells) - cells.n_blank
    if only_blanks_repeat and 4 * cells.n_blank < len(cells):  # They are gaps, and no ditto.
        return None
    n_runs = 1 + np.count_nonzero(ids.values[1:] != ids.values[:-1])
    is_in_runs = n_runs == ids.n_distinct
    is_headed = is_headed and not suggests(cells.name, "code")
    is_first = place in draft.free[:1]
    is_serial = is_first and (holds_codes(cells) or private_reason(cells) is not None)
    may_come_back = draft.options.layout == "long" and 2 * n_runs <= 3 * ids.n_distinct
    is_sorted = is_in_runs or (may_come_back and 2 * n_runs <= len(ids))
    if is_headed or is_serial or (is_sorted and ids.n_distinct > 2 and not holds_dates(cells)):
        return is_headed, is_in_runs
    return None
