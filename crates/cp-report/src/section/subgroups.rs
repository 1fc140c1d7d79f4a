//! The headline within subgroups, and beside existing scores.

use cp_metrics::Metric::{self, *};
use cp_study::Evaluation;

use super::performance::{calibration, decision_curve, differences, differences_note, roc};
use super::study::Study;
use super::tables::{self, INTERVALS};
use crate::document::{Blocks, Section, Style};

pub(super) const TITLE: &str = "Subgroups and existing scores";
const METRICS: [Metric; 5] =
    [Auc, CalibrationIntercept, CalibrationSlope, Sensitivity, Specificity];
/// The most levels of one column that get a calibration plot each.
const MOST_PLOTS: usize = 12;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for (position, set) in study.unseen_sets().enumerate() {
        subgroups(study, &mut section, set, position == 0);
        scores(study, &mut section.main, set);
    }
    section
}

fn subgroups(study: &Study, section: &mut Section, set: &Evaluation, main: bool) {
    let (name, colour) = (&set.all.headline().name, study.colour(&set.all.headline().name));
    let (mut table, mut lines) = (tables::of_subsets("Subgroup", &METRICS), Vec::new());
    for (column, levels) in &set.subgroups {
        table.row(Style::Bold, study.label(column), []);
        for level in levels {
            table.row(Style::Indented, &level.name, tables::subset_row(level, &METRICS));
            let label = format!("{}: {}", study.label(column), level.name);
            lines.push((label, colour, level.headline().metric(Auc)));
        }
    }
    let note = format!("For {name}, at the same threshold in every subgroup. {INTERVALS}");
    section.part(main).table(format!("{}: performance by subgroup", set.name), note, table);
    let forest = (!lines.is_empty()).then(|| tables::forest(Auc, &lines));
    let title = format!("{}: AUC by subgroup", set.name);
    section.part(main).figure(title, format!("For {name}."), forest);

    for (column, levels) in set.subgroups.iter().filter(|(_, levels)| levels.len() <= MOST_PLOTS) {
        let label = study.label(column);
        let plots = levels.iter().filter_map(|level| {
            Some(calibration(level.headline(), colour)?.headed(&format!("{label}: {}", level.name)))
        });
        let note = "Bands and bars are 95% intervals.";
        section.supplement.figure(format!("{}: calibration by {label}", set.name), note, plots);
    }
}

fn scores(study: &Study, blocks: &mut Blocks, set: &Evaluation) {
    for pair in &set.scores {
        let title = format!("{}: against {}", set.name, study.label(&pair.name));
        let note = format!(
            "On those who have the score: {}. The score's threshold was chosen on these very rows, \
             which flatters it. It counts as a risk only if all its values lie from 0 to 1. {INTERVALS}",
            study.size(pair.rows, pair.events)
        );
        blocks.table(&title, note, tables::metrics(pair, &METRICS));
        let curves = roc(study, pair).into_iter().chain(decision_curve(study, pair, false));
        blocks.figure(title, "ROC curves and, for risks, decision curves.", curves);
    }
    let title = format!("{}: paired differences from existing scores", set.name);
    blocks.table(title, differences_note(&set.all.headline().name), differences(&set.scores));
}
