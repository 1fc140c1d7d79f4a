"""Fitting, predicting and explaining through the Python package, on real cohorts.

`ours` is the call from Python. The figure `ratio` has its ratio to the peer, and then that of the
same work called from Rust. Every side's explainer is prepared off the clock, and peers explain only
some rows, with their time scaled up.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import shap
import xgboost

import clinpred
from groups.boost import Shape, fit_lightgbm, fit_xgboost, our_settings, xgboost_settings
from harness import Array, Bench, Case, Dataset, Effort, Timing, real_cohorts

COHORTS = ["hcc_survival", "breast_rotterdam", "support2", "gusto"]
PEERS = {"lightgbm": fit_lightgbm, "xgboost": fit_xgboost}
PEER_ROWS, TURNS = 200, 8
EFFORT = Effort(most_runs=1000)


def from_rust(case: Case, group: str, task: str, **inputs: Any) -> Timing:
    return replace(case, bench=replace(case.bench, group=group)).ours(task, **inputs)


def in_turn(case: Case, python: Callable[[], Any], rust: Callable[[], Timing]) -> list[Timing]:
    """The best of each side. They take turns, since the machine drifts more than they differ."""
    turns = [(case.python(python), rust()) for _ in range(TURNS)]
    return [min(side, key=lambda timing: timing.seconds) for side in zip(*turns, strict=True)]


def record(case: Case, python: Timing, rust: Timing, name: str, peer: Timing) -> None:
    ratios = peer.seconds / python.seconds, peer.seconds / rust.seconds
    case.record(python, name, peer, ratio=ratios)


def fit_and_predict(bench: Bench, name: str, data: Dataset, shape: Shape) -> None:
    inputs: dict[str, Any] = {"x": data.x, "y": data.y, "settings": our_settings(shape)}
    model = clinpred.BoostClassifier(**inputs["settings"])
    if case := bench.case(f"fit, {name}", EFFORT):
        same = partial(from_rust, case, "boost", "boost", test=data.x, **inputs)
        python, rust = in_turn(case, partial(model.fit, data.x, data.y), same)
        assert np.array_equal(model.predict_proba(data.x)[:, 1], rust.value)
        for peer, fit in PEERS.items():
            record(case, python, rust, peer, case.python(partial(fit, shape, data, bench.threads)))
    if case := bench.case(f"predict, {name}", EFFORT):
        call = partial(model.fit(data.x, data.y).predict_proba, data.x)
        python, rust = in_turn(case, call, partial(case.ours, "predict", **inputs))
        for peer, fit in PEERS.items():
            predict = fit(shape, data, bench.threads)
            record(case, python, rust, peer, case.python(partial(predict, data.x)))


def explain(case: Case, model: Any, x: Array, name: str, peer: Callable[[Array], Any]) -> None:
    model.save_model(file := case.folder / "model.json")
    # That task prepares its explainer off the clock, however many rows it is given.
    same = partial(from_rust, case, "shap", "one row", model=file, x=x)
    python, rust = in_turn(case, partial(clinpred.Explainer(model).shap_values, x), same)
    assert np.array_equal(python.value[0], rust.value)
    part = case.python(partial(peer, x[:PEER_ROWS]))
    record(case, python, rust, name, Timing(part.seconds * len(x) / len(x[:PEER_ROWS]), None))


def explain_peers(bench: Bench, name: str, data: Dataset, shape: Shape) -> None:
    if case := bench.case(f"SHAP of LightGBM, {name}", EFFORT):
        settings = {"objective": "binary", "eta": 0.05, "nthread": bench.threads, "verbose": -1}
        light = lightgbm.train(settings, lightgbm.Dataset(data.x, data.y), shape.trees)
        theirs = partial(shap.TreeExplainer(light).shap_values, check_additivity=False)
        explain(case, light, data.x, "shap", theirs)
    if case := bench.case(f"SHAP of XGBoost, {name}", EFFORT):
        rows = xgboost.DMatrix(data.x, data.y)
        model = xgboost.train(xgboost_settings(shape, bench.threads), rows, shape.trees)
        contributions = partial(model.predict, pred_contribs=True)
        explain(case, model, data.x, "xgboost", lambda x: contributions(xgboost.DMatrix(x)))


def run(bench: Bench) -> None:
    for cohort in real_cohorts(*COHORTS):
        data = cohort.load()
        shape = Shape(len(data.y), len(data.names), trees=300, leaves=31)
        fit_and_predict(bench, cohort.name, data, shape)
        explain_peers(bench, cohort.name, data, shape)
