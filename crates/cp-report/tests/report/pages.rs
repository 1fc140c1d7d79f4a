//! A report shows what its studies did, and only that.

use cp_report::Error;
use cp_report::number::interval;
use cp_study::FigureFormat;

use crate::{DEVELOPED, REPORT, render, text_of, validated};

/// Each piece of `text` that lies between `start` and `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).filter_map(|rest| rest.split(end).next()).collect()
}

fn sections(page: &str) -> Vec<&str> {
    between(page.split("id=\"supplement\"").next().unwrap(), "<h2>", "</h2>")
}

#[test]
fn a_full_study_has_every_section_in_the_order_of_a_paper() {
    let expected = "Summary, Cohort, Methods, Selection of predictors, Tuning and choice of model, \
        Performance, Subgroups and existing scores, Centres, Optimism and instability, \
        The regression in full, Explanation, Sensitivity analyses, \
        Published figures and assumptions, Odds ratios, Limits, TRIPOD+AI checklist";
    assert_eq!(sections(REPORT.page()).join(", "), expected);
    let figures = "flow missing correlations standardised-coefficient recursive boruta folds trial \
        log-loss-against rank-sum roc precision-recall calibration decision standardised-net radar \
        confusion brier instability beeswarm dependence waterfall force learner-s-own \
        odds-ratios";
    for kind in figures.split(' ') {
        assert!(
            REPORT.0.keys().any(|path| path.contains(kind) && path.ends_with(".svg")),
            "{kind}"
        );
    }
}

#[test]
fn a_validation_claims_no_development() {
    let report = render(&[&validated()]);
    let expected = ["Summary", "Cohort", "Methods", "Performance", "Limits", "TRIPOD+AI checklist"];
    assert_eq!(sections(report.page()), expected);
    for absent in ["cross-validation", "imulated", "SHAP"] {
        assert!(!report.page().contains(absent), "{absent}");
    }
    assert!(report.page().contains("in this very cohort"));
    assert!(report.page().contains("a precise validation needs"));
}

#[test]
fn absent_inflation_factors_are_explained() {
    let mut results = DEVELOPED.clone();
    results.description.collinearity = None;
    for (predictors, reason) in
        [(2, "cannot be fitted to the rows"), (41, "more than 40 predictors")]
    {
        results.development.as_mut().unwrap().predictors = vec!["gaps".into(); predictors];
        assert!(render(&[&results]).page().contains(reason), "{reason}");
    }
}

#[test]
fn tables_hold_the_results_own_numbers() {
    let table = |name: &str| {
        let (_, bytes) = REPORT.0.iter().find(|(path, _)| path.contains(name)).unwrap();
        str::from_utf8(bytes).unwrap()
    };
    let headline = table("headline-performance-on").lines().nth(1).unwrap();
    assert_eq!(headline.split(',').nth(3).unwrap(), interval(DEVELOPED.primary.auc, 3));
    let ours = DEVELOPED.evaluations[1].all.models[0].metric(cp_metrics::Metric::Auc);
    assert!(table("published-figures").contains(&format!("AUC,0.987,{}", interval(ours, 3))));
    for (set, printed) in [(1, "0.6 (0.5 to 0.7)"), (0, "0.4")] {
        let ours = &DEVELOPED.variants[0].evaluations[set].all.models[2];
        let ours = interval(ours.metric(cp_metrics::Metric::Auc), 3);
        assert!(table("published-figures").contains(&format!("AUC,{printed},{ours}")));
    }
    assert!(table("published-predictors").contains("site,Kept,Not kept"));
    assert!(table("odds-characteristics").contains("gaps"));
}

#[test]
fn a_random_split_is_described_without_tests_and_shown_on_both_sides() {
    let by_set = DEVELOPED.description.by_set.as_ref().unwrap();
    assert!(by_set.variables.iter().all(|row| row.test.is_none() && !row.smd.is_empty()));
    for figure in ["Training: radar chart", "Training: confusion matrices"] {
        assert!(REPORT.page().contains(figure), "{figure}");
    }
}

#[test]
fn every_output_of_a_simulated_study_says_so() {
    let top = REPORT.page().split("<nav").next().unwrap();
    assert!(top.contains("The cohort is simulated") && top.contains("no evidence"));
    assert!(REPORT.ending(".svg").iter().all(|svg| text_of(svg).contains("Simulated data")));
    assert!(REPORT.ending(".csv").iter().all(|csv| csv.trim_end().ends_with(",Simulated")));
}

#[test]
fn joined_studies_are_numbered_once_and_every_link_arrives() {
    let report = render(&[&DEVELOPED, &validated()]);
    let page = report.page();
    let mut ids = between(page, " id=\"", "\"");
    ids.sort_unstable();
    assert!(ids.windows(2).all(|pair| pair[0] != pair[1]));
    let links = between(page, "href=\"", "\"");
    assert!(links.len() > 50 && links.iter().all(|link| ids.contains(&&link[1..])));
    assert_eq!(sections(page).iter().filter(|title| **title == "Summary").count(), 2);
    assert!(!page.contains(" src="));
    assert!(between(page, "<p class=\"notice\">", "</p>")[0].starts_with("Study 1: "));
    assert!(matches!(cp_report::render(&[]), Err(Error::NoStudy)));
}

#[test]
fn each_figure_comes_in_the_formats_asked_for() {
    let mut results = validated();
    results.methods.protocol.report.figures = vec![FigureFormat::Pdf, FigureFormat::Pdf];
    let report = render(&[&results]);
    let count = |extension| report.0.keys().filter(|path| path.ends_with(extension)).count();
    assert_eq!([count(".pdf"), count(".png")], [count(".svg"), 0]);
}
