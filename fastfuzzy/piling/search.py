"""How piles do against labels, in sample and held out, at each threshold and z; and the choice.

Two variables are linked if each is among the other's z best partners, its relatives, and a pile is
a maximal clique of links. The threshold is the fewest samples that a pair needs to score in full.

Fit 0 is the whole table, which is also tested on itself. Fit k is the table without fold k, and
is tested on that fold. Each fit has one graph of links for every setting (a threshold and a z).
The piles of all those graphs are found in one search, each distinct pile is counted once against
the labels of every fold, and the counts are then summed by fit and setting, into a `Trial`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, slices
from ..core.groups import Groups
from ..core.work import Work
from ..counting.columns import BitColumns, Columns
from ..counting.patients import N_FOLDS
from ..counting.tally import all_present, label_counts
from .candidates import Threshold
from .labels import NO_LABEL, choose_labels
from .links import TRAINING_SHARE, Linking, Network, find_links, find_piles
from .study import Study

_N_FITS = N_FOLDS + 1
_LIST_ENTRIES = 2**23  # Relatives held at once; more thresholds than fit take another pass.
_ROUNDING = 1e-12
# In standard errors: Student's one-sided 5% point for five folds, widened as Nadeau and Bengio
# propose, because the folds learn from mostly the same rows.
_STUDENTS_POINT = {5: 2.13}[N_FOLDS]
_CLEAR_GAIN = _STUDENTS_POINT * math.sqrt(1 + N_FOLDS / (N_FOLDS - 1))
_STUDIES_AT_ONCE = 10  # All the graphs together may have the piles of so many studies.


class Trial(NamedTuple):
    """How the piles of one setting do against the labels. A figure with no match is None."""

    threshold: int | float
    z: int
    n_piles: int
    sensitivity: float | None
    held_out_sensitivity: float | None
    standard_error: float | None
    baseline: float | None
    gain_error: float | None
    """The standard error of the held-out sensitivity less the baseline, if every fold has both."""

    @property
    def gain(self) -> float:
        """How far the held-out sensitivity is above the baseline."""
        if self.held_out_sensitivity is None or self.baseline is None:
            return -math.inf
        return self.held_out_sensitivity - self.baseline

    @property
    def is_associated(self) -> bool:
        """Whether that gain is more than chance would give."""
        return self.gain_error is not None and self.gain > _CLEAR_GAIN * self.gain_error + _ROUNDING


@dataclass(frozen=True)
class Search:
    """Every setting that was tried, and the one that is used."""

    trials: list[Trial]
    chosen: Trial
    threshold: Threshold


class _Folds(NamedTuple):
    """A study, dealt into folds."""

    columns: Columns  # Every row, for the supports and labels of piles
    evidence: Columns  # One row for each patient, for the links
    labels: BitColumns


class _Found(NamedTuple):
    """The piles of every graph, and where each was found."""

    piles: Groups
    fit: Array
    graph: Array


class _Outcomes(NamedTuple):
    """How each pile does, by fit and pile."""

    support: Array  # In the rows that the fit learns from
    matches: Array  # The rows that it is tested on and that have the pile; 0 with no label
    hits: Array  # Those of them with the pile's label
    by_chance: Array  # The share of hits that the baseline would get

    def of(self, fit: Array, pile: Array) -> "_Outcomes":
        """Pick the outcomes of some piles, each in its own fit."""
        return _Outcomes._make(figures[fit, pile] for figures in self)


def search(study: Study, work: Work) -> Search:
    """Try each threshold and z on the whole table and on the folds."""
    candidates = study.candidates
    folds = _deal_folds(study, work)
    thresholds = candidates.thresholds_to_try(study.n_counted)
    entries = _N_FITS * len(study.table.columns) * sum(candidates.zs)

    trials: list[Trial] = []
    for some in slices(len(thresholds), max(1, _LIST_ENTRIES // entries)):
        linking = study.linking(thresholds[some], candidates.zs)
        trials += _try(study, folds, linking, work)

    if study.options.patent:
        chosen = _most_sensitive(trials)
    else:
        usual = candidates.threshold_for(study.n_counted).number
        chosen = max((t for t in trials if t.threshold == usual), key=lambda trial: trial.gain)
    threshold = next(t for t in thresholds if t.number == chosen.threshold)
    return Search(trials, chosen, threshold)


def _deal_folds(study: Study, work: Work) -> _Folds:
    assert study.labels is not None
    in_fold = study.patients.folds(study.options.seed) == np.arange(N_FOLDS)[:, None]
    columns = study.columns.dealt(in_fold, work, folded=True)
    evidence = columns
    if study.patients.counted is not None:
        evidence = study.columns.dealt(in_fold & study.patients.counted, work, folded=True)
    return _Folds(columns, evidence, study.labels.dealt(in_fold, work, folded=True))


def _most_sensitive(trials: list[Trial]) -> Trial:
    """Choose as the patent does: the first trial with the highest sensitivity in sample."""
    scores = [-1 if trial.sensitivity is None else trial.sensitivity for trial in trials]
    best = max(scores) - _ROUNDING
    return next(trial for trial, score in zip(trials, scores, strict=True) if score >= best)


def _try(study: Study, folds: _Folds, linking: Linking, work: Work) -> list[Trial]:
    """Give a trial for each of the linking's settings."""
    networks = find_links(folds.evidence, linking, work)
    settings = linking.settings()
    found = _piles_of_all(study, networks, len(settings), work)
    distinct, which = found.piles.distinct()
    outcomes = _outcomes(study, folds, distinct, work).of(found.fit, which)

    in_whole = study.options.min_support
    in_training = math.ceil(in_whole * TRAINING_SHARE)
    is_listed = outcomes.support >= np.where(found.fit == 0, in_whole, in_training)
    is_scored = is_listed & (outcomes.matches > 0)
    hit_rates = outcomes.hits / np.maximum(outcomes.matches, 1)

    shape = len(settings), _N_FITS
    cells = np.ravel_multi_index((found.graph, found.fit), shape)

    def by_setting_and_fit(by_pile: Array) -> Array:
        return np.bincount(cells, by_pile, math.prod(shape)).reshape(shape)

    n_piles = by_setting_and_fit(is_listed)[:, 0].astype(int).tolist()
    n_scored = by_setting_and_fit(is_scored)
    with np.errstate(invalid="ignore"):
        rates = (by_setting_and_fit(is_scored * hit_rates) / n_scored).tolist()
        baselines = (by_setting_and_fit(is_scored * outcomes.by_chance) / n_scored).tolist()
    return [
        _trial(threshold, z, n_piles[k], rates[k], baselines[k])
        for k, (threshold, z) in enumerate(settings)
    ]


def _piles_of_all(study: Study, networks: list[Network], n_graphs: int, work: Work) -> _Found:
    """Search all the graphs as one, which has a node for each fit, graph and variable."""
    shape = len(networks), n_graphs, len(study.table.columns)
    first_nodes = []
    second_nodes = []
    for fit, network in enumerate(networks):
        links = network.links.where(network.links.kept)
        first_nodes.append(np.ravel_multi_index((fit, links.graph, links.i), shape))
        second_nodes.append(np.ravel_multi_index((fit, links.graph, links.j), shape))
    cliques = find_piles(
        n_nodes=math.prod(shape),
        i=np.concatenate(first_nodes),
        j=np.concatenate(second_nodes),
        min_size=study.options.min_size,
        limit=_STUDIES_AT_ONCE * study.options.max_piles,
        work=work,
    )
    fits, graphs, _ = np.unravel_index(cliques.members[cliques.offsets[:-1]], shape)
    variables = cliques.members % len(study.table.columns)
    return _Found(cliques.with_members(variables), fits, graphs)


def _outcomes(study: Study, folds: _Folds, piles: Groups, work: Work) -> _Outcomes:
    all_learned, all_tested = _learned_and_tested(folds.labels.totals)
    planes = all_present(folds.columns, piles)
    batches = []
    for by_fold in label_counts(folds.columns, planes, folds.labels, work):
        learned, tested = _learned_and_tested(by_fold)
        by_fit = [
            _outcome(study, learned[fit], tested[fit], all_learned[fit], all_tested[fit])
            for fit in range(_N_FITS)
        ]
        batches.append(_joined(by_fit, np.stack))
    return _joined(batches, np.hstack)


def _joined(parts: list[_Outcomes], join: Callable[[Sequence[Array]], Array]) -> _Outcomes:
    """Join outcomes field by field."""
    return _Outcomes._make(join(field) for field in zip(*parts, strict=True))


def _learned_and_tested(by_fold: Array) -> tuple[Array, Array]:
    """Turn counts by fold into counts by fit: in the rows that it learns from, and is tested on."""
    whole = by_fold.sum(axis=0, keepdims=True)
    return np.concatenate([whole, whole - by_fold]), np.concatenate([whole, by_fold])


def _outcome(
    study: Study, learned: Array, tested: Array, all_learned: Array, all_tested: Array
) -> _Outcomes:
    """Score one fit, from its counts of labels: by pile, and among all its rows.

    In every count, the last "label" is everyone, which is also what `NO_LABEL` picks.
    """
    label = choose_labels(study, learned, all_learned)
    if study.options.patent:  # Its baseline is a guess of the commonest label.
        by_chance = tested[:, all_learned[:-1].argmax()] / np.maximum(tested[:, -1], 1)
    else:
        by_chance = all_tested[label] / max(all_tested[-1], 1)
    return _Outcomes(
        support=learned[:, -1],
        matches=np.where(label == NO_LABEL, 0, tested[:, -1]),
        hits=tested[np.arange(len(label)), label],
        by_chance=by_chance,
    )


def _trial(
    threshold: Threshold, z: int, n_piles: int, rates: list[float], baselines: list[float]
) -> Trial:
    """Sum up one setting, from its mean rates by fit. They are NaN where no pile matched."""
    in_sample = rates[0]
    matched = [fit for fit in range(1, _N_FITS) if not math.isnan(rates[fit])]
    held_out = [rates[fit] for fit in matched]
    gains = [rates[fit] - baselines[fit] for fit in matched]
    return Trial(
        threshold=threshold.number,
        z=z,
        n_piles=n_piles,
        sensitivity=None if math.isnan(in_sample) else in_sample,
        held_out_sensitivity=fmean(held_out) if matched else None,
        standard_error=_standard_error(held_out) if len(matched) > 1 else None,
        baseline=fmean([baselines[fit] for fit in matched]) if matched else None,
        gain_error=_standard_error(gains) if len(matched) == N_FOLDS else None,
    )


def _standard_error(values: list[float]) -> float:
    mean = fmean(values)
    return math.sqrt(fmean([(value - mean) ** 2 for value in values]) / (len(values) - 1))
