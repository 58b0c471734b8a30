"""`evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, one_of, option
from ..core.form import Form
from ..core.progress import Progress
from ..core.table import Name
from ..core.types import Data
from ..core.work import Work
from ..inputs.alignment import in_order, names_or_none
from ..inputs.frames import is_frame
from ..loading import read_form
from ..relations.operators import OPERATORS, Operator
from .combining import Combined, combine
from .evidence import Evidence
from .hierarchy import WHOLE, Groups
from .matching import place_of
from .measurements import Codes, Limits, from_limits
from .memberships import from_memberships
from .options import DEFAULT_OPERATOR
from .result import Evaluation
from .verdicts import names_at
from .weighting import Weighting, Weights, weighting_of

Scores = Sequence[float] | Mapping[Name, float]

_NO_FORM = Form((), (), ())


def evaluate(
    data: "Data | Form | Mapping[Name, float]",
    weights: "Weights | None" = None,
    operator: Operator = DEFAULT_OPERATOR,
    *,
    limits: "Limits | None" = None,
    groups: Groups | None = None,
    grades: Sequence[Name] | None = None,
    scores: Scores | None = None,
    votes: bool = False,
    na: Codes | None = None,
    allow_negative: bool = False,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Evaluation:
    """Grade one object or many on several weighted factors: `B = A ∘ R`.

    Args:
        data: R, as factors by grades or objects by factors by grades, or a form from `read_form`.
            With `limits`, measurements, as objects by factors. NaN marks a missing factor.
        weights: A number for each factor, a dict by name, "equal", "entropy", "exceedance", a table
            of objects by factors, a matrix of pairwise comparisons, or results of `ahp`. By
            default, a form's own, or else equal.
        operator: "weighted", "max-min", "max-product" or "bounded-min".
        limits: Each factor's limit for each grade, from the best: a form, or a dict of lists.
            A limit may be a band, as `(6, 9)`.
        groups: The factors or groups within each group, for several levels.
        grades: The grades' names. With limits, one more names the grade beyond the last limit.
        scores: A value for each grade.
        votes: R holds counts of votes. This is assumed of whole numbers above 1.
        na: With limits, the codes that mean missing, such as -1; or "none".
        allow_negative: A negative measurement is real, though none of its limits is.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).

    Examples:
        >>> r = [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3]]
        >>> result = ff.evaluate(r, [0.7, 0.3], grades=["good", "fair", "poor"])
        >>> result.memberships, result.grade
        (array([0.48, 0.36, 0.16]), 'good')
    """
    one_of("operator", operator, OPERATORS)
    names = None if grades is None else list(grades)
    data, limits = _with_forms(data, limits)
    evidence: Evidence
    if limits is not None:
        evidence = from_limits(data, limits, names, na, allow_negative)
    elif na is None:
        evidence = from_memberships(data, votes)
    else:
        raise InputError(
            f"{option(na=...)} is for measurements with limits. For R, give it to read_form."
        )
    if names is not None:
        _require_one_each("grades", names, evidence.grades)
        evidence = replace(evidence, grades=names)

    form = next((each for each in (limits, data) if isinstance(each, Form)), _NO_FORM)
    values = _scores(form.scores if scores is None else scores, evidence.grades)
    if weights is None and form.weights:
        weights = form.weights
    weighting = weighting_of(weights, groups or form.groups, evidence)
    with Work(n_jobs, progress) as work:
        combined = combine(evidence, weighting.root, operator, work)
    return _result(evidence, weighting, operator, combined, values)


def _with_forms(data: Any, limits: Any) -> tuple[Any, Any]:
    """Read the frame that may have its own weights, groups and scores."""
    if isinstance(data, str | PathLike) or isinstance(limits, str | PathLike):
        raise InputError("This takes data, not a path. Use read_form, or read for measurements.")
    if is_frame(limits):
        return data, read_limits(limits, list(getattr(data, "columns", ())))
    return (read_form(data) if limits is None and is_frame(data) else data), limits


def read_limits(source: Any, measured: Sequence[Name]) -> Form:
    """Read limits with their factors down the side or, if that is where they are, along the top."""
    form = read_form(source)

    def n_measured(names: Sequence[Name]) -> int:
        return sum(place_of(name, measured) is not None for name in names)

    is_turned = n_measured(form.grades) > n_measured(form.factors)
    are_named = all(isinstance(name, str) for name in form.grades)
    fits_turned = len(form.grades) == len(measured) != len(form.factors)
    is_unnamed = all(isinstance(name, int) for name in (*form.factors, *form.grades))
    if (is_turned and are_named) or (is_unnamed and fits_turned):
        return read_form(source, transpose=True)
    return form


def _require_one_each(what: str, values: Sequence[object], grades: Sequence[Name]) -> None:
    if len(values) != len(grades):
        raise InputError(f"There are {len(grades)} grades, but {len(values)} {what} were given.")


def _scores(scores: Scores | None, grades: Sequence[Name]) -> Array | None:
    if scores is None:
        return None
    is_named = isinstance(scores, Mapping) or names_or_none(grades)
    ordered = list(in_order(scores, grades if is_named else None, "The scores"))
    _require_one_each("scores", ordered, grades)
    values = np.array(ordered, float)
    if not np.isfinite(values).all():
        raise InputError("The scores need a number for every grade.")
    return values


def _result(
    evidence: Evidence,
    weighting: Weighting,
    operator: Operator,
    combined: Combined,
    scores: Array | None,
) -> Evaluation:
    b = combined.by_group[WHOLE]
    is_unknown = np.isnan(b[:, 0])
    if is_unknown.all():
        raise InputError(
            "Every factor is missing or has no weight, so there is nothing to evaluate."
        )
    weights = {each.name: each.weight for each in weighting.root.descendants()}
    if weighting.is_by_object:
        weights = {name: np.where(is_unknown, np.nan, weight) for name, weight in weights.items()}

    def own(by_object: Array) -> Any:
        return by_object[0] if evidence.is_single else by_object

    result = Evaluation(
        memberships=own(b),
        groups={name: own(part) for name, part in combined.by_group.items() if name != WHOLE},
        weights=weights,
        operator=operator,
        evidence=evidence,
        weighting=weighting,
    )
    if scores is not None:
        with np.errstate(invalid="ignore"):
            result = replace(result, score=own((b * scores).sum(axis=1) / b.sum(axis=1)))
    if (worst := combined.worst) is not None:
        grades = [*evidence.grades, f"beyond {evidence.grades[-1]}"]
        has_no_worst = is_unknown | (worst.grades == 0)
        result = replace(
            result,
            worst_grade=own(names_at(grades, worst.grades, is_none=is_unknown)),
            worst_factor=own(names_at(evidence.factors, worst.factors, is_none=has_no_worst)),
            is_beyond=own((worst.grades == len(evidence.grades)) & ~is_unknown),
        )
    return result
