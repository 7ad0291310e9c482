"""What to expect of the kept columns on new rows."""

from typing import NamedTuple

import numpy as np

from featsift.advice.comparison import Comparison
from featsift.advice.question import Question
from featsift.advice.size_choice import CLEAR_LEAD, ROUNDING, standard_error, steady_error
from featsift.advice.trial import baseline_of
from featsift.core.errors import InputError
from featsift.core.prepared import Prepared
from featsift.evaluation.fold import Fold, Ranked
from featsift.evaluation.measures import Measure
from featsift.evaluation.predictions import Predictions
from featsift.evaluation.protocol import Seeds, Sizes
from featsift.evaluation.run import run_split
from featsift.evaluation.splits import Split

N_TEST_RESAMPLES = 100


class Estimate(NamedTuple):
    score: float
    standard_error: float
    all_features: float
    baseline: float
    beats_baseline: bool


def from_folds(found: Comparison, measure: Measure) -> Estimate:
    """The expected score is never above the table's row for the size."""
    scores, baseline = found.scores, found.baseline_scores
    place = found.sizes.index(found.size)
    lead = min(found.unbiased_lead, measure.sign * (scores[:, place] - baseline).mean())
    error_of_lead = steady_error(scores - baseline[:, None], place)
    return Estimate(
        score=float(baseline.mean() + measure.sign * lead),
        standard_error=float(standard_error(scores[:, place])),
        all_features=float(scores[:, -1].mean()),
        baseline=float(baseline.mean()),
        beats_baseline=_is_clear(lead, steady_error(scores, place), error_of_lead),
    )


def from_test_rows(
    data: Prepared, test: np.ndarray, found: Comparison, question: Question
) -> Estimate:
    """Fit on all other rows and score the test rows once. The error comes from resampling those."""
    groups, times = (data.aside.get(name or "") for name in (question.groups, question.time))
    fold = Fold(data, [Split(~test, test, groups, times)], 0, Seeds(question.seed))
    learner, trivial = fold.with_tuned_k(found.approach.learner), baseline_of(data)
    measure, n_features = question.measure, len(found.order)
    predictions = run_split(
        fold,
        Ranked(found.order, found.size),
        [learner, trivial],
        Sizes(counts=(found.size, n_features)),
        [measure.name],
        keep_predictions=True,
    ).predictions
    kept, baseline = predictions[learner.name, found.size], predictions[trivial.name, found.size]
    score, baseline_score = float(measure.function(kept)), float(measure.function(baseline))
    scores, baseline_scores = _resampled(kept, measure), _resampled(baseline, measure)
    defined = np.isfinite(scores) & np.isfinite(baseline_scores)
    if not np.isfinite(score) or np.count_nonzero(defined) < 2:
        raise InputError(f"{measure.title} is undefined on the test rows: their targets are alike.")
    error = float(scores[defined].std())
    error_of_lead = np.std(scores[defined] - baseline_scores[defined])
    return Estimate(
        score=score,
        standard_error=error,
        all_features=float(measure.function(predictions[learner.name, n_features])),
        baseline=baseline_score,
        beats_baseline=_is_clear(measure.sign * (score - baseline_score), error, error_of_lead),
    )


def _resampled(predictions: Predictions, measure: Measure) -> np.ndarray:
    """The scores of rows drawn with replacement. The draws are the same in every call."""
    n_rows = len(predictions.truth)
    draws = np.random.default_rng(0).integers(n_rows, size=(N_TEST_RESAMPLES, n_rows))
    return np.array([measure.function(predictions.of_rows(rows)) for rows in draws])


def _is_clear(lead: float, error_of_score: float, error_of_lead: float) -> bool:
    """Either error will do, so that a lead that is plain in the table is never denied."""
    return bool(lead > CLEAR_LEAD * min(error_of_score, error_of_lead) + ROUNDING)
