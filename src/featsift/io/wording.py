"""Users' names and values in messages."""

from collections.abc import Callable, Iterable


def shown(value: object) -> str:
    """Quote a user's value for a message, cut short if it is long."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(
    names: Iterable[str], most: int = 8, *, show: Callable[[str], str] = shown, last: str = ", "
) -> str:
    """Show the first names in a message, and count the rest. `last` stands before the last."""
    every = list(names)
    texts = [show(name) for name in every[:most]]
    if len(every) > most:
        return f"{', '.join(texts)} and {len(every) - most:,} more"
    if len(texts) > 1:
        return ", ".join(texts[:-1]) + last + texts[-1]
    return "".join(texts)


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "2 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
