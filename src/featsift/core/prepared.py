"""A data set as numbers alone, which is how studies store and split it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from featsift.core.dataset import Dataset
from featsift.core.encoding import Encoding
from featsift.core.features import Matrix
from featsift.core.task import TASKS, Task


@dataclass(frozen=True, eq=False)
class Prepared:
    """Features and targets, with a code for each category."""

    X: Matrix
    declared: np.ndarray  # mask of the columns that are nominal by their type
    Y: np.ndarray
    task: Task
    aside: dict[str, np.ndarray]  # codes in the order of the values; -1 where one is missing

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        encoding = Encoding.of(dataset.X)
        aside = {name: pd.factorize(v, sort=True)[0] for name, v in dataset.aside.items()}
        X = encoding.encode(dataset.X)
        return cls(X, encoding.declared, dataset.Y, TASKS[dataset.task], aside)

    def of_rows(self, mask: np.ndarray) -> Self:
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        aside = {name: column[rows] for name, column in self.aside.items()}
        return replace(self, X=self.X[rows], Y=self.Y[rows], aside=aside)

    def save(self, folder: Path) -> None:
        X, arrays = self.X, {"declared": self.declared, "Y": self.Y}
        if isinstance(X, np.ndarray):
            arrays["X"] = np.ascontiguousarray(X)
        else:
            arrays |= {"data": X.data, "indices": X.indices, "indptr": X.indptr}
        arrays["aside"] = np.array(list(self.aside.values()))
        for name, array in arrays.items():
            save_array(folder / f"{name}.npy", array)
        names = {"task": self.task.name, "aside": list(self.aside)}
        (folder / "names.json").write_text(json.dumps(names), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Map the files into memory, so that workers share one copy and wait for no reading."""
        arrays = {file.stem: np.asarray(np.load(file, "c")) for file in folder.glob("*.npy")}
        declared, Y = arrays["declared"], arrays["Y"]
        if "X" in arrays:
            X = arrays["X"]
        else:
            cells = arrays["data"], arrays["indices"], arrays["indptr"]
            X = sparse.csr_array(cells, shape=(len(Y), len(declared)))
        names = json.loads((folder / "names.json").read_bytes())
        aside = dict(zip(names["aside"], arrays["aside"], strict=True))
        return cls(X, declared, Y, TASKS[names["task"]], aside)


def save_array(path: Path, array: np.ndarray) -> None:
    """Given a real file, numpy writes by itself and does not say that a disk is full."""
    with path.open("wb") as file:
        np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)
