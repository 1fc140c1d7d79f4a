//! Leaving out one centre at a time.

use cp_data::{Cohort, Seed, Values, disclosure, logit, sigmoid};
use cp_metrics::{Metric, Sampling};
use cp_resample::{Fold, Strata};
use cp_stats::{Pooled, Pooling, Z_95};
use serde::{Deserialize, Serialize};

use super::{Evaluator, Subset, levels};
use crate::{Error, Protocol, Result};
use cp_pipeline::internal::{Procedure, Stage, cross_validate};

/// Internal-external validation: the whole procedure, run without each centre and judged on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Centres {
    /// The column of centres.
    pub column: String,
    /// The performance in each. Those of fewer than five patients count as one, `(other)`, which
    /// is left out if it has fewer too.
    pub centres: Vec<Subset>,
    /// Random-effects averages of the AUC and the calibration intercept and slope.
    pub pooled: Vec<PooledMetric>,
}

/// One metric pooled over centres.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PooledMetric {
    /// The metric.
    pub metric: Metric,
    /// The number of centres in which it is estimable.
    pub centres: usize,
    /// The average and the range expected of a new centre. The AUC is pooled as its logit, on
    /// which scale `tau` stays.
    pub pooled: Pooled,
}

pub(crate) fn by_centre(
    procedure: Procedure,
    protocol: &Protocol,
    cohort: &Cohort,
    seed: Seed,
    stage: Stage,
) -> Result<Centres> {
    let name = protocol.cohort.centre.as_deref().unwrap_or_default();
    let column = cohort.column(name)?;
    let pooled = disclosure::pooled(&column.to_categories(), cohort.patients());
    let column = &column.with_values(Values::Categorical(pooled));
    let (strata, levels) = (Strata::of(cohort), levels(column)?);
    let fault = format_args!("`{name}` has only one centre, so none can be left out");
    Error::require(levels.len() >= 2, fault)?;
    let leave_out =
        |(_, rows): &(String, Vec<usize>)| strata.hold_out(|row| rows.binary_search(&row).is_ok());
    let folds: Vec<Fold> = levels.iter().map(leave_out).collect();
    // A stated prevalence is that of all centres together, and not of those left to train on.
    let procedure =
        procedure.with_sampling(Sampling::new(protocol.prevalence).of_subgroups(cohort.outcome())?);
    let (mut scored, _) =
        cross_validate(&procedure, cohort, (&folds, folds.len()), seed, stage, |_| Ok(()))?;
    // A centre is judged on one model, which none of its patients trained.
    scored.rounds[0].models[scored.headline].noise = 0.0;

    let mut centres = Evaluator::new(protocol).without_curves().by_level(&scored, column)?;
    centres.retain(|centre| centre.patients >= disclosure::FEWEST_PATIENTS);
    let metrics = [Metric::Auc, Metric::CalibrationIntercept, Metric::CalibrationSlope];
    let pooled = metrics.into_iter().filter_map(|metric| pool(metric, &centres)).collect();
    Ok(Centres { column: name.into(), centres, pooled })
}

fn pool(metric: Metric, centres: &[Subset]) -> Option<PooledMetric> {
    let with_error = |centre: &Subset| {
        let value = centre.headline().metric(metric);
        let (estimate, error) = (value.estimate?, (value.upper? - value.lower?) / (2.0 * Z_95));
        let pair = match metric {
            Metric::Auc => (logit(estimate), error / (estimate * (1.0 - estimate))),
            _ => (estimate, error),
        };
        (pair.0.is_finite() && pair.1.is_finite() && pair.1 > 0.0).then_some(pair)
    };
    let (estimates, errors): (Vec<f64>, Vec<f64>) = centres.iter().filter_map(with_error).unzip();
    let mut pooled = Pooling::Reml.pool(&estimates, &errors).ok()?;
    if metric == Metric::Auc {
        (pooled.average, pooled.prediction) =
            (pooled.average.map(sigmoid), pooled.prediction.map(sigmoid));
    }
    Some(PooledMetric { metric, centres: estimates.len(), pooled })
}
