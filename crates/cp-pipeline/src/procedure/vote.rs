//! Combining tuned models.

use cp_data::Output;

use super::inner::{Inner, loss};
use super::{Method, TunedCandidate};
use crate::fitted::Combination;
use crate::{Error, Result, Vote, VoteKind};

/// Learned weights are multiples of one over this, beyond each member's first share.
const ROUNDS: usize = 10;

/// The positions of a vote's members, once it has been checked.
pub(super) fn members(vote: &Vote, methods: &[Method]) -> Result<Vec<usize>> {
    Error::require(vote.members.len() >= 2, "a vote needs at least two members")?;
    if let Some(weights) = &vote.weights {
        let valid = weights.len() == vote.members.len()
            && weights.iter().all(|w| w.is_finite() && *w > 0.0);
        Error::require(valid, "give one positive weight for each member, or no `weights`")?;
    }
    let names = || methods.iter().map(|method| method.name.as_str());
    let find = |name: &String| {
        let position = names()
            .position(|known| known == name)
            .ok_or_else(|| Error::unknown("model", name, names()))?;
        let usable =
            vote.kind == VoteKind::Hard || methods[position].learner.output() == Output::Risk;
        let fault = format_args!("`{name}` gives no risks, so it can only join a hard vote");
        Error::require(usable, fault)?;
        Ok(position)
    };
    vote.members.iter().map(find).collect()
}

pub(super) fn candidate(
    vote: &Vote,
    members: &[usize],
    models: &[TunedCandidate],
    inner: &Inner,
) -> TunedCandidate {
    let predictions: Vec<&[f64]> =
        members.iter().map(|&member| models[member].out_of_fold.as_slice()).collect();
    let weighted = |shares: &[f64]| {
        let weights = shares.iter().map(|share| share / shares.iter().sum::<f64>()).collect();
        match vote.kind {
            VoteKind::Soft => Combination::Soft { weights },
            VoteKind::LogOdds => Combination::LogOdds { weights },
            VoteKind::Hard => Combination::Hard {
                weights,
                thresholds: members.iter().map(|&m| models[m].threshold).collect(),
            },
        }
    };
    let mut shares = vote.weights.clone().unwrap_or_else(|| vec![1.0; members.len()]);
    if vote.weights.is_none() && vote.kind != VoteKind::Hard {
        // Ensemble selection (Caruana and others, 2004): each round gives one more share to the
        // member that helps most. It suits any metric, and its coarseness resists overfitting.
        for _ in 0..ROUNDS {
            let with_more = |member: usize| {
                let mut more = shares.clone();
                more[member] += 1.0;
                let score =
                    inner.mean(inner.metric, Output::Risk, &weighted(&more).combine(&predictions));
                (loss(inner.metric, score), more)
            };
            let best = (0..members.len()).map(with_more).min_by(|a, b| a.0.total_cmp(&b.0));
            shares = best.map_or(shares, |(_, more)| more);
        }
    }
    let output = if vote.kind == VoteKind::Hard { Output::Class } else { Output::Risk };
    let combination = weighted(&shares);
    let out_of_fold = combination.combine(&predictions);
    let threshold = inner.threshold(output, &out_of_fold);
    TunedCandidate { threshold, output, members: members.to_vec(), combination, out_of_fold }
}
