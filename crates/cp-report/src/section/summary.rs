//! The findings in plain words.

use cp_data::Output;
use cp_metrics::Metric;
use cp_stats::Estimate;
use cp_study::{Evaluation, Performance, RequiredSize, SetKind};

use super::study::Study;
use super::words::{counted, listed, sentence};
use super::{added_value, net_benefit, recalibration, tables};
use crate::document::Section;
use crate::number::{count, fixed, interval, percent};

pub(super) const TITLE: &str = "Summary";

/// The calibration intercepts and slopes beyond which risks would mislead.
const FAIR_INTERCEPT: [f64; 2] = [-0.4, 0.4];
const FAIR_SLOPE: [f64; 2] = [0.7, 1.4];

/// What goes above everything else.
pub(super) fn notice(study: &Study) -> Option<String> {
    let shown = &study.protocol.report;
    let simulated = "The cohort is simulated: none of its figures comes from real patients.";
    shown.simulated.then(|| match &shown.citation {
        Some(citation) => format!(
            "{simulated} Agreement with the published figures is therefore no evidence for them. \
             The method is that of: {citation}"
        ),
        None => simulated.into(),
    })
}

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let text = &mut section.main;
    text.paragraph(aim(study));
    if let Some(set) = study.evaluations.first() {
        let model = set.all.headline();
        text.paragraph([discrimination(study), calibration(study)].join(" ").trim_end());
        text.paragraph(leading(study).unwrap_or_default());
        text.paragraph(calls(model, set.kind).unwrap_or_default());
    }
    text.paragraph(recalibration::finding(study).unwrap_or_default());
    text.paragraph(added_value::findings(study).join(" "));
    let others: Vec<String> = study.unseen_sets().skip(1).map(|set| further(study, set)).collect();
    if !others.is_empty() {
        text.paragraph("The final model was also judged on patients that it had not seen:");
        text.list(others);
    }
    text.paragraph(study.description.required_size.as_ref().map(size).unwrap_or_default());
    text.paragraph(validation_size(study).unwrap_or_default());
    text.warnings(study.warnings.iter().map(|warning| sentence(&warning.to_string())).collect());
    section
}

/// The final model on a set other than the headline's.
fn further(study: &Study, set: &Evaluation) -> String {
    let metric = |metric| interval(set.all.headline().metric(metric), 2);
    let size = format!("{} {}", count(set.all.rows), study.rows());
    let auc = format!("{} ({size}): AUC {}", set.name, metric(Metric::Auc));
    match set.all.headline().output {
        Output::Risk => format!(
            "{auc}, calibration intercept {} and slope {}.",
            metric(Metric::CalibrationIntercept),
            metric(Metric::CalibrationSlope)
        ),
        _ => auc + ".",
    }
}

fn aim(study: &Study) -> String {
    let cohort = &study.cohort;
    let mut text = format!(
        "The outcome is {}, and the event is its value \u{201c}{}\u{201d}. The cohort has {}",
        study.outcome(),
        cohort.event,
        study.size(cohort.rows, cohort.events)
    );
    if cohort.patients < cohort.rows {
        text += &format!(", from {}", counted(cohort.patients, "patient"));
    }
    text += ". ";
    if let Some(stated) = study.protocol.prevalence.map(net_benefit::share) {
        text += &format!(
            "It is a case-control sample, and the results are for a population in which {stated} have the event. "
        );
    }
    if let left_out @ 1.. = cohort.without_outcome() {
        let share = percent(left_out as f64 / (left_out + cohort.rows) as f64);
        text +=
            &format!("Another {} ({share}) had no outcome and were left out. ", count(left_out));
    }
    match study.development.as_ref().zip(study.final_model()) {
        Some((development, model)) => {
            text += &format!("The final model is \u{201c}{}\u{201d}", model.name);
            if development.candidates.len() > 1 {
                text += &format!(", one of {} candidates", development.candidates.len());
            }
            text += &format!(". It uses {}", counted(development.predictors.len(), "predictor"));
            let shap = study.explanations.iter().take(1).flat_map(|shap| &shap.importance);
            let leading: Vec<&String> = shap.filter(|v| v.1 > 0.0).take(3).map(|v| &v.0).collect();
            if development.predictors.len() <= 6 {
                text += &format!(": {}", study.labels(&development.predictors));
            } else if !leading.is_empty() {
                text += &format!(", led by {}", study.labels(leading));
            }
            text + "."
        }
        None => {
            let name = study.evaluations.first().map_or("", |set| &set.all.headline().name);
            text + &format!("The predictions of \u{201c}{name}\u{201d} were judged as they stand.")
        }
    }
}

fn discrimination(study: &Study) -> String {
    let primary = &study.primary;
    let place = match primary.kind {
        SetKind::CrossValidation => "In nested cross-validation of the whole procedure".into(),
        SetKind::Bootstrap => "After correction for optimism by the bootstrap".into(),
        SetKind::Holdout => {
            format!("In the {} {} set aside at random", count(primary.rows), study.rows())
        }
        SetKind::Temporal => format!("In the {} later {}", count(primary.rows), study.rows()),
        SetKind::External if study.development.is_none() => "In this cohort".into(),
        SetKind::External => format!("In the external cohort {}", primary.set),
        SetKind::Apparent => "In data that it was fitted on, which flatters it".into(),
    };
    match primary.auc.estimate {
        Some(auc) => format!(
            "{place}, the area under the ROC curve (AUC) was {}. That is, of one patient with the \
             event and one without, the model ranks the first higher about {}% of the time, where \
             chance gives 50%.",
            interval(primary.auc, 2).replacen('(', "(95% confidence interval ", 1),
            fixed(100.0 * auc, 0)
        ),
        None => format!("{place}, the AUC could not be estimated."),
    }
}

fn leading(study: &Study) -> Option<String> {
    let leading = study.leading_predictor.as_ref()?;
    let without = match &leading.without {
        Some(primary) => format!("Without it, the AUC was {}", interval(primary.auc, 2)),
        None => "The protocol cannot be run without it".into(),
    };
    Some(format!(
        "Nearly all of this comes from {}, which has an AUC of {} on its own. {without}. The first \
         figure holds only if that predictor is known at the moment of prediction.",
        study.label(&leading.name),
        fixed(leading.auc_alone, 2)
    ))
}

fn calibration(study: &Study) -> String {
    let (intercept, slope) = (study.primary.calibration_intercept, study.primary.calibration_slope);
    if intercept.lower.is_none() || slope.lower.is_none() {
        return String::new();
    }
    let verdict = |value: Estimate, ideal: f64, below, above| {
        let below = value.upper.is_some_and(|upper| upper < ideal).then_some(below);
        below.or(value.lower.is_some_and(|lower| lower > ideal).then_some(above))
    };
    let is_within = |value: Estimate, [low, high]: [f64; 2]| {
        value.lower.zip(value.upper).is_some_and(|(lower, upper)| low <= lower && upper <= high)
    };
    let faults = [
        verdict(intercept, 0.0, "too high on average", "too low on average"),
        verdict(slope, 1.0, "too extreme", "too close to the average"),
    ];
    let faults: Vec<&str> = faults.into_iter().flatten().collect();
    let meaning = match faults.is_empty() {
        true if is_within(intercept, FAIR_INTERCEPT) && is_within(slope, FAIR_SLOPE) => {
            "both intervals lie close around the ideal".into()
        }
        true => "these are too imprecise to judge its calibration".into(),
        false => format!("its risks were {}", faults.join(" and ")),
    };
    format!(
        "The calibration intercept was {} and the slope {}: {meaning}.",
        interval(intercept, 2),
        interval(slope, 2)
    )
}

fn calls(model: &Performance, kind: SetKind) -> Option<String> {
    let share = |metric| Some(fixed(100.0 * model.metric(metric).estimate?, 0));
    let threshold = tables::threshold(model.output, model.threshold);
    let start = match (model.output, kind) {
        (Output::Class, _) => "The model".into(),
        (_, SetKind::Apparent) => {
            format!("At a threshold of {threshold}, and without correction for optimism, the model")
        }
        (_, SetKind::CrossValidation) => {
            format!("At the threshold of each fold (median {threshold}), the model")
        }
        _ => format!("At a threshold of {threshold}, the model"),
    };
    Some(format!(
        "{start} flagged {}% of those with the event (sensitivity) and cleared {}% of those \
         without (specificity). Of those flagged, {}% had the event.",
        share(Metric::Sensitivity)?,
        share(Metric::Specificity)?,
        share(Metric::Ppv)?
    ))
}

fn size(required: &RequiredSize) -> String {
    let verdict = match (required.rows >= required.minimum.rows, required.covers_final_model) {
        (true, true) => "which is enough",
        (true, false) => {
            "which meets that. The final model is more flexible than a regression and may need \
             many more; no formula says how many"
        }
        (false, _) => "which is too few, so its model may be unstable",
    };
    format!(
        "By Riley's criteria, a regression on all {} needs at least {} patients. This study had {} \
         for development, {verdict}.",
        counted(required.assumed.parameters, "candidate parameter"),
        count(required.minimum.rows),
        count(required.rows)
    )
}

fn validation_size(study: &Study) -> Option<String> {
    let (needed, rows) = (study.description.validation_size?, study.cohort.patients);
    let measures = [
        ("observed over expected events", needed.for_observed_expected),
        ("the calibration slope", needed.for_slope),
        ("the AUC", needed.for_auc),
    ];
    let short: Vec<&str> =
        measures.iter().filter(|(_, n)| rows < *n).map(|(name, _)| *name).collect();
    let verdict =
        if short.is_empty() { "enough".into() } else { format!("too few for {}", listed(&short)) };
    Some(format!(
        "By Riley's criteria, a precise validation needs at least {} patients. This one had {}, \
         which is {verdict}.",
        count(needed.rows),
        count(rows)
    ))
}
