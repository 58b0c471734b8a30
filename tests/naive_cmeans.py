"""The c-means family as its definitions read."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples


def shared(distances, m):
    distances = np.maximum(distances, 1e-100)
    powers = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (m - 1))
    return powers / powers.sum(axis=1, keepdims=True)


def squares(rows, centres):
    return cdist(rows, centres, "sqeuclidean")


def means(rows, pulls):
    return pulls.T @ rows / pulls.sum(axis=0)[:, None]


def shaped(rows, pulls, method):
    """Give the centres of some pulls, and the distances under their covariances."""
    centres = means(rows, pulls)
    distances = []
    for centre, pull in zip(centres, pulls.T, strict=True):
        covariance = np.atleast_2d(np.cov(rows.T, aweights=pull, ddof=0))
        volume = np.linalg.det(covariance)
        form = cdist(rows, [centre], "mahalanobis", VI=np.linalg.inv(covariance))[:, 0] ** 2
        if method == "gustafson-kessel":
            distances.append(volume ** (1 / rows.shape[1]) * form)
        else:
            distances.append(np.sqrt(volume) / (pull.sum() / pulls.sum()) * np.exp(form / 2))
    return centres, np.transpose(distances)


def medians(rows, pulls):
    def median(values, pull):
        return min(values, key=lambda value: pull @ np.abs(values - value))

    return np.array([[median(column, pull) for column in rows.T] for pull in pulls.T])


def fit(rows, centres, m, n_iter, weights, method, metric="euclidean"):
    """Give the centres and the memberships after some iterations."""
    measure = squares if metric == "euclidean" else lambda a, b: cdist(a, b, "cityblock")
    distances = measure(rows, centres)
    first_pulls = shared(distances, m) ** m * weights[:, None]
    etas = (first_pulls * distances).sum(axis=0) / first_pulls.sum(axis=0)
    noise = np.full((len(rows), 1), np.average(distances.mean(axis=1), weights=weights))

    def memberships():
        if method == "possibilistic":
            return 1 / (1 + (distances / etas) ** (1 / (m - 1)))
        if method == "noise":
            return shared(np.hstack([distances, noise]), m)[:, :-1]
        return shared(distances, m)

    is_shaped = method in ("gustafson-kessel", "gath-geva")
    for _ in range(n_iter + is_shaped):  # The first round gives the start its shapes.
        pulls = memberships() ** m * weights[:, None]
        if is_shaped:
            centres, distances = shaped(rows, pulls, method)
            continue
        if method == "medoids":
            centres = rows[(measure(rows, rows) @ pulls).argmin(axis=0)]
        else:
            centres = means(rows, pulls) if metric == "euclidean" else medians(rows, pulls)
        distances = measure(rows, centres)
    return centres, memberships()


def silhouette(rows, memberships):
    ranked = np.sort(memberships, axis=1)
    scores = silhouette_samples(
        squares(rows, rows), memberships.argmax(axis=1), metric="precomputed"
    )
    return np.average(scores, weights=ranked[:, -1] - ranked[:, -2])
