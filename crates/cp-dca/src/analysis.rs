//! Working out net benefit.

use cp_metrics::{Replicates, Resamples, check_risks, count_classes};
use serde::{Deserialize, Serialize};

use crate::{DecisionCurve, DecisionPoint, Error, Result};

/// Bands hold a count for each threshold of each resample.
const MOST_THRESHOLDS: usize = 1000;

/// Settings of a decision curve analysis, as in `dcurves::dca`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dca {
    /// Up to 1,000 increasing risks from 0 up to, but not including, 1. Default 1% to 99%.
    ///
    /// Build a grid by division: `35.0 * 0.01` exceeds 0.35, and loses the patients at that risk.
    pub thresholds: Vec<f64>,
    /// The cost of using the model, in true positives per patient. Default 0.
    pub harm: f64,
    /// The prevalence where the model will be used, if it is not that of the rows, as in a
    /// case-control study.
    pub prevalence: Option<f64>,
}

impl Default for Dca {
    fn default() -> Self {
        let thresholds = (1..100).map(|percent| f64::from(percent) / 100.0).collect();
        Dca { thresholds, harm: 0.0, prevalence: None }
    }
}

/// For everyone and then at each threshold, how many rows without and with the event are treated.
type Treated = Vec<[u32; 2]>;

impl Dca {
    fn check(&self) -> Result<()> {
        let Dca { thresholds, harm, prevalence } = self;
        if let Some(&threshold) = thresholds.iter().find(|t| !(0.0..1.0).contains(*t)) {
            return Err(Error::ThresholdOutOfRange(threshold));
        }
        let valid = (1..=MOST_THRESHOLDS).contains(&thresholds.len()) && thresholds.is_sorted();
        let shown = format!("a list of {}", thresholds.len());
        cp_core::Error::check_setting("thresholds", shown, valid, "1 to 1,000 increasing risks")?;
        cp_core::Error::check_range("harm", *harm, 0.0..=1.0)?;
        if let &Some(share) = prevalence {
            cp_core::Error::check_fraction("prevalence", share)?;
        }
        Ok(())
    }

    /// The curve, without bands.
    pub fn curve(&self, outcome: &[bool], risks: &[f64]) -> Result<DecisionCurve> {
        Ok(self.draw(&self.cells(outcome, risks)?, &[]))
    }

    /// The curve with pointwise percentile bands.
    pub fn curve_with_bands(&self, resamples: &Resamples, risks: &[f64]) -> Result<DecisionCurve> {
        let cells = self.cells(resamples.outcome(), risks)?;
        Ok(self.draw(&cells, &resamples.map(|copies| self.treated(&cells, copies))))
    }

    /// At each threshold, the net benefit on the rows and on every resample, from which
    /// [paired differences](Replicates::minus) between models follow.
    ///
    /// ```
    /// use cp_dca::{Bootstrap, Dca};
    ///
    /// let outcome = [false, false, true, false, true, false, true, true];
    /// let new = [0.1, 0.2, 0.6, 0.4, 0.5, 0.6, 0.7, 0.8];
    /// let old = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8];
    /// let dca = Dca { thresholds: vec![0.5], ..Dca::default() };
    /// let resamples = Bootstrap::default().of(&outcome, None)?;
    /// let (new, old) = (dca.replicates(&resamples, &new)?, dca.replicates(&resamples, &old)?);
    /// assert_eq!(new[0].minus(&old[0]).interval().estimate, Some(0.125));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replicates(&self, resamples: &Resamples, risks: &[f64]) -> Result<Vec<Replicates>> {
        let cells = self.cells(resamples.outcome(), risks)?;
        let treated = self.treated(&cells, &vec![1; cells.len()]);
        let resampled = resamples.map(|copies| self.treated(&cells, copies));
        let at = |index| {
            let others: Vec<Rates> = resampled.iter().map(|t| self.rates(t, index)).collect();
            self.rates(&treated, index).replicates(&others, Rates::net_benefit)
        };
        Ok((0..self.thresholds.len()).map(at).collect())
    }

    /// Each row's index into a flattened [`Treated`], at the highest threshold that treats it.
    fn cells(&self, outcome: &[bool], risks: &[f64]) -> Result<Vec<usize>> {
        self.check()?;
        check_risks(outcome, risks)?;
        count_classes(outcome)?;
        let reached = |risk| self.thresholds.partition_point(|&threshold| threshold <= risk);
        let cell = |(&event, &risk)| 2 * reached(risk) + usize::from(event);
        Ok(outcome.iter().zip(risks).map(cell).collect())
    }

    fn treated(&self, cells: &[usize], copies: &[u32]) -> Treated {
        let mut treated = vec![[0; 2]; self.thresholds.len() + 1];
        let flat = treated.as_flattened_mut();
        cells.iter().zip(copies).for_each(|(&cell, &copies)| flat[cell] += copies);
        (2..flat.len()).rev().for_each(|cell| flat[cell - 2] += flat[cell]);
        treated
    }

    fn draw(&self, cells: &[usize], resampled: &[Treated]) -> DecisionCurve {
        let treated = self.treated(cells, &vec![1; cells.len()]);
        let point = |index| {
            let found = self.rates(&treated, index);
            let others: Vec<Rates> = resampled.iter().map(|t| self.rates(t, index)).collect();
            let estimate =
                |measure: fn(&Rates) -> f64| found.replicates(&others, measure).interval();
            DecisionPoint {
                threshold: self.thresholds[index],
                true_positives: found.true_positives,
                false_positives: found.false_positives,
                net_benefit: estimate(Rates::net_benefit),
                treat_all: found.treat_all(),
                standardised: estimate(|rates| rates.net_benefit() / rates.prevalence),
                interventions_avoided: estimate(|r| (r.net_benefit() - r.treat_all()) / r.odds),
            }
        };
        DecisionCurve {
            prevalence: self.rates(&treated, 0).prevalence,
            points: (0..self.thresholds.len()).map(point).collect(),
        }
    }

    fn rates(&self, treated: &Treated, index: usize) -> Rates {
        let [others, events] = treated[0].map(f64::from);
        let [false_positives, true_positives] = treated[index + 1].map(f64::from);
        // The numbers of patients in the population that would hold these events and non-events.
        let (for_events, for_others) = match self.prevalence {
            Some(prevalence) => (events / prevalence, others / (1.0 - prevalence)),
            None => (events + others, events + others),
        };
        Rates {
            odds: self.thresholds[index] / (1.0 - self.thresholds[index]),
            harm: self.harm,
            prevalence: self.prevalence.unwrap_or(events / for_events),
            true_positives: true_positives / for_events,
            false_positives: false_positives / for_others,
        }
    }
}

/// Shares of all patients at one threshold, and its costs.
struct Rates {
    odds: f64,
    harm: f64,
    prevalence: f64,
    true_positives: f64,
    false_positives: f64,
}

impl Rates {
    /// One measure of these rates, and of those of each resample.
    #[inline]
    fn replicates(&self, resampled: &[Rates], measure: fn(&Rates) -> f64) -> Replicates {
        let finite = |rates| Some(measure(rates)).filter(|value| value.is_finite());
        Replicates { estimate: finite(self), values: resampled.iter().map(finite).collect() }
    }

    fn net_benefit(&self) -> f64 {
        self.true_positives - self.odds * self.false_positives - self.harm
    }

    fn treat_all(&self) -> f64 {
        self.prevalence - self.odds * (1.0 - self.prevalence)
    }
}
