//! cp-metrics against R and scikit-learn, and against its own definitions.

mod bootstrap;
mod calibration;
mod discrimination;
mod edges;
mod properties;
mod sampling;
mod thresholds;

use cp_metrics::{Estimate, Seed};

/// The answer key's continuous scores and its heavily tied ones.
const SCORES: [&str; 2] = ["p_a", "p_b"];

fn scores(column: &str) -> (Vec<bool>, Vec<f64>) {
    let data = testkit::data("scores");
    (data.outcome("y"), data.numbers(column))
}

/// The training rows and the test rows of [`scores`].
fn split_scores(column: &str) -> [(Vec<bool>, Vec<f64>); 2] {
    let (data, (y, p)) = (testkit::data("scores"), scores(column));
    let split = data.labels("split");
    ["train", "test"].map(|part| {
        (0..y.len()).filter(|&row| split[row] == Some(part)).map(|row| (y[row], p[row])).unzip()
    })
}

fn limits(estimate: Estimate) -> [f64; 2] {
    [estimate.lower.unwrap(), estimate.upper.unwrap()]
}

/// Simulated outcomes and their true risks, whose log-odds are uniform within `spread` of -1.
fn simulate(rows: usize, spread: f64, seed: u64) -> (Vec<bool>, Vec<f64>) {
    let uniform = |name, row| Seed(seed).child(name, row).0 as f64 / u64::MAX as f64;
    let risk = |row| cp_data::sigmoid(spread * (2.0 * uniform("risk", row) - 1.0) - 1.0);
    (0..rows).map(|row| (uniform("outcome", row) < risk(row), risk(row))).unzip()
}
