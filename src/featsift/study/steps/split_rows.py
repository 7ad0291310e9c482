"""Choose the training and test rows of every fold."""

from pathlib import Path

import numpy as np

from featsift.core.errors import InputError
from featsift.core.prepared import Prepared
from featsift.evaluation.splits import make_splits
from featsift.study.settings import SplitSettings
from featsift.study.stored import save_splits


def run(settings: SplitSettings, data: Path, splits: Path) -> None:
    prepared = Prepared.load(data)
    if prepared.task.kind != settings.kind:
        raise InputError(
            f"its targets were read as {prepared.task.name}, but the study is of {settings.kind}. "
            "Set the data set's task, or give it a study of its own."
        )
    originals = np.load(data / "originals.npy") if settings.copies_together else None
    seed = settings.seeds.of_split()
    save_splits(splits, make_splits(prepared, settings.scheme, seed, originals))
