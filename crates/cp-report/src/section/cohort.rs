//! Who was studied, and what is odd in their data.

use cp_stats::{Characteristic, CorrelationMatrix};
use cp_study::{CohortSummary, SetKind};

use super::characteristics;
use super::study::Study;
use super::words::{counted, sentence};
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{self, FlowStep, Series};
use crate::number::{count, fixed, percent};
use crate::{Colour, Figure};

pub(super) const TITLE: &str = "Cohort";
/// The most variables in the main text's Table 1, and in the figure of missing values.
const MOST_VARIABLES: usize = 30;
/// The most predictors whose correlations and collinearity a study computes.
const MOST_CORRELATED: usize = 40;

pub(super) fn section(study: &Study) -> Section {
    let (mut section, description) = (Section::new(TITLE), &study.description);
    let external = study.evaluations.iter().filter(|set| set.kind == SetKind::External);
    let external = external.filter(|_| study.development.is_some());
    let external = external.map(|set| {
        format!("Apart from these, {} has {}.", set.name, study.size(set.all.rows, set.all.events))
    });
    let note = external.collect::<Vec<_>>().join(" ");
    section.main.figure("Participant flow", note, [flow(study, &study.cohort)]);

    let (all, title) = (&description.by_outcome, "Characteristics by outcome");
    if all.variables.len() > MOST_VARIABLES {
        let shap = study.explanations.iter().take(1).flat_map(|shap| &shap.importance);
        let ranking: Vec<&String> = shap.map(|(name, _)| name).collect();
        let mut leading = all.clone();
        let rank = |name: &String| ranking.iter().position(|ranked| *ranked == name);
        leading.variables.sort_by_key(|variable| rank(&variable.name).unwrap_or(usize::MAX));
        leading.variables.truncate(MOST_VARIABLES);
        let which = if ranking.is_empty() { "first" } else { "leading" };
        let title =
            format!("{title}: the {which} {MOST_VARIABLES} of {} predictors", all.variables.len());
        characteristics::table(study, &mut section.main, &title, &leading);
    }
    characteristics::table(study, section.part(all.variables.len() <= MOST_VARIABLES), title, all);
    if let Some(by_set) = &description.by_set {
        let main = by_set.variables.len() <= MOST_VARIABLES / 2;
        characteristics::table(study, section.part(main), "Case mix of each set", by_set);
    }
    missing(study, &mut section);
    correlations(study, &mut section.supplement);

    if !description.audit.is_empty() {
        section.main.heading("Checks of the data");
        section.main.list(description.audit.iter().map(|f| sentence(&f.to_string())).collect());
    }
    let mut reading = Table::new(["Note"]);
    description.reading.iter().for_each(|note| reading.row(Style::Plain, &note.to_string(), []));
    section.supplement.table("How the file was read", "", reading);
    section
}

pub(super) fn flow(study: &Study, cohort: &CohortSummary) -> Figure {
    let steps = cohort.flow.iter().skip(1).filter(|step| step.removed > 0);
    let steps: Vec<FlowStep> =
        steps.map(|step| FlowStep { reason: &step.label, excluded: step.removed }).collect();
    let sets = cohort.sets.iter();
    let sets: Vec<String> =
        sets.map(|set| format!("{}: {}", set.name, study.size(set.rows, set.events))).collect();
    figure::flow(cohort.flow.first().map_or(cohort.rows, |step| step.remaining), &steps, &sets)
}

fn missing(study: &Study, section: &mut Section) {
    let variables = &study.description.by_outcome.variables;
    let mut bars: Vec<Series<f64>> = (variables.iter().filter(|v| v.overall.missing > 0))
        .map(|Characteristic { name, overall, .. }| Series {
            name: study.label(name),
            colour: Colour::GREY,
            data: overall.missing as f64 / (overall.missing + overall.present) as f64,
        })
        .collect();
    bars.sort_by(|a, b| b.data.total_cmp(&a.data));
    let Some(worst) = bars.first() else {
        return section.main.paragraph("No predictor has missing values.");
    };
    let among = format!("{} of {}", bars.len(), counted(variables.len(), "predictor"));
    let worst = format!("{} ({})", worst.name, percent(worst.data));
    section.main.paragraph(format!("Values are missing in {among}, most often in {worst}."));
    let cut = bars.len() > MOST_VARIABLES;
    let note =
        if cut { format!("The {MOST_VARIABLES} with most are shown.") } else { String::new() };
    bars.truncate(MOST_VARIABLES);
    section.supplement.figure("Missing values", note, [figure::bars(&bars, "Missing", true)]);
}

fn correlations(study: &Study, blocks: &mut Blocks) {
    if let Some(matrix) = &study.description.correlations {
        let mut note = format!(
            "Spearman's coefficients in the development data, for up to {MOST_CORRELATED} of the \
             final model's predictors. Grey: not defined."
        );
        if !matrix.left_out.is_empty() {
            note += &format!(
                " Left out for having unordered levels: {}.",
                study.labels(&matrix.left_out)
            );
        }
        blocks.figure("Correlations", note, [correlation_map(study, matrix)]);
    }
    if let Some(collinearity) = &study.description.collinearity {
        let mut table = Table::new(["Predictor", "GVIF", "df", "GVIF^(1/(2 df))"]);
        for row in &collinearity.predictors {
            let cells = [fixed(row.gvif, 2), count(row.df), fixed(row.adjusted, 2)];
            table.row(Style::Plain, study.label(&row.name), cells);
        }
        let note = format!(
            "GVIF: generalised variance inflation factor, which is the usual one where df is 1. \
             From {} complete rows; {} with a missing value were left out.",
            count(collinearity.rows),
            count(collinearity.left_out)
        );
        blocks.table("Collinearity", note, table);
    } else if let Some(development) = &study.development {
        let reason = match development.predictors.len() {
            ..=1 => return,
            2..=MOST_CORRELATED => "a logistic regression cannot be fitted to the rows that have \
                every predictor. They may be too few, or among them a predictor may be constant, \
                be determined by the others or separate the outcomes"
                .into(),
            _ => format!("the final model has more than {MOST_CORRELATED} predictors"),
        };
        blocks.paragraph(format!("Variance inflation factors are not given, because {reason}."));
    }
}

pub(super) fn correlation_map(study: &Study, matrix: &CorrelationMatrix) -> Figure {
    let names: Vec<&str> = matrix.names.iter().map(|name| study.label(name)).collect();
    figure::correlation_map(&names, |i, j| matrix.values[i][j].unwrap_or(f64::NAN))
}
