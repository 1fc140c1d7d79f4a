//! A feed-forward neural network.

mod adam;
mod model;
mod network;

pub use cp_core::Layer;
use cp_core::{Capabilities, Error, Learner, Range, Result, Samples, Seed, Size, Space};
use cp_resample::{Strata, stopping_split};
pub use model::MlpModel;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use self::network::{Network, Rows};

/// The most weights that a network may have.
const MOST_WEIGHTS: usize = 50_000_000;

/// A multilayer perceptron of rectified linear units, fitted to the log loss by Adam.
///
/// It is scikit-learn's `MLPClassifier` with dropout, and it stops on log loss, not accuracy.
/// Training is in single precision and prediction in double. The last digits of a fit can differ
/// between kinds of processor.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mlp {
    /// The units in each hidden layer, for at most 50 million weights. Default: one layer of 64.
    #[default(vec![64])]
    pub hidden: Vec<usize>,
    /// The share of hidden units silenced for each training row. Default 0.2.
    #[default(0.2)]
    pub dropout: f64,
    /// Adam's step size. Default 0.001.
    #[default(1e-3)]
    pub learning_rate: f64,
    /// `penalty * Σ w² / 2` is added to the mean loss; scikit-learn's `alpha` over the batch size.
    /// Default 0.001.
    #[default(1e-3)]
    pub penalty: f64,
    /// The rows in each step. Default 64.
    #[default(64)]
    pub batch_size: usize,
    /// The most passes over the rows. Default 200.
    #[default(200)]
    pub epochs: usize,
    /// The passes without a lower loss on the stopping rows after which the best is kept.
    /// Default 15.
    #[default(15)]
    pub patience: usize,
    /// The share of patients set aside for stopping, unless the samples supply such rows. With 0,
    /// or too few patients to split, every epoch is run. Default 0.15.
    #[default(0.15)]
    pub stopping_share: f64,
}

impl Mlp {
    /// The widths of the input, of each hidden layer and of the output.
    fn widths(&self, inputs: usize) -> Vec<usize> {
        [&[inputs], &self.hidden[..], &[1]].concat()
    }

    fn check(&self, inputs: usize) -> Result<()> {
        let sizes = self.widths(inputs.max(1));
        let weights: f64 = sizes.windows(2).map(|pair| pair[0] as f64 * pair[1] as f64).sum();
        let valid = !self.hidden.contains(&0) && weights <= MOST_WEIGHTS as f64;
        let expected = "positive widths that give at most 50 million weights";
        Error::check_setting("hidden", format!("{:?}", self.hidden), valid, expected)?;
        for (name, share) in [("dropout", self.dropout), ("stopping_share", self.stopping_share)] {
            Error::check_setting(name, share, (0.0..1.0).contains(&share), "from 0 to under 1")?;
        }
        for (name, count) in
            [("batch_size", self.batch_size), ("epochs", self.epochs), ("patience", self.patience)]
        {
            Error::check_at_least(name, count, 1)?;
        }
        Error::check_not_negative("penalty", self.penalty)?;
        Error::check_positive("learning_rate", self.learning_rate)
    }

    fn train(&self, samples: &Samples, stopping: Option<&Samples>, seed: Seed) -> Result<MlpModel> {
        let (rows, stopping) = (Rows::new(samples), stopping.map(Rows::new));
        let mut network = Network::new(self, &rows, seed.child("weights", 0));
        let mut order: Vec<usize> = (0..samples.y().len()).collect();
        let mut best = None::<(f64, usize, MlpModel)>;
        for epoch in 0..self.epochs {
            let seed = seed.child("epoch", epoch);
            order.shuffle(&mut seed.rng());
            for (index, batch) in order.chunks(self.batch_size).enumerate() {
                network.learn(&rows, batch, seed.child("dropout", index));
            }
            let Some(stopping) = &stopping else { continue };
            let loss = network.loss(stopping);
            match &best {
                Some((least, at, _)) if loss >= *least || loss.is_nan() => {
                    if epoch - at >= self.patience {
                        break;
                    }
                }
                _ => best = Some((loss, epoch, network.model()?)),
            }
        }
        best.map_or_else(|| network.model(), |(.., model)| Ok(model))
    }
}

impl Learner for Mlp {
    const NAME: &'static str = "mlp";
    type Model = MlpModel;

    fn fit(&self, samples: &Samples, seed: Seed) -> Result<MlpModel> {
        samples.check(self.capabilities())?;
        self.check(samples.x().ncols())?;
        if let Some(stopping) = samples.stopping() {
            stopping.check(self.capabilities())?;
            return self.train(samples, Some(stopping), seed);
        }
        if self.stopping_share == 0.0
            || Strata::new(samples.y(), samples.patients())?.most_folds() < 2
        {
            return self.train(samples, None, seed);
        }
        let (kept, stopping) =
            stopping_split(samples, self.stopping_share, seed.child("stopping", 0))?;
        self.train(&kept, Some(&stopping), seed)
    }

    fn describe(&self) -> String {
        "neural network (multilayer perceptron)".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            weights: true,
            needs_scaling: true,
            stopping_share: (self.stopping_share > 0.0).then_some(self.stopping_share),
            ..Capabilities::default()
        }
    }

    fn space(&self, size: Size) -> Space {
        let rows = size.rows.max(1) as f64;
        Space::from([
            ("dropout".into(), Range::linear(0.0, 0.5)),
            ("learning_rate".into(), Range::log(3e-4, 1e-2)),
            // A fixed prior on the weights is a penalty that falls as the rows grow.
            ("penalty".into(), Range::log(0.3 / rows, 50.0 / rows)),
        ])
    }
}
