"""The scores of single fits, averaged into what the tables and figures show."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsift.evaluation.protocol import RANDOM
from featsift.numeric.ranking import DECIMALS
from featsift.report.results import Results, Study
from featsift.report.wording import OWN_SIZE, direction, size_label

ALL_SIZES = "all sizes"
MAX_GAIN = 1  # beyond this on one data set, a mean of relative gains says little of the others
KEYS = ["learner", "measure", "size", "dataset", "method"]


def sizes_of(study: Study) -> list[str]:
    """Name the subset sizes, from small to large."""
    percents = [size_label(percent) for percent in sorted(set(study.percents))]
    counts = [str(count) for count in sorted(set(study.counts))]
    return list(dict.fromkeys(percents or counts)) or [OWN_SIZE]


def overall_size(study: Study) -> str:
    """Name the scores that the main tables show: the mean over the sizes, or the only size."""
    sizes = sizes_of(study)
    return ALL_SIZES if len(sizes) > 1 else sizes[0]


def arrange(results: Results) -> pd.DataFrame:
    """Return the scores with `KEYS` as categories, so that all methods line up.

    A baseline that has no size is repeated at every size of its data set, and one that is its own
    learner under every learner.
    """
    study = results.study
    rows = results.scores.rename(columns={"selector": "method"})
    rows["value"] = rows["value"].where(np.isfinite(rows["value"]))
    rows["size"] = _size_of_rows(rows, study)
    sizeless = rows["method"].isin(set(study.baselines) - {RANDOM})
    ranked, baselines = rows[~sizeless], rows[sizeless]

    sizes = ranked[["dataset", "size"]].drop_duplicates()
    baselines = baselines.drop(columns="size").merge(sizes, on="dataset")
    trivial = baselines["method"].isin(study.trivial)
    repeated = [baselines[trivial].assign(learner=learner) for learner in study.learners]
    rows = pd.concat([ranked, baselines[~trivial], *repeated], ignore_index=True)
    for key, names in _axes(study).items():
        rows[key] = rows[key].astype("category").cat.set_categories(names)
    return rows


def average(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Return each method's mean, its deviation over the folds, and its mean number of features.

    Draws, and for `ALL_SIZES` the sizes, are averaged within each fold first.
    """
    by_fold = rows.groupby([*KEYS, "fold"])[["value", "n_features"]].mean().reset_index()
    if overall_size(study) == ALL_SIZES:
        others = ["learner", "measure", "dataset", "method", "fold"]
        overall = by_fold.groupby(others)[["value", "n_features"]].mean().reset_index()
        overall["size"] = pd.Series(ALL_SIZES, overall.index, by_fold["size"].dtype)
        by_fold = pd.concat([by_fold, overall])
    folds = by_fold.groupby(KEYS, observed=False)
    return folds.agg(
        mean=("value", "mean"), deviation=("value", "std"), n_features=("n_features", "mean")
    ).reset_index()


class Scores:
    """Slices of what `average` returns. Each has a column per method, and NaN for no score."""

    def __init__(self, averages: pd.DataFrame, study: Study) -> None:
        self.sizes, self.overall = sizes_of(study), overall_size(study)
        self._averages, self._study = averages, study

    def mean(self, learner: str, measure: str, size: str | None = None) -> pd.DataFrame:
        """Return a row per data set, at one size or else averaged over the sizes."""
        return self._means.loc[learner, measure, size or self.overall]

    def deviation(self, learner: str, measure: str, size: str | None = None) -> pd.DataFrame:
        return self._deviations.loc[learner, measure, size or self.overall]

    def merit(self, learner: str, measure: str, size: str | None = None) -> pd.DataFrame:
        """Return the mean, signed so that higher is better."""
        return direction(measure) * self.mean(learner, measure, size)

    def by_size(self, learner: str, measure: str) -> pd.DataFrame:
        """Return the means with a row per size and data set."""
        return self._at_each_size(self._means.loc[learner, measure])

    def on_dataset(self, learner: str, dataset: str) -> tuple[NDArray, NDArray]:
        """Return the means and deviations of the shown methods, by measure, size and method."""
        study = self._study
        shape = (
            len(study.learners),
            len(study.measures),
            -1,
            len(study.datasets),
            len(study.methods),
        )
        place = study.learners.index(learner), ..., study.dataset_names.index(dataset), slice(None)
        means, deviations = (table.reshape(shape)[place] for table in self._shown)
        return means, deviations

    def gain(self, learner: str, measure: str, over: str) -> pd.DataFrame:
        """Return each method's relative gain over one of them, per size and data set."""
        means = self.by_size(learner, measure)
        merit = direction(measure) * means.to_numpy()
        reference = merit[:, [means.columns.get_loc(over)]]
        return pd.DataFrame(relative_gain(merit, reference), means.index, means.columns)

    def bounded_gain(self, learner: str, measure: str) -> pd.DataFrame:
        """Return the gains over the reference; NaN for a method whose gain explodes somewhere."""
        gains = self.gain(learner, measure, self._study.reference)
        explodes = gains.groupby("dataset").mean().abs().max() > MAX_GAIN
        gains.loc[:, explodes] = np.nan
        return gains

    def subset_sizes(self, dataset: str) -> pd.Series:
        """Return the number of features at each size; NaN where the data set has too few."""
        counts = self.n_features[self._study.selectors[0]].to_numpy().reshape(len(self.sizes), -1)
        return pd.Series(counts[:, self._study.dataset_names.index(dataset)], self.sizes)

    @cached_property
    def n_features(self) -> pd.DataFrame:
        """The mean size of the subsets, with a row per size and data set."""
        wide = self._wide("n_features")
        return self._at_each_size(wide.loc[self._study.learners[0], self._study.measures[0]])

    @cached_property
    def _means(self) -> pd.DataFrame:
        return self._wide("mean")

    @cached_property
    def _deviations(self) -> pd.DataFrame:
        return self._wide("deviation")

    @cached_property
    def _shown(self) -> list[NDArray]:
        return [table[self._study.methods].to_numpy() for table in (self._means, self._deviations)]

    def _at_each_size(self, table: pd.DataFrame) -> pd.DataFrame:
        """Leave out the rows of `ALL_SIZES`, which come last."""
        return table.iloc[: len(self.sizes) * len(self._study.datasets)]

    def _wide(self, column: str) -> pd.DataFrame:
        methods = self._averages["method"].cat.categories.tolist()
        values = self._averages[column].to_numpy().reshape(-1, len(methods))
        return pd.DataFrame(values, self._rows, methods)

    @cached_property
    def _rows(self) -> pd.MultiIndex:
        """`average` gives a row to every combination of the keys, in their order."""
        n_methods = len(self._averages["method"].cat.categories)
        return pd.MultiIndex.from_frame(self._averages[KEYS[:-1]][::n_methods])


def relative_gain(merit: NDArray, reference: NDArray) -> NDArray:
    """Return the improvement as a share of the reference; NaN for any change from a score of 0."""
    difference = np.round(merit - reference, DECIMALS)
    scale = np.where(np.round(reference, DECIMALS) == 0, np.nan, np.abs(reference))
    return np.where(difference == 0, 0.0, difference / scale)


def _axes(study: Study) -> dict[str, Sequence[str]]:
    return {
        "learner": study.learners,
        "measure": study.measures,
        "size": list(dict.fromkeys([*sizes_of(study), overall_size(study)])),
        "dataset": study.dataset_names,
        "method": list(dict.fromkeys([*study.selectors, *study.baselines])),
    }


def _size_of_rows(rows: pd.DataFrame, study: Study) -> pd.Series | str:
    if study.percents:
        return rows["percent"].map({percent: size_label(percent) for percent in study.percents})
    if study.counts:  # a subset that the data set's width has capped goes with the next count
        edges = [0, *sorted(set(study.counts))]
        return pd.cut(rows["n_features"], edges, labels=sizes_of(study))
    return OWN_SIZE
