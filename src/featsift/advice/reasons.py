"""Why each column stays or goes."""

import numpy as np
import pandas as pd

from featsift.advice.comparison import Comparison
from featsift.advice.leaks import Leak
from featsift.advice.similarity import Twins
from featsift.advice.size_choice import chosen_shares
from featsift.advice.wording import digits_for
from featsift.io.wording import shown


def column_table(
    found: Comparison, names: list[str], repeats: Twins, copies: Twins, leaks: dict[int, Leak]
) -> pd.DataFrame:
    """A row for each column, best first. `names` are in that order too."""
    n_features = len(names)
    adds = np.full(n_features, np.nan)
    adds[: len(found.gains)] = found.gains
    digits = digits_for(found.scores)

    def reason(place: int) -> str:
        if found.order[place] in leaks:
            return f"gives {leaks[found.order[place]].target} away"
        if copies.places[place] >= 0:
            return f"copies {shown(names[copies.places[place]])}"
        if place >= found.size and repeats.places[place] >= 0:
            twin = shown(names[repeats.places[place]])
            return f"repeats {twin} (rank correlation {repeats.correlations[place]:.2f})"
        if place >= found.size:
            return "adds too little to the kept columns"
        if place >= found.n_needed:
            return "in reserve, since the folds disagree on the best columns"
        if place >= len(found.gains):
            return _as_one_of_several(found, place, digits)
        if adds[place] >= 10**-digits / 2:
            return "adds to the columns above it" if place else "the best start"
        return "adds little, but ranks above columns that add more"

    return pd.DataFrame(
        {
            "name": names,
            "kept": np.arange(n_features) < found.size,
            "adds": adds,
            "chosen_share": chosen_shares(found.fold_orders, found.size)[found.order],
            "repeats": pd.array([names[at] if at >= 0 else None for at in repeats.places], object),
            "reason": [reason(place) for place in range(n_features)],
        },
        index=pd.RangeIndex(1, n_features + 1, name="rank"),
    )


def _as_one_of_several(found: Comparison, place: int, digits: int) -> str:
    """Beyond the first columns, only the steps between sizes were scored."""
    step = int(np.searchsorted(found.sizes, place + 1))
    before, after = found.scores[:, step - 1 : step + 1].mean(axis=0)
    ranks = f"{found.sizes[step - 1] + 1:,} to {found.sizes[step]:,}"
    return f"ranks {ranks} take the score from {before:.{digits}f} to {after:.{digits}f}"
