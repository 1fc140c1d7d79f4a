//! Running the whole procedure inside each fold.

use cp_core::internal::spread;
use cp_data::{Cohort, Seed};
use cp_resample::Fold;

use super::scored::{Round, Scored, Scores};
use crate::error::Within;
use crate::procedure::{Fit, Procedure, Refit};
use crate::progress::Stage;
use crate::{Choice, Result};

/// The name of the headline when each fold chooses its own model.
const WHOLE_PROCEDURE: &str = "Whole procedure";
/// The rows on which the folds' models are compared with each other. No outcome is used.
pub const PROBE_ROWS: usize = 200;

/// Fits the procedure on each fold's analysis rows and predicts its assessment rows. Every
/// `per_round` folds in a row must assess each row once. What `inspect` makes of each fit is kept.
pub fn cross_validate<T: Send>(
    procedure: &Procedure,
    cohort: &Cohort,
    (folds, per_round): (&[Fold], usize),
    seed: Seed,
    stage: Stage,
    inspect: impl Fn(&Fit) -> Result<T> + Sync,
) -> Result<(Scored, Vec<T>)> {
    let mut names: Vec<String> = procedure.names().into_iter().map(Into::into).collect();
    let candidates = names.len();
    let headline = match &procedure.pipeline.choice {
        Choice::Model(name) => procedure.position(name)?,
        _ if candidates == 1 => 0,
        _ => {
            names.push(WHOLE_PROCEDURE.into());
            candidates
        }
    };
    let refit = if candidates == 1 { Refit::Chosen } else { Refit::All };
    let all = cohort.clone().into_training();
    let probe = cohort.take(&spread(cohort.rows(), PROBE_ROWS))?.into_holdout();
    let run = |index: usize| {
        let (training, holdout) = all.fold(&folds[index].analysis, &folds[index].assessment)?;
        let fit = procedure.fit(&training, refit, seed.child("fold", index))?;
        let predict = |rows| {
            let predict = |position| Scores::predict(fit.candidate(position)?, rows);
            let mut scores = (0..candidates).map(predict).collect::<Result<Vec<_>>>()?;
            scores.extend((headline == candidates).then(|| scores[fit.chosen].clone()));
            Result::Ok(scores)
        };
        Result::Ok((predict(&holdout)?, (predict(&probe)?, inspect(&fit)?)))
    };
    let results = stage
        .run(folds.len(), cohort, |index| run(index).within(format_args!("fold {}", index + 1)))?;
    let (scores, (probes, decisions)): (Vec<_>, (Vec<_>, Vec<_>)) = results.into_iter().unzip();
    let noise: Vec<f64> = (0..names.len()).map(|model| noise(&probes, per_round, model)).collect();

    let round = |(first, (folds, scores)): (usize, (&[Fold], &[Vec<Scores>]))| {
        let blank = |(model, scores): (usize, &Scores)| Scores {
            noise: noise[model],
            probes: probes[first..][..folds.len()]
                .iter()
                .map(|p| p[model].values.clone())
                .collect(),
            ..Scores::new(scores.output, vec![f64::NAN; cohort.rows()], f64::NAN)
        };
        let mut round = Round {
            folds: vec![0; cohort.rows()],
            models: scores[0].iter().enumerate().map(blank).collect(),
        };
        for (index, (fold, scores)) in folds.iter().zip(scores).enumerate() {
            for (at, &row) in fold.assessment.iter().enumerate() {
                round.folds[row] = index;
                for (model, scores) in round.models.iter_mut().zip(scores) {
                    (model.values[row], model.thresholds[row]) =
                        (scores.values[at], scores.thresholds[at]);
                }
            }
        }
        round
    };
    let rounds = folds.chunks(per_round).zip(scores.chunks(per_round));
    let rounds = (0..).step_by(per_round).zip(rounds).map(round).collect();
    Ok((Scored { rows: cohort.clone().into_holdout(), names, headline, rounds }, decisions))
}

/// How much of a model's ranking of patients is fitted noise, by the jackknife: two of `k` folds'
/// models differ in a share `1 / (k - 1)` of their rows, so pure noise would disagree by that much.
fn noise(probes: &[Vec<Scores>], k: usize, model: usize) -> f64 {
    let disagreement = |pair: &[Vec<Scores>]| {
        1.0 - cp_stats::spearman(&pair[0][model].values, &pair[1][model].values).unwrap_or(0.0)
    };
    let pairs: Vec<f64> =
        probes.chunks(k).flat_map(|round| round.windows(2)).map(disagreement).collect();
    (cp_stats::mean(&pairs) * (k - 1) as f64).clamp(0.0, 1.0)
}
