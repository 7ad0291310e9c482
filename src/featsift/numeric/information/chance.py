"""Mutual information, less what a feature of very many values would have by chance.

Counted information grows with the number of values, even for noise. A copy of the feature with its
rows shuffled has just that part.
"""

import numpy as np

from featsift.numeric.compressed import Compressed
from featsift.numeric.information.binning import DiscreteFeatures
from featsift.numeric.information.table import InformationTable

MOST_BINS = 64  # up to so many, a feature's information is counted as the methods are published


class ChanceCorrectedTable(InformationTable):
    """Only the features with more than `MOST_BINS` bins are corrected, and never to below 0."""

    def __init__(self, bins: DiscreteFeatures, Y: np.ndarray) -> None:
        super().__init__(bins, Y)
        self._corrected = 1 + np.diff(bins.starts) > MOST_BINS
        self._shuffled: InformationTable | None = None
        if self._corrected.any():
            rows = np.random.default_rng(0).permutation(len(Y))
            self._shuffled = InformationTable(bins.of_features(self._corrected).of_rows(rows), Y)
            self._subtract(self.relevance, self._shuffled.relevance)

    def _information(self, groups: Compressed, among: np.ndarray) -> np.ndarray:
        counted = super()._information(groups, among)
        if self._shuffled:
            self._subtract(counted, self._shuffled._information(groups, among[self._corrected]))
        return counted

    def _conditional_relevance(self, groups: Compressed, among: np.ndarray) -> np.ndarray:
        counted = super()._conditional_relevance(groups, among)
        if self._shuffled:
            by_chance = self._shuffled._conditional_relevance(groups, among[self._corrected])
            self._subtract(counted, by_chance)
        return counted

    def _subtract(self, counted: np.ndarray, by_chance: np.ndarray) -> None:
        counted[self._corrected] = np.maximum(counted[self._corrected] - by_chance, 0)
