//! The main analysis against each variant, on the same patients and folds.

use cp_study::{Comparison, Evaluation, VariantResults};

use super::comparison::{self, METRICS, READING};
use super::net_benefit::{self, LEFT_OUT, share};
use super::study::Study;
use super::tables::INTERVALS;
use super::words::listed;
use crate::Colour;
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::Series;
use crate::number::{interval, p_value};

pub(super) fn write(study: &Study, section: &mut Section) {
    differences(study, &mut section.main);
    let unpaired = study.variants.iter().filter(|variant| variant.comparisons.is_empty());
    let unpaired: Vec<String> = unpaired.map(|v| format!("\u{201c}{}\u{201d}", v.name)).collect();
    if !unpaired.is_empty() {
        section.main.paragraph(format!(
            "There is no paired difference for {}, where the patients, outcome, folds or prevalence \
             are not those of the main analysis.",
            listed(&unpaired)
        ));
    }
    for (position, set) in study.unseen_sets().enumerate() {
        let in_set = study.variants.iter().flat_map(|variant| &variant.comparisons);
        let pairs: Vec<&Comparison> = in_set.filter(|c| c.0 == set.name).map(|c| &c.1).collect();
        decisions(study, section.part(position == 0), set, &pairs);
    }
}

fn differences(study: &Study, blocks: &mut Blocks) {
    let columns = METRICS.map(|metric| metric.label());
    let mut table = Table::new(["Compared with"].into_iter().chain(columns).chain(["DeLong's p"]));
    let mut tests = String::new();
    for VariantResults { name, comparisons, likelihood_ratio, .. } in &study.variants {
        if !comparisons.is_empty() {
            table.row(Style::Bold, name, []);
        }
        for (set, found) in comparisons {
            let p = found.delong_p.map(|p| p_value(Some(p)));
            table.row(Style::Indented, set, comparison::gains(found).into_iter().chain(p));
        }
        if let Some(test) = likelihood_ratio {
            tests += &format!(
                "The final models of the main analysis and of \u{201c}{name}\u{201d} are nested: \
                 likelihood-ratio {}. ",
                comparison::test(test)
            );
        }
    }
    let note = format!(
        "The main analysis minus each other, on the same patients and folds. Judge a change by \
         these, and not by whether two analyses' own intervals overlap. {READING} {INTERVALS}"
    );
    blocks.table("Paired differences between analyses", note, table.without_blank_columns());
    blocks.paragraph(tests.trim_end());
}

fn decisions(study: &Study, blocks: &mut Blocks, set: &Evaluation, pairs: &[&Comparison]) {
    let mut table =
        Table::new(["Analysis and threshold", "Main analysis", "This analysis", "Difference"]);
    let decimals = net_benefit::decimals(set);
    for pair in pairs.iter().filter(|pair| !pair.net_benefit.is_empty()) {
        table.row(Style::Bold, &pair.models[1].name, []);
        for row in &pair.net_benefit {
            let [main, variant] = row.models.map(|model| interval(model, decimals));
            let cells = [main, variant, interval(row.difference, decimals + 1)];
            table.row(Style::Indented, &share(row.threshold), cells);
        }
    }
    let note = format!(
        "The difference is the main analysis minus the other. Under cross-validation these are means \
         over the repeats. {INTERVALS} {LEFT_OUT}"
    );
    blocks.table(format!("{}: net benefit in each analysis", set.name), note, table);

    let main = pairs.first().map(|pair| (&pair.models[0], Colour::INK));
    let others = pairs.iter().enumerate().map(|(at, pair)| (&pair.models[1], Colour::series(at)));
    let curves = main.into_iter().chain(others).filter_map(|(model, colour)| {
        Some(Series { name: &model.name, colour, data: model.decision.as_ref()? })
    });
    blocks.figure(
        format!("{}: decision curves of each analysis", set.name),
        "Under cross-validation, from the pooled folds of the first repeat.",
        net_benefit::curves(study, &curves.collect::<Vec<_>>(), false),
    );
}
