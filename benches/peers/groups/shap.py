"""Predicting from and explaining one model, which a peer trains and we import.

Peers whose work is the same for each row run on fewer rows, and their time is scaled up. Woodelf
shares work between rows but not between trees, so it runs on all rows and every 20th tree. Peers
prepare their explainers off the clock; ours is prepared on it, except for a single row.
"""

import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import shap
import shapiq
import xgboost
from woodelf import WoodelfExplainer
from woodelf.core.trees.decision_trees_ensemble import DecisionTreesEnsemble
from woodelf.core.trees.parse_models import load_decision_tree_ensemble_model

from harness.bench import Bench, Case
from harness.data import Array, Dataset, clinical
from harness.timing import Effort, Timing

COLUMNS, BACKGROUND, TREE_STEP = 30, 100, 20
ROWS = {
    "predict": 10_000,
    "values": 10_000,
    "one row": 1,
    "interventional": 10_000,
    "one row interventional": 1,
    "interactions": 2_000,
}
LEAF_WISE = {"grow_policy": "lossguide", "max_depth": 0}
FOREST = {"num_parallel_tree": 500, "eta": 1, "subsample": 0.63, "colsample_bynode": 0.2}
# Training rows, rounds and settings.
MODELS: dict[str, tuple[int, int, dict[str, Any]]] = {
    "300 x 31 leaves": (20_000, 300, LEAF_WISE | {"max_leaves": 31}),
    "500 x depth 8": (20_000, 500, {"max_depth": 8}),
    "500-tree forest": (3_000, 1, FOREST | {"max_depth": 30, "min_child_weight": 0.1, "lambda": 0}),
    "LightGBM 300 x 31": (20_000, 300, {"num_leaves": 31}),
}

Work = Callable[[Array], Any]


class Trained:
    """A peer's model, and each peer's way of doing each task with it."""

    def __init__(self, name: str, data: Dataset, bench: Bench, folder: Path) -> None:
        rows, rounds, settings = MODELS[name]
        x, y = data.x[-rows:], data.y[-rows:]
        self.background, self.names, self.file = x[:BACKGROUND], data.names, folder / "model.json"
        self.library = "lightgbm" if name.startswith("LightGBM") else "xgboost"
        settings = {"eta": 0.05, "seed": bench.seed, "nthread": bench.threads} | settings
        self.model: Any
        if self.library == "lightgbm":
            settings |= {"objective": "binary", "verbose": -1}
            self.model = lightgbm.train(settings, lightgbm.Dataset(x, y), rounds)
        else:
            settings |= {"objective": "binary:logistic"}
            self.model = xgboost.train(settings, xgboost.DMatrix(x, y), rounds)
        self.model.save_model(self.file)

    def native(self, task: str) -> Work | None:
        """The library's own method, which shap also calls where there is one."""
        model = self.model
        if self.library == "lightgbm":
            if task == "predict":
                return lambda x: model.predict(x, raw_score=True)
            if task in ("values", "one row"):
                return lambda x: model.predict(x, pred_contrib=True)[:, :-1]
        elif task == "predict":
            return lambda x: model.inplace_predict(x, predict_type="margin")
        elif task in ("values", "one row"):
            return lambda x: model.predict(xgboost.DMatrix(x), pred_contribs=True)[:, :-1]
        elif task == "interactions":
            return lambda x: model.predict(xgboost.DMatrix(x), pred_interactions=True)[:, :-1, :-1]
        return None

    def shap(self, task: str) -> Work | None:
        background = self.background if "interventional" in task else None
        try:
            explainer = shap.TreeExplainer(self.model, background)
        except NotImplementedError:
            print("  shap cannot read an XGBoost forest")
            return None
        if task == "interactions":
            return lambda x: explainer.shap_interaction_values(x)
        return lambda x: explainer.shap_values(x, check_additivity=False)

    def shapiq(self, task: str) -> Work:
        settings: dict[str, Any] = {"index": "SV"}
        if task == "interactions":
            settings = {"index": "SII", "max_order": 2}
        if "interventional" in task:
            settings |= {"mode": "interventional", "reference_dataset": self.background}
        explainer = shapiq.TreeExplainer(self.model, min_order=1, backend="shapiq", **settings)
        return lambda x: [explainer.explain(row) for row in x]

    def woodelf(self, task: str, case: Case, x: Array) -> Timing:
        frame = functools.partial(pd.DataFrame, columns=self.names)
        trees = load_decision_tree_ensemble_model(self.model, self.names).trees
        background = frame(self.background) if "interventional" in task else None
        explainer = WoodelfExplainer(DecisionTreesEnsemble(trees[::TREE_STEP]), background)
        work = explainer.shap_values
        if task == "interactions":
            # Tidying the pairs into matrices is done once, not for each tree, so it is left out.
            work = functools.partial(
                explainer.shap_interaction_values,
                include_interaction_with_itself=False,
                as_df=True,
                exclude_zero_contribution_features=True,
            )
        return Timing(case.python(lambda: work(frame(x), verbose=False)).seconds * TREE_STEP, None)


def scaled(case: Case, work: Work, x: Array) -> Timing:
    """The time for all rows, from as many as take 0.1 to 0.2 s. Its value is the first."""
    work(x[:1])
    rows = 1
    while rows < len(x):
        start = time.perf_counter()
        work(x[:rows])
        if time.perf_counter() - start > 0.05:
            break
        rows *= 2
    part = x[: 2 * rows]
    timing = case.python(lambda: work(part))
    return Timing(timing.seconds * len(x) / len(part), timing.value[0])


def compare(case: Case, trained: Trained, task: str, x: Array) -> None:
    ours = case.ours(task, model=trained.file, x=x, background=trained.background)
    name, work = trained.library, trained.native(task)
    if work is None:
        name, work = "shap", trained.shap(task)
    if work is not None:
        peer = scaled(case, work, x)
        sizes = np.abs(ours.value).sum(), np.abs(peer.value).sum()
        case.record(ours, name, peer, first_row=sizes)
    if task != "predict":
        case.record(ours, "shapiq", scaled(case, trained.shapiq(task), x))
    if task != "predict" and len(x) > 1:
        case.record(ours, "woodelf", trained.woodelf(task, case, x))


def run(bench: Bench) -> None:
    data = clinical(30_000, COLUMNS, bench.seed)
    for name in MODELS:
        trained = None
        for task, rows in ROWS.items():
            if case := bench.case(f"{task}, {name}, {rows:,} rows", Effort(seconds=0.2)):
                trained = trained or Trained(name, data, bench, case.folder)
                compare(case, trained, task, data.x[:rows])
