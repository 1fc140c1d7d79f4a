//! Pipelines as a Rust developer writes them, on simulated patients.

mod follow_up;

use approx::assert_abs_diff_eq;
use cp_boost::{Boost, Ensemble, Node, Split, SplitRule, Tree};
use cp_data::{
    Cohort, CohortPlan, Column, Learner, Model, Samples, Scale, Seed, Simulation, Structure, Table,
    logit,
};
use cp_impute::Impute;
use cp_models::Logistic;
use cp_pipeline::{Candidate, Explain, Metric, Pipeline, SavedModel};
use cp_resample::Smote;
use cp_select::{Selector, Univariable};
use ndarray::ArrayView2;
use rand::Rng;
use serde::{Deserialize, Serialize};

fn cohort() -> Cohort {
    let patients = Simulation::demo().draw(Seed(1)).unwrap();
    let first = patients.take(&Vec::from_iter(0..400)).unwrap();
    CohortPlan::new("died").build(&first).unwrap().cohort
}

fn risks(pipeline: &Pipeline) -> Vec<f64> {
    let model = pipeline.fit(&cohort().into_training(), Seed(1)).unwrap();
    model.predict(cohort().predictors()).unwrap()
}

#[test]
fn selection_and_sampling_happen_inside_each_fold() {
    let selector = Selector::Univariable(Univariable::default());
    let pipeline =
        Pipeline::new(Logistic::default()).with_step(selector).with_sampler(Smote::default());
    let auc = |seed: u64| {
        let mut rng = Seed(seed).rng();
        let noise = |j| Column::numeric(&format!("x{j}"), (0..90).map(|_| rng.random()).collect());
        let table = Table::new((0..100).map(noise).collect()).unwrap();
        let cohort = Cohort::new(table, (0..90).map(|row| row % 3 == 0).collect()).unwrap();
        pipeline.cross_validate(&cohort, 3, Seed(seed)).unwrap().mean(Metric::Auc).unwrap()
    };
    assert_abs_diff_eq!((0..30).map(auc).sum::<f64>() / 30.0, 0.5, epsilon = 0.04);
}

#[test]
fn a_patients_rows_share_a_fold() {
    let cohort = cohort().with_patients((0..400).map(|row| row / 2).collect()).unwrap();
    let pipeline = Pipeline::new(Boost { trees: 10, ..Boost::default() });
    let found = pipeline.cross_validate(&cohort, 4, Seed(1)).unwrap();
    assert!(found.folds().chunks(2).all(|pair| pair[0] == pair[1]));
    assert_eq!(found.values(Metric::Sensitivity).unwrap().len(), 4);
    assert!(found.predictions().iter().all(|risk| (0.0..1.0).contains(risk)));
}

#[test]
fn skipping_the_inner_folds_changes_no_risk() {
    let settled =
        Pipeline::new(Boost { trees: 20, ..Boost::default() }).with_step(Impute::default());
    let with_folds = Pipeline { threshold: cp_metrics::Threshold::Youden, ..settled.clone() };
    assert_eq!(risks(&settled), risks(&with_folds));
}

#[test]
fn tuning_and_choosing_keep_the_fields_that_were_set() {
    let stump = Boost { trees: 1, max_leaves: 2, ..Boost::default() };
    assert_eq!(Vec::from_iter(Candidate::of("", &stump).settings.keys()).len(), 2);
    let distinct = |pipeline: Pipeline| {
        risks(&pipeline)
            .into_iter()
            .map(f64::to_bits)
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    assert!(distinct(Pipeline::tuned(stump.clone())) <= 2);
    assert!(distinct(Pipeline::new(stump).or(Boost { trees: 50, ..Boost::default() })) > 50);
}

/// One split of the first column at its mean, from outside the workspace's crates.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Stump {}

#[derive(Serialize, Deserialize)]
struct StumpModel([Tree; 1]);

impl Learner for Stump {
    const NAME: &'static str = "stump";
    type Model = StumpModel;

    fn fit(&self, samples: &Samples, _: Seed) -> cp_data::Result<StumpModel> {
        let (x, y) = (samples.x().column(0).to_vec(), samples.y());
        let mean = x.iter().sum::<f64>() / x.len() as f64;
        let leaf = |left: bool| {
            let side = || x.iter().zip(y).filter(|(x, _)| (**x <= mean) == left);
            let cover = side().count() as f64;
            Node::Leaf { value: logit(side().filter(|row| *row.1).count() as f64 / cover), cover }
        };
        let (rule, cover) = (SplitRule::AtMost(mean), x.len() as f64);
        let root =
            Split { feature: 0, rule, missing_left: true, left: 1, right: 2, cover, gain: 0.0 };
        Ok(StumpModel([Tree { nodes: vec![Node::Split(root), leaf(true), leaf(false)] }]))
    }

    fn describe(&self) -> String {
        "a stump".into()
    }
}

impl Model for StumpModel {
    fn predict(&self, x: ArrayView2<f64>) -> cp_data::Result<Vec<f64>> {
        Ensemble::new(self.0.to_vec(), 0.0, Scale::LogOdds, x.ncols())?.predict(x)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Trees { trees: &self.0, base: 0.0, scale: Scale::LogOdds }
    }
}

#[test]
fn a_tree_model_from_another_crate_gets_exact_shap_after_reloading() {
    let (pipeline, cohort) = (Pipeline::new(Stump {}), cohort());
    let patients = cohort.predictors().clone();
    let json = pipeline.fit(&cohort.into_training(), Seed(1)).unwrap().to_json().unwrap();
    let model = SavedModel::parse(&json, &pipeline.registry).unwrap();
    let explanation = model.explainer(&Explain::default()).unwrap().explain(&patients).unwrap();
    assert_eq!(explanation.method, "exact path-dependent TreeSHAP");

    // All of the difference from the mean belongs to the one column that is split.
    let log_odds: Vec<f64> = model.predict(&patients).unwrap().into_iter().map(logit).collect();
    let mean = log_odds.iter().sum::<f64>() / log_odds.len() as f64;
    for (row, log_odds) in explanation.shap.values.rows().into_iter().zip(&log_odds) {
        assert_abs_diff_eq!(row[0], log_odds - mean, epsilon = 1e-12);
        assert!(row.iter().skip(1).all(|&other| other == 0.0));
    }
}

/// Keeps the first variable, from outside the workspace's crates.
#[derive(Serialize, Deserialize)]
struct First {}

#[derive(Serialize, Deserialize)]
struct KeptFirst(cp_data::Selected);

impl cp_data::Step for First {
    const NAME: &'static str = "first";
    type Fitted = KeptFirst;

    fn fit(&self, training: &cp_data::Training, _: Seed) -> cp_data::Result<KeptFirst> {
        let mut kept: Vec<String> = training.predictors().names().map(Into::into).collect();
        let dropped = kept.split_off(1);
        Ok(KeptFirst(cp_data::Selected { kept, dropped, fell_back: false }))
    }

    fn describe(&self) -> String {
        "The first variable was kept.".into()
    }
}

impl cp_data::FittedStep for KeptFirst {
    fn apply(&self, table: &Table) -> cp_data::Result<Table> {
        table.select(&self.0.kept)
    }

    fn role(&self) -> cp_data::Role<'_> {
        cp_data::Role::Selects(&self.0)
    }
}

#[test]
fn a_step_from_another_crate_states_its_selection() {
    let pipeline = Pipeline::new(Logistic::default()).with_step(First {});
    let procedure = cp_pipeline::internal::Procedure::new(pipeline).unwrap();
    let stepped = procedure.prepare(cohort().into_training(), Seed(1)).unwrap();
    let first = cohort().predictors().columns()[0].name().to_owned();
    assert_eq!(stepped.selection().unwrap().kept, [first]);
}
