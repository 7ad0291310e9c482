"""Checking a study's config against the methods and files that exist, and resolving it."""

import inspect
import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from featsift.core.errors import InputError, require_known
from featsift.core.task import MULTILABEL, TASKS, Kind, Task
from featsift.evaluation.measures import suitable_measures
from featsift.evaluation.protocol import ALL_FEATURES, RANDOM, Method
from featsift.evaluation.registry import LEARNERS, SELECTORS, TRIVIAL, find_method
from featsift.io.places import RAW
from featsift.study.cache.code import CodeReader
from featsift.study.cache.digests import Memory
from featsift.study.config import DatasetConfig, MethodConfig, SelectorConfig, StudyConfig
from featsift.study.datasets import (
    complete,
    is_present,
    own_files,
    read_catalogue,
    reading_options,
)
from featsift.study.project import CATALOGUE
from featsift.study.resolved import ResolvedStudy, StudySelector


class Resolver:
    """Each `key` is a place in the config, for messages."""

    def __init__(self, memory: Memory, code: CodeReader) -> None:
        self._memory, self._code, self._catalogue = memory, code, read_catalogue(CATALOGUE)

    def resolve(self, study: StudyConfig, key: str) -> ResolvedStudy:
        listed = [
            complete(entry, f"{key}.datasets[{at}]", self._catalogue, study.k)
            for at, entry in enumerate(study.datasets)
        ]
        datasets = [dataset for dataset in listed if is_present(dataset)]
        absent = [dataset for dataset in listed if not is_present(dataset)]
        if not datasets:
            wanted = RAW / absent[0].files[0].name
            raise InputError(f"{key}.datasets: none is present. Supply {wanted}.")
        tasks = self._tasks(study, datasets, key)
        task = tasks[0]
        if task.is_numeric and study.split.stratify:
            raise InputError(f"{key}.split.stratify: only labels and classes can be stratified.")

        entries = study.selectors or [SelectorConfig(name=name) for name in task.selectors]
        selectors = [
            selector
            for at, entry in enumerate(entries)
            for selector in self._selectors(entry, f"{key}.selectors[{at}]", task.kind)
        ]
        learners = [
            self._method(entry, f"{key}.learners[{at}]", LEARNERS, task.kind)
            for at, entry in enumerate(study.learners or [_default_learner(study, task)])
        ]
        measures = study.measures or list(task.measures)
        for each in tasks:
            suitable_measures(measures, each, f"{key}.measures")
        names = [selector.name for selector in selectors]
        baselines = [name for name in _baselines(study, task, key) if name not in names]
        _check_names(study, key, names, baselines, [learner.name for learner in learners])
        absent_names = [dataset.name for dataset in absent]
        return ResolvedStudy(
            study, task, datasets, absent_names, selectors, learners, baselines, measures
        )

    def _tasks(self, study: StudyConfig, datasets: list[DatasetConfig], key: str) -> list[Task]:
        """The tasks that are known before any job runs, the leading one first."""
        found: dict[Task, str] = {}
        for dataset in datasets:
            is_settled = any(not task.has_classes for task in found)  # labels lead over classes
            if name := dataset.task or (None if is_settled else self._read_task(dataset)):
                found.setdefault(TASKS[name], dataset.name)
        kinds = {task.kind: dataset for task, dataset in found.items()}
        if len(kinds) > 1:
            raise InputError(
                f"{key}.datasets: {kinds['labels']!r} has labels and {kinds['regression']!r} "
                "has numeric targets. Set a data set's task, or give each a study of its own."
            )
        if found:
            return [task for task in TASKS.values() if task in found]
        named = [SELECTORS.get(entry.name) for entry in study.selectors or ()]
        named += [LEARNERS.get(entry.name) for entry in study.learners or ()]
        if implied := [method.kind for method in named if method and method.kind]:
            return [next(task for task in TASKS.values() if task.kind == implied[0])]
        if readable := [dataset for dataset in datasets if dataset.path]:
            _task_in_file(readable[0])  # raises what kept it from being read
        raise InputError(f"{key}.datasets[0].task: give one of {', '.join(TASKS)}.")

    def _read_task(self, dataset: DatasetConfig) -> str | None:
        """A file that cannot be read fails its own job later, and so stops no other study."""
        if not dataset.path:
            return None

        def read() -> str | None:
            try:
                return _task_in_file(dataset)
            except InputError:
                return None

        files = [self._memory.of_file(file) for file in own_files(dataset)]
        state = [files, reading_options(dataset), self._code.code_of("featsift.io.read").digest]
        return self._memory.recall(f"task of {dataset.name} in {dataset.path}", state, read)

    def _selectors(self, entry: SelectorConfig, key: str, kind: Kind) -> Iterator[StudySelector]:
        is_own = entry.class_ or entry.rankings
        if entry.name in (ALL_FEATURES, *TRIVIAL) or (entry.name == RANDOM and is_own):
            raise InputError(f"{key}: {entry.name!r} is the name of a baseline.")
        if entry.rankings:
            yield StudySelector(
                entry.name, Method(""), rankings=entry.rankings, first_index=entry.first_index
            )
            return
        method = self._method(entry, key, SELECTORS, kind)
        for option, values in ("grid", entry.grid), ("tune", entry.tune):
            for setting in _settings(values or {}):
                self._check(method.with_params(**setting), f"{key}.{option}", list(setting))
        selector = partial(StudySelector, draws=entry.draws, tune=_settings(entry.tune or {}))
        if not entry.grid:
            yield selector(entry.name, method)
        for setting in _settings(entry.grid or {}):
            name = f"{entry.name} ({', '.join(f'{p}={value}' for p, value in setting.items())})"
            with_setting = replace(method.with_params(**setting), name=name)
            yield selector(name, with_setting, grid_of=entry.name, setting=setting)

    def _method(
        self, entry: MethodConfig, key: str, registry: dict[str, Method], kind: Kind
    ) -> Method:
        if entry.class_ is None and "." in entry.name:
            require_known(key, entry.name, registry, kind, "Give an import path as class.")
        method = find_method(entry.class_ or entry.name, registry, kind, key)
        method = replace(method.with_params(**entry.params), name=entry.name)
        self._check(method, f"{key}.params", list(entry.params))
        return method

    def _check(self, method: Method, key: str, params: list[str]) -> None:
        """Refuse a module that is not there, and a parameter that one of our classes lacks."""
        for path in method.import_paths:
            if self._code.locate(path.rpartition(".")[0]) is None:
                place = key.rpartition(".")[0]
                raise InputError(
                    f"{place}: the module of {path} is neither installed nor in this folder."
                )
        if params and method.path.startswith("featsift."):
            code = self._code.code_of(method.path.rpartition(".")[0]).digest
            find = partial(_parameters, method.path)
            allowed = self._code.installation.recall(f"parameters of {method.path}", code, find)
            for param in params:
                require_known(f"{key}.{param}", param, allowed)


def _settings(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every combination of the parameters' values."""
    if not values:
        return []
    return [dict(zip(values, each, strict=True)) for each in product(*values.values())]


def _default_learner(study: StudyConfig, task: Task) -> MethodConfig:
    """A study of classes that sets k means neighbours, which are the default for labels."""
    sets_k = study.k or any(dataset.k for dataset in study.datasets)
    return MethodConfig(name=(MULTILABEL if sets_k and task.has_classes else task).learners[0])


def _baselines(study: StudyConfig, task: Task, key: str) -> list[str]:
    allowed = [ALL_FEATURES, RANDOM, task.baseline]
    if study.baselines is None:  # a random ranking has no size of its own
        return [ALL_FEATURES, task.baseline] if study.sizes == "own" else allowed
    for name in study.baselines:
        require_known(f"{key}.baselines", name, allowed, task.kind)
    return list(dict.fromkeys(study.baselines))


def _check_names(
    study: StudyConfig, key: str, selectors: list[str], baselines: list[str], learners: list[str]
) -> None:
    if twice := [name for name in selectors if selectors.count(name) > 1]:
        raise InputError(f"{key}.selectors: {twice[0]!r} stands twice.")
    if study.report:
        for name in study.report.methods:
            require_known(f"{key}.report.methods", name, [*selectors, *baselines])
        printed = [*selectors, *baselines]
        for entry in study.selectors or ():
            printed += [entry.name, *(entry.grid or ()), *(entry.tune or ())]
        printed += [*learners, *(dataset.name for dataset in study.datasets)]
        for name in study.report.names:
            require_known(f"{key}.report.names", name, dict.fromkeys(printed))


def _task_in_file(dataset: DatasetConfig) -> str:
    from featsift.io.read import read_dataset  # heavy, and needed only when a file has changed

    return read_dataset(str(dataset.path), **reading_options(dataset)).task


def _parameters(path: str) -> list[str]:
    try:
        return list(inspect.signature(pkgutil.resolve_name(path)).parameters)
    except AttributeError:
        raise InputError(f"featsift has no class {path}.") from None
