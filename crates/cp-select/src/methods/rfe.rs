//! Recursive feature elimination with a random forest.

use cp_boost::Forest;
use cp_core::internal::{descending, in_parallel};
use cp_data::{Error, Result, Seed};
use cp_stats::{mean, sd};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Details, Method};
use crate::candidates::Candidates;
use crate::design::Design;

/// Keeps the fewest variables with which a random forest's cross-validated AUC is near its best
/// (Guyon et al. 2002): caret's `rfe` with `rfFuncs`.
///
/// Each fold ranks the variables by permutation importance on its own analysis rows, and scores a
/// forest of the top 1, 2, 3, ... of them. Past 20, each size is a quarter larger than the last.
/// The chosen number is then taken from the ranking on all rows.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rfe {
    /// The fewest rows of the rarer outcome for each variable kept, though one variable always
    /// is. Default: no limit.
    pub events_per_variable: Option<f64>,
    /// The most variables to keep. Default: no limit.
    pub max_variables: Option<usize>,
    /// Sizes whose mean AUC is within this of the best are on the plateau, and the smallest is
    /// taken. Default 0.01.
    #[default(0.01)]
    pub plateau: f64,
    /// Whether the next size up is taken instead if it has the higher mean AUC, or the same AUC
    /// and the higher [stability](RfePoint::stability). Default: true.
    #[default(true)]
    pub compare_next: bool,
    /// Whether importance is measured again after every elimination. Default: false, as in caret.
    pub rerank: bool,
    /// The number of folds, or fewer if an outcome is too rare. Default 5.
    #[default(5)]
    pub folds: usize,
    /// The number of trees in each forest. Default 200.
    #[default(200)]
    pub trees: usize,
}

/// What [`Rfe`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RfeEvidence {
    /// The candidates, best first. A subset of any size is the start of this list.
    pub ranking: Vec<String>,
    /// The sizes tried, ascending, up to the most that the limits allow.
    pub curve: Vec<RfePoint>,
    /// The lowest AUC on the plateau.
    pub plateau_auc: f64,
    /// The number of variables kept.
    pub size: usize,
}

/// The cross-validated performance of one number of variables.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RfePoint {
    /// The number of variables.
    pub size: usize,
    /// The mean AUC over the folds.
    pub auc: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// The mean share of this subset that the folds also chose at this size.
    pub stability: f64,
}

impl Method for Rfe {
    fn label(&self) -> &'static str {
        "Recursive feature elimination"
    }

    fn phrase(&self) -> String {
        let mut terms =
            vec![format!("AUC within {} of the best over {} folds", self.plateau, self.folds)];
        terms.extend(self.events_per_variable.map(|n| format!("at least {n} events per variable")));
        terms.extend(self.max_variables.map(|n| format!("at most {n} variables")));
        format!("random-forest recursive feature elimination ({})", terms.join(", "))
    }

    fn check(&self) -> Result<()> {
        Error::check_positive("events_per_variable", self.events_per_variable.unwrap_or(1.0))?;
        let valid = (0.0..1.0).contains(&self.plateau);
        Error::check_setting("plateau", self.plateau, valid, "at least 0 and below 1")?;
        Error::check_at_least("max_variables", self.max_variables.unwrap_or(1), 1)?;
        Error::check_at_least("trees", self.trees, 1)?;
        Error::check_at_least("folds", self.folds, 2)
    }

    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)> {
        let (design, folds) = (candidates.for_trees()?, candidates.folds(self.folds, seed)?);
        let sizes = sizes(self.most_variables(candidates));
        let assessed = in_parallel(folds.len(), |k| -> Result<_> {
            let analysis = design.take(&folds[k].analysis)?;
            let assessment = design.take(&folds[k].assessment)?;
            let seed = seed.child("fold", k);
            let ranking = self.rank(&analysis, seed)?;
            let aucs = in_parallel(sizes.len(), |at| -> Result<_> {
                let top = &ranking[..sizes[at]];
                let (fit, held) = (analysis.only(top)?.samples, assessment.only(top)?.samples);
                let risks = self.forest().fit_predict(&fit, held.x(), seed)?;
                Ok(cp_metrics::auc(held.y(), &risks)?)
            })?;
            Ok((ranking, aucs))
        })?;

        let ranking = self.rank(&design, seed.child("all rows", 0))?;
        let point = |(at, &size): (usize, &usize)| {
            let aucs: Vec<f64> = assessed.iter().map(|(_, aucs)| aucs[at]).collect();
            let chosen_by_folds = assessed.iter().flat_map(|(own, _)| &own[..size]);
            let shared = chosen_by_folds.filter(|variable| ranking[..size].contains(variable));
            RfePoint {
                size,
                auc: mean(&aucs),
                standard_error: sd(&aucs) / (aucs.len() as f64).sqrt(),
                stability: shared.count() as f64 / (size * folds.len()) as f64,
            }
        };
        let curve: Vec<RfePoint> = sizes.iter().enumerate().map(point).collect();
        let (plateau_auc, size) = self.pick(&curve);
        let evidence =
            RfeEvidence { ranking: candidates.names(&ranking), curve, plateau_auc, size };
        Ok((ranking[..size].to_vec(), Details::Rfe(evidence)))
    }
}

impl Rfe {
    fn forest(&self) -> Forest {
        Forest { trees: self.trees, ..Forest::default() }
    }

    fn most_variables(&self, candidates: &Candidates) -> usize {
        let (events, rows) = (candidates.training.events(), candidates.training.rows());
        let rarer = events.min(rows - events) as f64;
        let affordable = self.events_per_variable.map(|each| ((rarer / each) as usize).max(1));
        let limits = affordable.into_iter().chain(self.max_variables);
        limits.fold(candidates.variables.len(), usize::min)
    }

    /// The variables, best first.
    fn rank(&self, design: &Design, seed: Seed) -> Result<Vec<usize>> {
        let count = design.groups.len();
        let mut ranking: Vec<usize> = (0..count).collect();
        let stages = if self.rerank { sizes(count) } else { vec![count] };
        for size in stages.into_iter().rev().filter(|&size| size > 1) {
            let top = ranking[..size].to_vec();
            let importance =
                design.only(&top)?.forest_importance(&self.forest(), seed.child("rank", size))?;
            ranking.splice(..size, descending(&importance).into_iter().map(|at| top[at]));
        }
        Ok(ranking)
    }

    /// The foot of the plateau, and the size to keep.
    fn pick(&self, curve: &[RfePoint]) -> (f64, usize) {
        let foot = curve.iter().map(|point| point.auc).fold(0.0, f64::max) - self.plateau;
        let first = curve.iter().position(|point| point.auc >= foot).unwrap_or(0);
        let merit = |point: &RfePoint| (point.auc, point.stability);
        let next = curve
            .get(first + 1)
            .filter(|next| self.compare_next && merit(next) > merit(&curve[first]));
        (foot, next.unwrap_or(&curve[first]).size)
    }
}

fn sizes(most: usize) -> Vec<usize> {
    let larger = |&size: &usize| if size < 20 { size + 1 } else { size + size / 4 };
    let sizes = std::iter::successors(Some(1), |size| Some(larger(size)));
    sizes.take_while(|&size| size < most).chain([most]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(compare_next: bool, points: &[(f64, f64)]) -> usize {
        let point =
            |(size, &(auc, stability))| RfePoint { size, auc, standard_error: 0.0, stability };
        let curve: Vec<RfePoint> = (1..).zip(points).map(point).collect();
        Rfe { compare_next, ..Rfe::default() }.pick(&curve).1
    }

    #[test]
    fn the_smallest_on_the_plateau_yields_only_to_a_better_neighbour() {
        let rising = [(0.7, 1.0), (0.78, 1.0), (0.803, 0.9), (0.804, 0.8), (0.805, 1.0)];
        assert_eq!((pick(false, &rising), pick(true, &rising)), (3, 4));
        assert_eq!(pick(true, &[(0.7, 1.0), (0.803, 0.5), (0.802, 1.0), (0.81, 1.0)]), 2);
        assert_eq!(pick(true, &[(0.8, 0.6), (0.8, 0.9)]), 2);
        assert_eq!(pick(true, &[(0.8, 1.0), (0.8, 1.0)]), 1);
    }
}
