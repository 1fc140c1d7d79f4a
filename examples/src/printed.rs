//! A paper's tables of results, as `Published` figures.

use clinpred::metrics::Metric;
use clinpred::study::Published;

/// A table for one set: a row for each model and a column for each metric.
pub(crate) fn table<const N: usize>(
    set: &str,
    metrics: [Metric; N],
    rows: &[(&str, [f64; N])],
) -> Vec<Published> {
    let cells = rows.iter().flat_map(|&(model, values)| {
        metrics
            .into_iter()
            .zip(values)
            .map(move |(metric, value)| figure(set, model, metric, value))
    });
    cells.collect()
}

/// Each model's AUC on one set, with its lower and upper limit.
pub(crate) fn aucs(set: &str, rows: &[(&str, [f64; 3])]) -> Vec<Published> {
    let auc = |&(model, [value, lower, upper]): &(&str, [f64; 3])| Published {
        interval: Some([lower, upper]),
        ..figure(set, model, Metric::Auc, value)
    };
    rows.iter().map(auc).collect()
}

/// The figures, as those of a sensitivity analysis.
pub(crate) fn of_variant(name: &str, tables: &[Vec<Published>]) -> Vec<Published> {
    let figures = tables.concat().into_iter();
    figures.map(|figure| Published { variant: Some(name.into()), ..figure }).collect()
}

fn figure(set: &str, model: &str, metric: Metric, value: f64) -> Published {
    Published { variant: None, set: set.into(), model: model.into(), metric, value, interval: None }
}
