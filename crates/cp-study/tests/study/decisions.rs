//! Paired differences, net benefit and case-control samples.

use cp_data::{Column, Seed, Table, logit, sigmoid};
use cp_metrics::Metric;
use cp_study::{Protocol, Registry, SavedModel, Study, Subject, Update};
use proptest::prelude::*;
use testkit::{assert_all_close, assert_close, number, numbers};

use crate::{cases, quick, run};

const LOGISTIC: &str = "cohort.outcome = 'y'\n[[models]]\nlearner = 'logistic'\n";

/// The answer key's cohort.
fn cohort() -> Table {
    let data = testkit::data("cohort");
    let numeric =
        ["y", "age", "albumin", "crp"].map(|name| Column::numeric(name, data.numbers(name)));
    let stage = Column::categorical("stage", data.labels("stage"));
    Table::new([&numeric[..], &[stage]].concat()).unwrap()
}

fn column(table: &Table, name: &str) -> Vec<f64> {
    table.column(name).unwrap().numbers().unwrap().to_vec()
}

#[test]
fn variants_are_paired_and_only_nested_ones_are_tested() {
    let variants = "
        [[variants]]\nname = 'nested'\nexclude = ['crp', 'stage']
        [[variants]]\nname = 'same'
        [[variants]]\nname = 'other folds'\nset.validation.folds = 4
        [[variants]]\nname = 'penalised'\nexclude = ['crp']\nset.models = [{ learner = 'elastic_net' }]
        [[variants]]\nname = 'not nested'\nexclude = ['stage']
        set.cohort.derive = [{ kind = 'formula', name = 'crp', formula = 'log(crp)' }]";
    let results = run(&quick(&format!("{LOGISTIC}{variants}")), &cohort()).results;
    let [nested, same, other_folds, ..] = &results.variants[..] else { panic!() };

    let test = nested.likelihood_ratio.unwrap();
    let expected = numbers(&testkit::case("decisions", "nested")["expected"]);
    assert_all_close(
        "anova",
        &[test.statistic.unwrap(), test.df.unwrap(), test.p],
        &expected,
        1e-7,
    );
    assert!(results.variants[1..].iter().all(|variant| variant.likelihood_ratio.is_none()));

    let (ours, theirs) = (&results.primary, &nested.primary);
    for (metric, a, b) in
        [(Metric::Auc, ours.auc, theirs.auc), (Metric::Brier, ours.brier, theirs.brier)]
    {
        let paired = nested.comparisons[0].1.differences[&metric];
        let gap = a.estimate.unwrap() - b.estimate.unwrap();
        assert_close(metric.label(), paired.estimate.unwrap(), gap, 1e-12);
    }
    let unchanged = &same.comparisons[0].1;
    let net_benefits = unchanged.net_benefit.iter().map(|row| row.difference);
    let gaps: Vec<_> = unchanged.differences.values().copied().chain(net_benefits).collect();
    assert!(
        gaps.len() > 5 && gaps.iter().all(|gap| gap.estimate == Some(0.0) && gap.lower.is_none())
    );
    assert!(other_folds.comparisons.is_empty());
}

#[test]
fn copies_of_each_patient_do_not_narrow_a_paired_interval() {
    let ids = Column::numeric("id", (0..403).map(f64::from).collect());
    let once = cohort().with_column(ids).unwrap();
    let copied = once.take(&(0..403).flat_map(|row| [row; 4]).collect::<Vec<_>>()).unwrap();
    let copied = copied.with_row_numbers((1..=4 * 403).collect()).unwrap();
    // A sandwich also answers to a wrong shape, so the marker has its true one.
    let lines = "cohort.patient = 'id'\nvalidation.markers = ['log(crp)']\n\
                 variants = [{ name = 'v', exclude = ['stage'] }]\n";
    let mut protocol = quick(&format!("{lines}{LOGISTIC}"));
    protocol.validation.bootstraps = 200;
    let [once, copied] = [once, copied].map(|table| {
        let results = run(&protocol, &table).results;
        let marker = results.evaluations[0].markers[0].extension.clone().unwrap();
        let width = |found: &cp_study::Comparison| {
            let gain = found.differences[&Metric::Brier];
            gain.upper.unwrap() - gain.lower.unwrap()
        };
        let variant = &results.variants[0];
        assert_eq!(variant.likelihood_ratio.is_some(), table.rows() == 403);
        [
            width(&variant.comparisons[0].1),
            width(&marker.comparison),
            marker.test.unwrap().statistic.unwrap(),
        ]
    });
    // Were rows taken for patients, the widths would halve and the statistic would quadruple.
    for (once, copied) in once.into_iter().zip(copied) {
        assert!((0.7..1.4).contains(&(copied / once)), "{once} became {copied}");
    }
}

#[test]
fn a_marker_is_no_predictor_and_its_blanks_are_counted() {
    let mut crp = column(&cohort(), "crp");
    crp[..30].fill(f64::NAN);
    let table = cohort().with_column(Column::numeric("crp", crp)).unwrap();
    let finished =
        run(&quick(&format!("validation.markers = ['log(crp)', 'stage']\n{LOGISTIC}")), &table);
    assert_eq!(finished.results.cohort.predictors, ["age", "albumin"]);
    let added = &finished.results.evaluations[0].markers;
    let found = added
        .iter()
        .map(|added| (added.left_out, added.extension.as_ref().unwrap().test.unwrap().df));
    assert_eq!(found.collect::<Vec<_>>(), [(30, Some(1.0)), (0, Some(3.0)), (30, Some(4.0))]);

    let again = run(&finished.protocol, &table);
    assert_eq!(serde_json::json!(again.results), serde_json::json!(finished.results));
}

#[test]
fn a_validation_at_a_stated_prevalence_equals_weighted_r() {
    let (data, expected) = (testkit::data("scores"), testkit::case("decisions", "case_control"));
    let (y, expected) = (data.numbers("y"), &expected["expected"]);
    let shift = logit(0.05) - logit(cp_stats::mean(&y));
    let risks = data.numbers("p_a").iter().map(|&risk| sigmoid(logit(risk) + shift)).collect();
    let table = Table::new(vec![Column::numeric("y", y), Column::numeric("p", risks)]).unwrap();
    let protocol = quick(
        "cohort.outcome = 'y'\nprevalence = 0.05\nthreshold.fixed = 0.06\n\
         validation.thresholds = [0.02, 0.05, 0.1]",
    );
    let subject = Subject::UpdatedRisks("p", Update::Slope);
    let finished = Study::new(&protocol).validate(&table, subject).unwrap();

    let set = &finished.results.evaluations[0];
    for (name, value) in expected["metrics"].as_object().unwrap() {
        let metric = serde_json::from_value(name.as_str().into()).unwrap();
        assert_close(
            name,
            set.all.headline().metric(metric).estimate.unwrap(),
            number(value),
            1e-9,
        );
    }
    let net_benefit: Vec<f64> =
        set.net_benefit.iter().filter_map(|p| p.net_benefit.estimate).collect();
    assert_all_close("net benefit", &net_benefit, &numbers(&expected["net_benefit"]), 1e-12);

    let saved =
        SavedModel::parse(&finished.model.unwrap().to_json().unwrap(), &Registry::default());
    let (intercept, slope) =
        (&expected["joint_intercept"], &expected["metrics"]["calibration_slope"]);
    let updated = |risk| sigmoid(number(intercept) + number(slope) * logit(risk));
    let updated: Vec<f64> = column(&table, "p").into_iter().map(updated).collect();
    assert_all_close("saved", &saved.unwrap().predict(&table).unwrap(), &updated, 1e-9);
}

#[test]
fn faulty_thresholds_and_prevalences_are_refused() {
    for (lines, remedy) in [
        ("prevalence = 2.0", "0.02 for 2%"),
        ("validation.thresholds = [5, 30]", "0.05 and 0.3"),
        ("validation.thresholds = [0.3, 0.05]", "increasing"),
        ("validation.external = [{ name = 'a', data = 'a.csv', prevalence = 0 }]", "0.02 for 2%"),
        ("prevalence = 0.1\ncorrect_risks = false\nsampler.kind = 'smote'", "correct_risks = true"),
    ] {
        let fault = Protocol::from_toml(lines, &Registry::default()).unwrap_err().to_string();
        assert!(fault.contains(remedy), "{fault}");
    }
}

/// A simulated population with a rare event, and all its cases with every tenth control.
fn population_and_sample() -> [Table; 2] {
    let draw = |name, row| (Seed(1).child(name, row).0 >> 11) as f64 / (1u64 << 53) as f64;
    let x: Vec<f64> = (0..20_000).map(|row| cp_stats::normal_quantile(draw("x", row))).collect();
    let y: Vec<f64> =
        (0..20_000).map(|row| f64::from(draw("y", row) < sigmoid(x[row] - 3.5))).collect();
    let sampled: Vec<usize> = (0..20_000).filter(|&row| y[row] == 1.0 || row % 10 == 0).collect();
    let high =
        Column::categorical("high", x.iter().map(|&x| Some(if x > 0.5 { "yes" } else { "no" })));
    let all = Table::new(vec![Column::numeric("y", y), Column::numeric("x", x), high]).unwrap();
    let sample = all.take(&sampled).unwrap();
    [all, sample]
}

#[test]
fn a_case_control_study_finds_what_its_whole_population_shows() {
    let [all, sample] = population_and_sample();
    let lines =
        "threshold.fixed = 0.05\nvalidation.subgroups = ['high']\ncohort.predictors = ['x']\n";
    let whole = quick(&format!("{lines}{LOGISTIC}"));
    let prevalence = Some(cp_stats::mean(&column(&all, "y")));
    let found = run(&Protocol { prevalence, ..whole.clone() }, &sample);
    let model = found.model.unwrap();
    assert_eq!(model.card.threshold, Some(0.05));
    let truth = Study::new(&whole).validate(&all, Subject::Model(&model, None)).unwrap().results;

    let [found, truth] = [&found.results, &truth].map(|results| &results.evaluations[0]);
    let subsets =
        |set: &cp_study::Evaluation| [vec![set.all.clone()], set.subgroups[0].1.clone()].concat();
    for (found, truth) in subsets(found).iter().zip(subsets(truth)) {
        for metric in [Metric::Brier, Metric::Npv, Metric::ObservedExpected] {
            let [a, b] =
                [found, &truth].map(|subset| subset.headline().metric(metric).estimate.unwrap());
            assert!((a / b - 1.0).abs() < 0.1, "{} {metric}: {a} against {b}", found.name);
        }
    }
    let expected = truth.all.headline().metric(Metric::ObservedExpected).estimate.unwrap();
    assert_close("observed over expected in the population", expected, 1.0, 0.05);
    assert_eq!([found.net_benefit.len(), truth.net_benefit.len()], [4; 2]);
    for (found, truth) in found.net_benefit.iter().zip(&truth.net_benefit) {
        let [a, b] = [found, truth].map(|point| point.net_benefit.estimate.unwrap());
        assert_close("net benefit", a, b, 0.002);
    }
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn a_stated_prevalence_shifts_every_log_odds_alike_and_keeps_the_calls(prevalence in 0.001..0.9f64) {
        let (table, plain) = (cohort(), quick(LOGISTIC));
        let stated = Protocol { prevalence: Some(prevalence), ..plain.clone() };
        let [plain, stated] = [plain, stated].map(|protocol| run(&protocol, &table));
        let shift = logit(prevalence) - logit(cp_stats::mean(&column(&table, "y")));
        let [before, after] = [&plain, &stated].map(|run| run.model.as_ref().unwrap().predict(&table).unwrap());
        let shifted: Vec<f64> = before.iter().map(|&risk| sigmoid(logit(risk) + shift)).collect();
        assert_all_close("risks", &after, &shifted, 1e-12);
        let [plain, stated] = [plain, stated].map(|run| run.results.evaluations[0].all.headline().confusion);
        assert_eq!(plain, stated);
    }
}
