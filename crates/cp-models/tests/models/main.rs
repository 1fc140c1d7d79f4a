//! The learners against R and scikit-learn, and against their own promises.

mod elastic_net;
mod points;
mod promises;
mod reference;
mod splines;

use cp_data::sigmoid;
use cp_models::{Samples, Seed};
use ndarray::{Array2, ArrayView1};
use rand::Rng;

/// Simulated columns between -2 and 2, and outcomes with the given log-odds.
fn simulated(
    shape: (usize, usize),
    seed: u64,
    log_odds: impl Fn(ArrayView1<f64>) -> f64,
) -> Samples<'static> {
    let mut rng = Seed(seed).rng();
    let x = Array2::from_shape_simple_fn(shape, || rng.random_range(-2.0..2.0));
    let y: Vec<bool> = x.outer_iter().map(|row| rng.random_bool(sigmoid(log_odds(row)))).collect();
    Samples::new(x, y).unwrap()
}

/// This crate's error inside a failed result.
fn fault<T: std::fmt::Debug>(result: cp_data::Result<T>) -> cp_models::Error {
    let cp_data::Error::Other(error) = result.unwrap_err() else { panic!("another error") };
    *error.downcast().unwrap()
}
