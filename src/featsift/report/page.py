"""A study's page: one file that needs no network and runs no script."""

import base64
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from featsift.report import summary
from featsift.report.findings import Findings
from featsift.report.formats import Bold
from featsift.report.papers.replication import replicate
from featsift.report.plots.plan import FigurePlan, plan_figures
from featsift.report.rendering import render
from featsift.report.results import DatasetProfile, Results
from featsift.report.tables import comparisons, datasets, main, settings
from featsift.report.tables.subsets import Chosen, chosen_subsets, leading_selector
from featsift.report.wording import in_prose, profile_facts

PICTURE_BYTES = 4_000_000  # of PNG files; with them as base64, a large study's page is under 10 MB


class Picture(NamedTuple):
    """A figure, ready to embed."""

    plan: FigurePlan
    base64: str | None  # None if the page has no room for it
    width: int  # in pixels
    height: int


def write_page(results: Results, tests: Path, published: Path, figures: Path, target: Path) -> None:
    """Write the page. In a report's folder, with `figures` and `tables`, it links their files."""
    findings, study = Findings(results, tests), results.study
    replication, chosen = replicate(findings, published), chosen_subsets(findings)
    folder = figures.resolve().parent
    in_report = figures.name == "figures" and (folder / "tables").is_dir()
    render(
        "study.html",
        target,
        study=study,
        scope=summary.scope(study),
        cautions=list(summary.cautions(study)),
        sentences=[*(replication.headline if replication else []), *summary.summarise(findings)],
        main_tables=list(main.main_tables(findings)),
        replication=replication,
        pictures=list(_pictures(findings, figures)),
        overview=list(comparisons.overview_tables(findings)),
        details=list(comparisons.detail_tables(findings)),
        power=summary.power_note(len(study.datasets)),
        draws=list(comparisons.draw_tables(findings)),
        settings=[*settings.sensitivity_tables(findings), *settings.tuning_tables(findings)],
        times=list(main.time_tables(findings)),
        about_data=[datasets.profile_table(study), *datasets.stability_tables(findings, chosen)],
        datasets=[_dataset(findings, profile, chosen) for profile in study.datasets],
        config=yaml.safe_dump(study.config, sort_keys=False, allow_unicode=True),
        linked=in_report and target.resolve().is_relative_to(folder),
        is_bold=lambda cell: isinstance(cell, Bold),
    )


def _pictures(findings: Findings, folder: Path) -> Iterator[Picture]:
    room = PICTURE_BYTES
    for plan in plan_figures(findings):
        png = (folder / f"{plan.name}.png").read_bytes()
        width, height = struct.unpack_from(">II", png, 16)  # where every PNG keeps them
        if len(png) > room:
            yield Picture(plan, None, width, height)
        else:
            room -= len(png)
            yield Picture(plan, base64.b64encode(png).decode(), width, height)


def _dataset(findings: Findings, profile: DatasetProfile, chosen: Chosen) -> dict[str, object]:
    facts = profile_facts(profile)
    if (tuned := findings.records("neighbours", dataset=profile.name)) is not None:
        ends = {tuned["n_neighbors"].min(), tuned["n_neighbors"].max()}
        facts["Neighbours"] = " to ".join(map(str, sorted(ends)))
    selector = leading_selector(findings, chosen[profile.name])
    top = chosen[profile.name][selector].order[:3].tolist() if selector else []
    return {
        "profile": profile,
        "facts": facts,
        "targets": in_prose(profile.target_names),
        "top": ", ".join(profile.feature_names[column] for column in top),
        "tables": list(datasets.tables_of(findings, profile, chosen, [findings.learner])),
    }
