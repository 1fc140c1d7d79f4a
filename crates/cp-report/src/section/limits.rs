//! The limits that follow from the study's design and size.

use cp_study::SetKind;

use super::study::Study;
use super::words::counted;
use crate::document::Section;
use crate::number::count;

pub(super) const TITLE: &str = "Limits";
/// The usual least number of rows with each outcome for a precise validation.
const ENOUGH_EVENTS: usize = 100;

pub(super) fn section(study: &Study) -> Section {
    let mut limits: Vec<String> = Vec::new();
    let mut add = |applies: bool, text: &str| limits.extend(applies.then(|| text.into()));
    let protocol = study.protocol;
    add(
        protocol.report.simulated,
        "The cohort is simulated, so the results say nothing about real patients.",
    );
    add(
        !study.has_set(SetKind::External),
        "The model has not been validated in an independent cohort, and may do worse elsewhere.",
    );
    add(
        study.primary.kind == SetKind::Holdout,
        "The headline rests on one random split; another split would give another estimate.",
    );
    add(
        study.primary.kind == SetKind::Bootstrap,
        "The bootstrap repeats only what this study did. If the terms were chosen by looking at these \
         outcomes, optimism remains. Its intervals are somewhat too narrow in a small cohort.",
    );
    add(
        study.primary.kind == SetKind::Apparent,
        "The headline comes from the training data, so it is optimistic.",
    );
    add(
        study.development.is_none() && study.primary.kind == SetKind::External,
        "These patients are taken to be new. The development data are only recognised for a model \
         that keeps their fingerprint, and then not if just a few rows are shared.",
    );
    if let Some(required) = &study.description.required_size {
        let (rows, needed) = (required.rows, required.minimum.rows);
        let (had, asked) = (count(rows), count(needed));
        let text = format!(
            "The development data have {had} rows, where Riley's criteria ask for {asked}."
        );
        add(rows < needed, &text);
    }
    for set in study.unseen_sets() {
        let (events, others) = (set.all.events, set.all.rows.saturating_sub(set.all.events));
        let text = format!(
            "{}: with {} and {}, the estimates are imprecise, calibration above all.",
            set.name,
            counted(events, "event"),
            counted(others, "non-event")
        );
        add(events.min(others) < ENOUGH_EVENTS, &text);
    }
    add(
        !protocol.correct_risks && study.methods.models.iter().any(|model| model.sampler.is_some()),
        "Training rows were resampled and the risks were not corrected, so they overstate the rarer outcome.",
    );
    add(
        study.description.by_outcome.variables.iter().any(|variable| variable.overall.missing > 0),
        "Some values were missing. Performance may change where they go missing for other reasons.",
    );
    add(
        protocol.cohort.patient.is_none() && study.cohort.patients == study.cohort.rows,
        "Each row was taken to be a different patient. If patients recur, the results claim too much.",
    );
    add(
        study.evaluations.iter().any(|set| set.prevalence.is_some()),
        "The stated prevalence is taken as exact, and cases and controls as random samples of their \
         kind. Matching, or another prevalence, would change risks, predictive values and net benefit.",
    );
    add(
        protocol.validation.subgroups.is_empty(),
        "Performance was not compared between subgroups, so nothing is known of the model's fairness.",
    );
    add(
        true,
        "The analysis cannot tell whether every predictor is known at the moment of prediction. One \
         that is recorded later makes the model look better than it will be in use.",
    );
    add(
        true,
        "The outcome is yes or no: time to the event and loss to follow-up are not modelled.",
    );
    let mut section = Section::new(TITLE);
    section.main.list(limits);
    section
}
