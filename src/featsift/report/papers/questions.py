"""What the wider studies ask: each paper's claims, as contrasts between two methods."""

from dataclasses import dataclass

from featsift.report.papers import lcfs, plscf
from featsift.report.papers.claims import lacking
from featsift.report.papers.contrasts import Contrast
from featsift.report.papers.lcfs_tables import LEARNER, MEASURES, METHODS, SMALL
from featsift.report.papers.margins import LABEL_MARGIN, SQUARED_ERROR_MARGIN
from featsift.report.results import Study
from featsift.report.wording import OWN_SIZE, title


@dataclass(frozen=True)
class Hypothesis:
    name: str  # of its table and figure
    statement: str
    contrasts: dict[str, Contrast]  # by their titles

    def lacking(self, study: Study) -> list[str]:
        needed = (part for contrast in self.contrasts.values() for part in contrast.parts)
        return lacking(study, needed, study.selectors)


@dataclass(frozen=True)
class WiderStudy:
    paper: str
    paper_datasets: list[str]
    margin: float
    questions: list[Hypothesis]  # the paper's main claim first
    limits: list[str]


def _on_labels(selector: str, rival: str, measure: str = "f_measure") -> Contrast:
    return Contrast(selector, rival, LEARNER, measure, tuple(SMALL))


def _pairs(*pairs: tuple[str, str]) -> dict[str, Contrast]:
    return {f"{selector} over {rival}": _on_labels(selector, rival) for selector, rival in pairs}


def _lower_error(measure: str, rival: str) -> Hypothesis:
    return Hypothesis(
        f"{measure}-{rival}",
        f"PLSCF's {plscf.ERRORS[measure]} error is lower than {rival}'s.",
        {
            f"Over {rival}, under {learner}": Contrast(
                "PLSCF", rival, learner, measure, (OWN_SIZE,)
            )
            for learner in plscf.LEARNERS
        },
    )


_LCFS = [
    Hypothesis(
        "RS-X",
        "With up to 40% of the features, RS-X gives a higher F-measure than IG-BR.",
        _pairs(("RS-X", "IG-BR")),
    ),
    Hypothesis(
        "other-measures",
        "RS-X beats IG-BR there in the paper's other measures too.",
        {title(measure): _on_labels("RS-X", "IG-BR", measure) for measure in MEASURES[1:]},
    ),
    Hypothesis(
        "best-setting",
        "RS-X is the best of the four ways to construct labels.",
        _pairs(*(("RS-X", setting) for setting in METHODS[1:-1])),
    ),
    Hypothesis(
        "General_B",
        "Classifiers on the selected features beat General_B.",
        _pairs(("IG-BR", "General_B"), ("RS-X", "General_B")),
    ),
    Hypothesis(
        "label-weights",
        "Weights on the labels, the paper's future work, give a higher F-measure.",
        _pairs(
            ("IG-BR dependent", "IG-BR"),
            ("IG-BR independent", "IG-BR"),
            ("RS-X dependent", "RS-X"),
            ("RS-X independent", "RS-X"),
        ),
    ),
]

WIDER_STUDIES = {
    "lcfs-wider": WiderStudy(
        lcfs.PAPER,
        lcfs.DATASETS,
        LABEL_MARGIN,
        _LCFS,
        ["The claims are about subsets of 10% to 40% of the features, scored with BRkNN-b."],
    ),
    "plscf-wider": WiderStudy(
        plscf.PAPER,
        plscf.DATASETS,
        SQUARED_ERROR_MARGIN,
        [_lower_error(measure, rival) for measure in plscf.ERRORS for rival in plscf.RIVALS],
        [plscf.OWN_OBJECTIVE],
    ),
}
