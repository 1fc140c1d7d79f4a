//! The thresholds at which net benefit is drawn and tabulated.

use cp_dca::Dca;

use super::Protocol;

/// The most gaps between the rows of a table, and between the points of a curve.
const TABLE_GAPS: f64 = 8.0;
const CURVE_GAPS: f64 = 100.0;
/// The thresholds that a table may have by default, in hundredths of a percent.
const USUAL: [u16; 21] = [
    1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 1500, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000,
    9500, 9900,
];
/// It has those whose odds are within this factor of the prevalence's.
const REACH: f64 = 4.0;
/// Below this stated prevalence, a curve from 1% to 99% would miss most of what matters.
const RARE: f64 = 0.05;

impl Protocol {
    /// The lowest and highest threshold of its decision curves, unless they run from 1% to 99%.
    pub fn threshold_range(&self) -> Option<[f64; 2]> {
        match (&self.validation.thresholds[..], self.prevalence) {
            (&[low, .., high], _) => Some([low, high]),
            (_, Some(prevalence @ ..RARE)) => Some([0.0, *usual(2.5 * prevalence).last()?]),
            _ => None,
        }
    }

    pub(crate) fn curve_thresholds(&self) -> Vec<f64> {
        let range = self.threshold_range();
        range.map_or_else(|| Dca::default().thresholds, |range| grid(range, CURVE_GAPS))
    }

    pub(crate) fn table_thresholds(&self, prevalence: f64) -> Vec<f64> {
        match self.validation.thresholds[..] {
            [] => usual(prevalence),
            [low, high] => grid([low, high], TABLE_GAPS),
            _ => self.validation.thresholds.clone(),
        }
    }
}

fn usual(prevalence: f64) -> Vec<f64> {
    let is_near = |&risk: &f64| {
        (cp_core::logit(risk) - cp_core::logit(prevalence)).abs() <= REACH.ln() + 1e-9
    };
    USUAL.iter().map(|&parts| f64::from(parts) / 1e4).filter(is_near).collect()
}

/// The two ends and, between them, the multiples of the finest round step that leaves at most so
/// many `gaps`. Dividing makes 0.35 exactly what a user means by it.
fn grid([low, high]: [f64; 2], gaps: f64) -> Vec<f64> {
    let per_unit = (0..9).rev().flat_map(|power| [10.0, 5.0, 2.0].map(|n| n * 10f64.powi(power)));
    let mut per_unit = per_unit.filter(|steps| (high - low) * steps <= gaps + 1e-9);
    let steps = per_unit.next().unwrap_or(1.0);
    let multiples = ((low * steps) as u64..=(high * steps) as u64).map(|n| n as f64 / steps);
    [low].into_iter().chain(multiples.filter(|&at| low < at && at < high)).chain([high]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_round_and_keep_the_ends() {
        assert_eq!(grid([0.05, 0.35], TABLE_GAPS), [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35]);
        assert_eq!(grid([0.003, 0.075], TABLE_GAPS)[..3], [0.003, 0.01, 0.02]);
        assert_eq!(grid([0.0, 0.1], CURVE_GAPS).len(), 101);
        assert_eq!(usual(0.2), [0.1, 0.15, 0.2, 0.3, 0.4, 0.5]);
        assert_eq!(usual(0.004), [0.001, 0.002, 0.005, 0.01][1..]);
    }
}
