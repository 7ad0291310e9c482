"""Read rankings that another program made: a file of feature indices or names, best first."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from featsift.core.errors import InputError
from featsift.core.files import atomic
from featsift.evaluation.fold import Ranked
from featsift.study.cache.digests import digest
from featsift.study.settings import ImportSettings
from featsift.study.stored import load_splits, read_json, save_rankings

FIRST_FOLDS = Path("results/imported")  # outside any keyed folder, since it must outlast a split


def run(
    settings: ImportSettings, data: Path, splits: Path, rankings: Path, files: Sequence[Path] = ()
) -> None:
    names = read_json(data / "profile.json")["feature_names"]
    folds = load_splits(splits).splits
    n_folds = len(folds)
    paths = [Path(settings.path(fold)) for fold in range(n_folds)]
    if missing := [path for path in paths if path not in files]:
        raise InputError(
            f"There is no file {missing[0]}. The folds are numbered from 0 to {n_folds - 1}, as in "
            "the study's folds.csv."
        )
    if Path(settings.path(n_folds)) in set(files) - set(paths):
        raise InputError(
            f"{settings.path(n_folds)} exists, but the folds are numbered from 0 to {n_folds - 1}. "
            "Rankings that were made on other folds have seen these test rows."
        )
    for fold, path in enumerate(paths):
        try:
            order = _order(path.read_text(encoding="utf-8-sig"), names, settings.first_index)
            if paths.count(path) == 1:
                _require_same_rows(path, folds[fold].train)
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        ranking = Ranked(order, n_kept=len(order))
        save_rankings(rankings, fold, settings.dataset, settings.selector, [ranking])


def _require_same_rows(path: Path, training: np.ndarray) -> None:
    """Until a file is written anew, it serves only the training rows that it first served."""
    record = FIRST_FOLDS / digest([path.resolve(), path.stat().st_mtime_ns])
    rows = digest(np.flatnonzero(training).tolist())
    if not record.exists():
        with atomic(record) as draft:
            draft.write_text(rows, encoding="ascii")
    elif record.read_text(encoding="ascii") != rows:
        raise ValueError(
            "It was first imported for other folds, so it may have seen these test rows. Make the "
            "rankings anew from the study's folds.csv or, if they are from these, save them again."
        )


def _order(text: str, names: list[str], first_index: int | None) -> np.ndarray:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    words = re.findall(r"[^\s,;\[\]]+", text)
    if not words:
        raise ValueError("It is empty.")
    if all(map(_is_index, words)):
        order = _from_zero(np.array([int(float(word)) for word in words]), len(names), first_index)
    else:
        position = {name: at for at, name in enumerate(names)}
        listed = lines if lines[0] in position else words
        if unknown := [word for word in listed if word not in position]:
            culprit = next((word for word in unknown if not _is_index(word)), unknown[0])
            raise ValueError(f"{culprit!r} is neither a whole number nor the name of a feature.")
        order = np.array([position[word] for word in listed])
    if (repeated := np.bincount(order) > 1).any():
        raise ValueError(f"It lists the feature {names[repeated.argmax()]!r} twice.")
    return order


def _is_index(word: str) -> bool:
    """MATLAB writes 12 as 1.2000000e+01."""
    return bool(re.fullmatch(r"\d{1,9}(\.\d*)?(e\+?0?\d)?", word, re.I)) and float(word) % 1 == 0


def _from_zero(indices: np.ndarray, n_features: int, first_index: int | None) -> np.ndarray:
    if first_index is None and indices.min() > 0:
        raise ValueError(
            "It has no index 0, so its indices may start at 1, as in MATLAB and R. Set first_index "
            "to 1 or 0."
        )
    first = first_index or 0
    if outside := [index for index in indices if not first <= index < first + n_features]:
        raise ValueError(
            f"It has the index {outside[0]}, but with first_index: {first} the {n_features} "
            f"features run from {first} to {first + n_features - 1}."
        )
    return indices - first
