"""Points scores of equal size on real cohorts, against FasterRisk with its default search.

Both sides fill missing values with the median or the commonest level, may give a condition up to
five points, and choose among up to 20 cut-offs of each column. FasterRisk's are quantiles, and are
made before its clock starts. Times are for five folds; quality is that of the held-out rows.
"""

import numpy as np
from fasterrisk.fasterrisk import RiskScoreOptimizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from harness import ONCE, Array, Bench, Case, Dataset, Timing, real_cohorts

CUTS = 20
COHORTS = [
    "hcc_survival",
    "covid_tongji",
    "breast_gbsg",
    "mi_complications",
    "breast_rotterdam",
    "wilms_nwtco",
    "support2",
]


def conditions(data: Dataset, train: Array) -> Array:
    """A 0/1 column for each level and each cut-off of the training rows."""
    columns = []
    for j, column in enumerate(data.x.T):
        known = column[train][~np.isnan(column[train])]
        values, counts = np.unique(known, return_counts=True)
        if j in data.categorical:
            filled = np.nan_to_num(column, nan=values[counts.argmax()])
            columns += [filled == level for level in values]
        elif len(values) > 1:
            if len(values) > CUTS + 1:
                shares = np.arange(1, CUTS + 1) / (CUTS + 1)
                values = np.unique([values[0], *np.quantile(known, shares, method="higher")])
            columns += [np.nan_to_num(column, nan=np.median(known)) >= cut for cut in values[1:]]
    x = np.column_stack(columns).astype(float)
    return np.asarray(x[:, x[train].std(axis=0) > 0])


def faster_risk(case: Case, data: Dataset, train: Array, test: Array, size: int) -> Timing:
    x = conditions(data, train)

    def fit() -> Array:
        optimizer = RiskScoreOptimizer(X=x[train], y=2.0 * data.y[train] - 1, k=size)
        optimizer.optimize()
        multiplier, intercept, points = optimizer.get_models(0)
        return np.asarray(1 / (1 + np.exp(-(intercept + x[test] @ points) / multiplier)))

    return case.python(fit)


def compare(case: Case, data: Dataset, size: int) -> None:
    splits = StratifiedKFold(5, shuffle=True, random_state=case.bench.seed).split(data.x, data.y)
    levels = [(j, int(np.nanmax(data.x[:, j])) + 1) for j in data.categorical]
    settings = {"conditions": size, "variables": size, "max_cuts": CUTS}
    ours, peer, held = [], [], []
    for train, test in splits:
        inputs = {"x": data.x[train], "y": data.y[train], "test": data.x[test], "levels": levels}
        ours.append(case.ours("points_score", settings=settings, **inputs))
        peer.append(faster_risk(case, data, train, test, size))
        held.append(data.take(test))

    def summary(runs: list[Timing]) -> tuple[Timing, float, float]:
        pairs = list(zip(held, runs, strict=True))
        loss = np.mean([rows.log_loss(run.value) for rows, run in pairs])
        auc = np.mean([roc_auc_score(rows.y, run.value) for rows, run in pairs])
        return Timing(sum(run.seconds for run in runs), None), float(loss), float(auc)

    (our_time, our_loss, our_auc), (peer_time, peer_loss, peer_auc) = summary(ours), summary(peer)
    quality = {"log_loss": (our_loss, peer_loss), "auc": (our_auc, peer_auc)}
    case.record(our_time, "fasterrisk", peer_time, **quality)


def run(bench: Bench) -> None:
    for size in [5, 10]:
        for cohort in real_cohorts(*COHORTS):
            if case := bench.case(f"{size} conditions, {cohort.name}", ONCE):
                compare(case, cohort.load(), size)
