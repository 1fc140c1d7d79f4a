//! Death with pneumonia: derived ratios, three boosters, a large network, and soft and hard votes.
//!
//! `docs/studies/pneumonia_mortality.md` sets each step beside the paper's.

#![allow(clippy::print_stdout)]

use std::process::ExitCode;

use clap::Parser;
use clinpred::boost::{Boost, Forest, OrderedBoost};
use clinpred::data::{CohortPlan, Derivation, Range, Seed};
use clinpred::impute::Impute;
use clinpred::metrics::{Metric, Threshold};
use clinpred::models::{Knn, Mlp, Svm};
use clinpred::study::{
    Candidate, Choice, Explain, Part, Protocol, Results, Study, Tuning, Validation, Variant, Vote,
    VoteKind,
};
use clinpred::tune::Search;
use clinpred::{Result, Run, terminal};
use examples::Flags;
use examples::pneumonia::{PAPER, published};

const BOOSTERS: [&str; 3] = ["XGBoost", "CatBoost", "LightGBM"];

/// 1. The cohort. Four derived columns join the predictors, and go into the saved model.
pub fn cohort() -> Result<CohortPlan> {
    let derive = vec![
        Derivation::formula(
            "Monocytes (10^9/L)",
            "`White cells (10^9/L)` * `Monocytes (%)` / 100",
        )?,
        Derivation::formula("Monocytes/lymphocytes", "`Monocytes (%)` / `Lymphocytes (%)`")?,
        Derivation::formula("AST/ALT", "`AST (IU/L)` / `ALT (IU/L)`")?,
        Derivation::formula("Pulse/respiration", "`Pulse (/min)` / `Respiration (/min)`")?,
    ];
    Ok(CohortPlan { patient: Some("patient".into()), derive, ..CohortPlan::new("Died") })
}

/// 2. The protocol: one value that says all that the study will do.
pub fn protocol(cohort: CohortPlan) -> Protocol {
    Protocol {
        cohort,
        // Medians are learned again in every fold. Each learner asks for the scaling that it needs.
        steps: vec![Part::step(Impute::default())],
        models: models(),
        // A soft vote learns its weights from the members' out-of-fold predictions.
        votes: vec![
            Vote::new("Soft vote", VoteKind::Soft, &BOOSTERS),
            Vote::new("Hard vote", VoteKind::Hard, &["XGBoost", "CatBoost", "Random forest"]),
        ],
        tuning: Tuning {
            metric: Metric::Auc,
            folds: Some(5),
            search: Some(Search::Random { trials: 4 }),
            ..Tuning::default()
        },
        threshold: Threshold::BestMacroF1,
        choice: Choice::Model("Soft vote".into()),
        // One random split, in place of the default nested cross-validation.
        validation: Validation { folds: Some(0), holdout: Some(0.2), ..Validation::default() },
        explain: Explain {
            models: BOOSTERS.into_iter().chain(["MLP"]).map(Into::into).collect(),
            rows: Some(100),
            ..Explain::default()
        },
        ..Protocol::default()
    }
}

/// A candidate is tuned over its learner's own ranges. `of` fixes settings, and `tune` gives others.
fn models() -> Vec<Candidate> {
    let xgboost = Candidate::of("XGBoost", &Boost { trees: 300, ..Boost::xgboost() })
        .tune("learning_rate", Range::log(0.01, 0.1))
        .tune("max_depth", Range::integer(2, 6))
        .tune("row_share", Range::linear(0.6, 1.0))
        .tune("column_share", Range::linear(0.5, 1.0));
    let lightgbm = Candidate::of("LightGBM", &Boost { trees: 300, ..Boost::lightgbm() })
        .tune("learning_rate", Range::log(0.01, 0.1))
        .tune("max_leaves", Range::log_integer(4, 31))
        .tune("min_leaf_rows", Range::integer(10, 50))
        .tune("column_share", Range::linear(0.5, 1.0));
    // Large leaves, like many neighbours, rank well but keep every risk below the paper's 0.5.
    let grown = Forest { trees: 200, min_split_rows: 2, smoothing: 0.0, ..Forest::default() };
    let forest = Candidate::of("Random forest", &grown).tune("column_share", Range::log(0.1, 0.5));
    let network = Candidate::of("MLP", &Mlp { hidden: vec![1024, 128], ..Mlp::default() });
    vec![
        // With `path`, one fit also scores every smaller number of trees.
        Candidate { path: Some(true), one_hot: true, ..xgboost },
        Candidate::new::<OrderedBoost>("CatBoost"),
        Candidate { path: Some(true), one_hot: true, ..lightgbm },
        Candidate { path: Some(false), ..forest },
        Candidate::new::<Svm>("SVM"),
        Candidate::new::<Knn>("kNN").tune("neighbours", Range::choice([3, 5])),
        Candidate { search: Some(Search::Random { trials: 2 }), ..network },
    ]
}

/// The paper's voters are its best three models, so the models first run alone.
pub fn pilot(main: &Protocol) -> Protocol {
    let explain = Explain { rows: Some(0), ..Explain::default() };
    Protocol { votes: Vec::new(), choice: Choice::Best, explain, ..main.clone() }
}

/// Votes of the three that did best on the inner folds, which leaves the hold-out unseen.
pub fn votes_of_the_best(pilot: &Results) -> [Vote; 2] {
    let best_three = |metric| {
        let models = pilot.development.iter().flat_map(|development| &development.candidates);
        let mut scores: Vec<(&str, f64)> = models
            .filter_map(|model| Some((&*model.name, model.inner.get(&metric)?.mean)))
            .collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        Vec::from_iter(scores.into_iter().take(3).map(|(name, _)| name))
    };
    [
        Vote::new("Soft vote, best three", VoteKind::Soft, &best_three(Metric::Auc)),
        Vote::new("Hard vote, best three", VoteKind::Hard, &best_three(Metric::MacroF1)),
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
            // Nothing but its members bears on the soft vote.
            it.models.retain(|model| BOOSTERS.contains(&&*model.name));
            it.votes.truncate(1);
            it.explain.models.clear();
        })?,
        Variant::of("Threshold of 0.5", main, |it| it.threshold = Threshold::Fixed(0.5))?,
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
    let table = run.read(&data, &Protocol::default())?.table;
    PAPER.check_columns(&table)?;

    let mut protocol = Protocol { data: Some(data), seed, ..protocol(cohort()?) };
    protocol.report = PAPER.presentation(simulated);
    protocol.report.title = Some("Death after admission with pneumonia".into());
    protocol.report.published = published();

    // A `Study` works in memory; a `Run` also keeps the results for its folder.
    let pilot = Study::new(&flags.quick_if_asked(pilot(&protocol))?).run(&table)?.results;
    protocol.votes.extend(votes_of_the_best(&pilot));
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
