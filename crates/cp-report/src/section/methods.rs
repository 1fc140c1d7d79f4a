//! What was done, written from the protocol that ran.

use cp_data::Range;
use cp_study::{Choice, ModelMethod, SetKind, VoteKind};

use super::study::Study;
use super::words::{counted, field, in_sentence, listed, sentence, value};
use super::{derivations, measures};
use crate::document::{Blocks, Section, Style, Table};
use crate::number::{count, percent, short};

pub(super) const TITLE: &str = "Methods";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let text = &mut section.main;
    text.heading("Data");
    data(study, text);
    let derived = derivations::table(&study.protocol.cohort.derive);
    let note = "Each is computed row by row, before any split.";
    section.supplement.table("Derived columns", note, derived);
    if study.development.is_some() {
        text.heading("Models");
        models(study, text);
        text.paragraph(choice(study));
        text.heading("Validation");
        text.paragraph(validation(study).join(" "));
        section.supplement.table("Ranges searched", RANGES, ranges(&study.methods.models));
    }
    let text = &mut section.main;
    text.heading("Measures");
    measures::write(study, text);
    text.paragraph(format!(
        "The analysis used clinpred {} with seed {}.",
        env!("CARGO_PKG_VERSION"),
        study.protocol.seed.0
    ));
    section
}

const RANGES: &str = "A learner's own ranges scale with its training set; these are for all \
    development data and predictors.";

fn data(study: &Study, text: &mut Blocks) {
    let (cohort, plan) = (&study.cohort, &study.protocol.cohort);
    let mut sentences = Vec::new();
    if study.development.is_some() {
        sentences.push(format!(
            "There were {}.",
            counted(cohort.predictors.len(), "candidate predictor")
        ));
    } else {
        sentences
            .push(format!("Predictions were taken from {}.", study.labels(&cohort.predictors)));
    }
    if !plan.exclude.is_empty() {
        sentences.push(format!("Excluded beforehand: {}.", study.labels(&plan.exclude)));
    }
    if cohort.patients < cohort.rows {
        sentences.push(
            "The records of one patient stayed together in every split, fold and resample.".into(),
        );
    }
    let exclusions = cohort.flow.iter().skip(1);
    let exclusions: Vec<String> =
        exclusions.map(|step| format!("{} ({})", step.label, count(step.removed))).collect();
    if !exclusions.is_empty() {
        sentences.push(format!("Records were excluded in this order: {}.", exclusions.join("; ")));
    }
    sentences.extend(cohort.notes.iter().map(|note| sentence(note)));
    text.paragraph(sentences.join(" "));
    if let Some(required) = &study.description.required_size {
        text.paragraph(format!(
            "The required sample size follows Riley and colleagues (Statistics in Medicine, 2019), \
             for {}, a prevalence of {}, shrinkage of at least {} and a Cox-Snell R\u{b2} of {}, \
             which was assumed rather than estimated from these data.",
            counted(required.assumed.parameters, "parameter"),
            percent(required.assumed.prevalence),
            short(required.assumed.shrinkage),
            short(required.minimum.cox_snell)
        ));
    }
    if let Some(needed) = &study.description.validation_size {
        let widths = cp_stats::ValidationSize::default();
        text.paragraph(format!(
            "The required sample size follows Riley and colleagues (Statistics in Medicine, 2021), \
             from this cohort's prevalence and AUC and the spread of the model's risks. A 95% \
             interval {} wide for observed over expected events takes {} patients, one {} wide for \
             the calibration slope {}, and one {} wide for the AUC {}.",
            widths.observed_expected_width,
            count(needed.for_observed_expected),
            widths.slope_width,
            count(needed.for_slope),
            widths.auc_width,
            count(needed.for_auc)
        ));
    }
}

fn models(study: &Study, text: &mut Blocks) {
    let (protocol, methods) = (study.protocol, &study.methods);
    if !methods.steps.is_empty() {
        text.paragraph("These steps were fitted anew on each training set, inside every fold:");
        text.list(methods.steps.iter().map(|step| sentence(step)).collect());
    }
    text.paragraph("The candidates were:");
    let model = |model: &ModelMethod| {
        let mut words = format!("{}: {}", model.name, model.learner);
        if !model.space.is_empty() {
            words +=
                &format!(", tuned by {} on {}", model.search, in_sentence(model.metric.label()));
        }
        if let Some(field) = &model.path_field {
            words += &format!(", with {} chosen along one fit", field.replace('_', " "));
        }
        words + "."
    };
    let votes = protocol.votes.iter().map(|vote| {
        let kind = match vote.kind {
            VoteKind::Soft => "the weighted mean of the risks of",
            VoteKind::LogOdds => "the weighted mean of the log-odds of",
            VoteKind::Hard => "the majority call, each at its own threshold, of",
        };
        let weights = match (&vote.weights, vote.kind) {
            (Some(_), _) => ", with weights fixed beforehand",
            (None, VoteKind::Hard) => "",
            (None, _) => ", with weights learned from out-of-fold predictions",
        };
        format!("{}: {kind} {}{weights}.", vote.name, listed(&vote.members))
    });
    text.list(methods.models.iter().map(model).chain(votes).collect());
    text.paragraph(directions(study).unwrap_or_default());
    text.paragraph(own_steps(&methods.models).join(" "));
    if methods.models.iter().any(|model| model.sampler.is_some()) {
        text.paragraph(match protocol.correct_risks {
            true => "Only training rows were resampled, and risks were then shifted back to the real prevalence.",
            false => "Only training rows were resampled. Risks were not shifted back to the real prevalence.",
        });
    }
}

/// What was declared to raise or lower the risk, and which models were free of that.
fn directions(study: &Study) -> Option<String> {
    let declared = Some(&study.protocol.monotone).filter(|declared| !declared.is_empty())?;
    let clause = |(names, verb): (&Vec<String>, &str)| {
        (!names.is_empty()).then(|| format!("cannot {verb} with a rise in {}", study.labels(names)))
    };
    let clauses =
        [(&declared.raises, "fall"), (&declared.lowers, "rise")].into_iter().filter_map(clause);
    let mut text = format!(
        "The final model was constrained: with all other predictors held as they are, its risk {}.",
        clauses.collect::<Vec<_>>().join(", and ")
    );
    let free = study.methods.models.iter().filter(|model| !model.monotone);
    let free: Vec<&String> = free.map(|model| &model.name).collect();
    if !free.is_empty() {
        text += &format!(
            " This does not hold for {}, nor for any vote with such a member: they are only for \
             comparison.",
            listed(&free)
        );
    }
    Some(text)
}

/// Each of the models' own steps and samplers once, with the models that it was for.
fn own_steps(models: &[ModelMethod]) -> Vec<String> {
    let mut steps: Vec<(&String, Vec<&String>)> = Vec::new();
    for model in models {
        for step in model.steps.iter().chain(&model.sampler) {
            match steps.iter_mut().find(|(known, _)| *known == step) {
                Some((_, users)) => users.push(&model.name),
                None => steps.push((step, vec![&model.name])),
            }
        }
    }
    let describe = |(step, users): (&String, Vec<&String>)| match users.len() == models.len() {
        true => sentence(step),
        false => sentence(&format!("For {}, {}", listed(&users), in_sentence(step))),
    };
    steps.into_iter().map(describe).collect()
}

fn folds(folds: Option<usize>, repeats: Option<usize>) -> String {
    let repeats = repeats.filter(|&repeats| repeats > 1);
    let repeats = repeats.map(|repeats| format!("{repeats} repeats of ")).unwrap_or_default();
    format!("{repeats}stratified {}-fold cross-validation", folds.unwrap_or_default())
}

fn choice(study: &Study) -> String {
    let tuning = &study.protocol.tuning;
    if study.protocol.sole_formula().is_some() {
        return "Its terms were stated beforehand, and nothing was tuned. Knots were placed at the \
            quantiles that rms uses, unless they were stated, and anew in each fold or resample."
            .into();
    }
    let rule = match &study.protocol.choice {
        _ if study.development.as_ref().is_some_and(|all| all.candidates.len() == 1) => {
            String::new()
        }
        Choice::Best => format!(
            " The final model was the candidate with the best {} there; a near tie went to the one \
             listed first.",
            in_sentence(tuning.metric.label())
        ),
        Choice::RankSum(metrics) => format!(
            " The final model was the candidate with the highest sum of ranks there over {}.",
            listed(&metrics.iter().map(|metric| in_sentence(metric.label())).collect::<Vec<_>>())
        ),
        Choice::Model(name) => format!(" The final model, {name}, was named beforehand."),
    };
    format!(
        "Settings were compared by {} within the training data, with fewer folds where events were \
         too few.{rule} It was then fitted on all development data.",
        folds(tuning.folds, tuning.repeats)
    )
}

fn validation(study: &Study) -> Vec<String> {
    let plan = &study.protocol.validation;
    let set = |set: &cp_study::Evaluation| {
        match set.kind {
        SetKind::CrossValidation => format!(
            "The whole procedure, from preparation to the choice of model and threshold, was run \
             again inside each fold of {}, and judged on the rows left out. The AUC is the mean \
             over folds; other metrics pool the folds{}.",
            folds(plan.folds, plan.repeats),
            if plan.repeats > Some(1) { " of a repeat, and are averaged over repeats" } else { "" }
        ),
        SetKind::Holdout => format!(
            "A random {}% of patients, stratified by outcome, was set aside before any modelling.",
            short(100.0 * plan.holdout.unwrap_or(f64::NAN))
        ),
        SetKind::Temporal => format!(
            "Records with {} from {} on were set aside for temporal validation.",
            study.label(study.protocol.cohort.time.as_deref().unwrap_or_default()),
            plan.temporal_from.as_ref().map_or("", |from| &from.0)
        ),
        SetKind::External => format!("The fitted models were applied unchanged to {}.", set.name),
        SetKind::Apparent if study.primary.kind == SetKind::Bootstrap => {
            "The headline is the performance on the training data less its optimism (Harrell's \
             bootstrap), with each interval moved by as much. Curves, and metrics at the threshold, \
             are not corrected."
                .into()
        }
        SetKind::Apparent | SetKind::Bootstrap => {
            "Performance on the training data is given too; it is optimistic.".into()
        }
    }
    };
    let mut sentences: Vec<String> = study.evaluations.iter().map(set).collect();
    sentences.extend(study.centres.iter().map(|centres| {
        format!(
            "Each level of {} was left out in turn and predicted by the whole procedure run on the \
             rest; the results were pooled by random-effects meta-analysis (restricted maximum \
             likelihood, with Hartung-Knapp intervals, and the AUC on the logit scale).",
            study.label(&centres.column)
        )
    }));
    sentences.extend(study.refits.iter().map(|_| {
        format!(
            "Optimism and instability were estimated by running the whole procedure again on {}.",
            counted(plan.refits, "bootstrap resample")
        )
    }));
    sentences
}

fn ranges(models: &[ModelMethod]) -> Table {
    let mut table = Table::new(["Model and setting", "Range"]).with_word_columns(2);
    for model in models.iter().filter(|model| !model.space.is_empty()) {
        table.row(Style::Bold, &model.name, []);
        for (name, range) in &model.space {
            let range = match range {
                Range::Choice(values) => values.iter().map(value).collect::<Vec<_>>().join(", "),
                Range::Interval { from, to, log, .. } => {
                    let scale = if *log { ", log scale" } else { "" };
                    format!("{} to {}{scale}", short(*from), short(*to))
                }
            };
            table.row(Style::Indented, &field(name), [range]);
        }
    }
    table
}
