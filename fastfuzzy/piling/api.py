"""`pile`: the steps of the method, in order."""

from collections.abc import Sequence
from typing import Any, Literal

from ..core.errors import InputError, whole
from ..core.progress import Progress
from ..core.work import Work
from ..inputs.api import as_discrete
from .links import find_links
from .merging import merge_piles
from .piles import kept_piles
from .result import Piling
from .search import search
from .settings import Settings, Threshold, adjustment_for, candidate_zs, fdr_for, scoring_for
from .stability import links_held
from .study import Study
from .workings import Workings

DEFAULT_RESAMPLES = 200


def pile(
    data: Any,
    z: int | Sequence[int] = 6,
    labels: Any = None,
    threshold: float | str | None = None,
    patent: bool = False,
    *,
    score: str | None = None,
    penalty: float = 2.0,
    fdr: float | Literal["auto", "off"] | None = "auto",
    adjust_length: bool | Literal["auto"] = "auto",
    min_size: int = 2,
    min_support: int = 0,
    min_count: int = 0,
    present_from: float | None = None,
    groups: Any = None,
    stability: bool | int = False,
    merge: bool = False,
    max_piles: int = 1_000_000,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Piling:
    """Group the variables of a discrete table into overlapping piles.

    Args:
        data: Samples by variables, 0/1 or graded: an array, frame, sparse matrix, Dask array,
            lists of item names, or a table from `read`.
        z: How many relatives each variable has. With labels, several values are compared.
        labels: One label or a list of them for each sample, a 0/1 table, or a frame's column name.
        threshold: The samples that a pair must share: a count, or a share such as "15/4215".
            By default, 1 in 200 of the patients, from 3 to 15 (patent: searched, or else 0).
        patent: Follow the patent literally, without the guards against chance.
        score: "mi" (the default), "coefficient" (the patent's) or "symmetric".
        penalty: The factor b on the joint entropy of pairs below the threshold.
        fdr: The false discovery rate for links, or "off". By default 0.05 (patent: off).
        adjust_length: Allow for some rows having more of everything. By default, where 30 or more
            variables vary.
        min_size: The fewest members that a pile may have.
        min_support: The fewest samples that a pile may have.
        min_count: Leave out variables that are present in fewer samples than this.
        present_from: The lowest grade that counts as present.
        groups: A patient for each sample, or a frame's column name. Links then come from each
            patient's first row. By default, an id that repeats; False for none.
        stability: True for 200 half-samples, or their number.
        merge: Also unite main piles that go together, into `merged`.
        max_piles: Refuse a graph with more cliques than this.
        seed: For the folds and the half-samples.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    table = as_discrete(data, labels=labels, groups=groups, finds_presence=present_from is None)
    n_variables = len(table.columns)
    if n_variables < 2:
        raise InputError(
            "Piling needs at least two variables, and the table has one. Rows are samples and "
            "columns are variables; if they are the other way round, use --transpose."
        )
    settings = Settings(
        zs=candidate_zs(z, n_variables, has_labels=table.labels is not None),
        threshold=None if threshold is None else Threshold.parse(threshold),
        patent=bool(patent),
        scoring=scoring_for(score, penalty, patent),
        fdr=fdr_for(fdr, patent),
        adjust_length=adjustment_for(adjust_length),
        min_size=max(2, whole("min_size", min_size, 1)),
        min_support=whole("min_support", min_support, 0),
        min_count=whole("min_count", min_count, 0),
        present_from=present_from,
        max_piles=whole("max_piles", max_piles, 1),
        resamples=DEFAULT_RESAMPLES if stability is True else whole("stability", stability or 0, 0),
        seed=whole("seed", seed, 0),
    )

    with Work(n_jobs, progress) as work:
        study = Study.of(table, settings, work)
        searched = None if study.labels is None else search(study, work)
        if searched is None:
            linking = study.linking([settings.threshold_for(study.n_counted)], settings.zs)
        else:
            linking = study.linking([searched.threshold], [searched.chosen.z])
        (network,) = find_links(study.evidence, linking, work)
        held = links_held(study, network, work) if settings.resamples else None
        workings = Workings(study, network, held, kept_piles(study, network, held, work), n_jobs)
        merged = merge_piles(study, workings.main.groups, work) if merge else None
    return Piling(workings, searched, merged)
