"""Write the tables of `make compare` into docs/sift.md and docs/regression.md.

Only the text between <!-- name --> and <!-- /name --> is replaced. A selector's score on a data set
is its mean over the splits and sizes. Gains and ranks are then averaged over the data sets.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from write_results import PROJECT, fill

from featsift.evaluation.measures import MEASURES
from featsift.evaluation.protocol import ALL_FEATURES
from featsift.evaluation.statistics.significance import ranks, wilcoxon
from featsift.report.formats import Table, bold_if, to_markdown
from featsift.report.wording import signed_percent

UNSEEN = ["compare-unseen", "compare-unseen-large"]
TUNED = ["compare-tuned"]
PROTOCOLS = {"10% to 40%": "", "best 5 to 50": "-counts"}  # and the suffix of their studies' names
BASELINES = [ALL_FEATURES, "Random", "Mean"]
# ML-kNN predicts next to no rare label, so a relative gain in its F says nothing.
JUDGED_BY = [
    ("BRkNN-b", "f_measure"),
    ("BRkNN-b", "average_precision"),
    ("ML-kNN", "average_precision"),
    ("logistic", "f_measure"),
    ("logistic", "average_precision"),
]


class Scores:
    """The mean scores of some studies, taken together."""

    def __init__(self, reports: Path, studies: list[str]) -> None:
        paths = [reports / study / "scores.csv" for study in studies]
        if lacking := [str(path) for path in paths if not path.exists()]:
            sys.exit(f"There is no {lacking[0]}. Run `make compare` first.")
        rows = pd.concat(map(pd.read_csv, paths))
        self.learners = rows.learner[rows.selector == "FLS"].unique().tolist()
        self._means = rows.groupby(["learner", "measure", "dataset", "selector"]).value.mean()

    def means(self, learner: str, measure: str) -> pd.DataFrame:
        """Data sets by methods, the baselines included."""
        return self._means[learner, measure].unstack()

    def gains(self, learner: str, measure: str, reference: str = "IG-BR") -> pd.DataFrame:
        """Data sets by selectors. Positive is better than the reference."""
        means = self.means(learner, measure).drop(columns=BASELINES, errors="ignore")
        return MEASURES[measure].sign * (means.div(means[reference], axis="index") - 1)


def average_ranks(gains: pd.DataFrame) -> pd.Series:
    return pd.Series(ranks(gains).mean(axis=0), gains.columns)


def sift_against_the_best(reports: Path, studies: list[str], title: str) -> Table:
    def rows() -> Iterator[list[str]]:
        for protocol, suffix in PROTOCOLS.items():
            scores = Scores(reports, [study + suffix for study in studies])
            for learner, measure in JUDGED_BY:
                if learner in scores.learners:
                    gains = scores.gains(learner, measure)
                    yield [protocol, learner, MEASURES[measure].title, *sift_cells(gains)]

    return Table(
        "best",
        title,
        "The rivals are those with the best rank and with the greatest gain, in each row. "
        "p is Wilcoxon's, against the first of them, and is not adjusted.",
        [
            *("Features", "Learner", "Measure", "Sift's rank", "Rival's rank", "p"),
            *("Sift's gain", "Rival's gain", "Sift's least gain"),
        ],
        list(rows()),
        n_keys=3,
    )


def sift_cells(gains: pd.DataFrame) -> list[str]:
    rank, gain = average_ranks(gains), gains.mean()
    by_rank, by_gain = rank.drop("Sift").idxmin(), gain.drop("Sift").idxmax()
    return [
        bold_if(rank["Sift"] <= rank[by_rank], f"{rank['Sift']:.1f}"),
        f"{rank[by_rank]:.1f} {by_rank}",
        f"{wilcoxon(gains['Sift'] - gains[by_rank]).p.item():.3f}",
        bold_if(gain["Sift"] >= gain[by_gain], signed_percent(gain["Sift"])),
        f"{signed_percent(gain[by_gain])} {by_gain}",
        f"{signed_percent(gains['Sift'].min())} {gains['Sift'].idxmin()}",
    ]


def all_selectors(scores: Scores, measure: str, reference: str, title: str) -> Table:
    by_learner = {learner: scores.gains(learner, measure, reference) for learner in scores.learners}
    first = scores.learners[0]
    gain = by_learner[first].mean()
    rank = pd.DataFrame({learner: average_ranks(gains) for learner, gains in by_learner.items()})
    rows = []
    for selector, own in rank.sort_values(first).iterrows():
        cells = [bold_if(own[name] == rank[name].min(), f"{own[name]:.1f}") for name in rank]
        rows.append([str(selector), signed_percent(gain[selector]), *cells])
    return Table(
        "selectors",
        title,
        f"{MEASURES[measure].title} at 10% to 40% of the features. Gains are over {reference}.",
        ["Selector", f"Gain, {first}", *(f"Rank, {learner}" for learner in scores.learners)],
        rows,
    )


def each_dataset(scores: Scores) -> Table:
    methods = [ALL_FEATURES, "IG-BR", "FLS", "Sift"]
    means, gains = scores.means("BRkNN-b", "f_measure"), scores.gains("BRkNN-b", "f_measure")
    rows = [
        [name, *means.loc[name, methods].map("{:.3f}".format), signed_percent(gains["Sift"][name])]
        for name in means.index
    ]
    note = "F-measure under BRkNN-b, at 10% to 40% of the features."
    return Table("datasets", "Each unseen set", note, ["Data set", *methods, "Sift's gain"], rows)


def tables(reports: Path) -> dict[str, dict[str, Table]]:
    """For each page, the tables by the names of their marks."""
    unseen, regression = Scores(reports, UNSEEN), Scores(reports, ["compare-regression"])
    return {
        "sift.md": {
            "unseen": sift_against_the_best(reports, UNSEEN, "On the unseen sets"),
            "datasets": each_dataset(unseen),
            "selectors": all_selectors(unseen, "f_measure", "IG-BR", "All selectors, unseen sets"),
            "tuned": sift_against_the_best(reports, TUNED, "On the tuning sets"),
        },
        "regression.md": {
            "selectors": all_selectors(regression, "scaled_rmse", "PLSCF", "The eight selectors")
        },
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=PROJECT, help="the project's folder")
    root = parser.parse_args(arguments).root
    for name, of_page in tables(root / "reports").items():
        page = root / "docs" / name
        blocks = {mark: to_markdown(table).rstrip() for mark, table in of_page.items()}
        page.write_text(fill(page.read_text(encoding="utf-8"), blocks, name), encoding="utf-8")


if __name__ == "__main__":
    main()
