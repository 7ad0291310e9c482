"""Plain records of what to run. The Snakefile reads this, so it imports nothing heavy."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from featsift.core.task import Kind

# Two baselines. Reports name them, and must not be remade whenever the registry gains a method.
ALL_FEATURES, RANDOM = "all-features", "Random"


@dataclass(frozen=True)
class Sizes:
    """Subset sizes. With neither percents nor counts, each selector keeps its own number."""

    percents: tuple[float, ...] = ()
    counts: tuple[int, ...] = ()  # each is capped by the number of features


@dataclass(frozen=True)
class Scheme:
    """How rows are split. `given_folds`, `groups` and `time` name columns that were set aside."""

    folds: int = 10
    repeats: int = 1
    test_share: float | None = None
    stratify: bool = False
    given_test: bool = False
    given_folds: str | None = None
    groups: str | None = None
    time: str | None = None


@dataclass(frozen=True)
class Method:
    """A selector or learner, and what it declares about itself."""

    path: str  # of the class
    kind: Kind | None = None  # None suits both
    params: dict[str, Any] = field(default_factory=dict)
    name: str = ""
    tuning: "Tuning | None" = None

    path_by_kind: dict[Kind, str] = field(default_factory=dict)  # where another class serves
    redrawn: bool = False  # a random draw holds for one fold, not for all
    uses_features: bool = True
    neighbours: str | None = None  # the parameter that is a study's k; "auto" tunes it
    shares_gains: bool = False  # it starts from each feature's information gain for each label
    own_gains_with: tuple[str, ...] = ()  # unless one of these parameters is set
    constructs_labels: bool = False

    def with_params(self, **params: Any) -> Self:
        return replace(self, params=self.params | params)

    @property
    def tunes_k(self) -> bool:
        return self.neighbours is not None and self.params.get(self.neighbours) == "auto"

    @property
    def import_paths(self) -> list[str]:
        """The classes and functions that it names, at any depth."""
        keys = ("class", "function", "score_func")
        return [self.path, *(text for key, text in self.texts if key in keys)]

    @property
    def texts(self) -> list[tuple[str, str]]:
        """All text in its parameters, at any depth, each with the key that it stands under."""
        return list(_texts([self.params, *(self.tuning.settings if self.tuning else ())]))

    @property
    def can_share_gains(self) -> bool:
        has_own_gains = any(parameter in self.params for parameter in self.own_gains_with)
        return self.shares_gains and not has_own_gains and not self.tuning

    @property
    def is_foreign(self) -> bool:
        """Whether it runs any code that is not featsift's."""
        return any(not path.startswith("featsift.") for path in self.import_paths)


@dataclass(frozen=True)
class Tuning:
    """Settings of a selector, and how the best is chosen within a fold's training rows."""

    settings: tuple[dict[str, Any], ...]
    learner: Method
    sizes: Sizes
    measure: str
    folds: int = 3


@dataclass(frozen=True)
class Seeds:
    """Seeds that depend on the study's seed and on stable names, never on the order of anything."""

    seed: int = 0
    dataset: str = ""

    def of_split(self) -> int:
        return self._hashed()

    def of_selector(self, selector: Method, draw: int, fold: int) -> int:
        return self._hashed(selector.name, draw, fold if selector.redrawn else None)

    def of_learner(self, fold: int) -> int:
        """The same for every selector and draw, so that it adds no noise to their comparison."""
        return self._hashed(fold)

    def _hashed(self, *names: object) -> int:
        text = json.dumps([self.seed, self.dataset, *names])
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])


def _texts(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _texts(item, str(name))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, key)
