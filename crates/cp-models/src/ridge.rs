//! Penalised least squares as a classifier.

use cp_core::{Capabilities, Error, Learner, Output, Range, Result, Samples, Seed, Size, Space};
use cp_stats::Cholesky;
use ndarray::{Array1, Array2, Axis, aview1};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::input::{check_finite, shares, signs, weights};
use crate::{AdditiveModel, Term};

/// The ridge classifier: least squares on outcomes of -1 and 1, plus `penalty * Σ b²`.
///
/// It gives a score, not a risk. This is scikit-learn's `RidgeClassifier(alpha = penalty)`. For
/// risks with a ridge penalty, use [`ElasticNet`](crate::ElasticNet) with `alpha` 0.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ridge {
    /// The strength of the penalty, which spares the intercept. Default 1.
    #[default(1.0)]
    pub penalty: f64,
}

impl Learner for Ridge {
    const NAME: &'static str = "ridge_classifier";
    const OUTPUT: Output = Output::Score;
    type Model = AdditiveModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<AdditiveModel> {
        samples.check(self.capabilities())?;
        Error::check_positive("penalty", self.penalty)?;
        let (shares, signs) = (Array1::from(shares(samples)), Array1::from(signs(samples)));
        let (means, mean_sign) = (shares.dot(&samples.x()), shares.dot(&signs));
        let roots = aview1(&weights(samples)).sqrt();
        let y = (signs - mean_sign) * &roots;
        let x = (&samples.x() - &means) * roots.insert_axis(Axis(1));

        let solve = |mut products: Array2<f64>, right: Array1<f64>| -> Result<Array1<f64>> {
            check_finite(&products)?;
            products.diag_mut().mapv_inplace(|product| product + self.penalty);
            Ok(Cholesky::new(products.view())?.solve(&right.to_vec())?.into())
        };
        // The two forms are equal; each solves the smaller system.
        let slopes = if x.ncols() <= x.nrows() {
            solve(x.t().dot(&x), y.dot(&x))?
        } else {
            solve(x.dot(&x.t()), y)?.dot(&x)
        };
        let terms = slopes.iter().zip(&means).map(|(&slope, &mean)| Term::line(slope, mean));
        AdditiveModel::new(mean_sign - slopes.dot(&means), terms.collect(), Output::Score)
    }

    fn describe(&self) -> String {
        "ridge classifier".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, needs_scaling: true, ..Capabilities::default() }
    }

    fn space(&self, size: Size) -> Space {
        // A penalty equal to the number of rows halves a standardised coefficient.
        Space::from([("penalty".into(), Range::log(0.1, 10.0 * size.rows.max(1) as f64))])
    }
}
