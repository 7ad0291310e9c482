"""What `select` returns."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from featsift.advice.comparison import Comparison
from featsift.advice.estimate import Estimate
from featsift.advice.question import Question
from featsift.advice.size_choice import standard_error
from featsift.advice.wording import digits_for, learner_in_words, names_in_a_row
from featsift.core.errors import InputError
from featsift.core.task import Task
from featsift.io.formats.frames import column_names, is_frame
from featsift.io.wording import counted, listed

MOST_NAMES_SHOWN = 50


@dataclass(frozen=True)
class TableFacts:
    """What was read."""

    name: str
    task: Task
    n_rows: int
    targets: list[str]
    balance: dict[str, int]  # the rows of each class or label
    columns: list[str]  # all of a table in memory, in its order

    @property
    def targets_in_words(self) -> str:
        return names_in_a_row(self.targets, 8)


class SizeRow(NamedTuple):
    size: str
    score: str
    random_score: str
    remark: str


class ColumnRow(NamedTuple):
    rank: int
    name: str
    kept: bool
    adds: str
    folds: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """Which columns to keep, and why.

    Attributes
    ----------
    selected, ranking : list of str
        The names to keep, and all names; best first.
    expected_score, standard_error : float
        Of the selected columns on new rows, by `measure`.
    beats_baseline : bool
        Whether that is clearly better than using no column.
    sizes : DataFrame
        For each size that was tried: n_features, score, standard_error and random_score.
    columns : DataFrame
        For each column, best first: name, kept, adds, chosen_share, repeats and reason.
    notes : list of str
        What was left out or changed, and what to beware of.
    selector, learner, measure : str
        What was used.
    """

    table: TableFacts
    question: Question
    split: str
    comparison: Comparison
    estimate: Estimate
    columns: pd.DataFrame
    notes: list[str]

    @property
    def ranking(self) -> list[str]:
        return self.columns.name.tolist()

    @property
    def selected(self) -> list[str]:
        return self.ranking[: self.comparison.size]

    @property
    def expected_score(self) -> float:
        return self.estimate.score

    @property
    def standard_error(self) -> float:
        return self.estimate.standard_error

    @property
    def beats_baseline(self) -> bool:
        return self.estimate.beats_baseline

    @property
    def selector(self) -> str:
        return self.comparison.approach.selector.name

    @property
    def learner(self) -> str:
        return self.comparison.approach.learner.name

    @property
    def measure(self) -> str:
        return self.question.measure.name

    @property
    def sizes(self) -> pd.DataFrame:
        found = self.comparison
        return pd.DataFrame(
            {
                "n_features": found.sizes,
                "score": found.scores.mean(axis=0),
                "standard_error": standard_error(found.scores),
                "random_score": found.random_scores.mean(axis=0),
            }
        )

    def transform(self, table: Any) -> Any:
        """Return the selected columns of a table, best first.

        A DataFrame's columns are found by name. An array needs the columns that `select` was given.
        """
        if is_frame(table):
            places = self._places(column_names(table))
            if isinstance(table, pd.DataFrame):
                return table.iloc[:, places]
            return table.select(self.selected)
        values = table.tocsr() if sparse.issparse(table) else np.asarray(table)
        if values.ndim != 2 or not self.table.columns:
            raise InputError("transform takes a DataFrame, or an array if select was given one.")
        if values.shape[1] != len(self.table.columns):
            raise InputError(
                f"The array has {values.shape[1]} columns, not {len(self.table.columns)}."
            )
        return values[:, self._places(self.table.columns)]

    def to_dict(self) -> dict[str, Any]:
        """The answer as plain values, which is what `--json` prints."""
        columns = self.columns.astype(object).where(self.columns.notna(), None)
        return {
            "selected": self.selected,
            "targets": self.table.targets,
            "n_rows": self.table.n_rows,
            "n_features": len(self.columns),
            "task": self.table.task.name,
            "selector": self.selector,
            "learner": self.learner,
            "measure": self.measure,
            "split": self.split,
            "expected_score": self.expected_score,
            "standard_error": self.standard_error,
            "scored_on": "test rows" if self.question.tested else "folds",
            "beats_baseline": self.beats_baseline,
            "all_features_score": self.estimate.all_features,
            "baseline_score": self.estimate.baseline,
            "sizes": self.sizes.to_dict("records"),
            "ranking": self.ranking,
            "columns": columns.to_dict("records"),
            "notes": self.notes,
        }

    def number(self, score: float, sign: str = "") -> str:
        """Write a score with the decimals that suit the measure."""
        return f"{score:{sign}z,.{digits_for(self.comparison.scores)}f}"

    def size_rows(self) -> list[SizeRow]:
        """The scores by size as text, from the baseline on."""
        found, number = self.comparison, self.number

        def with_error(scores: np.ndarray) -> str:
            return f"{number(scores.mean())} ± {number(float(standard_error(scores)))}"

        rows = [SizeRow("0", with_error(found.baseline_scores), "", "baseline")]
        for place, size in enumerate(found.sizes):
            remarks = {"all": size == len(self.columns), "keep": size == found.size}
            remark = ", ".join(word for word, applies in remarks.items() if applies)
            at_random = number(found.random_scores[:, place].mean())
            rows.append(SizeRow(f"{size:,}", with_error(found.scores[:, place]), at_random, remark))
        return rows

    def column_rows(self) -> list[ColumnRow]:
        """The columns as text, best first."""
        n_folds = len(self.comparison.fold_orders)
        return [
            ColumnRow(
                rank,
                column.name,
                column.kept,
                "" if np.isnan(column.adds) else self.number(column.adds, "+"),
                f"{round(column.chosen_share * n_folds)}/{n_folds}",
                column.reason,
            )
            for rank, column in enumerate(self.columns.itertuples(), 1)
        ]

    def heading(self) -> str:
        table = self.table
        return (
            f"{table.name}: {counted(table.n_rows, 'row')}, {counted(len(self.columns), 'feature')}"
            f", {table.task.name} ({table.targets_in_words})"
        )

    def verdict(self) -> list[str]:
        """The recommendation, what to expect of it, and which model judged."""
        return [self._recommendation(), self._expectation(), self._judge()]

    def __repr__(self) -> str:
        best = f"Best first: {names_in_a_row(self.selected, MOST_NAMES_SHOWN)}"
        return "\n".join([self.heading(), *self.notes, *self.verdict(), best])

    def _repr_html_(self) -> str:
        from featsift.advice.page import notebook_view  # matplotlib is slow to import

        return notebook_view(self)

    def _places(self, names: list[str]) -> list[int]:
        place_of = {name: place for place, name in enumerate(names)}
        if missing := [name for name in self.selected if name not in place_of]:
            raise InputError(f"The table lacks {listed(missing)}.")
        return [place_of[name] for name in self.selected]

    def _recommendation(self) -> str:
        share = f"{self.comparison.size:,} of {counted(len(self.columns), 'feature')}"
        if self.beats_baseline:
            if self.question.keep:
                return f"Keep {share}: as asked."
            if self.comparison.n_needed < self.comparison.size:
                return (
                    f"Keep {share}: {self.comparison.n_needed} would score nearly as well as the "
                    "best, but the folds disagree on which."
                )
            return f"Keep {share}: the fewest that score nearly as well as the best."
        subject = "No subset clearly beats"
        if self.question.keep or self.question.tested:
            subject = "This subset does not clearly beat"
        return (
            f"{subject} the baseline of {self.table.task.baseline_in_words}, so the {share} "
            "named here may be no better than any others."
        )

    def _expectation(self) -> str:
        estimate, number = self.estimate, self.number
        how = "on the test rows" if self.question.tested else "allowing for luck in the choice"
        return (
            f"Expected {self.question.measure.title}: {number(estimate.score)} ± "
            f"{number(estimate.standard_error)}, {how}. All features score "
            f"{number(estimate.all_features)}, and {self.table.task.baseline_in_words} "
            f"{number(estimate.baseline)}."
        )

    def _judge(self) -> str:
        sentence = f"Ranked by {self.selector}, and judged by {learner_in_words(self.learner)}"
        others = [
            f"{learner_in_words(name)} reached {self.number(score)}"
            for name, score in self.comparison.best_scores.items()
            if name != self.learner
        ]
        return "; ".join([sentence, *others]) + "."
