"""Judging a paper's claims by the size of the effect, on data that the paper did not use."""

from collections.abc import Iterator
from dataclasses import dataclass

from featsift.io.wording import counted
from featsift.report.formats import Table, bold_if
from featsift.report.papers import margins
from featsift.report.papers.claims import Claim, Replication, Verdict
from featsift.report.papers.contrasts import (
    ALL,
    GROUPS,
    NEW,
    NEW_FAMILIES,
    Contrasts,
    Group,
    Outcome,
    with_interval,
)
from featsift.report.papers.questions import WIDER_STUDIES, Hypothesis
from featsift.report.results import Results, Study
from featsift.report.wording import in_prose, p_value, slug, tally

HOW_TO_READ = (
    "A gain is the relative improvement in the score on a typical data set (Hodges and Lehmann's"
    " estimate), with its 95% confidence interval. By family, the sets of one source count as"
    " one."
)


@dataclass(frozen=True)
class ClaimResult:
    question: Hypothesis
    outcomes: dict[str, Outcome]  # by the titles of the contrasts
    margin: float

    def verdict(self, group: Group = NEW) -> Verdict:
        effects = (outcome.effect(group) for outcome in self.outcomes.values())
        return margins.combine(margins.judge(effect, self.margin) for effect in effects)


def answerable(study: Study) -> list[Hypothesis]:
    """Return the questions that a study has all it needs for; none unless it is a wider one."""
    if study.paper not in WIDER_STUDIES:
        return []
    questions = WIDER_STUDIES[study.paper].questions
    return [question for question in questions if not question.lacking(study)]


def contrasts_of(results: Results) -> Contrasts:
    return Contrasts(results, WIDER_STUDIES[str(results.study.paper)].paper_datasets)


def answer(results: Results, questions: list[Hypothesis]) -> dict[str, ClaimResult]:
    """Return the answers by the questions' names."""
    contrasts, margin = contrasts_of(results), WIDER_STUDIES[str(results.study.paper)].margin
    answers = {}
    for question in questions:
        outcomes = {title: contrasts.measure(each) for title, each in question.contrasts.items()}
        answers[question.name] = ClaimResult(question, outcomes, margin)
    return answers


def replicate(results: Results) -> Replication:
    study = results.study
    wider, answers = WIDER_STUDIES[str(study.paper)], answer(results, answerable(study))
    claims = [
        _claim(answers[question.name]) if question.name in answers else _untested(question, study)
        for question in wider.questions
    ]
    return Replication(
        wider.paper,
        _headline(claims),
        claims,
        [*_families(study), *wider.limits],
        [_effect_table(each) for each in answers.values()],
        f"{HOW_TO_READ} {margins.rule(wider.margin)}",
    )


def _headline(claims: list[Claim]) -> list[str]:
    main, *others = (f"“{claim.statement}” Verdict: {claim.verdict}." for claim in claims)
    return [
        main,
        claims[0].evidence,
        " ".join(others),
        "Those verdicts go by the size of the effect on the new data sets. The lines below are"
        " about all data sets and sizes, and a difference there can be significant but tiny.",
    ]


def _claim(answer: ClaimResult) -> Claim:
    sentences = []
    for title, outcome in answer.outcomes.items():
        by_set, by_family = outcome.effect(NEW), outcome.effect(NEW_FAMILIES)
        sentences.append(
            f"{title}: {with_interval(by_set)} on {counted(by_set.n, 'new data set')}, and"
            f" {with_interval(by_family)} by family."
        )
    sentences.append(
        f"The verdict by family: {answer.verdict(NEW_FAMILIES)}."
        f" With the paper's sets too: {answer.verdict(ALL)}."
    )
    return Claim(answer.question.statement, [answer.verdict()], " ".join(sentences))


def _untested(question: Hypothesis, study: Study) -> Claim:
    reason = f"The study lacks {in_prose(question.lacking(study))}."
    return Claim(question.statement, ["not testable"], reason)


def _families(study: Study) -> Iterator[str]:
    families: dict[str, list[str]] = {}
    for profile in study.datasets:
        if profile.family:
            families.setdefault(profile.family, []).append(profile.name)
    if related := [in_prose(names) for names in families.values() if len(names) > 1]:
        yield f"Sets from one source are not independent. The families are: {'; '.join(related)}."


def _effect_table(answer: ClaimResult) -> Table:
    rows = []
    for title, outcome in answer.outcomes.items():
        for group in GROUPS:
            effect = outcome.effect(group)
            if effect.n == 0:
                continue
            test = outcome.test(group)
            rows.append(
                [
                    title,
                    group.title,
                    str(effect.n),
                    bold_if(group == NEW, with_interval(effect)),
                    with_interval(outcome.mean(group)),
                    tally(test.wins[0], test.ties[0], test.losses[0]),
                    p_value(test.p[0]),
                    bold_if(group == NEW, margins.judge(effect, answer.margin)),
                ]
            )
    return Table(
        slug("effects", answer.question.name),
        answer.question.statement.removesuffix("."),
        f"{HOW_TO_READ} The mean is geometric, with Student's interval. The p is Wilcoxon's.",
        ["Comparison", "Data sets", "n", "Gain", "Mean gain", "Wins/ties/losses", "p", "Verdict"],
        rows,
        n_keys=2,
    )
