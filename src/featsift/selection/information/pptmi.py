"""Mutual information after the pruned problem transformation."""

import numpy as np

from featsift.core.encoding import Nominal
from featsift.core.errors import require_count
from featsift.numeric.information.binning import DiscreteFeatures
from featsift.numeric.information.chance import ChanceCorrectedTable
from featsift.numeric.information.table import InformationTable
from featsift.selection.information.mrmr import MRMR


class PPTMI(MRMR):
    """PPT-MI: each label set is a class c, and the rows of rare classes are left out.

    With S the chosen features, the next is the f with the highest

        I(f; c) - Σ_s I(f; s) / |S|.

    This is the method's form for discrete features, as in the library PyIT-MLFS.

    Parameters
    ----------
    min_rows : int
        Label sets with fewer rows are pruned. If that would leave under two, nothing is pruned.

    The other parameters and the attributes are those of `GreedySelector`.

    References
    ----------
    Doquire and Verleysen (2011). Feature selection for multi-label classification problems. IWANN.

    Examples
    --------
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]] * 6
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 6
    >>> PPTMI(2).fit(X, Y).order_.tolist()  # column 1 only repeats column 0
    [0, 2, 1]
    """

    def __init__(
        self,
        n_features_to_select: float | None = None,
        *,
        min_rows: int = 6,
        n_bins: int = 2,
        max_steps: int | None = None,
        nominal: Nominal = "auto",
    ) -> None:
        super().__init__(n_features_to_select, n_bins=n_bins, max_steps=max_steps, nominal=nominal)
        self.min_rows = min_rows

    def _table(self, bins: DiscreteFeatures, Y: np.ndarray) -> InformationTable:
        require_count("min_rows", self.min_rows, 1)
        rows, classes = pruned_problem(Y, self.min_rows)
        return ChanceCorrectedTable.of_classes(bins.of_rows(rows), classes)


def pruned_problem(Y: np.ndarray, min_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows whose label set is common enough, and the class of each."""
    packed = np.packbits(Y, axis=1)
    label_sets = packed.view(f"V{packed.shape[1]}").ravel()
    _, classes, sizes = np.unique(label_sets, return_inverse=True, return_counts=True)
    common = sizes >= min_rows
    rows = np.flatnonzero(common[classes]) if common.sum() > 1 else np.arange(len(Y))
    return rows, classes[rows]
