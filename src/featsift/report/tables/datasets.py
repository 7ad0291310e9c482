"""Tables about the data sets, and about each one."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from featsift.io.wording import counted
from featsift.report.findings import Findings
from featsift.report.formats import Table, mark_best
from featsift.report.results import DatasetProfile, Study
from featsift.report.tables.subsets import Chosen, Subsets, leading_selector
from featsift.report.wording import (
    MISSING,
    OWN_SIZE,
    at_size,
    fixed,
    profile_facts,
    score,
    slug,
    title,
)

_MAX_FEATURES = 20
_MAX_PAIRS = 8
_MAX_SIZES = 10


def profile_table(study: Study) -> Table:
    facts = [profile_facts(profile) for profile in study.datasets]
    columns = list(dict.fromkeys(key for row in facts for key in row))
    note = "As prepared for the study."
    if "Cardinality" in columns:
        note += " Cardinality is the mean number of labels per row, and density its share of all."
    rows = []
    for profile, row in zip(study.datasets, facts, strict=True):
        name = study.label(profile.name) + (" (synthetic)" if profile.synthetic else "")
        rows.append([name, *(row.get(column, MISSING) for column in columns)])
    return Table("datasets", "The data sets", note, ["Data set", *columns], rows)


def stability_tables(findings: Findings, chosen: Chosen) -> Iterator[Table]:
    study, rows = findings.study, []
    stability = [subsets.stability for each in chosen.values() for subsets in each.values()]
    if not np.isfinite(stability).any():
        return
    for dataset, by_selector in chosen.items():
        size = next(iter(by_selector.values())).size
        values = [fixed(subsets.stability) for subsets in by_selector.values()]
        rows.append([study.label(dataset), size, *values])
    at_which_size = at_size(size) if size == OWN_SIZE else "at each data set's middle size"
    yield Table(
        "stability",
        "Stability across folds",
        f"Nogueira's measure, {at_which_size}: 1 if every fold chose the same features, about 0"
        " for random choices. It is undefined if all features are always kept.",
        ["Data set", "Size", *map(study.label, by_selector)],
        rows,
        n_keys=2,
    )


def tables_of(
    findings: Findings, profile: DatasetProfile, chosen: Chosen, learners: list[str]
) -> Iterator[Table]:
    yield from feature_tables(findings, profile, chosen[profile.name])
    yield from _pair_tables(findings, profile)
    yield from (_score_table(findings, profile.name, learner) for learner in learners)


def feature_tables(
    findings: Findings, profile: DatasetProfile, chosen: dict[str, Subsets]
) -> Iterator[Table]:
    """The best selector's top features, and how often each selector chose them."""
    study, selector = findings.study, leading_selector(findings, chosen)
    if selector is None:
        return
    best, frequencies = chosen[selector], [subsets.frequency for subsets in chosen.values()]
    ever_chosen = np.any(frequencies, axis=0)
    top = best.order[ever_chosen[best.order]][:_MAX_FEATURES]
    yield Table(
        slug("features", profile.name),
        f"Features chosen on {study.label(profile.name)}",
        f"The share of folds that chose each feature, {at_size(best.size)}. Up to {_MAX_FEATURES}"
        f" are listed, in the order of {study.label(selector)}, which keeps"
        f" {round(best.n_features, 1):g} of {len(profile.feature_names):,}.",
        ["Feature", *map(study.label, chosen)],
        [[profile.feature_names[c], *(f"{share[c]:.0%}" for share in frequencies)] for c in top],
    )


def _pair_tables(findings: Findings, profile: DatasetProfile) -> Iterator[Table]:
    study, pairs, rows = findings.study, findings.records("pairs", dataset=profile.name), []
    if pairs is None:
        return
    for selector, built in pairs.groupby("selector", sort=False):
        if selector not in study.compared:
            continue
        n_fits = len(set(zip(built["draw"].tolist(), built["fold"].tolist(), strict=True)))
        columns = [built[name].tolist() for name in ("first", "operator", "second")]
        counts = Counter(zip(*columns, strict=True))
        for (first, operator, second), n in counts.most_common(_MAX_PAIRS):
            pair = [profile.target_names[first], operator, profile.target_names[second]]
            rows.append([study.label(selector), *pair, f"{n / n_fits:.0%}"])
    if rows:
        yield Table(
            slug("label-pairs", profile.name),
            f"Labels that LCFS built on {study.label(profile.name)}",
            f"Up to {counted(_MAX_PAIRS, 'pair')} per selector, with the share of folds and draws"
            " that built each.",
            ["Selector", "Label", "Operator", "With", "Built in"],
            rows,
            n_keys=4,
        )


def _score_table(findings: Findings, dataset: str, learner: str) -> Table:
    study = findings.study
    means, deviations = findings.scores.on_dataset(learner, dataset)
    sizes = findings.scores.subset_sizes(dataset).dropna().index.tolist()
    steps = np.linspace(0, len(sizes) - 1, min(len(sizes), _MAX_SIZES))
    listed, rows = [round(step) for step in steps], []
    for measure, mean, deviation in zip(study.measures, means, deviations, strict=True):
        for size in listed:
            cells = map(score, mean[size].tolist(), deviation[size].tolist())
            merit = findings.merit_if_ranked(measure, mean[size])
            rows.append([title(measure), sizes[size], *mark_best(cells, merit)])
    note = f"Mean ± standard deviation, by {study.split}."
    if len(listed) < len(sizes):
        note += f" {len(listed)} of the {len(sizes)} sizes are listed."
    return Table(
        slug("scores", dataset, learner),
        f"Scores on {study.label(dataset)} under {study.label(learner)}",
        note,
        ["Measure", "Size", *map(study.label, study.methods)],
        rows,
        n_keys=2,
    )
