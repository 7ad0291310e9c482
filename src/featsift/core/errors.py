"""The error that users are meant to read."""

import difflib
import math
from collections.abc import Iterable
from numbers import Integral, Real


class InputError(ValueError):
    """A mistake in a file, a config or an argument. It is shown without a traceback."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence to append that names the near matches, or "" if there are none."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = difflib.get_close_matches(name.casefold(), by_folded)
    return f" Did you mean {' or '.join(repr(by_folded[n]) for n in near)}?" if near else ""


def require_choice(key: str, value: object, allowed: Iterable[object]) -> None:
    """Refuse a value that is not one of those allowed."""
    choices = list(allowed)
    if value not in choices:
        raise InputError(f"{key} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def require_count(key: str, value: object, least: int) -> None:
    """Refuse a value that is not a whole number from `least`."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{key} must be a whole number from {least}; got {value!r}.")


def require_positive(key: str, value: object, *, or_zero: bool = False) -> None:
    """Refuse a value that is not a finite number above 0."""
    if or_zero and value == 0:
        return
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        least = "from 0" if or_zero else "above 0"
        raise InputError(f"{key} must be a number {least}; got {value!r}.")


def require_known(
    key: str, name: str, allowed: Iterable[str], scope: str = "", otherwise: str = ""
) -> None:
    """Refuse a name that is not allowed for `scope`, with near matches and what else to do."""
    choices, where = list(allowed), f" for {scope}" if scope else ""
    if name not in choices:
        raise InputError(
            f"{key}: {name!r} is not known{where}.{did_you_mean(name, choices)} "
            f"Allowed: {', '.join(choices)}. {otherwise}".strip()
        )
