"""The vector kernels at the ends of their buffers, with guard values on both sides."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fastfuzzy as ff
from fastfuzzy_kernels import elementary, simd
from fastfuzzy_kernels.jit import helper

from .tables import discrete_table

MARGIN = 512


@pytest.fixture
def guarded(monkeypatch):
    """Put guard bytes around every array that the library allocates, and check them afterwards."""
    arenas = []

    def allocate(shape, dtype=float, fill=0x7F):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        arenas.append(np.full(size + 2 * MARGIN, 0x7F, np.uint8))
        arenas[-1][MARGIN : MARGIN + size] = fill
        return arenas[-1][MARGIN : MARGIN + size].view(dtype).reshape(shape)

    class GuardedNumPy:
        def __getattr__(self, name):
            return getattr(np, name)

        def empty(self, shape, dtype=float, order="C"):
            return allocate(shape, dtype) if order == "C" else allocate(shape[::-1], dtype).T

        def zeros(self, shape, dtype=float):
            return allocate(shape, dtype, 0)

        def full(self, shape, value, dtype=None):
            return place(np.full(shape, value, dtype))

    def place(array):
        copy = allocate(array.shape, array.dtype)
        copy[:] = array
        return copy

    def install():
        import sys

        for name, module in list(sys.modules.items()):
            if name.startswith("fastfuzzy.") and getattr(module, "np", None) is np:
                monkeypatch.setattr(module, "np", GuardedNumPy())
            if name.startswith("fastfuzzy.") and hasattr(module, "aligned"):
                monkeypatch.setattr(
                    module, "aligned", lambda s, d, zeroed=True: allocate(s, d, 0x7F * (not zeroed))
                )
        return place

    yield install
    assert len(arenas) > 20
    assert all(
        (arena[:MARGIN] == 0x7F).all() and (arena[-MARGIN:] == 0x7F).all() for arena in arenas
    )


VARIANTS = [{"method": "gath-geva"}, {"method": "medoids"}, {"metric": "cityblock"}]


@pytest.mark.parametrize(
    ("n_rows", "n_columns"), [(1, 2), (63, 31), (64, 64), (65, 33), (193, 65), (513, 3)]
)
def test_nothing_outside_a_buffer_is_written_or_used(guarded, n_rows, n_columns):
    flags = discrete_table(0, n_rows, n_columns).astype(np.uint8)
    grades = discrete_table(1, n_rows, n_columns, graded=True, missing=True)
    reals = np.random.default_rng(0).random((n_rows, n_columns))

    def results(place):
        return [
            ff.mutual_information(place(flags)),
            ff.mutual_information(place(flags.T).T),
            ff.pile(place(flags), labels=np.arange(n_rows) % 3, stability=3).to_dict(),
            ff.pile(place(grades), patent=True).to_dict(),
            ff.compose(place(reals), place(reals.T)),
            ff.transitive_closure(place(ff.similarity(place(reals)))),
            ff.cluster(place(reals), "cityblock").to_linkage(),
            ff.cmeans(place(reals), min(n_rows, 5), 1.5, max_iter=3).memberships,
            *(
                ff.cmeans(place(reals[:, :3]), 1 + n_rows // 60, 2, max_iter=2, **options).to_dict()
                for options in (VARIANTS if n_rows > 1 else ())
            ),
        ]

    expected = results(np.ascontiguousarray)
    np.testing.assert_equal(results(guarded()), expected)


def test_powers_and_logarithms_are_good_to_the_last_places():
    import numba

    @helper
    def both(x, at, powers, logs):
        simd.store(powers, at, elementary.exp2(simd.load(x, at, 64)))
        simd.store(logs, at, elementary.log2(abs(simd.load(x, at, 64))))

    @numba.njit
    def run(x, powers, logs):
        for at in range(0, len(x), 8):
            both(x, at, powers, logs)

    rng = np.random.default_rng(0)
    x = np.concatenate(
        [rng.uniform(-1000, 1000, 4000), rng.uniform(0.5, 2, 3996), [1, 2, 1e-300, -5000]]
    )
    powers, logs = np.empty_like(x), np.empty_like(x)
    run(x, powers, logs)
    assert_allclose(powers, np.exp2(x), rtol=1e-15)
    assert_allclose(logs, np.log2(np.abs(x)), rtol=1e-15)
    assert_array_equal(logs[-4:-2], [0, 1])
