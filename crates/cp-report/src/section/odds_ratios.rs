//! Odds ratios, which describe the cohort and predict nothing.

use cp_stats::{Estimate, Interval, OddsRatio, OddsRatioTable, Predictor};

use super::study::Study;
use super::words::{listed, sentence};
use super::{characteristics, cohort};
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{self, ForestRow, Series};
use crate::number::{count, p_value, ratio};
use crate::{Colour, Figure};

const TITLE: &str = "Odds ratios";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for analysis in &study.odds_ratios {
        let (name, found) = (&analysis.name, &analysis.cohort);
        section.main.heading(name);
        let steps = found.notes.iter().chain(&analysis.steps).map(|step| sentence(step));
        let start = format!(
            "Logistic regression of {} in {}.",
            study.label(&found.outcome),
            study.size(found.rows, found.events)
        );
        section.main.paragraph([start].into_iter().chain(steps).collect::<Vec<_>>().join(" "));

        let mut models = vec![
            ("Univariable", &analysis.univariable),
            ("Multivariable", &analysis.multivariable),
        ];
        models.extend(analysis.extended.iter().map(|table| ("Extended", table)));
        table(study, &mut section.main, &format!("{name}: odds ratios"), &models);
        for (kind, model) in &models {
            let title = format!("{name}: {} odds ratios", kind.to_lowercase());
            let note =
                "Lines are 95% confidence intervals; an arrow marks one that runs off the axis.";
            section.part(model.adjusted).figure(title, note, [forest(study, model)]);
        }
        if let Some(by_outcome) = &analysis.by_outcome {
            let title = format!("{name}: characteristics by outcome");
            characteristics::table(study, &mut section.supplement, &title, by_outcome);
        }
        if found.rows != study.cohort.rows {
            let flow = cohort::flow(study, found);
            section.supplement.figure(format!("{name}: participant flow"), "", [flow]);
        }
    }
    section
}

fn cell(found: &OddsRatio) -> String {
    if found.reference { "Reference".into() } else { ratio(found.estimate) }
}

/// Named models side by side, with a row for each variable of the first.
pub(super) fn table(
    study: &Study,
    blocks: &mut Blocks,
    title: &str,
    models: &[(&str, &OddsRatioTable)],
) {
    let columns = models.iter().flat_map(|(kind, _)| [format!("{kind} OR (95% CI)"), "p".into()]);
    let mut table = Table::new(["Variable".into(), "Events/n".into()].into_iter().chain(columns));
    for variable in models.iter().take(1).flat_map(|(_, model)| &model.predictors) {
        let fits: Vec<Option<&Predictor>> = (models.iter())
            .map(|(_, model)| model.predictors.iter().find(|fit| fit.name == variable.name))
            .collect();
        let row =
            |events: usize, rows: usize, cells: &dyn Fn(&Predictor) -> Option<[String; 2]>| {
                let cells = fits.iter().flat_map(|fit| fit.and_then(cells).unwrap_or_default());
                let size = format!("{}/{}", count(events), count(rows));
                [size].into_iter().chain(cells).collect::<Vec<_>>()
            };
        let whole = row(variable.events, variable.rows, &|fit| {
            let per_unit = fit.odds_ratios.iter().find(|found| found.level.is_none());
            let p = per_unit.map_or(fit.test.as_ref().map(|test| test.p), |found| found.p);
            Some([per_unit.map(cell).unwrap_or_default(), p_value(p)])
        });
        table.row(Style::Plain, &study.label_and_unit(&variable.name), whole);
        for OddsRatio { level, events, rows, .. } in &variable.odds_ratios {
            let Some(label) = level else { continue };
            let cells = row(*events, *rows, &|fit| {
                let found = fit.odds_ratios.iter().find(|found| found.level == *level)?;
                Some([cell(found), found.p.map(|p| p_value(Some(p))).unwrap_or_default()])
            });
            table.row(Style::Indented, label, cells);
        }
    }
    blocks.table(title, note(study, models), table);
}

fn note(study: &Study, models: &[(&str, &OddsRatioTable)]) -> String {
    let fits = || models.iter().flat_map(|(_, model)| &model.predictors);
    let kinds = [(Interval::Profile, "profile-likelihood"), (Interval::Wald, "Wald")];
    let kinds = kinds.into_iter().filter(|(kind, _)| fits().any(|fit| fit.interval == Some(*kind)));
    let kinds: Vec<&str> = kinds.map(|(_, name)| name).collect();
    let mut notes = vec![
        "OR: odds ratio, per unit of a number. The p-value beside an odds ratio is from the test \
         that its interval inverts, and that of a whole category from a likelihood-ratio test."
            .to_string(),
    ];
    notes.extend((!kinds.is_empty()).then(|| format!("Confidence limits: {}.", listed(&kinds))));
    for (kind, model) in models {
        for fit in model.predictors.iter().take(usize::from(model.adjusted)) {
            let (size, left_out) = (study.size(fit.rows, fit.events), count(fit.left_out));
            notes.push(format!("{kind}: {size}; {left_out} left out for a missing value."));
        }
        let firth: Vec<&String> =
            model.predictors.iter().filter(|fit| fit.firth).map(|fit| &fit.name).collect();
        notes.extend((!firth.is_empty()).then(|| match model.adjusted {
            true => format!("{kind}: Firth's correction was used."),
            false => format!("{kind}: Firth's correction was used for {}.", study.labels(firth)),
        }));
        let mut seen = Vec::new();
        for (fit, note) in model.predictors.iter().filter_map(|fit| Some((fit, fit.note.as_ref()?)))
        {
            if !seen.contains(&note) {
                notes.push(sentence(&format!("{kind}, {}: {note}", study.label(&fit.name))));
            }
            seen.extend(model.adjusted.then_some(note));
        }
    }
    notes.join(" ")
}

fn forest(study: &Study, model: &OddsRatioTable) -> Figure {
    let mut lines: Vec<(String, Estimate, String)> = Vec::new();
    for variable in &model.predictors {
        let reference = variable.odds_ratios.iter().find(|found| found.reference);
        let reference = reference.and_then(|found| found.level.as_deref()).unwrap_or_default();
        for found in variable.odds_ratios.iter().filter(|found| !found.reference) {
            let label = match &found.level {
                Some(level) => format!("{}: {level} vs {reference}", study.label(&variable.name)),
                None => study.label_and_unit(&variable.name),
            };
            lines.push((label, found.estimate, cell(found)));
        }
    }
    let rows: Vec<Series<ForestRow>> = (lines.iter())
        .map(|(name, value, note)| Series {
            name,
            colour: Colour::INK,
            data: ForestRow { value: *value, note },
        })
        .collect();
    figure::forest_plot(&rows, "Odds ratio (95% CI)", Some(1.0), true)
}
