"""Everything that a report is made from, and how it is stored."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from featsift.core.task import Kind, TaskName
from featsift.evaluation.protocol import ALL_FEATURES, RANDOM
from featsift.report.mathematics import mark_formulas

OPTIMISTIC = "†"


@dataclass(frozen=True)
class DatasetProfile:
    """One data set, as it was prepared."""

    name: str
    task: TaskName
    n_rows: int
    feature_names: list[str]
    target_names: list[str]
    n_nominal: int
    missing_share: float
    nonzero_share: float
    cardinality: float | None = None  # mean labels per row; None for regression
    n_label_sets: int | None = None
    domain: str = ""
    family: str = ""  # data sets from one source share it
    credit: str = ""
    home_page: str = ""
    synthetic: bool = False
    checksums: dict[str, str] = field(default_factory=dict)  # file name to SHA-256
    notes: list[str] = field(default_factory=list)  # what the reader decided or left out


@dataclass(frozen=True)
class Study:
    """What was compared, and how."""

    name: str
    task: Kind
    paper: str | None  # whose claims to judge, as the config names it
    datasets: list[DatasetProfile]
    absent: list[str]  # optional data sets whose files were not supplied
    selectors: list[str]  # without the baselines
    baselines: list[str]  # of all-features, Random, General_B (labels) and Mean (regression)
    learners: list[str]  # the first leads the report
    measures: list[str]  # the first leads the report
    percents: list[float]  # empty with `counts`, or if every selector stops at its own size
    split: str  # in words: "10-fold cross-validation"
    rank_on: Literal["training-rows", "all-rows"]
    seed: int
    config: dict[str, Any]  # the study's config, with the defaults filled in
    versions: dict[str, str]
    counts: list[int] = field(default_factory=list)  # the sizes, if given as numbers of features
    # For each selector with a grid: each setting's name, as in `selectors`, and its parameters.
    grids: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    # The methods of the main tables, tests and figures; the first is the reference. If empty, all
    # but the settings of grids.
    shown: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # printed names, with $mathematics$
    optimistic: list[str] = field(default_factory=list)  # imported with one ranking per data set

    @property
    def dataset_names(self) -> list[str]:
        return [profile.name for profile in self.datasets]

    @cached_property
    def methods(self) -> list[str]:
        """The methods of the main tables, in order."""
        settings = {setting for grid in self.grids.values() for setting in grid}
        selectors = [name for name in self.selectors if name not in settings] or self.selectors
        return list(dict.fromkeys(self.shown or [*selectors, *self.baselines]))

    @property
    def reference(self) -> str:
        """The method that the others are tested against."""
        return self.methods[0]

    @cached_property
    def compared(self) -> list[str]:
        """The methods that get a rank. A baseline gets one only as the reference."""
        return [self.reference, *(name for name in self.methods[1:] if name in self.selectors)]

    @cached_property
    def unranked(self) -> list[str]:
        return [name for name in self.methods if name not in self.compared]

    @property
    def trivial(self) -> list[str]:
        """The baselines that use no features."""
        return [name for name in self.baselines if name not in (ALL_FEATURES, RANDOM)]

    def label(self, name: str) -> str:
        """Return the printed name of a method, data set, learner or parameter."""
        label = name
        for selector, settings in self.grids.items():
            if name in settings and selector in self.labels:  # a setting is named after its grid
                label = mark_formulas(self.labels[selector]) + name.removeprefix(selector)
        if name in self.labels:
            label = mark_formulas(self.labels[name])
        return label + OPTIMISTIC if name in self.optimistic else label


@dataclass(frozen=True, eq=False)
class Results:
    """A finished study. Draws and folds count from 0.

    Attributes
    ----------
    scores : DataFrame
        dataset, selector, learner, draw, fold, percent, n_features, measure, value. `percent` is
        NaN for sizes given as counts, at a selector's own size, and for all-features, General_B
        and Mean. The last two use no features, and stand as their own learner. With counts, a
        data set of M features has rows for each distinct min(count, M) in `n_features`.
    rankings : DataFrame
        dataset, selector, draw, fold, order (column indices, best first), n_kept (the selector's
        own size), seconds (CPU time of the fit). An imported ranking has NaN seconds, and its
        order may list only the best features.
    records : dict of DataFrame
        What methods declare about their fits, by kind. Each table has dataset, selector, draw and
        fold, and the columns below. A kind is absent if no method made it.

        - pairs: first, second (label indices), operator. The labels that LCFS built.
        - traces: step, feature (column index), merit, error, kept. What PLSCF tested.
        - tuning: parameter, value (as text). What `tune` chose.
        - neighbours: n_neighbors, with the learner's name in `selector`.
        - neighbours_on_all_rows: the same, chosen on all rows, so one row per data set.
    """

    study: Study
    scores: pd.DataFrame
    rankings: pd.DataFrame
    records: dict[str, pd.DataFrame] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        (folder / "records").mkdir(parents=True, exist_ok=True)
        (folder / "study.json").write_text(json.dumps(asdict(self.study)), encoding="utf-8")
        self.scores.to_parquet(folder / "scores.parquet", index=False)
        self.rankings.to_parquet(folder / "rankings.parquet", index=False)
        for kind, table in self.records.items():
            table.to_parquet(folder / "records" / f"{kind}.parquet", index=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        fields = json.loads((folder / "study.json").read_bytes())
        fields["datasets"] = [DatasetProfile(**profile) for profile in fields["datasets"]]
        return cls(
            Study(**fields),
            pd.read_parquet(folder / "scores.parquet"),
            pd.read_parquet(folder / "rankings.parquet"),
            {path.stem: pd.read_parquet(path) for path in sorted(folder.glob("records/*.parquet"))},
        )
