//! What drives the predictions.

use cp_data::Column;
use cp_study::{Cells, CohortExplanation, ExplainedVariable};

use super::study::Study;
use crate::document::{Blocks, Section, Style, Table};
use crate::draw::jitter;
use crate::figure::{self, Contribution, PatientShap, Series, ShapVariable};
use crate::number::{count, short};
use crate::{Colour, Figure};

const TITLE: &str = "Explanation";
/// The most variables in a figure of importance.
const MOST_BARS: usize = 20;
/// The variables that get a dependence plot.
const MOST_DEPENDENCE: usize = 6;
const GROUPED: &str =
    "Dots lie at or around the centres of groups of five to nine similar patients.";
const REAL: &str = "Dots are the values of single rows of the data.";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for (position, shap) in study.explanations.iter().enumerate() {
        explain(study, section.part(position == 0), shap, position == 0);
    }
    if let Some(shap) = study.explanations.first() {
        examples(study, &mut section, shap);
        let mut table =
            Table::new(["Variable".into(), format!("Mean absolute SHAP value ({})", shap.scale)]);
        for (name, value) in &shap.importance {
            table.row(Style::Plain, study.label(name), [short(*value)]);
        }
        let title = format!("{}: importance of every variable", shap.model);
        section.supplement.table(title, "", table);
    }
    let models = study.development.iter().flat_map(|development| &development.candidates);
    let own = models.filter(|model| !model.importance.is_empty()).map(|model| {
        let colour = study.colour(&model.name);
        bars(study, &model.importance, colour, "Share of importance", true).headed(&model.name)
    });
    let note = format!(
        "Up to {MOST_BARS} variables. Each learner has its own measure, so only the order compares."
    );
    section.supplement.figure("Each learner's own importance", note, own);
    section
}

fn bars(
    study: &Study,
    values: &[(String, f64)],
    colour: Colour,
    title: &str,
    shares: bool,
) -> Figure {
    let bars = values.iter().take(MOST_BARS);
    let bars: Vec<_> =
        bars.map(|(name, data)| Series { name: study.label(name), colour, data: *data }).collect();
    figure::bars(&bars, title, shares)
}

fn explain(study: &Study, blocks: &mut Blocks, shap: &CohortExplanation, in_full: bool) {
    let (model, scale) = (&shap.model, shap.scale.to_string());
    let error = shap
        .standard_error
        .map(|error| format!(" The mean standard error of a value is {}.", short(error)));
    blocks.paragraph(format!(
        "SHAP values share out each prediction of {model} among the variables, on the {scale} scale. \
         They were computed by {} for {} development {}.{} They describe the model, not causes.",
        shap.method,
        count(shap.rows),
        study.rows(),
        error.unwrap_or_default()
    ));

    let columns: Vec<Column> = shap.variables.iter().map(|v| v.values.column(&v.name)).collect();
    let variables: Vec<ShapVariable> = (shap.variables.iter().zip(&columns))
        .map(|(v, values)| ShapVariable { name: study.label(&v.name), values, shap: &v.shap })
        .collect();
    let scattered = scattered(shap);
    let swarms: Vec<ShapVariable> = (variables.iter().zip(&scattered))
        .map(|(variable, shap)| ShapVariable { shap, ..*variable })
        .collect();
    let title = format!("Mean absolute SHAP value ({scale})");
    let panels = [
        bars(study, &shap.importance, study.colour(model), &title, false),
        figure::beeswarm(&swarms, &scale),
    ];
    let which = match shap.importance.len() {
        all if all > variables.len() => {
            format!("The leading {} of {all} variables. ", variables.len())
        }
        _ => String::new(),
    };
    let (grouped, coloured) = match shap.outcome.is_empty() {
        true => (GROUPED, ""),
        false => (REAL, ", coloured by the observed outcome"),
    };
    let note = format!(
        "{which}A: the mean size of each variable's contribution. B: a dot for each of up to 1,000 \
         patients; dots to the right of zero raise the prediction. {grouped}"
    );
    blocks.figure(format!("{model}: SHAP values"), note, panels);

    let leading =
        shap.variables.iter().zip(&variables).take(if in_full { MOST_DEPENDENCE } else { 0 });
    let plots = leading.map(|(found, variable)| {
        let variable = ShapVariable { name: &study.label_and_unit(&found.name), ..*variable };
        figure::dependence(&variable, &shap.outcome, &scale)
    });
    let note =
        format!("Each leading variable's contribution against its value{coloured}. {grouped}");
    blocks.figure(format!("{model}: SHAP dependence"), note, plots);
}

/// Each variable's contributions, with the dots of a group moved a little apart, since they would
/// otherwise pile up as bars.
fn scattered(found: &CohortExplanation) -> Vec<Vec<f64>> {
    let reach =
        |variable: &ExplainedVariable| variable.shap.iter().fold(0.0, |most, x| x.abs().max(most));
    let widest = found.variables.iter().map(reach).fold(0.0, f64::max);
    let scatter = |variable: &ExplainedVariable| {
        let width =
            (0.06 * widest).min(0.2 * reach(variable)) * f64::from(found.outcome.is_empty());
        variable.shap.iter().enumerate().map(|(dot, x)| x + width * jitter(dot)).collect()
    };
    found.variables.iter().map(scatter).collect()
}

fn examples(study: &Study, section: &mut Section, shap: &CohortExplanation) {
    let scale = shap.scale.to_string();
    let contribution = |variable: &ExplainedVariable, row: usize| {
        let unit = study.protocol.report.unit(&variable.name);
        let value = match &variable.values {
            Cells::Numbers(cells) => cells.get(row)?.map(|x| {
                [short(x)].into_iter().chain(unit.map(Into::into)).collect::<Vec<_>>().join(" ")
            }),
            Cells::Labels(cells) => cells.get(row)?.clone(),
        };
        let label =
            format!("{} = {}", study.label(&variable.name), value.as_deref().unwrap_or("missing"));
        Some(Contribution { label, shap: *variable.shap.get(row)? })
    };
    let patients = [0, 1].map(|row| PatientShap {
        base: shap.base,
        contributions: shap.examples.iter().filter_map(|v| contribution(v, row)).collect(),
        scale: &scale,
    });
    let who = match shap.outcome.is_empty() {
        true => {
            "Two constructed patients, with the median or commonest values of the highest (A) and \
             the lowest (B) fifth of predictions."
        }
        false => "The real patients at the 90th (A) and 10th (B) percentile of prediction.",
    };
    let note = format!(
        "{who} Contributions add up on the {scale} scale; red raises the prediction and blue \
         lowers it."
    );
    let title = |kind| format!("{}: {kind} for two patients", shap.model);
    section.main.figure(title("waterfall plots"), &note, patients.iter().map(figure::waterfall));
    section.supplement.figure(title("force plots"), note, patients.iter().map(figure::force));
}
