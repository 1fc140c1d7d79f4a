//! The calculator's one page, which needs no scripts.

mod form;
mod result;

use cp_metrics::Metric;
use cp_report::number::{count, interval};
use cp_study::{ModelCard, SavedModel, SetKind};
use maud::{DOCTYPE, Markup, html};

use super::Assessment;
use crate::Result;

pub(super) const STYLE: &str = include_str!("style.css");

/// The form holding `fields`, beside the answer to them once it has been sent.
pub(super) fn render(
    model: &SavedModel,
    fields: &[(&str, &str)],
    answer: Option<&Result<Assessment>>,
) -> String {
    let card = &model.card;
    let title = card.presentation.title.as_deref().unwrap_or("Risk calculator");
    let fault = answer.and_then(|answer| answer.as_ref().err());
    let page = html! {
        (DOCTYPE)
        html lang="en-GB" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="stylesheet" href="/style.css";
            }
            body {
                header {
                    h1 { (title) }
                    p { b { "For research only." } " Not a medical device, and no basis for a patient's care." }
                    @if card.presentation.simulated {
                        p.notice { "This model was fitted on a " b { "simulated" } " cohort. It says nothing about real patients." }
                    }
                }
                main {
                    (form::render(card, fields, fault))
                    div {
                        section #result {
                            h2 { (heading(model)) }
                            @match answer {
                                None => p.quiet { "Enter the patient's values and press Calculate." },
                                Some(Ok(assessment)) => (result::render(model, assessment)),
                                Some(Err(error)) => p.fault role="alert" { "Nothing was calculated: " (error) },
                            }
                        }
                        (about(card))
                    }
                }
                footer {
                    "What you enter stays on this computer, and is neither stored nor logged. Made with clinpred "
                    (env!("CARGO_PKG_VERSION")) "."
                }
            }
        }
    };
    page.into_string()
}

/// Such as "Predicted risk of died = 1".
fn heading(model: &SavedModel) -> String {
    let ModelCard { outcome, event, presentation, .. } = &model.card;
    let of = match (outcome, event) {
        (Some(outcome), Some(event)) => format!(" of {} = {event}", presentation.label(outcome)),
        (None, Some(event)) => format!(" of class {event}"),
        _ => String::new(),
    };
    format!("Predicted {}{of}", model.heading())
}

fn about(card: &ModelCard) -> Markup {
    html! {
        section {
            h2 { "How good is the model?" }
            @if let Some(primary) = &card.validation {
                @let how = match primary.kind {
                    SetKind::CrossValidation => "Validated by nested cross-validation of the whole procedure on",
                    SetKind::Bootstrap => "Corrected for optimism by bootstrap refits on",
                    SetKind::Holdout => "Validated on a random hold-out of",
                    SetKind::Temporal => "Validated on a later period, of",
                    SetKind::External => "Validated on an external cohort of",
                    SetKind::Apparent => "Judged only on its own training data, which flatters it:",
                };
                p { (card.name) ". " (how) " " (count(primary.rows)) " records with " (count(primary.events)) " events." }
                @let metrics = [
                    (Metric::Auc, primary.auc),
                    (Metric::Brier, primary.brier),
                    (Metric::CalibrationIntercept, primary.calibration_intercept),
                    (Metric::CalibrationSlope, primary.calibration_slope),
                ];
                table {
                    tr { th scope="col" { "Measure" } th scope="col" { "Estimate (95% CI)" } }
                    @for (metric, estimate) in metrics {
                        tr { td { (metric.label()) } td { (interval(estimate, 2)) } }
                    }
                }
            } @else {
                p.notice { (card.name) ". Its file holds no validation result, so how well it predicts is unknown." }
            }
            @for note in &card.notes { p.quiet { (note) } }
        }
    }
}
