"""How the steps keep splits and rankings in the folders of their rules."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from featsift.core.prepared import Prepared, save_array
from featsift.evaluation.fold import Fold, Ranked
from featsift.evaluation.protocol import Seeds
from featsift.evaluation.splits import Split, Splits


class StoredRankings(NamedTuple):
    dataset: str
    selector: str
    draws: list[Ranked]


def fold_file(folder: Path, fold: int, suffix: str) -> Path:
    return folder / f"fold-{fold}{suffix}"


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def save_splits(folder: Path, made: Splits) -> None:
    first = made.splits[0]
    save_array(folder / "masks.npy", np.array([(s.train, s.test) for s in made.splits]))
    for name, column in ("groups", first.groups), ("times", first.times):
        if column is not None:
            save_array(folder / f"{name}.npy", column)
    write_json(folder / "about.json", {"n_folds": len(made.splits), "words": made.description})


def load_splits(folder: Path) -> Splits:
    arrays = {file.stem: np.load(file) for file in folder.glob("*.npy")}
    masks = arrays.pop("masks")
    splits = [Split(train, test, **arrays) for train, test in masks]
    return Splits(splits, read_json(folder / "about.json")["words"])


def load_fold(
    data: Path, splits: Path, fold: int, seeds: Seeds | None = None, *, on_all_rows: bool = False
) -> Fold:
    prepared, every = _load_once(data, splits)
    if on_all_rows:
        every = [split.on_all_rows() for split in every]
    return Fold(prepared, every, fold, seeds)


@lru_cache(maxsize=1)
def _load_once(data: Path, splits: Path) -> tuple[Prepared, list[Split]]:
    """A worker gets a job's folds in a row. A folder's name ends in its key, so none is stale."""
    return Prepared.load(data), load_splits(splits).splits


def save_rankings(
    folder: Path, fold: int, dataset: str, selector: str, draws: Sequence[Ranked]
) -> None:
    save_array(fold_file(folder, fold, ".npy"), np.array([each.order for each in draws], np.int32))
    facts = [{"n_kept": r.n_kept, "seconds": r.seconds, "records": r.records} for r in draws]
    about = {"dataset": dataset, "selector": selector, "draws": facts}
    write_json(fold_file(folder, fold, ".json"), about)


def load_rankings(folder: Path, fold: int) -> StoredRankings:
    about = read_json(fold_file(folder, fold, ".json"))
    orders = np.load(fold_file(folder, fold, ".npy")).astype(np.intp)
    draws = [Ranked(order, **facts) for order, facts in zip(orders, about["draws"], strict=True)]
    return StoredRankings(about["dataset"], about["selector"], draws)
