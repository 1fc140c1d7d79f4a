"""Boosting with a direction declared for half of the columns, against LightGBM's basic method."""

from functools import partial

import lightgbm
import numpy as np

from harness import Bench, Case, clinical

TREES, RATE, LEAF_ROWS, BINS = 300, 0.05, 20, 255


def compare(case: Case, rows: int, columns: int, leaves: int) -> None:
    train, test = clinical(rows + 20_000, columns, case.bench.seed).split(rows)
    # The findings and grades, which are the even columns, go the way that they do in the data.
    signs = [0] * columns
    for j in range(0, columns, 2):
        signs[j] = 1 if np.corrcoef(test.x[:, j], test.y)[0, 1] > 0 else -1
    shared = {"learning_rate": RATE, "max_leaves": leaves, "max_bins": BINS, "l2": 1.0}
    greedy = {"trees": TREES, "min_leaf_rows": LEAF_ROWS, "random_cuts": False, "column_share": 1}
    directions = [(j, "raises" if sign > 0 else "lowers") for j, sign in enumerate(signs) if sign]
    inputs = {"x": train.x, "y": train.y, "test": test.x, "directions": directions}
    ours = case.ours("boost", settings=shared | greedy, **inputs)

    settings = {
        "objective": "binary",
        "learning_rate": RATE,
        "num_leaves": leaves,
        "min_data_in_leaf": LEAF_ROWS,
        "lambda_l2": 1.0,
        "max_bin": BINS,
        "monotone_constraints": signs,
        "num_threads": case.bench.threads,
        "metric": "none",
        "verbose": -1,
    }
    train_on = partial(lightgbm.train, settings, num_boost_round=TREES, keep_training_booster=True)
    peer = case.python(lambda: train_on(lightgbm.Dataset(train.x, train.y, params=settings)))
    losses = test.log_loss(ours.value), test.log_loss(peer.value.predict(test.x))
    case.record(ours, "lightgbm", peer, log_loss=losses)


def run(bench: Bench) -> None:
    for rows, columns, leaves in [(850, 80, 31), (2_000, 15, 16), (40_000, 30, 31)]:
        if case := bench.case(f"{rows:,} x {columns}, {TREES} trees of {leaves} leaves"):
            compare(case, rows, columns, leaves)
