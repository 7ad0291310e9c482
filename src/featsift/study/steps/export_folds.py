"""Write the rows of every fold and the features' indices, for selectors in other programs."""

from pathlib import Path

import numpy as np
import pandas as pd

from featsift.report.formats import write_csv
from featsift.study.stored import load_splits, read_json


def run(data: list[Path], splits: list[Path], folds: Path, features: Path) -> None:
    of_rows, of_features = [], []
    for prepared, split_folder in zip(data, splits, strict=True):
        profile, rows = read_json(prepared / "profile.json"), np.load(prepared / "rows.npy")
        name, names = profile["name"], profile["feature_names"]
        of_features.append(
            pd.DataFrame({"dataset": name, "index": range(len(names)), "name": names})
        )
        every = load_splits(split_folder).splits
        is_test = np.array([split.test for split in every])
        fold, at = np.nonzero(is_test | [split.train for split in every])
        part = pd.Categorical.from_codes(is_test[fold, at].astype(int), ["train", "test"])
        of_rows.append(pd.DataFrame({"dataset": name, "fold": fold, "row": rows[at], "set": part}))
    write_csv(pd.concat(of_rows), folds)
    write_csv(pd.concat(of_features), features)
