"""The methods that a config or the command can name. Nothing is imported until it runs."""

from dataclasses import replace
from typing import Any

from featsift.core.errors import require_known
from featsift.core.task import Kind
from featsift.evaluation.protocol import RANDOM, Method


def _selector(path: str, kind: Kind | None, **params: Any) -> Method:
    return Method(f"featsift.selection.{path}", kind, params)


def _learner(path: str, kind: Kind | None, **params: Any) -> Method:
    return Method(f"featsift.learners.{path}", kind, params)


def _by_gains(path: str, **params: Any) -> Method:
    selector = _selector(path, "labels", **params)
    return replace(selector, shares_gains=True, own_gains_with=("score_func", "nominal"))


def _lcfs(setting: str) -> Method:
    return replace(_by_gains("gain.lcfs.LCFS", setting=setting), constructs_labels=True)


def _brknn(variant: str) -> Method:
    return replace(_learner("brknn.BRkNN", "labels", variant=variant), neighbours="n_neighbors")


def _trees(**params: Any) -> Method:
    classifier = _learner("trees.boosted.BoostedClassifier", None, **params)
    regressor = _learner("trees.boosted.BoostedRegressor", None)
    return replace(classifier, path_by_kind={"regression": regressor.path})


SELECTORS = {
    "Sift": _selector("sift.sift.Sift", "labels"),
    "IG-BR": _by_gains("gain.igbr.IGBR"),
    "LS-X": _lcfs("LS-X"),
    "CS-A": _lcfs("CS-A"),
    "RS-A": _lcfs("RS-A"),
    "RS-X": _lcfs("RS-X"),
    "mRMR": _selector("information.mrmr.MRMR", "labels"),
    "JMI": _selector("information.jmi.JMI", "labels"),
    "D2F": _selector("information.d2f.D2F", "labels"),
    "PMU": _selector("information.pmu.PMU", "labels"),
    "SCLS": _selector("information.scls.SCLS", "labels"),
    "LRFS": _selector("information.lrfs.LRFS", "labels"),
    "PPT-MI": _selector("information.pptmi.PPTMI", "labels"),
    "GRRO": _selector("information.grro.GRRO", "labels"),
    "ReliefF": _selector("relief.relieff.ReliefF", "labels"),
    "RFS": _selector("embedded.rfs.RFS", "labels"),
    "MIFS": _selector("embedded.mifs.MIFS", "labels"),
    "MDFS": _selector("embedded.mdfs.MDFS", "labels"),
    "PLSCF": _selector("pls.plscf.PLSCF", "regression"),
    "CFS": _selector("linear.cfs.CFS", "regression"),
    "SVM": _selector("linear.svm_forward.SVMForward", "regression"),
    "VIP": _selector("pls.vip.VIP", "regression"),
    "SR": _selector("pls.selectivity_ratio.SelectivityRatio", "regression"),
    "MC-UVE": _selector("pls.mc_uve.MCUVE", "regression"),
    "Lasso": _selector("linear.lasso_path.LassoPath", "regression"),
    "FLS": _selector("linear.forward_least_squares.ForwardLeastSquares", None),
    "BoostedForward": _selector("trees.boosted_forward.BoostedForward", None),
    RANDOM: replace(_selector("random_ranking.RandomRanking", None), redrawn=True),
}

LEARNERS = {
    "BRkNN": _brknn("plain"),
    "BRkNN-a": _brknn("a"),
    "BRkNN-b": _brknn("b"),
    "ML-kNN": _learner("mlknn.MLkNN", "labels"),
    "logistic": _learner("logistic.LogisticBR", "labels"),
    "PLS-q2": _learner("pls.PLS", "regression", n_components="q2"),
    "PLS-cv": _learner("pls.PLS", "regression", n_components="cv"),
    "trees": _trees(),
    "quick-trees": _trees(quick=True),
}

# Baselines that use no features, and so are their own learner.
TRIVIAL = {
    "General_B": replace(_learner("general_b.GeneralB", "labels"), uses_features=False),
    "Mean": replace(_learner("mean.Mean", "regression"), uses_features=False),
}


def find_method(name: str, registry: dict[str, Method], kind: Kind, key: str = "") -> Method:
    """Return the method of a registered name or an import path. `key` leads any error."""
    if "." not in name:
        suited = [known for known, method in registry.items() if method.kind in (kind, None)]
        require_known(key, name, suited, kind, "Any other needs its import path as class.")
        method = registry[name]
        return replace(method, name=name, path=method.path_by_kind.get(kind, method.path))
    for method in registry.values():
        if name in (method.path, f"featsift.{method.path.rpartition('.')[2]}"):
            return replace(method, name=name, params={})
    return Method(name, name=name)
