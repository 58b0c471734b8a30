"""The transitive closure."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from fastfuzzy_kernels.closure import connect

from ..core.arrays import Array, frozen, slices
from ..core.errors import one_of
from ..core.progress import Progress
from ..core.work import Work
from ..inputs.frames import named_like
from .composition import composed
from .degrees import as_square, asymmetry, new_matrix
from .operators import CLOSURE_METHODS
from .tree import relation_tree


def transitive_closure(
    relation: Any, method: str = "fastest", *, n_jobs: int | None = None, progress: Progress = False
) -> Any:
    """Give the least max-min transitive relation that contains a square relation.

    Both methods give the same values, bit for bit: "fastest", and "squaring", which repeats
    `R ← R ∪ R∘R` as the textbooks do.
    """
    one_of("method", method, CLOSURE_METHODS)
    taken = as_square(relation)
    square = taken.values
    with Work(n_jobs, progress) as work:
        if method == "squaring":
            closure = deque(squarings(square, work), maxlen=1)[0]
        elif asymmetry(square, 0.0, work) is None:
            tree = relation_tree(square, work)
            joins = np.pad(tree.joins(), 1)
            diagonal = square.diagonal().copy()  # A node also reaches itself through its neighbour.
            diagonal[tree.order] = np.max([diagonal[tree.order], joins[:-1], joins[1:]], axis=0)
            closure = tree.closure(diagonal, work)
        else:
            closure = _directed_closure(square, work)
    return named_like(relation, closure, *taken.names)


def squarings(relation: Array, work: Work) -> Iterator[Array]:
    """Yield R ∪ R², then that squared, and so on, ending with the first that changes nothing."""
    while True:
        squared = composed(relation, relation, "max-min", work)
        yield np.maximum(squared, relation, out=squared)
        if np.array_equal(squared, relation):
            return
        relation = squared


def _directed_closure(relation: Array, work: Work) -> Array:
    """Connect the edges in ever larger bands of weight. Most are implied before their turn."""
    n, relation = len(relation), frozen(relation)
    out = new_matrix(n, n, relation.dtype)
    out.fill(0)
    reach, space = np.zeros((2, n, -(-n // 64)), np.uint64), np.empty((2, -(-n // 64)), np.uint64)
    cells, closed = relation.reshape(-1), out.reshape(-1)
    sample = np.random.default_rng(0).integers(n * n, size=min(n * n, 32 * n))
    wanted, least = 64, np.inf

    def open_cells(least: float, some: slice) -> Array:
        if least == 0:  # Nearly every cell is above that, so test the other condition first.
            return np.flatnonzero(cells[some] > closed[some]) + some.start
        strong = np.flatnonzero(cells[some] > least) + some.start
        return strong[closed[strong] == 0]

    while least > 0:
        weights, zero = np.sort(cells[sample]), relation.dtype.type(0)
        least = np.nextafter(weights[-wanted], zero) if wanted < len(weights) else 0
        found = work.map(partial(open_cells, least), slices(n * n, 2**18), seconds=n * n * 1e-9)
        band = np.concatenate(list(found))
        band = band[(-cells[band]).argsort()]
        for some in slices(len(band), max(64, 2**30 // n**2)):
            work.report("Closing", int(np.bitwise_count(reach[0]).sum()) if n > 4096 else 0, n * n)
            connect(band[some], relation, reach, space, out)
        sample = sample[(closed[sample] == 0) & (cells[sample] <= least)]
        wanted *= 4
    return out
