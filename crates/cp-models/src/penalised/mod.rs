//! Penalised logistic regression: two learners on one solver.
//!
//! A `Design` standardises and expands the training columns once. A `Solver` walks it from
//! strong penalties to weak ones, each fit starting from the last.

mod aligned;
mod column;
mod covariance;
mod cross_validation;
mod design;
mod elastic_net;
mod fold;
mod path;
mod quadratic;
mod solver;
mod spline_logistic;

pub use cross_validation::{CrossValidation, Measure};
pub use elastic_net::ElasticNet;
pub use path::PenaltyPath;
pub use spline_logistic::SplineLogistic;
