//! Variance inflation factors.

use std::collections::BTreeMap;

use cp_data::Table;
use ndarray::{Array2, Axis, s};
use serde::{Deserialize, Serialize};

use super::design::{Design, Term};
use crate::{Cholesky, Error, Logistic, Result};

/// The result of [`variance_inflation`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collinearity {
    /// The rows used.
    pub rows: usize,
    /// The rows left out for a missing value.
    pub left_out: usize,
    /// One entry for each column of the data.
    pub predictors: Vec<Inflation>,
}

/// How much the other predictors inflate the variance of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inflation {
    /// The column's name.
    pub name: String,
    /// The generalised factor; with one coefficient it is the usual `1 / (1 - R²)`.
    pub gvif: f64,
    /// Its number of coefficients.
    pub df: usize,
    /// `gvif^(1 / 2 df)`, which compares across predictors like the root of a usual factor.
    pub adjusted: f64,
}

/// Fox and Monette's generalised variance inflation factors, on the rows without blanks.
///
/// Each is `det(Vⱼⱼ) det((V⁻¹)ⱼⱼ)`, where `V` is the covariance of the coefficients: of a logistic
/// regression if there is an `outcome`, and otherwise of a linear one. R's `car::vif` of a `glm`
/// or an `lm`. A column that the others determine is [`Error::Aliased`].
pub fn variance_inflation(table: &Table, outcome: Option<&[bool]>) -> Result<Collinearity> {
    let design = Design::new(table, &BTreeMap::new())?;
    if let Some(constant) = design.terms.iter().find(|term| term.columns.is_empty()) {
        return Err(Error::Aliased(constant.name.clone()));
    }
    let mut centred = design.matrix()?;
    centred -= &(centred.sum_axis(Axis(0)) / design.rows.len() as f64);
    let products = centred.t().dot(&centred);
    let factor = Cholesky::dropping(products.view(), Cholesky::ALIASED);
    if let Some(name) = design.names(&factor.dropped()).into_iter().next() {
        return Err(Error::Aliased(name));
    }
    let (covariance, precision) = match outcome {
        None => (factor.inverse(), products),
        Some(y) => {
            let fit = Logistic::default().fit(centred.view(), &design.outcomes(table, y)?);
            let covariance =
                fit.map_err(|error| design.explain(error))?.covariance().slice_move(s![1.., 1..]);
            let precision = Cholesky::new(covariance.view())?.inverse();
            (covariance, precision)
        }
    };
    let inflation = |term: &Term| {
        let log_determinant = |matrix: &Array2<f64>| {
            let block = matrix.slice(s![term.columns.clone(), term.columns.clone()]);
            Cholesky::new(block).map(|factor| factor.log_determinant())
        };
        let (log, df) =
            (log_determinant(&covariance)? + log_determinant(&precision)?, term.columns.len());
        let adjusted = (log / (2 * df) as f64).exp();
        Ok(Inflation { name: term.name.clone(), gvif: log.exp(), df, adjusted })
    };
    Ok(Collinearity {
        rows: design.rows.len(),
        left_out: table.rows() - design.rows.len(),
        predictors: design.terms.iter().map(inflation).collect::<Result<_>>()?,
    })
}
