//! Risks kept off 0 and 1, where their log-odds would be infinite.

/// The risk, moved to within machine precision of 0 or 1 if it is nearer.
#[inline]
pub fn clip(risk: f64) -> f64 {
    risk.clamp(f64::EPSILON, 1.0 - f64::EPSILON)
}

/// The log-odds of the [clipped](clip) risk.
#[inline]
pub fn finite_logit(risk: f64) -> f64 {
    crate::logit(clip(risk))
}
