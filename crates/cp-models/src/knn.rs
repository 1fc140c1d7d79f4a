//! Nearest neighbours.

use cp_core::{
    Capabilities, Error, Learner, Model, Neighbour, Neighbours, Path, PathPoint, Prepared, Range,
    Result, Samples, Seed, Size, Space, check_rows,
};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::input::setting;

/// The numbers of neighbours that a path walks.
const COUNTS: [usize; 16] = [3, 5, 7, 9, 11, 15, 21, 27, 35, 45, 61, 81, 111, 151, 201, 301];

/// The share of events among the nearest training rows, by Euclidean distance.
///
/// This is scikit-learn's `KNeighborsClassifier`, whose default is 5 neighbours. Of rows at the
/// same distance the earlier is nearer. The model holds the training rows.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Knn {
    /// How many rows vote; all of them if there are fewer. Default 15.
    #[default(15)]
    pub neighbours: usize,
    /// How much each one counts. Default: equally.
    #[default(Vote::Uniform)]
    pub vote: Vote,
}

/// How much each neighbour counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Vote {
    /// Equally.
    #[default]
    Uniform,
    /// By the inverse of its distance. If any is at no distance, only those count.
    Distance,
}

/// A fitted [`Knn`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnnModel {
    settings: Knn,
    x: Array2<f64>,
    y: Vec<bool>,
}

impl Knn {
    fn check(&self) -> Result<()> {
        Error::check_at_least("neighbours", self.neighbours, 1)
    }
}

impl Vote {
    /// The risk according to the first `count` of the `nearest` rows.
    fn risk(self, nearest: &[Neighbour], count: usize, y: &[bool]) -> f64 {
        // Without columns there are no distances, and so no neighbours.
        if nearest.is_empty() {
            return y.iter().filter(|&&event| event).count() as f64 / y.len() as f64;
        }
        let (mut events, mut total) = (0.0, 0.0);
        for neighbour in nearest.iter().take(count) {
            let weight = match self {
                Vote::Distance if neighbour.distance > nearest[0].distance => {
                    nearest[0].distance / neighbour.distance
                }
                _ => 1.0,
            };
            events += weight * f64::from(y[neighbour.index]);
            total += weight;
        }
        events / total
    }
}

impl Learner for Knn {
    const NAME: &'static str = "knn";
    const PATH: Option<&'static str> = Some("neighbours");
    type Model = KnnModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<KnnModel> {
        samples.check(self.capabilities())?;
        self.check()?;
        let x = samples.x().as_standard_layout().into_owned();
        Ok(KnnModel { settings: self.clone(), x, y: samples.y().to_vec() })
    }

    fn describe(&self) -> String {
        "k-nearest neighbours".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { needs_scaling: true, ..Capabilities::default() }
    }

    fn space(&self, _: Size) -> Space {
        Space::from([("vote".into(), Range::choice(["uniform", "distance"]))])
    }

    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Self> + 'a>> {
        analysis.check(self.capabilities())?;
        check_rows(assessment, analysis.x().ncols())?;
        let risks = Neighbours::new(analysis.x())?.search(assessment, |_, query| {
            let nearest = query.nearest(COUNTS[COUNTS.len() - 1]);
            [Vote::Uniform, Vote::Distance]
                .map(|vote| COUNTS.map(|count| vote.risk(nearest, count, analysis.y())))
        })?;
        Ok(Box::new(Searched { risks }))
    }
}

/// Each assessment row's risk by each vote and count, all from one search.
struct Searched {
    risks: Vec<[[f64; COUNTS.len()]; 2]>,
}

impl Prepared<Knn> for Searched {
    /// Counts rise along the path: the smoothest model would depend on the size of the fold.
    fn path(&self, trial: &Knn, _: Seed) -> Result<Path<'_>> {
        let vote = trial.vote as usize;
        Ok(Box::new(COUNTS.iter().enumerate().map(move |(point, &count)| {
            let predictions = self.risks.iter().map(|risks| risks[vote][point]).collect();
            Ok(PathPoint { settings: setting("neighbours", count), predictions })
        })))
    }
}

impl Model for KnnModel {
    fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        check_rows(x, self.x.ncols())?;
        self.settings.check()?;
        if self.y.is_empty() || self.y.len() != self.x.nrows() {
            return Err(crate::Error::Damaged("its rows and outcomes do not match").into());
        }
        let Knn { neighbours, vote } = self.settings;
        Neighbours::new(self.x.view())?
            .search(x, |_, query| vote.risk(query.nearest(neighbours), neighbours, &self.y))
    }

    fn holds_patient_rows(&self) -> bool {
        true
    }
}
