//! What a reader must not miss.

use std::fmt;

use cp_core::internal::counted;
use cp_data::{Finding, Overlap};
use cp_metrics::Metric;
use serde::{Deserialize, Serialize};

use crate::{Results, SetKind, Unseen};

/// The share of rows without an outcome from which leaving them out may bias the results.
const MANY_LEFT_OUT: f64 = 0.05;

/// Something that a reader of the results must not miss. It displays as a sentence.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each sentence says what its fields hold")]
pub enum Warning {
    ModelWithheld,
    FittedOnTheseRows { overlap: Overlap },
    ConfirmedLeak { finding: Finding },
    DuplicateRows { finding: Finding },
    OutcomesMissing { missing: usize, rows: usize },
    Reversed { set: String },
    NoBetterThanChance { set: String },
    ConstantModel,
    NothingSelected,
    Caveat { model: String, caveat: String },
    Unseen { columns: Vec<Unseen> },
}

pub(crate) fn find_warnings(results: &Results, model_withheld: bool) -> Vec<Warning> {
    let Results { description, cohort, .. } = results;
    let mut warnings = Vec::from_iter(model_withheld.then_some(Warning::ModelWithheld));
    warnings.extend(description.overlap.map(|overlap| Warning::FittedOnTheseRows { overlap }));
    for finding in description.audit.iter().cloned() {
        if finding.suspicion.is_leak() {
            warnings.push(Warning::ConfirmedLeak { finding });
        } else if finding.column.is_none() {
            warnings.push(Warning::DuplicateRows { finding });
        }
    }
    let (missing, rows) = (cohort.without_outcome(), cohort.without_outcome() + cohort.rows);
    if missing as f64 >= MANY_LEFT_OUT * rows as f64 {
        warnings.push(Warning::OutcomesMissing { missing, rows });
    }
    for evaluation in results.evaluations.iter().filter(|set| set.kind != SetKind::Apparent) {
        let (set, auc) = (evaluation.name.clone(), evaluation.all.headline().metric(Metric::Auc));
        let is_below = auc.upper.or(auc.estimate).is_some_and(|upper| upper < 0.5);
        if is_below && evaluation.kind != SetKind::CrossValidation {
            warnings.push(Warning::Reversed { set });
        } else if auc.lower.is_some_and(|lower| lower <= 0.5) {
            warnings.push(Warning::NoBetterThanChance { set });
        }
    }
    let explanation = results.explanations.first();
    if explanation.is_some_and(|shap| shap.importance.iter().all(|(_, mean)| *mean == 0.0)) {
        warnings.push(Warning::ConstantModel);
    }
    if let Some(development) = &results.development {
        warnings.extend(development.fell_back.then_some(Warning::NothingSelected));
        warnings.extend(development.candidates.iter().filter_map(|model| {
            Some(Warning::Caveat { model: model.name.clone(), caveat: model.caveat.clone()? })
        }));
    }
    let alike = description.unseen.chunk_by(|a, b| (&a.set, &a.what) == (&b.set, &b.what));
    warnings.extend(alike.map(|columns| Warning::Unseen { columns: columns.to_vec() }));
    warnings
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::ModelWithheld => f.write_str(
                "The final model holds patients' rows, so it was not saved. To save it, set \
                 `allow_patient_rows = true` in the study file, and guard the model as you do the data.",
            ),
            Warning::FittedOnTheseRows { overlap } => write!(
                f,
                "The model was fitted on {}, so this is no validation and the figures flatter \
                 it. Quote its study's own estimate, or judge it on other patients.",
                match overlap {
                    Overlap::Same => "these very rows".into(),
                    Overlap::Percent(share) => format!("about {share}% of these rows"),
                }
            ),
            Warning::ConfirmedLeak { finding } => {
                write!(f, "{finding}; the results hold only if it is known at the moment of prediction")
            }
            Warning::DuplicateRows { finding } => finding.fmt(f),
            Warning::OutcomesMissing { missing, rows } => write!(
                f,
                "{missing} of {rows} rows have no outcome and were left out. If they were lost to \
                 follow-up, events are commoner among the rest than in truth, and right risks look \
                 too low."
            ),
            Warning::Reversed { set } => write!(
                f,
                "{set}: the AUC is below 0.5, so the predictions or the event look reversed. Nothing \
                 was flipped."
            ),
            Warning::NoBetterThanChance { set } => write!(
                f,
                "{set}: the AUC's interval reaches 0.5, so the model may be no better than chance."
            ),
            Warning::ConstantModel => {
                f.write_str("The final model is constant: it gives every patient the same prediction.")
            }
            Warning::NothingSelected => {
                f.write_str("The selection kept no predictor, so the strongest single one stands in.")
            }
            Warning::Caveat { model, caveat } => write!(f, "{model}: {caveat}"),
            Warning::Unseen { columns } => {
                let Some(Unseen { set, what, .. }) = columns.first() else { return Ok(()) };
                let count = |u: &Unseen| format!("`{}` ({})", u.column, counted(u.rows, "row"));
                let columns: Vec<String> = columns.iter().map(count).collect();
                write!(f, "{set}: there is {what} in {}.", columns.join(", "))
            }
        }
    }
}
