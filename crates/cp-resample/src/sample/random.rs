//! Copying and discarding rows at random.

use cp_core::{Result, Seed};
use cp_data::{Sampler, Training};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Classes, draw, until};

/// Adds copies of rows with the rarer outcome, drawn with replacement, as imbalanced-learn's
/// `RandomOverSampler`.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Oversample {
    /// The least number of rarer rows to each commoner row afterwards. Default 1.
    #[default(1.0)]
    pub ratio: f64,
}

impl Sampler for Oversample {
    const NAME: &'static str = "oversample";

    fn sample(&self, training: &Training, seed: Seed) -> Result<Training> {
        let (classes, mut rng) = (Classes::new(training, self.ratio)?, seed.rng());
        let copies = (0..classes.shortfall()).filter_map(|_| classes.rare.choose(&mut rng));
        training.take(&(0..training.rows()).chain(copies.copied()).collect::<Vec<_>>())
    }

    fn describe(&self) -> String {
        format!("Training rows with the rarer outcome were copied at random {}.", until(self.ratio))
    }
}

/// Discards rows with the commoner outcome at random, as imbalanced-learn's
/// `RandomUnderSampler`.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Undersample {
    /// The least number of rarer rows to each commoner row afterwards. Default 1.
    #[default(1.0)]
    pub ratio: f64,
}

impl Sampler for Undersample {
    const NAME: &'static str = "undersample";

    fn sample(&self, training: &Training, seed: Seed) -> Result<Training> {
        let Classes { rare, common, ratio } = Classes::new(training, self.ratio)?;
        let mut rows = draw(&common, (rare.len() as f64 / ratio).round() as usize, seed);
        rows.extend(rare);
        rows.sort_unstable();
        training.take(&rows)
    }

    fn describe(&self) -> String {
        let until = until(self.ratio);
        format!("Training rows with the commoner outcome were discarded at random {until}.")
    }
}
