"""A study with every name looked up and every default filled in."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from featsift.core.task import Task
from featsift.evaluation.protocol import RANDOM, Method, Sizes, Tuning
from featsift.evaluation.registry import SELECTORS, TRIVIAL
from featsift.study.config import DatasetConfig, StudyConfig


@dataclass(frozen=True)
class StudySelector:
    """A method, one setting of a method's grid, or rankings to import."""

    name: str
    method: Method
    draws: int = 1
    tune: list[dict[str, Any]] = field(default_factory=list)  # the settings to choose from
    grid_of: str | None = None  # the entry that this is one setting of
    setting: dict[str, Any] = field(default_factory=dict)
    rankings: str | None = None
    first_index: Literal[0, 1] | None = None


@dataclass(frozen=True)
class ResolvedStudy:
    config: StudyConfig
    task: Task  # the one whose defaults hold
    datasets: list[DatasetConfig]
    absent: list[str]
    selectors: list[StudySelector]
    learners: list[Method]
    baselines: list[str]
    measures: list[str]

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def sizes(self) -> Sizes:
        return self.config.resolved_sizes()

    @property
    def ranks_on_all_rows(self) -> bool:
        return self.config.rank_on == "all-rows"

    @property
    def ranked(self) -> list[StudySelector]:
        """The selectors, and the baseline that ranks too."""
        random = StudySelector(RANDOM, replace(SELECTORS[RANDOM], name=RANDOM))
        return [*self.selectors, random] if RANDOM in self.baselines else self.selectors

    @property
    def unranked(self) -> dict[str, Method | None]:
        """The other baselines, each with its own learner if it has one."""
        return {
            name: replace(TRIVIAL[name], name=name) if name in TRIVIAL else None
            for name in self.baselines
            if name != RANDOM
        }

    @property
    def methods(self) -> list[Method]:
        return [*(s.method for s in self.selectors if not s.rankings), *self.learners]

    def learners_for(self, dataset: DatasetConfig) -> list[Method]:
        """With the data set's k, unless a learner has its own."""
        return [
            replace(each, params={each.neighbours: dataset.k} | each.params)
            if each.neighbours
            else each
            for each in self.learners
        ]

    def method_for(self, dataset: DatasetConfig, selector: StudySelector) -> Method:
        """Tuning is judged by the first learner and the first measure."""
        if not selector.tune:
            return selector.method
        judge = self.learners_for(dataset)[0]
        tuning = Tuning(tuple(selector.tune), judge, self.sizes, self.measures[0])
        return replace(selector.method, tuning=tuning)

    def description(self) -> dict[str, Any]:
        """The fields of the report's `Study` that follow from the config."""
        config, grids = self.config, dict[str, dict[str, Any]]()
        for selector in self.selectors:
            if selector.grid_of:
                grids.setdefault(selector.grid_of, {})[selector.name] = selector.setting
        written = config.model_dump(
            mode="json", by_alias=True, exclude={"datasets"}, exclude_none=True
        )
        written["datasets"] = [each.model_dump(exclude_defaults=True) for each in config.datasets]
        imported = [selector for selector in self.selectors if selector.rankings]
        return {
            "name": self.name,
            "task": self.task.kind,
            "paper": config.paper,
            "absent": self.absent,
            "selectors": [selector.name for selector in self.selectors],
            "baselines": self.baselines,
            "learners": [learner.name for learner in self.learners],
            "measures": self.measures,
            "percents": list(self.sizes.percents),
            "counts": list(self.sizes.counts),
            "grids": grids,
            "shown": config.report.methods if config.report else [],
            "labels": config.report.names if config.report else {},
            "optimistic": [each.name for each in imported if "{fold}" not in str(each.rankings)],
            "rank_on": config.rank_on,
            "seed": config.seed,
            "config": written,
        }
