//! Testing a study's formula, and choosing the regressions to print.

use cp_data::{Seed, Training};
use cp_pipeline::internal::Procedure;
use cp_regression::RegressionFit;

use super::analysis::Analysis;
use crate::{PrintedRegression, Protocol, Result};

/// The formula on all development rows, where a term that cannot be estimated is an error.
pub(super) fn estimate(
    procedure: &Procedure,
    protocol: &Protocol,
    training: &Training,
    seed: Seed,
) -> Result<Option<RegressionFit>> {
    let Some(formula) = &protocol.formula else { return Ok(None) };
    let rows = procedure.rows_of(procedure.position(Protocol::PRESPECIFIED)?, training, seed)?;
    Ok(Some(formula.estimate(&rows)?))
}

/// The final model if it is a regression, and the formula. If there is neither, the regression that
/// did best on the inner folds.
pub(super) fn printed(
    procedure: &Procedure,
    protocol: &Protocol,
    Analysis { training, fit, formula, .. }: &Analysis,
) -> Result<Vec<PrintedRegression>> {
    let names = procedure.names();
    let print = |position: usize| {
        let own = formula.as_ref().filter(|_| position == 0);
        let printed = procedure.printed(fit, position, training, &protocol.effects)?;
        Result::Ok(printed.map(|printed| PrintedRegression {
            name: names[position].into(),
            is_final: position == fit.chosen,
            printed,
            tests: own.map(|fit| fit.tests.clone()).unwrap_or_default(),
            shrinkage: own.and_then(|fit| fit.shrinkage),
        }))
    };
    let mut regressions = Vec::from_iter(print(fit.chosen)?);
    let other = match formula {
        Some(_) => Some(0),
        None => fit.best_printable().filter(|_| regressions.is_empty()),
    };
    regressions
        .extend(other.filter(|&other| other != fit.chosen).map(print).transpose()?.flatten());
    Ok(regressions)
}
