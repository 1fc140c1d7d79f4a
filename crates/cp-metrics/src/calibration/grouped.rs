//! Calibration in bins of risk.

use cp_stats::{Estimate, chi_square_tail, quantiles};
use serde::{Deserialize, Serialize};

use super::CalibrationTest;
use crate::ranking::{Ranking, Tally};
use crate::threshold::wilson;
use crate::{Error, Proportion, Result, check_risks};

const MOST_BINS: usize = 10_000;

/// How to bin risks. As in R's `cut`, a bin includes its upper break, so tied risks stay
/// together. Empty bins are dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bins {
    /// This many of about equal count, between type 7 quantiles. Ten of them are the default.
    Count(usize),
    /// This many of equal width between 0 and 1.
    Width(usize),
    /// Divided at these increasing risks, such as the edges of clinical risk bands.
    Breaks(Vec<f64>),
}

impl Default for Bins {
    fn default() -> Self {
        Bins::Count(10)
    }
}

/// Observed against predicted risk, bin by bin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupedCalibration {
    /// In increasing order of risk.
    pub groups: Vec<CalibrationGroup>,
    /// The expected calibration error: the mean over rows of their bin's `|observed - risk|`.
    pub ece: f64,
    /// The maximum calibration error: the greatest such gap.
    pub mce: f64,
}

/// One bin of a [`GroupedCalibration`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationGroup {
    /// The rows in it.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
    /// Their mean predicted risk.
    pub risk: f64,
    /// The share with the event, and Wilson's interval.
    pub observed: Estimate,
}

/// Compares the share of events with the mean risk in each bin: scikit-learn's
/// `calibration_curve`, or R's `tapply` over `cut(p, breaks, include.lowest = TRUE)`.
pub fn grouped_calibration(
    outcome: &[bool],
    risks: &[f64],
    bins: &Bins,
) -> Result<GroupedCalibration> {
    check_risks(outcome, risks)?;
    let breaks = bins.breaks(risks)?;
    let ranking = Ranking::new(outcome, risks)?;
    let group = |bin: Tally| {
        let (events, others) = bin.classes();
        let rows = events + others;
        let observed = Proportion { count: events, total: rows }.wilson();
        CalibrationGroup { rows, events, risk: bin.expected() / rows as f64, observed }
    };
    let groups: Vec<_> = ranking.tally().bins(&breaks).map(group).filter(|g| g.rows > 0).collect();
    let gap = |group: &CalibrationGroup| group.excess().abs() / group.rows as f64;
    Ok(GroupedCalibration {
        ece: ranking.tally().calibration_error(&breaks),
        mce: groups.iter().map(gap).fold(0.0, f64::max),
        groups,
    })
}

impl Bins {
    fn breaks(&self, risks: &[f64]) -> Result<Vec<f64>> {
        let even = |bins: usize| -> Result<Vec<f64>> {
            cp_core::Error::check_range("bins", bins, 1..=MOST_BINS)?;
            Ok((1..bins).map(|index| index as f64 / bins as f64).collect())
        };
        match self {
            Bins::Width(bins) => even(*bins),
            Bins::Count(bins) => {
                // Like R's `unique(breaks)` with `include.lowest`, which makes no bin of the minimum.
                let lowest = risks.iter().copied().fold(1.0, f64::min);
                Ok(quantiles(risks, &even(*bins)?).into_iter().filter(|&at| at > lowest).collect())
            }
            Bins::Breaks(breaks) => {
                let valid = breaks.is_sorted() && breaks.iter().all(|at| (0.0..=1.0).contains(at));
                let shown = format!("{breaks:?}");
                cp_core::Error::check_setting("breaks", shown, valid, "increasing, from 0 to 1")?;
                Ok(breaks.clone())
            }
        }
    }
}

impl CalibrationGroup {
    fn excess(&self) -> f64 {
        self.events as f64 - self.rows as f64 * self.risk
    }
}

impl GroupedCalibration {
    /// Widens the intervals for rows that are not independent, by their
    /// [`design_effect`](crate::design_effect).
    pub fn widen(mut self, design_effect: f64) -> Self {
        for group in &mut self.groups {
            let rows = group.rows as f64;
            group.observed = wilson(group.events as f64 / rows, rows / design_effect);
        }
        self
    }

    /// Hosmer and Lemeshow's test, `Σ (O - E)² / (E (1 - E / n))` over the groups.
    ///
    /// It has a degree of freedom per group, or two fewer if a logistic model was
    /// `fitted_on_these_rows`, which `ResourceSelection::hoslem.test` always assumes.
    pub fn hosmer_lemeshow(&self, fitted_on_these_rows: bool) -> Result<CalibrationTest> {
        let term =
            |g: &CalibrationGroup| g.excess().powi(2) / (g.rows as f64 * g.risk * (1.0 - g.risk));
        let statistic: f64 = self.groups.iter().map(term).sum();
        if !statistic.is_finite() {
            return Err(Error::ZeroVariance("a group whose risks are all 0 or all 1"));
        }
        let (groups, spent) = (self.groups.len(), 2 * usize::from(fitted_on_these_rows));
        let expected = "at least 3 for this test";
        cp_core::Error::check_setting("groups", groups, groups > spent, expected)?;
        let df = groups - spent;
        Ok(CalibrationTest {
            statistic,
            df: Some(df),
            p_value: chi_square_tail(statistic, df as f64),
        })
    }
}

const TENTHS: [f64; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

impl Tally<'_> {
    pub fn ece(self) -> f64 {
        self.calibration_error(&TENTHS)
    }

    pub fn confidence_ece(self) -> f64 {
        // A bin of confidence holds risks from both ends. Among the negative calls, more events
        // than expected means fewer right calls than expected.
        let (mut negative, positive) = self.split(|risk| risk < 0.5);
        let mut sum = 0.0;
        for (bin, &top) in positive.bins(&TENTHS[4..]).zip(TENTHS[4..].iter().chain(&[1.0])) {
            let mirrored;
            (negative, mirrored) = negative.split(|risk| 1.0 - risk > top);
            sum += (bin.excess() - mirrored.excess()).abs();
        }
        sum / self.rows()
    }

    fn calibration_error(self, breaks: &[f64]) -> f64 {
        self.bins(breaks).map(|bin| bin.excess().abs()).sum::<f64>() / self.rows()
    }

    /// The events beyond the number that the risks lead one to expect.
    fn excess(self) -> f64 {
        self.classes().0 as f64 - self.expected()
    }

    fn bins(self, breaks: &[f64]) -> impl Iterator<Item = Self> {
        breaks.iter().chain(&[f64::INFINITY]).scan(self, |rest, &top| {
            let bin;
            (bin, *rest) = rest.split(|risk| risk <= top);
            Some(bin)
        })
    }
}
