//! Metastasis of neuroblastoma: registry codes, participant flow, temporal validation, odds ratios.
//!
//! `docs/studies/neuroblastoma_metastasis.md` sets each step beside the paper's.

#![allow(clippy::print_stdout)]

use std::process::ExitCode;

use clap::Parser;
use clinpred::boost::{Boost, Cart, Forest};
use clinpred::data::{
    Bands, CohortPlan, Derivation, DropColumns, MissingCodes, Range, Record, Rule, Seed,
};
use clinpred::impute::{CategoryFill, Impute};
use clinpred::metrics::{Metric, Threshold};
use clinpred::models::{Logistic, Mlp, Svm};
use clinpred::select::{Boruta, Lasso, Selector, Univariable};
use clinpred::stats::{Centre, Interval, OddsRatios, TableOne};
use clinpred::study::{
    Candidate, Choice, Explain, OddsRatioPlan, Part, Protocol, Tuning, Validation, Variant,
};
use clinpred::tune::Search;
use clinpred::{Result, Run, terminal};
use examples::Flags;
use examples::neuroblastoma::{PAPER, PREDICTORS, SITES, published};

/// What selection always keeps, and what the odds ratios are adjusted for.
const CLINICAL: [&str; 4] = ["Age", "Sex", "Race", "Histology"];

/// 1. The cohort. Its rules, the choice of record and a missing outcome are each counted in the
///    participant flow.
pub fn cohort() -> Result<CohortPlan> {
    // The newest staging system that is filled in decides, even if it says "Unstaged".
    let systems = names(&["Combined stage", "Summary stage", "Historic stage"]);
    let metastasis = "if(Stage in ['Distant', 'Distant site(s)/node(s) involved'], 1, \
        if(Stage in ['Localized', 'Localized only', 'Regional', \
        'Regional by direct extension only', 'Regional lymph nodes involved only', \
        'Regional by both direct extension and lymph node involvement'], 0, missing))";
    let uncoded = |column: &str, codes: &[i32]| {
        let codes = codes.iter().map(|&code| code.into()).collect();
        Derivation::Missing(MissingCodes { column: column.into(), codes, name: None })
    };
    let period = Bands {
        column: "Year".into(),
        name: Some("Period".into()),
        cuts: vec![2008.0, 2016.0],
        labels: Some(names(&["2000-2007", "2008-2015", "2016-2023"])),
        ..Bands::default()
    };
    let class = "ICCC == 'IVa Neuroblastoma and ganglioneuroblastoma'";
    let tumour = ["Primary site", "Laterality", "Confirmation", "Size (mm)"];
    let others = ["Nodes examined", "Nodes positive", "Period", "Income", "Residence"];
    Ok(CohortPlan {
        patient: Some("patient".into()),
        time: Some("Year".into()),
        rules: vec![Rule::include("ICCC class IVa", class)?],
        one_per_patient: Some(Record::First),
        order_by: names(&["Year", "Sequence"]),
        derive: vec![
            Derivation::Priority { name: "Stage".into(), columns: systems },
            Derivation::formula("Metastasis", metastasis)?,
            uncoded("Nodes examined", &[95, 96, 97, 98, 99]),
            uncoded("Nodes positive", &[95, 97, 98, 99]),
            Derivation::Bands(period),
        ],
        // Treatments come after the diagnosis, so they are not listed.
        predictors: Some([names(&CLINICAL), names(&tumour), names(&others)].concat()),
        ..CohortPlan::new("Metastasis")
    })
}

/// 2. The protocol: one value that says all that the study will do.
pub fn protocol(cohort: CohortPlan) -> Protocol {
    let selectors = vec![
        Selector::Univariable(Univariable { p_value: 0.05 }),
        Selector::Lasso(Lasso::default()),
        Selector::Boruta(Boruta { runs: 100, trees: 50, max_depth: Some(6), ..Boruta::default() }),
        Selector::Forced { variables: names(&CLINICAL) },
    ];
    Protocol {
        cohort,
        table_one: TableOne { centre: Centre::Median, ..TableOne::default() },
        // Steps run in order, and are fitted again in every fold.
        steps: vec![
            Part::step(DropColumns { missing_above: 0.4, constant: true }),
            Part::step(Impute::default()),
            Part::step(Selector::Union { selectors }),
        ],
        models: models(),
        tuning: Tuning {
            metric: Metric::Auc,
            folds: Some(5),
            search: Some(Search::Random { trials: 6 }),
            ..Tuning::default()
        },
        threshold: Threshold::Fixed(0.5),
        choice: Choice::Model("LightGBM".into()),
        // The later years are set aside first, and then a random share of the rest.
        validation: Validation {
            folds: Some(0),
            temporal_from: Some(2018.into()),
            holdout: Some(0.3),
            bootstraps: 1000,
            ..Validation::default()
        },
        explain: Explain { encoded: true, ..Explain::default() },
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
    let forest = Forest { trees: 500, min_leaf_rows: 5, ..Forest::default() };
    let few = Some(Search::Random { trials: 2 });
    // Trees could take categories as they are; `one_hot` codes them as the paper did.
    vec![
        Candidate::new::<Logistic>("Logistic"),
        Candidate { one_hot: true, ..Candidate::new::<Cart>("Decision tree") },
        Candidate { one_hot: true, ..Candidate::of("Random forest", &forest).untuned() },
        Candidate { one_hot: true, path: Some(true), ..xgboost },
        Candidate { one_hot: true, path: Some(true), ..lightgbm },
        Candidate { search: few, ..Candidate::new::<Svm>("SVM") },
        Candidate { search: few, ..Candidate::new::<Mlp>("MLP") },
    ]
}

/// A variant is the study again with something changed, and stands beside it in the report.
pub fn variants(main: &Protocol) -> Result<Vec<Variant>> {
    let as_published = |it: &mut Protocol| {
        it.cohort.predictors = Some(names(&PREDICTORS));
        it.steps = vec![Part::step(Impute::default())];
    };
    Ok(vec![
        // Nested cross-validation judges every decision above, and on all the patients.
        Variant::of("Whole procedure", main, |it| {
            it.validation.holdout = None;
            it.validation.folds = Some(5);
            it.validation.repeats = Some(1);
            it.validation.temporal_from = None;
            it.choice = Choice::Best;
        })?,
        Variant::of("The paper's predictors", main, as_published)?,
        Variant::of("The paper's predictors without Nodes examined", main, |it| {
            as_published(it);
            it.models.retain(|model| model.name == "LightGBM");
        })?
        .exclude(["Nodes examined"]),
    ])
}

/// Odds ratios describe and do not predict. Each analysis takes its own cohort from the same file.
fn odds_ratios() -> Result<Vec<OddsRatioPlan>> {
    let mut metastatic = CohortPlan { outcome: "Died in 36 months".into(), ..cohort()? };
    metastatic.rules.push(Rule::include("Metastatic at diagnosis", "Metastasis == 1")?);
    metastatic.rules.push(Rule::include("Diagnosed by 2020", "Year <= 2020")?);
    let mut modern = metastatic.clone();
    let unrecorded = SITES.map(|site| format!("`{site}` is missing")).join(" or ");
    modern.rules.push(Rule::include("Diagnosed from 2016", "Year >= 2016")?);
    modern.rules.push(Rule::exclude("A site is not recorded", &unrecorded)?);

    let references = [("Race", "White"), ("Histology", "Neuroblastoma")];
    let method = OddsRatios {
        interval: Interval::Wald,
        references: references.map(|(column, level)| (column.into(), level.into())).into(),
        ..OddsRatios::default()
    };
    let impute =
        Impute { categories: CategoryFill::Unknown, indicators: true, ..Impute::default() };
    Ok(vec![
        OddsRatioPlan {
            name: "Death within 36 months".into(),
            cohort: Some(metastatic),
            variables: Some(
                [names(&CLINICAL), names(&["Period", "Laterality", "Size (mm)"])].concat(),
            ),
            extended: names(&["Surgery", "Radiotherapy", "Chemotherapy"]),
            steps: vec![Part::step(impute)],
            method: method.clone(),
        },
        OddsRatioPlan {
            name: "Metastatic sites, 2016-2020".into(),
            cohort: Some(modern),
            variables: Some([names(&SITES), names(&CLINICAL)].concat()),
            method,
            ..OddsRatioPlan::default()
        },
    ])
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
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

    let mut protocol = Protocol { data: Some(data), seed, ..protocol(cohort()?) };
    protocol.report = PAPER.presentation(simulated);
    protocol.report.title = Some("Distant metastasis at diagnosis of neuroblastoma".into());
    protocol.report.published = published();
    protocol.report.published_predictors = names(&PREDICTORS);
    protocol.variants = variants(&protocol)?;
    protocol.odds_ratios = odds_ratios()?;
    let finished = run.study(&flags.quick_if_asked(protocol)?)?;
    println!("{}", terminal::summary(&finished.results));

    // 4. The report. Nothing is written until now, and then all at once.
    println!("Report: {}", run.finish()?.join("report.html").display());
    Ok(())
}

fn main() -> ExitCode {
    terminal::exit(replicate(&Flags::parse()))
}
