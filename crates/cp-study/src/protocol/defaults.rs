//! The defaults that scale with the cohort.

use cp_boost::{Boost, Forest};
use cp_data::{Monitor, Space, Training};
use cp_models::{PointsScore, SplineLogistic};
use cp_tune::Search;

use crate::{Candidate, Choice, Protocol, Registry, Result, SavedModel, Vote, VoteKind};

const LOGISTIC: &str = "Spline logistic";
const BOOST: &str = "Boosted trees";
const DEEP: &str = "Deep boosted trees";

impl Protocol {
    /// The final model that a study of these rows would fit, with no checks of the data and no
    /// validation.
    pub fn fit(
        &self,
        training: &Training,
        registry: &Registry,
        monitor: &Monitor,
    ) -> Result<SavedModel> {
        let procedure = self.clone().resolved(training.rows()).procedure(registry)?;
        procedure.with_monitor(monitor).model(training, self.seed.child("final", 0))
    }

    /// The protocol with every default written out, for a cohort of this many rows.
    ///
    /// Small cohorts get more folds, so that each fit sees nearly all patients, and more repeats,
    /// because the luck of one split matters most there.
    pub(crate) fn resolved(mut self, rows: usize) -> Protocol {
        let (outer, repeats, inner) = match rows {
            0..1_000 => (10, 2, 5),
            1_000..5_000 => (5, 2, 5),
            5_000..20_000 => (5, 1, 5),
            _ => (5, 1, 3),
        };
        self.validation.folds.get_or_insert(outer);
        self.validation.repeats.get_or_insert(repeats);
        self.tuning.folds.get_or_insert(inner);
        self.tuning.repeats.get_or_insert(1);
        self.validation.apparent |= self.is_bootstrap_only();
        self.add_default_models();
        self.tuning.search.get_or_insert(Search::Random { trials: 6 });
        self
    }

    /// Adds a points score to the candidates, so that the report prints it and shows what it costs.
    /// It is the final model if it ties with the best, but never in place of a sole formula.
    pub fn with_points_score(mut self) -> Protocol {
        if self.sole_formula().is_some() {
            self.choice = Choice::Model(Protocol::PRESPECIFIED.into());
        }
        self.add_default_models();
        self.models.insert(0, Candidate::new::<PointsScore>("Points score"));
        self
    }

    fn add_default_models(&mut self) {
        if self.models.is_empty() && self.formula.is_none() {
            let named = self.tuning.search.is_some();
            let trials = |trials| (!named).then_some(Search::Random { trials });
            // Tuning stops long before this many trees, once more no longer help.
            let boost = |name| Candidate {
                path: Some(true),
                ..Candidate::new::<Boost>(name).set("trees", 2000)
            };
            // Inner folds are small and noisy, so a search among them favours shallow trees.
            let deep = boost(DEEP).set("max_leaves", 24).set("min_leaf_rows", 5).set("l2", 5);
            self.models = vec![
                Candidate { search: trials(2), ..Candidate::new::<SplineLogistic>(LOGISTIC) },
                Candidate { search: trials(2), ..Candidate::new::<Forest>("Random forest") },
                Candidate { search: trials(4), ..boost(BOOST) },
                Candidate { space: Some(Space::new()), ..deep },
            ];
            let mut blended = &[LOGISTIC, BOOST, DEEP][..];
            if !self.monotone.is_empty() {
                // Only the boosted trees can obey.
                blended = &[BOOST, DEEP];
                self.models.retain(|model| blended.contains(&model.name.as_str()));
            }
            self.votes.push(Vote::new("Blend", VoteKind::LogOdds, blended));
        }
    }
}
