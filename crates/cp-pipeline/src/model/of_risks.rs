//! A column of risks as a model, so that it can be recalibrated and saved.

use std::sync::Arc;

use cp_data::{Domain, Encoder, FittedStep, Learner, Output, Recipe, Schema, Table, Variable};
use cp_models::{AdditiveModel, Logistic, Shape, Term};

use super::{ModelCard, SavedModel};
use crate::Result;
use crate::fitted::{Combination, Member, Predictor, Preparation};
use crate::registry::Fitted;
use crate::risk_column::RiskColumn;

impl RiskColumn {
    /// The model that repeats this column. SHAP values are measured from the `table`'s mean.
    pub fn into_model(self, table: &Table) -> Result<SavedModel> {
        let name = self.name.clone();
        let mean = cp_stats::mean(self.apply(table)?.column(&name)?.numbers()?);
        let identity = vec![Term { shape: Shape::Line(1.0), mean }];
        let state = Arc::new(AdditiveModel::new(0.0, identity, Output::Risk)?);

        let domain = Domain::Numeric { range: Some([0.0, 1.0]), whole: false, values: Vec::new() };
        let inputs = Schema { variables: vec![Variable { name: name.clone(), domain }] };
        let mut preparation = Preparation::encoding(vec![name.clone()], Encoder::verbatim(&inputs));
        preparation.steps.push(Fitted { kind: RiskColumn::KIND.into(), state: Arc::new(self) });
        let model = Fitted { kind: Logistic::NAME.into(), state: state as _ };
        let members = vec![Member { preparation, model, correction: None }];
        Ok(SavedModel {
            card: ModelCard {
                recipe: Recipe::new(&[], [&name]),
                name,
                inputs,
                ..Default::default()
            },
            predictor: Predictor { members, combination: Combination::Single, update: None },
            background: None,
        })
    }
}
