"""Our gbm and ordered boosting on real cohorts, against R's gbm and CatBoost."""

from functools import partial
from itertools import product

import catboost
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from harness import ONCE, Bench, Case, Dataset, Timing, real_cohorts


def r_gbm(case: Case, train: Dataset, test: Dataset) -> Timing:
    return case.r(
        "gbm.fit(d[train, ], y, n.trees = 300, shrinkage = 0.03, interaction.depth = 3,"
        " verbose = FALSE, keep.data = FALSE)",
        setup="library(gbm); options(warn = -1); d <- as.data.frame(rbind(x, test));"
        "for (j in unlist(factors) + 1) d[[j]] <- factor(d[[j]]); train <- seq_along(y)",
        report="predict(value, d[-train, ], n.trees = 300, type = 'response')",
        x=train.x,
        y=train.y,
        test=test.x,
        factors=train.categorical,
    )


def ordered_catboost(case: Case, train: Dataset, test: Dataset) -> Timing:
    model = catboost.CatBoostClassifier(
        iterations=300,
        learning_rate=0.03,
        border_count=62,
        boosting_type="Ordered",
        leaf_estimation_iterations=1,
        max_ctr_complexity=1,
        cat_features=train.categorical,
        thread_count=case.bench.threads,
        logging_level="Silent",
        allow_writing_files=False,
    )
    seconds = case.python(partial(model.fit, train.frame(), train.y)).seconds
    return Timing(seconds, model.predict_proba(test.frame())[:, 1])


STYLES = {
    "gbm": ({"trees": 300, "learning_rate": 0.03, "splits": 3}, "gbm", r_gbm),
    "ordered_boost": ({"trees": 300, "learning_rate": 0.03}, "catboost", ordered_catboost),
}


def pool_rare_levels(data: Dataset) -> list[tuple[int, int]]:
    """Recodes each category to at most 255 levels, for both sides, and counts them."""
    levels = []
    for column in data.categorical:
        codes = pd.Series(data.x[:, column])
        ranks = {code: min(rank, 254) for rank, code in enumerate(codes.value_counts().index)}
        data.x[:, column] = codes.map(ranks)
        levels.append((column, min(len(ranks), 255)))
    return levels


def cross_validate(case: Case, style: str, data: Dataset) -> None:
    """Means over the same five folds."""
    settings, name, peer = STYLES[style]
    levels, folds = pool_rare_levels(data), []
    splitter = StratifiedKFold(5, shuffle=True, random_state=case.bench.seed)
    for train, test in (map(data.take, rows) for rows in splitter.split(data.x, data.y)):
        ours = case.ours(style, x=train.x, y=train.y, test=test.x, levels=levels, settings=settings)
        sides = ours, peer(case, train, test)
        folds.append(
            [(s.seconds, test.log_loss(s.value), roc_auc_score(test.y, s.value)) for s in sides]
        )
    seconds, log_loss, auc = (tuple(pair) for pair in np.mean(folds, axis=0).T)
    case.record(
        Timing(seconds[0], None), name, Timing(seconds[1], None), log_loss=log_loss, auc=auc
    )


def run(bench: Bench) -> None:
    for style, cohort in product(STYLES, real_cohorts()):
        if case := bench.case(f"{style} on {cohort.name}", ONCE):
            cross_validate(case, style, cohort.load())
