//! How each candidate was tuned, and how the final model was chosen.

use cp_data::Range;
use cp_metrics::Metric;
use cp_study::{CandidateSummary, Development, Trial};
use serde_json::Value;

use super::study::Study;
use super::tables;
use super::words::{distinct, field, in_sentence, listed, pairs, sentence};
use crate::document::{Section, Style, Table};
use crate::figure::{self, Axes, Series};
use crate::number::{ABSENT, count, fixed, percent};
use crate::{Colour, Figure};

pub(super) const TITLE: &str = "Tuning and choice of model";
/// The most trials whose lines are told apart.
const MOST_NAMED: usize = 8;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let Some(development) = &study.development else { return section };
    let candidates = &development.candidates;
    section.main.table(
        "Candidates on the inner folds",
        "Mean (standard deviation) over the inner folds of all development data. These folds chose \
         the settings, the thresholds and the final model (bold), so the figures are optimistic.",
        inner(study, development),
    );
    if let Some(first) = candidates.first().filter(|first| !first.rank_points.is_empty()) {
        let names: Vec<&str> = candidates.iter().map(|model| model.name.as_str()).collect();
        let metrics: Vec<&str> =
            first.rank_points.iter().map(|(metric, _)| metric.label()).collect();
        let map = figure::rank_map(&names, &metrics, |i, j| candidates[i].rank_points[j].1);
        let note = "On each metric, the worst model on the inner folds gets 1 point; ties share.";
        section.main.figure("Rank-sum scores", note, [map]);
    }
    section.main.table(
        "Chosen settings",
        "Settings that are not listed kept their defaults.",
        settings(candidates),
    );

    let tallies = study.stability.iter().chain(study.refits.iter().map(|refits| &refits.stability));
    for tally in tallies.filter(|tally| tally.models.len() > 1) {
        let wins = tally.models.iter().filter(|(_, wins)| *wins > 0);
        let wins: Vec<String> = wins.map(|(name, wins)| format!("{name} in {wins}")).collect();
        let wins = listed(&wins);
        section.main.paragraph(format!(
            "Of {} {}, the procedure chose {wins}.",
            count(tally.runs),
            tally.over
        ));
    }

    let note =
        "The mean over the inner folds, with a line for each trial as far as it kept improving.";
    section.supplement.figure("Tuning curves", note, paths(study, development));
    for model in candidates.iter().filter(|model| model.trials.len() > 3) {
        let note = "Each dot is one trial's mean over the inner folds, in order (A) and against each setting.";
        section.supplement.figure(format!("Trials of {}", model.name), note, trials(study, model));
    }
    section
}

pub(super) fn inner(study: &Study, development: &Development) -> Table {
    let tuned_on = development.candidates.iter().map(|model| model.metric);
    let usual = [Metric::Auc, Metric::Brier, Metric::Sensitivity, Metric::Specificity];
    let metrics = distinct([study.protocol.tuning.metric].into_iter().chain(tuned_on).chain(usual));
    let labels = metrics.iter().map(|metric| metric.label());
    let mut table = Table::new(["Model", "Trials", "Threshold"].into_iter().chain(labels));
    for (position, model) in development.candidates.iter().enumerate() {
        let cell = |metric| match model.inner.get(metric) {
            Some(folds) => format!("{} ({})", fixed(folds.mean, 3), fixed(folds.sd, 3)),
            None => ABSENT.into(),
        };
        let trials =
            if model.trials.is_empty() { ABSENT.into() } else { count(model.trials.len()) };
        let cells = [trials, tables::threshold(model.output, model.threshold)].into_iter();
        let style = Style::bold_if(position == development.chosen);
        table.row(style, &model.name, cells.chain(metrics.iter().map(cell)));
    }
    table
}

fn settings(candidates: &[CandidateSummary]) -> Table {
    let mut table = Table::new(["Model", "Settings, or weights of a vote"]).with_word_columns(2);
    for model in candidates {
        let weights =
            model.members.iter().map(|(name, weight)| format!("{name} {}", percent(*weight)));
        let text = pairs(model.settings.iter()) + &weights.collect::<Vec<_>>().join(", ");
        if !text.is_empty() {
            table.row(Style::Plain, &model.name, [text]);
        }
    }
    table
}

/// The tuning metric along the path of each candidate that has one.
pub(super) fn paths(study: &Study, development: &Development) -> Vec<Figure> {
    let path = |model: &CandidateSummary| {
        let along = model.path_field.as_ref()?;
        let trials: Vec<&Trial> =
            model.trials.iter().filter(|trial| trial.path.len() > 1).collect();
        let others = |trial: &Trial| trial.settings.keys().filter(|name| *name != along).count();
        let chosen = |trial: &Trial| {
            let mut others = trial.settings.iter().filter(|(name, _)| *name != along);
            others.all(|(name, value)| model.settings.get(name) == Some(value))
        };
        let told_apart =
            trials.len() <= MOST_NAMED && trials.iter().all(|t| (1..=2).contains(&others(t)));
        let best = trials.iter().position(|trial| chosen(trial));
        let name = |(index, trial): (usize, &&Trial)| match told_apart {
            true => pairs(trial.settings.iter().filter(|(name, _)| *name != along)),
            false if best == Some(index) => "Chosen trial".into(),
            false => String::new(),
        };
        let names: Vec<String> = trials.iter().enumerate().map(name).collect();
        // Shades of the model's colour, from dark to light, tell its trials apart.
        let shade = |index: usize| match (index as f64 + 0.5) / trials.len() as f64 {
            _ if !told_apart => study.colour(&model.name),
            place @ ..0.5 => study.colour(&model.name).towards(Colour::INK, 1.0 - 2.0 * place),
            place => study.colour(&model.name).towards(Colour::WHITE, 1.6 * (place - 0.5)),
        };
        let lines: Vec<Series<Vec<(f64, f64)>>> = (trials.iter().zip(&names).enumerate())
            .map(|(index, (trial, name))| Series {
                name,
                colour: shade(index),
                data: trial.path.iter().map(|point| (point.at, point.score)).collect(),
            })
            .collect();
        let at = model.settings.get(along).and_then(Value::as_f64).map(|at| (at, "Chosen"));
        let log_x = lines.iter().flat_map(|line| &line.data).all(|point| point.0 > 0.0);
        let axes =
            Axes { x: &axis_title(along), y: model.metric.label(), log_x, marks: at.as_slice() };
        (!lines.is_empty()).then(|| figure::lines(&lines, &axes).headed(&model.name))
    };
    development.candidates.iter().filter_map(path).collect()
}

fn axis_title(name: &str) -> String {
    sentence(&field(name)).trim_end_matches('.').into()
}

fn trials(study: &Study, model: &CandidateSummary) -> Vec<Figure> {
    let y = &format!("Mean {}", in_sentence(model.metric.label()));
    let against = |x: &str, log_x, place: &dyn Fn(usize, &Trial) -> Option<f64>| {
        let points = model.trials.iter().enumerate();
        let points: Vec<_> =
            points.filter_map(|(i, trial)| place(i, trial).zip(trial.score)).collect();
        let axes = Axes { x, y, log_x, marks: &[] };
        (!points.is_empty()).then(|| figure::scatter(&points, study.colour(&model.name), &axes))
    };
    let method = study.methods.models.iter().find(|method| method.name == model.name);
    let fields = method.into_iter().flat_map(|method| &method.space).map(|(name, range)| {
        let log = matches!(range, Range::Interval { log: true, .. });
        against(&axis_title(name), log, &|_, trial| trial.settings.get(name)?.as_f64())
    });
    [against("Trial", false, &|i, _| Some(i as f64 + 1.0))]
        .into_iter()
        .chain(fields)
        .flatten()
        .collect()
}
