//! Tables and figures of paired comparisons, which several sections show.

use cp_metrics::Metric::{self, *};
use cp_stats::{Estimate, Test};
use cp_study::{Comparison, Evaluation};

use super::net_benefit::{self, share};
use crate::Colour;
use crate::document::{Style, Table};
use crate::figure::Series;
use crate::number::{difference, fixed, interval, p_value};

pub(super) const METRICS: [Metric; 3] = [Auc, Brier, LogLoss];
pub(super) const READING: &str = "A gain is a positive difference in AUC or net benefit, and a \
    negative one in Brier score or log loss.";

/// The paired difference in one metric, absent if it does not apply.
pub(super) fn gain(comparison: &Comparison, metric: Metric) -> Estimate {
    comparison.differences.get(&metric).copied().unwrap_or_default()
}

/// A likelihood-ratio test, as `12.3 on 2 df, p = 0.002`.
pub(super) fn test(test: &Test) -> String {
    let [statistic, df] = [test.statistic, test.df].map(|x| x.unwrap_or(f64::NAN));
    let p = p_value(Some(test.p));
    let p = if p.starts_with(['<', '>']) {
        format!("{}\u{a0}{}", &p[..1], &p[1..])
    } else {
        format!("=\u{a0}{p}")
    };
    format!("\u{3c7}\u{b2} {} on {} df, p\u{a0}{p}", fixed(statistic, 1), fixed(df, 0))
}

/// Both models' net benefit at each threshold, and the difference.
pub(super) fn net_benefits(set: &Evaluation, comparison: &Comparison, names: [&str; 2]) -> Table {
    let mut table = Table::new(["Threshold", names[1], names[0], "Difference"]);
    let decimals = net_benefit::decimals(set);
    for row in &comparison.net_benefit {
        let [first, second] = row.models.map(|model| interval(model, decimals));
        let cells = [second, first, interval(row.difference, decimals + 1)];
        table.row(Style::Plain, &share(row.threshold), cells);
    }
    table
}

/// The second model's decision curve, and over it the first's.
pub(super) fn curves<'a>(
    comparison: &'a Comparison,
    names: [&'a str; 2],
) -> Vec<Series<'a, &'a cp_dca::DecisionCurve>> {
    let series = |(model, colour): (usize, Colour)| {
        Some(Series {
            name: names[model],
            colour,
            data: comparison.models[model].decision.as_ref()?,
        })
    };
    [(1, Colour::BLUE), (0, Colour::RED)].into_iter().filter_map(series).collect()
}

/// The paired differences in the [`METRICS`].
pub(super) fn gains(comparison: &Comparison) -> [String; 3] {
    METRICS.map(|metric| difference(gain(comparison, metric)))
}
