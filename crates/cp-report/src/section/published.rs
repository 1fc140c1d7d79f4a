//! Another study's figures beside ours.

use cp_study::{Evaluation, Published, SetKind};

use super::study::Study;
use super::tables::{INTERVALS, cell};
use super::words::distinct;
use crate::document::{Section, Style, Table};
use crate::number::ABSENT;

const TITLE: &str = "Published figures and assumptions";

pub(super) fn section(study: &Study) -> Section {
    let (mut section, shown) = (Section::new(TITLE), &study.protocol.report);
    if let Some(citation) = &shown.citation {
        section.main.paragraph(format!("This study follows: {citation}"));
    }
    let caution = match shown.simulated {
        true => "Our cohort is simulated, so agreement is no evidence for the published figures. ",
        false => "",
    };
    let note = format!("{caution}{INTERVALS}");
    section.main.table("Published figures beside ours", note, figures(study));
    section.main.table("Published predictors beside ours", caution.trim(), predictors(study));
    if !shown.assumptions.is_empty() {
        section.main.heading("Assumptions");
        section.main.list(shown.assumptions.clone());
    }
    section
}

fn figures(study: &Study) -> Table {
    // A replication follows the paper's validation, and may leave this one to a variant.
    let varied = study.variants.iter().flat_map(|variant| &variant.evaluations);
    let mut sets = study.evaluations.iter().chain(varied);
    let nested = sets.find(|set| set.kind == SetKind::CrossValidation);
    let header = [
        "Set",
        "Model",
        "Metric",
        "Published",
        "This study",
        "This study, nested cross-validation",
    ];
    let mut table = Table::new(header).with_word_columns(3);
    for figure in &study.protocol.report.published {
        let Published { variant, set, model, metric, .. } = figure;
        let ours = |set: Option<&Evaluation>| Some(cell(set?.all.model(model)?, *metric));
        let found = study.evaluation(variant.as_deref(), set);
        let beside = nested.filter(|nested| nested.name != *set && variant.is_none());
        let beside = ours(found.and(beside));
        // A sensitivity analysis may be named in place of a set, and then stands for its first.
        let found = found.or_else(|| study.variant(set)?.evaluations.first());
        let cells = [
            model.clone(),
            metric.label().into(),
            as_printed(figure),
            ours(found).unwrap_or(ABSENT.into()),
        ];
        let name = variant.as_ref().map_or(set.clone(), |variant| format!("{variant}: {set}"));
        table.row(Style::Plain, &name, cells.into_iter().chain(beside));
    }
    table.without_blank_columns()
}

fn as_printed(Published { value, interval, .. }: &Published) -> String {
    let limits = interval.map(|[lower, upper]| format!(" ({lower} to {upper})"));
    format!("{value}{}", limits.unwrap_or_default()).replace('-', "\u{2212}")
}

fn predictors(study: &Study) -> Table {
    let mut table = Table::new(["Predictor", "Published", "This study"]).with_word_columns(3);
    let theirs = &study.protocol.report.published_predictors;
    let Some(development) = study.development.as_ref().filter(|_| !theirs.is_empty()) else {
        return table;
    };
    for name in distinct(theirs.iter().chain(&development.predictors)) {
        let kept = |names: &Vec<String>| if names.contains(name) { "Kept" } else { "Not kept" };
        let cells = [theirs, &development.predictors].map(|names| kept(names).into());
        table.row(Style::Plain, study.label(name), cells);
    }
    table
}
