//! Pneumonia after stroke: indices of the blood count, and nine models ranked on eight metrics.
//!
//! `docs/studies/stroke_pneumonia.md` sets each step beside the paper's.

#![allow(clippy::print_stdout)]

use std::process::ExitCode;

use clap::Parser;
use clinpred::boost::{Boost, Cart, Forest};
use clinpred::data::{BloodIndices, CohortPlan, Derivation, Range, Seed};
use clinpred::metrics::Metric::{Accuracy, Auc, F1, Npv, Ppv, Sensitivity, Specificity};
use clinpred::metrics::Threshold;
use clinpred::models::{ElasticNet, Knn, Logistic, Mlp, Svm};
use clinpred::select::{Boruta, Correlation, Lambda, Lasso, Measure, Selector};
use clinpred::stats::{TableOne, Variances};
use clinpred::study::{Candidate, Choice, Explain, Part, Protocol, Tuning, Validation, Variant};
use clinpred::tune::Search;
use clinpred::{Result, Run, terminal};
use examples::Flags;
use examples::stroke::{PAPER, PREDICTORS};

/// 1. The cohort. Eight indices are derived from the blood counts, and take their place.
pub fn cohort() -> CohortPlan {
    let counts = ["Neutrophils", "Lymphocytes", "Monocytes", "Platelets", "White cells"];
    let [neutrophils, lymphocytes, monocytes, platelets, white_cells] =
        counts.map(|name| Some(name.into()));
    let indices =
        BloodIndices { neutrophils, lymphocytes, monocytes, platelets, white_cells, indices: None };
    CohortPlan {
        patient: Some("patient".into()),
        derive: vec![Derivation::BloodIndices(indices)],
        exclude: counts.map(Into::into).into(),
        ..CohortPlan::new("Pneumonia")
    }
}

/// 2. The protocol: one value that says all that the study will do.
pub fn protocol(cohort: CohortPlan) -> Protocol {
    let selectors = vec![
        Selector::Correlation(Correlation { threshold: 0.9, spearman: false }),
        Selector::Lasso(Lasso { lambda: Lambda::Min, measure: Measure::Auc, folds: 10 }),
        Selector::Boruta(Boruta { trees: 100, max_depth: Some(6), ..Boruta::default() }),
    ];
    // The paper counts sensitivity a second time, as recall.
    let ranked_on = vec![Accuracy, Sensitivity, Specificity, Npv, Ppv, Sensitivity, F1, Auc];
    Protocol {
        cohort,
        table_one: TableOne {
            variances: Variances::Equal,
            yates: false,
            spss: true,
            ..TableOne::default()
        },
        // A step is fitted again in every fold, so selection never sees the rows that judge it.
        steps: vec![Part::step(Selector::Intersection { selectors })],
        models: models(),
        tuning: Tuning {
            metric: Auc,
            folds: Some(10),
            search: Some(Search::GaussianProcess { trials: 15, kappa: None }),
            ..Tuning::default()
        },
        threshold: Threshold::Fixed(0.5),
        choice: Choice::RankSum(ranked_on),
        // One random split, in place of the default nested cross-validation.
        validation: Validation {
            folds: Some(0),
            holdout: Some(0.25),
            apparent: true,
            ..Validation::default()
        },
        explain: Explain {
            risk_scale: true,
            models: vec!["LightGBM".into()],
            ..Explain::default()
        },
        ..Protocol::default()
    }
}

/// A candidate is tuned over its learner's own ranges. `of` fixes settings, and `tune` gives others.
fn models() -> Vec<Candidate> {
    let lightgbm = Candidate::of("LightGBM", &Boost { trees: 300, ..Boost::lightgbm() })
        .tune("learning_rate", Range::log(0.01, 0.1))
        .tune("max_leaves", Range::log_integer(4, 31))
        .tune("min_leaf_rows", Range::integer(10, 50))
        .tune("column_share", Range::linear(0.5, 1.0));
    vec![
        Candidate::new::<Logistic>("Logistic"),
        Candidate::of("Ridge", &ElasticNet { alpha: 0.0, ..ElasticNet::default() }),
        Candidate::new::<ElasticNet>("Elastic net"),
        Candidate::new::<Cart>("Decision tree"),
        // Hundreds of neighbours rank well, but no risk of theirs would reach the threshold.
        Candidate::new::<Knn>("kNN").tune("neighbours", Range::integer(3, 15)),
        Candidate::new::<Svm>("SVM"),
        Candidate::of("Random forest", &Forest { trees: 100, ..Forest::default() }),
        // With `path`, one fit also scores every smaller number of trees.
        Candidate { path: Some(true), one_hot: true, ..lightgbm },
        Candidate::of("MLP", &Mlp { hidden: vec![10], ..Mlp::default() }),
    ]
}

/// A variant is the study again with something changed, and stands beside it in the report.
pub fn variants(main: &Protocol) -> Result<Vec<Variant>> {
    Ok(vec![
        // Nested cross-validation judges every decision above, and on all the patients.
        Variant::of("Whole procedure", main, |it| {
            it.validation.holdout = None;
            it.validation.folds = Some(5);
            it.validation.repeats = Some(1);
        })?,
        Variant::of("The paper's predictors", main, |it| {
            it.cohort.predictors = Some(PREDICTORS.map(Into::into).into());
            it.steps.clear();
            it.validation.apparent = true;
        })?,
    ])
}

/// 3. The run, on the user's file or else on a simulated one.
pub fn replicate(flags: &Flags) -> Result<()> {
    let mut run = Run::new(&flags.folder(&PAPER))?.with_progress(terminal::progress_bar());
    let (seed, simulated) = (Seed(flags.seed.into()), flags.data.is_none());
    let data = match &flags.data {
        Some(file) => run.input(file)?,
        None => run.attach("cohort.csv", &(PAPER.simulate)(seed)?)?,
    };
    PAPER.check_columns(&run.read(&data, &Protocol::default())?.table)?;

    let mut protocol = Protocol { data: Some(data), seed, ..protocol(cohort()) };
    protocol.report = PAPER.presentation(simulated);
    protocol.report.title = Some("Pneumonia after ischaemic stroke".into());
    protocol.report.published_predictors = PREDICTORS.map(Into::into).into();
    // kNN and the SVM hold patients' rows, and the paper draws a dot for each patient.
    protocol.allow_patient_rows = simulated;
    protocol.explain.real_patients = simulated;
    protocol.variants = variants(&protocol)?;
    let finished = run.study(&flags.quick_if_asked(protocol)?)?;
    println!("{}", terminal::summary(&finished.results));

    // 4. The report. Nothing is written until now, and then all at once.
    println!("Report: {}", run.finish()?.join("report.html").display());
    Ok(())
}

fn main() -> ExitCode {
    terminal::exit(replicate(&Flags::parse()))
}
