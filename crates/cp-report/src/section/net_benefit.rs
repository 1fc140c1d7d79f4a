//! The table of net benefit, and how thresholds and decision curves are shown elsewhere.

use cp_dca::DecisionCurve;
use cp_study::{Evaluation, SetKind};

use super::study::Study;
use crate::Figure;
use crate::document::{Blocks, Style, Table};
use crate::figure::{self, Series};
use crate::number::{fixed, interval, short};

pub(super) const LEFT_OUT: &str =
    "A threshold is left out where it would set fewer than five patients apart.";

/// A threshold or a prevalence as the user gave it: `5%`, `0.25%`.
pub(super) fn share(risk: f64) -> String {
    format!("{}%", short(100.0 * risk))
}

/// The prevalence that a set's measures hold for.
pub(super) fn prevalence(set: &Evaluation) -> f64 {
    set.prevalence.unwrap_or(set.all.events as f64 / set.all.rows as f64)
}

/// Enough decimals for a net benefit, which is at most the prevalence.
pub(super) fn decimals(set: &Evaluation) -> usize {
    (2.0 - prevalence(set).log10().floor()).clamp(3.0, 7.0) as usize
}

/// Overlaid decision curves, over the study's range of thresholds.
pub(super) fn curves(
    study: &Study,
    models: &[Series<&DecisionCurve>],
    standardised: bool,
) -> Option<Figure> {
    (!models.is_empty()).then(|| match study.protocol.threshold_range() {
        Some(range) => figure::decision_curve_between(models, standardised, range),
        None => figure::decision_curve(models, standardised),
    })
}

pub(super) fn table(blocks: &mut Blocks, set: &Evaluation) {
    let mut table = Table::new([
        "Threshold",
        "Net benefit",
        "Treat all",
        "True positives per 1,000",
        "False positives per 1,000",
        "Interventions avoided per 1,000",
    ]);
    for point in &set.net_benefit {
        let cells = [
            interval(point.net_benefit, decimals(set)),
            fixed(point.treat_all, decimals(set)),
            fixed(1000.0 * point.true_positives, decimals(set) - 3),
            fixed(1000.0 * point.false_positives, decimals(set) - 3),
            interval(point.interventions_avoided.map(|share| 1000.0 * share), 0),
        ];
        table.row(Style::Plain, &share(point.threshold), cells);
    }
    let folds = match set.kind {
        SetKind::CrossValidation => ", in the pooled folds of the first repeat",
        _ => "",
    };
    let note = format!(
        "For {}{folds}. Patients at or above the threshold are treated. Net benefit is true \
         positives per patient, less false positives weighted by the threshold's odds; treating \
         none has 0. Interventions avoided are against treating all, net of missed events. Brackets \
         hold 95% confidence intervals. {LEFT_OUT}",
        set.all.headline().name
    );
    blocks.table(format!("{}: net benefit", set.name), note, table);
}
