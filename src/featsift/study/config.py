"""The config: what it may say."""

import json
import re
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from featsift.core.task import TaskName
from featsift.evaluation.protocol import Sizes


def _named(value: Any) -> Any:
    return value if isinstance(value, dict) else {"name": value}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _with_numbers(value: Any) -> Any:
    """YAML reads 1e-3 as text, since it lacks a point."""
    if isinstance(value, dict):
        return {key: _with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_numbers(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d{1,2}", value):
        return float(value)
    return value


def _distinct(entries: list[Any]) -> list[Any]:
    names = Counter(str(getattr(entry, "name", entry)).casefold() for entry in entries)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise ValueError(f"{repeated[0]!r} stands twice; each entry needs a name of its own")
    return entries


Name = Annotated[str, Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Count = Annotated[int, Field(ge=1, strict=True)]
Neighbours = Count | Literal["auto"]
Parameter = Annotated[Any, AfterValidator(_with_numbers)]
Values = dict[str, Annotated[list[Parameter], Field(min_length=1)]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class PublicFile(Section):
    """A file of data/raw/. Without a checksum, the user supplies it."""

    name: str = Field(pattern=r"^\w[\w.+ -]*$")
    sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    urls: list[str] = []


class Reading(Section):
    """The options of `read_dataset`."""

    targets: Names | None = None
    drop: Names = []
    task: TaskName | None = None
    labels: str | None = None
    test: str | None = None
    time: str | None = Field(None, description="The column of times. Tests follow training.")
    columns: list[str] | None = None
    missing: Annotated[list[float | str], BeforeValidator(_listed)] = []
    nominal: Names = []
    numeric: Names = []
    drop_incomplete: bool = False
    drop_unlabelled: bool = False
    sheet: int | str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    tag_separator: str | None = None


class DatasetConfig(Reading):
    """A file of the user's (`path`), public files, or an entry of the catalogue with changes."""

    name: Name
    path: str | None = None
    files: list[PublicFile] = []
    builtin: str | None = None
    folds: str | None = Field(None, description="The column that gives each row's fold.")
    groups: str | None = Field(None, description="The column of groups that stay together.")
    given_split: bool | None = Field(
        None, description="Test on the set's own test rows. By default, only if `test` is given."
    )
    copies_together: bool | None = Field(
        None, description="Keep exact copies of a row in one fold. By default, in your own files."
    )
    tame_wild_values: bool | None = Field(
        None, description="Pull in values far outside their column. By default, in your own files."
    )
    k: Neighbours | None = None
    domain: str = ""
    family: str = Field("", description="Data sets from one source share it.")
    credit: str = ""
    home_page: str = ""

    @model_validator(mode="after")
    def _one_way_to_split(self) -> Self:
        if self.folds is not None and (self.given_split or self.test is not None):
            raise ValueError("give only one of test and folds")
        if self.groups is not None and self.time is not None:
            raise ValueError("give only one of groups and time")
        return self


class MethodConfig(Section):
    """A registered method by its name, or any scikit-learn estimator by its import path."""

    name: Name
    class_: str | None = Field(None, alias="class")
    params: dict[str, Parameter] = {}


class SelectorConfig(MethodConfig):
    draws: Count = Field(1, description="How often a random selector is drawn.")
    grid: Values | None = Field(None, description="Each combination is run and reported.")
    tune: Values | None = Field(None, description="The best is chosen inside each training fold.")
    rankings: str | None = Field(None, description="Files to import, with {dataset} and {fold}.")
    first_index: Literal[0, 1] | None = Field(None, description="Of the features in those files.")

    @model_validator(mode="after")
    def _runs_or_is_imported(self) -> Self:
        if self.rankings and (
            self.class_ or self.params or self.grid or self.tune or self.draws > 1
        ):
            raise ValueError("imported rankings take no class, params, grid, tune or draws")
        if self.first_index is not None and not self.rankings:
            raise ValueError("first_index is for imported rankings")
        names = Counter([*self.params, *(self.grid or ()), *(self.tune or ())])
        if repeated := [name for name, count in names.items() if count > 1]:
            raise ValueError(f"give {repeated[0]!r} in only one of params, grid and tune")
        return self


class SplitConfig(Section):
    folds: int = Field(10, ge=2)
    repeats: Count = 1
    test_share: float | None = Field(None, gt=0, lt=1, description="Hold-outs in place of folds.")
    stratify: bool = False


def _entries(model: Any) -> Any:
    entry = Annotated[model, BeforeValidator(_named, json_schema_input_type=str | model)]
    return Annotated[list[entry], Field(min_length=1), AfterValidator(_distinct)]


Percents = Annotated[
    list[Annotated[float, Field(gt=0, le=100)]], Field(min_length=1), AfterValidator(_distinct)
]


class Range(Section):
    first: Count = Field(1, alias="from")
    to: Annotated[Count, Field(le=100_000)]
    step: Count = 1

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.first > self.to:
            raise ValueError("from must not exceed to")
        return self


class SizesConfig(Section):
    counts: Annotated[list[Count], Field(min_length=1)] | Range | None = None
    percent: Percents | None = None

    @model_validator(mode="after")
    def _one_unit(self) -> Self:
        if (self.counts is None) == (self.percent is None):
            raise ValueError("give either counts or percent")
        return self


class ReportConfig(Section):
    methods: Annotated[list[str], AfterValidator(_distinct)] = Field(
        [], description="Those to show, in order. The first is the reference."
    )
    names: dict[str, str] = Field({}, description="Printed names. $...$ is mathematics.")


class StudyConfig(Section):
    """What is left out follows from the task."""

    name: str = Field(pattern=r"^\w[\w-]*$", max_length=100)
    datasets: _entries(DatasetConfig)  # type: ignore[valid-type]
    selectors: _entries(SelectorConfig) | None = None  # type: ignore[valid-type]
    learners: _entries(MethodConfig) | None = None  # type: ignore[valid-type]
    baselines: list[Literal["all-features", "Random", "General_B", "Mean"]] | None = None
    measures: Annotated[list[str], Field(min_length=1), AfterValidator(_distinct)] | None = None
    sizes: Percents | SizesConfig | Literal["own"] = [10.0 * tenths for tenths in range(1, 10)]
    split: SplitConfig = Field(default_factory=SplitConfig)
    k: Neighbours | None = Field(None, description="Replaces the k of the catalogue's data sets.")
    rank_on: Literal["training-rows", "all-rows"] = "training-rows"
    seed: int = 0
    paper: Literal["lcfs", "plscf", "lcfs-wider", "plscf-wider"] | None = None
    report: ReportConfig | None = None

    @field_validator("sizes")
    @classmethod
    def _no_shares(cls, sizes: Any) -> Any:
        if isinstance(sizes, list) and max(sizes) <= 1 and min(sizes) < 1:
            meant, written = (", ".join(f"{by * size:g}" for size in sizes) for by in (100, 1))
            raise ValueError(
                f"a list is in percent, so write [{meant}] for these shares, or "
                f"{{percent: [{written}]}} if such small subsets are meant"
            )
        return sizes

    def resolved_sizes(self) -> Sizes:
        match self.sizes:
            case list(percents) | SizesConfig(percent=list(percents)):
                return Sizes(percents=tuple(sorted(percents)))
            case SizesConfig(counts=list(counts)):
                return Sizes(counts=tuple(sorted(set(counts))))
            case SizesConfig(counts=Range() as span):
                return Sizes(counts=tuple(range(span.first, span.to + 1, span.step)))
        return Sizes()


class Config(Section):
    studies: Annotated[list[StudyConfig], Field(min_length=1), AfterValidator(_distinct)]


if __name__ == "__main__":
    print(json.dumps(Config.model_json_schema(), indent=2))
