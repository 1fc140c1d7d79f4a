//! How many patients it takes to develop a prediction model, and to validate one.

mod development;
mod distribution;
mod validation;

pub use development::{Anticipated, MinimumSampleSize, SampleSize};
pub use distribution::RiskDistribution;
pub use validation::{BenefitTarget, MinimumValidationSize, ValidationSize};

/// The normal quantile of a 95% interval, rounded as the papers and their packages have it.
const Z: f64 = 1.96;

fn check_between(name: &str, value: f64, low: f64, high: f64) -> cp_core::Result<()> {
    let expected = format!("above {low:.3} and below {high:.3}");
    cp_core::Error::check_setting(name, value, low < value && value < high, &expected)
}
