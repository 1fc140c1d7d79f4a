//! Another study's figures beside ours.

use cp_study::{Published, SetKind};

use super::study::Study;
use super::tables::{INTERVALS, cell};
use crate::document::{Section, Style, Table};
use crate::number::ABSENT;

const TITLE: &str = "Published figures and assumptions";

pub(super) fn section(study: &Study) -> Section {
    let (mut section, shown) = (Section::new(TITLE), &study.protocol.report);
    if let Some(citation) = &shown.citation {
        section.main.paragraph(format!("This study follows: {citation}"));
    }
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
    for Published { set, model, metric, value } in &shown.published {
        // A sensitivity analysis is named in place of a set.
        let variant = study.variants.iter().filter(|variant| variant.name == *set);
        let ours = study.evaluations.iter().find(|ours| ours.name == *set);
        let ours = ours.or(variant.flat_map(|variant| &variant.evaluations).next());
        let beside = nested.filter(|nested| {
            nested.name != *set && study.evaluations.iter().any(|e| e.name == *set)
        });
        let [ours, beside] = [ours, beside].map(|set| {
            Some(cell(set?.all.models.iter().find(|ours| ours.name == *model)?, *metric))
        });
        let published = value.to_string().replace('-', "\u{2212}");
        let cells =
            [model.clone(), metric.label().into(), published, ours.unwrap_or(ABSENT.into())];
        table.row(Style::Plain, set, cells.into_iter().chain(beside));
    }
    let simulated =
        "Our cohort is simulated, so agreement is no evidence for the published figures. ";
    let note = format!("{}{INTERVALS}", if shown.simulated { simulated } else { "" });
    section.main.table("Published figures beside ours", note, table.without_blank_columns());
    if !shown.assumptions.is_empty() {
        section.main.heading("Assumptions");
        section.main.list(shown.assumptions.clone());
    }
    section
}
