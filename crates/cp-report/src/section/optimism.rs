//! What bootstrap refits of the whole procedure show.

use cp_data::Output;
use cp_study::{Instability, PatientRange, SetKind};

use super::study::Study;
use super::tables;
use super::words::counted;
use crate::document::{Section, Style, Table};
use crate::figure::{self, Axes};
use crate::number::{fixed, percent, short};

const TITLE: &str = "Optimism and instability";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let Some((refits, model)) = study.refits.as_ref().zip(study.final_model()) else {
        return section;
    };
    let (instability, text) = (&refits.instability, &mut section.main);
    let moved = match model.output {
        Output::Risk => {
            format!("risk by {} percentage points", fixed(100.0 * instability.mean_difference, 1))
        }
        _ => format!("prediction by {}", short(instability.mean_difference)),
    };
    text.paragraph(format!(
        "The whole procedure was run again on {}. On average, a refit moved a patient's {moved}, \
         and put {} of patients on the other side of the threshold.",
        counted(refits.stability.runs, "bootstrap resample"),
        percent(instability.reclassified)
    ));

    let nested = study.evaluations.iter().find(|set| set.kind == SetKind::CrossValidation);
    let header = ["Metric", "Apparent", "Optimism (SE)", "Corrected", "Nested cross-validation"];
    let mut table = Table::new(header);
    for (&metric, found) in &refits.optimism {
        let optimism = format!("{} ({})", fixed(found.optimism, 3), fixed(found.standard_error, 3));
        let cells = [fixed(found.apparent, 3), optimism, fixed(found.corrected, 3)];
        let nested = nested.map(|set| tables::cell(set.all.headline(), metric));
        table.row(Style::Plain, metric.label(), cells.into_iter().chain(nested));
    }
    let note = "Harrell's correction: the optimism is a refit's performance on its resample minus that \
        on the original rows. SE: Monte Carlo standard error. The correction is too small for \
        models that fit their training data closely, such as forests; prefer cross-validation there.";
    text.table("Performance corrected for optimism", note, table.without_blank_columns());

    let colour = study.colour(&model.name);
    let against = |y, value: fn(&PatientRange) -> f64| {
        let points: Vec<_> =
            instability.patients.iter().map(|p| (p.prediction, value(p))).collect();
        let axes = Axes { x: "Prediction of the final model", y, ..Axes::default() };
        figure::scatter(&points, colour, &axes)
    };
    let panels = [
        figure::instability(&instability.patients, colour),
        against("Mean absolute difference", |patient| patient.mean_difference),
        against("Share of refits that reclassify", |patient| patient.reclassified),
    ];
    let limits = match refits.stability.runs {
        Instability::PERCENTILES_FROM.. => "2.5th and 97.5th percentiles",
        _ => "lowest and highest",
    };
    let note = format!(
        "Each dot is the mean of five or more patients with similar predictions. A: the {limits} \
         of the refits' predictions. B: their mean distance from the final model's. C: how often \
         they fall on the other side of its threshold."
    );
    text.figure("Instability of individual predictions", note, panels);
    section
}
