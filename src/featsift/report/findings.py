"""What the tables, figures and page share: a study's scores, tests and chosen subsets."""

from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from featsift.numeric.ranking import DECIMALS
from featsift.report.results import Results
from featsift.report.scores import Scores
from featsift.report.tests import AVERAGES, Significance, where
from featsift.report.wording import direction, tally


class Findings:
    """A study's results together with its tests. The first learner and measure lead."""

    def __init__(self, results: Results, tests: Path) -> None:
        self.results, self.study = results, results.study
        self.scores = Scores(pd.read_parquet(tests / AVERAGES), self.study)
        self.tests = Significance.load(tests)
        self.learner, self.measure = self.study.learners[0], self.study.measures[0]

    @cached_property
    def overall(self) -> Significance:
        """The tests on the scores averaged over the sizes."""
        tables = vars(self.tests).values()
        return Significance(*(where(table, size=self.scores.overall) for table in tables))

    def ranks(self, learner: str, measure: str) -> pd.Series:
        """Return the selectors' average ranks. They are NaN if the measure is undefined."""
        return self._ranks[learner, measure]

    @cached_property
    def tallies(self) -> dict[tuple[str, str, str], str]:
        """The wins, ties and losses of the first selector, by learner, measure and rival."""
        return {
            (test.learner, test.measure, test.rival): tally(test.wins, test.ties, test.losses)
            for tests in (self.overall.reference, self.overall.baselines)
            for test in tests.itertuples()
            if test.selector == self.study.reference
        }

    def merit_if_ranked(self, measure: str, means: np.ndarray) -> np.ndarray:
        """Sign the shown methods' scores so that higher is better. A baseline gets NaN."""
        is_ranked = [method in self.study.compared for method in self.study.methods]
        return np.where(is_ranked, direction(measure) * means, np.nan)

    def leaders(self, learner: str, measure: str) -> list[str]:
        """Return the selector with the best average rank, or all those that tie for it."""
        ranks = self.ranks(learner, measure)
        return ranks.index[ranks == ranks.min()].tolist()

    @cached_property
    def standing(self) -> list[str]:
        """The selectors from best to worst, by the leading learner and measure."""
        return self.ranks(self.learner, self.measure).sort_values(kind="stable").index.tolist()

    def tests_between(self, selector: str, rival: str) -> pd.DataFrame:
        """Return the tests of one pair at every size, turned so that a win is the `selector`'s."""
        pairwise = self.tests.pairwise
        if self.study.compared.index(selector) > self.study.compared.index(rival):
            return where(pairwise, selector=selector, rival=rival)
        turned = where(pairwise, selector=rival, rival=selector)
        swap = {"selector": "rival", "rival": "selector", "wins": "losses", "losses": "wins"}
        return turned.rename(columns=swap).assign(effect=-turned["effect"])

    def records(self, kind: str, **values: object) -> pd.DataFrame | None:
        """Return the records of one kind that have these values, or None if there are none."""
        if kind not in self.results.records:
            return None
        rows = self.results.records[kind]
        rows = where(rows, **values) if values else rows
        return None if rows.empty else rows

    @cached_property
    def _ranks(self) -> dict[tuple[str, str], pd.Series]:
        study, selectors = self.study, pd.Index(self.study.compared)
        known = {
            (row.learner, row.measure, row.selector): round(row.rank, DECIMALS)
            for row in self.overall.ranks.itertuples()
        }
        return {
            key: pd.Series([known.get((*key, name)) for name in study.compared], selectors, float)
            for key in product(study.learners, study.measures)
        }
