"""How numbers and names read in tables, captions and sentences."""

import math
import re
import zlib
from collections.abc import Iterable

from featsift.evaluation.measures import MEASURES
from featsift.io.wording import counted, listed
from featsift.report.results import OPTIMISTIC, DatasetProfile, Study

MISSING = "–"
OWN_SIZE = "own size"


def title(measure: str) -> str:
    return MEASURES[measure].title


def direction(measure: str) -> int:
    """Return 1 if a higher score is better, and -1 if a lower one is."""
    return MEASURES[measure].sign


def which_is_better(measure: str) -> str:
    return f"{'Higher' if direction(measure) > 0 else 'Lower'} is better."


def size_label(percent: float) -> str:
    return f"{percent:.4g}%"


def at_size(size: str) -> str:
    if size == OWN_SIZE:
        return "at each selector's own size"
    if size.endswith("%"):
        return f"with {size} of the features"
    return f"with {counted(int(size), 'feature')}"


def size_range(study: Study) -> str:
    if study.percents:
        ends = [size_label(min(study.percents)), size_label(max(study.percents))]
        return f"{' to '.join(dict.fromkeys(ends))} of the features"
    if study.counts:
        low, high = min(study.counts), max(study.counts)
        return (f"{low:,} to " if low < high else "") + counted(high, "feature")
    return "their own sizes"


def over_sizes(study: Study) -> str:
    """Say which subsets the scores of the main tables are of."""
    n_sizes = len(set(study.percents or study.counts))
    if n_sizes == 0:
        return at_size(OWN_SIZE)
    text = f"with {size_range(study)}"
    if n_sizes > 1:
        text = f"averaged over {n_sizes} subset sizes from {size_range(study)}"
    narrowest = min(len(profile.feature_names) for profile in study.datasets)
    capped = narrowest < max(study.counts, default=0)
    return f"{text} (or all that a data set has)" if capped else text


def optimism_note(study: Study) -> str:
    """Return what to add to a caption, so that the warning goes wherever the table does."""
    if study.rank_on == "all-rows":
        return " The features were ranked on all rows, so the scores are optimistic."
    if set(study.optimistic) & set(study.methods):
        return f" {OPTIMISTIC}Optimistic: one ranking serves all folds."
    return ""


def tally(wins: int, ties: int, losses: int) -> str:
    return f"{wins}/{ties}/{losses}"


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:z.{decimals}f}" if math.isfinite(value) else MISSING


def score(value: float, spread: float = math.nan, decimals: int | None = None) -> str:
    """Show a score, by default to three or four significant digits, and its spread if any."""
    size = abs(value)
    if not math.isfinite(value):
        return MISSING
    if size >= 1e7 or (decimals is None and 0 < size < 1e-4):
        return f"{value:.2e}" + (f" ± {spread:.1e}" if math.isfinite(spread) else "")
    if decimals is None:
        digits = 4 if size >= 1 else 3
        decimals = max(0, digits - 1 - math.floor(math.log10(size))) if size > 0 else 3
    return fixed(value, decimals) + (f" ± {spread:.{decimals}f}" if math.isfinite(spread) else "")


def p_value(p: float) -> str:
    return "<0.0001" if p < 0.0001 else fixed(p, 4 if p < 0.1 else 2)


def p_equals(p: float) -> str:
    return "p < 0.0001" if p < 0.0001 else f"p = {p_value(p)}"


def signed_percent(share: float) -> str:
    return f"{share:+z.1%}" if math.isfinite(share) else MISSING


def in_prose(names: Iterable[str], most: int = 8) -> str:
    """List names as "a, b and c"."""
    return listed(names, most, show=str, last=" and ")


def profile_facts(profile: DatasetProfile) -> dict[str, str]:
    """Describe a data set. Those of one task all have the same keys."""
    n_targets = len(profile.target_names)
    facts = {
        "Rows": str(profile.n_rows),
        "Features": str(len(profile.feature_names)),
        "Nominal": str(profile.n_nominal),
        "Missing": f"{profile.missing_share:.1%}",
    }
    if profile.cardinality is None:
        return facts | {"Targets": str(n_targets)}
    return facts | {
        "Labels": str(n_targets),
        "Cardinality": fixed(profile.cardinality, 3),
        "Density": fixed(profile.cardinality / n_targets, 3),
        "Label sets": str(profile.n_label_sets),
    }


def slug(*names: str) -> str:
    """Return a file name that is safe in paths, URLs and LaTeX. Different names stay different."""
    text = "-".join(names)
    safe = re.sub(r"[^A-Za-z0-9_-]+", "-", text)[:80]
    return safe if safe == text else f"{safe.strip('-')}-{zlib.crc32(text.encode()):08x}"
