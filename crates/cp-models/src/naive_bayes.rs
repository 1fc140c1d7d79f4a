//! Gaussian naive Bayes.

use cp_core::{Capabilities, Learner, Output, Range, Result, Samples, Seed, Size, Space};
use ndarray::{Array1, ArrayView2, aview1};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::input::shares;
use crate::{AdditiveModel, Error, Shape, Term};

/// Bayes' rule, taking the columns to be independent and normal within each outcome.
///
/// This is scikit-learn's `GaussianNB(var_smoothing = smoothing)`, except that it refuses data in
/// which no column varies. Correlated columns make its risks overconfident.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NaiveBayes {
    /// The share of the largest column variance that is added to every variance. Default 1e-9.
    #[default(1e-9)]
    pub smoothing: f64,
}

impl Learner for NaiveBayes {
    const NAME: &'static str = "naive_bayes";
    type Model = AdditiveModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<AdditiveModel> {
        samples.check(self.capabilities())?;
        cp_core::Error::check_positive("smoothing", self.smoothing)?;
        let (x, shares) = (samples.x(), shares(samples));
        let [without, with] = [false, true].map(|class| {
            let own = shares.iter().zip(samples.y()).map(|(w, &y)| w * f64::from(y == class));
            Moments::of(x, own.collect())
        });
        let widest =
            Moments::of(x, shares.clone().into()).variances.into_iter().fold(0.0, f64::max);
        if widest == 0.0 {
            return Err(Error::ZeroVariance.into());
        }
        let term = |j: usize| {
            let means = [without.means[j], with.means[j]];
            let variances = [&without, &with].map(|of| of.variances[j] + self.smoothing * widest);
            let term = Term { shape: Shape::Normals { means, variances }, mean: 0.0 };
            Term { mean: x.column(j).mapv(|x| term.value(x)).dot(&aview1(&shares)), ..term }
        };
        let terms = (0..x.ncols()).map(term).collect();
        AdditiveModel::new((with.weight / without.weight).ln(), terms, Output::Risk)
    }

    fn describe(&self) -> String {
        "Gaussian naive Bayes".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, needs_scaling: true, ..Capabilities::default() }
    }

    fn space(&self, size: Size) -> Space {
        // Less than one row's worth of variance would change nothing that the data can show.
        Space::from([("smoothing".into(), Range::log(0.1 / size.rows.max(1) as f64, 10.0))])
    }
}

/// Each column's weighted mean and population variance.
struct Moments {
    weight: f64,
    means: Array1<f64>,
    variances: Array1<f64>,
}

impl Moments {
    fn of(x: ArrayView2<f64>, weights: Array1<f64>) -> Moments {
        // Measuring from the first row gives a constant column a variance of exactly 0.
        let (weight, shifted) = (weights.sum(), &x - &x.row(0));
        let offsets = weights.dot(&shifted) / weight;
        let variances = weights.dot(&(shifted - &offsets).pow2()) / weight;
        Moments { weight, means: offsets + x.row(0), variances }
    }
}
