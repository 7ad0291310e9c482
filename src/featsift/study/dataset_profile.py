"""The facts about a data set that reports show."""

from typing import Any

import numpy as np

from featsift.core.dataset import Dataset
from featsift.core.features import Features
from featsift.core.prepared import Prepared


def profile_of(dataset: Dataset, numbers: Prepared) -> dict[str, Any]:
    """Return the fields of a `DatasetProfile` that follow from the data."""
    X, Y = numbers.X, numbers.Y
    cells, n_cells = X if isinstance(X, np.ndarray) else X.data, X.shape[0] * X.shape[1]
    profile = {
        "task": dataset.task,
        "n_rows": len(Y),
        "feature_names": dataset.feature_names,
        "target_names": dataset.target_names,
        "n_nominal": int(Features.of(X, numbers.declared).nominal.sum()),
        "missing_share": float(np.isnan(cells).sum() / n_cells),
        "nonzero_share": np.count_nonzero(cells) / n_cells,
    }
    if not numbers.task.is_numeric:
        profile["cardinality"] = np.count_nonzero(Y) / len(Y)
        profile["n_label_sets"] = len({row.tobytes() for row in np.packbits(Y, axis=1)})
    return profile
