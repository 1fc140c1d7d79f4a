//! Figures with a row for each variable or model.

use cp_stats::Estimate;

use super::Series;
use crate::draw::{Anchor, Axis, Key, Pen, Rows, Text};
use crate::{Colour, Figure, number};

/// A bar for each value, such as importances or selection frequencies. `shares` are written as
/// percentages.
pub fn bars(values: &[Series<f64>], axis_title: &str, shares: bool) -> Figure {
    let axis = Axis::around(axis_title, values.iter().map(|bar| bar.data).chain([0.0]));
    let decimals = (2.0 - axis.high.max(-axis.low).log10().floor()).clamp(0.0, 8.0) as usize;
    let axis = if shares { axis.in_percent() } else { axis };
    let mut rows = Rows::new(values.iter().map(|bar| bar.name), axis, 22.0);
    for (row, bar) in values.iter().enumerate() {
        let (zero, end, y) = (rows.x(0.0), rows.x(bar.data), rows.y(row));
        rows.canvas.rectangle((zero, y - 7.5), (end, y + 7.5), bar.colour);
        let value =
            if shares { number::percent(bar.data) } else { number::fixed(bar.data, decimals) };
        rows.canvas.text((end.max(zero) + 5.0, y), Anchor::Start, &Text::new(&value));
    }
    rows.upright(0.0, Pen::AXIS);
    rows.canvas.finish(axis_title)
}

/// A bar for each model's value of one metric, with a line through its interval.
pub fn comparison_bars(models: &[Series<Estimate>], metric: &str) -> Figure {
    let values = models.iter().flat_map(|model| parts(model.data)).chain([0.0]);
    let mut rows = Rows::new(models.iter().map(|m| m.name), Axis::around(metric, values), 24.0);
    for (row, model) in models.iter().enumerate() {
        let ([estimate, lower, upper], y) = (parts(model.data), rows.y(row));
        let colour = if model.colour == Colour::INK { Colour::GREY } else { model.colour };
        rows.canvas.rectangle((rows.x(0.0), y - 8.0), (rows.x(estimate), y + 8.0), colour);
        rows.canvas.line(&[(rows.x(lower), y), (rows.x(upper), y)], Pen::solid(Colour::INK, 1.5));
        rows.note(row, &Text::new(&number::fixed(estimate, 3)));
    }
    rows.upright(0.0, Pen::AXIS);
    rows.canvas.finish(metric)
}

/// The estimate and its limits, with NaN for what is absent.
fn parts(value: Estimate) -> [f64; 3] {
    [value.estimate, value.lower, value.upper].map(|part| part.unwrap_or(f64::NAN))
}

/// One line of a [`forest_plot`].
#[derive(Clone, Copy, Debug)]
pub struct ForestRow<'a> {
    /// The estimate and its interval, of which any part may be absent.
    pub value: Estimate,
    /// The text on the right, such as the numbers themselves.
    pub note: &'a str,
}

/// Estimates with their intervals and a line at `reference`. `ratios` get a log scale, on which
/// an arrow marks an interval that runs beyond 1/100 or 100.
pub fn forest_plot(
    lines: &[Series<ForestRow>],
    axis_title: &str,
    reference: Option<f64>,
    ratios: bool,
) -> Figure {
    let values = lines.iter().flat_map(|line| parts(line.data.value)).chain(reference);
    let axis = match ratios {
        true => Axis::log_around(axis_title, values.map(|ratio| ratio.clamp(0.01, 100.0))),
        false => Axis::around(axis_title, values),
    };
    let mut rows = Rows::new(lines.iter().map(|line| line.name), axis, 24.0);
    if let Some(reference) = reference {
        rows.upright(reference, Pen::GUIDE);
    }
    for (row, Series { colour, data, .. }) in lines.iter().enumerate() {
        let ([estimate, lower, upper], y) = (parts(data.value), rows.y(row));
        rows.canvas.line(&[(rows.x(lower), y), (rows.x(upper), y)], Pen::solid(*colour, 1.8));
        for (beyond, x, back) in
            [(lower < rows.axis.low, 0.0, 7.0), (upper > rows.axis.high, Rows::WIDTH, -7.0)]
        {
            if beyond {
                let arrowhead = [(x, y), (x + back, y - 4.0), (x + back, y + 4.0)];
                rows.canvas.polygon(&arrowhead, *colour, 1.0);
            }
        }
        if (rows.axis.low..=rows.axis.high).contains(&estimate) {
            let x = rows.x(estimate);
            rows.canvas.rectangle((x - 4.0, y - 4.0), (x + 4.0, y + 4.0), *colour);
        }
        rows.note(row, &Text::new(data.note));
    }
    rows.canvas.finish(axis_title)
}

/// One box of a [`box_plot`].
#[derive(Clone, Copy, Debug)]
pub struct BoxRow<'a> {
    /// The minimum, the three quartiles and the maximum.
    pub quartiles: [f64; 5],
    /// What its colour means, for the legend.
    pub group: &'a str,
}

/// A box with whiskers to the extremes for each variable, as Boruta's importances are shown.
pub fn box_plot(boxes: &[Series<BoxRow>], axis_title: &str) -> Figure {
    let axis = Axis::around(axis_title, boxes.iter().flat_map(|row| row.data.quartiles));
    let mut rows = Rows::new(boxes.iter().map(|row| row.name), axis, 20.0);
    let mut legend: Vec<(Key, String)> = Vec::new();
    for (row, Series { colour, data, .. }) in boxes.iter().enumerate() {
        let ([least, lower, median, upper, most], y) =
            (data.quartiles.map(|q| rows.x(q)), rows.y(row));
        rows.canvas.line(&[(least, y), (most, y)], Pen::solid(*colour, 1.2));
        rows.canvas.rectangle((lower, y - 6.0), (upper, y + 6.0), *colour);
        rows.canvas.line(&[(median, y - 6.0), (median, y + 6.0)], Pen::solid(Colour::INK, 1.5));
        if legend.iter().all(|(_, group)| group != data.group) {
            legend.push((Key::Block(*colour), data.group.into()));
        }
    }
    rows.canvas.legend(&legend, Rows::WIDTH);
    rows.canvas.finish(axis_title)
}
