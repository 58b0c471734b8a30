"""`cluster`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import Array, require_memory
from ..core.errors import InputError, one_of, whole
from ..core.magnitudes import moderated_gaps
from ..core.progress import Progress
from ..core.report import Text
from ..core.table import Table
from ..core.work import Work
from ..inputs.api import as_discrete, as_measurements
from ..relations.degrees import as_square
from ..relations.properties import is_symmetric
from ..relations.tree import Tree, relation_tree
from .hierarchy import Hierarchy
from .names import METHODS, READY
from .relating import Relating, wanted_names
from .result import Clustering

_MAY_BE_READY = Text(
    "The table was taken as measurements. If it is a relation, use --similarity precomputed.",
    "该表按测量值处理；若它本身是相似矩阵，请用 --similarity precomputed。",
)


def cluster(
    data: Any,
    similarity: str | Sequence[str] = "euclidean",
    scale: str | None = None,
    *,
    level: float | None = None,
    k: int | None = None,
    max_classes: int | None = None,
    method: str = "tree",
    steps: bool = False,
    c: float | None = None,
    p: float | None = None,
    signed: str = "shift",
    transpose: bool = False,
    missing: str = "error",
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Clustering:
    """Group the rows of a table by the transitive closure of their similarity.

    Args:
        data: Rows of measurements, or a ready relation.
        similarity: A name, several to intersect, or "precomputed" for a ready relation.
        scale: As in `similarity`.
        level: Cut at this λ. By default, the level with the largest F among those of few classes.
        k: Cut into this many classes.
        max_classes: The most classes that the default choice may have.
        method: "tree", "closure", "direct" and "netting" give the same classes and differ in the
            working shown. "centroid" merges nearest centroids instead.
        steps: Put the working in the report.
        c: As in `similarity`.
        p: As in `similarity`.
        signed: As in `similarity`.
        transpose: Group the columns. With "mutual-information", this is the entropy partition.
        missing: As in `similarity`.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    names = wanted_names(similarity)
    if one_of("method", method, METHODS) == "centroid" and names != ["euclidean"]:
        raise InputError(
            "The centroid method is for Euclidean distances. Leave out the similarity."
        )
    if level is not None and k is not None:
        raise InputError("Give either the level λ or the number of classes k.")
    if max_classes is not None:
        whole("max_classes", max_classes, 2)
    source: Relating | Array
    with Work(n_jobs, progress) as work:
        if names == [READY]:
            table, source = _ready(data)
            hierarchy = Hierarchy.of(relation_tree(source, work), None)
        else:
            is_partition = transpose and "mutual-information" in names
            if is_partition:
                data = as_discrete(data, finds_presence=False)
            # What is about to become a row is still a column, and is filled as one.
            table = as_measurements(data, missing, scale=None if transpose else scale)
            table = replace(table, values=table.to_numpy())
            if transpose:
                table = replace(
                    table, values=table.values.T, rows=table.columns, columns=table.rows
                )
            if _looks_ready(table.values):
                table = replace(table, notes=(*table.notes, _MAY_BE_READY))
            source = Relating.of(table, names, scale, c, p, signed)
            table = replace(table, notes=source.notes)
            tree, heights = (
                _centroids(source) if method == "centroid" else (source.tree(work), None)
            )
            hierarchy = Hierarchy.of(tree, source.rows, heights)
    return Clustering(table, source, hierarchy, method, steps, level, k, max_classes)


def _looks_ready(values: Array) -> bool:
    is_square = 2 < len(values) == values.shape[1] and (values.diagonal() == 1).all()
    return bool(is_square and np.array_equal(values, values.T))


def _ready(data: Any) -> tuple[Table, Array]:
    table = as_measurements(data, "keep", "relation")
    relation = as_square(table).values
    if not (symmetric := is_symmetric(relation)):
        raise InputError(
            f"Clustering needs a symmetric relation, but {symmetric.explain(table.rows)}. Mend it, "
            "or take its union with its inverse."
        )
    if relation.diagonal().max() == 0 < relation.max():
        raise InputError(
            "The relation has 0 on its diagonal, as distances do. A similarity has 1 there: "
            "use 1 − d."
        )
    return table, relation


def _centroids(source: Relating) -> tuple[Tree, Array]:
    """Merge nearest centroids. The level is 1 − c·d, and never rises where a distance falls."""
    from scipy.cluster.hierarchy import linkage

    n = len(source.rows)
    require_memory(8 * n * n, "The centroid method's distances", "Use --method tree.")
    rows, size = moderated_gaps(source.rows)
    merges = linkage(rows, "centroid") if n > 1 else np.zeros((0, 4))
    children, heights, leaves = merges[:, :2].astype(int), merges[:, 2], list(range(n))
    for first in children[:, 0].tolist():
        leaves.append(leaves[first])
    largest = float(heights.max(initial=0))
    if math.isinf(largest * size):
        raise InputError("The distances are too large to hold. Scale the data.")
    c = source.c * size if source.c and largest else 1 / (largest or 1)
    if c * largest > 1 + 1e-12:
        limit = 1 / largest / size
        raise InputError(f"For this data, c must be above 0 and at most {limit:.6g}.")
    levels = np.clip(1 - c * np.maximum.accumulate(heights), 0, 1)
    return Tree.of(np.array(leaves)[children], levels), heights * size
