import catboost
import lightgbm
import numpy as np
import pytest
import shap
import xgboost
from numpy.testing import assert_allclose
from scipy.special import logit

import clinpred
from clinpred import Explainer

LABELS = ["sex", "stage", "site"]


@pytest.fixture
def categories(X):
    """With a space in a name, levels that are not sorted, and a category of numbers."""
    frame = X.astype(dict.fromkeys(LABELS, "category")).rename(columns={"crp": "c r p"})
    frame["stage"] = frame["stage"].cat.reorder_categories(frame["stage"].cat.categories[::-1])
    return frame.assign(smoker=(frame["smoker"].fillna(0).astype(int) + 5).astype("category"))


def assert_contributions(model, rows, theirs, tolerance):
    """The libraries put the base value in a last column."""
    explainer = Explainer(model)
    assert_allclose(explainer.shap_values(rows), theirs[:, :-1], atol=tolerance)
    assert explainer.expected_value == pytest.approx(theirs[0, -1], abs=tolerance)


def disguised(frame):
    """The same patients, with their columns and levels in another order."""
    stage = frame["stage"].cat.reorder_categories(frame["stage"].cat.categories[::-1])
    return frame.assign(stage=stage).iloc[:, ::-1]


@pytest.mark.parametrize(
    ("estimator", "link", "scale"),
    [
        (clinpred.BoostClassifier, logit, "log-odds"),
        (clinpred.ForestClassifier, np.asarray, "risk"),
        (clinpred.SplineLogistic, logit, "log-odds"),
        (clinpred.AutoClassifier, logit, "log-odds"),
    ],
)
def test_our_values_add_up_and_credit_the_right_columns(estimator, link, scale, X, y):
    X = X.assign(constant=1.0).iloc[:, ::-1]
    model = estimator().fit(X, y)
    explainer = Explainer(model)
    values = explainer.shap_values(X)
    assert explainer.scale == scale
    assert_allclose(explainer.expected_value + values.sum(1), link(model.predict_proba(X)[:, 1]))
    assert_allclose(values[:, 0], 0, atol=1e-12)


def test_lightgbm(categories, y):
    model = lightgbm.LGBMClassifier(n_estimators=30, min_data_per_group=5, verbose=-1, n_jobs=1)
    theirs = model.fit(categories, y).predict(categories, pred_contrib=True)
    assert_contributions(model, categories, theirs, 1e-9)
    assert_contributions(model.booster_, disguised(categories), theirs, 1e-9)
    with pytest.raises(ValueError, match="no column `age`"):
        Explainer(model).shap_values(categories.drop(columns="age"))


@pytest.mark.parametrize("first_level", ["east", "östlich"])
def test_xgboost(categories, y, first_level):
    categories["site"] = categories["site"].cat.rename_categories({"east": first_level})
    model = xgboost.XGBClassifier(n_estimators=30, enable_categorical=True, n_jobs=1)
    rows = xgboost.DMatrix(categories, enable_categorical=True)
    theirs = model.fit(categories, y).get_booster().predict(rows, pred_contribs=True)
    assert_contributions(model, categories, theirs, 1e-5)
    assert_contributions(model.get_booster(), disguised(categories), theirs, 1e-5)


def test_xgboost_keeps_its_code_for_missing_and_its_best_round(X, y):
    x = X.drop(columns=LABELS).fillna(-999).to_numpy()
    model = xgboost.XGBClassifier(missing=-999, early_stopping_rounds=10, n_jobs=1)
    model.fit(x[::2], y[::2], eval_set=[(x[1::2], y[1::2])], verbose=False)
    explainer = Explainer(model)
    sums = explainer.shap_values(x).sum(1) + explainer.expected_value
    assert_allclose(sums, model.predict(x, output_margin=True), atol=1e-5)


def test_catboost(X, y):
    X = X.fillna(dict.fromkeys(LABELS, "unknown"))
    settings = {"iterations": 30, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
    model = catboost.CatBoostClassifier(cat_features=LABELS, one_hot_max_size=10, **settings)
    theirs = model.fit(X, y).get_feature_importance(catboost.Pool(X, y, LABELS), type="ShapValues")
    assert_contributions(model, X, theirs, 1e-9)

    explainer = Explainer(model)
    for row in range(5):
        assert_allclose(explainer.shap_values(X[row : row + 1]), theirs[[row], :-1], atol=1e-9)
    with pytest.raises(ValueError, match="one_hot_max_size"):
        Explainer(catboost.CatBoostClassifier(cat_features=LABELS, **settings).fit(X, y))(X)


def test_interventional_and_interaction_values_are_those_of_shap(X, y):
    x = X.drop(columns=LABELS).fillna(0).to_numpy().round()
    model = lightgbm.LGBMClassifier(n_estimators=20, verbose=-1, n_jobs=1).fit(x, y)
    theirs = shap.TreeExplainer(model, x[:30]).shap_values(x[:20])
    assert_allclose(Explainer(model, x[:30]).shap_values(x[:20]), theirs, atol=1e-6)
    theirs = shap.TreeExplainer(model).shap_interaction_values(x[:20])
    assert_allclose(Explainer(model).shap_interaction_values(x[:20]), theirs, atol=1e-9)


def test_batches_join_in_order():
    x = np.random.default_rng(1).normal(size=(70_000, 2))
    explainer = Explainer(clinpred.BoostClassifier(trees=4).fit(x[:500], x[:500, 0] > 0))
    assert_allclose(explainer.shap_values(x)[::-1000], explainer.shap_values(x[::-1000]), rtol=0)


def test_an_explanation_shows_labels_and_shap_draws_it(X, y):
    explanation = clinpred.explain(clinpred.BoostClassifier(trees=50).fit(X, y), X)
    assert explanation.feature_names == list(X)
    assert explanation[:, "stage"].display_data[0] == X["stage"][0]
    assert shap.plots.bar(explanation, show=False).patches
    assert shap.plots.scatter(explanation[:, "age"], show=False).collections


def test_what_cannot_be_explained_is_refused(X, y):
    with pytest.raises(TypeError, match="cannot explain a str"):
        Explainer("model.txt")
    with pytest.raises(ValueError, match="not fitted"):
        Explainer(clinpred.BoostClassifier())
    with pytest.raises(ValueError, match="only trees"):
        Explainer(clinpred.SplineLogistic().fit(X, y)).shap_interaction_values(X)
    with pytest.raises(ValueError, match="binary"):
        Explainer(lightgbm.LGBMRegressor(n_estimators=2, verbose=-1).fit(X[["age"]], y))(X)
