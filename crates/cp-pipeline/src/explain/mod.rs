//! SHAP values of a fitted pipeline or vote, by the best method that it allows.

mod background;
mod cells;
mod coding;
mod exact;

pub use background::Background;
pub use cells::Cells;
use coding::Coding;
use cp_data::{Output, Seed, Table, logit};
use cp_explain::{ModelShap, Scale, Shap};
use exact::Exact;
use serde::{Deserialize, Serialize};

use crate::fitted::{Combination, Predictor};
use crate::{Error, Result};

/// How a study explains its models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Explain {
    /// Whether contributions add up to the risk. By default they are on the scale on which they
    /// are exact: log-odds for most models.
    pub risk_scale: bool,
    /// Whether to credit encoded columns, such as `stage = III`, rather than clinical variables.
    /// It applies where the method works inside the model.
    pub encoded: bool,
    /// How many patients to explain, evenly spaced; 0 for none. By default 5,000, or 300 where
    /// the model has to be treated as a black box.
    pub rows: Option<usize>,
    /// Candidates to explain beside the final model.
    pub models: Vec<String>,
    /// Whether the figures and results show real patients: each one's dots with the outcome, and
    /// two as examples. The results folder must then be guarded as the data are.
    pub real_patients: bool,
}

/// The contributions to some patients' predictions.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The method, as a phrase: "exact path-dependent TreeSHAP".
    pub method: String,
    /// The variables, in their own units.
    pub variables: Table,
    /// A row for each patient and a column for each variable, with the base value and the scale.
    pub shap: Shap,
}

/// A predictor, prepared for any number of explanations.
pub struct Explainer {
    predictor: Predictor,
    background: Option<Background>,
    exact: Option<Exact>,
    risk_scale: bool,
    encoded: bool,
}

impl Explainer {
    /// Picks the method.
    pub fn new(
        predictor: &Predictor,
        background: Option<&Background>,
        settings: &Explain,
    ) -> Result<Explainer> {
        let Explain { risk_scale, encoded, .. } = *settings;
        let exact = Exact::new(predictor, background)?
            .filter(|exact| !risk_scale || exact.scale != Scale::LogOdds);
        let (predictor, background) = (predictor.clone(), background.cloned());
        Ok(Explainer { predictor, background, exact, risk_scale, encoded })
    }

    /// Whether it has to call the model as a black box, which is far slower.
    pub fn is_slow(&self) -> bool {
        self.exact.is_none()
    }

    /// The predictors that it reads.
    pub fn inputs(&self) -> Vec<&str> {
        self.predictor.inputs()
    }

    /// Explains each row.
    pub fn explain(&self, predictors: &Table) -> Result<Explanation> {
        let variables = predictors.select(self.predictor.inputs())?;
        match (&self.exact, &self.background) {
            (Some(exact), _) => exact.explain(&self.predictor, &variables, self.encoded),
            (None, Some(background)) => self.black_box(variables, background),
            (None, None) => Err(Error::ModelFile("it has no background to explain against".into())),
        }
    }

    /// Treats the whole pipeline, imputation included, as a function of the clinical variables.
    fn black_box(&self, variables: Table, background: &Background) -> Result<Explanation> {
        let scale = match (self.predictor.output(), &self.predictor.combination) {
            (Output::Score | Output::Class, _) => Scale::Score,
            (_, Combination::LogOdds { .. }) if !self.risk_scale => Scale::LogOdds,
            _ => Scale::Probability,
        };
        let background = background.table()?.select(variables.names())?;
        let coding = Coding::of_both(&variables, &background);
        let (x, rows) = (coding.matrix(&variables)?, coding.matrix(&background)?);
        let predict = |x: ndarray::ArrayView2<f64>| -> Result<Vec<f64>> {
            let predictions = self.predictor.predict(&coding.table(x)?)?;
            Ok(if scale == Scale::LogOdds {
                predictions.into_iter().map(logit).collect()
            } else {
                predictions
            })
        };
        let rows = cp_explain::Background::new(rows.view())?;
        let shap = ModelShap::default().values(predict, scale, &rows, x.view(), Seed(0))?;
        let is_sampled = shap.standard_errors.is_some();
        let how = if is_sampled { "permutation sampling" } else { "exact enumeration" };
        Ok(Explanation { method: format!("{how} against a synthetic background"), variables, shap })
    }
}
