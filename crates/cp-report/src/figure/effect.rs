//! A regression's risk along one variable.

use cp_data::logit;
use cp_regression::{Effect, Value};
use cp_stats::Estimate;

use crate::draw::{Axis, Key, Pen, Plot, Point};
use crate::number::short;
use crate::{Colour, Figure};

const SIZE: Point = (250.0, 200.0);
/// How far a band may widen the shared axis beyond the estimates, in log-odds.
const MOST_ROOM: f64 = 1.5;
/// The risks that may be marked, in the order in which they claim room.
const RISKS: [f64; 19] = [
    0.5, 0.1, 0.9, 0.01, 0.99, 1e-3, 0.999, 1e-4, 1e-6, 0.05, 0.95, 0.2, 0.8, 0.3, 0.7, 0.02, 5e-3,
    0.4, 0.6,
];

/// The words of one panel.
#[derive(Clone, Debug)]
pub struct EffectLabels {
    /// The title of the horizontal axis.
    pub variable: String,
    /// Each curve's entry in the legend, which is shown if there are several.
    pub curves: Vec<String>,
}

/// A panel for each effect. They share one axis of log-odds, which is labelled with risks.
pub fn effects(effects: &[(&Effect, EffectLabels)]) -> Vec<Figure> {
    let curves = effects.iter().flat_map(|(effect, _)| &effect.curves);
    let risk = risk_axis(&curves.flat_map(|curve| curve.log_odds.clone()).collect::<Vec<_>>());
    effects.iter().map(|(effect, labels)| panel(effect, labels, risk.clone())).collect()
}

fn risk_axis(log_odds: &[Estimate]) -> Axis {
    let estimates = Axis::around("", log_odds.iter().filter_map(|y| y.estimate));
    let all = log_odds.iter().flat_map(|y| [y.estimate, y.lower, y.upper]).flatten();
    let within = all.map(|y| y.clamp(estimates.low - MOST_ROOM, estimates.high + MOST_ROOM));
    let axis = Axis::around("Risk (on a scale of log-odds)", within);
    let mut ticks: Vec<(f64, String)> = Vec::new();
    for risk in RISKS {
        let share = axis.share(logit(risk));
        let has_room = ticks.iter().all(|(y, _)| (axis.share(*y) - share).abs() > 0.09);
        if has_room && (0.0..=1.0).contains(&share) {
            ticks.push((logit(risk), format!("{}%", short(100.0 * risk))));
        }
    }
    if ticks.len() < 2 {
        Axis::between("Log-odds", axis.low, axis.high)
    } else {
        axis.with_ticks(ticks)
    }
}

fn panel(effect: &Effect, labels: &EffectLabels, risk: Axis) -> Figure {
    let place = |(i, value): (usize, &Value)| match value {
        Value::Number(x) if !effect.is_discrete => *x,
        _ => i as f64,
    };
    let places: Vec<f64> = effect.values.iter().enumerate().map(place).collect();
    let (count, curves) = (places.len() as f64, effect.curves.len() as f64);
    let mut plot = if effect.is_discrete {
        let ticks = places.iter().copied().zip(effect.values.iter().map(Value::to_string));
        let axis = Axis::between(&labels.variable, -0.5, count - 0.5).with_ticks(ticks);
        Plot::new(axis, risk, (SIZE.0.max(22.0 * count), SIZE.1))
    } else {
        Plot::new(Axis::around(&labels.variable, places.iter().copied()), risk, SIZE)
    };
    for (index, (curve, name)) in effect.curves.iter().zip(&labels.curves).enumerate() {
        let (colour, points) =
            (Colour::series(index), places.iter().copied().zip(curve.log_odds.clone()));
        let key = if effect.is_discrete {
            let aside = 0.5 * (index as f64 + 0.5) / curves - 0.25;
            plot.estimates(points.map(|(x, y)| (x + aside, y)), colour);
            Key::Dot(colour)
        } else {
            plot.band(points.clone(), colour);
            let line: Vec<Point> = points.filter_map(|(x, y)| Some((x, y.estimate?))).collect();
            plot.line(&line, Pen::series(colour));
            Key::Line(Pen::series(colour))
        };
        if effect.curves.len() > 1 {
            plot.key(key, name);
        }
    }
    plot.finish(&format!("Risk against {}", labels.variable))
}
