//! One patient's SHAP values.

use cp_data::sigmoid;

use crate::draw::{Anchor, Axis, LINE, Pen, Rows, Text};
use crate::{Colour, Figure, number};

/// What one variable adds for one patient.
#[derive(Clone, Debug)]
pub struct Contribution {
    /// The variable with its value, such as `Age = 71 years`.
    pub label: String,
    /// Its SHAP value.
    pub shap: f64,
}

/// How one patient's prediction is made up.
#[derive(Clone, Debug)]
pub struct PatientShap<'a> {
    /// The prediction before any variable is known.
    pub base: f64,
    /// Every variable's contribution, in any order.
    pub contributions: Vec<Contribution>,
    /// What they add up to: "log-odds", "risk" or "score". Only totals are turned into risks.
    pub scale: &'a str,
}

impl PatientShap<'_> {
    /// The largest contributions first, with the rest summed into the last of `most`.
    fn largest(&self, most: usize) -> Vec<Contribution> {
        let mut sorted = self.contributions.clone();
        sorted.sort_by(|a, b| b.shap.abs().total_cmp(&a.shap.abs()));
        if sorted.len() > most {
            let rest = sorted.split_off(most - 1);
            let shap = rest.iter().map(|c| c.shap).sum();
            sorted.push(Contribution { label: format!("{} other variables", rest.len()), shap });
        }
        sorted
    }

    fn total(&self) -> f64 {
        self.base + self.contributions.iter().map(|c| c.shap).sum::<f64>()
    }

    fn describe(&self, total: f64) -> String {
        match self.scale {
            "log-odds" => format!("risk {}", number::percent(sigmoid(total))),
            "risk" => format!("risk {}", number::percent(total)),
            scale => format!("{scale} {}", number::fixed(total, 2)),
        }
    }

    fn signed(&self, shap: f64) -> String {
        let digits = number::fixed(shap, if self.scale == "risk" { 3 } else { 2 });
        if digits.starts_with('\u{2212}') { digits } else { format!("+{digits}") }
    }

    fn axis(&self, values: impl IntoIterator<Item = f64>) -> Axis {
        Axis::around(&format!("Prediction ({})", self.scale), values)
    }
}

fn colour(shap: f64) -> Colour {
    if shap > 0.0 { Colour::RED } else { Colour::BLUE }
}

/// Steps from the baseline at the top to the patient's prediction at the bottom.
pub fn waterfall(patient: &PatientShap) -> Figure {
    waterfall_within(Rows::WIDTHS, patient)
}

/// A [`waterfall`] that fits a phone.
pub fn narrow_waterfall(patient: &PatientShap) -> Figure {
    waterfall_within([155.0, 150.0], patient)
}

fn waterfall_within(widths: [f64; 2], patient: &PatientShap) -> Figure {
    let steps = patient.largest(12);
    let mut totals = vec![patient.base];
    steps.iter().for_each(|step| totals.push(totals[totals.len() - 1] + step.shap));
    let start = format!("Baseline: {}", patient.describe(patient.base));
    let end = format!("This patient: {}", patient.describe(patient.total()));
    let labels = steps.iter().map(|step| step.label.as_str());
    let labels = [start.as_str()].into_iter().chain(labels).chain([end.as_str()]);
    let mut rows = Rows::within(widths, labels, patient.axis(totals.iter().copied()), 26.0);
    for (i, &total) in totals.iter().enumerate() {
        let connector = [(rows.x(total), rows.y(i)), (rows.x(total), rows.y(i + 1))];
        rows.canvas.line(&connector, Pen::solid(Colour::GREY, 1.0));
    }
    for (i, step) in steps.iter().enumerate() {
        let (from, to, y) = (rows.x(totals[i]), rows.x(totals[i + 1]), rows.y(i + 1));
        let neck = to - (to - from).clamp(-6.0, 6.0);
        let arrow = [(from, y - 8.0), (neck, y - 8.0), (to, y), (neck, y + 8.0), (from, y + 8.0)];
        rows.canvas.polygon(&arrow, colour(step.shap), 1.0);
        rows.note(i + 1, &Text::new(&patient.signed(step.shap)).colour(colour(step.shap)));
    }
    for (row, total) in [(0, patient.base), (steps.len() + 1, patient.total())] {
        rows.canvas.dots([(rows.x(total), rows.y(row))], 4.5, Colour::INK, 1.0);
        rows.note(row, &Text::new(&number::fixed(total, 2)).bold());
    }
    rows.canvas.finish("Waterfall plot of one prediction")
}

/// Contributions that push the prediction up from the left and down from the right, numbered
/// and listed below.
pub fn force(patient: &PatientShap) -> Figure {
    let (forces, total) = (patient.largest(8), patient.total());
    let sum =
        |up: bool| forces.iter().map(|c| c.shap).filter(|&shap| (shap > 0.0) == up).sum::<f64>();
    let mut rows =
        Rows::new([""], patient.axis([total - sum(true), total - sum(false), patient.base]), 34.0);
    let (y, mut list) = (rows.y(0), rows.canvas.far_corner().1 + 8.0);
    let mut fronts = [total, total];
    for (i, force) in forces.iter().enumerate() {
        let front = &mut fronts[usize::from(force.shap > 0.0)];
        let (tip, tail) = (rows.x(*front), rows.x(*front - force.shap));
        *front -= force.shap;
        let slant = (tip - tail).clamp(-5.0, 5.0);
        let chevron = [
            (tail - slant, y - 11.0),
            (tip - slant, y - 11.0),
            (tip, y),
            (tip - slant, y + 11.0),
            (tail - slant, y + 11.0),
            (tail, y),
        ];
        rows.canvas.polygon(&chevron, colour(force.shap), 1.0);
        rows.canvas.line(&chevron[1..4], Pen::solid(Colour::WHITE, 1.5));
        let number = Text::new(&(i + 1).to_string()).bold();
        if (tip - tail).abs() > 13.0 {
            let middle = (tip + tail - slant / 2.0) / 2.0;
            rows.canvas.text((middle, y), Anchor::Middle, &number.clone().colour(Colour::WHITE));
        }
        let entry = format!("{} ({})", force.label, patient.signed(force.shap));
        let entry = Text::wrapped(&entry, Rows::WIDTH, 3);
        let coloured = number.colour(colour(force.shap));
        rows.canvas.text((0.0, list + LINE / 2.0), Anchor::Start, &coloured);
        rows.canvas.text((16.0, list + entry.height() / 2.0), Anchor::Start, &entry);
        list += entry.height() + 2.0;
    }
    let (base, here) = (rows.x(patient.base), rows.x(total));
    rows.canvas.line(&[(base, -4.0), (base, rows.bottom)], Pen::GUIDE);
    let baseline = Text::new(&format!("Baseline: {}", patient.describe(patient.base)));
    rows.canvas.text((base, -12.0), Anchor::Middle, &baseline.colour(Colour::GREY));
    rows.canvas.line(&[(here, 0.0), (here, rows.bottom)], Pen::solid(Colour::INK, 2.0));
    let own = Text::new(&format!("This patient: {}", patient.describe(total)));
    rows.canvas.text((here, -30.0), Anchor::Middle, &own.bold());
    rows.canvas.finish("Force plot of one prediction")
}
