"""What each step is told, besides the paths that its rule gives it."""

from dataclasses import dataclass
from typing import Any, Literal

from featsift.core.task import Kind
from featsift.evaluation.protocol import Method, Scheme, Seeds, Sizes


@dataclass(frozen=True)
class Download:
    name: str
    sha256: str
    urls: list[str]


@dataclass(frozen=True)
class FetchSettings:
    files: list[Download]


@dataclass(frozen=True)
class PrepareSettings:
    dataset: str
    builtin: str | None
    path: str | None  # of the user's own file
    downloads: list[str]  # else the names of the public files; the first holds the data
    options: dict[str, Any]  # the keywords for `read_dataset`
    tame_wild_values: bool


@dataclass(frozen=True)
class SplitSettings:
    seeds: Seeds
    scheme: Scheme
    kind: Kind
    copies_together: bool


@dataclass(frozen=True)
class RankSettings:
    seeds: Seeds
    selector: Method
    draws: int
    on_all_rows: bool


@dataclass(frozen=True)
class ImportSettings:
    dataset: str
    selector: str
    pattern: str  # of the files, with {dataset} and perhaps {fold}
    first_index: Literal[0, 1] | None

    def path(self, fold: object) -> str:
        return self.pattern.replace("{fold}", str(fold)).replace("{dataset}", self.dataset)


@dataclass(frozen=True)
class NeighbourSettings:
    seeds: Seeds
    learner: Method
    on_all_rows: bool = False  # once, in place of once for each fold


@dataclass(frozen=True)
class ScoreSettings:
    seeds: Seeds
    selector: str  # or the name of a baseline
    learner: Method
    sizes: Sizes
    measures: list[str]


@dataclass(frozen=True)
class StudySettings:
    study: dict[str, Any]  # the fields of the report's `Study` that follow from the config
    datasets: list[dict[str, str]]  # likewise for each `DatasetProfile`
    fixed_k: dict[str, dict[str, int]]  # by data set and learner
