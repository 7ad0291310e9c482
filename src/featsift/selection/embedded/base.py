"""What the embedded selectors share: descend an objective, then rank by the rows of W."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from featsift.core.errors import InputError, require_count, require_positive
from featsift.core.features import Features, Matrix
from featsift.core.progress import progress
from featsift.numeric.linear.design import Design
from featsift.numeric.linear.unit_range import unit_range_columns
from featsift.selection.base import Ranking, Selector

MAX_SIDE = 5000  # of the square system in each iteration: 200 MB, and cubic time to solve it


class Iterate(NamedTuple):
    """The state after one iteration."""

    W: np.ndarray  # (n_columns, n_outputs)
    objective: float


class EmbeddedSelector(Selector):
    """Rank each feature by the length of its row of weights. A subclass writes `_iterates`.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for half.
    gamma : float
        The weight of the penalty ‖W‖₂,₁. Features are scaled to [0, 1] first.
    max_iter : int
        The most iterations.
    tol : float
        Stop once an iteration lowers the objective by less than this share.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The lengths of W's rows. A constant column scores 0, and comes last in `order_`.
    objectives_ : ndarray of shape (n_iter_,)
        The objective after each iteration.
    n_iter_ : int
    """

    gamma: float
    max_iter: int
    tol: float

    @abstractmethod
    def _iterates(self, X: Matrix, Y: np.ndarray) -> Iterator[Iterate]:
        """Yield the state after each iteration, without end. Y holds 0.0 and 1.0."""

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        require_positive("gamma", self.gamma)
        require_positive("tol", self.tol)
        require_count("max_iter", self.max_iter, 1)
        design = Design.of(features)
        X = unit_range_columns(features, design)
        if min(X.shape) > MAX_SIDE:
            raise InputError(
                f"{type(self).__name__} takes at most {MAX_SIDE} rows or at most {MAX_SIDE} "
                f"columns, and X has {X.shape[0]} and {X.shape[1]}. Filter the features first."
            )

        objectives = [np.inf]
        iterates = islice(self._iterates(X, Y.astype(np.float64)), self.max_iter)
        for iterate in progress(iterates, type(self).__name__, unit="iteration"):
            objectives.append(iterate.objective)
            if objectives[-2] - objectives[-1] <= self.tol * objectives[-1]:
                break
        self.objectives_ = np.array(objectives[1:])
        self.n_iter_ = len(self.objectives_)

        scores = design.feature_scores(np.linalg.norm(iterate.W, axis=1))
        scores[features.constant] = 0
        return Ranking.constant_last(scores, features.constant)
