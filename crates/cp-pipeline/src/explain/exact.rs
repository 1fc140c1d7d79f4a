//! The methods that work inside a model.

use std::collections::HashMap;

use cp_data::{Column, Feature, Structure, Table};
use cp_explain::{ExactShap, Scale, Shap};
use cp_metrics::Recalibrated;
use cp_regression::LinearPredictor;
use ndarray::{Array2, ArrayView2};

use super::{Background, Explanation};
use crate::Result;
use crate::fitted::{Combination, Member, Predictor};

/// A predictor that is a weighted sum of members, each with its own method, on one scale.
/// SHAP values are linear, so they add up in the same way.
pub(super) struct Exact {
    pub scale: Scale,
    members: Vec<(f64, Method)>,
    offset: f64,
}

impl Exact {
    /// `None` if the predictor is no such sum.
    pub fn new(predictor: &Predictor, background: Option<&Background>) -> Result<Option<Exact>> {
        let members = predictor.members.iter().map(|pipeline| method(pipeline, background));
        let Some(members) = members.collect::<Result<Option<Vec<Method>>>>()? else {
            return Ok(None);
        };
        let scale = match predictor.combination {
            Combination::Single => members[0].scale(),
            Combination::Soft { .. } => Scale::Probability,
            Combination::LogOdds { .. } => Scale::LogOdds,
            Combination::Hard { .. } => return Ok(None),
        };
        // A recalibration is a line in log-odds, and in nothing else.
        let line = |map: &Option<Recalibrated>| match map {
            None => Some((0.0, 1.0)),
            Some(Recalibrated::Line { intercept, slope }) if scale == Scale::LogOdds => {
                Some((*intercept, *slope))
            }
            Some(_) => None,
        };
        let sum = || {
            let (mut offset, slope) = line(&predictor.update)?;
            let mut weighted = Vec::new();
            for ((member, pipeline), weight) in
                members.into_iter().zip(&predictor.members).zip(predictor.combination.weights())
            {
                let (shift, stretch) =
                    line(&pipeline.correction).filter(|_| member.scale() == scale)?;
                offset += slope * weight * shift;
                weighted.push((slope * weight * stretch, member));
            }
            Some(Exact { scale, members: weighted, offset })
        };
        Ok(sum())
    }

    pub fn explain(
        &self,
        predictor: &Predictor,
        table: &Table,
        encoded: bool,
    ) -> Result<Explanation> {
        let mut columns = if encoded { Vec::new() } else { table.columns().to_vec() };
        let mut positions: HashMap<String, usize> =
            columns.iter().map(|column| column.name().into()).zip(0..).collect();
        let mut parts = Vec::new();
        for ((weight, member), pipeline) in self.members.iter().zip(&predictor.members) {
            let x = pipeline.preparation.apply(table)?;
            let place = |(j, feature): (usize, Feature)| {
                let name = if encoded { feature.name } else { feature.variable };
                *positions.entry(name).or_insert_with_key(|name| {
                    // A column that a step or the encoder made is shown as the model sees it.
                    let encoded = || Column::numeric(name, x.column(j).to_vec());
                    columns.push(table.get(name).cloned().unwrap_or_else(encoded));
                    columns.len() - 1
                })
            };
            let features = pipeline.preparation.encoder.features();
            let places: Vec<usize> = features.into_iter().enumerate().map(place).collect();
            parts.push((weight, member.values(x.view())?, places));
        }
        let values = Array2::zeros((table.rows(), columns.len()));
        let mut shap = Shap { base: self.offset, values, scale: self.scale, standard_errors: None };
        for (&weight, part, places) in parts {
            shap.base += weight * part.base;
            shap.values.scaled_add(weight, &part.grouped(&places, columns.len())?.values);
        }
        let mut methods: Vec<&str> =
            self.members.iter().map(|(_, member)| member.describe()).collect();
        methods.sort_unstable();
        methods.dedup();
        let variables = table.with_columns(columns)?;
        Ok(Explanation { method: methods.join(" and "), variables, shap })
    }
}

/// One member's way to its values.
enum Method {
    Structure(ExactShap),
    /// With the matrix of the background, if there is one.
    Equation(LinearPredictor, Option<Array2<f64>>),
}

fn method(pipeline: &Member, background: Option<&Background>) -> Result<Option<Method>> {
    let (preparation, structure) = (&pipeline.preparation, pipeline.model.state.structure());
    let is_needed = matches!(structure, Structure::Layers(_) | Structure::Equation(_));
    let rows = background.filter(|_| is_needed).map(|rows| preparation.apply(&rows.table()?));
    let rows = rows.transpose()?;
    if let Structure::Equation(equation) = structure {
        return Ok(Some(Method::Equation(LinearPredictor::new(equation.clone())?, rows)));
    }
    let background = rows.map(|rows| cp_explain::Background::new(rows.view())).transpose()?;
    let features = preparation.encoder.features().len();
    Ok(ExactShap::new(structure, features, background)?.map(Method::Structure))
}

impl Method {
    fn scale(&self) -> Scale {
        match self {
            Method::Structure(exact) => exact.scale(),
            Method::Equation(..) => Scale::LogOdds,
        }
    }

    fn describe(&self) -> &'static str {
        match self {
            Method::Structure(exact) => exact.describe(),
            Method::Equation(_, Some(_)) => {
                "exact SHAP of each term against a synthetic background"
            }
            Method::Equation(_, None) => "each term's own value, added to the intercept",
        }
    }

    fn values(&self, x: ArrayView2<f64>) -> Result<Shap> {
        match self {
            Method::Structure(exact) => Ok(exact.values(x)?),
            Method::Equation(model, background) => {
                let (base, values) = model.shap(x, background.as_ref().map(|rows| rows.view()))?;
                Ok(Shap { base, values, scale: Scale::LogOdds, standard_errors: None })
            }
        }
    }
}
