//! Round numbers: the multiples of 1, 2 or 5 times a power of ten.

/// The distance between neighbouring round numbers: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy)]
pub struct Step {
    digit: f64,
    power: i32,
}

impl Step {
    /// The greatest power of ten that is at most `size`.
    pub fn power_within(size: f64) -> Step {
        Step { digit: 1.0, power: size.log10().floor().clamp(-300.0, 300.0) as i32 }
    }

    /// The greatest step that is at most `size`.
    pub fn within(size: f64) -> Step {
        let least = Step::power_within(size);
        least.and_finer().find(|step| step.times(1.0) <= size).unwrap_or(least)
    }

    /// The steps from five times this power of ten down, for as many digits as an `f64` has.
    fn and_finer(self) -> impl Iterator<Item = Step> {
        let powers = (self.power - 17..=self.power).rev();
        powers.flat_map(|power| [5.0, 2.0, 1.0].map(|digit| Step { digit, power }))
    }

    /// So many steps. It divides to give 0.3, where multiplying by 0.1 gives 0.30000000000000004.
    pub fn times(self, count: f64) -> f64 {
        let scale = 10f64.powi(self.power.abs());
        0.0 + if self.power < 0 { count * self.digit / scale } else { count * self.digit * scale }
    }

    /// The multiple nearest to `x`.
    pub fn nearest(self, x: f64) -> f64 {
        self.times((x / self.times(1.0)).round())
    }

    /// The greatest multiple below `x`.
    pub fn below(self, x: f64) -> f64 {
        let count = (x / self.times(1.0)).round();
        self.times(if self.times(count) < x { count } else { count - 1.0 })
    }
}

/// `x`, rounded as coarsely as still leaves it from `low` to `high`, by a step no wider than that.
pub(super) fn roundest(x: f64, [low, high]: [f64; 2]) -> f64 {
    let coarsest = Step::power_within((high - low).min(x.abs()));
    let steps = coarsest.and_finer().filter(|step| step.times(1.0) <= high - low);
    let mut candidates = steps.map(|step| step.nearest(x));
    candidates.find(|candidate| (low..=high).contains(candidate)).unwrap_or(x)
}
