"""`select` beside other libraries' selections, judged by LightGBM on rows that none of them saw.

Usage, in scripts/ and with the extra `peers` installed:
    python -m benchmarks.select DATA CACHE [tuning] [further] [unseen] [scale]

DATA holds the folders wider/ and more/. CACHE keeps the scores of the peers' slow rankings.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import featsift as fs
from benchmarks.select_peers import PEERS, SIZES, by_rfecv, peer_results
from benchmarks.select_tables import FURTHER, TUNING, UNSEEN, HoldOut, hold_outs

GROUPS = {"tuning": TUNING, "further": FURTHER, "unseen": UNSEEN}
GENERATED = {  # rows, columns, and the levels of a further category
    "200 x 20,000": (200, 20_000, 0),
    "6,000 x 20": (6000, 20, 0),
    "the same and a category of 3,000 levels": (6000, 20, 3000),
    "200,000 x 100": (200_000, 100, 0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("parts", nargs="*", default=[*GROUPS, "scale"])
    arguments = parser.parse_args()
    threadpool_limits(1)
    for task in "binary", "regression":
        timed_select(*generated(100, 5, 0, task))  # compiles
    for part in arguments.parts:
        if part == "scale":
            print_scale()
        else:
            print_quality(part, arguments.data, arguments.cache)


def print_quality(group: str, data: Path, cache: Path) -> None:
    """A loss is the held-out score of all columns less that of a subset."""
    rows = [
        judged(part, peer_results(part, cache))
        for file in GROUPS[group]
        for part in hold_outs(data, file)
    ]
    table = pd.DataFrame(rows).groupby("table", sort=False).mean()
    table.loc[f"mean, {group}"] = means = table.mean()
    print(table.round(3).to_string())
    ratios = {
        "columns to RFECV's": means["kept"] / means["RFECV kept"],
        "seconds to RFECV's": means["seconds"] / means["RFECV's seconds"],
        "loss of the best few to the best peer's": means["best few"] / means[list(PEERS)].min(),
    }
    print(pd.Series(ratios).round(2).to_string(), flush=True)


def judged(part: HoldOut, peers: dict[str, Any]) -> dict[str, Any]:
    categories = dict.fromkeys(np.flatnonzero(part.categorical), "category")
    X, y = pd.DataFrame(part.X[part.train]).astype(categories), part.y[part.train]
    task = "regression" if part.regression else "multiclass" if y.max() > 1 else "binary"
    answer, seconds = timed_select(X, y, task)
    order, everything, rfecv = np.array(answer.ranking, int), peers["all"], by_rfecv(part)
    return {
        "table": part.name,
        "loss": everything - part.score(order[: len(answer.selected)]),
        "RFECV's loss": everything - rfecv["score"],
        "kept": len(answer.selected),
        "RFECV kept": rfecv["size"],
        "seconds": seconds,
        "RFECV's seconds": rfecv["seconds"],
        "best few": everything - np.mean([part.score(order[:size]) for size in SIZES]),
        **{name: everything - np.mean(peers[name]) for name in PEERS},
    }


def print_scale() -> None:
    for name, shape in GENERATED.items():
        for task in "binary", "regression":
            with ProcessPoolExecutor(1) as pool:  # so that each has its own peak of memory
                print(f"{name}, {task}: {pool.submit(cost, shape, task).result()}", flush=True)


def cost(shape: tuple[int, int, int], task: str) -> str:
    answer, seconds = timed_select(*generated(*shape, task))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{seconds:.1f} CPU s, {megabytes:,.0f} MB, keeps {answer.selected[:8]}"


def generated(
    n_rows: int, n_columns: int, n_levels: int, task: str
) -> tuple[pd.DataFrame, np.ndarray, str]:
    """The target follows from the first four columns."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n_rows, n_columns))
    y = 2 * X[:, 0] + X[:, 1] + X[:, 2] * X[:, 3] + random.normal(size=n_rows)
    table = pd.DataFrame(X, copy=False).add_prefix("x")
    if n_levels:
        table["shop"] = [f"s{level}" for level in random.permutation(n_rows) % n_levels]
    return table, y if task == "regression" else y > 0, task


def timed_select(X: pd.DataFrame, y: np.ndarray, task: str) -> tuple[fs.Answer, float]:
    start = time.process_time()
    return fs.select(X, y, task=task), time.process_time() - start


if __name__ == "__main__":
    main()
