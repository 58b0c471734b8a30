"""Tables in which there is nothing to find. Each function gives the arguments of one `pile`."""

import numpy as np
from scipy.special import expit, logit

N_COLUMNS = 150


def _log_odds(rng, n_rows, n_columns, severity):
    """Items in 1% to 30% of the rows, whose odds all rise with the row's severity."""
    rates = np.exp(rng.uniform(np.log(0.01), np.log(0.3), n_columns))
    return logit(rates) + severity * rng.normal(size=(n_rows, 1))


def _drawn(rng, log_odds):
    return rng.random(log_odds.shape) < expit(log_odds)


def independent(rng, n_rows):
    return {"data": _drawn(rng, _log_odds(rng, n_rows, N_COLUMNS, 0))}


def severity(rng, n_rows, n_columns=N_COLUMNS):
    return {"data": _drawn(rng, _log_odds(rng, n_rows, n_columns, 1))}


def unequal_severity(rng, n_rows):
    return {
        "data": _drawn(rng, _log_odds(rng, n_rows, N_COLUMNS, rng.uniform(0.5, 1.5, N_COLUMNS)))
    }


def grades(rng, n_rows, strength=1):
    """Four grades of 60 symptoms, each a step further up one logistic scale."""
    felt = _log_odds(rng, n_rows, 60, strength) + 1 + rng.logistic(size=(n_rows, 60))
    return {"data": np.digitize(felt, [0, 1, 2])}


def missing_cells(rng, n_rows):
    table = severity(rng, n_rows)["data"]
    return {"data": np.where(rng.random(table.shape) < 0.2, np.nan, table)}


def missing_page(rng, n_rows):
    """Half of the patients were not asked half of the questions."""
    table = severity(rng, n_rows)["data"].astype(float)
    table[: n_rows // 2, : N_COLUMNS // 2] = np.nan
    return {"data": table}


def visits(rng, n_patients):
    """About three visits a patient, each of which draws a fifth of the first one's items anew."""
    log_odds = _log_odds(rng, n_patients, N_COLUMNS, 0)
    patients = np.arange(n_patients).repeat(1 + rng.poisson(2, n_patients))
    usual = _drawn(rng, log_odds)[patients]
    anew = _drawn(rng, log_odds[patients])
    return {"data": np.where(rng.random(usual.shape) < 0.2, anew, usual), "groups": patients}


def shuffled(rng, baskets):
    """Trade items between random pairs of rows, which keeps the total of every row and column."""
    rows = [set(basket) for basket in baskets]
    for first, second in rng.integers(len(rows), size=(8 * len(rows), 2)).tolist():
        shared = rows[first] & rows[second]
        traded = sorted(rows[first] ^ rows[second])
        rng.shuffle(traded)
        n_first = len(rows[first]) - len(shared)
        rows[first] = shared.union(traded[:n_first])
        rows[second] = shared.union(traded[n_first:])
    return {"data": rows}


def separate_groups(rng, n_rows, strength=0):
    """Twelve real groups of four items, which have nothing to do with each other."""
    shows = _drawn(rng, logit(0.15) + strength * rng.normal(size=(n_rows, 1)) + np.zeros(12))
    members = shows.repeat(4, axis=1) & (rng.random((n_rows, 48)) < 0.85)
    return {"data": members | (rng.random(members.shape) < 0.03)}


def unrelated_labels(rng, n_rows, n_labels):
    """Real groups, and labels that are dealt at random."""
    shares = 1 / np.arange(1, n_labels + 1)
    labels = rng.choice(n_labels, n_rows, p=shares / shares.sum())
    return separate_groups(rng, n_rows) | {"labels": labels}


def permuted_labels(rng, table):
    labels = table.labels.to_numpy()
    return {"data": table.values, "labels": labels[rng.permutation(len(labels))]}
