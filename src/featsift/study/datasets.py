"""A study's data sets: their entries in the catalogue, their files, and how they are split."""

from pathlib import Path
from typing import Any

import yaml

from featsift.core.errors import InputError, require_known
from featsift.evaluation.protocol import Scheme
from featsift.io.companions import source_files
from featsift.io.places import find_local
from featsift.study.config import DatasetConfig, Reading, SplitConfig


def read_catalogue(path: Path) -> dict[str, dict[str, Any]]:
    entries = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {entry["name"]: entry for entry in entries["datasets"]}


def complete(
    entry: DatasetConfig, key: str, catalogue: dict[str, dict[str, Any]], k: int | str | None
) -> DatasetConfig:
    """Fill an entry in from the catalogue, and check its files. `k` is the study's."""
    known: dict[str, Any] = {}
    if entry.builtin:
        built_in = [name for name, listed in catalogue.items() if "builtin" in listed]
        require_known(f"{key}.builtin", entry.builtin, built_in)
    elif not (entry.path or entry.files):
        require_known(key, entry.name, catalogue, otherwise="Your own data needs a path.")
        known = catalogue[entry.name]
    changes = entry.model_dump(exclude_unset=True)
    is_own = bool(entry.path) and not entry.files  # benchmark sets are used as published
    defaults = {
        "k": k or known.get("k", "auto"),
        "copies_together": is_own,
        "tame_wild_values": is_own,
    }
    dataset = DatasetConfig.model_validate(known | defaults | changes)
    if dataset.builtin and set(reading_options(dataset)) - {"task"}:
        raise InputError(f"{key}: a built-in data set takes no options for reading a file.")
    if dataset.files and not dataset.path and not _is_public(dataset):
        if dataset.files[0].urls:
            raise InputError(f"{key}.files[0].sha256: a download needs its checksum.")
        if found := find_local(dataset.files[0].name):
            dataset.path = str(found)
    for field, path in _own_paths(dataset).items():
        if not Path(path).exists():
            raise InputError(f"{key}.{field}: there is no file {path}.")
    return dataset


def is_present(dataset: DatasetConfig) -> bool:
    return bool(dataset.path or dataset.builtin or _is_public(dataset))


def reading_options(dataset: DatasetConfig) -> dict[str, Any]:
    """The keywords for `read_dataset`."""
    options = dataset.model_dump(include=set(Reading.model_fields), exclude_defaults=True)
    if len(options.get("targets", ())) == 1:
        options["targets"] = options["targets"][0]
    if aside := [column for column in (dataset.folds, dataset.groups) if column is not None]:
        options["aside"] = aside
    return options


def own_files(dataset: DatasetConfig) -> list[Path]:
    """The files of a data set that the user supplies."""
    paths = _own_paths(dataset)
    files = source_files(paths["path"], paths.get("labels")) if "path" in paths else []
    if "labels" in paths:
        files.append(Path(paths["labels"]))
    if "test" in paths:
        files += source_files(paths["test"])
    return list(dict.fromkeys(files))


def scheme_of(dataset: DatasetConfig, split: SplitConfig) -> Scheme:
    given_test = dataset.test is not None if dataset.given_split is None else dataset.given_split
    return Scheme(
        **split.model_dump(),
        given_test=given_test,
        given_folds=dataset.folds,
        groups=dataset.groups,
        time=dataset.time,
    )


def _is_public(dataset: DatasetConfig) -> bool:
    return any(file.sha256 for file in dataset.files)


def _own_paths(dataset: DatasetConfig) -> dict[str, str]:
    """`labels` and `test` may name public files instead."""
    public = set() if dataset.path else {file.name for file in dataset.files}
    paths = {"path": dataset.path, "labels": dataset.labels, "test": dataset.test}
    return {field: path for field, path in paths.items() if path and path not in public}
