import multiprocessing
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from clinpred import AutoClassifier, BoostClassifier, ForestClassifier, SplineLogistic, run

LEARNERS = {"boost": BoostClassifier, "forest": ForestClassifier, "spline_logistic": SplineLogistic}
ESTIMATORS = [*LEARNERS.values(), AutoClassifier]


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_every_check_of_scikit_learn_passes_and_none_is_skipped(estimator):
    results = check_estimator(estimator())
    assert len(results) > 50
    assert {result["status"] for result in results} == {"passed"}
    check_dataframe_column_names_consistency(estimator.__name__, estimator())


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_defaults_are_those_of_rust(learner, X, y):
    ours = LEARNERS[learner]()
    # A setting that is None is left to Rust.
    blank = clone(ours).set_params(**dict.fromkeys(ours.get_params()) | {"random_state": 1})
    assert_array_equal(ours.fit(X, y).predict_proba(X), blank.fit(X, y).predict_proba(X))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_labels_and_blanks_mean_the_same_in_any_frame(estimator, X, y, as_polars):
    model = estimator().fit(X, y)
    risks = model.predict_proba(X)
    assert model.score(X, y) > max(y.mean(), 1 - y.mean())
    assert list(model.feature_names_in_) == list(X)

    backwards = pd.CategoricalDtype(sorted(X["site"].dropna().unique(), reverse=True))
    recoded = X.astype({"site": backwards, "sex": object, "nodes": "Int64"})
    polars = as_polars(X).with_columns(pl.col("stage").cast(pl.Categorical))
    for other in (recoded, polars):
        assert_array_equal(model.predict_proba(other), risks)
    assert_array_equal(estimator().fit(polars, y).predict_proba(X), risks)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X[7:8]), risks[7:8])


def test_a_category_of_numbers_has_no_order_and_survives_blanks():
    ward = pd.Series(np.tile([1, 2, 3], 100))
    model = SplineLogistic().fit(pd.DataFrame({"ward": ward.astype("category")}), ward == 2)
    assert list(model.predict(pd.DataFrame({"ward": [1.0, 2.0, 3.0, np.nan]}))[:3]) == [0, 1, 0]


def test_an_unseen_level_is_missing_with_a_warning(X, y):
    model = BoostClassifier().fit(X, y)
    with pytest.warns(UserWarning, match="`stage` has levels"):
        unseen = model.predict_proba(X.assign(stage="V"))
    assert_array_equal(unseen, model.predict_proba(X.assign(stage=None)))


def test_a_search_over_a_pipeline(X, y):
    chosen = make_column_transformer(("passthrough", ["age", "crp", "stage"]))
    pipeline = make_pipeline(chosen.set_output(transform="pandas"), BoostClassifier(trees=100))
    rates = {"boostclassifier__learning_rate": np.array([1e-4, 0.04])}
    search = GridSearchCV(pipeline, rates, scoring="neg_log_loss").fit(X, y)
    assert search.best_params_ == {"boostclassifier__learning_rate": 0.04}


@pytest.mark.parametrize("learner", LEARNERS)
def test_whole_weights_are_copies_and_others_weigh(learner, X, y):
    counts = np.arange(len(y)) % 3
    rows = np.arange(len(y)).repeat(counts)
    weighted = LEARNERS[learner]().fit(X, y, counts)
    repeated = LEARNERS[learner]().fit(X.iloc[rows], y[rows])
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), rtol=1e-9)

    # With nothing to go by, the risk is the weighted share of events.
    weights, constant = np.where(y, 2.5, 0.5), np.ones((len(y), 1))
    risk = LEARNERS[learner]().fit(constant, y, weights).predict_proba(constant)[0, 1]
    assert risk == pytest.approx(np.average(y, weights=weights), abs=0.005)


def test_copies_of_a_patient_do_not_fool_the_inner_folds():
    generator = np.random.default_rng(1)
    ids = np.arange(100).repeat(6)
    noise, outcome = generator.normal(size=(100, 5))[ids], generator.integers(2, size=100)[ids]
    model = AutoClassifier(models=[{"learner": "boost", "settings": {"l2": 1}}])
    spread = [
        model.fit(noise, outcome, patients=patients).predict_proba(noise)[:, 1].std()
        for patients in (None, ids)
    ]
    assert spread[1] < spread[0] / 2


def test_the_whole_procedure_gives_the_final_model_of_a_study(cohort, X, y, tmp_path):
    study = run(cohort, "y", out=tmp_path / "out", validation={"folds": 2, "repeats": 1})
    model = AutoClassifier().fit(X, y)
    assert model.chosen_ == study.model.card["name"]
    assert model.threshold_ == study.model.card["threshold"]
    assert_array_equal(model.predict_proba(X)[:, 1], study.predict(X))
    assert 0 < model.predict_proba(X.assign(crp=1e9))[0, 1] < 1


@pytest.mark.parametrize(
    "layout", [np.ascontiguousarray, np.asfortranarray, lambda x: x[::-2, ::2]]
)
def test_arrays_are_not_copied(layout):
    x = layout(np.random.default_rng(1).normal(size=(8000, 100)))
    outcome = x[:, 0] > 0
    tracemalloc.start()
    risks = BoostClassifier(trees=3).fit(x, outcome).predict_proba(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 5
    assert_array_equal(
        risks, BoostClassifier(trees=3).fit(x.copy(), outcome).predict_proba(x.copy())
    )


def forest_risks(x):
    return ForestClassifier(trees=20).fit(x, x[:, 0] > 0).predict_proba(x)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_fit():
    x = np.random.default_rng(1).normal(size=(500, 3))
    here = forest_risks(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(forest_risks, [x]).get(timeout=60), here)


@pytest.mark.parametrize(
    ("model", "change", "error", "words"),
    [
        (BoostClassifier(max_leaves=1), {}, ValueError, "`max_leaves` is 1 but must be"),
        (BoostClassifier(trees="many"), {}, ValueError, "`trees`"),
        (BoostClassifier(l2=np.nan), {}, ValueError, "`l2` is nan"),
        (BoostClassifier(l2=object()), {}, TypeError, "`l2`"),
        (BoostClassifier(settings={"leaves": 3}), {}, ValueError, "unknown field `leaves`"),
        (BoostClassifier(random_state=-1), {}, ValueError, "`random_state`"),
        (AutoClassifier(models=[{"learner": "bost"}]), {}, ValueError, "did you mean `boost`"),
        (ForestClassifier(), {"age": np.inf}, ValueError, "row 1, column `age`"),
        (SplineLogistic(), {"age": np.inf}, ValueError, "row 1, column `age`"),
        (SplineLogistic(), {"seen": pd.Timestamp(0)}, TypeError, "column `seen`"),
    ],
)
def test_faults_are_exceptions_that_name_their_cause(model, change, error, words, X, y):
    with pytest.raises(error, match=words):
        model.fit(X.assign(**change), y)


def test_text_where_numbers_were_is_refused(X, y):
    with pytest.raises(ValueError, match=r"column `age` holds .* but numbers"):
        BoostClassifier(trees=5).fit(X, y).predict(X.assign(age="old"))
