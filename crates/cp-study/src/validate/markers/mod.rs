//! What a marker adds to a model's predictions.
//!
//! The outcome is regressed on the model's log-odds, with the marker and without it (Steyerberg and
//! others, 2004). Both regressions recalibrate the model, so the marker gets no credit for that.

mod design;
mod regression;

use cp_core::internal::finite_logit;
use cp_data::{Column, Output};
use cp_pipeline::internal::{Scored, Within};
use cp_resample::Strata;
use cp_stats::{Estimate, Test};
pub(crate) use design::check_marker;
use design::{Regressor, regressors};
use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::scoring::Scoring;
use super::updating::cross_validate_update;
use crate::Result;

/// One or more markers, added to the headline on the rows that have them all.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AddedValue {
    /// The markers.
    pub markers: Vec<String>,
    /// The rows left out for lacking one.
    pub left_out: usize,
    /// The regression with them, unless under [ten](AddedValue::FEWEST_EVENTS) patients have the
    /// rarer outcome.
    pub extension: Option<Extension>,
}

/// A regression on a model's log-odds and some markers. Its coefficients are from all rows and,
/// under cross-validation, the first repeat's predictions.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Extension {
    /// The intercept.
    pub intercept: Estimate,
    /// The coefficient of the model's log-odds, or of its score.
    pub slope: Estimate,
    /// The markers' coefficients.
    pub terms: Vec<MarkerTerm>,
    /// The likelihood-ratio test of those, unless the model's predictions determine them.
    pub test: Option<Test>,
    /// With the markers against without, both cross-validated on the same folds.
    pub comparison: Comparison,
}

/// One coefficient of a marker.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarkerTerm {
    /// The marker.
    pub marker: String,
    /// The level and its reference level, unless the marker is a number.
    pub contrast: Option<[String; 2]>,
    /// The log odds ratio, with its Wald interval.
    pub coefficient: Estimate,
}

impl AddedValue {
    /// The fewest patients with the rarer outcome on whom a marker is judged.
    pub const FEWEST_EVENTS: usize = 10;

    /// Each of the protocol's markers that these rows have and, if they are several, all together.
    pub(super) fn of_each(scoring: Scoring, scored: &Scored) -> Result<Vec<AddedValue>> {
        let names = scoring.protocol.validation.markers.iter();
        let all: Vec<&Column> = names.filter_map(|name| scored.rows.column(name).ok()).collect();
        let groups = all.chunks(1).chain((all.len() > 1).then_some(&all[..]));
        groups.map(|markers| AddedValue::new(scoring, scored, markers)).collect()
    }

    fn new(scoring: Scoring, scored: &Scored, columns: &[&Column]) -> Result<AddedValue> {
        let markers: Vec<String> = columns.iter().map(|column| column.name().into()).collect();
        let blanks: Vec<Vec<bool>> = columns.iter().map(|column| column.missing()).collect();
        let is_complete = |&row: &usize| blanks.iter().all(|blank| !blank[row]);
        let rows: Vec<usize> = (0..scored.rows.rows()).filter(is_complete).collect();
        let complete = scored.subset(&rows)?;
        let is_enough = Strata::of(&complete.rows).most_folds() >= AddedValue::FEWEST_EVENTS;
        let extend = || Extension::new(scoring, &complete, &markers).within(markers.join(", "));
        let extension = is_enough.then(extend).transpose()?;
        Ok(AddedValue { markers, left_out: scored.rows.rows() - rows.len(), extension })
    }
}

impl Extension {
    fn new(scoring: Scoring, scored: &Scored, markers: &[String]) -> Result<Extension> {
        let (rows, model) = (&scored.rows, &scored.rounds[0].models[scored.headline]);
        let mut columns = Vec::new();
        for name in markers {
            columns.extend(regressors(rows.column(name)?, rows.patients()));
        }
        let design = |predictions: &[f64]| {
            Array2::from_shape_fn((rows.rows(), 1 + columns.len()), |(row, j)| match j {
                0 if model.output == Output::Risk => finite_logit(predictions[row]),
                0 => predictions[row],
                _ => columns[j - 1].values[row],
            })
        };
        let refit = |training: &[usize], predictions: &[f64]| {
            let x = design(predictions);
            let predict = |x| regression::predict(x, rows.outcome(), training, scoring.sampling);
            Ok([predict(x.view())?, predict(x.slice(s![.., ..1]))?])
        };
        let names = ["With", "Without"].map(|word| format!("{word} {}", markers.join(", ")));
        let pair = cross_validate_update(scoring, scored, names, &refit)?;

        let (estimates, test) =
            regression::infer(design(&model.values).view(), rows, scoring.sampling)?;
        let term = |(Regressor { marker, contrast, .. }, &coefficient)| MarkerTerm {
            marker,
            contrast,
            coefficient,
        };
        Ok(Extension {
            intercept: estimates[0],
            slope: estimates[1],
            terms: columns.into_iter().zip(&estimates[2..]).map(term).collect(),
            test,
            comparison: Comparison::new(scoring, &pair, &Comparison::METRICS)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use testkit::{assert_all_close, numbers};

    use super::*;
    use crate::Protocol;
    use crate::validate::updating::reference;

    fn assert_equals_r(
        scored: &Scored,
        marker: &str,
        case: &str,
    ) -> (Comparison, serde_json::Value) {
        let expected = testkit::case("decisions", case)["expected"].take();
        let found = Extension::new(Scoring::new(&Protocol::default()), scored, &[marker.into()]);
        let Extension { intercept, slope, terms, test, comparison } = found.unwrap();
        let Test { statistic, df, p, .. } = test.unwrap();
        let found = [statistic.unwrap(), df.unwrap(), p];
        assert_all_close(case, &found, &numbers(&expected["test"]), 1e-7);
        let terms: Vec<Estimate> = terms.iter().map(|term| term.coefficient).collect();
        let all = [intercept, slope].into_iter().chain(terms.clone()).filter_map(|e| e.estimate);
        assert_all_close(case, &all.collect::<Vec<_>>(), &numbers(&expected["coefficients"]), 1e-7);
        let upper: Vec<f64> = terms.iter().filter_map(|term| term.upper).collect();
        assert_all_close(case, &upper, &numbers(&expected["upper"]), 1e-7);
        (comparison, expected)
    }

    #[test]
    fn added_markers_equal_glm_and_anova() {
        for marker in ["crp", "stage"] {
            let (comparison, expected) = assert_equals_r(&reference::scored(), marker, marker);
            reference::assert_gains(&comparison, &expected);
        }
    }

    #[test]
    fn repeated_patients_get_the_sandwich_covariance() {
        // Every other patient has three copies of their row.
        let scored = reference::scored();
        let copies = (0..scored.rows.rows()).flat_map(|row| vec![row; 1 + 2 * (row % 2)]);
        assert_equals_r(&scored.subset(&copies.collect::<Vec<_>>()).unwrap(), "stage", "repeated");
    }
}
