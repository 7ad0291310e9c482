"""Numbers and names as the answer shows them."""

import numpy as np

from featsift.io.wording import listed

LEARNERS_IN_WORDS = {
    "quick-trees": "boosted trees",
    "trees": "boosted trees",
    "logistic": "logistic regression",
    "PLS-cv": "a linear model (PLS)",
    "BRkNN-b": "nearest neighbours (BRkNN-b)",
}


def learner_in_words(name: str) -> str:
    return LEARNERS_IN_WORDS.get(name, name)


def digits_for(scores: np.ndarray) -> int:
    """The decimals that suit a measure: 3 for most, fewer for prices, more for tiny errors."""
    typical = np.median(abs(scores))
    if typical == 0 or 0.01 <= abs(scores).max() < 10:
        return 3
    return int(np.clip(3 - np.floor(np.log10(typical)), 0, 15))


def printable(name: str) -> str:
    """A name with no control characters, which a terminal would obey."""
    return name if name.isprintable() else repr(name)


def names_in_a_row(names: list[str], most: int) -> str:
    return listed(names, most, show=printable)
