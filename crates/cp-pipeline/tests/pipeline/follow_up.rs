//! Times to an event pass through a pipeline, and nothing mistakes censoring for a non-event.

use cp_data::{
    Capabilities, Cause, Cohort, Column, FollowUp, Learner, Model, Samples, Seed, Table,
};
use cp_models::Logistic;
use cp_pipeline::{Metric, Pipeline};
use cp_resample::Oversample;
use cp_select::{Selector, Univariable};
use ndarray::ArrayView2;
use rand::Rng;
use serde::{Deserialize, Serialize};

/// A constant hazard: events over time at risk. Its one predictor is each row's own time.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Exponential {}

#[derive(Serialize, Deserialize)]
struct Risk(f64);

impl Learner for Exponential {
    const NAME: &'static str = "exponential";
    type Model = Risk;

    fn fit(&self, samples: &Samples, _: Seed) -> cp_data::Result<Risk> {
        samples.check(self.capabilities())?;
        let FollowUp { ends, horizon } = samples.response().follow_up().unwrap();
        assert!(ends.iter().map(|end| &end.0).eq(samples.x().column(0)), "times left their rows");
        let events = ends.iter().filter(|end| end.1 == Cause::Event).count() as f64;
        Ok(Risk(1.0 - (-horizon * events / ends.iter().map(|end| end.0).sum::<f64>()).exp()))
    }

    fn describe(&self) -> String {
        "a constant hazard".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { follow_up: true, ..Capabilities::default() }
    }
}

impl Model for Risk {
    fn predict(&self, x: ArrayView2<f64>) -> cp_data::Result<Vec<f64>> {
        Ok(vec![self.0; x.nrows()])
    }
}

/// Simulated events at a rate of 1, each censored at a uniform time from `earliest` to 2.
fn cohort(earliest: f64) -> Cohort {
    let mut rng = Seed(1).rng();
    let end = |_| match (-rng.random::<f64>().ln(), rng.random_range(earliest..2.0)) {
        (event, lost) if event < lost => (event, Cause::Event),
        (_, lost) => (lost, Cause::Censored),
    };
    let ends: Vec<_> = (0..3000).map(end).collect();
    let times = Column::numeric("time", ends.iter().map(|end| end.0).collect());
    Cohort::timed(Table::new(vec![times]).unwrap(), FollowUp { ends, horizon: 1.0 }).unwrap()
}

#[test]
fn times_stay_with_their_rows_through_folds_and_samplers() {
    let pipeline = Pipeline::new(Exponential {});
    let found = pipeline.cross_validate(&cohort(0.0), 3, Seed(1)).unwrap();
    let truth = 1.0 - f64::exp(-1.0);
    assert!(found.predictions().iter().all(|risk| (risk - truth).abs() < 0.03));

    let sampled = Pipeline { correct_risks: false, ..pipeline.with_sampler(Oversample::default()) };
    sampled.fit(&cohort(0.0).into_training(), Seed(1)).unwrap();
}

#[test]
fn whatever_needs_yes_or_no_refuses_censoring_before_the_horizon() {
    let timed = Pipeline::new(Exponential {});
    let selector = Selector::Univariable(Univariable::default());
    let yes_or_no = Pipeline::new(Logistic::default());
    let choosing = timed.clone().or(Exponential {});
    for pipeline in [yes_or_no, choosing, timed.clone().with_step(selector), timed] {
        let auc =
            |earliest| pipeline.cross_validate(&cohort(earliest), 3, Seed(1))?.mean(Metric::Auc);
        let fault = auc(0.0).unwrap_err().to_string();
        assert!(fault.contains("censored before the horizon"), "{fault}");
    }
    let pipeline = Pipeline::new(cp_boost::Cart::default());
    assert!(
        pipeline.cross_validate(&cohort(1.0), 3, Seed(1)).unwrap().mean(Metric::Auc).unwrap()
            > 0.99
    );
}
