"""Plain, slow versions of the multi-label rivals, and awkward data to try them on."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations
from math import log2

import numpy as np


def mixed_data(seed, n_rows=50, zeros=0.0, missing=0.05, n_labels=3):
    """Return X, Y and the nominal mask: numbers, ties, categories, a copy, a constant, NaN."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 9))
    Y = X[:, :n_labels] + X[:, 3:4] + random.normal(size=(n_rows, n_labels))
    Y = (random.normal(size=n_labels) < Y).astype(np.uint8)
    X[:, 1] = X[:, 1].round()
    X[:, 2] = X[:, 2] > 0
    X[:, 3] = (2 * X[:, 3]).round()
    X[:, 4] = random.permutation(n_rows)
    X[:, 1:][random.random((n_rows, 8)) < zeros] = 0
    X[:, 1:6][random.random((n_rows, 5)) < missing] = np.nan
    X[:, 7], X[:, 8] = 0, X[:, 1]
    return X, Y, np.isin(np.arange(9), [2, 3, 4])


def binned(X, nominal, n_bins):
    """Return each column as a tuple of codes, with -1 for NaN."""
    columns = []
    for column, is_nominal in zip(X.T, nominal, strict=True):
        known = column[~np.isnan(column)]
        cuts = sorted(set(known))[:-1]
        if not is_nominal and len(cuts) >= n_bins:
            below = {cut: (known <= cut).sum() for cut in reversed(cuts)}
            cuts = {
                min(below, key=lambda cut: abs(below[cut] * n_bins - k * len(known)))
                for k in range(1, n_bins)
            }
        columns.append(tuple(-1 if np.isnan(x) else int(sum(x > c for c in cuts)) for x in column))
    return columns


@cache
def H(*columns):
    n = len(columns[0])
    return -sum(c / n * log2(c / n) for c in Counter(zip(*columns, strict=True)).values())


def mi(a, b):
    return H(a) + H(b) - H(a, b)


def interaction(a, b, c):
    return H(a) + H(b) + H(c) - H(a, b) - H(a, c) - H(b, c) + H(a, b, c)


def relevance(f, L):
    return sum(mi(f, label) for label in L)


def mean_redundancy(f, S):
    return sum(mi(f, s) for s in S) / len(S) if S else 0


def mrmr(f, S, L):
    return relevance(f, L) - mean_redundancy(f, S)


def jmi(f, S, L):
    return sum(relevance(tuple(zip(f, s, strict=True)), L) for s in S) if S else relevance(f, L)


def d2f(f, S, L):
    return relevance(f, L) - sum(interaction(f, s, label) for s in S for label in L)


def pmu(f, S, L):
    return d2f(f, S, L) - sum(interaction(f, a, b) for a, b in combinations(L, 2))


def scls(f, S, L):
    return relevance(f, L) - sum(mi(f, s) / H(f) * relevance(f, L) for s in S)


def lrfs(f, S, L):
    given = sum(H(f, b) + H(a, b) - H(f, a, b) - H(b) for a, b in permutations(L, 2))
    return given - mean_redundancy(f, S)


def forward(criterion, columns, L, max_steps=np.inf):
    left = [j for j, column in enumerate(columns) if len(set(column)) > 1]
    constant = [j for j in range(len(columns)) if j not in left]
    order, S = [], []
    while left:
        scores = {j: criterion(columns[j], S, L) for j in left}
        order.append(next(j for j in left if scores[j] > max(scores.values()) - 1e-11))
        left.remove(order[-1])
        if len(S) < max_steps:
            S.append(columns[order[-1]])
    return order + constant


def relieff(X, Y, nominal, k, queries):
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    n_values = [len(set(column[~np.isnan(column)])) for column in X.T]

    def diff(f, a, b):
        known = [x for x in (X[a, f], X[b, f]) if not np.isnan(x)]
        if n_values[f] < 2:
            return 0
        if nominal[f]:
            return float(known[0] != known[1]) if len(known) == 2 else 1 - 1 / n_values[f]
        known = [(x - low[f]) / (high[f] - low[f]) for x in known]
        if len(known) == 2:
            return abs(known[0] - known[1])
        return max(known[0], 1 - known[0]) if known else 1

    n_dy, n_df, n_dydf = 0, np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for a in queries:
        diffs = {b: np.array([diff(f, a, b) for f in range(X.shape[1])]) for b in range(len(X))}
        del diffs[a]
        for b in sorted(diffs, key=lambda b: round(diffs[b].sum(), 9))[:k]:
            dy = (Y[a] != Y[b]).mean()
            n_dy, n_df, n_dydf = n_dy + dy / k, n_df + diffs[b] / k, n_dydf + dy * diffs[b] / k
    return n_dydf / n_dy - (n_df - n_dydf) / (len(queries) - n_dy)
