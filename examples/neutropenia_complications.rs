//! Febrile neutropenia: repeated episodes, three outcomes, two samplers and three searches.
//!
//! `docs/studies/neutropenia_complications.md` sets each step beside the paper's.

#![allow(clippy::print_stdout)]

use std::process::ExitCode;

use clap::Parser;
use clinpred::boost::{Boost, Gbm};
use clinpred::data::{CohortPlan, Derivation, Merge, Range, Record, Seed};
use clinpred::metrics::{Metric, Threshold};
use clinpred::models::{Logistic, NaiveBayes, Ridge, Svm};
use clinpred::resample::{Oversample, Smote};
use clinpred::select::{Correlation, Forward, Importance, ImportanceLearner, Selector};
use clinpred::study::{
    Candidate, Choice, Part, Protocol, Results, Study, Tuning, Validation, Variant,
};
use clinpred::tune::Search;
use clinpred::{Result, Run, terminal};
use examples::Flags;
use examples::neutropenia::{PAPER, predictors, published};

/// Each outcome, and the predictors that the paper tries it without.
const OUTCOMES: [(&str, &[&str]); 3] =
    [("Sepsis", &["MDRO"]), ("MDRO", &["Line-related", "Polymicrobial"]), ("Death", &["Sepsis"])];
const RATES: [f64; 9] = [0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1.0];
const TREES: [u32; 6] = [10, 25, 50, 100, 200, 500];

/// 1. The cohort of one outcome. With `patient`, a patient's episodes are never split.
pub fn cohort(outcome: &str) -> CohortPlan {
    let fungal = ["Fungus", "Fungus and Gram-negative", "Fungus and Gram-positive"];
    let levels = [("Any fungus".into(), fungal.map(Into::into).into())].into();
    let merge = Merge { column: "Organism".into(), levels, ..Merge::default() };
    let later = ["MDRO", "Sepsis", "Death"].into_iter().skip_while(|&name| name != outcome).skip(1);
    CohortPlan {
        patient: Some("patient".into()),
        one_per_patient: (outcome == "Death").then_some(Record::Last),
        derive: vec![Derivation::Merge(merge)],
        exclude: later.map(Into::into).collect(),
        ..CohortPlan::new(outcome)
    }
}

/// 2. The protocol: one value that says all that the study will do.
pub fn protocol(cohort: CohortPlan) -> Protocol {
    // After a correlation screen, whatever forward selection or the booster's importance keeps.
    let screen = Selector::Correlation(Correlation { threshold: 0.7, spearman: false });
    let importance = Importance { learner: ImportanceLearner::Boost(Boost::xgboost()), top: None };
    let either = vec![Selector::Forward(Forward::default()), Selector::Importance(importance)];
    let selectors = vec![screen, Selector::Union { selectors: either }];
    Protocol {
        cohort,
        steps: vec![Part::step(Selector::Chain { selectors })],
        models: [searches(&RATES, &TREES), sweeps("SMOTE", smote()), sweeps("no sampler", None)]
            .concat(),
        // SMOTE inflates risks. By default they are shifted back, which the paper did not do.
        correct_risks: false,
        tuning: Tuning {
            metric: Metric::Sensitivity,
            folds: Some(5),
            search: Some(Search::Grid { points: 3 }),
            ..Tuning::default()
        },
        threshold: Threshold::Fixed(0.5),
        choice: Choice::Model("TPE".into()),
        // One random split, in place of the default nested cross-validation.
        validation: Validation { folds: Some(0), holdout: Some(0.2), ..Validation::default() },
        ..Protocol::default()
    }
}

fn smote() -> Option<Part> {
    Some(Part::sampler(Smote::default()))
}

/// XGBoost at its defaults. A candidate may have its own sampler, search and metric.
fn xgboost(name: &str, sampler: Option<Part>) -> Candidate {
    Candidate { one_hot: true, sampler, ..Candidate::of(name, &Boost::xgboost()).untuned() }
}

/// The defaults, and three searches from the first to the last of these values.
fn searches(rates: &[f64], trees: &[u32]) -> Vec<Candidate> {
    let tuned = |name, search, metric| {
        Candidate { search: Some(search), metric: Some(metric), ..xgboost(name, smote()) }
            .tune("learning_rate", Range::log(rates[0], rates[rates.len() - 1]))
            .tune("trees", Range::log_integer(trees[0] as usize, trees[trees.len() - 1] as usize))
            .tune("max_depth", Range::integer(2, 6))
    };
    vec![
        xgboost("Default XGBoost", smote()),
        tuned("Grid search", Search::Grid { points: 3 }, Metric::Sensitivity),
        tuned("Random search", Search::Random { trials: 27 }, Metric::Sensitivity),
        tuned("TPE", Search::Tpe { trials: 27 }, Metric::AveragePrecision),
    ]
}

/// Recall against the learning rate alone, and against the number of trees alone.
fn sweeps(label: &str, sampler: Option<Part>) -> Vec<Candidate> {
    let sweep = |what: &str| xgboost(&format!("{what}, {label}"), sampler.clone());
    vec![
        sweep("Learning rate").tune("learning_rate", Range::choice(RATES)),
        sweep("Trees").tune("trees", Range::choice(TREES)),
    ]
}

/// The paper narrows its ranges by the sweeps, so those first run alone.
pub fn pilot(main: &Protocol) -> Protocol {
    let mut pilot =
        Protocol { models: sweeps("SMOTE", smote()), choice: Choice::Best, ..main.clone() };
    pilot.explain.rows = Some(0);
    pilot
}

/// The searches, between the values on either side of each sweep's best.
pub fn narrowed(pilot: &Results) -> Vec<Candidate> {
    fn around<T: Copy + Into<f64>>(values: &[T], best: Option<f64>) -> &[T] {
        let at = values.iter().position(|&value| Some(value.into()) == best).unwrap_or(0);
        &values[at.saturating_sub(1)..values.len().min(at + 2)]
    }
    let best = |sweep: usize, field: &str| {
        pilot.development.as_ref()?.candidates[sweep].settings.get(field)?.as_f64()
    };
    searches(around(&RATES, best(0, "learning_rate")), around(&TREES, best(1, "trees")))
}

/// A variant is the study again with something changed, and stands beside it in the report.
pub fn variants(main: &Protocol, narrowed: &[Candidate], ablated: &[&str]) -> Result<Vec<Variant>> {
    // Nested cross-validation judges every decision, and on all the patients. The narrowed ranges
    // have seen rows that it validates on, so it searches the whole ones.
    let whole = |it: &mut Protocol| {
        it.models = searches(&RATES, &TREES).split_off(3);
        it.validation.holdout = None;
        it.validation.folds = Some(5);
        it.validation.repeats = Some(1);
    };
    let six_models = |it: &mut Protocol, sampler| {
        let gbm = Gbm { splits: 7, row_share: 1.0, ..Gbm::default() };
        let models = [
            Candidate::new::<Logistic>("Logistic"),
            Candidate::new::<Ridge>("Ridge classifier"),
            Candidate::new::<NaiveBayes>("Naive Bayes"),
            Candidate::new::<Svm>("SVM"),
            Candidate::of("Gradient boosting", &gbm),
            xgboost("XGBoost", None),
        ];
        (it.models, it.sampler) = (models.map(Candidate::untuned).into(), Some(sampler));
        (it.choice, it.tuning.folds, it.tuning.repeats) = (Choice::Best, Some(10), Some(2));
    };
    let as_published = |it: &mut Protocol| {
        it.cohort.predictors = Some(predictors(&it.cohort.outcome));
        (it.steps, it.models) = (Vec::new(), narrowed.to_vec());
    };
    let without = format!("The paper's predictors without {}", ablated.join(" and "));
    let mut variants = vec![
        Variant::of("Whole procedure", main, whole)?,
        Variant::of("Six models, SMOTE", main, |it| {
            six_models(it, Part::sampler(Smote::default()))
        })?,
        Variant::of("Six models, oversampling", main, |it| {
            six_models(it, Part::sampler(Oversample::default()))
        })?,
        Variant::of("The paper's predictors", main, as_published)?,
        Variant::of(&without, main, as_published)?.exclude(ablated.iter().copied()),
    ];

    // What a split that ignores patients would claim.
    let by_episode = |it: &mut Protocol| {
        it.cohort.exclude.extend(it.cohort.patient.take());
        it.cohort.independent = true;
    };
    if main.cohort.one_per_patient.is_none() {
        variants.push(Variant::of("Split by episode", main, |it| {
            it.models = narrowed.to_vec();
            by_episode(it);
        })?);
        variants.push(Variant::of("Whole procedure, split by episode", main, |it| {
            whole(it);
            by_episode(it);
        })?);
    }
    Ok(variants)
}

/// 3. The run, on the user's file or else on a simulated one. Its three studies share one report.
pub fn replicate(flags: &Flags) -> Result<()> {
    let mut run = Run::new(&flags.folder(&PAPER))?.with_progress(terminal::progress_bar());
    let (seed, simulated) = (Seed(flags.seed.into()), flags.data.is_none());
    let data = match &flags.data {
        Some(file) => run.input(file)?,
        None => run.attach("cohort.csv", &(PAPER.simulate)(seed)?)?,
    };
    let table = run.read(&data, &Protocol::default())?.table;
    PAPER.check_columns(&table)?;

    for (outcome, ablated) in OUTCOMES {
        let mut protocol = Protocol { data: Some(data.clone()), seed, ..protocol(cohort(outcome)) };
        protocol.report = PAPER.presentation(simulated);
        protocol.report.title = Some(format!("{outcome} in febrile neutropenia"));
        protocol.report.published = published(outcome);
        protocol.report.published_predictors = predictors(outcome);

        // A `Study` works in memory; a `Run` also keeps the results for its folder.
        let pilot = Study::new(&flags.quick_if_asked(pilot(&protocol))?).run(&table)?.results;
        let narrowed = narrowed(&pilot);
        protocol.models[..narrowed.len()].clone_from_slice(&narrowed);
        protocol.variants = variants(&protocol, &narrowed, ablated)?;
        let finished = run.study(&flags.quick_if_asked(protocol)?)?;
        println!("{}", terminal::summary(&finished.results));
    }

    // 4. The report. Nothing is written until now, and then all at once.
    println!("Report: {}", run.finish()?.join("report.html").display());
    Ok(())
}

fn main() -> ExitCode {
    terminal::exit(replicate(&Flags::parse()))
}
