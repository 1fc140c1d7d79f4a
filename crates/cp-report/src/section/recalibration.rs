//! A finished model before and after it was recalibrated to these patients.

use cp_metrics::Metric::{self, *};
use cp_study::{Calibration, Comparison, Evaluation, Recalibration, Update};

use super::comparison;
use super::net_benefit::{self, LEFT_OUT};
use super::performance::calibration_data;
use super::study::Study;
use super::tables::{self, INTERVALS};
use crate::Colour;
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{self, Series};
use crate::number::{difference, fixed, interval};

pub(super) const TITLE: &str = "Recalibration";
const METRICS: [Metric; 5] =
    [CalibrationIntercept, CalibrationSlope, ObservedExpected, Brier, LogLoss];

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let Some((found, set)) = study.recalibration.as_ref().zip(study.evaluations.first()) else {
        return section;
    };
    let text = &mut section.main;
    let fitted = match found.update {
        Update::Intercept => "The intercept was",
        Update::Slope => "The intercept and the slope were",
    };
    text.paragraph(format!(
        "{fitted} fitted to these patients by logistic regression on the model's log-odds. The saved \
         model has new log-odds = {} + {} \u{d7} old log-odds. It ranks patients as before, so the AUC \
         does not change.",
        fixed(found.intercept, 4),
        fixed(found.slope, 4)
    ));
    let Some(comparison) = &found.comparison else {
        text.paragraph("The patients are too few to cross-validate this, so its gain is unknown.");
        return section;
    };
    text.paragraph(
        "On the patients that it was fitted to, a recalibration looks right by construction. So the \
         figures after it are cross-validated, in up to ten folds: each patient's risk comes from a \
         recalibration that did not see them. They hold for new patients of this population, and \
         are no external validation of the updated model.",
    );
    measures(text, set, found, comparison);
    figures(study, text, set, found, comparison);
    text.table(
        "Net benefit before and after recalibration",
        format!("After is cross-validated. {INTERVALS} {LEFT_OUT}"),
        comparison::net_benefits(set, comparison, ["After", "Before"]),
    );
    section
}

/// What it gained, as a sentence.
pub(super) fn finding(study: &Study) -> Option<String> {
    let comparison = study.recalibration.as_ref()?.comparison.as_ref()?;
    Some(format!(
        "The model was then recalibrated to these patients. In cross-validation, that changed its \
         Brier score by {}, where lower is better.",
        difference(comparison::gain(comparison, Brier))
    ))
}

fn measures(blocks: &mut Blocks, set: &Evaluation, found: &Recalibration, comparison: &Comparison) {
    let (before, after) = (set.all.headline(), &comparison.models[0]);
    let mut table =
        Table::new(["Measure", "Before", "After, cross-validated", "Paired difference"]);
    for metric in METRICS {
        let value = after.metrics.get(&metric).copied().unwrap_or_default();
        let cells = [tables::cell(before, metric), interval(value, tables::decimals(metric))];
        let gain = comparison.differences.get(&metric).map(|&gain| difference(gain));
        table.row(Style::Plain, metric.label(), cells.into_iter().chain(gain));
    }
    let ici = |calibration: &Option<Calibration>| {
        let smooth = calibration.as_ref().and_then(|found| found.smooth.as_ref());
        fixed(smooth.map_or(f64::NAN, |curve| curve.ici), 3)
    };
    table.row(Style::Plain, "ICI", [ici(&before.curves.calibration), ici(&found.calibration)]);
    let note = format!(
        "The difference is after minus before; a gain is negative. ICI: the mean distance between a \
         risk and the lowess curve. {INTERVALS}"
    );
    blocks.table("Calibration and accuracy before and after recalibration", note, table);
}

fn figures(
    study: &Study,
    blocks: &mut Blocks,
    set: &Evaluation,
    found: &Recalibration,
    comparison: &Comparison,
) {
    let plots = [
        ("Before", Colour::BLUE, &set.all.headline().curves.calibration),
        ("After, cross-validated", Colour::RED, &found.calibration),
    ];
    let plots = plots.into_iter().filter_map(|(name, colour, calibration)| {
        let data = calibration_data(calibration.as_ref()?);
        Some(figure::calibration(&[Series { name, colour, data }]))
    });
    blocks.figure(
        "Calibration before and after recalibration",
        "Bands and bars are 95% intervals. After is drawn from the pooled folds of the first repeat.",
        plots,
    );
    let curves = comparison::curves(comparison, ["After, cross-validated", "Before"]);
    blocks.figure(
        "Decision curves before and after recalibration",
        "After is drawn from the pooled folds of the first repeat.",
        net_benefit::curves(study, &curves, false),
    );
}
