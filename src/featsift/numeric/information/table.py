"""The mutual information, in bits, that the information-theoretic selectors are made of."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from featsift.core.progress import progress
from featsift.numeric.compressed import Compressed
from featsift.numeric.information.binning import DiscreteFeatures
from featsift.numeric.information.counting import Sample, conditional_entropies


class InformationTable:
    """Mutual information among discrete features f and s and 0/1 labels l.

    Every answer has one value for each feature f, and is worked out when it is asked for, so no
    features-by-features matrix is held. Where a mask `among` is taken, only its features' values
    have a meaning.
    """

    def __init__(self, bins: DiscreteFeatures, Y: np.ndarray) -> None:
        self.n_labels = Y.shape[1]
        self._starts = bins.starts
        self._all = np.ones(len(bins.starts) - 1, bool)
        # The largest sum is under a bit for each label, or log2(n_rows) bits for one entropy.
        self._unit = 2.0**62 / max(self.n_labels, 64)
        labels = _rarer_values(Y)
        owners = np.repeat(np.arange(len(self._all)), np.diff(bins.starts))
        self._sample = Sample.of(bins.members, owners, labels, self._unit)
        self._unlabelled = Sample.of(bins.members, owners, labels[:, :0], self._unit)
        self._rows_of_bins = Compressed.pattern_of(bins.members.tocsc())
        self._rows_of_labels = Compressed.pattern_of(labels.tocsc())
        nothing = self._rows_of_bins.between(0, 0)
        self._entropy, relevance = conditional_entropies(self._sample, nothing, self._all)
        self.entropy = self._entropy / self._unit  # H(f)
        self.relevance = relevance / self._unit  # Σ_l I(f; l)
        self.varying = self._entropy > 0

    @classmethod
    def of_classes(cls, bins: DiscreteFeatures, classes: np.ndarray) -> Self:
        """Make a table without labels, whose relevance is I(f; c) for each row's class c."""
        table = cls(bins, np.empty((len(classes), 0), np.uint8))
        starts = np.cumsum(np.bincount(classes))  # class 0 is left implicit
        rows = np.argsort(classes, kind="stable")
        table.relevance = table._information(Compressed.pattern(starts, rows), table._all)
        return table

    def redundancy(self, s: int, among: np.ndarray) -> np.ndarray:
        """I(f; s)."""
        return self._information(self._values_of(s), among)

    def conditional_relevance(self, s: int, among: np.ndarray) -> np.ndarray:
        """Σ_l I(f; l | s)."""
        return self._conditional_relevance(self._values_of(s), among)

    def interaction(self, s: int, among: np.ndarray) -> np.ndarray:
        """Σ_l I(f; s; l), where I(f; s; l) = I(f; l) - I(f; l | s)."""
        return self.relevance - self.conditional_relevance(s, among)

    @cached_property
    def relevance_given_labels(self) -> np.ndarray:
        """Σ_i Σ_j I(f; l_j | l_i)."""
        total = np.zeros(len(self._all))
        for label in progress(range(self.n_labels), "Relevance given labels", unit="label"):
            total += self._conditional_relevance(self._values_of_label(label), self._all)
        return total

    def relevance_to(self, label: int) -> np.ndarray:
        """I(f; l) for one label."""
        return self._information(self._values_of_label(label), self._all)

    def _values_of(self, s: int) -> Compressed:
        return self._rows_of_bins.between(self._starts[s], self._starts[s + 1])

    def _values_of_label(self, label: int) -> Compressed:
        return self._rows_of_labels.between(label, label + 1)

    def _information(self, groups: Compressed, among: np.ndarray) -> np.ndarray:
        left = conditional_entropies(self._unlabelled, groups, among).entropy
        return (self._entropy - left) / self._unit

    def _conditional_relevance(self, groups: Compressed, among: np.ndarray) -> np.ndarray:
        return conditional_entropies(self._sample, groups, among).information / self._unit


def _rarer_values(Y: np.ndarray) -> sparse.csr_array:
    """Complement the labels that most rows have, which changes no information."""
    n_rows, n_labels = Y.shape
    common = 2 * Y.sum(axis=0, dtype=np.uint32) > n_rows
    rows, labels = np.divmod(np.flatnonzero(common != Y), n_labels)
    starts = np.searchsorted(rows, np.arange(n_rows + 1))
    return sparse.csr_array((np.ones(len(rows), bool), labels, starts), shape=Y.shape)
