"""Read a data set, and store it as numbers with a profile."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from featsift.core.dataset import Dataset
from featsift.core.errors import InputError
from featsift.core.files import sha256_of
from featsift.core.prepared import Prepared, save_array
from featsift.evaluation.copies import originals
from featsift.evaluation.wild_values import tame
from featsift.io.builtin import BUILTIN
from featsift.io.read import read_dataset
from featsift.study.dataset_profile import profile_of
from featsift.study.settings import PrepareSettings
from featsift.study.stored import write_json


def run(
    settings: PrepareSettings, data: Path, downloads: Path | None = None, files: Sequence[Path] = ()
) -> None:
    public = {name: Path(downloads or "", name) for name in settings.downloads}
    try:
        dataset = _read(settings, public)
    except InputError as error:  # the config has other names for that option
        raise InputError(str(error).replace("aside names", "groups or folds names")) from None
    numbers, rows, notes = Prepared.of(dataset), dataset.source_rows, list(dataset.notes)
    if settings.tame_wild_values:
        training = ~dataset.aside.get("is_test", np.zeros(len(rows), bool))
        tamed = tame(numbers, dataset, training)
        numbers, rows = tamed.data.of_rows(~tamed.has_wild_target), rows[~tamed.has_wild_target]
        notes += tamed.notes
    original_of_row = originals(numbers)
    if n_copies := len(rows) - len(np.unique(original_of_row)):
        notes.append(f"Rows that copy an earlier one exactly: {n_copies:,}.")
    numbers.save(data)
    save_array(data / "rows.npy", rows)
    save_array(data / "originals.npy", original_of_row)
    profile = profile_of(dataset, numbers) | {
        "notes": notes,
        "name": settings.dataset,
        "checksums": {path.name: sha256_of(path) for path in [*public.values(), *files]},
        "synthetic": (settings.builtin or "").startswith("synthetic"),
    }
    write_json(data / "profile.json", profile)


def _read(settings: PrepareSettings, public: dict[str, Path]) -> Dataset:
    if settings.builtin:
        return BUILTIN[settings.builtin]()
    if settings.path:
        return read_dataset(settings.path, **settings.options)
    path, *companions = public.values()
    xml = next((file for file in companions if file.suffix == ".xml"), None)
    options: dict[str, Any] = {"labels": xml} | settings.options
    for option in ("labels", "test"):
        if settings.options.get(option) in public:
            options[option] = public[settings.options[option]]
    return read_dataset(path, **options)
