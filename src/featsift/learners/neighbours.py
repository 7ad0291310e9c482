"""What the learners by nearest neighbours share: voting on their own training rows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from featsift.core.features import Features, compact
from featsift.learners.base import LabelLearner
from featsift.numeric.neighbours.search import neighbour_votes

N_PERIODS = 5  # that are predicted from the earlier rows, if the rows have times


class HeldOutVotes(NamedTuple):
    """A block of training rows, and the votes of other rows on them. See `neighbour_votes`."""

    rows: np.ndarray
    votes: np.ndarray
    n_voters: int  # the rows that were searched


class NeighbourLearner(LabelLearner):
    """A learner that judges its votes by leave-one-out, with regard to groups and times."""

    def _most_left_out(self) -> int:
        """How many rows leave-one-out sets aside at once: the row itself, or its whole group."""
        return 1 if self._groups is None else int(np.bincount(self._groups).max())

    def _fewest_voters(self) -> int:
        """The greatest k with which every held-out row can be predicted."""
        n_rows = len(self._labels)
        if self._times is None:
            return n_rows - self._most_left_out()
        return int(self._inner_folds(n_rows, N_PERIODS)[0].training.sum())

    def _held_out_votes(
        self, chosen: np.ndarray, order: np.ndarray, steps: Sequence[tuple[int, int]], **rules: Any
    ) -> Iterator[HeldOutVotes]:
        """Let the rows outside each chosen row's group vote on it or, with times, earlier rows.

        A period with fewer than k earlier rows is passed over.
        """
        features, labels, n_rows = self._features, self._labels, len(self._labels)
        if self._times is None:
            blocks = neighbour_votes(
                features, labels, None, order, steps, groups=self._groups, chosen=chosen, **rules
            )
            yield from (HeldOutVotes(rows, votes, n_rows - 1) for rows, votes in blocks)
            return
        most_k = max(k for _, k in steps)
        for period in self._inner_folds(n_rows, N_PERIODS):
            before, asked = np.flatnonzero(period.training), chosen[period.validation[chosen]]
            if len(before) < most_k:
                continue
            earlier = Features.of(compact(features.values[before]), features.nominal, detect=False)
            blocks = neighbour_votes(
                earlier, labels[before], features.values, order, steps, chosen=asked, **rules
            )
            yield from (HeldOutVotes(rows, votes, len(before)) for rows, votes in blocks)
