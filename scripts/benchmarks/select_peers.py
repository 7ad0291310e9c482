"""What other libraries select on the same rows."""

import json
import time
from pathlib import Path
from typing import Any

import catboost
import numpy as np
import pandas as pd
from sklearn.feature_selection import RFECV

from benchmarks.select_tables import HoldOut

SIZES = (3, 5, 10)


def peer_results(part: HoldOut, cache: Path) -> dict[str, Any]:
    """The held-out scores of all columns and of each peer's best few. They are kept on disk."""
    path = cache / f"{part.name}-{part.fold}.json"
    if not path.exists():
        results: dict[str, Any] = {"all": part.score(np.arange(part.X.shape[1]))}
        for name, ranking in PEERS.items():
            order = ranking(part)
            results[name] = [part.score(order[:size]) for size in SIZES]
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(results), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))


def by_rfecv(part: HoldOut) -> dict[str, float]:
    """It is never kept, so that its time is taken beside ours."""
    scoring = "r2" if part.regression else "roc_auc_ovr"
    search = RFECV(part.lightgbm(), step=0.05, cv=5, scoring=scoring)
    rows = np.random.default_rng(0).permutation(part.train)  # RFECV does not shuffle
    start = time.process_time()
    kept = search.fit(part.X[rows], part.y[rows]).get_support(indices=True)
    return {"seconds": time.process_time() - start, "size": len(kept), "score": part.score(kept)}


def _by_gain(part: HoldOut, columns: np.ndarray | None = None) -> np.ndarray:
    columns = np.arange(part.X.shape[1]) if columns is None else columns
    return columns[np.argsort(-part.fitted(columns).feature_importances_, kind="stable")]


def _by_elimination(part: HoldOut) -> np.ndarray:
    """Drop the weakest half of the columns down to 100, then a fifth at a time, then singly."""
    order = _by_gain(part)
    size = len(order)
    while size > min(SIZES):
        size = size // 2 if size > 100 else size * 4 // 5 if size > 15 else size - 1
        order[:size] = _by_gain(part, np.sort(order[:size]))
    return order


def _by_catboost(part: HoldOut) -> np.ndarray:
    table = pd.DataFrame(part.X[part.train])
    categorical = np.flatnonzero(part.categorical).tolist()
    table = table.astype(dict.fromkeys(categorical, object))
    table[categorical] = table[categorical].map(str)
    kind = catboost.CatBoostRegressor if part.regression else catboost.CatBoostClassifier
    model = kind(
        iterations=150,
        learning_rate=0.1,
        border_count=32,
        one_hot_max_size=10,
        thread_count=1,
        allow_writing_files=False,
    )
    wide = table.shape[1] > 500  # where the default takes many minutes
    summary = model.select_features(
        catboost.Pool(table, part.y[part.train], cat_features=categorical),
        features_for_select=list(table),
        num_features_to_select=min(SIZES),
        steps=6,
        algorithm="RecursiveByLossFunctionChange" if wide else "RecursiveByShapValues",
        train_final_model=False,
        logging_level="Silent",
    )
    return np.array([*summary["selected_features"], *summary["eliminated_features"][::-1]])


PEERS = {"gain": _by_gain, "elimination": _by_elimination, "CatBoost": _by_catboost}
