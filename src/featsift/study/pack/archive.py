"""The archive: what goes into it, and under which names."""

import platform
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

from featsift.core.errors import InputError, require_known
from featsift.core.files import atomic, sha256_of
from featsift.io.places import RAW
from featsift.study.cache.libraries import describe
from featsift.study.cache.outputs import is_current
from featsift.study.pack.paths import Places
from featsift.study.pack.wheel import write_wheel
from featsift.study.parse import parse_config
from featsift.study.plan import Plan
from featsift.study.resolved import ResolvedStudy

README = """\
# The study {name}

It was run with Python {python} on {system}. To reproduce its scores, in this folder:

```sh
sha256sum --check SHA256SUMS
python -m venv .venv && . .venv/bin/activate
pip install --requirement requirements.txt
featsift run
cmp reports/{name}/scores.csv original/scores.csv
```

`featsift.yaml` describes the study, and `original/` holds its scores as they were packed. Public
data sets are downloaded and checked against their checksums. The run executes the code in this
folder, so read it first. On another kind of processor the last digits can differ, and with them
the order of features that nearly tie.
"""


def pack_study(configfile: Path, name: str | None, out: Path | None) -> Path:
    """Write the archive, and return its path."""
    written = _study_in(configfile, name)
    plan = Plan({"studies": [written]})
    (study,) = plan.studies
    report, out = Path("reports", study.name), out or Path(f"{study.name}.zip")
    if out.suffix.lower() != ".zip":
        raise InputError(f"--out needs the name of a .zip file; got {out}.")
    key = plan.job("export_scores", {"study": study.name}).key
    if not is_current(report / ".keys/scores", key):
        raise InputError(f"The scores of {study.name} are missing or out of date. Run it first.")

    jobs = plan.jobs_of(study.name)
    data = {path for job in jobs for path in job.files}
    code = {path: _import_name(path) for job in jobs for path in job.own_code}
    if out.exists() and any(out.samefile(path) for path in data):
        raise InputError(f"{out} is an input of the study, which is never overwritten.")
    places = Places(written, data, _supplied_files(study))
    copies = {places.of(path): path for path in data} | {name: path for path, name in code.items()}
    copies[Path("original/scores.csv")] = report / "scores.csv"

    with tempfile.TemporaryDirectory() as scratch, atomic(out) as draft:
        folder = Path(scratch, study.name)
        for place, source in copies.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / place)
        own_packages = {name.parts[0].partition(".")[0] for name in code.values()}
        pins = [*_pins(plan, study, own_packages), f"./{write_wheel(folder).name}"]
        about = {"name": study.name, "python": platform.python_version(), "system": sys.platform}
        config = {"studies": [places.rewritten(written)]}
        _write(
            folder / "featsift.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
        )
        _write(folder / "requirements.txt", "\n".join([*pins, ""]))
        _write(folder / "README.md", README.format(**about))
        _write(folder / "SHA256SUMS", _checksums(folder))
        shutil.move(shutil.make_archive(str(folder), "zip", scratch, study.name), draft)
    return out


def _study_in(configfile: Path, name: str | None) -> dict[str, Any]:
    try:
        config = yaml.safe_load(configfile.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{configfile}: {error}") from None
    names = [study.name for study in parse_config(config).studies]
    if name is None and len(names) > 1:
        raise InputError(f"Name the study to pack: {', '.join(names)}.")
    require_known("study", name or names[0], names)
    return config["studies"][names.index(name or names[0])]


def _supplied_files(study: ResolvedStudy) -> dict[Path, Path]:
    """The folder of each catalogue set that has no public copy, and where it will be looked for."""
    supplied = (Path(each.path) for each in study.datasets if each.path and each.files)
    return {path.parent: RAW for path in supplied}


def _import_name(source: Path) -> Path:
    """Where a module's file must lie to be imported under the same name."""
    roots = [
        Path(entry).absolute()
        for entry in sys.path
        if source.is_relative_to(Path(entry).absolute())
    ]
    outside_packages = next(p for p in source.parents if not (p / "__init__.py").exists())
    return source.relative_to(
        max(roots, key=lambda root: len(root.parts), default=outside_packages)
    )


def _pins(plan: Plan, study: ResolvedStudy, own_packages: set[str]) -> list[str]:
    """The exact version of each library, but for those whose source is packed."""
    libraries, ours = plan.code.libraries, describe("featsift")
    needed = libraries.with_requirements(ours.requires if ours else [])
    versions = {name: library.version for name, library in needed.items()}
    for code in plan.code.of_methods(study.methods):
        versions |= code.versions
    packed = {name for package in own_packages for name in libraries.providers(package)}
    return [f"{name}=={versions[name]}" for name in sorted(versions.keys() - packed)]


def _checksums(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return "".join(f"{sha256_of(path)}  {path.relative_to(folder).as_posix()}\n" for path in files)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
