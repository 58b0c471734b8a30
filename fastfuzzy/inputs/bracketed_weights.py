"""Weights that stand in brackets after names, as textbooks print them: `教学效果(0.7)`."""

from collections.abc import Iterable
from dataclasses import replace

from ..core.cells import number_of
from ..core.errors import InputError
from ..core.form import Form
from ..core.patterns import regex
from ..core.report import Text
from ..core.table import Name

_WEIGHED = regex(r"(?P<name>.+?)\s*[(（]\s*(?P<weight>0?\.\d+|1(?:\.0+)?|\d[\d.]*[%％])\s*[)）]")
_NOTE = Text("The figures in brackets were taken as weights.", "名称后括号内的数字视为权重。")


def with_bracketed_weights(form: Form) -> Form:
    """Move such weights from the names, where all the factors or all the groups have one."""
    found = _weighed(form.factors) | _weighed(form.groups)
    if not found:
        return form

    def plain(name: Name) -> Name:
        return found[name][0] if name in found else name

    weights = {plain(name): weight for name, weight in form.weights.items()}
    for name, weight in found.values():
        if weights.setdefault(name, weight) != weight:
            raise InputError(f"{name} has two weights. Give each factor and group its own name.")
    return replace(
        form,
        factors=list(map(plain, form.factors)),
        weights=weights,
        groups={plain(name): list(map(plain, members)) for name, members in form.groups.items()},
        units={plain(name): unit for name, unit in form.units.items()},
        notes=(*form.notes, _NOTE),
    )


def _weighed(names: Iterable[Name]) -> dict[Name, tuple[str, float]]:
    found = {}
    for name in names:
        match = _WEIGHED.fullmatch(str(name))
        if match is None or (weight := number_of(match["weight"].replace("％", "%"))) is None:
            return {}
        found[name] = match["name"], weight
    # L(10%) and L(90%) are two factors, whose brackets tell them apart.
    are_distinct = len({name for name, _ in found.values()}) == len(found)
    return found if are_distinct else {}
