//! What each marker adds to the model.

use cp_data::Output;
use cp_metrics::Metric::Auc;
use cp_study::{AddedValue, Evaluation, Extension, MarkerTerm, SetKind};

use super::comparison::{self, METRICS, READING};
use super::net_benefit::{self, LEFT_OUT};
use super::study::Study;
use super::tables::{self, INTERVALS};
use crate::document::{Blocks, Section, Style, Table};
use crate::number::{count, difference, interval, ratio, short};

const TITLE: &str = "Added value";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for (position, set) in
        study.evaluations.iter().filter(|set| !set.markers.is_empty()).enumerate()
    {
        if position == 0 {
            section.main.paragraph(method(study));
        }
        overview(study, &mut section.main, set);
        for (added, extension) in extensions(set) {
            // Of several markers, the main text shows all together.
            let is_last = set.markers.last().is_some_and(|last| last.markers == added.markers);
            details(study, section.part(is_last), set, (added, extension));
        }
    }
    section
}

/// A sentence on each marker in the primary set.
pub(super) fn findings(study: &Study) -> Vec<String> {
    let finding = |(added, found): (&AddedValue, &Extension)| {
        let test = found.test.as_ref().map(comparison::test);
        format!(
            "Adding {} changed the cross-validated AUC by {}{}.",
            study.labels(&added.markers),
            difference(comparison::gain(&found.comparison, Auc)),
            test.map_or(String::new(), |test| format!("; likelihood-ratio {test}"))
        )
    };
    study.evaluations.iter().take(1).flat_map(extensions).map(finding).collect()
}

fn extensions(set: &Evaluation) -> impl Iterator<Item = (&AddedValue, &Extension)> {
    set.markers.iter().filter_map(|added| Some((added, added.extension.as_ref()?)))
}

fn method(study: &Study) -> String {
    let mut text = String::from(
        "The outcome was regressed on the log-odds of the model's risk, with and without each \
         marker. Both regressions recalibrate the model, so the marker gets no credit for that, and \
         the model's own predictors were not fitted again. A number entered as a straight line. \
         The two regressions were compared by their likelihood ratio, and by cross-validation on \
         the same folds.",
    );
    if study.cohort.patients < study.cohort.rows {
        text += " Since patients recur, odds ratios have sandwich intervals by patient, and the \
                 likelihood ratio has Rao and Scott's correction.";
    }
    if matches!(study.primary.kind, SetKind::Apparent | SetKind::Bootstrap) {
        text += " The model was fitted on these patients, which leaves a marker less to add than it \
                 would have in new ones.";
    }
    text
}

fn overview(study: &Study, blocks: &mut Blocks, set: &Evaluation) {
    let mut table = Table::new(["Marker"].into_iter().chain(METRICS.map(|metric| metric.label())));
    let mut notes = Vec::new();
    for added in &set.markers {
        let name = study.labels(&added.markers);
        let Some(Extension { comparison: found, test, .. }) = &added.extension else {
            blocks.paragraph(format!(
                "{}: {name} could not be judged, because under {} patients with a value have the \
                 rarer outcome.",
                set.name,
                AddedValue::FEWEST_EVENTS
            ));
            continue;
        };
        table.row(Style::Bold, &name, []);
        for (label, model) in [("Without", &found.models[1]), ("With", &found.models[0])] {
            let cell = |metric| {
                interval(
                    model.metrics.get(&metric).copied().unwrap_or_default(),
                    tables::decimals(metric),
                )
            };
            table.row(Style::Indented, label, METRICS.map(cell));
        }
        table.row(Style::Indented, "Paired difference", comparison::gains(found));
        let mut note = format!("{name}: {}", study.size(found.rows, found.events));
        if added.left_out > 0 {
            note += &format!(", leaving out {} without a value", count(added.left_out));
        }
        notes.push(match test {
            Some(test) => format!("{note}; likelihood-ratio {}.", comparison::test(test)),
            None => format!("{note}; the model's predictions determine it, so there is no test."),
        });
    }
    let note = format!("{} Figures are cross-validated. {READING} {INTERVALS}", notes.join(" "));
    blocks.table(format!("{}: added value of each marker", set.name), note, table);
}

fn details(
    study: &Study,
    blocks: &mut Blocks,
    set: &Evaluation,
    (added, found): (&AddedValue, &Extension),
) {
    let name = study.labels(&added.markers);
    let title = |what: &str| format!("{}: {what} {name}", set.name);
    blocks.table(
        title("the model with"),
        "Odds ratios are per unit of a number, and have Wald intervals. A dash marks a term that \
         cannot be estimated.",
        coefficients(study, set, found),
    );
    blocks.table(
        title("net benefit with and without"),
        format!("Cross-validated. {INTERVALS} {LEFT_OUT}"),
        comparison::net_benefits(set, &found.comparison, ["With", "Without"]),
    );
    let names = ["With", "Without"].map(|word| format!("{word} {name}"));
    let curves = comparison::curves(&found.comparison, [&names[0], &names[1]]);
    blocks.figure(
        title("decision curves with and without"),
        "From the pooled folds of the first repeat.",
        net_benefit::curves(study, &curves, false),
    );
}

fn coefficients(study: &Study, set: &Evaluation, found: &Extension) -> Table {
    let mut table = Table::new(["Term", "Coefficient", "Odds ratio (95% CI)"]);
    let number = |value: cp_stats::Estimate| short(value.estimate.unwrap_or(f64::NAN));
    table.row(Style::Plain, "Intercept", [number(found.intercept)]);
    let model = match set.all.headline().output {
        Output::Risk => "Log-odds of the model's risk",
        _ => "The model's score",
    };
    let term = |MarkerTerm { marker, contrast, coefficient, .. }: &MarkerTerm| match contrast {
        Some([level, reference]) => {
            (format!("{}: {level} vs {reference}", study.label(marker)), *coefficient)
        }
        None => (study.label_and_unit(marker), *coefficient),
    };
    for (label, value) in
        [(model.into(), found.slope)].into_iter().chain(found.terms.iter().map(term))
    {
        table.row(Style::Plain, &label, [number(value), ratio(value.map(f64::exp))]);
    }
    table
}
