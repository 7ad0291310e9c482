"""Holding a study against the paper that it repeats."""

from pathlib import Path

from featsift.report.findings import Findings
from featsift.report.papers import lcfs, plscf, wider
from featsift.report.papers.claims import Claim, Replication, lacking
from featsift.report.papers.questions import WIDER_STUDIES
from featsift.report.wording import in_prose


def replicate(findings: Findings, published: Path) -> Replication | None:
    """Return the verdicts and the paper's tables, or None if the study repeats no paper."""
    study = findings.study
    if study.paper is None:
        return None
    if study.paper in WIDER_STUDIES:
        return wider.replicate(findings.results)
    paper = {"lcfs": lcfs, "plscf": plscf}[study.paper]
    wanted = lacking(study, paper.NEEDS, study.compared)
    if len(study.datasets) < 2:
        wanted.append("a second data set")
    if not wanted:
        return paper.replicate(findings, published)
    reason = f"The study lacks {in_prose(wanted)}."
    claim = Claim("All of the paper's claims.", ["not testable"], reason)
    return Replication(
        paper.PAPER, ["The paper's claims are not testable.", reason], [claim], [], []
    )
