//! How many patients it takes to validate a model.

use cp_core::{Error, logit, sigmoid};
use serde::{Deserialize, Serialize};

use super::distribution::LogOdds;
use super::{RiskDistribution, Z};
use crate::Result;

/// The minimum sample size for the external validation of a model with a yes/no outcome, by Riley
/// and colleagues (Statistics in Medicine, 2021). `pmvalsampsize(type = "b")`.
///
/// Each measure's 95% interval is to be no wider than a target, from 0.01 to 2, if the model is
/// well calibrated. Standard errors are rounded as in that package, so that the sizes are the same.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidationSize {
    /// The share of patients with the event. It has no usable default.
    pub prevalence: f64,
    /// The AUC that is expected. It has no usable default.
    pub auc: f64,
    /// How the model's risks are spread; by default as the AUC implies.
    pub risks: RiskDistribution,
    /// The width for observed over expected events; 0.2 by default. Rare outcomes can bear more.
    pub observed_expected_width: f64,
    /// The width for the calibration slope; 0.2 by default.
    pub slope_width: f64,
    /// The width for the AUC; 0.1 by default.
    pub auc_width: f64,
    /// The target for net benefit, if a decision will be taken at some risk.
    pub benefit: Option<BenefitTarget>,
}

/// How precisely net benefit is to be estimated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BenefitTarget {
    /// The risk at and above which a patient is treated.
    pub threshold: f64,
    /// The sensitivity and the specificity there. Without them, they follow from the risks' spread.
    pub accuracy: Option<[f64; 2]>,
    /// The width for the standardised net benefit, which is net benefit over prevalence.
    pub width: f64,
}

/// The result of a [`ValidationSize`] calculation. Below, `φ` is the prevalence.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MinimumValidationSize {
    /// The patients needed: the largest of the criteria.
    pub rows: usize,
    /// The events expected among them.
    pub events: f64,
    /// For observed over expected events, whose logarithm has the variance `(1 - φ) / (n φ)`.
    pub for_observed_expected: usize,
    /// For the calibration slope, from the information that each patient gives about it.
    pub for_slope: usize,
    /// For the AUC, by Newcombe's variance.
    pub for_auc: usize,
    /// For the standardised net benefit, by the variance of Marsh and colleagues.
    pub for_benefit: Option<usize>,
    /// The mean of the risks. Far from the prevalence, it shows that the two do not belong together.
    pub mean_risk: f64,
}

impl Default for ValidationSize {
    fn default() -> Self {
        ValidationSize {
            prevalence: 0.0,
            auc: 0.0,
            risks: RiskDistribution::FromAuc,
            observed_expected_width: 0.2,
            slope_width: 0.2,
            auc_width: 0.1,
            benefit: None,
        }
    }
}

impl ValidationSize {
    /// The sample size that meets every criterion.
    pub fn minimum(&self) -> Result<MinimumValidationSize> {
        let ValidationSize { prevalence, auc, .. } = *self;
        Error::check_fraction("prevalence", prevalence)?;
        Error::check_fraction("auc", auc)?;
        check_width("observed_expected_width", self.observed_expected_width)?;
        check_width("slope_width", self.slope_width)?;
        check_width("auc_width", self.auc_width)?;
        let log_odds = self.risks.log_odds(auc, prevalence)?;

        // The interval is exp(±Z error), and so 2 sinh(Z error) wide.
        let error = rounded_up((self.observed_expected_width / 2.0).asinh() / Z);
        let for_observed_expected = rows((1.0 - prevalence) / prevalence, error);
        let for_slope = rows(slope_variance(&log_odds)?, self.slope_width / (2.0 * Z));
        let for_auc = self.for_auc();
        let for_benefit =
            self.benefit.map(|target| target.rows(prevalence, &log_odds)).transpose()?;
        let rows = for_observed_expected.max(for_slope).max(for_auc).max(for_benefit.unwrap_or(0));
        Ok(MinimumValidationSize {
            rows,
            events: rows as f64 * prevalence,
            for_observed_expected,
            for_slope,
            for_auc,
            for_benefit,
            mean_risk: log_odds.mean(sigmoid),
        })
    }

    /// Newcombe's variance is `scale (1 + (n / 2 - 1) pairs) / n²`, so `n` solves a quadratic.
    fn for_auc(&self) -> usize {
        let ValidationSize { prevalence, auc, auc_width, .. } = *self;
        let scale = auc * (1.0 - auc) / (prevalence * (1.0 - prevalence));
        let pairs = (1.0 - auc) / (2.0 - auc) + auc / (1.0 + auc);
        let variance = (auc_width / (2.0 * Z)).powi(2);
        let (linear, constant) = (scale * pairs / 2.0, scale * (1.0 - pairs));
        ((linear + (linear * linear + 4.0 * variance * constant).sqrt()) / (2.0 * variance)).ceil()
            as usize
    }
}

impl BenefitTarget {
    /// At this threshold, with a width of 0.2.
    pub fn at(threshold: f64) -> BenefitTarget {
        BenefitTarget { threshold, accuracy: None, width: 0.2 }
    }

    fn rows(&self, prevalence: f64, log_odds: &LogOdds) -> Result<usize> {
        Error::check_fraction("threshold", self.threshold)?;
        check_width("the width for net benefit", self.width)?;
        let cut = logit(self.threshold);
        // The share of those with (1) or without (-1) the event who are called rightly.
        let right = |side: f64| {
            let is_right = |x: f64| f64::from((x >= cut) == (side > 0.0));
            log_odds.mean(|x| is_right(x) * sigmoid(side * x))
                / log_odds.mean(|x| sigmoid(side * x))
        };
        let [sensitivity, specificity] = self.accuracy.unwrap_or_else(|| [1.0, -1.0].map(right));
        Error::check_range("sensitivity", sensitivity, 0.0..=1.0)?;
        Error::check_range("specificity", specificity, 0.0..=1.0)?;

        let harm = (1.0 - prevalence) / prevalence * self.threshold / (1.0 - self.threshold);
        let variance = sensitivity * (1.0 - sensitivity) / prevalence
            + harm.powi(2) * specificity * (1.0 - specificity) / (1.0 - prevalence)
            + (harm * (1.0 - specificity)).powi(2) / (prevalence * (1.0 - prevalence));
        Ok(rows(variance, (rounded_up(self.width / (2.0 * Z)) * 1e3).round() / 1e3))
    }
}

fn check_width(name: &str, width: f64) -> cp_core::Result<()> {
    Error::check_range(name, width, 0.01..=2.0)
}

/// The patients who bring one patient's `variance` down to this standard error.
fn rows(variance: f64, error: f64) -> usize {
    (variance / error.powi(2)).ceil() as usize
}

/// A standard error, rounded up to four decimals.
fn rounded_up(error: f64) -> f64 {
    (error * 1e4).ceil() / 1e4
}

/// The variance of the calibration slope, times the number of patients: one over the spread of the
/// log-odds, in which each patient has the weight `risk (1 - risk)`.
fn slope_variance(log_odds: &LogOdds) -> Result<f64> {
    let weight = |x: f64| sigmoid(x) * sigmoid(-x);
    let centre = log_odds.mean(|x| weight(x) * x) / log_odds.mean(weight);
    let information = log_odds.mean(|x| weight(x) * (x - centre).powi(2));
    let expected = "wide enough for a calibration slope";
    Error::check_setting("the spread of the risks", "nil", information > 1e-12, expected)?;
    Ok(1.0 / information)
}
