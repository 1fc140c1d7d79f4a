//! SHAP values across a cohort.

use cp_data::{Column, Values};

use crate::draw::{Axis, Key, Pen, Plot, Point, Rows, jitter, sample};
use crate::{Colour, Figure};

/// The number of colours from a low value to a high one.
const SHADES: usize = 9;
/// The most levels on a dependence plot's axis.
const MOST_LEVELS: usize = 15;

/// One variable's values and SHAP values, a pair for each patient.
#[derive(Clone, Copy, Debug)]
pub struct ShapVariable<'a> {
    /// Its label.
    pub name: &'a str,
    /// Its values, in their own units.
    pub values: &'a Column,
    /// Its contributions.
    pub shap: &'a [f64],
}

/// A row for each variable and a dot for each patient, coloured by the rank of the variable's
/// value. `scale` names what the contributions add up to, such as "log-odds".
pub fn beeswarm(variables: &[ShapVariable], scale: &str) -> Figure {
    const HEIGHT: f64 = 30.0;
    let drawn = |variable: &ShapVariable| sample(variable.shap.len());
    let values = variables.iter().flat_map(|v| drawn(v).map(|row| v.shap[row]));
    let axis = Axis::around(&format!("SHAP value ({scale})"), values.chain([0.0]));
    let label = |variable: &ShapVariable| match variable.values.categories().map(|all| all.levels())
    {
        Ok([_, high]) => format!("{} (high:\u{a0}{high})", variable.name),
        _ => variable.name.into(),
    };
    let labels: Vec<String> = variables.iter().map(label).collect();
    let mut rows = Rows::new(labels.iter().map(String::as_str), axis, HEIGHT);
    rows.upright(0.0, Pen::solid(Colour::GREY, 1.0));
    let mut legend = Vec::new();
    for (row, variable) in variables.iter().enumerate() {
        let xs: Vec<f64> = drawn(variable).map(|patient| rows.x(variable.shap[patient])).collect();
        let shades = shades(variable.values);
        let shade = |patient: usize| shades.as_ref().and_then(|shades| *shades.get(patient)?);
        let dots: Vec<(Option<usize>, Point)> = (drawn(variable).zip(&xs).zip(swarm(&xs)))
            .map(|((patient, &x), offset)| {
                (shade(patient), (x, rows.y(row) + offset * (HEIGHT / 2.0 - 3.0)))
            })
            .collect();
        for layer in [None].into_iter().chain((0..SHADES).map(Some)) {
            let (colour, meaning) = match layer {
                Some(shade) => (Colour::low_to_high(shade as f64 / (SHADES - 1) as f64), None),
                None if shades.is_some() => (Colour::PALE, Some("Missing")),
                None => (Colour::series(2), Some("Unordered levels")),
            };
            let layer: Vec<Point> =
                dots.iter().filter(|dot| dot.0 == layer).map(|dot| dot.1).collect();
            if let Some(meaning) =
                meaning.filter(|m| !layer.is_empty() && legend.iter().all(|(_, l)| l != m))
            {
                legend.push((Key::Dot(colour), meaning.to_string()));
            }
            rows.canvas.dots(layer, 1.8, colour, 0.85);
        }
    }
    let height = rows.bottom.clamp(110.0, 200.0);
    let (at, title) = ((Rows::WIDTH + 16.0, 8.0), "Value of the variable");
    rows.canvas.colour_bar(at, height, Colour::low_to_high, &["Low", "High"], title);
    rows.canvas.legend(&legend, Rows::WIDTH + 40.0);
    rows.canvas.finish("SHAP beeswarm")
}

/// One variable's contribution against its value, coloured by `outcome` unless that is empty.
/// Patients with no value are in a column of their own.
pub fn dependence(variable: &ShapVariable, outcome: &[bool], scale: &str) -> Figure {
    let (axis, xs) = dependence_axis(variable);
    let patients = || sample(xs.len().min(variable.shap.len()));
    let shap = patients().map(|patient| variable.shap[patient]).chain([0.0]);
    let mut plot =
        Plot::new(axis, Axis::around(&format!("SHAP value ({scale})"), shap), (340.0, 220.0));
    plot.line(&[(plot.x.low, 0.0), (plot.x.high, 0.0)], Pen::GUIDE);
    let layers = [
        (None, Colour::BLUE, None),
        (Some(&false), Colour::BLUE, Some("No event")),
        (Some(&true), Colour::RED, Some("Event")),
    ];
    for (event, colour, label) in layers {
        let patients = patients().filter(|&patient| outcome.get(patient) == event);
        let dots: Vec<Point> = patients.map(|p| (xs[p], variable.shap[p])).collect();
        plot.dots(&dots, 2.2, colour, 0.6);
        if let Some(label) = label.filter(|_| !outcome.is_empty()) {
            plot.key(Key::Dot(colour), label);
        }
    }
    plot.finish(&format!("SHAP dependence of {}", variable.name))
}

/// The horizontal axis, and each patient's place on it.
fn dependence_axis(variable: &ShapVariable) -> (Axis, Vec<f64>) {
    let categories = variable.values.to_categories();
    if let Values::Numeric(numbers) = variable.values.values()
        && categories.levels().len() > 6
    {
        let axis =
            Axis::around(variable.name, sample(numbers.len()).map(|patient| numbers[patient]));
        if variable.values.missing_count() == 0 {
            return (axis, numbers.clone());
        }
        let span = axis.high - axis.low;
        let aside = axis.high + 0.2 * span;
        let place = |(patient, &x): (usize, &f64)| {
            if x.is_nan() { aside + 0.08 * span * jitter(patient) } else { x }
        };
        let xs = numbers.iter().enumerate().map(place).collect();
        return (axis.with_place(aside, "Missing"), xs);
    }
    let counts = categories.counts();
    let mut shown: Vec<usize> = (0..counts.len()).filter(|&level| counts[level] > 0).collect();
    shown.sort_by_key(|&level| std::cmp::Reverse(counts[level]));
    let mut labels = vec![None; shown.len().min(MOST_LEVELS)];
    labels.extend((shown.len() > MOST_LEVELS).then_some(Some("Other")));
    labels.extend((variable.values.missing_count() > 0).then_some(Some("Missing")));
    shown.truncate(MOST_LEVELS);
    shown.sort_unstable();
    let slot = |code: Option<usize>| {
        code.map_or(labels.len() - 1, |code| shown.binary_search(&code).unwrap_or(shown.len()))
    };
    let jittered = |(patient, code)| slot(code) as f64 + 0.5 * jitter(patient);
    let xs = categories.codes().enumerate().map(jittered).collect();
    let label = |(i, label): (usize, &Option<&str>)| {
        (i as f64, label.unwrap_or_else(|| &categories.levels()[shown[i]]).into())
    };
    let axis = Axis::between(variable.name, -0.5, labels.len() as f64 - 0.5);
    (axis.with_ticks(labels.iter().enumerate().map(label)), xs)
}

/// Each patient's shade, by the middle rank of their value; none for three or more levels.
fn shades(column: &Column) -> Option<Vec<Option<usize>>> {
    let categories = column.to_categories();
    let counts = categories.counts();
    if column.categories().is_ok() && counts.len() > 2 {
        return None;
    }
    let mut below = 0;
    let ranks: Vec<f64> = (counts.iter())
        .map(|&count| {
            below += count;
            below as f64 - count as f64 / 2.0
        })
        .collect();
    let shade = |code: usize| {
        let share = (ranks[code] - ranks[0]) / (ranks[ranks.len() - 1] - ranks[0]).max(1.0);
        (share * (SHADES - 1) as f64).round() as usize
    };
    Some(categories.codes().map(|code| code.map(shade)).collect())
}

/// Vertical offsets from -1 to 1 that pile up the dots which share a few pixels.
fn swarm(xs: &[f64]) -> Vec<f64> {
    let bin = |x: f64| (x / 3.0) as usize;
    let mut piled = vec![0u32; bin(Rows::WIDTH) + 1];
    let offsets: Vec<f64> = (xs.iter())
        .map(|&x| {
            piled[bin(x)] += 1;
            let place = piled[bin(x)];
            f64::from(place / 2) * if place.is_multiple_of(2) { 1.0 } else { -1.0 }
        })
        .collect();
    // The square root leaves the tails some height beside a tall pile.
    let tallest = f64::from(piled.iter().max().map_or(0, |most| most / 2).max(6));
    let height = |x: f64| f64::from((piled[bin(x)] / 2).max(1));
    xs.iter().zip(offsets).map(|(&x, offset)| offset / (height(x) * tallest).sqrt()).collect()
}
