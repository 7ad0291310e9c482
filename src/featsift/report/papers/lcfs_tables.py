"""Tables III to VI of the LCFS paper, each beside what the paper prints."""

from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from featsift.evaluation.protocol import ALL_FEATURES
from featsift.evaluation.statistics import significance
from featsift.report.findings import Findings
from featsift.report.formats import Bold, Table, bold_if
from featsift.report.papers.claims import LEVELS
from featsift.report.tests import where
from featsift.report.wording import MISSING, direction, p_value, profile_facts, title

LEARNER = "BRkNN-b"
METHODS = ["IG-BR", "LS-X", "CS-A", "RS-A", "RS-X"]
MEASURES = ["f_measure", "hamming_loss", "accuracy", "micro_f"]
SMALL = ["10%", "20%", "30%", "40%"]
MARKS = {"as good": "★", "close": "☆", "worse": "0"}


class PaperComparison:
    """Our results in the shape of the paper's tables. Columns named paper_* are the paper's."""

    def __init__(self, findings: Findings, published: Path) -> None:
        self.findings, self.scores, self._published = findings, findings.scores, published
        self.datasets = self._read("datasets").set_index("dataset")

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Table IV: per measure and size, the best of the five methods and Friedman's test."""
        rows = []
        for measure in MEASURES:
            means = self.scores.by_size(LEARNER, measure)[METHODS].to_numpy()
            at_each_size = np.split(direction(measure) * means, len(self.scores.sizes))
            for size, merit in zip(self.scores.sizes, at_each_size, strict=True):
                average = significance.ranks(merit).mean(axis=0)
                best = [METHODS[place] for place in np.flatnonzero(average == average.min())]
                rows.append((measure, size, best, significance.friedman(merit).p))
        ours = pd.DataFrame(rows, columns=["measure", "size", "best", "p"])
        return self._beside(ours, "best-method", ["measure", "size"])

    @cached_property
    def against_igbr(self) -> pd.DataFrame:
        """Table V: RS-X against IG-BR."""
        ours = where(self.findings.tests_between("RS-X", "IG-BR"), learner=LEARNER)
        return self._beside(ours, "wilcoxon", ["measure", "size"])

    @cached_property
    def marks(self) -> pd.DataFrame:
        """Table VI: RS-X against all features, per data set, size and measure."""
        gains = {
            measure: self.scores.gain(LEARNER, measure, over=ALL_FEATURES)["RS-X"].to_dict()
            for measure in MEASURES
        }
        rows = [
            (dataset, size, measure, mark(gains[measure][size, dataset]))
            for dataset, size, measure in product(
                self.findings.study.dataset_names, SMALL, MEASURES
            )
        ]
        ours = pd.DataFrame(rows, columns=["dataset", "size", "measure", "mark"])
        return self._beside(ours, "against-all-features", ["dataset", "size", "measure"])

    def table_3(self) -> Table:
        keys = ["Rows", "Features", "Labels", "Cardinality", "Density", "Label sets"]
        rows, n_equal = [], 0
        for profile in self.findings.study.datasets:
            if profile.name in self.datasets.index:
                facts, paper = profile_facts(profile), self.datasets.loc[profile.name]
                pairs = [(facts[key], paper[key.lower().replace(" ", "_")]) for key in keys]
                cells = [a if a == b else Bold(f"{a} ({b})") for a, b in pairs]
                n_equal += sum(a == b for a, b in pairs)
                tuned = self.findings.records("neighbours_on_all_rows", dataset=profile.name)
                k = [paper["k"], MISSING if tuned is None else str(tuned["n_neighbors"].iloc[0])]
                rows.append([profile.name, paper["domain"], *cells, *k])
        return Table(
            "table-3-datasets",
            "Table III: the data sets",
            f"{n_equal} of {len(rows) * len(keys)} figures equal the paper's; any other has the"
            " paper's in brackets. Grid k is what the paper's grid picks here, by leave-one-out.",
            ["Data set", "Domain", *keys, "Paper's k", "Grid k"],
            rows,
            n_keys=2,
        )

    def table_4(self) -> Table:
        rows, n_equal = [], 0
        for measure, cells in self.ranks.groupby("measure", sort=False):
            agree = [p in ours for ours, p in zip(cells["best"], cells["paper_best"], strict=True)]
            n_equal += sum(agree)
            rows += [
                [title(measure), "here", *map(bold_if, agree, map(", ".join, cells["best"]))],
                [title(measure), "paper", *cells["paper_best"]],
                [title(measure), "Friedman p", *map(p_value, cells["p"])],
            ]
        return Table(
            "table-4-best-method",
            "Table IV: the method with the best average rank",
            f"Among the paper's five methods. Its choice is also best here, or tied for best, in"
            f" {n_equal} of {len(self.ranks)} cells (bold). Friedman's p is that of this study.",
            ["Measure", "", *self.ranks["size"].unique()],
            rows,
            n_keys=2,
        )

    def table_5(self) -> Table:
        rows = []
        for test in self.against_igbr.itertuples():
            level = next((alpha for alpha in LEVELS if test.p < alpha), None)
            winner = _significant("RS-X" if test.effect > 0 else "IG-BR", level)
            ours = [str(test.n), f"{test.effect:+z.2f}", p_value(test.p), p_value(test.p_holm)]
            paper = [test.paper_p, _significant(test.paper_winner, test.paper_alpha)]
            rows.append([title(test.measure), test.size, *ours, winner, *paper])
        return Table(
            "table-5-wilcoxon",
            "Table V: RS-X against IG-BR",
            "Exact two-sided Wilcoxon test. The effect is the rank-biserial correlation, positive"
            " if RS-X is better. A winner is named with the level that its raw p passes.",
            ["Measure", "Size", "n", "Effect", "p", "Holm p", "Winner", "Paper p", "Paper winner"],
            rows,
            n_keys=2,
        )

    def table_6(self) -> Table:
        marks = self.marks.assign(agrees=self.marks["mark"] == self.marks["paper_mark"])
        rows = []
        for dataset, cells in marks.groupby("dataset", sort=False):
            tally = f"{cells['agrees'].sum()} of {len(cells)}"
            for source, column, end in ("here", "mark", tally), ("paper", "paper_mark", ""):
                symbols = cells[column].map(MARKS).to_numpy().reshape(len(SMALL), -1)
                rows.append([dataset, source, *map("/".join, symbols), end])
        shares = marks.groupby("measure", sort=False)["agrees"].mean()
        by_measure = ", ".join(f"{title(measure)} {share:.0%}" for measure, share in shares.items())
        return Table(
            "table-6-against-all-features",
            "Table VI: RS-X against all features",
            f"Each cell gives {' / '.join(map(title, MEASURES))}: ★ at least as good as all"
            f" features, ☆ at most 5% worse, 0 otherwise. {marks['agrees'].sum()} of {len(marks)}"
            f" marks ({marks['agrees'].mean():.0%}) agree with the paper's: {by_measure}.",
            ["Data set", "", *SMALL, "Agree"],
            rows,
            n_keys=2,
        )

    def _read(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self._published / f"lcfs-{name}.csv", dtype=str, keep_default_na=False)

    def _beside(self, ours: pd.DataFrame, name: str, keys: list[str]) -> pd.DataFrame:
        paper = self._read(name).set_index(keys).add_prefix("paper_")
        return ours.merge(paper.reset_index(), on=keys)


def mark(gain: float) -> str:
    """Grade a relative gain over all features as Table VI does."""
    if gain >= 0:
        return "as good"
    return "close" if round(gain, 10) >= -0.05 else "worse"


def _significant(winner: str, level: object) -> str:
    return f"{winner} ({level})" if level else MISSING
