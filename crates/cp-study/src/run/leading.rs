//! One predictor that carries nearly all of a model's performance.

use cp_core::internal::descending;
use cp_data::{Column, Table, auc_alone};
use rayon::prelude::*;

use super::Study;
use super::sets::Sets;
use crate::{LeadingPredictor, Primary, Protocol, Variant};

/// The least share of the model's gain over chance that the predictor has on its own...
const CARRIED: f64 = 0.85;
/// ...and the most of that which any other predictor has.
const RIVALLED: f64 = 0.75;
/// Below this AUC, there is too little performance to ask what carries it.
const LEAST_AUC: f64 = 0.7;

impl Study<'_> {
    pub(super) fn leading_predictor(
        &self,
        (protocol, sets): (&Protocol, &Sets),
        table: &Table,
        primary: &Primary,
    ) -> Option<LeadingPredictor> {
        let auc = primary.auc.estimate.filter(|&auc| auc >= LEAST_AUC)?;
        let (columns, outcome) =
            (sets.development.predictors().columns(), sets.development.outcome());
        let gain = |column: &Column| auc_alone(column, outcome) - 0.5;
        let gains: Vec<f64> = columns.par_iter().map(gain).collect();
        let [first, second, ..] = descending(&gains)[..] else { return None };
        if gains[first] < CARRIED * (auc - 0.5) || gains[second] > RIVALLED * gains[first] {
            return None;
        }
        let name = columns[first].name();
        let variant = Variant::new(&format!("Without {name}")).exclude([name]);
        let without = self.plan(&variant, protocol, table);
        let without = without.and_then(|planned| self.analyse_variant(&planned));
        Some(LeadingPredictor {
            name: name.into(),
            auc_alone: 0.5 + gains[first],
            without: without.ok().map(|analysis| analysis.evaluations[0].primary()),
        })
    }
}
