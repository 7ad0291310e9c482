import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from featsift.core.features import dense
from featsift.core.prepared import Prepared
from featsift.evaluation.wild_values import tame
from featsift.io.arrays import dataset_from_arrays


@pytest.mark.parametrize("n_indicators", [2, 40])
def test_only_the_wild_cell_changes_however_sparse_the_other_columns_are(n_indicators):
    random = np.random.default_rng(0)
    X = np.c_[random.random((200, n_indicators)) < 0.05, random.normal(size=200)]
    X[7, -1] = 9999
    dataset = dataset_from_arrays(pd.DataFrame(X).add_prefix("x"), random.normal(size=200))
    data = Prepared.of(dataset)
    assert sparse.issparse(data.X) == (n_indicators == 40)

    tamed = tame(data, dataset, np.ones(200, bool))
    assert np.argwhere(dense(tamed.data.X) != X).tolist() == [[7, n_indicators]]
    assert tamed.data.X.max() < 4
    assert f"'x{n_indicators}' is 9999 in row 8" in tamed.notes[0]


def test_a_far_value_that_its_target_bears_out_stays():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    x[17] = 30
    y = x + random.normal(size=400) / 10
    x[40] = -30
    dataset = dataset_from_arrays(x[:, None], y)
    tamed = tame(Prepared.of(dataset), dataset, np.ones(400, bool))
    assert np.flatnonzero(tamed.data.X[:, 0] != x).tolist() == [40]
    assert not tamed.has_wild_target.any()
