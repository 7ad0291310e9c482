"""The commands and their options. Nothing heavy is imported before one runs."""

import atexit
import gc
import io
import os
import sys
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import typer

from featsift.core.errors import InputError

CONFIG = Path("featsift.yaml")

app = typer.Typer(
    help="Feature selection for classes, labels and numbers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(text: str, metavar: str, **more: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, **more)


@app.command()
def select(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="CSV, TSV, xlsx, Parquet, ARFF, libsvm or .mat.")],
    targets: Annotated[
        str | None, _option("What to predict: A,B or 'tag_*' or first:N or last:N.", "COLUMNS")
    ] = None,
    drop: Annotated[list[str] | None, _option("Columns to leave out.", "COLUMNS")] = None,
    task: Annotated[
        str | None, _option("binary, multiclass, multilabel or regression.", "TASK")
    ] = None,
    selector: Annotated[
        str | None, _option("A name such as FLS or Sift, or an import path.", "NAME")
    ] = None,
    keep: Annotated[
        str | None, _option("Fix the size: a count, or a share as 20%.", "SIZE")
    ] = None,
    out: Annotated[Path | None, _option("Write the kept columns and targets here.", "FILE")] = None,
    also: Annotated[list[str] | None, _option("Carry these into --out too.", "COLUMNS")] = None,
    report: Annotated[Path | None, _option("Write a self-contained page here.", "FILE")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    learner: Annotated[str | None, _option("The model that judges the subsets.", "NAME")] = None,
    measure: Annotated[str | None, _option("Replaces roc_auc, r2 or f_measure.", "NAME")] = None,
    folds: Annotated[int, _option("Folds of the cross-validation.", "N", min=3, max=20)] = 5,
    groups: Annotated[str | None, _option("Keep rows of one group together.", "COLUMN")] = None,
    time: Annotated[str | None, _option("Test only on later rows.", "COLUMN")] = None,
    test: Annotated[Path | None, _option("Score the answer on these rows.", "FILE")] = None,
    seed: Annotated[int, _option("For the folds and the selector.", "N")] = 0,
    labels: Annotated[Path | None, _option("The Mulan xml of an ARFF file.", "FILE")] = None,
    nominal: Annotated[list[str] | None, _option("Read these as categories.", "COLUMNS")] = None,
    numeric: Annotated[list[str] | None, _option("Keep these as numbers.", "COLUMNS")] = None,
    missing: Annotated[list[str] | None, _option("A marker of missing values.", "VALUE")] = None,
    columns: Annotated[str | None, _option("Names for a table with no header.", "A,B")] = None,
    sheet: Annotated[str | None, _option("The sheet of a workbook.", "NAME")] = None,
    decimal: Annotated[str | None, _option("The decimal sign, if in doubt.", "SIGN")] = None,
    encoding: Annotated[str | None, _option("If it is not UTF-8.", "NAME")] = None,
    tag_separator: Annotated[str | None, _option("What parts a cell's tags.", "SIGN")] = None,
) -> None:
    """Say which columns of a table to keep."""
    from featsift.study.resources import ONE_BLAS_THREAD

    os.environ.update(ONE_BLAS_THREAD)
    from featsift.cli.select import select_columns

    options = {name: value for name, value in context.params.items() if value not in (None, ())}
    del options["file"], options["json"]
    for name in options.keys() & {"drop", "nominal", "numeric", "also"}:
        if len(options[name]) == 1:  # it may be a list with commas
            options[name] = options[name][0]
    try:
        select_columns(file, options, json=json)
    except KeyboardInterrupt:
        os._exit(130)  # an ordinary exit would wait for the threads' folds to end


@app.command()
def init() -> None:
    """Write featsift.yaml, a study to start from."""
    if CONFIG.exists():
        raise InputError(f"{CONFIG} exists already, and was left as it is.")
    CONFIG.write_bytes((files("featsift.cli") / "starter.yaml").read_bytes())
    print(f"Wrote {CONFIG}. Name your data in it, then: featsift run")


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    options_metavar="[SNAKEMAKE'S ARGUMENTS]",
)
def run(context: typer.Context) -> None:
    """Run the studies of featsift.yaml in this folder or, if there is none, the two papers."""
    from featsift.cli.run import run_workflow

    run_workflow(context.args, CONFIG)


@app.command()
def pack(
    study: Annotated[str | None, typer.Argument(help="Needed if the config has several.")] = None,
    out: Annotated[Path | None, _option("By default STUDY.zip.", "FILE")] = None,
    configfile: Annotated[Path, _option("The config that was run.", "FILE")] = CONFIG,
) -> None:
    """Pack a finished study for a reviewer, with all that it takes to reproduce its scores."""
    from featsift.study.pack.archive import pack_study

    print(f"Wrote {pack_study(configfile, study, out)}")


def main() -> None:
    gc.set_threshold(100_000)  # each full collection walks all that the libraries have loaded
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a narrow encoding must not lose the answer
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        print(f"featsift: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        sys.exit("featsift: there is not enough memory for this data.")
