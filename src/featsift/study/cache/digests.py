"""Digests of values and files, and a memory for answers that are slow to work out."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from featsift.core.files import atomic, sha256_of
from featsift.study.project import PACKAGE

OF_THE_RUN = Path(".snakemake/featsift/memory.json")
OF_THE_INSTALLATION = PACKAGE / "__pycache__/memory.json"  # so that a new folder starts at once


def digest(value: Any) -> str:
    """Of anything made of JSON's types, dataclasses, and things that their text describes."""

    def plain(item: Any) -> Any:
        if not is_dataclass(item):
            return str(item)
        return {field.name: getattr(item, field.name) for field in fields(item)}

    return hashlib.sha256(json.dumps(value, default=plain).encode()).hexdigest()[:16]


def state_of(path: Path) -> list[int]:
    """What changes whenever a file is written. No tool can set the change time back."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


class Memory:
    """Keeps answers between runs. It only saves time: results never depend on it."""

    def __init__(self, file: Path) -> None:
        self._file, self._changed = file, False
        self._known: dict[str, list[Any]] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(self._file.read_bytes())

    def recall(self, question: str, state: Any, compute: Callable[[], Any]) -> Any:
        """Return the last answer if `state` is as it was then. Both are of JSON's types."""
        known_state, answer = self._known.get(question, (None, None))
        if known_state != state:
            answer = compute()
            self._known[question], self._changed = [state, answer], True
        return answer

    def of_file(self, path: Path) -> str:
        return self.recall(f"content of {path}", state_of(path), lambda: sha256_of(path))

    def of_files(self, folder: Path, pattern: str = "*") -> str:
        """A digest of the names and contents of the files below a folder, but Python's caches."""
        paths = (p for p in folder.rglob(pattern) if p.is_file() and "__pycache__" not in p.parts)
        return digest({str(path.relative_to(folder)): self.of_file(path) for path in sorted(paths)})

    def save(self) -> None:
        if self._changed:
            with suppress(OSError), atomic(self._file) as draft:
                draft.write_text(json.dumps(self._known), encoding="utf-8")
