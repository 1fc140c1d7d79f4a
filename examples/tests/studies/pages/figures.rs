//! Our figures of performance, beside a paper's.

use clinpred::metrics::Metric::{self, *};
use clinpred::report::number::{fixed, interval};
use clinpred::study::{Evaluation, Performance, Published, Results, SetKind};

use super::{ours, table};
use crate::{Folder, THE_PAPERS, development};

/// For each set of which the paper prints figures, a table with its rows and ours in turn.
pub fn beside_published(studies: &[Results]) -> String {
    let mut tables = Vec::new();
    for results in studies {
        let published = &results.methods.protocol.report.published;
        for figures in published.chunk_by(|a, b| (&a.variant, &a.set) == (&b.variant, &b.set)) {
            let Published { variant, set, .. } = &figures[0];
            let outcome = Some(&results.cohort.outcome).filter(|_| studies.len() > 1);
            let title = outcome.into_iter().chain(variant).chain([set]).map(String::as_str);
            let title = Vec::from_iter(title).join(". ");
            tables.push(format!("**{title}**\n\n{}", one_set(results, figures)));
        }
    }
    tables.join("\n")
}

fn one_set(results: &Results, figures: &[Published]) -> String {
    let printed = |metric: &Metric| figures.iter().any(|figure| figure.metric == *metric);
    // Calls are never shown without both of their error rates.
    let calls = figures.iter().any(|figure| figure.metric.needs_threshold());
    let shown =
        |m: &Metric| printed(m) || *m == Auc || (calls && [Sensitivity, Specificity].contains(m));
    let metrics: Vec<Metric> = Metric::ALL.into_iter().filter(shown).collect();

    let Published { variant, set, .. } = &figures[0];
    let mut sources = vec![("Ours", results.evaluation(variant.as_deref(), set).unwrap())];
    let theirs = results.evaluation(Some(THE_PAPERS), set).filter(|_| variant.is_none());
    sources.extend(theirs.map(|set| ("Ours, its predictors", set)));

    let (mut rows, mut seen) = (Vec::new(), Vec::new());
    for model in figures.iter().map(|figure| &figure.model) {
        if seen.contains(&model) {
            continue;
        }
        seen.push(model);
        let published = metrics.iter().map(|&metric| {
            let figure = figures.iter().find(|it| it.model == *model && it.metric == metric);
            figure.map(as_printed).unwrap_or_default()
        });
        rows.push([model.clone(), "Published".into()].into_iter().chain(published).collect());
        // The first model is the paper's final one.
        for (source, set) in &sources[..if seen.len() == 1 { sources.len() } else { 1 }] {
            let cells = metrics.iter().map(|&metric| cell(set.all.model(model).unwrap(), metric));
            rows.push([String::new(), source.to_string()].into_iter().chain(cells).collect());
        }
    }
    table(&header(&["Model", "Source"], &metrics), rows)
}

fn as_printed(figure: &Published) -> String {
    match figure.interval {
        Some([lower, upper]) => format!("{:.3} ({lower:.3} to {upper:.3})", figure.value),
        None if figure.value.to_string().len() < 4 => format!("{:.2}", figure.value),
        None => figure.value.to_string(),
    }
}

fn cell(model: &Performance, metric: Metric) -> String {
    let found = model.metric(metric);
    ours(match metric {
        Auc => interval(found, 3),
        _ => fixed(found.estimate.unwrap_or(f64::NAN), 3),
    })
}

fn header<'a>(first: &[&'a str], metrics: &[Metric]) -> Vec<&'a str> {
    first.iter().copied().chain(metrics.iter().map(|metric| metric.label())).collect()
}

/// Each analysis with its name, its number of predictors and its sets.
fn each_analysis(results: &Results) -> Vec<(&str, usize, &[Evaluation])> {
    let main = ("Main", development(results).predictors.len(), &results.evaluations[..]);
    let variants = results.variants.iter();
    let variants =
        variants.map(|it| (&*it.name, it.development.predictors.len(), &it.evaluations[..]));
    [main].into_iter().chain(variants).collect()
}

/// The final model of each analysis, on its first set.
pub fn analyses(studies: &[Results]) -> String {
    let metrics = [Auc, CalibrationIntercept, CalibrationSlope, Sensitivity, Specificity];
    let mut rows = Vec::new();
    for results in studies {
        if studies.len() > 1 {
            rows.push(vec![format!("**{}**", results.cohort.outcome)]);
        }
        for (name, predictors, sets) in each_analysis(results) {
            let cells = metrics.map(|metric| cell(sets[0].all.headline(), metric));
            rows.push(
                [&[name.into(), sets[0].name.clone(), ours(predictors)], &cells[..]].concat(),
            );
        }
    }
    table(&header(&["Analysis", "Set", "Predictors"], &metrics), rows)
}

/// Each model's worst calls, over all seeds, analyses and sets that it had not seen.
pub fn calls(seeds: &[Folder]) -> String {
    let studies = || seeds.iter().flat_map(|folder| &folder.studies);
    let sets = studies().flat_map(each_analysis).flat_map(|(.., sets)| sets);
    let models = sets.filter(|set| set.kind != SetKind::Apparent).flat_map(|set| &set.all.models);
    let mut lowest: Vec<(&str, [f64; 2])> = Vec::new();
    for model in models {
        let rates = [Sensitivity, Specificity].map(|metric| model.metric(metric).estimate.unwrap());
        match lowest.iter_mut().find(|(name, _)| *name == model.name) {
            Some((_, least)) => *least = [0, 1].map(|i| least[i].min(rates[i])),
            None => lowest.push((&model.name, rates)),
        }
    }
    let rows = lowest.into_iter().map(|(name, [sensitivity, specificity])| {
        vec![name.into(), ours(fixed(sensitivity, 2)), ours(fixed(specificity, 2))]
    });
    table(&["Model", "Lowest sensitivity", "Lowest specificity"], rows)
}
