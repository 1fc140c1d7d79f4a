//! The search for the conditions that predict best together.

use std::collections::BTreeSet;

use cp_core::{Result, logit};
use rayon::prelude::*;

use super::cells::{Cell, Grouping};
use super::conditions::{Binned, Condition};
use super::regression::{Design, Regression};
use super::rounding::{Rounded, round};
use super::shortlist::ScoreTest;
use super::{PointsModel, PointsScore};
use crate::Error;

/// Some conditions, and the regression on them.
#[derive(Clone)]
pub(super) struct Candidate {
    pub conditions: Vec<Condition>,
    pub cells: Vec<Cell>,
    pub fitted: Regression,
}

/// A beam search: it keeps the best few candidates of one size.
pub(super) struct Search {
    data: Binned,
    settings: PointsScore,
    /// The score without conditions.
    constant: Rounded,
    /// Best first.
    beam: Vec<Candidate>,
}

/// Sets of conditions that have been fitted, each in order.
type Tried = BTreeSet<Vec<Condition>>;

impl Search {
    pub fn new(data: Binned, settings: PointsScore) -> Result<Search> {
        let cells = Grouping::new(&data, &[]).cells;
        let intercept = logit(cells[0].events / cells[0].weight);
        let fitted = Design::new(&cells, [], 0.0).fit(vec![intercept]).ok_or(Error::Overflow)?;
        let constant = Rounded { points: Vec::new(), intercept, per_point: 0.0, cost: fitted.loss };
        let beam = vec![Candidate { conditions: Vec::new(), cells, fitted }];
        Ok(Search { data, settings, constant, beam })
    }

    /// Moves on to candidates with one more condition, if there are any.
    pub fn grow(&mut self) {
        let larger = best_of(self.extended(&self.beam, &mut Tried::new()), self.settings.beam);
        if !larger.is_empty() {
            self.beam = larger;
        }
    }

    /// The best score of the present size. Rounding may reorder candidates, so several are rounded.
    pub fn finish(&self) -> Result<PointsModel> {
        let pool = self.after_swaps();
        let rounded: Vec<Rounded> =
            pool.par_iter().filter_map(|candidate| round(candidate, &self.settings)).collect();
        let scores = [&self.constant].into_iter().chain(&rounded);
        let best = scores.min_by(|a, b| a.cost.total_cmp(&b.cost));
        PointsModel::new(&self.data, best.unwrap_or(&self.constant))
    }

    /// The best candidates, once swapping any one condition of the very best no longer improves it.
    fn after_swaps(&self) -> Vec<Candidate> {
        let mut tried: Tried = self.beam.iter().map(|known| in_order(&known.conditions)).collect();
        let (mut pool, mut swapped) = (self.beam.clone(), f64::INFINITY);
        while pool[0].fitted.loss < swapped {
            let best = &pool[0];
            swapped = best.fitted.loss;
            let dropped = (0..best.conditions.len()).into_par_iter();
            let smaller: Vec<Candidate> = dropped.filter_map(|j| self.without(best, j)).collect();
            pool.extend(self.extended(&smaller, &mut tried));
            pool = best_of(pool, 3 * self.settings.beam);
        }
        pool
    }

    /// Each of the `parents` with each condition on its shortlist.
    fn extended(&self, parents: &[Candidate], tried: &mut Tried) -> Vec<Candidate> {
        let shortlist = |parent: &Candidate| {
            let grouping = Grouping::new(&self.data, &parent.conditions);
            (self.shortlist(parent, &grouping).unwrap_or_default(), grouping)
        };
        let shortlists: Vec<(Vec<Condition>, Grouping)> =
            parents.par_iter().map(shortlist).collect();
        let mut untried = Vec::new();
        for (parent, (shortlist, grouping)) in parents.iter().zip(&shortlists) {
            for &added in shortlist {
                let conditions = [&parent.conditions[..], &[added]].concat();
                if tried.insert(in_order(&conditions)) {
                    untried.push((parent, grouping, added, conditions));
                }
            }
        }
        let fitted = untried.into_par_iter().filter_map(|(parent, grouping, added, conditions)| {
            let start = [&parent.fitted.coefficients[..], &[0.0]].concat();
            self.fit(conditions, grouping.divided(&self.data, added), start)
        });
        fitted.filter(|candidate| self.obeys_directions(candidate)).collect()
    }

    /// The most promising conditions to add. Each column gives only one, or the beam would fill up
    /// with neighbouring cut-offs.
    fn shortlist(&self, parent: &Candidate, grouping: &Grouping) -> Option<Vec<Condition>> {
        let PointsScore { variables, penalty, beam, .. } = self.settings;
        // The grouping has the parent's cells in an order of its own.
        let design = Design::of_answers(&grouping.cells, parent.conditions.len(), penalty);
        let fitted = design.at(parent.fitted.coefficients.clone());
        let test = ScoreTest::new(&design, &fitted)?;
        let columns = &self.data.columns;
        let used: BTreeSet<usize> =
            parent.conditions.iter().map(|condition| columns[condition.column].variable).collect();
        let best = |j: usize| {
            let free = |bin| !parent.conditions.contains(&Condition { column: j, bin });
            let meeting = grouping.meeting(&self.data, &columns[j]);
            let (statistic, bin) = test.best(&columns[j], &meeting, free)?;
            Some((statistic, Condition { column: j, bin }))
        };
        let is_open = |&j: &usize| used.len() < variables || used.contains(&columns[j].variable);
        let mut found: Vec<_> = (0..columns.len()).filter(is_open).filter_map(best).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        Some(found.into_iter().take(beam).map(|(_, condition)| condition).collect())
    }

    fn without(&self, candidate: &Candidate, j: usize) -> Option<Candidate> {
        let (mut conditions, mut start) =
            (candidate.conditions.clone(), candidate.fitted.coefficients.clone());
        conditions.remove(j);
        start.remove(j + 1);
        let cells = Grouping::new(&self.data, &conditions).cells;
        self.fit(conditions, cells, start)
    }

    fn fit(
        &self,
        conditions: Vec<Condition>,
        cells: Vec<Cell>,
        start: Vec<f64>,
    ) -> Option<Candidate> {
        let fitted =
            Design::of_answers(&cells, conditions.len(), self.settings.penalty).fit(start)?;
        Some(Candidate { conditions, cells, fitted })
    }

    fn obeys_directions(&self, Candidate { conditions, fitted, .. }: &Candidate) -> bool {
        conditions.iter().zip(&fitted.coefficients[1..]).all(|(condition, &coefficient)| {
            let direction = self.data.columns[condition.column].direction;
            direction.is_none_or(|direction| direction.allows(coefficient))
        })
    }
}

fn best_of(mut candidates: Vec<Candidate>, most: usize) -> Vec<Candidate> {
    candidates.sort_by(|a, b| a.fitted.loss.total_cmp(&b.fitted.loss));
    candidates.truncate(most);
    candidates
}

fn in_order(conditions: &[Condition]) -> Vec<Condition> {
    let mut conditions = conditions.to_vec();
    conditions.sort_unstable();
    conditions
}
