//! The ways of validating, against outside references where there are any.

use cp_data::{Column, Table};
use cp_metrics::Metric;
use cp_study::{Protocol, SetKind, Study, Subject, Update};
use testkit::{assert_close, number};

use crate::{cohort, quick, run};

const LOGISTIC: &str = "models = [{ learner = 'logistic' }]";

fn reference(file: &str, columns: &[&str]) -> Table {
    let data = testkit::data(file);
    Table::new(columns.iter().map(|name| Column::numeric(name, data.numbers(name))).collect())
        .unwrap()
}

#[test]
fn optimism_agrees_with_rms_within_monte_carlo_error() {
    let table = reference(
        "cohort",
        &["y", "age", "bmi", "crp", "wbc", "neut", "albumin", "egfr", "nodes", "noise", "smoker"],
    );
    let protocol = quick(&format!(
        "{LOGISTIC}\ncohort.outcome = 'y'\ntuning.folds = 2\nvalidation.refits = 1000"
    ));
    let refits = run(&protocol, &table).results.refits.unwrap();
    let expected = &testkit::case("optimism", "logistic")["expected"];
    // Somers' Dxy is 2 AUC - 1.
    for (metric, key, scale, offset) in [
        (Metric::Auc, "dxy", 2.0, -1.0),
        (Metric::Brier, "brier", 1.0, 0.0),
        (Metric::CalibrationSlope, "slope", 1.0, 0.0),
    ] {
        let ours = refits.optimism[&metric];
        assert_close(key, scale * ours.apparent + offset, number(&expected[key]["apparent"]), 1e-4);
        let error =
            scale * ours.standard_error * (1.0 + 1000.0 / number(&expected["resamples"])).sqrt();
        assert_close(key, scale * ours.optimism, number(&expected[key]["optimism"]), 3.0 * error);
        assert!(ours.optimism.abs() > 10.0 * ours.standard_error, "{key} is told apart from zero");
    }
    let patients = &refits.instability.patients;
    assert!(patients.iter().all(|patient| patient.lower < patient.prediction && patient.prediction < patient.upper));
}

#[test]
fn a_column_of_risks_gets_the_numbers_of_proc() {
    let table = reference("scores", &["y", "p_a"]);
    let primary = Study::new(&Protocol::new("y"))
        .validate(&table, Subject::Risks("p_a"))
        .unwrap()
        .results
        .primary;
    let expected = &testkit::case("discrimination", "auc_p_a")["expected"];
    assert_close("auc", primary.auc.estimate.unwrap(), number(&expected["auc"]), 1e-10);
    assert_close("lower", primary.auc.lower.unwrap(), number(&expected["ci95"][0]), 1e-10);
    let expected = &testkit::case("calibration", "overall_p_a")["expected"];
    assert_close("brier", primary.brier.estimate.unwrap(), number(&expected["brier"]), 1e-10);
    assert_close(
        "log loss",
        primary.log_loss.estimate.unwrap(),
        number(&expected["log_loss"]),
        1e-10,
    );
}

#[test]
fn a_backwards_score_is_called_out_and_not_flipped() {
    let table = Table::new(vec![
        Column::numeric("y", vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        Column::numeric("p", vec![0.9, 0.8, 0.7, 0.3, 0.2, 0.1]),
    ]);
    let results = Study::new(&Protocol::new("y"))
        .validate(&table.unwrap(), Subject::Risks("p"))
        .unwrap()
        .results;
    assert_eq!(results.primary.auc.estimate, Some(0.0));
    assert!(results.warnings.iter().any(|warning| warning.to_string().contains("reversed")));
}

#[test]
fn the_cross_validated_auc_is_the_mean_over_folds() {
    let outcome = run(&quick(&format!("{LOGISTIC}\nvalidation.repeats = 2")), &cohort(300));
    let column = |name: &str| outcome.predictions.column(name).unwrap().numbers().unwrap();
    let mut aucs = Vec::new();
    for (folds, risks) in [("fold", "risk"), ("fold_2", "risk_2")] {
        for fold in [1.0, 2.0, 3.0] {
            let rows = (0..300).filter(|&row| column(folds)[row] == fold);
            let (y, p): (Vec<bool>, Vec<f64>) =
                rows.map(|row| (column("outcome")[row] == 1.0, column(risks)[row])).unzip();
            aucs.push(cp_metrics::auc(&y, &p).unwrap());
        }
    }
    assert_close(
        "auc",
        outcome.results.primary.auc.estimate.unwrap(),
        cp_stats::mean(&aucs),
        1e-12,
    );
}

#[test]
fn every_set_subgroup_centre_and_score_is_judged() {
    let protocol = quick(&format!(
        "{LOGISTIC}
         cohort = {{ time = 'year', centre = 'site' }}
         [validation]
         holdout = 0.25
         temporal_from = 2018
         by_centre = true
         apparent = true
         subgroups = ['Smoking']
         scores = ['Urea (mmol/L)']
         external = [{{ name = 'Elsewhere', data = 'other.csv' }}]"
    ));
    let external = cohort(1200).take(&(900..1200).collect::<Vec<_>>()).unwrap();
    let outcome = Study::new(&protocol)
        .with_external("Elsewhere", external.clone(), Vec::new())
        .run(&cohort(800))
        .unwrap();
    let results = &outcome.results;
    let kinds: Vec<_> = results.evaluations.iter().map(|set| set.kind).collect();
    assert_eq!(
        kinds,
        [
            SetKind::CrossValidation,
            SetKind::Holdout,
            SetKind::Temporal,
            SetKind::External,
            SetKind::Apparent
        ]
    );
    assert_eq!(results.cohort.sets.iter().map(|set| set.rows).sum::<usize>(), 800);
    assert_eq!(results.evaluations[2].all.rows, 160);
    assert_eq!(results.description.by_set.as_ref().unwrap().groups.len(), 4);
    assert!(
        !results
            .cohort
            .predictors
            .iter()
            .any(|name| ["year", "site", "Urea (mmol/L)"].contains(&name.as_str()))
    );
    for set in &results.evaluations {
        assert_eq!(set.subgroups[0].1.iter().map(|level| level.rows).sum::<usize>(), set.all.rows);
        let auc = |model: usize| set.scores[0].models[model].metric(Metric::Auc).estimate.unwrap();
        assert_close(
            "difference",
            set.scores[0].differences[0].metrics[&Metric::Auc].estimate.unwrap(),
            auc(0) - auc(1),
            1e-12,
        );
    }
    let centres = results.centres.as_ref().unwrap();
    let aucs = cp_stats::sorted(
        &centres
            .centres
            .iter()
            .map(|c| c.headline().metric(Metric::Auc).estimate.unwrap())
            .collect::<Vec<_>>(),
    );
    assert!((aucs[0]..aucs[2]).contains(&centres.pooled[0].pooled.average.estimate.unwrap()));

    let later = Study::new(&quick(""))
        .validate(&external, Subject::Model(outcome.model.as_ref().unwrap(), None))
        .unwrap();
    assert_eq!(
        later.results.primary.auc,
        results.evaluations[3].all.headline().metric(Metric::Auc)
    );
}

#[test]
fn an_update_leaves_nothing_to_recalibrate() {
    let protocol =
        quick(&format!("{LOGISTIC}\nsampler.kind = 'oversample'\ncorrect_risks = false"));
    let (model, table) = (run(&protocol, &cohort(200)).model.unwrap(), cohort(1000));
    let judge = |subject| Study::new(&protocol).validate(&table, subject).unwrap();
    for update in [Update::Intercept, Update::Slope] {
        let before =
            Study::new(&protocol).validate(&table, Subject::Model(&model, Some(update))).unwrap();
        let (updated, before) = (before.model.unwrap(), before.results.primary);
        let after = Study::new(&protocol)
            .validate(&table, Subject::Model(&updated, None))
            .unwrap()
            .results
            .primary;
        assert!(before.calibration_intercept.upper.unwrap() < -0.5);
        assert_close("intercept", after.calibration_intercept.estimate.unwrap(), 0.0, 1e-6);
        let slope =
            if update == Update::Slope { 1.0 } else { before.calibration_slope.estimate.unwrap() };
        assert_close("slope", after.calibration_slope.estimate.unwrap(), slope, 1e-6);
    }
    assert!(judge(Subject::Model(&model, None)).model.is_none());
}

#[test]
fn a_constant_model_is_called_out() {
    let protocol = quick(
        "explain.rows = 20\nmodels = [{ learner = 'elastic_net', settings = { lambda = 100, alpha = 1 } }]",
    );
    let outcome = run(&protocol, &cohort(200));
    assert!(
        outcome.results.warnings.iter().any(|warning| warning.to_string().contains("constant"))
    );
    assert_close(
        "risk",
        outcome.model.unwrap().predict(&cohort(1)).unwrap()[0],
        outcome.results.cohort.events as f64 / 200.0,
        1e-6,
    );
}

#[test]
fn only_a_level_that_no_development_row_has_is_refused() {
    let with_ward = |rare_row: usize| {
        let ward = |row| Some(if row == rare_row { "rare" } else { ["east", "west"][row % 2] });
        cohort(300).with_column(Column::categorical("ward", (0..300).map(ward))).unwrap()
    };
    let protocol = quick(&format!(
        "{LOGISTIC}
         steps = [{{ kind = 'unseen_levels', rule = 'refuse' }}]
         cohort = {{ time = 'year', centre = 'site' }}
         validation = {{ temporal_from = 2018, by_centre = true, refits = 4 }}"
    ));
    // Row 0 is of 2010: outer and inner folds, centres and bootstraps each come to lack it.
    let model = run(&protocol, &with_ward(0)).model.unwrap();
    let new = cohort(1).with_column(Column::categorical("ward", [Some("north")])).unwrap();
    assert!(model.predict(&new).unwrap_err().to_string().contains("`north`"));
    // Row 9 is of 2019.
    let refused = Study::new(&protocol).run(&with_ward(9)).err().unwrap().to_string();
    assert!(refused.contains("row 10") && refused.contains("`rare`"), "{refused}");
}

#[test]
fn a_model_is_validated_on_what_it_predicts_whatever_the_protocol_derives() {
    let table = cohort(300);
    for derivation in [
        "kind = 'formula', name = 'year', formula = 'log(year - 2000)'",
        "kind = 'formula', name = 'decade', formula = 'floor(year / 5)'",
        "kind = 'bands', column = 'year', cuts = [2013, 2016]",
        "kind = 'merge', column = 'site', levels = { B = ['A'], A = ['B', 'C'] }",
    ] {
        let mut own = quick(&format!("{LOGISTIC}\ncohort.derive = [{{ {derivation} }}]"));
        own.cohort.exclude.extend(derivation.contains("decade").then(|| "year".into()));
        let model = run(&own, &table).model.unwrap();
        for protocol in [&own, &quick("")] {
            let judged = Study::new(protocol).validate(&table, Subject::Model(&model, None));
            let predictions = judged.unwrap().predictions;
            let risks = predictions.column("risk").unwrap().numbers().unwrap();
            assert!(risks == model.predict(&table).unwrap(), "{derivation}");
        }
    }
}

#[test]
fn a_validation_refuses_an_unusable_threshold_rule() {
    let table = cohort(100).with_column(Column::numeric("risk", [0.1, 0.3].repeat(50))).unwrap();
    let protocol = Protocol { threshold: cp_metrics::Threshold::Sensitivity(90.0), ..quick("") };
    let refused = Study::new(&protocol).validate(&table, Subject::Risks("risk")).err().unwrap();
    assert!(refused.to_string().contains("`sensitivity`"), "{refused}");
}

#[test]
fn odds_ratios_are_of_the_studys_own_cohort_by_default() {
    // Each patient comes twice, and the protocol leaves the study to notice.
    let table = cohort(200).take(&(0..400).map(|row| row / 2).collect::<Vec<_>>()).unwrap();
    let protocol = quick(&format!(
        "{LOGISTIC}
         validation.scores = ['year']
         odds_ratios = [{{ name = 'Odds', method.interval = 'wald' }}]"
    ));
    let results = run(&protocol, &table).results;
    let (study, odds) = (&results.cohort, &results.odds_ratios[0].cohort);
    assert_eq!((&odds.predictors, odds.patients), (&study.predictors, 200));
}

#[test]
fn an_external_cohort_gets_the_derived_subgroups_and_scores() {
    let protocol = quick(&format!(
        "{LOGISTIC}
         cohort.predictors = ['Sex', 'Confusion']
         cohort.independent = true
         cohort.derive = [
             {{ kind = 'bands', column = 'Age (years)', cuts = [65], name = 'elderly' }},
             {{ kind = 'formula', name = 'year', formula = '(2020 - year) / 20' }},
         ]
         [validation]
         apparent = true
         subgroups = ['elderly']
         scores = ['year']
         external = [{{ name = 'Elsewhere', data = 'other.csv' }}]"
    ));
    let table = cohort(300);
    let sets = |external| {
        let study = Study::new(&protocol).with_external("Elsewhere", external, Vec::new());
        study.run(&table).unwrap().results.evaluations
    };
    // Given the development rows themselves, it must find all that the apparent set does.
    let found = sets(table.clone());
    let [external, apparent] = [1, 2]
        .map(|set| serde_json::to_string(&(&found[set].subgroups, &found[set].scores)).unwrap());
    assert!(external == apparent && found[1].subgroups.len() == 1 && found[1].scores.len() == 1);
    let bare = sets(table.select(["Sex", "Confusion", "died"]).unwrap());
    assert!(bare[1].subgroups.is_empty() && bare[1].scores.is_empty());
}

#[test]
fn a_cancelled_study_starts_no_further_fit() {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

    let (flag, later_stages) = (AtomicBool::new(false), AtomicUsize::new(0));
    let listener = |progress: cp_study::Progress| {
        later_stages.fetch_add(usize::from(flag.load(Relaxed) && progress.done > 0), Relaxed);
        flag.fetch_or(progress.stage == "Nested cross-validation", Relaxed);
    };
    let protocol = quick("models = [{ learner = 'logistic' }]");
    let study = cp_study::Study::new(&protocol).with_progress(&listener).with_cancellation(&flag);
    assert!(matches!(study.run(&cohort(200)), Err(cp_study::Error::Cancelled)));
    assert_eq!(later_stages.into_inner(), 0);
}

#[test]
fn a_search_on_its_own_folds_is_confirmed_on_those_of_the_study() {
    let candidate = |lines: &str| {
        let model = "validation = { folds = 0, holdout = 0.3 }\n[[models]]\nname = 'B'\n\
            learner = 'boost'\npath = true\nsearch = { method = 'grid', points = 2 }\n";
        let results = run(&quick(&format!("{model}{lines}")), &cohort(300)).results;
        results.development.unwrap().candidates.remove(0)
    };
    let grid = "settings.trees = 30\nspace.l2 = [1, 10, 100]";
    let searched = candidate(&format!("search_folds = 2\n{grid}"));
    assert_eq!(searched.trials.len(), 3);
    assert_ne!(searched.trials, candidate(grid).trials);
    let best = searched.trials.iter().min_by(|a, b| a.score.partial_cmp(&b.score).unwrap());
    let l2 = &best.unwrap().settings["l2"];
    let confirmed = candidate(&format!("settings.trees = 30\nspace.l2 = [{l2}]"));
    assert_eq!((searched.settings, searched.threshold), (confirmed.settings, confirmed.threshold));
}
