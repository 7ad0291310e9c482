"""Which jobs a config calls for. The rules in workflow/rules/ say what each reads and writes."""

import glob
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from featsift.evaluation.folder import make_importable
from featsift.evaluation.protocol import Method, Seeds, Sizes
from featsift.io.places import RAW
from featsift.study.cache.code import CodeReader
from featsift.study.cache.digests import OF_THE_RUN, Memory
from featsift.study.config import DatasetConfig
from featsift.study.datasets import own_files, reading_options, scheme_of
from featsift.study.job import Folder, Job, Jobs
from featsift.study.parse import parse_config
from featsift.study.project import PUBLISHED, TEMPLATES
from featsift.study.resolve import Resolver
from featsift.study.resolved import ResolvedStudy, StudySelector
from featsift.study.settings import (
    Download,
    FetchSettings,
    ImportSettings,
    NeighbourSettings,
    PrepareSettings,
    RankSettings,
    ScoreSettings,
    SplitSettings,
    StudySettings,
)

STAMPED = ("numpy", "scipy", "pandas", "scikit-learn", "numba")  # versions that every report shows


class Plan:
    """All jobs of a config. Making one checks the config."""

    def __init__(self, config: dict[str, Any]) -> None:
        make_importable()
        self._memory = Memory(OF_THE_RUN)
        self.code = CodeReader(self._memory)
        self._jobs = Jobs(self._memory, self.code)
        resolver = Resolver(self._memory, self.code)
        self.studies = [
            resolver.resolve(study, f"studies[{at}]")
            for at, study in enumerate(parse_config(config).studies)
        ]
        # Templates, styles and the papers' printed tables shape a report as its code does.
        self._report_assets = [self._memory.of_files(each) for each in (TEMPLATES, PUBLISHED)]
        pages = [self._study(study) for study in self.studies]
        self._jobs.add("write_index", after=pages, within={}, contents=self._report_assets)
        self._memory.save()
        self.code.save()

    def job(self, step: str, wildcards: Mapping[str, str]) -> Job:
        return self._jobs.get(step, wildcards)

    def jobs_of(self, study: str) -> set[Job]:
        jobs, pending = set(), [self.job("write_report", {"study": study})]
        while pending:
            if (job := pending.pop()) not in jobs:
                jobs.add(job)
                pending += job.after
        return jobs

    def _study(self, study: ResolvedStudy) -> Job:
        parts = [job for dataset in study.datasets for job in self._dataset(study, dataset)]
        fixed_k = {
            dataset.name: {
                learner.name: learner.params[learner.neighbours]
                for learner in study.learners_for(dataset)
                if learner.neighbours and not learner.tunes_k
            }
            for dataset in study.datasets
        }
        shown = {"name", "domain", "family", "credit", "home_page"}
        settings = StudySettings(
            study.description() | {"versions": self._versions(study)},
            [dataset.model_dump(include=shown) for dataset in study.datasets],
            fixed_k,
        )
        add, here, assets = self._jobs.add, {"study": study.name}, self._report_assets
        rows = [job for job in parts if job.step in ("prepare_dataset", "split_rows")]
        summary = add("aggregate_metrics", settings, after=parts, within=here)
        tests = add("test_significance", after=[summary])
        pieces = [
            add("export_folds", after=rows, within=here),
            add("export_scores", after=[summary]),
            add("write_tables", after=[summary, tests], contents=assets),
            add("draw_figures", after=[summary, tests], contents=assets),
            add("write_manuscript", after=[summary, tests], contents=assets),
        ]
        return add("write_report", after=pieces)

    def _dataset(self, study: ResolvedStudy, dataset: DatasetConfig) -> Iterator[Job]:
        """Yield the jobs of one data set that the study's summary reads."""
        seeds, learners = Seeds(study.config.seed, dataset.name), study.learners_for(dataset)
        data = self._prepare(dataset)
        scheme = scheme_of(dataset, study.config.split)
        splitting = SplitSettings(seeds, scheme, study.task.kind, bool(dataset.copies_together))
        split = self._jobs.add(
            "split_rows", splitting, after=[data], folder=Folder("split", "split")
        )
        yield from (data, split)
        yield from (self._choose_k(split, seeds, each) for each in learners if each.tunes_k)
        if study.config.paper == "lcfs" and learners[0].neighbours:  # to compare with its k
            yield self._choose_k(split, seeds, learners[0], on_all_rows=True)

        for selector in study.ranked:
            if selector.rankings:
                ranking = self._import(split, selector)
            else:
                method, on_all_rows = study.method_for(dataset, selector), study.ranks_on_all_rows
                ranking = self._rank(
                    split, RankSettings(seeds, method, selector.draws, on_all_rows)
                )
            yield ranking
            for learner in learners:
                settings = ScoreSettings(seeds, selector.name, learner, study.sizes, study.measures)
                yield self._score(split, ranking, settings)
        for name, own_learner in study.unranked.items():
            for learner in [own_learner] if own_learner else learners:
                settings = ScoreSettings(seeds, name, learner, Sizes(), study.measures)
                yield self._score(split, None, settings)

    def _prepare(self, dataset: DatasetConfig) -> Job:
        public = [] if dataset.path else [Download(**file.model_dump()) for file in dataset.files]
        settings = PrepareSettings(
            dataset.name,
            dataset.builtin,
            dataset.path,
            [file.name for file in public],
            reading_options(dataset),
            bool(dataset.tame_wild_values),
        )
        # A downloaded file that has changed must be checked again.
        checksums = [
            self._memory.of_file(RAW / file.name) if (RAW / file.name).is_file() else file.sha256
            for file in public
        ]
        data = self._jobs.add(
            "prepare_dataset",
            settings,
            within={},
            folder=Folder("data", dataset.name),
            files=own_files(dataset),
            contents=[checksums, [file.sha256 for file in public]],
            dataset=dataset.name,
        )
        if public and not data.after:  # it only checks and copies, so it has no part in the key
            fetching, here = FetchSettings(public), data.wildcards
            data.after.append(
                self._jobs.add("fetch_dataset", fetching, within=here, dataset=dataset.name)
            )
        return data

    def _choose_k(
        self, split: Job, seeds: Seeds, learner: Method, on_all_rows: bool = False
    ) -> Job:
        tunable = learner.with_params(**{str(learner.neighbours): "auto"})
        return self._jobs.add(
            "choose_k",
            NeighbourSettings(seeds, tunable, on_all_rows),
            after=[split],
            folder=Folder("learner", learner.name),
            methods=[tunable],
        )

    def _rank(self, split: Job, settings: RankSettings) -> Job:
        add, method, after = self._jobs.add, settings.selector, [split]
        if method.can_share_gains and not settings.on_all_rows:
            after.append(add("measure_gains", after=[split], folder=Folder("gains", "gains")))
            if method.constructs_labels:
                folder = Folder("pairs", method.name)
                after.append(
                    add(
                        "construct_labels", settings, after=[split], folder=folder, methods=[method]
                    )
                )
        return add(
            "rank_features",
            settings,
            after=after,
            folder=Folder("selector", method.name),
            methods=[method, method.tuning.learner] if method.tuning else [method],
            doing=f"ranking with {method.name}",
        )

    def _import(self, split: Job, selector: StudySelector) -> Job:
        pattern = str(selector.rankings)
        settings = ImportSettings(split.dataset, selector.name, pattern, selector.first_index)
        any_fold = glob.escape(settings.path("\0")).replace("\0", "[0-9]*")
        return self._jobs.add(
            "import_rankings",
            settings,
            after=[split],
            folder=Folder("selector", selector.name),
            files=sorted(map(Path, glob.glob(any_fold))),  # noqa: PTH207, as it may be absolute
            doing=f"importing {selector.name}",
        )

    def _score(self, split: Job, ranking: Job | None, settings: ScoreSettings) -> Job:
        """A baseline has no ranking."""
        learner, after = settings.learner, [ranking or split]
        if learner.tunes_k:
            after.append(self._choose_k(split, settings.seeds, learner))
        return self._jobs.add(
            "score_subsets",
            settings,
            after=after,
            within={"selector": settings.selector} | after[0].wildcards,
            folder=Folder("scoring", learner.name),
            methods=[learner],
            doing=f"scoring {settings.selector} with {learner.name}",
        )

    def _versions(self, study: ResolvedStudy) -> dict[str, str]:
        """Those of Python, the main libraries, and the libraries that the user's methods add."""
        ours = self.code.code_of("featsift.study.steps.score_subsets").versions
        versions = {"python": platform.python_version()}
        versions |= {name: version(name) for name in ("featsift", "snakemake")}
        versions |= {name: ours[name] for name in STAMPED}
        for code in self.code.of_methods(each for each in study.methods if each.is_foreign):
            versions |= {name: each for name, each in code.versions.items() if name not in ours}
        return versions
