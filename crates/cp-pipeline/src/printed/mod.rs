//! Printing a fitted regression or points score, from the structure that its model states.

mod equation;
mod score_card;

use cp_core::equation::Equation;
use cp_core::internal::spread;
use cp_data::{Column, Encoder, Scale, Structure, Table, Training};
use cp_metrics::Recalibrated;
use cp_regression::{Effects, LinearPredictor, PrintedModel, Source};
use equation::Rewritten;
use ndarray::Array2;
pub use score_card::{Band, ObservedTotals, ScoreCard, ScoredVariable};

use crate::Result;
use crate::fitted::{Member, Predictor};

/// The rows on which the printed equation is tried.
const CHECKED_ROWS: usize = 200;
/// Beyond this many coefficients, their covariance would take longer than the study.
const MOST_WITH_INTERVALS: usize = 600;

impl Predictor {
    /// Whether it is one regression whose terms can be written out.
    pub fn is_printable(&self) -> bool {
        let [member] = &self.members[..] else { return false };
        match member.model.state.structure() {
            Structure::Equation(_) => true,
            Structure::Terms { terms, scale: Scale::LogOdds, .. } => {
                terms.iter().all(|term| term.form().is_some())
            }
            _ => false,
        }
    }

    /// The predictor as a paper prints it, if it [can be](Predictor::is_printable). `covariance`
    /// gives that of its model's own coefficients from the prepared rows and their encoder.
    pub(crate) fn printed(
        &self,
        training: &Training,
        settings: &Effects,
        covariance: impl FnOnce(&Training, &Encoder) -> Result<Option<Array2<f64>>>,
    ) -> Result<Option<PrintedModel>> {
        let (member, observed) = (&self.members[0], training.predictors());
        let Some((intercept, slope)) = self.recalibration().filter(|_| self.is_printable()) else {
            return Ok(None);
        };
        let rows = training.clone().with_predictors(member.preparation.stepped(observed)?)?;
        let is_small = self.parameters().0 <= MOST_WITH_INTERVALS && slope == 1.0;
        let fitted = if is_small { covariance(&rows, &member.preparation.encoder)? } else { None };
        let Some((mut equation, covariance)) = stated(member, rows.predictors(), fitted)? else {
            return Ok(None);
        };
        equation.intercept = intercept + slope * equation.intercept;
        equation.terms.iter_mut().for_each(|term| term.coefficient *= slope);
        let model = LinearPredictor::new(equation)?;

        // An imputer may fill a value from the patient's others. Then the equation only holds for
        // complete rows.
        let nobody = blanked(&observed.take(&[0])?, |_, _| true)?;
        let fills = member.preparation.stepped(&nobody).ok();
        let some = observed.take(&spread(observed.rows(), CHECKED_ROWS))?;
        let width = observed.columns().len();
        let gappy = blanked(&some, |row, column| row % 2 == 1 && row / 2 % width == column)?;
        let filled = rows.predictors().take(&spread(observed.rows(), CHECKED_ROWS))?;
        for (fills, patients) in [(fills.as_ref(), gappy), (None, completed(&some, &filled)?)] {
            let Ok(risks) = self.predict(&patients) else { continue };
            let source = Source {
                model: &model,
                covariance: covariance.clone(),
                shift: intercept,
                rows: &rows,
                observed,
                fills,
            };
            if let Some(printed) = PrintedModel::new(source, settings, (&patients, &risks))? {
                return Ok(Some(printed));
            }
        }
        Ok(None)
    }

    /// The line from its model's log-odds to its own, if they are so related.
    fn recalibration(&self) -> Option<(f64, f64)> {
        let mut maps = [&self.members[0].correction, &self.update].into_iter().flatten();
        maps.try_fold((0.0, 1.0), |(a, b), map| match map {
            Recalibrated::Line { intercept, slope } => Some((intercept + slope * a, slope * b)),
            _ => None,
        })
    }
}

/// A member's equation over the prepared `rows`, with the covariance of its coefficients.
fn stated(
    member: &Member,
    rows: &Table,
    fitted: Option<Array2<f64>>,
) -> Result<Option<(Equation, Option<Array2<f64>>)>> {
    let sized =
        |count: usize| fitted.filter(|covariance| covariance.dim() == (count + 1, count + 1));
    Ok(match member.model.state.structure() {
        Structure::Equation(equation) => Some((equation.clone(), sized(equation.terms.len()))),
        Structure::Terms { intercept, terms, .. } => {
            let forms: Vec<_> = terms.iter().filter_map(|term| term.form()).collect();
            let rewritten = Rewritten::new(intercept, &forms, &member.preparation.encoder, rows)?;
            let fitted = sized(forms.iter().map(|form| form.coefficients.len()).sum());
            let covariance = fitted.map(|fitted| rewritten.covariance(fitted.view()));
            Some((rewritten.equation, covariance))
        }
        _ => None,
    })
}

/// The table with a blank wherever `is_blank(row, column)`.
fn blanked(table: &Table, is_blank: impl Fn(usize, usize) -> bool) -> Result<Table> {
    let blank = |(j, column): (usize, &Column)| {
        let labels = column.categories().ok();
        let cells = labels.map_or_else(
            || column.numbers().unwrap_or_default().to_vec(),
            |c| c.numbers().collect(),
        );
        let cells =
            cells.into_iter().enumerate().map(|(i, x)| if is_blank(i, j) { f64::NAN } else { x });
        Column::decoded(column.name(), cells, labels.map(|cells| cells.levels()))
    };
    Ok(table.with_columns(table.columns().iter().enumerate().map(blank).collect())?)
}

/// The observed rows, with each column that has blanks as it was filled.
fn completed(observed: &Table, filled: &Table) -> Result<Table> {
    let complete = |column: &Column| {
        filled.get(column.name()).filter(|_| column.missing_count() > 0).unwrap_or(column).clone()
    };
    Ok(observed.with_columns(observed.columns().iter().map(complete).collect())?)
}
