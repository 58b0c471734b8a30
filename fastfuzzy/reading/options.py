"""How to read a table. Every option is needed only where the file leaves room for doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

KINDS = ("discrete", "measurements", "relation", "any")
LAYOUTS = ("wide", "baskets", "items", "long")
MISSING = ("error", "drop", "mean", "keep")


@dataclass(frozen=True)
class Options:
    """The arguments of `read` that concern the table itself. `labels` and `group` name columns."""

    kind: str = "discrete"
    layout: str | None = None
    items: Sequence[str] = ()
    labels: Sequence[str] = ()
    id: str | None = None
    group: str | None = None
    finds_group: bool = True
    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    sheet: str | int | None = None
    encoding: str | None = None
    header: bool | None = None
    decimal: str | None = None
    transpose: bool = False
    synonyms: Any = None
    raw_items: bool = False
    bins: int | None = None
    binarize: float | None = None
    missing: str = "error"

    @property
    def set_aside(self) -> list[str]:
        """The columns that are named for some purpose other than being variables."""
        return [*filter(None, [self.id, self.group]), *self.labels, *self.ignore]

    @property
    def may_be_discrete(self) -> bool:
        """Whether a discrete table will do."""
        return self.kind in ("discrete", "any")

    @property
    def may_be_baskets(self) -> bool:
        """Whether the options leave it open that each row lists its items."""
        is_table = self.layout not in (None, "baskets") or self.items or self.columns
        return self.may_be_discrete and not is_table

    @property
    def takes_all(self) -> bool:
        """Whether a matrix of grades would come through unchanged."""
        changes = self.layout not in (None, "wide") or self.synonyms or self.binarize is not None
        return not (changes or self.items or self.columns or self.set_aside)
