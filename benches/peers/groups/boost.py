"""Fitting boosted trees, binning included, with the same settings as far as each peer has them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import catboost
import forust
import hessboost
import lightgbm
import numpy as np
import xgboost

from harness import ONCE, Array, Bench, Case, Dataset, Effort, clinical

RATE, L2, BINS, TEST_ROWS = 0.05, 1.0, 255, 20_000

Predictor = Callable[[Array], Array]


@dataclass(frozen=True)
class Shape:
    """A job. Trees grow leaf by leaf unless it has a depth."""

    rows: int
    columns: int
    trees: int
    leaves: int
    depth: int | None = None
    leaf_rows: int = 20
    binary: bool = False

    @property
    def name(self) -> str:
        size = f"depth {self.depth}" if self.depth else f"{self.leaves} leaves"
        return f"{self.rows:,} x {self.columns}, {self.trees} trees of {size}"

    @property
    def leaf_weight(self) -> float:
        """The hessian of `leaf_rows` typical rows, for peers that do not count rows."""
        return self.leaf_rows * 0.12


SHAPES = [
    Shape(145, 4, 300, 5, leaf_rows=5, binary=True),
    Shape(850, 80, 300, 31),
    Shape(2_000, 15, 300, 16, depth=4),
    Shape(40_000, 30, 300, 31),
    Shape(1_000_000, 50, 100, 63),
]


def fit_lightgbm(shape: Shape, train: Dataset, threads: int) -> Predictor:
    settings = {
        "objective": "binary",
        "learning_rate": RATE,
        "num_leaves": shape.leaves,
        "max_depth": shape.depth or -1,
        "min_data_in_leaf": shape.leaf_rows,
        "lambda_l2": L2,
        "max_bin": BINS,
        "num_threads": threads,
        "metric": "none",
        "verbose": -1,
    }
    data = lightgbm.Dataset(train.x, train.y, params=settings)
    model = lightgbm.train(settings, data, shape.trees, keep_training_booster=True)
    return lambda x: np.asarray(model.predict(x))


def xgboost_settings(shape: Shape, threads: int) -> dict[str, object]:
    return {
        "objective": "binary:logistic",
        "tree_method": "hist",
        "eta": RATE,
        "grow_policy": "depthwise" if shape.depth else "lossguide",
        "max_depth": shape.depth or 0,
        "max_leaves": 0 if shape.depth else shape.leaves,
        "min_child_weight": shape.leaf_weight,
        "lambda": L2,
        "max_bin": BINS,
        "nthread": threads,
    }


def fit_xgboost(shape: Shape, train: Dataset, threads: int) -> Predictor:
    data = xgboost.QuantileDMatrix(train.x, train.y, max_bin=BINS, nthread=threads)
    model = xgboost.train(xgboost_settings(shape, threads), data, shape.trees)
    return lambda x: np.asarray(model.inplace_predict(x))


def fit_hessboost(shape: Shape, train: Dataset, threads: int) -> Predictor:
    data = hessboost.DMatrix(train.x, train.y)
    model = hessboost.train(xgboost_settings(shape, threads), data, shape.trees)
    return lambda x: np.asarray(model.predict(hessboost.DMatrix(x)))


def fit_catboost(shape: Shape, train: Dataset, threads: int) -> Predictor:
    """Its own symmetric trees, which are its fastest, with about as many leaves."""
    model = catboost.CatBoostClassifier(
        iterations=shape.trees,
        learning_rate=RATE,
        depth=round(math.log2(shape.leaves)),
        l2_leaf_reg=L2,
        border_count=BINS - 1,
        boosting_type="Plain",
        bootstrap_type="No",
        leaf_estimation_iterations=1,
        thread_count=threads,
        logging_level="Silent",
        allow_writing_files=False,
    ).fit(train.x, train.y)
    return lambda x: np.asarray(model.predict_proba(x))[:, 1]


def fit_forust(shape: Shape, train: Dataset, threads: int) -> Predictor:
    model = forust.GradientBooster(
        iterations=shape.trees,
        learning_rate=RATE,
        grow_policy="DepthWise" if shape.depth else "LossGuide",
        max_depth=shape.depth or shape.leaves,
        max_leaves=shape.leaves,
        min_leaf_weight=shape.leaf_weight,
        l2=L2,
        nbins=BINS,
        parallel=threads > 1,
    )
    model.fit(train.x, train.y.astype(np.float64))
    return lambda x: np.asarray(1 / (1 + np.exp(-model.predict(x))))


PEERS = {
    "lightgbm": fit_lightgbm,
    "xgboost": fit_xgboost,
    "catboost": fit_catboost,
    "hessboost": fit_hessboost,
    "forust": fit_forust,
}


def our_settings(shape: Shape) -> dict[str, object]:
    return {
        "trees": shape.trees,
        "learning_rate": RATE,
        "growth": "depth_wise" if shape.depth else "leaf_wise",
        "max_leaves": shape.leaves,
        "max_depth": shape.depth,
        "min_leaf_rows": shape.leaf_rows,
        "l2": L2,
        "max_bins": BINS,
        "row_share": 1,
        "column_share": 1,
        "random_cuts": False,
    }


def compare(case: Case, shape: Shape, peers: Iterable[str] = PEERS) -> None:
    data = clinical(shape.rows + TEST_ROWS, shape.columns, case.bench.seed, binary=shape.binary)
    train, test = data.split(shape.rows)
    ours = case.ours("boost", x=train.x, y=train.y, test=test.x, settings=our_settings(shape))
    for name in peers:
        peer = case.python(partial(PEERS[name], shape, train, case.bench.threads))
        losses = test.log_loss(ours.value), test.log_loss(peer.value(test.x))
        memory = ours.memory_beside(peer) if shape.rows > 100_000 else {}
        case.record(ours, name, peer, log_loss=losses, **memory)


def run(bench: Bench) -> None:
    for shape in SHAPES:
        if case := bench.case(shape.name, ONCE if shape.rows > 10_000 else Effort()):
            compare(case, shape)
