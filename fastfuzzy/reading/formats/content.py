"""What a file holds, as its format gives it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from ...core.cells import same_name
from ...core.errors import InputError, listed, option
from ...core.report import Text


class Rows(NamedTuple):
    """Rows of cells from a sheet or a text, with whatever surrounds the table."""

    cells: Any
    delimiter: str | None = None


class Opened(NamedTuple):
    """`content` is `Rows`, a `Grid`, an array or a sparse matrix."""

    content: Any
    kind: Text | None = None
    stated: Mapping[str, Any] = {}  # The options that would state how it was opened
    others: Mapping[str, Any] = {}  # The other arrays of an archive, which may be labels
    first_row: int = 1


def chosen(names: list[str], wanted: str | int, what: str) -> str:
    """Find a sheet or an array by its name, or by its number from 1."""
    if wanted in names:  # In MATLAB, a and A are two.
        return str(wanted)
    for name in names:
        if same_name(name) == same_name(str(wanted)):
            return name
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"{option(sheet=wanted)}: there is no such {what}. It has: {listed(names)}.")


@contextmanager
def damage_explained(suffix: str) -> Iterator[None]:
    """Turn whatever a library raises on a bad file into one message."""
    try:
        yield
    except (InputError, MemoryError, ImportError):
        raise
    except PermissionError:
        raise InputError(
            "It may not be read. Close it in other programs, or check its rights."
        ) from None
    except Exception as error:
        raise InputError(
            f"It is cut off, damaged, or not a {suffix} file ({str(error).rstrip('.')}). "
            "Export or copy it again."
        ) from None
