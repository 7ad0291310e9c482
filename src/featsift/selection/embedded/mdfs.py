"""Manifold regularised discriminative feature selection."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count, require_positive
from featsift.core.features import Matrix
from featsift.selection.embedded.base import EmbeddedSelector, Iterate
from featsift.selection.embedded.graph import (
    laplacian,
    neighbour_distances,
    roughness,
    solve_sylvester,
)
from featsift.selection.embedded.reweighting import WeightedRidge, l21_norm, reweighting


class MDFS(EmbeddedSelector):
    """MDFS: regress on soft labels F that are smooth over near rows and over near labels.

    It minimises tr(FᵀLF) + alpha·(‖XW - F‖² + ‖F - Y‖²) + beta·tr(FL₀Fᵀ) + gamma·‖W‖₂,₁, with
    labels of ±1, and X and Y centred. L and L₀ are the Laplacians of the nearest neighbours among
    the rows and among the labels. W and F are solved for in turn, starting from F = Y.

    Parameters
    ----------
    alpha, beta : float
        The weights of the two fits and of the smoothness over labels.
    n_neighbors : int
        How many nearest others each row, and each label, is joined to.

    The other parameters and the attributes are those of `EmbeddedSelector`.

    References
    ----------
    Zhang, Luo, Li, Zhou and Li (2019). Manifold regularized discriminative feature selection for
    multi-label learning. Pattern Recognition 95.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> MDFS(2).fit(X, X[:, [1, 4]] > 0.5).get_support(indices=True).tolist()
    [1, 4]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        alpha: float = 1.0,
        beta: float = 1.0,
        gamma: float = 1.0,
        n_neighbors: int = 5,
        max_iter: int = 50,
        tol: float = 1e-3,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol

    def _iterates(self, X: Matrix, Y: np.ndarray) -> Iterator[Iterate]:
        require_positive("alpha", self.alpha)
        require_positive("beta", self.beta)
        require_count("n_neighbors", self.n_neighbors, 1)

        L = laplacian(adjacency(X, self.n_neighbors))
        L0 = laplacian(adjacency(Y.T, self.n_neighbors))
        Y = 2 * (Y - Y.mean(axis=0))
        F, ridge, D = Y, WeightedRidge(X), np.ones(X.shape[1])
        while True:
            W, XW = ridge.fit(F, self.gamma / self.alpha * D)
            F = self._update_soft_labels(F, XW, Y, L, L0)
            yield Iterate(W, self._objective(W, XW, F, Y, L, L0))
            D = reweighting(W)

    def _update_soft_labels(
        self,
        F: np.ndarray,
        XW: np.ndarray,
        Y: np.ndarray,
        L: sparse.csr_array,
        L0: sparse.csr_array,
    ) -> np.ndarray:
        """F solves LF + F(2·alpha·I + beta·L₀) = alpha·(XW + Y)."""
        by_columns = 2 * self.alpha * np.eye(Y.shape[1]) + self.beta * L0.toarray()
        return solve_sylvester(L, by_columns, self.alpha * (XW + Y), start=F)

    def _objective(
        self,
        W: np.ndarray,
        XW: np.ndarray,
        F: np.ndarray,
        Y: np.ndarray,
        L: sparse.csr_array,
        L0: sparse.csr_array,
    ) -> float:
        errors = float(np.linalg.norm(XW - F) ** 2 + np.linalg.norm(F - Y) ** 2)
        smoothness = roughness(L, F) + self.beta * roughness(L0, F.T)
        return smoothness + self.alpha * errors + self.gamma * l21_norm(W)


def adjacency(points: Matrix, n_neighbors: int) -> sparse.csr_array:
    """S: 1 where two rows are among each other's nearest, and 1/2 where only one of them is."""
    S = neighbour_distances(points, n_neighbors)
    S.data[:] = 1
    return (S + S.T) / 2
