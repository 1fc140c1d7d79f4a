//! Regressions on the answer key's simulated cohort.

mod formulas;
mod printed;
mod rms;

use cp_data::{Cohort, Column, Table, Training};
use cp_regression::{Effects, PrintedModel, Regression, RegressionFit, Source};

const MAIN: &str = "rcs(age, 4) * sex + log(crp) + stage + rcs(albumin, 3) + smoker";

fn cohort() -> Cohort {
    let data = testkit::data("cohort");
    let numbers = ["age", "bmi", "crp", "wbc", "albumin", "egfr", "nodes", "smoker"];
    let numbers = numbers.map(|name| Column::numeric(name, data.numbers(name)));
    let categories = ["sex", "stage"].map(|name| Column::categorical(name, data.labels(name)));
    Cohort::new(Table::new([&numbers[..], &categories].concat()).unwrap(), data.outcome("y"))
        .unwrap()
}

fn rows() -> Training {
    cohort().into_training()
}

fn regression(terms: &str) -> Regression {
    terms.parse().unwrap()
}

fn risks(fit: &RegressionFit, table: &Table) -> Vec<f64> {
    cp_data::Model::predict(&fit.model, fit.model.matrix(table).unwrap().view()).unwrap()
}

fn print(terms: &str, rows: &Training, effects: serde_json::Value) -> PrintedModel {
    let (fit, observed) = (regression(terms).estimate(rows).unwrap(), rows.predictors());
    let covariance = Some(fit.covariance.clone());
    let source = Source { model: &fit.model, covariance, shift: 0.0, rows, observed, fills: None };
    let effects: Effects = serde_json::from_value(effects).unwrap();
    PrintedModel::new(source, &effects, (observed, &risks(&fit, observed))).unwrap().unwrap()
}
