//! From normal scores to one outcome group's values.

use crate::ascending;

/// The standard normal's upper quartile.
const QUARTILE: f64 = 0.674_489_750_196_081_7;

#[derive(Clone, Debug)]
pub(super) enum Marginal {
    /// Mean and standard deviation.
    Normal([f64; 2]),
    /// Mean and standard deviation, on the original scale.
    LogNormal([f64; 2]),
    /// Median, lower and upper quartile.
    Quartiles([f64; 3]),
    /// Values and their weights.
    Discrete(Vec<(f64, f64)>),
}

impl Marginal {
    /// What the parameters must be, if they are not.
    pub fn fault(&self) -> Option<&'static str> {
        let finite = |numbers: &[f64]| numbers.iter().all(|x| x.is_finite());
        let (valid, expected) = match self {
            Marginal::Normal(p) => (finite(p) && p[1] >= 0.0, "a mean and a standard deviation"),
            Marginal::LogNormal(p) => {
                (finite(p) && p[0] > 0.0 && p[1] >= 0.0, "a positive mean and a standard deviation")
            }
            Marginal::Quartiles(p) => (
                finite(p) && p[1] <= p[0] && p[0] <= p[2],
                "a median, then a lower and an upper quartile",
            ),
            Marginal::Discrete(values) => (
                values.iter().all(|v| v.1 >= 0.0) && total(values).is_normal(),
                "shares or counts, none negative and not all zero",
            ),
        };
        (!valid).then_some(expected)
    }

    /// Values that rise with the scores.
    pub fn values(&self, scores: &[f64]) -> Vec<f64> {
        let each = |value: &dyn Fn(f64) -> f64| scores.iter().map(|&z| value(z)).collect();
        match *self {
            Marginal::Normal([mean, sd]) => each(&|z| mean + sd * z),
            Marginal::LogNormal([mean, sd]) => {
                let variance = (sd / mean).powi(2).ln_1p();
                each(&|z| mean * (variance.sqrt() * z - variance / 2.0).exp())
            }
            Marginal::Quartiles([median, lower, upper]) => each(&|z| {
                let (quartile, reach) = (if z < 0.0 { lower } else { upper }, z.abs() / QUARTILE);
                match lower > 0.0 {
                    true => median * (quartile / median).powf(reach),
                    false => median + (quartile - median) * reach,
                }
            }),
            Marginal::Discrete(ref choices) => {
                let (mut values, order) = (vec![f64::NAN; scores.len()], ascending(scores));
                let (total, mut so_far, mut start) = (total(choices), 0.0, 0);
                for &(value, weight) in choices {
                    so_far += weight;
                    let end = (so_far / total * scores.len() as f64).round() as usize;
                    order[start..end].iter().for_each(|&i| values[i] = value);
                    start = end;
                }
                values
            }
        }
    }
}

fn total(choices: &[(f64, f64)]) -> f64 {
    choices.iter().map(|choice| choice.1).sum()
}
