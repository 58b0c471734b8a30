"""The one table of cases: what is timed, on what, against whom, and what ratio is expected.

`target` is the ratio to the fastest peer that we aim for. A case with a `floor` is in the gate,
which fails below it. Floors are about half of the lower of the ratios measured with AVX-512 and
with our kernels held to AVX2, so that a noisy machine passes and a lost optimisation does not.
"""

from functools import partial

import numpy as np
import pandas as pd

import fastfuzzy as ff
from fastfuzzy.counting.patients import Patients
from fastfuzzy_kernels import tiles

from . import clustering, counts, inputs, mining, peers, relations, writers
from .jobs import (
    Case,
    Peer,
    choose_c,
    cliques,
    close,
    closure,
    cluster,
    cmeans,
    cmeans_method,
    compose,
    counting,
    dense,
    evaluate,
    evaluation_arguments,
    information,
    pile,
    read_csv,
    search_arguments,
    similarity,
)
from .limits import least_seconds
from .readers import pile_words, read_lists, read_long, read_measurements

BLAS = Peer("OpenBLAS `A @ B`", np.matmul, is_compared=False)
COPHENET = Peer("fastcluster + cophenet", peers.cophenetic_closure)
WARSHALL = Peer("Numba Floyd–Warshall", peers.floyd_warshall)
NETWORKX = Peer("networkx", peers.networkx_cliques)
N_PAIRS = 248 * 247 // 2


def pdist(metric, **options):
    return Peer("SciPy pdist", partial(peers.scipy_similarity, metric=metric, **options))


def linkages(metric):
    return [
        Peer("SciPy", partial(peers.scipy_linkage, metric=metric)),
        Peer("fastcluster", partial(peers.fastcluster_linkage, metric=metric)),
    ]


CASES = [
    pile("4,215 × 248", inputs.study, floor=2),
    pile("4,215 × 248", inputs.study, 10, patent=True, floor=3.5),
    pile("lung, 4,484 × 974", inputs.lung),
    pile("PTM, 33,765 × 811", inputs.ptm),
    pile("4,215 × 248, int64", lambda: inputs.study(np.int64), None),
    pile("4,215 × 248, pandas bool", lambda: pd.DataFrame(inputs.study(bool, "F")), None),
    pile("57 × 31", lambda: inputs.study()[:57, :31].copy(), 1),
    pile("1,001 × 3,001, dense", lambda: inputs.flags(1001, 3001, 0.5), None, patent=True),
    pile("1,000,003 × 37", lambda: inputs.flags(1_000_003, 37), None, patent=True),
    Case(
        "pile, patent, search and folds",
        "4,215 × 248, 13 labels",
        search_arguments,
        lambda data, labels, n_jobs: ff.pile(data, labels=labels, patent=True, n_jobs=n_jobs),
        [
            Peer(
                "that script in a loop",
                partial(peers.script_search, folds=Patients(4215).folds(0)),
            )
        ],
        lambda ours, theirs: close([trial.held_out_sensitivity for trial in ours.curve], theirs),
        target=30,
        floor=20,
    ),
    information(
        "4,215 × 248",
        inputs.study,
        floor=0.7,
        limit=counting(4215, 248),
        popular=Peer("scikit-learn", peers.sklearn_information, 248 / N_PAIRS),
    ),
    information(
        "100,000 × 1,000",
        lambda: inputs.flags(100_000, 1000),
        limit=counting(100_000, 1000),
        threads=True,
    ),
    information(
        "10,000 × 10,000",
        lambda: inputs.flags(10_000, 10_000),
        limit=counting(10_000, 10_000),
        threads=True,
    ),
    information("777 × 1,313, bool", lambda: inputs.flags(777, 1313).view(bool), None),
    Case(
        "mutual_information",
        "4,215 × 248, 5 grades",
        lambda: [inputs.grades(4215, 248, 5)],
        ff.mutual_information,
        [Peer("one-hot NumPy", peers.one_hot_information)],
        close,
        target=10,
        floor=3.5,
    ),
    *counts.CASES,
    cliques(
        "mutual 30-NN, 20,000 nodes",
        lambda: inputs.neighbour_graph(20_000, 30),
        floor=1.6,
        popular=NETWORKX,
    ),
    cliques("G(300, 0.5)", lambda: inputs.random_graph(300, 0.5), threads=True),
    cliques("11 parts of three", lambda: inputs.partite_graph(11), popular=NETWORKX, floor=6),
    cliques("14 parts of three", lambda: inputs.partite_graph(14), 10, NETWORKX),
    compose(
        "R∘R, clustered, n = 1,024",
        lambda: [inputs.clustered(1024)] * 2,
        floor=0.85,
        limit=dense(1024, float),
        popular=Peer("scikit-fuzzy", partial(peers.skfuzzy_compose, n_rows=16), 16 / 1024),
    ),
    compose(
        "R∘R, clustered, n = 2,048",
        lambda: [inputs.clustered(2048)] * 2,
        limit=dense(2048, float),
        threads=True,
    ),
    compose(
        "R∘R, clustered, n = 1,024, float32",
        lambda: [inputs.clustered(1024, np.float32)] * 2,
        limit=dense(1024, np.int32),
    ),
    compose(
        "R∘R, clustered, n = 2,048, float32",
        lambda: [inputs.clustered(2048, np.float32)] * 2,
        limit=dense(2048, np.int32),
    ),
    compose("R∘R, clustered, n = 333", lambda: [inputs.clustered(333)] * 2, None),
    compose(
        "A∘B, clustered, n = 1,024",
        lambda: [inputs.clustered(1024), inputs.clustered(1024) ** 1.1],
        2,
        limit=dense(1024, float, 1),
    ),
    compose(
        "A∘B, clustered, n = 2,048",
        lambda: [inputs.clustered(2048), inputs.clustered(2048) ** 1.1],
        2,
        limit=dense(2048, float, 1),
    ),
    compose("uniform, n = 1,024", lambda: inputs.twice(inputs.uniform(1024)), 2),
    compose(
        "uniform, n = 1,024, float32", lambda: inputs.twice(inputs.uniform(1024, np.float32)), 2
    ),
    compose("uniform, n = 2,048", lambda: inputs.twice(inputs.uniform(2048)), 2, BLAS, floor=2),
    compose(
        "two decimals, n = 2,048", lambda: inputs.twice(inputs.uniform(2048).round(2)), 2, BLAS
    ),
    compose(
        "R∘R, clustered, two decimals, n = 2,048",
        lambda: [inputs.clustered(2048).round(2)] * 2,
        2,
        BLAS,
        floor=2,
    ),
    closure(
        "clustered, n = 4,215",
        lambda: inputs.clustered(4215),
        COPHENET,
        2.5,
        floor=1.3,
        limit=least_seconds(read=8 * 4215**2, written=8 * 4215**2),
    ),
    closure(
        "clustered, n = 10,000",
        lambda: inputs.clustered(10_000),
        COPHENET,
        2.5,
        limit=least_seconds(read=8e8, written=8e8),
        threads=True,
    ),
    closure("asymmetric, n = 1,000", lambda: inputs.uniform(1000), WARSHALL, 4, floor=4),
    closure(
        "asymmetric, clustered, n = 1,000",
        lambda: inputs.clustered(1000) * (0.9 + inputs.uniform(1000) / 10),
        WARSHALL,
        4,
    ),
    closure("triangular, n = 1,000", lambda: np.triu(inputs.uniform(1000)), WARSHALL, None),
    *relations.CASES,
    similarity("cityblock", pdist("cityblock"), 5, tiles.sum_gaps, floor=2.5, threads=True),
    similarity("chebyshev", pdist("chebyshev"), 5, tiles.max_gap),
    *(
        similarity(
            name, Peer("SciPy pdist", partial(peers.scipy_min_family, name=name)), 5, tiles.sum_min
        )
        for name in ("max-min", "arithmetic-min")
    ),
    similarity("geometric-min", Peer("SciPy pdist + NumPy", peers.scipy_geometric_min), 5),
    similarity("euclidean", Peer("scikit-learn", peers.sklearn_euclidean), 1.2, tiles.sum_squares),
    similarity("cosine", Peer("NumPy", peers.numpy_cosine), 1.2, tiles.sum_product),
    similarity("minkowski", pdist("minkowski", p=3), None, tiles.sum_cubes, (1001, 37)),
    similarity(
        "exponential",
        Peer("NumPy", partial(peers.numpy_exponential, n_rows=100), 100 / 1001),
        None,
        tiles.sum_gaussians,
        (1001, 37),
    ),
    cluster("cityblock", (4215, 248), linkages("cityblock"), 4, tiles.sum_gaps),
    cluster(
        "euclidean",
        (20_000, 16),
        linkages("euclidean")[1:],
        4,
        tiles.sum_squares,
        floor=1.6,
        threads=True,
    ),
    cluster(
        "euclidean",
        (4215, 248),
        [Peer("scikit-learn + fastcluster", peers.sklearn_linkage)],
        1.5,
        tiles.sum_squares,
    ),
    cluster("euclidean", (151, 4), linkages("euclidean"), None, tiles.sum_squares),
    *clustering.CASES,
    cmeans(100_000, 16, 10, 2, 2, floor=1.1),
    cmeans(100_000, 16, 10, 1.7, 2, floor=0.8),
    cmeans(1_000_000, 3, 5, 2, 2, threads=True),
    cmeans(1_000_000, 3, 5, 1.7, 2, threads=True),
    cmeans(4215, 248, 13, 2, 1.3),
    cmeans(33_333, 7, 3, 2, None, np.float32),
    choose_c,
    cmeans_method("gustafson-kessel", floor=1),
    *map(cmeans_method, ["gath-geva", "possibilistic", "noise", "medoids", "cityblock"]),
    *mining.CASES,
    Case(
        "evaluate",
        "1,000,000 objects, 5 × 5",
        evaluation_arguments,
        evaluate,
        [Peer("NumPy `A @ R`, unchecked", peers.numpy_evaluate)],
        lambda ours, theirs: close(ours[0], theirs[0]),
        threads=True,
    ),
    read_measurements,
    read_long,
    read_lists,
    pile_words,
    *writers.CASES,
    read_csv(4215, 248, None, floor=0.2),
    read_csv(100_000, 1000, 1 / 1.3),
]
