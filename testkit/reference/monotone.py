"""Writes monotone.json: LightGBM's fits under its basic monotone method. It needs lightgbm."""

import json
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

HERE = Path(__file__).parent
PLAIN: dict[str, Any] = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 8,
    "min_data_in_leaf": 0,
    "min_sum_hessian_in_leaf": 3.0,
    "lambda_l1": 0.0,
    "lambda_l2": 1.0,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "enable_bundle": False,
    "monotone_constraints_method": "basic",
    "num_threads": 1,
    "verbose": -1,
}
# The columns are age, crp, albumin, egfr and smoker. LightGBM stops trying a column below a node in
# which it has no allowed cut, and clinpred does not, so they agree only where that changes no tree.
# These cases are such: the shortcut bites in larger trees, and with directions against the data.
ALONG, AGAINST = [1, 1, -1, -1, 0], [-1, 0, 1, 0, 1]
CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "complete": ("lowcard", {"monotone_constraints": ALONG}),
    "missing": (
        "lowcard_missing",
        {"monotone_constraints": ALONG, "lambda_l1": 0.5, "num_leaves": 5},
    ),
    "against": ("lowcard_missing", {"monotone_constraints": AGAINST, "num_leaves": 2}),
}


def case(file: str, own: dict[str, Any]) -> dict[str, Any]:
    table = np.genfromtxt(HERE / "data" / f"{file}.csv", delimiter=",", skip_header=1)
    x, y, parameters = table[:, :-1], table[:, -1], PLAIN | own
    model = lightgbm.train(parameters, lightgbm.Dataset(x, y, params=parameters), 20)
    return {
        "language": "Python",
        "package": "lightgbm",
        "version": lightgbm.__version__,
        "call": "lightgbm.train(parameters, data, 20).predict(x, raw_score=True)",
        "data": file,
        "parameters": parameters,
        "expected": np.round(model.predict(x, raw_score=True), 8).tolist(),
    }


cases = {name: case(*settings) for name, settings in CASES.items()}
(HERE / "monotone.json").write_text(json.dumps({"topic": "monotone", "cases": cases}) + "\n")
