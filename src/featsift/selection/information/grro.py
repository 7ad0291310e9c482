"""Global relevance and redundancy optimisation."""

import numpy as np
from scipy import sparse

from featsift.core.encoding import Nominal
from featsift.core.errors import InputError, require_positive
from featsift.core.features import Features
from featsift.core.progress import progress
from featsift.numeric.information.binning import discretise
from featsift.numeric.information.chance import ChanceCorrectedTable
from featsift.numeric.information.table import InformationTable
from featsift.selection.base import Ranking, Selector

MAX_FEATURES = 5000  # a features-by-features matrix of 200 MB, and cubic time to decompose it


class GRRO(Selector):
    """GRRO: weights Z of all features for all labels, found at once.

    Z solves (I + alpha·G) Z + beta·Z R = C. C holds I(f; l), G holds I(f; s), and R the cosine
    distances between the labels. More than 5,000 features that vary are refused.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for half.
    alpha, beta : float
        The weights of the features' redundancy and of the labels' distances.
    n_bins : int
        How many bins of equal frequency a numeric feature is cut into.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The sums of Z's rows. A constant column scores 0, and comes last in `order_`.

    References
    ----------
    Zhang, Lin, Jiang, Li, Tang and Tan (2020). Multi-label feature selection via global relevance
    and redundancy optimization. IJCAI.

    Examples
    --------
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]] * 6
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 6
    >>> GRRO().fit(X, Y).order_.tolist()  # the equal columns 0 and 1 share their weight
    [2, 0, 1]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        alpha: float = 100.0,
        beta: float = 0.1,
        n_bins: int = 2,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.alpha = alpha
        self.beta = beta
        self.n_bins = n_bins

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        require_positive("alpha", self.alpha, or_zero=True)
        require_positive("beta", self.beta, or_zero=True)
        table = ChanceCorrectedTable(discretise(features, self.n_bins), Y)
        used = np.flatnonzero(table.varying)
        if len(used) > MAX_FEATURES:
            raise InputError(
                f"GRRO takes at most {MAX_FEATURES} features that vary, and X has {len(used)}. "
                "Filter them first, or use a greedy selector such as MRMR."
            )
        C = np.column_stack([table.relevance_to(label)[used] for label in range(table.n_labels)])
        A = self.alpha * redundancies(table, used) + np.eye(len(used))
        scores = np.zeros(features.shape[1])
        scores[used] = solve_sylvester(A, self.beta * label_distances(Y), C).sum(axis=1)
        return Ranking.constant_last(scores, ~table.varying)


def redundancies(table: InformationTable, used: np.ndarray) -> np.ndarray:
    """G. Its diagonal is 1 bit, or H(f) where that is more, so that no other entry exceeds it."""
    G, later = np.diag(np.maximum(table.entropy[used], 1)), table.varying.copy()
    for at, s in enumerate(progress(used, "GRRO", unit="feature")):
        later[s] = False
        G[at, at + 1 :] = G[at + 1 :, at] = table.redundancy(s, later)[later]
    return G


def label_distances(Y: np.ndarray) -> np.ndarray:
    """R: cosine distances, and 0 from a label that no row has."""
    labels = sparse.csr_array(Y).astype(np.float64)
    shared = (labels.T @ labels).toarray()
    lengths = np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    return 1 - np.divide(shared, lengths, out=np.ones_like(shared), where=lengths > 0)


def solve_sylvester(A: np.ndarray, B: np.ndarray, C: np.ndarray) -> np.ndarray:
    """Solve A Z + Z B = C for symmetric A and B, by least squares if the system is singular.

    In the bases of their eigenvectors it is a division. SciPy's general solver is much slower.
    """
    (a, U), (b, V) = np.linalg.eigh(A), np.linalg.eigh(B)
    sums = a[:, None] + b
    rotated = np.divide(U.T @ C @ V, sums, out=np.zeros_like(sums), where=abs(sums) > 1e-10)
    return U @ rotated @ V.T
