"""From a data set to the answer."""

import numpy as np

from featsift.advice.answer import Answer, TableFacts
from featsift.advice.cleaning import cleaned, sampled
from featsift.advice.comparison import Comparison, compare
from featsift.advice.estimate import from_folds, from_test_rows
from featsift.advice.folds import splits_for
from featsift.advice.leaks import leaks_of_one_target, leaks_of_several_targets
from featsift.advice.question import Question
from featsift.advice.reasons import column_table
from featsift.advice.similarity import Twins, feature_ranks, find_twins
from featsift.advice.size_choice import standard_error
from featsift.advice.trial import Progress, Trial
from featsift.core.dataset import Dataset
from featsift.core.errors import InputError
from featsift.core.prepared import Prepared
from featsift.io.wording import listed, shown

MOST_NAMED = 6  # of the leaks, and of the copies


def advise(dataset: Dataset, facts: TableFacts, question: Question, progress: Progress) -> Answer:
    """Rank the columns, choose how many to keep, and check the table."""
    training = ~dataset.aside["is_test"] if question.tested else np.ones(len(dataset.Y), bool)
    everything, cleaning_notes = cleaned(dataset, training)
    data, test = everything, np.zeros(len(everything.Y), bool)
    if question.tested:
        test = _test_rows(everything)
        data = everything.of_rows(~test)
    data, sampling_notes = sampled(data)
    splits, description = splits_for(data, question)
    methods = [method for approach in question.approaches for method in approach]
    trial = Trial(data, splits, question.seed, methods, progress)

    found = compare(trial, question)
    if question.tested:
        estimate = from_test_rows(everything, test, found, question)
    else:
        estimate = from_folds(found, question.measure)
    ranks = feature_ranks(data)
    if trial.has_one_target:
        learners = [approach.learner for approach in question.approaches]
        leaks = leaks_of_one_target(trial, learners, int(found.order[0]))
    else:
        leaks = leaks_of_several_targets(data, ranks, dataset.target_names)
    names = [dataset.feature_names[column] for column in found.order]
    repeats, copies = find_twins(ranks, found.order, found.size)

    notes = [*dataset.notes, *cleaning_notes, *sampling_notes]
    notes += [
        f"{shown(dataset.feature_names[column])} alone gives {leak.target} away ({leak.evidence}). "
        "If it is not known before the target is, drop it and run again."
        for column, leak in list(leaks.items())[:MOST_NAMED]
    ]
    notes += _on_copies(copies, names, found.order)
    if estimate.beats_baseline and _random_does_as_well(found, question):
        notes.append(
            f"Random columns do as well as the best {found.size:,}: it hardly matters which of "
            "them are kept."
        )
    columns = column_table(found, names, repeats, copies, leaks)
    return Answer(facts, question, description, found, estimate, columns, notes)


def _test_rows(data: Prepared) -> np.ndarray:
    test = data.aside["is_test"] == 1
    if not test.any():
        raise InputError("No test row is left: each lacks a target or copies a training row.")
    return test


def _on_copies(copies: Twins, names: list[str], order: np.ndarray) -> list[str]:
    """The column that stands later in the table is called the copy."""
    pairs = [
        sorted([place, copies.places[place]], key=lambda at: order[at])
        for place in np.flatnonzero(copies.places >= 0)
    ]
    if not pairs:
        return []
    copying = (f"{shown(names[copy])} copies {shown(names[first])}" for first, copy in pairs)
    return [
        f"{listed(copying, MOST_NAMED, show=str)}, exactly or nearly, perhaps on another scale."
    ]


def _random_does_as_well(found: Comparison, question: Question) -> bool:
    place = found.sizes.index(found.size)
    scores, at_random = found.scores[:, place], found.random_scores[:, place]
    lead = question.measure.sign * (scores - at_random).mean()
    return found.size < len(found.order) and lead <= standard_error(scores) / 2
