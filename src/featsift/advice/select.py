"""`select`: which columns of a table to keep."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from featsift.advice.advice import advise
from featsift.advice.answer import Answer, TableFacts
from featsift.advice.folds import FEWEST_FOLDS, MOST_FOLDS
from featsift.advice.question import Question, approaches_for, measure_for, size_of
from featsift.advice.trial import Progress
from featsift.core import progress as logged
from featsift.core.dataset import Dataset
from featsift.core.errors import InputError, require_count
from featsift.core.task import TASKS
from featsift.io.arrays import dataset_from_arrays
from featsift.io.columns.roles import Names, as_list
from featsift.io.formats.frames import column_names, is_frame
from featsift.io.read import read_dataset
from featsift.io.source import path_of
from featsift.io.write import check_destination, check_output_path, write_reduced


def select(
    data: Any,
    y: Any = None,
    *,
    targets: Names | None = None,
    selector: Any = None,
    learner: Any = None,
    measure: str | None = None,
    keep: str | float | None = None,
    folds: int = 5,
    groups: Any = None,
    time: Any = None,
    test: Any = None,
    seed: int = 0,
    out: str | Path | None = None,
    also: Names = (),
    report: str | Path | None = None,
    progress: Progress = logged.progress,
    **reading: Any,
) -> Answer:
    """Say which columns of a table to keep, and what to expect of them.

    Parameters
    ----------
    data : path or DataFrame; with `y`, a DataFrame, an array or a sparse matrix
    y : array, Series or DataFrame of shape (n_rows,) or (n_rows, n_targets), optional
    targets : str or list of str
        Without `y`, the columns to predict.
    selector, learner : str or estimator, optional
        A name, an import path or an unfitted estimator. By default the folds choose the learner.
    measure : str, optional
        What decides. By default ROC AUC for classes, R² for numbers and F for labels.
    keep : int, float or str, optional
        Fixes the size: a count, or a share as 0.2 or "20%".
    folds : int
        From 3 to 20.
    groups, time : str, optional
        A column whose rows must stay together, or whose order the folds must follow. With `y`,
        they may be arrays.
    test : path or DataFrame; with `y`, a pair (X, y)
        Rows that have no part in the choice, and give the expected score.
    seed : int
    out : path, optional
        Where to write the kept columns and the targets, and the columns in `also`.
    report : path, optional
        Where to write a self-contained HTML page.
    progress : callable
        By default, long runs log to the logger "featsift".
    **reading
        Options of `read_dataset`, such as `drop`, `task` and `nominal`.

    Returns
    -------
    Answer

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(300, 6))
    >>> answer = select(X, X[:, 1] ** 2 + X[:, 4] / 2)
    >>> answer.selected, answer.transform(X).shape
    (['x1', 'x4'], (300, 2))
    """
    require_count("folds", folds, FEWEST_FOLDS)
    if folds > MOST_FOLDS:
        raise InputError(f"folds must be at most {MOST_FOLDS}; got {folds}.")
    if isinstance(y, str):
        y, targets = None, y
    structure = {"groups": groups, "time": time}
    arrays = {role: given for role, given in structure.items() if not isinstance(given, str | None)}
    group_name = "groups" if "groups" in arrays else groups
    time_name = "time" if "time" in arrays else time
    reading |= {"aside": as_list(group_name), "time": time_name, "test": test}

    if y is None:
        if arrays:
            raise InputError(f"{next(iter(arrays))} must name a column, unless y is given too.")
        reading["targets"] = targets
        _check_outputs(data, out, also, report, reading)
        dataset = read_dataset(data, **reading)
    else:
        if targets is not None or out is not None or path_of(data):
            raise InputError("With y, give the features in memory, and neither targets nor out.")
        if arrays and isinstance(groups, str):
            raise InputError("If time is an array, groups must be one too.")
        _check_outputs(data, out, also, report, reading)
        reading["aside"] = arrays or reading["aside"]
        dataset = dataset_from_arrays(data, y, **reading)

    task = TASKS[dataset.task]
    question = Question(
        approaches=approaches_for(task, selector, learner),
        measure=measure_for(task, measure),
        keep=size_of(keep, len(dataset.feature_names)),
        folds=folds,
        groups=group_name,
        time=time_name,
        tested=test is not None,
        seed=seed,
    )
    with threadpool_limits(1):  # the folds fill the cores, and sums differ with the threads
        answer = advise(dataset, _facts(data, dataset), question, progress)
    if out is not None:
        write_reduced(data, out, dataset, answer.selected, also=also, **reading)
    if report is not None:
        from featsift.advice.page import write_page  # matplotlib is slow to import

        write_page(answer, Path(os.path.realpath(report)))
    return answer


def _check_outputs(
    data: Any, out: str | Path | None, also: Names, report: str | Path | None, reading: Any
) -> None:
    if out is not None:
        check_destination(data, out, also=also, **reading)
    elif as_list(also):
        raise InputError("--also carries columns into --out, so it needs that too.")
    if report is not None:
        if Path(report).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--report needs the name of an .html file; got {report}.")
        check_output_path(report, data, **reading)
        if out is not None and os.path.realpath(report) == os.path.realpath(out):
            raise InputError(f"--report and --out are the same file, {out}.")


def _facts(data: Any, dataset: Dataset) -> TableFacts:
    path, task, Y = path_of(data), TASKS[dataset.task], dataset.Y
    columns = []
    if is_frame(data):
        columns = column_names(data)
    elif path is None:
        n_columns = np.shape(data)[-1] if np.ndim(data) > 1 else 1
        columns = [f"x{place}" for place in range(n_columns)]
    balance = {}
    if not task.is_numeric:
        balance = dict(zip(dataset.target_names, Y.sum(axis=0, dtype=int).tolist(), strict=True))
    if task.positive is not None:
        balance["the other class"] = len(Y) - int(Y.sum())
    name = path.name if path else "The table"
    return TableFacts(name, task, len(Y), dataset.target_names, balance, columns)
