"""Taking out what would make the scores wrong or slow: copies, wild values and surplus rows."""

import numpy as np

from featsift.core.dataset import Dataset
from featsift.core.prepared import Prepared
from featsift.evaluation.copies import copied_rows
from featsift.evaluation.wild_values import tame
from featsift.io.wording import counted

ENOUGH_ROWS, ENOUGH_OF_A_CLASS = 50_000, 1000


def cleaned(dataset: Dataset, training: np.ndarray) -> tuple[Prepared, list[str]]:
    """Return the data on which subsets are judged, and a note on each change.

    Only the rows of the mask `training` say what is wild, and only they are left out for it.
    """
    data, notes = Prepared.of(dataset), []
    is_copy = copied_rows(data)
    if is_copy.any():
        notes.append(
            f"Judged without exact copies of earlier rows ({counted(int(is_copy.sum()), 'row')}): "
            "a model that has seen a row would get its copy right."
        )
    tamed = tame(data, dataset, training)
    return tamed.data.of_rows(~(is_copy | tamed.has_wild_target)), notes + tamed.notes


def sampled(data: Prepared) -> tuple[Prepared, list[str]]:
    """A random sample of a long table, with enough rows of its rarest class or label."""
    n_rows, n_wanted = len(data.Y), ENOUGH_ROWS
    if not data.task.is_numeric:
        counts = data.Y.sum(axis=0, dtype=int)
        rarest = max(1, min(counts.min(), n_rows - counts.max()))
        n_wanted = max(n_wanted, ENOUGH_OF_A_CLASS * n_rows // rarest)
    if n_wanted >= n_rows:
        return data, []
    chosen = np.random.default_rng(0).permutation(n_rows) < n_wanted
    return data.of_rows(chosen), [f"Judged on {n_wanted:,} rows, drawn at random."]
