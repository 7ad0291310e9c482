"""The kinds of prediction problem. The Snakefile reads this, so it imports nothing heavy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    import numpy as np

TaskName: TypeAlias = Literal["binary", "multiclass", "multilabel", "regression"]
Kind: TypeAlias = Literal["labels", "regression"]


@dataclass(frozen=True)
class Task:
    """How a data set's targets Y are put to estimators, and what is used unless users choose.

    Y always has a row for each row of the data. It holds numbers for regression, and else 0/1:
    one column for two classes, and a column for each class or label otherwise.
    """

    name: TaskName
    kind: Kind  # tasks of one kind suit the same methods, and can share a study
    y_of: Callable[[np.ndarray], np.ndarray]  # from Y to the y that scikit-learn expects
    selectors: tuple[str, ...]  # a study compares them; the last is the default
    learners: tuple[str, ...]  # a study uses the first
    approaches: tuple[tuple[str, str], ...]  # `select` chooses among these selectors with learners
    baseline: str
    baseline_in_words: str
    measures: tuple[str, ...]  # of a study
    deciding_measure: str  # of `select`
    has_classes: bool = False  # each row has exactly one
    positive: int | None = None  # the class in y that is looked for, if there is one

    @property
    def is_numeric(self) -> bool:
        """Whether the targets are amounts, which can be scaled but not stratified."""
        return self.kind == "regression"


def holds_labels(Y: np.ndarray) -> bool:
    """Whether encoded targets are labels or classes, which are uint8, and not numbers."""
    return Y.dtype == "uint8"


def _unchanged(Y: np.ndarray) -> np.ndarray:
    return Y


def _only_column(Y: np.ndarray) -> np.ndarray:
    return Y[:, 0].astype(int)


def _column_that_is_on(Y: np.ndarray) -> np.ndarray:
    return Y.argmax(axis=1)


BINARY = Task(
    "binary",
    "labels",
    _only_column,
    selectors=("IG-BR", "Sift", "BoostedForward"),
    learners=("trees",),
    approaches=(("BoostedForward", "quick-trees"), ("FLS", "logistic")),
    baseline="General_B",
    baseline_in_words="always predicting the more frequent class",
    measures=("roc_auc", "pr_auc", "balanced_accuracy", "accuracy"),
    deciding_measure="roc_auc",
    has_classes=True,
    positive=1,
)
MULTICLASS = Task(
    "multiclass",
    "labels",
    _column_that_is_on,
    selectors=("IG-BR", "Sift", "BoostedForward"),
    learners=("trees",),
    approaches=(("BoostedForward", "quick-trees"), ("FLS", "logistic")),
    baseline="General_B",
    baseline_in_words="always predicting the most frequent class",
    measures=("roc_auc", "pr_auc", "balanced_accuracy", "accuracy"),
    deciding_measure="roc_auc",
    has_classes=True,
)
MULTILABEL = Task(
    "multilabel",
    "labels",
    _unchanged,
    selectors=("IG-BR", "Sift"),
    learners=("BRkNN-b",),
    approaches=(("Sift", "BRkNN-b"),),
    baseline="General_B",
    baseline_in_words="always predicting the most frequent labels",
    measures=("f_measure", "hamming_loss", "accuracy", "micro_f"),
    deciding_measure="f_measure",
)
REGRESSION = Task(
    "regression",
    "regression",
    _unchanged,
    selectors=("PLSCF", "FLS", "BoostedForward"),
    learners=("PLS-cv",),
    approaches=(("BoostedForward", "quick-trees"), ("FLS", "PLS-cv")),
    baseline="Mean",
    baseline_in_words="always predicting the mean",
    measures=("sse_test", "sse_train", "rmse", "r2"),
    deciding_measure="r2",
)

# A study of several tasks takes the defaults of the one that is listed first.
TASKS: dict[str, Task] = {task.name: task for task in (MULTILABEL, MULTICLASS, BINARY, REGRESSION)}
