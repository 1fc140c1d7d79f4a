//! What all measures of one set of rows share.

use cp_data::{Holdout, disclosure};
use cp_dca::Dca;
use cp_metrics::{Bootstrap, Resamples, Sampling};

use crate::{Protocol, Result};

/// How one set of rows is resampled and weighted.
#[derive(Clone, Copy)]
pub(crate) struct Scoring<'a> {
    pub protocol: &'a Protocol,
    pub sampling: Sampling,
}

impl<'a> Scoring<'a> {
    /// For the rows of the protocol's own file.
    pub fn new(protocol: &'a Protocol) -> Self {
        Scoring { protocol, sampling: Sampling::new(protocol.prevalence) }
    }

    /// For the set with this name. An external cohort states its own prevalence, if any.
    pub fn of_set(self, name: &str) -> Self {
        match self.protocol.validation.external.iter().find(|cohort| cohort.name == name) {
            Some(cohort) => Scoring { sampling: Sampling::new(cohort.prevalence), ..self },
            None => self,
        }
    }

    pub fn bootstrap(self) -> Bootstrap {
        let Protocol { validation, seed, .. } = self.protocol;
        let (resamples, stratified) = (validation.bootstraps, validation.stratified);
        Bootstrap { resamples, stratified, seed: seed.child("intervals", 0) }
    }

    /// Resamples of the patients, for each of so many `repeats` of a cross-validation. They share
    /// the protocol's number out between them.
    pub fn resamples(self, rows: &Holdout, repeats: usize) -> Result<Vec<Resamples<'_>>> {
        let all = self.bootstrap();
        let of_repeat = |repeat| {
            let (resamples, seed) =
                (all.resamples.div_ceil(repeats), all.seed.child("repeat", repeat));
            let bootstrap = Bootstrap { resamples, seed, ..all };
            Ok(bootstrap.of(rows.outcome(), Some(rows.patients()))?.with_sampling(self.sampling))
        };
        (0..repeats).map(of_repeat).collect()
    }

    /// The population's prevalence, where it is not the rows' own.
    pub fn prevalence(self, rows: &Holdout) -> Option<f64> {
        self.sampling.prevalence(rows.outcome()).ok().filter(|_| self.sampling != Sampling::Cohort)
    }

    /// The analysis behind a decision curve of these risks.
    pub fn curve(self, rows: &Holdout, risks: &[f64]) -> Dca {
        self.dca(self.protocol.curve_thresholds(), rows, &[risks])
    }

    /// The analysis behind a table of the net benefit of these `models`' risks.
    pub fn table(self, rows: &Holdout, models: &[&[f64]]) -> Dca {
        let prevalence = self.prevalence(rows).unwrap_or(rows.events() as f64 / rows.rows() as f64);
        self.dca(self.protocol.table_thresholds(prevalence), rows, models)
    }

    /// Thresholds that would set a few patients apart are left out.
    fn dca(self, thresholds: Vec<f64>, rows: &Holdout, models: &[&[f64]]) -> Dca {
        let safe =
            |cuts: Vec<f64>, risks: &&[f64]| disclosure::safe_cuts(&cuts, risks, rows.patients());
        let thresholds = models.iter().fold(thresholds, safe);
        Dca { thresholds, prevalence: self.prevalence(rows), ..Dca::default() }
    }
}
