"""What `--weights` names: a method, numbers, or files."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import fastfuzzy as ff

from ..core.errors import InputError, blamed
from ..evaluation.options import WEIGHTS_KINDS

if TYPE_CHECKING:
    from ..core.table import Name
    from ..evaluation.weighting import Weights

_VECTOR = re.compile(r"(?:\w+\s*=\s*)?[\[(](.*)[\])]")


def numbers_in(text: str, option: str) -> list[float]:
    """Read `0.2,0.3,0.5`, or a vector as papers and MATLAB write it: `A=[0.2 0.3 0.5]`."""
    from ..core.cells import HALF_WIDTH, amount_of

    plain = text.translate(HALF_WIDTH).strip("; ")
    if vector := _VECTOR.fullmatch(plain):
        plain = vector[1]
    # Between semicolons, a comma is a decimal mark.
    parts = plain.split(";") if ";" in plain else re.sub("[,、]", " ", plain).split()
    numbers = [amount_of(part.strip()) for part in parts]
    if None in numbers:
        raise InputError(f"{option}: '{text}' is neither a file nor numbers such as 0.2,0.3,0.5.")
    return [number for number in numbers if number is not None]


def weights_from(
    given: tuple[str, ...], data: "ff.Form | ff.Table", id: str | None, book: str | None
) -> "Weights | None":
    """Give the weights as `evaluate` takes them.

    `id` is the column that names the objects, and `book` the data's file, if it has sheets.
    """
    if not given:
        return None
    if len(given) == 1 and given[0] in WEIGHTS_KINDS:
        return given[0]
    if not os.path.exists(given[0]):
        if book and given[0].isidentifier() and (own := _from_sheet(book, given[0])):
            return own
        return numbers_in(",".join(given), "--weights")
    found = [_from_file(each, data, id) for each in given]
    priorities = [each for each in found if isinstance(each, ff.Priorities)]
    if len(priorities) == len(found):
        return priorities
    if len(found) > 1:
        raise InputError("--weights: several files must each hold pairwise comparisons.")
    return found[0]


def _from_sheet(file: str, sheet: str) -> "Weights | None":
    """Read weights or comparisons that stand in the same script or workbook as the data."""
    from ..loading import read_weights

    try:
        names, rows = read_weights(Path(file), sheet=sheet)
    except InputError:
        return None
    if len(rows) > 1 and _look_like_comparisons(rows):
        return ff.ahp(rows, names)
    weights = [weight for row in rows for weight in row]
    if len(rows) not in (1, len(weights)):
        return None
    return _listed(names, weights) if len(names or ()) == len(weights) else weights


def _from_file(file: str, data: "ff.Form | ff.Table", id: str | None) -> "Weights":
    import numpy as np

    from ..core.cells import amount_of
    from ..loading import read_weights

    names, rows = read_weights(Path(file))
    with blamed(file):
        if not rows:
            raise InputError("It holds no weights.")
        if len(rows[0]) == 1:
            return _listed(names, [row[0] for row in rows])
        form = ff.read_form(file)
        owners = form.objects or form.factors
        are_numbered = isinstance(owners[0], int)
        if are_numbered and len(rows) == 1 and id not in form.grades:
            return _listed(names, rows[0])
        objects = data.rows if isinstance(data, ff.Table) else data.objects or ()
        are_objects = not are_numbered and set(owners) <= set(map(str, objects))
        are_factors = not are_numbered and set(owners) == set(form.grades)
        if are_factors or (_look_like_comparisons(rows) and not are_objects):
            return ff.ahp(rows, names)
    if any("/" in cell for row in form.cells for cell in row):  # Only a form reads fractions.
        cells = [[amount_of(cell) for cell in row] for row in form.cells]
        return ff.Table(np.array(cells, float), form.grades, owners)
    naming: str | int | None = None if are_numbered else 0
    if id in form.grades:
        naming = id
    return ff.read(file, "measurements", id=naming, missing="keep")


def _look_like_comparisons(rows: list[list[float]]) -> bool:
    return len(rows) == len(rows[0]) and all(row[k] == 1 for k, row in enumerate(rows))


def _listed(names: "Sequence[Name] | None", weights: list[float]) -> "Weights":
    if names and len(set(names)) < len(names):
        raise InputError("A name comes twice. Give each one weight.")
    return dict(zip(names, weights, strict=True)) if names else weights
