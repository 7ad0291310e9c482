"""A table of features with its targets."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from featsift.core.encoding import Encoding
from featsift.core.task import TaskName


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data set, ready for any estimator.

    Attributes
    ----------
    X : DataFrame or csr_array of shape (n_rows, n_features)
        The features, such that ``nominal="auto"`` is right for them.
    Y : ndarray of shape (n_rows, n_targets)
        0/1 labels (uint8), or numbers (float64) for regression.
    task : {"binary", "multiclass", "multilabel", "regression"}
        "binary" has one label. "multiclass" means that every row has exactly one of several.
    notes : tuple of str
        What the reader decided or left out, a sentence each.
    aside : dict of str to ndarray
        Columns that are neither features nor targets, such as groups or folds.
    target_columns : tuple of str
        The columns of the file that the targets were made from.
    rows : ndarray of shape (n_rows,) or None
        Each row's place in the source's table, from 0. None if there is no source.
    """

    X: pd.DataFrame | sparse.csr_array
    Y: np.ndarray
    feature_names: list[str]
    target_names: list[str]
    task: TaskName
    notes: tuple[str, ...] = ()
    aside: dict[str, np.ndarray] = field(default_factory=dict)
    target_columns: tuple[str, ...] = ()
    rows: np.ndarray | None = None

    @property
    def nominal(self) -> np.ndarray:
        """Mask of the columns that are categorical, text or boolean, or have just two values."""
        return Encoding.of(self.X).features(self.X).nominal

    @property
    def source_rows(self) -> np.ndarray:
        """`rows` or, if there is no source, 0, 1, 2, ..."""
        return np.arange(len(self.Y)) if self.rows is None else self.rows

    def __repr__(self) -> str:
        rows, features = self.X.shape
        return f"Dataset({self.task}: {rows} rows, {features} features, {self.Y.shape[1]} targets)"
