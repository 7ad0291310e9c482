"""Write scores.csv, with every score of every fold."""

from pathlib import Path

from featsift.report.formats import write_csv
from featsift.report.results import Results


def run(summary: Path, scores: Path) -> None:
    table = Results.load(summary).scores
    percents = {percent: f"{percent:.15g}" for percent in table.percent.dropna().unique()}
    write_csv(table.assign(percent=table.percent.map(percents)), scores)
