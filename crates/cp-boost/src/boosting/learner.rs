//! The part of a [`Learner`](cp_core::Learner) that is the same for every style of boosting.

/// The items of a [`Booster`](super::booster::Booster)'s `impl Learner` other than its name,
/// description and space. A blanket implementation is not allowed, as the trait is another crate's.
macro_rules! booster_items {
    () => {
        const PATH: Option<&'static str> = Some("trees");
        const PATH_ENDS_AT_TRIAL: bool = true;
        const KEEPS_VALUES: bool = true;
        type Model = $crate::BoostModel;

        fn fit(&self, samples: &Samples, seed: Seed) -> Result<Self::Model> {
            match self.common().early_stopping {
                Some(rule) => self.fit_stopping(rule, samples, seed, super::stopping::log_loss),
                None => self.fit_all(samples, seed),
            }
        }

        fn capabilities(&self) -> cp_core::Capabilities {
            let stopping_share = self.common().early_stopping.map(|rule| rule.share);
            cp_core::Capabilities {
                stopping_share,
                monotone: Self::MONOTONE,
                ..$crate::CAPABILITIES
            }
        }

        fn prepare<'a>(
            &self,
            analysis: &'a Samples<'a>,
            assessment: ndarray::ArrayView2<'a, f64>,
        ) -> Result<Box<dyn cp_core::Prepared<Self> + 'a>> {
            super::path::Fold::prepare(self, analysis, assessment)
        }
    };
}
pub(super) use booster_items;
