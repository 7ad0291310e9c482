"""Design columns on the scale on which the nearest-neighbour learners measure distances."""

import numpy as np
from scipy import sparse

from featsift.core.features import Features, Matrix
from featsift.numeric.linear.design import Design


def unit_range_columns(features: Features, design: Design) -> Matrix:
    """Return the columns, scaled so that a feature's two ends, or two categories, are 1 apart.

    A missing value lies at the mean. Sparse values stay sparse.

    Examples
    --------
    >>> features = Features.of(np.array([[10.0], [np.nan], [15], [50]]), np.array([False]))
    >>> unit_range_columns(features, Design.of(features)).ravel().tolist()
    [0.0, 0.375, 0.125, 1.0]
    """
    low = np.nan_to_num(features.low)[design.feature_of]
    span = np.where(features.constant, 1, features.high - features.low)[design.feature_of]
    is_indicator = design.is_indicator
    low[is_indicator], span[is_indicator] = 0, np.sqrt(2)

    values = design.matrix(features.values)
    if isinstance(values, np.ndarray):
        columns = values - low
        columns /= span
        return columns
    # Only a column with no zero can be shifted for free, and only such a column needs it.
    is_full = np.bincount(values.indices, minlength=len(low)) == values.shape[0]
    shift = np.where(is_full, low, 0)
    cells = (values.data - shift[values.indices]) / span[values.indices]
    return sparse.csr_array((cells, values.indices, values.indptr), values.shape)
