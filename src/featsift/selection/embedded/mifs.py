"""Multi-label informed feature selection."""

from collections.abc import Iterator
from math import ceil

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

LATENT_SHARE = 0.3  # latent labels for each label, by default


class MIFS(EmbeddedSelector):
    """MIFS: regress on a few latent labels V, from which the labels can be rebuilt as VB.

    It minimises ‖XW - V‖² + alpha·‖Y - VB‖² + beta·tr(VᵀLV) + gamma·‖W‖₂,₁, with X and Y centred.
    L is the Laplacian of the rows' nearest neighbours. W, V and B are each solved for in turn,
    starting from the principal components of Y.

    Parameters
    ----------
    alpha, beta : float
        The weights of the labels' reconstruction and of the smoothness of V.
    n_components : int or None
        How many latent labels there are, at most. None is 30% of the labels, rounded up.
    n_neighbors : int
        How many nearest rows each row is joined to.

    The other parameters and the attributes are those of `EmbeddedSelector`.

    References
    ----------
    Jian, Li, Shu and Liu (2016). Multi-label informed feature selection. IJCAI.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> MIFS(2, n_components=2).fit(X, X[:, [1, 4]] > 0.5).get_support(indices=True).tolist()
    [1, 4]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        alpha: float = 1.0,
        beta: float = 0.1,
        gamma: float = 1.0,
        n_components: int | None = None,
        n_neighbors: int = 5,
        max_iter: int = 20,
        tol: float = 1e-3,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.max_iter = max_iter
        self.tol = tol

    def _iterates(self, X: Matrix, Y: np.ndarray) -> Iterator[Iterate]:
        require_positive("alpha", self.alpha)
        require_positive("beta", self.beta)
        require_count("n_neighbors", self.n_neighbors, 1)
        n_components = self.n_components
        if n_components is None:
            n_components = ceil(LATENT_SHARE * Y.shape[1])
        require_count("n_components", n_components, 1)

        Y = Y - Y.mean(axis=0)
        L = laplacian(heat_kernel(X, self.n_neighbors))
        V = principal_components(Y, n_components)
        ridge, D = WeightedRidge(X), np.ones(X.shape[1])
        while True:
            W, XW = ridge.fit(V, self.gamma * D)
            B = update_loadings(V, Y)
            V = self._update_latent_labels(V, XW, B, Y, L)
            yield Iterate(W, self._objective(W, XW, V, B, Y, L))
            D = reweighting(W)

    def _update_latent_labels(
        self, V: np.ndarray, XW: np.ndarray, B: np.ndarray, Y: np.ndarray, L: sparse.csr_array
    ) -> np.ndarray:
        """V solves beta·LV + V(I + alpha·BBᵀ) = XW + alpha·YBᵀ."""
        by_columns = np.eye(len(B)) + self.alpha * (B @ B.T)
        return solve_sylvester(self.beta * L, by_columns, XW + self.alpha * (Y @ B.T), start=V)

    def _objective(
        self,
        W: np.ndarray,
        XW: np.ndarray,
        V: np.ndarray,
        B: np.ndarray,
        Y: np.ndarray,
        L: sparse.csr_array,
    ) -> float:
        errors = np.linalg.norm(XW - V) ** 2 + self.alpha * np.linalg.norm(Y - V @ B) ** 2
        return float(errors) + self.beta * roughness(L, V) + self.gamma * l21_norm(W)


def update_loadings(V: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """B = (VᵀV)⁻¹VᵀY."""
    return np.linalg.pinv(V.T @ V, hermitian=True) @ (V.T @ Y)


def heat_kernel(X: Matrix, n_neighbors: int) -> sparse.csr_array:
    """S: exp(-distance² / 2) where either row is among the other's nearest."""
    S = neighbour_distances(X, n_neighbors)
    S.data = np.exp(-(S.data**2) / 2)
    return S.maximum(S.T)


def principal_components(Y: np.ndarray, count: int) -> np.ndarray:
    """Return the rows of centred Y on its `count` leading axes."""
    _, axes = np.linalg.eigh(Y.T @ Y)
    return Y @ axes[:, -count:]
