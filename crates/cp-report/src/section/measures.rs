//! The part of the methods that says how metrics, thresholds and intervals were made.

use cp_metrics::Threshold;
use cp_study::SetKind;

use super::net_benefit::share;
use super::study::Study;
use super::words::listed;
use crate::document::Blocks;
use crate::number::{count, percent};

const MEASURES: &str = "Discrimination was measured by the area under the ROC curve (AUC) and \
    average precision, and overall accuracy by the Brier score and log loss. Calibration was \
    measured by the intercept with the slope fixed at 1, the slope of the outcome on the predicted \
    log-odds, and a lowess curve. Clinical usefulness was measured by net benefit, against \
    treating all and treating none.";

pub(super) fn write(study: &Study, text: &mut Blocks) {
    text.paragraph(MEASURES);
    text.paragraph(case_control(study).unwrap_or_default());
    text.paragraph(thresholds(study));
    text.paragraph(intervals(study).join(" "));
}

fn case_control(study: &Study) -> Option<String> {
    study.evaluations.iter().find_map(|set| set.prevalence)?;
    let fitting = match study.development.as_ref().and(study.protocol.prevalence) {
        Some(stated) => format!(
            "Models were fitted and tuned on the case-control sample as it is, and their log-odds \
             then shifted by a constant to the population's prevalence of {}. ",
            share(stated)
        ),
        None => String::new(),
    };
    Some(format!(
        "{fitting}In judging risks on a case-control sample, the controls were weighted so that the \
         cases made up the stated prevalence, in every resample. Predictive values, calibration, \
         accuracy and net benefit are therefore the population's, while counts are the sample's."
    ))
}

fn thresholds(study: &Study) -> String {
    let chosen = |aim: &str| match study.development {
        Some(_) => format!(
            "Each model's threshold was chosen {aim}, from out-of-fold predictions on its own \
             training data, and then held fixed."
        ),
        None => format!(
            "A saved model kept its own threshold. For predictions that came without one, it was \
             chosen {aim} in this very cohort, which flatters the metrics at that threshold."
        ),
    };
    let rule = match study.protocol.threshold {
        Threshold::Youden => chosen("to maximise Youden's index"),
        Threshold::BestF1 => chosen("to maximise F1"),
        Threshold::BestMacroF1 => chosen("to maximise the macro-averaged F1"),
        Threshold::Sensitivity(s) => chosen(&format!("to reach a sensitivity of {}", percent(s))),
        Threshold::Fixed(_) if study.development.is_none() => {
            "The threshold was fixed beforehand.".into()
        }
        Threshold::Fixed(risk) => format!(
            "The threshold was fixed beforehand at a risk of {}, and at 0 for a model that gives \
             only a score.",
            percent(risk)
        ),
    };
    format!("{rule} A prediction at or above the threshold is positive.")
}

fn intervals(study: &Study) -> Vec<String> {
    let plan = &study.protocol.validation;
    let mut sentences = vec![format!(
        "Confidence intervals are 95% percentile intervals from {} bootstrap resamples of the \
         patients{}, with their predictions held fixed.",
        count(plan.bootstraps),
        if plan.stratified { ", stratified by outcome" } else { "" }
    )];
    sentences.push(
        "A proportion with fewer than five patients on one side has Wilson's interval. Other \
         measures have none if the resamples did not vary or were fewer than 40."
            .into(),
    );
    let compared =
        study.evaluations.iter().any(|set| set.all.models.len() > 1 || !set.scores.is_empty());
    if compared {
        sentences.push("All models share the resamples, so their differences are paired.".into());
    }
    if study.has_set(SetKind::CrossValidation) {
        sentences.push(
            "Fixed predictions hide that each patient also trains the other folds' models, so the \
             variance of a cross-validated AUC is raised in proportion to how much those models \
             disagree in ranking the same patients."
                .into(),
        );
    }
    if study.has_set(SetKind::CrossValidation) && plan.repeats > Some(1) {
        sentences.push(
            "Repeats of the cross-validation share the resamples out between them, so repeating \
             does not narrow an interval."
                .into(),
        );
    }
    let has_markers = study.evaluations.iter().any(|set| !set.markers.is_empty());
    let has_variants = study.has_set(SetKind::CrossValidation) && !study.variants.is_empty();
    if has_markers || has_variants || study.recalibration.is_some() {
        sentences.push(
            "Where a change to the model is cross-validated, the variance of its paired differences \
             is raised by a jackknife estimate of how much of the change is fitted noise."
                .into(),
        );
    }
    let by_delong =
        study.evaluations.iter().filter(|set| set.all.headline().bootstrap_auc.is_some());
    let by_delong: Vec<&String> = by_delong.map(|set| &set.name).collect();
    if !by_delong.is_empty() {
        sentences.push(format!(
            "Where one fitted model was judged on one row for each patient ({}), the AUC has \
             DeLong's interval instead{}.",
            listed(&by_delong),
            if compared { ", and AUCs are compared by his paired test" } else { "" }
        ));
    }
    sentences
}
