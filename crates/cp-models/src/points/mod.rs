//! A points score that fits on a card.
//!
//! Each column offers yes/no `conditions`, at round `cuts`. The `search` finds the few that a
//! `regression` does best with, and `rounding` turns its coefficients into whole points.

mod cells;
mod conditions;
mod cuts;
mod model;
mod regression;
mod rounding;
mod search;
mod shortlist;

use cp_core::{
    Capabilities, Error, Learner, Model, Path, PathPoint, Prepared, Range, Refit, Result, Samples,
    Seed, Size, Space,
};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::input::setting;
use conditions::Binned;
pub use model::PointsModel;
use search::Search;

/// A score of a few conditions, such as `age ≥ 70` or `stage = III`, each worth whole points, and a
/// logistic curve from the total to the risk.
///
/// The method follows FasterRisk (Liu and colleagues 2022). A beam search adds one condition at a
/// time to ridge logistic regressions; single conditions of the best are then swapped for others;
/// and the best few are scaled by several multipliers and rounded. It differs in that it finds its
/// own cut-offs, which are round numbers with at least five rows between them; shortlists conditions
/// by the score test rather than the gradient; and fits the final curve freely, where FasterRisk
/// rounds the intercept too.
///
/// A missing value scores as the column's median, or its commonest level, does. A
/// [declared direction](Samples::with_direction) is obeyed.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PointsScore {
    /// The most conditions, up to 16. Two cut-offs of one variable count as two. Default 10.
    #[default(10)]
    pub conditions: usize,
    /// The most variables. Default 6.
    #[default(6)]
    pub variables: usize,
    /// The most points for one condition, up to 100. Default 5.
    #[default(5)]
    pub max_points: usize,
    /// The most cut-offs that a column offers, up to 254. Default 20.
    #[default(20)]
    pub max_cuts: usize,
    /// The ridge penalty: half of this times each condition's squared log odds ratio is taken from
    /// the log-likelihood. Default 1.
    #[default(1.0)]
    pub penalty: f64,
    /// How many sets of conditions the search keeps at each size. Default 10.
    #[default(10)]
    pub beam: usize,
}

impl PointsScore {
    fn start(&self, samples: &Samples) -> Result<Search> {
        Error::check_range("conditions", self.conditions, 1..=cells::MAX_CONDITIONS)?;
        Error::check_at_least("variables", self.variables, 1)?;
        Error::check_range("max_points", self.max_points, 1..=100)?;
        Error::check_range("max_cuts", self.max_cuts, 1..=conditions::MAX_BINS - 1)?;
        Error::check_positive("penalty", self.penalty)?;
        Error::check_range("beam", self.beam, 1..=1000)?;
        samples.check(self.capabilities())?;
        Search::new(Binned::new(samples, self.max_cuts)?, self.clone())
    }
}

impl Learner for PointsScore {
    const NAME: &'static str = "points_score";
    const PATH: Option<&'static str> = Some("conditions");
    const KEEPS_VALUES: bool = true;
    type Model = PointsModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<PointsModel> {
        let mut search = self.start(samples)?;
        (0..self.conditions).for_each(|_| search.grow());
        search.finish()
    }

    fn describe(&self) -> String {
        format!("points score of up to {}", cp_core::internal::counted(self.variables, "variable"))
    }

    fn capabilities(&self) -> Capabilities {
        let (missing, categories, weights, monotone) = (true, true, true, true);
        Capabilities { missing, categories, weights, monotone, ..Capabilities::default() }
    }

    fn space(&self, _: Size) -> Space {
        // The search flatters the conditions that it picks, and only shrinkage makes up for that.
        Space::from([("penalty".into(), Range::choice([1.0, 3.0, 9.0]))])
    }

    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Self> + 'a>> {
        Ok(Box::new(Fold(Refit { analysis, assessment })))
    }
}

/// A fold on which one search gives the scores of every size.
struct Fold<'a>(Refit<'a>);

impl Prepared<PointsScore> for Fold<'_> {
    fn path(&self, trial: &PointsScore, _: Seed) -> Result<Path<'_>> {
        let mut search = trial.start(self.0.analysis)?;
        Ok(Box::new((1..=trial.conditions).map(move |conditions| {
            search.grow();
            let predictions = search.finish()?.predict(self.0.assessment)?;
            Ok(PathPoint { settings: setting("conditions", conditions), predictions })
        })))
    }
}
