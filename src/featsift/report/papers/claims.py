"""A paper's claims, and the verdicts on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from featsift.report.formats import Table
from featsift.report.results import Study
from featsift.report.scores import sizes_of
from featsift.report.wording import in_prose

Verdict = Literal[
    "held",
    "contradicted",
    "inconclusive",
    "not testable",
    "no practical difference",  # this and the next two need the size of the effect
    "no practical gain",
    "mixed",
]
LEVELS = (0.05, 0.1)


@dataclass(frozen=True)
class Claim:
    statement: str
    verdicts: list[Verdict]  # one per level, or just one if no test is involved
    evidence: str
    rule: str = ""

    @property
    def verdict(self) -> str:
        if len(set(self.verdicts)) == 1:
            return self.verdicts[0]
        return ", ".join(f"{v} at {a}" for v, a in zip(self.verdicts, LEVELS, strict=True))


@dataclass(frozen=True)
class Replication:
    """A study held against its paper. The first claim is the paper's main one."""

    paper: str
    headline: list[str]  # the main verdict, and its evidence
    claims: list[Claim]
    limits: list[str]
    tables: list[Table]
    method: str = f"Tests use the raw p at {LEVELS[0]} and at {LEVELS[1]}."

    def verdict_table(self) -> Table:
        return Table(
            "verdicts",
            "The paper's claims",
            f"{self.paper}. {self.method}",
            ["Claim", "Verdict", "Evidence"],
            [[claim.statement, claim.verdict, claim.evidence] for claim in self.claims],
            prose=True,
        )


def decide(*, held: object, contradicted: object) -> Verdict:
    if held:
        return "held"
    return "contradicted" if contradicted else "inconclusive"


def absence_claims(study: Study) -> list[Claim]:
    if not study.absent:
        return []
    statement = f"The results on {in_prose(study.absent)}."
    return [Claim(statement, ["not testable"], "The data is not public and was not supplied.")]


def lacking(study: Study, needed: Iterable[str], methods: Iterable[str]) -> list[str]:
    """Return the needed methods, learners, measures and sizes that the study does not have.

    Besides the baselines, only `methods` count.
    """
    present = {*methods, *study.baselines, *study.learners, *study.measures, *sizes_of(study)}
    return [part for part in dict.fromkeys(needed) if part not in present]


def coverage(study: Study, paper_datasets: list[str]) -> str:
    """Say how many of the paper's data sets the study has."""
    names = [profile.name for profile in study.datasets]
    left_out = [name for name in paper_datasets if name not in names]
    extra = [name for name in names if name not in paper_datasets]
    text = f"The study has {len(names) - len(extra)} of the paper's {len(paper_datasets)} data sets"
    if left_out:
        text += f" (not {in_prose(left_out)})"
    if extra:
        text += f", and also {in_prose(extra)}"
    return f"{text}."
