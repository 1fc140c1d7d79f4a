//! Pneumonia after chemotherapy: kNN imputation, two stages of selection, SMOTE and Bayesian tuning.
//!
//! `docs/studies/lymphoma_pneumonia.md` sets each step beside the paper's.

#![allow(clippy::print_stdout)]

use std::process::ExitCode;

use clap::Parser;
use clinpred::boost::{Boost, Gbm};
use clinpred::data::{CohortPlan, Range, Seed};
use clinpred::impute::Impute;
use clinpred::metrics::{Metric, Threshold};
use clinpred::models::{Knn, Logistic, Svm};
use clinpred::resample::Smote;
use clinpred::select::{Lasso, Rfe, Selector};
use clinpred::stats::Smd;
use clinpred::study::{
    Candidate, Choice, Explain, Part, Protocol, Results, Study, Tuning, Validation, Variant,
};
use clinpred::tune::Search;
use clinpred::{Result, Run, terminal};
use examples::Flags;
use examples::lymphoma::{PAPER, PREDICTORS, published};

/// 1. The cohort. Every column but these two is a predictor.
pub fn cohort() -> CohortPlan {
    CohortPlan { patient: Some("patient".into()), ..CohortPlan::new("Pneumonia") }
}

/// 2. The protocol: one value that says all that the study will do.
pub fn protocol(cohort: CohortPlan) -> Protocol {
    let rfe = Rfe { events_per_variable: Some(5.0), max_variables: Some(10), ..Rfe::default() };
    let selectors = vec![Selector::Lasso(Lasso::default()), Selector::Rfe(rfe)];
    Protocol {
        cohort,
        // Steps and the sampler are fitted again in every fold.
        steps: vec![Part::step(Impute::knn(5)), Part::step(Selector::Chain { selectors })],
        sampler: Some(Part::sampler(Smote::default())),
        // SMOTE inflates risks. By default they are shifted back, which the paper did not do.
        correct_risks: false,
        models: models(),
        tuning: Tuning {
            metric: Metric::Auc,
            folds: Some(5),
            search: bayesian(13),
            ..Tuning::default()
        },
        threshold: Threshold::Youden,
        choice: Choice::Model("GBM".into()),
        // One random split, in place of the default nested cross-validation.
        validation: Validation {
            folds: Some(0),
            holdout: Some(0.3),
            apparent: true,
            bootstraps: 2000,
            stratified: true,
            selection_repeats: 20,
            selection_bootstraps: 200,
            ..Validation::default()
        },
        explain: Explain { risk_scale: true, ..Explain::default() },
        ..Protocol::default()
    }
}

fn bayesian(trials: usize) -> Option<Search> {
    Some(Search::GaussianProcess { trials, kappa: Some(2.0) })
}

/// The five models, with the ranges and numbers of trials in the authors' scripts.
fn models() -> Vec<Candidate> {
    let lightgbm = Candidate::of("LightGBM", &Boost { trees: 1000, ..Boost::lightgbm() })
        .tune("learning_rate", Range::linear(0.02, 0.12))
        .tune("max_leaves", Range::integer(15, 63))
        .tune("min_leaf_rows", Range::integer(8, 30))
        .tune("column_share", Range::linear(0.7, 1.0))
        .tune("row_share", Range::linear(0.7, 1.0))
        .tune("l1", Range::linear(0.0, 5.0))
        .tune("l2", Range::linear(0.0, 5.0));
    vec![
        Candidate::new::<Logistic>("Logistic"),
        Candidate::new::<Svm>("SVM")
            .tune("cost", Range::log(0.01, 100.0))
            .tune("gamma", Range::log(0.001, 1.0)),
        Candidate { search: bayesian(12), ..Candidate::new::<Knn>("kNN") }
            .tune("neighbours", Range::integer(5, 60)),
        Candidate::new::<Gbm>("GBM")
            .tune("trees", Range::integer(120, 500))
            .tune("splits", Range::integer(2, 4))
            .tune("learning_rate", Range::linear(0.03, 0.12))
            .tune("min_leaf_rows", Range::integer(5, 20)),
        // It is searched on four folds. The study's five then choose its number of trees, all of
        // which one fit scores along its `path`.
        Candidate { search: bayesian(20), search_folds: Some(4), path: Some(true), ..lightgbm },
    ]
}

/// Two of the paper's analyses depend on results, so the study first runs without its extras.
pub fn pilot(main: &Protocol) -> Protocol {
    let mut pilot = main.clone();
    (pilot.validation.selection_repeats, pilot.validation.selection_bootstraps) = (0, 0);
    pilot.explain.rows = Some(0);
    pilot
}

/// A variant is the study again with something changed, and stands beside it in the report.
pub fn variants(main: &Protocol, pilot: &Results) -> Result<Vec<Variant>> {
    let imputed_from = |k| {
        Variant::of(&format!("Imputed from {k} neighbours"), main, |it| {
            it.steps[0] = Part::step(Impute::knn(k));
        })
    };
    Ok(vec![
        // Nested cross-validation judges every decision above, and on all the patients.
        Variant::of("Whole procedure", main, |it| {
            it.validation.holdout = None;
            it.validation.folds = Some(5);
            it.validation.repeats = Some(2);
            it.choice = Choice::Best;
        })?,
        Variant::of("The paper's predictors", main, |it| {
            it.cohort.predictors = Some(PREDICTORS.map(Into::into).into());
            it.steps.pop();
            it.validation.apparent = true;
        })?,
        Variant::of("Repeated cross-validation", main, |it| {
            let tuned = pilot.development.iter().flat_map(|development| &development.candidates);
            for (model, tuned) in it.models.iter_mut().zip(tuned) {
                let settings = tuned.settings.clone();
                *model = Candidate { settings, search_folds: None, ..model.clone().untuned() };
            }
            it.validation.folds = Some(10);
            it.validation.repeats = Some(5);
        })?,
        imputed_from(3)?,
        imputed_from(7)?,
        Variant::new("Without imbalanced variables").exclude(imbalanced(pilot)),
        Variant::of("Without SMOTE", main, |it| it.sampler = None)?,
    ])
}

/// The predictors whose standardised difference between training and hold-out rows is over 0.2.
pub fn imbalanced(results: &Results) -> Vec<String> {
    let large = |smd: &Smd| !matches!(smd, Smd::Value(value) if value.abs() <= 0.2);
    let variables = results.description.by_set.iter().flat_map(|table| &table.variables);
    variables
        .filter(|variable| results.cohort.predictors.contains(&variable.name))
        .filter(|variable| variable.smd.iter().flatten().any(large))
        .map(|variable| variable.name.clone())
        .collect()
}

/// 3. The run, on the user's file or else on a simulated one.
pub fn replicate(flags: &Flags) -> Result<()> {
    let mut run = Run::new(&flags.folder(&PAPER))?.with_progress(terminal::progress_bar());
    let (seed, simulated) = (Seed(flags.seed.into()), flags.data.is_none());
    let data = match &flags.data {
        Some(file) => run.input(file)?,
        None => run.attach("cohort.csv", &(PAPER.simulate)(seed)?)?,
    };
    let table = run.read(&data, &Protocol::default())?.table;
    PAPER.check_columns(&table)?;

    let mut protocol = Protocol { data: Some(data), seed, ..protocol(cohort()) };
    protocol.report = PAPER.presentation(simulated);
    protocol.report.title = Some("Pneumonia after chemotherapy for lymphoma".into());
    protocol.report.published = published();
    protocol.report.published_predictors = PREDICTORS.map(Into::into).into();
    // The imputer holds patients' rows, so the model of a real cohort is not saved.
    protocol.allow_patient_rows = simulated;

    // A `Study` works in memory; a `Run` also keeps the results for its folder.
    let pilot = Study::new(&flags.quick_if_asked(pilot(&protocol))?).run(&table)?.results;
    protocol.variants = variants(&protocol, &pilot)?;
    let finished = run.study(&flags.quick_if_asked(protocol)?)?;
    println!("{}", terminal::summary(&finished.results));

    // 4. The report. Nothing is written until now, and then all at once.
    println!("Report: {}", run.finish()?.join("report.html").display());
    Ok(())
}

fn main() -> ExitCode {
    terminal::exit(replicate(&Flags::parse()))
}
