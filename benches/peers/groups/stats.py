"""Logistic regression and correlation, against R, scikit-learn and pandas."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from harness import Bench, Case, Dataset, clinical


def logistic(case: Case, data: Dataset) -> None:
    # Standardised columns are what lets L-BFGS converge quickly.
    x = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    ours = case.ours("logistic", x=x, y=data.y)
    intercept, slopes = ours.value
    our_deviance = 2 * len(data.y) * data.log_loss(1 / (1 + np.exp(-intercept - x @ slopes)))
    for solver in ["newton-cholesky", "lbfgs"]:
        model = LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=1000)
        peer = case.python(partial(model.fit, x, data.y))
        deviance = 2 * len(data.y) * data.log_loss(peer.value.predict_proba(x)[:, 1])
        case.record(ours, f"scikit-learn {solver}", peer, deviance=(our_deviance, deviance))


def odds_ratios(case: Case, data: Dataset) -> None:
    ours = case.ours("odds_ratios", x=data.x, y=data.y)
    work = """fit <- glm(y ~ ., binomial, frame)
        list(suppressMessages(confint(fit)), drop1(fit, test = "LRT"))"""
    peer = case.r(work, "frame <- data.frame(y, x)", "exp(value[[1]][3, 1])", x=data.x, y=data.y)
    case.record(ours, "R", peer, lower_limit=(ours.value, peer.value))


def spearman(case: Case, data: Dataset) -> None:
    ours = case.ours("spearman", x=data.x, y=data.y)
    peer = case.python(partial(pd.DataFrame(data.x).corr, "spearman"))
    case.record(ours, "pandas", peer, correlation=(ours.value, peer.value.iloc[1, 3]))


def run(bench: Bench) -> None:
    for name, compare, missing, sizes in [
        ("logistic", logistic, 0.0, [(1_000_000, 1), (2_000, 15), (10_000, 500)]),
        ("profile odds ratios", odds_ratios, 0.0, [(2_000, 15)]),
        ("Spearman matrix", spearman, 0.1, [(10_000, 30)]),
    ]:
        for rows, columns in sizes:
            if case := bench.case(f"{name}, {rows:,} x {columns}"):
                compare(case, clinical(rows, columns, bench.seed, missing))
