//! The study run again with something changed.

use cp_metrics::Metric::{self, *};
use cp_study::SetKind;

use super::study::Study;
use super::tables::{self, INTERVALS, cell};
use super::words::pairs;
use super::{paired_variants, tuning};
use crate::Colour;
use crate::document::{Section, Style, Table};

const TITLE: &str = "Sensitivity analyses";
const METRICS: [Metric; 6] =
    [Auc, Brier, CalibrationIntercept, CalibrationSlope, Sensitivity, Specificity];

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let Some(main) = study.development.as_ref().filter(|_| !study.variants.is_empty()) else {
        return section;
    };
    let variants = study.variants.iter().map(|v| (v.name.as_str(), &v.development, &v.evaluations));
    let analyses = [("Main analysis", main, &study.evaluations)].into_iter().chain(variants);

    let mut designs =
        Table::new(["Analysis", "What changed", "Final model", "Predictors"]).with_word_columns(3);
    let mut table = Table::new(["Analysis and set"].into_iter().chain(METRICS.map(Metric::label)));
    let mut lines = Vec::new();
    for (position, (name, development, sets)) in analyses.enumerate() {
        let model = development.candidates.get(development.chosen).map(|model| model.name.clone());
        let cells = [
            changes(study, name),
            model.unwrap_or_default(),
            development.predictors.len().to_string(),
        ];
        designs.row(Style::Plain, name, cells);
        table.row(Style::Bold, name, []);
        for set in sets.iter().filter(|set| sets.len() == 1 || set.kind != SetKind::Apparent) {
            let headline = set.all.headline();
            table.row(Style::Indented, &set.name, METRICS.map(|metric| cell(headline, metric)));
            let colour = if position == 0 { Colour::INK } else { Colour::GREY };
            lines.push((format!("{name}: {}", set.name), colour, headline.metric(Auc)));
        }
    }
    section.main.table(
        "The sensitivity analyses",
        "Changes are given as keys of the study file.",
        designs,
    );
    let note = format!(
        "Each analysis ran the whole procedure again, and may choose another model. {INTERVALS}"
    );
    section.main.table("Headline performance in each analysis", note, table);
    section.main.figure(
        "AUC in each analysis",
        "Black: the main analysis.",
        [tables::forest(Auc, &lines)],
    );
    paired_variants::write(study, &mut section);

    for variant in &study.variants {
        let name = &variant.name;
        for set in variant.evaluations.iter().take(1).filter(|set| set.all.models.len() > 1) {
            let metrics = [Auc, AveragePrecision, Brier, Sensitivity, Specificity, F1];
            let note = format!("In the set \u{201c}{}\u{201d}. {INTERVALS}", set.name);
            section.supplement.table(
                format!("{name}: every model"),
                note,
                tables::metrics(&set.all, &metrics),
            );
        }
        let mut plans = study.protocol.variants.iter();
        if plans.any(|plan| plan.name == *name && plan.set.contains_key("tuning")) {
            section.supplement.table(
                format!("{name}: candidates on the inner folds"),
                "Mean (standard deviation) over the inner folds.",
                tuning::inner(study, &variant.development),
            );
        }
        let curves = tuning::paths(study, &variant.development);
        section.supplement.figure(
            format!("{name}: tuning curves"),
            "The mean over the inner folds.",
            curves,
        );
    }
    section
}

fn changes(study: &Study, name: &str) -> String {
    let Some(variant) = study.protocol.variants.iter().find(|variant| variant.name == name) else {
        return String::new();
    };
    let parts = [
        (!variant.exclude.is_empty())
            .then(|| format!("without {}", study.labels(&variant.exclude))),
        (!variant.unset.is_empty()).then(|| format!("{} unset", variant.unset.join(", "))),
        (!variant.set.is_empty()).then(|| pairs(variant.set.iter())),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
