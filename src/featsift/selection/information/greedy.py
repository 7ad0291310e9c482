"""What the selectors share that search forward on mutual information."""

from abc import abstractmethod
from functools import partial

import numpy as np

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count
from featsift.core.features import Features
from featsift.numeric.information.binning import DiscreteFeatures, discretise
from featsift.numeric.information.chance import ChanceCorrectedTable
from featsift.numeric.information.table import InformationTable
from featsift.numeric.ranking import count_of
from featsift.selection.base import Ranking, Selector
from featsift.selection.information.forward_search import greedy_order

MOST_STEPS = 2000
FEWEST_STEPS = 100
MOST_TERMS = 4 * 10**7  # steps x features


class GreedySelector(Selector):
    """A forward search on mutual information. A subclass writes `_term` and `_criterion`.

    Parameters
    ----------
    n_features_to_select : int, float or None
        A count, a share, or None for half.
    n_bins : int
        How many bins of equal frequency a numeric feature is cut into.
    max_steps : int or None
        The most features to choose one at a time; raised to `n_features_to_select` if that is
        given. The rest follow by their last criterion. None is 2,000, and beyond 20,000 features
        fewer in proportion, but at least 100.
    nominal : "auto" or array of bool of shape (n_features,)
        Which columns are nominal.

    Attributes
    ----------
    order_ : ndarray of shape (n_features,)
        All column indices in the order chosen, with constant columns last.
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        n_bins: int = 2,
        max_steps: int | None = None,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, nominal=nominal)
        self.n_bins = n_bins
        self.max_steps = max_steps

    @abstractmethod
    def _term(self, table: InformationTable, s: int, among: np.ndarray) -> np.ndarray:
        """Return what the criterion sums over the chosen features s."""

    @abstractmethod
    def _criterion(self, table: InformationTable, total: np.ndarray, n_chosen: int) -> np.ndarray:
        """Score the candidates, given the sum of `_term` so far."""

    def _table(self, bins: DiscreteFeatures, Y: np.ndarray) -> InformationTable:
        return ChanceCorrectedTable(bins, Y)

    def _rank(self, features: Features, Y: np.ndarray) -> Ranking:
        n_steps = self._n_steps(features.shape[1])
        table = self._table(discretise(features, self.n_bins), Y)
        criterion, term = partial(self._criterion, table), partial(self._term, table)
        return Ranking(greedy_order(criterion, term, table.varying, n_steps, type(self).__name__))

    def _n_steps(self, n_features: int) -> int:
        n_steps = self.max_steps
        if n_steps is None:
            n_steps = int(np.clip(MOST_TERMS // n_features, FEWEST_STEPS, MOST_STEPS))
        require_count("max_steps", n_steps, 1)
        if self.n_features_to_select is None:
            return n_steps
        return max(n_steps, count_of(self.n_features_to_select, n_features))
