"""The measures against the values of R and Python packages that the Rust tests use too."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import clinpred


@pytest.fixture
def scores(reference):
    return pd.read_csv(reference / "data" / "scores.csv")


@pytest.fixture
def expected(reference):
    def case(file, name):
        return json.loads((reference / f"{file}.json").read_text())["cases"][name]["expected"]

    return case


def test_aucs_are_those_of_proc(scores, expected):
    alone, paired = (expected("discrimination", name) for name in ("auc_p_a", "delong_paired"))
    assert clinpred.auc(scores.y, scores.p_a) == approx([alone["auc"], *alone["ci95"]])
    difference, p_value = clinpred.compare_aucs(scores.y, scores.p_a, scores.p_b)
    assert [*difference[1:], p_value] == approx([*paired["difference_ci95"], paired["p"]])


def test_metrics_have_intervals_and_calls_need_a_threshold(scores, expected):
    table = clinpred.metrics(scores.y, scores.p_a, threshold=0.3, bootstraps=200)
    wanted = expected("calibration", "overall_p_a") | expected(
        "discrimination", "confusion_p_a_0.3"
    )
    for metric in ("brier", "log_loss", "specificity", "mcc"):
        estimate, lower, upper = table.loc[metric]
        assert lower < estimate == approx(wanted[metric])
        assert upper > estimate
    assert list(table.loc["auc"]) == approx(clinpred.auc(scores.y, scores.p_a))
    assert "specificity" not in clinpred.metrics(scores.y, scores.p_a, bootstraps=10).index


def test_repeating_patients_narrows_no_interval(scores):
    def width(rows, patients):
        table = clinpred.metrics(rows.y, rows.p_a, patients=patients, bootstraps=500)
        return table.upper["brier"] - table.lower["brier"]

    copies = pd.concat([scores] * 4)
    assert width(copies, copies.id) == approx(width(scores, None), rel=0.15)
    assert width(copies, None) == approx(width(scores, None) / 2, rel=0.15)


def test_calibration_is_that_of_rms(scores, expected):
    found, rms = clinpred.calibration(scores.y, scores.p_a), expected("calibration", "val_prob_p_a")
    assert [found.slope[0], found.ici, found.e90] == approx([rms["Slope"], rms["Eavg"], rms["E90"]])
    assert found.intercept[0] == approx(expected("calibration", "intercept_p_a")["coef"][0])
    groups = expected("calibration", "curve_quantile_p_a")
    assert list(found.groups["observed"]) == approx(groups["observed"])
    assert (found.curve["observed_lower"] <= found.curve["observed"]).all()
    assert "<svg" in found.figure.svg


def test_net_benefit_is_that_of_dcurves(scores, expected):
    theirs = expected("decision_curves", "harm")
    curve = clinpred.decision_curve(scores.y, scores.p_b, thresholds=theirs["threshold"], harm=0.02)
    for column in ("net_benefit", "treat_all", "interventions_avoided"):
        assert list(curve.points[column]) == approx(theirs[column])
    assert (curve.points["net_benefit_lower"] < curve.points["net_benefit"]).all()


@pytest.mark.parametrize(
    "measure", [clinpred.metrics, clinpred.calibration, clinpred.decision_curve]
)
@pytest.mark.parametrize(
    ("y", "risks", "words"),
    [
        ([1, 2, 1], [0.1, 0.2, 0.3], "y == event"),
        (["a", "b", "a"], [0.1, 0.2, 0.3], "y == event"),
        ([0, 1, None], [0.1, 0.2, 0.3], "no blanks"),
        ([0, 1, 0], [0.1, np.nan, 0.3], "NaN"),
        ([0, 1, 0], [10, 20, 30], "10"),
        ([0, 1, 0], [0.1, 0.2], "3"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], "predict_proba"),
    ],
)
def test_bad_input_is_refused(measure, y, risks, words):
    with pytest.raises(ValueError, match=words):
        measure(y, risks)
