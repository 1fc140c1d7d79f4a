//! Every number against rms's, to 1e-6.

use cp_data::{Cohort, Column, Table};
use cp_regression::{Hypothesis, Regression, RegressionFit, Shrinkage, TermTest, Value};
use cp_stats::{Estimate, Test};
use serde_json::json;
use testkit::{assert_all_close, assert_close, assert_p_value, number, numbers};

use crate::{MAIN, cohort, print, regression, risks, rows};

const TOLERANCE: f64 = 1e-6;

fn expected(case: &str) -> serde_json::Value {
    testkit::case("formulas", case)["expected"].take()
}

fn coefficients(fit: &RegressionFit) -> Vec<f64> {
    let equation = fit.model.equation();
    let fitted = equation.terms.iter().filter(|term| !term.fixed).map(|term| term.coefficient);
    [equation.intercept].into_iter().chain(fitted).collect()
}

fn limits<'a>(estimates: impl IntoIterator<Item = &'a Estimate>) -> Vec<f64> {
    estimates.into_iter().flat_map(|x| [x.estimate, x.lower, x.upper]).flatten().collect()
}

/// Each of our tests equals the row of `anova` that has its name.
fn assert_tests(case: &str, tests: &[TermTest], kind: fn(&TermTest) -> Option<Test>) {
    let expected = expected(case);
    let rows: Vec<&str> =
        expected["rows"].as_array().unwrap().iter().flat_map(|r| r.as_str()).collect();
    for test in tests {
        let own = |name: &String| rows.iter().position(|row| row.split(' ').next() == Some(name));
        let start = test.variable.as_ref().map_or(0, |name| own(name).unwrap());
        let is_row = |row: &&str| match (&test.variable, test.hypothesis) {
            (Some(_), Hypothesis::Overall) => true,
            (Some(_), Hypothesis::NonLinear) => row.starts_with("Nonlinear"),
            (Some(_), _) => *row == "All Interactions",
            (None, Hypothesis::Overall) => *row == "TOTAL",
            (None, Hypothesis::NonLinear) => *row == "TOTAL NONLINEAR",
            (None, _) => *row == "TOTAL INTERACTION" || (row.starts_with("age * sex")),
        };
        let row = start + rows[start..].iter().position(is_row).unwrap();
        let (found, what) =
            (kind(test).unwrap(), format!("{case}: {:?} {:?}", test.variable, test.hypothesis));
        assert_eq!(found.df, Some(number(&expected["df"][row])), "{what}");
        assert_close(
            &what,
            found.statistic.unwrap(),
            number(&expected["chi_square"][row]),
            TOLERANCE,
        );
        assert_p_value(&what, found.p, number(&expected["p"][row]), 1e-5);
    }
}

#[test]
fn coefficients_errors_and_risks_equal_lrm() {
    let offset =
        "rcs(age, c(45, 60, 75)) + pol(bmi, 2) + relevel(stage, ref = 'II') + offset(wbc / 10)";
    for (case, regression) in [
        ("splines", regression(MAIN)),
        ("given_knots", regression(offset)),
        ("restricted", regression("rcs(age, 3) + rcs(egfr) + rcs(age, 3) %ia% rcs(egfr)")),
        ("ridge", Regression { penalty: 4.0, ..regression(MAIN) }),
    ] {
        let (fit, expected) = (regression.estimate(&rows()).unwrap(), expected(case));
        let errors =
            fit.covariance.diag().into_iter().filter(|&&v| v > 0.0).map(|v| v.sqrt()).collect();
        let found = [
            ("coef", coefficients(&fit)),
            ("se", errors),
            ("risks", risks(&fit, rows().predictors())),
        ];
        for (what, mut found) in found {
            let mut expected = numbers(&expected[what]);
            // rms lists a restricted product's terms in an order of its own.
            if case == "restricted" && what != "risks" {
                found.sort_by(f64::total_cmp);
                expected.sort_by(f64::total_cmp);
            }
            assert_all_close(&format!("{case}: {what}"), &found, &expected, TOLERANCE);
        }
    }
}

#[test]
fn tests_equal_anova() {
    let tests = regression(MAIN).estimate(&rows()).unwrap().tests;
    assert_eq!(tests.len(), 13);
    assert_tests("likelihood_ratio", &tests, |test| test.likelihood_ratio);
    assert_tests("wald", &tests, |test| test.wald);
    let tests =
        regression("rcs(age, 3) * rcs(bmi, 3) + stage * sex").estimate(&rows()).unwrap().tests;
    assert_tests("product_of_splines", &tests, |test| test.likelihood_ratio);
}

#[test]
fn repeated_patients_get_robcov() {
    let patients = (0..cohort().rows() as u32).map(|row| row / 3).collect();
    let rows = cohort().with_patients(patients).unwrap().into_training();
    let tests = regression(MAIN).estimate(&rows).unwrap().tests;
    assert!(tests.iter().all(|test| test.likelihood_ratio.is_none()));
    assert_tests("robust", &tests, |test| test.wald);
    let printed = print(MAIN, &rows, json!({}));
    let errors: Vec<f64> =
        printed.coefficients.iter().flat_map(|term| term.standard_error).collect();
    assert_all_close("errors", &errors, &numbers(&expected("robust")["se"]), TOLERANCE);
}

#[test]
fn uniform_shrinkage_keeps_the_mean_risk() {
    let shrunk = Regression { shrinkage: Some(Shrinkage::Heuristic), ..regression(MAIN) };
    let (fit, expected) = (shrunk.estimate(&rows()).unwrap(), expected("shrinkage"));
    assert_close("factor", fit.shrinkage.unwrap(), number(&expected["factor"]), TOLERANCE);
    assert_all_close("coefficients", &coefficients(&fit), &numbers(&expected["coef"]), TOLERANCE);
}

#[test]
fn firth_equals_logistf() {
    let data = testkit::data("separated");
    let table = Table::new(["x", "z"].map(|name| Column::numeric(name, data.numbers(name))).into());
    let rows = Cohort::new(table.unwrap(), data.outcome("y")).unwrap().into_training();
    let fit = Regression { firth: true, ..regression("x + z") }.estimate(&rows).unwrap();
    let expected = &testkit::case("regression", "firth_complete_separation")["expected"];
    assert_all_close("coefficients", &coefficients(&fit), &numbers(&expected["coef"]), TOLERANCE);
}

#[test]
fn odds_ratios_equal_summary() {
    let stated = json!({ "contrasts": { "age": [50, 70], "crp": [5, 20], "albumin": [35, 42] } });
    let mut contrasts = print(MAIN, &rows(), stated).contrasts;
    // rms gives age for one sex, and sex at one age.
    let held = [Value::Level("F".into()), Value::Number(60.0)];
    contrasts.retain(|contrast| contrast.given.iter().all(|(_, value)| held.contains(value)));
    // It lists numbers before categories.
    contrasts.sort_by_key(|contrast| matches!(contrast.to, Value::Level(_)));
    let found = limits(contrasts.iter().map(|contrast| &contrast.odds_ratio));
    assert_all_close("stated", &found, &numbers(&expected("contrasts")["ratios"]), TOLERANCE);

    let contrasts = print("rcs(age, 4) + nodes + smoker", &rows(), json!({})).contrasts;
    let found = limits(contrasts.iter().map(|contrast| &contrast.odds_ratio));
    assert_all_close("quartiles", &found, &numbers(&expected("quartiles")["ratios"]), TOLERANCE);
}

#[test]
fn effects_equal_predict() {
    let at = json!({ "at": { "crp": 10, "albumin": 40, "stage": "I", "smoker": 0 } });
    let effects = print(MAIN, &rows(), at).effects;
    let age = effects.iter().find(|effect| effect.variable == "age").unwrap();
    let found = limits(age.curves.iter().flat_map(|curve| &curve.log_odds));
    assert_all_close("band", &found, &numbers(&expected("effect")), TOLERANCE);
}

#[test]
fn points_equal_nomogram() {
    let (nomogram, expected) =
        (print(MAIN, &rows(), json!({})).nomogram.unwrap(), expected("nomogram"));
    assert_eq!(nomogram.axes.len(), expected["points"].as_object().unwrap().len());
    for axis in &nomogram.axes {
        let given = axis.given.iter().map(|(name, value)| format!(" ({name}={value})"));
        let name = axis.variable.clone() + &given.collect::<String>();
        for (value, points) in &axis.points {
            let expected = number(&expected["points"][&name][value.to_string()]);
            assert_close(&format!("{name} at {value}"), *points, expected, TOLERANCE);
        }
    }
    assert_close("base", nomogram.base, number(&expected["base"]), TOLERANCE);
    assert_close("scale", nomogram.points_per_log_odds, number(&expected["scale"]), TOLERANCE);
}
