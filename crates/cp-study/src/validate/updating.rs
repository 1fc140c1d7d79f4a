//! Cross-validation of a small regression on a model's predictions.

use cp_core::internal::{pick, spread};
use cp_data::Output;
use cp_pipeline::internal::{PROBE_ROWS, Round, Scored, Scores};
use cp_resample::Strata;
use rayon::prelude::*;

use super::scoring::Scoring;
use crate::Result;

const FOLDS: usize = 10;
/// The folds are drawn up to ten times, until this many predictions have been made.
const ENOUGH_PREDICTIONS: usize = 20_000;

/// From the indices of some training rows, and a model's predictions for all rows, to two new
/// models' risks for all rows.
pub(super) type Updater<'a> = &'a (dyn Fn(&[usize], &[f64]) -> Result<[Vec<f64>; 2]> + Sync);

/// Predicts each row by the two models that `update` makes of the headline without that row's
/// patient. Cross-validated predictions keep their folds, and others are given some.
pub(super) fn cross_validate_update(
    scoring: Scoring,
    scored: &Scored,
    names: [String; 2],
    update: Updater,
) -> Result<Scored> {
    let (rows, probe) = (scored.rows.rows(), spread(scored.rows.rows(), PROBE_ROWS));
    let run = |(folds, base): (Vec<usize>, &Scores)| {
        let blank = Scores { noise: base.noise, ..Scores::new(Output::Risk, vec![0.0; rows], 0.5) };
        let mut round = Round { folds, models: vec![blank; 2] };
        for held in round.rows_by_fold().collect::<Vec<_>>() {
            let training: Vec<usize> =
                (0..rows).filter(|r| held.binary_search(r).is_err()).collect();
            for (model, risks) in round.models.iter_mut().zip(update(&training, &base.values)?) {
                held.iter().for_each(|&row| model.values[row] = risks[row]);
                model.probes.push(pick(&risks, &probe));
            }
        }
        Ok(round)
    };
    let rounds = folds(scoring, scored)?.into_par_iter().map(run).collect::<Result<_>>()?;
    Ok(Scored { rows: scored.rows.clone(), names: names.into(), headline: 0, rounds })
}

/// For each repeat, each row's fold and the headline's predictions.
fn folds<'a>(scoring: Scoring, scored: &'a Scored) -> Result<Vec<(Vec<usize>, &'a Scores)>> {
    let own = |round: &'a Round| (round.folds.clone(), &round.models[scored.headline]);
    if scored.is_cross_validated() {
        return Ok(scored.rounds.iter().map(own).collect());
    }
    let (strata, rows) = (Strata::of(&scored.rows), scored.rows.rows());
    let draw = |repeat| {
        let (mut fold_of, base) = own(&scored.rounds[0]);
        let seed = scoring.protocol.seed.child("update", repeat);
        for (index, fold) in strata.folds(strata.feasible_folds(FOLDS), seed)?.iter().enumerate() {
            fold.assessment.iter().for_each(|&row| fold_of[row] = index);
        }
        Ok((fold_of, base))
    };
    (0..(ENOUGH_PREDICTIONS / rows).clamp(1, 10)).map(draw).collect()
}

/// The model and the folds of `testkit/reference/decisions.R`.
#[cfg(test)]
pub(super) mod reference {
    use cp_data::{Cohort, Column, Table, sigmoid};
    use testkit::{assert_all_close, assert_close, number, numbers};

    use super::*;
    use crate::Comparison;

    pub fn scored() -> Scored {
        let data = testkit::data("cohort");
        let markers = vec![
            Column::numeric("crp", data.numbers("crp")),
            Column::categorical("stage", data.labels("stage")),
        ];
        let rows = Cohort::new(Table::new(markers).unwrap(), data.outcome("y")).unwrap();
        let risks = data.numbers("age").iter().map(|age| sigmoid(0.05 * age - 4.0)).collect();
        let models = vec![Scores::new(Output::Risk, risks, 0.5)];
        let mut scored = Scored::once(rows.into_holdout(), vec!["Age".into()], 0, models);
        scored.rounds[0].folds = data.numbers("fold").iter().map(|&fold| fold as usize).collect();
        scored
    }

    pub fn assert_gains(found: &Comparison, expected: &serde_json::Value) {
        for (metric, difference) in &found.differences {
            let key = serde_json::to_value(metric).unwrap();
            let expected = number(&expected[key.as_str().unwrap()]);
            assert_close(metric.label(), difference.estimate.unwrap(), expected, 1e-8);
        }
        let at = |threshold| found.net_benefit.iter().find(|row| row.threshold == threshold);
        let gains =
            [0.2, 0.3, 0.4].map(|threshold| at(threshold).unwrap().difference.estimate.unwrap());
        assert_all_close("net benefit", &gains, &numbers(&expected["net_benefit"]), 1e-12);
    }
}
