"""Writing a study's tables."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from featsift.report.findings import Findings
from featsift.report.formats import Table, to_csv, to_markdown, write_csv
from featsift.report.papers.replication import replicate
from featsift.report.results import Results
from featsift.report.tables import comparisons, datasets, main, settings
from featsift.report.tables.latex import to_latex
from featsift.report.tables.subsets import Chosen, chosen_subsets


def write_tables(results: Results, tests: Path, published: Path, folder: Path) -> None:
    """Write every table as CSV, Markdown and LaTeX, and the unrounded numbers as long CSVs."""
    findings = Findings(results, tests)
    chosen = chosen_subsets(findings)
    folder.mkdir(parents=True, exist_ok=True)
    for table in _tables(findings, chosen, published):
        latex = to_latex(table, results.study.name)
        for suffix, text in ("csv", to_csv(table)), ("md", to_markdown(table)), ("tex", latex):
            (folder / f"{table.name}.{suffix}").write_text(text, encoding="utf-8")
    long_tables = vars(findings.tests) | {"features": _frequencies(findings, chosen)}
    for name, frame in long_tables.items():
        if not frame.empty:
            write_csv(frame, folder / f"all-{name}.csv")


def _tables(findings: Findings, chosen: Chosen, published: Path) -> Iterator[Table]:
    yield from main.main_tables(findings)
    yield from main.time_tables(findings)
    if replication := replicate(findings, published):
        yield replication.verdict_table()
        yield from replication.tables
    yield from comparisons.overview_tables(findings)
    yield from comparisons.detail_tables(findings)
    yield from comparisons.draw_tables(findings)
    yield from settings.sensitivity_tables(findings)
    yield from settings.tuning_tables(findings)
    yield datasets.profile_table(findings.study)
    yield from datasets.stability_tables(findings, chosen)
    for profile in findings.study.datasets:
        yield from datasets.tables_of(findings, profile, chosen, findings.study.learners)


def _frequencies(findings: Findings, chosen: Chosen) -> pd.DataFrame:
    rows = []
    for profile in findings.study.datasets:
        for selector, subsets in chosen[profile.name].items():
            for column in subsets.order[: np.count_nonzero(subsets.frequency)].tolist():
                feature, frequency = profile.feature_names[column], subsets.frequency[column]
                rows.append((profile.name, selector, subsets.size, feature, frequency))
    return pd.DataFrame(rows, columns=["dataset", "selector", "size", "feature", "frequency"])
