//! Curves over all thresholds.

use cp_dca::{DecisionCurve, DecisionPoint};
use cp_metrics::{PrecisionRecallCurve, RocCurve};
use cp_stats::Estimate;

use super::Series;
use crate::draw::{Axis, Key, Pen, Plot, Point};
use crate::{Colour, Figure};

/// ROC curves, over the diagonal of chance.
pub fn roc(models: &[Series<&RocCurve>]) -> Figure {
    let x = Axis::unit("1 \u{2212} specificity");
    let mut plot = Plot::new(x, Axis::unit("Sensitivity"), Plot::SQUARE);
    plot.line(&[(0.0, 0.0), (1.0, 1.0)], Pen::GUIDE);
    for model in models {
        let points = model.data.points.iter().map(|p| (1.0 - p.specificity, p.sensitivity));
        plot.series(model.name, model.colour, points);
    }
    plot.finish("ROC curves")
}

/// Precision-recall curves as steps, over the `prevalence`, which is the precision of chance.
pub fn precision_recall(models: &[Series<&PrecisionRecallCurve>], prevalence: f64) -> Figure {
    let x = Axis::unit("Recall (sensitivity)");
    let mut plot = Plot::new(x, Axis::unit("Precision (PPV)"), Plot::SQUARE);
    plot.line(&[(0.0, prevalence), (1.0, prevalence)], Pen::GUIDE);
    for model in models {
        let points = &model.data.points;
        let starts = [0.0].into_iter().chain(points.iter().map(|point| point.recall));
        let steps = points.iter().zip(starts);
        let steps = steps.flat_map(|(p, start)| [(start, p.precision), (p.recall, p.precision)]);
        plot.series(model.name, model.colour, steps);
    }
    plot.finish("Precision-recall curves")
}

/// Net benefit beside that of treating all and none, with a band where a curve has one. If
/// `standardised`, it is divided by the prevalence. Thresholds end where no model has any left.
pub fn decision_curve(models: &[Series<&DecisionCurve>], standardised: bool) -> Figure {
    let prevalence = models.first().map_or(1.0, |model| model.data.prevalence).max(1e-6);
    let points = models.iter().flat_map(|model| &model.data.points);
    let useful = points.filter(|point| point.net_benefit.estimate > Some(0.02 * prevalence));
    let last = useful.fold(0.0, |last, point| point.threshold.max(last));
    decision_curve_between(
        models,
        standardised,
        [0.0, ((last * 10.0 + 0.5).ceil() / 10.0).min(1.0)],
    )
}

/// [Decision curves](decision_curve) over the thresholds from `start` to `end`.
pub fn decision_curve_between(
    models: &[Series<&DecisionCurve>],
    standardised: bool,
    [start, end]: [f64; 2],
) -> Figure {
    let value = |p: &DecisionPoint| if standardised { p.standardised } else { p.net_benefit };
    let height = |p: &DecisionPoint| value(p).estimate.unwrap_or(f64::NAN);
    let prevalence = models.first().map_or(1.0, |model| model.data.prevalence).max(1e-6);
    let (title, top) = match standardised {
        true => ("Standardised net benefit", 1.0),
        false => ("Net benefit", prevalence),
    };
    let shown = |curve: &DecisionCurve| -> Vec<DecisionPoint> {
        curve.points.iter().filter(|p| (start..=end).contains(&p.threshold)).copied().collect()
    };
    // Only at a threshold of 0 is net benefit sure to reach the prevalence.
    let points = models.iter().flat_map(|model| shown(model.data));
    let highest =
        points.filter_map(|p| value(&p).upper.or(value(&p).estimate)).fold(0.1 * top, f64::max);
    let reach = if start == 0.0 { top } else { (1.1 * highest).min(top) };
    let y = Axis::between(title, -0.15 * reach, 1.05 * reach);
    let mut plot =
        Plot::new(Axis::between("Threshold risk", start, end).in_percent(), y, Plot::WIDE);

    for model in models {
        let limits: Vec<(f64, Estimate)> =
            shown(model.data).iter().map(|p| (p.threshold, value(p))).collect();
        plot.band(limits, model.colour);
    }
    // A curve may lack thresholds, and a straight line across the gap would not do for this one.
    let treat_all =
        |at: f64| (at, (prevalence - (1.0 - prevalence) * at / (1.0 - at)) * top / prevalence);
    let thresholds = (0..=100).map(|step| start + (end - start) * f64::from(step) / 100.0);
    let all: Vec<Point> = thresholds.filter(|&at| at < 1.0).map(treat_all).collect();
    let guides = [
        ("Treat all", all, Pen::solid(Colour::GREY, 1.2)),
        ("Treat none", vec![(start, 0.0), (end, 0.0)], Pen::GUIDE),
    ];
    guides.iter().for_each(|(_, points, pen)| plot.line(points, *pen));
    for model in models {
        let points = shown(model.data);
        plot.series(model.name, model.colour, points.iter().map(|p| (p.threshold, height(p))));
    }
    guides.iter().for_each(|(name, _, pen)| plot.key(Key::Line(*pen), name));
    plot.finish("Decision curves")
}
