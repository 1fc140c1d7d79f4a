//! One simulated column, as a paper summarises it.

mod draw;

use std::ops::RangeInclusive;

use super::marginal::Marginal;
use super::target::{Figure, Target};

/// One column of a [`Simulation`](crate::Simulation). Each constructor takes the summary of the
/// rows `without` the event, then of those `with` it.
#[derive(Clone, Debug)]
pub struct Simulated {
    name: String,
    source: Source,
    levels: Option<Vec<String>>,
    partner: Option<(String, f64)>,
    bounds: [f64; 2],
    decimals: u8,
    /// Shares of cells to overwrite with a code, or with NaN.
    gaps: Vec<(f64, f64)>,
    targets: Vec<Target>,
    per_patient: bool,
    hidden: bool,
}

#[derive(Clone, Debug)]
enum Source {
    ByOutcome([Marginal; 2]),
    Formula(String),
    LastEpisode,
    Event { events: usize, log_odds: String },
}

impl Simulated {
    /// Normal, from `[mean, SD]`. A wider spread with the event makes the risk U-shaped.
    pub fn normal(name: &str, without: [f64; 2], with: [f64; 2]) -> Simulated {
        Simulated::new(name, Source::ByOutcome([without, with].map(Marginal::Normal)))
    }

    /// Positive and skewed (log-normal), from `[mean, SD]`.
    pub fn skewed(name: &str, without: [f64; 2], with: [f64; 2]) -> Simulated {
        Simulated::new(name, Source::ByOutcome([without, with].map(Marginal::LogNormal)))
    }

    /// From `[median, lower quartile, upper quartile]`: half a normal on each side of the median,
    /// on the log scale if the lower quartile is positive.
    pub fn quartiles(name: &str, without: [f64; 3], with: [f64; 3]) -> Simulated {
        Simulated::new(name, Source::ByOutcome([without, with].map(Marginal::Quartiles)))
    }

    /// 0 or 1, from the share of ones.
    pub fn flag(name: &str, without: f64, with: f64) -> Simulated {
        Simulated::discrete(name, vec![(0.0, 1.0 - without, 1.0 - with), (1.0, without, with)])
    }

    /// Categorical, from each level's `(label, without, with)` as counts or shares.
    pub fn levels(name: &str, levels: &[(&str, f64, f64)]) -> Simulated {
        let codes = levels.iter().enumerate().map(|(code, level)| (code as f64, level.1, level.2));
        let labels = levels.iter().map(|level| level.0.into()).collect();
        Simulated { levels: Some(labels), ..Simulated::discrete(name, codes.collect()) }
    }

    /// Whole numbers such as years, from each range's `(range, without, with)` as counts or
    /// shares, which are spread evenly over it.
    pub fn whole(name: &str, ranges: &[(RangeInclusive<i16>, f64, f64)]) -> Simulated {
        let values = ranges.iter().flat_map(|(range, without, with)| {
            let count = range.clone().count() as f64;
            range.clone().map(move |value| (value.into(), without / count, with / count))
        });
        Simulated::discrete(name, values.collect())
    }

    /// The text of a [`Formula`](crate::Formula) over earlier columns, such as a code for "not
    /// examined": `if(examined == 0, 98, positive)`.
    pub fn formula(name: &str, formula: &str) -> Simulated {
        Simulated::new(name, Source::Formula(formula.into()))
    }

    /// A further 0/1 outcome with exactly `events` ones. Up to a constant, its log-odds are close
    /// to the formula `log_odds`; [per patient](Simulated::per_patient), to that of the worst episode.
    pub fn event(name: &str, events: usize, log_odds: &str) -> Simulated {
        Simulated::new(name, Source::Event { events, log_odds: log_odds.into() })
    }

    /// 1 in each patient's last row, and otherwise 0: a table by patient counts these rows.
    pub fn last_episode(name: &str) -> Simulated {
        Simulated::new(name, Source::LastEpisode)
    }

    /// Makes exactly `count` of the rows `among` meet a `condition` on this variable:
    /// `.count("sepsis and age > 60", "stage == 'IV'", 31)`. Both are formulas, the first over
    /// earlier columns.
    ///
    /// Values are exchanged between any two rows, or [patients](Simulated::per_patient), until all
    /// such figures hold. That keeps the total of each value, but not its counts by outcome unless
    /// they are stated too. Blanks and codes are added afterwards.
    pub fn count(self, among: &str, condition: &str, count: usize) -> Simulated {
        self.with_target(among, Figure::Count(condition.into(), count))
    }

    /// Like [`count`](Simulated::count), for a `[mean, SD]`, each met to within 0.5% of the SD.
    /// Rows may also copy each other's values, so totals are no longer kept.
    pub fn mean_among(self, among: &str, summary: [f64; 2]) -> Simulated {
        self.with_target(among, Figure::Mean(summary))
    }

    /// Like [`mean_among`](Simulated::mean_among), for an exact `[median, lower quartile, upper
    /// quartile]`. These must be values that are drawn, such as whole numbers.
    pub fn quartiles_among(self, among: &str, summary: [f64; 3]) -> Simulated {
        self.with_target(among, Figure::Quartiles(summary))
    }

    /// Gives its score the correlation `r` with an earlier variable's, within each outcome.
    pub fn correlated(self, earlier: &str, r: f64) -> Simulated {
        Simulated { partner: Some((earlier.into(), r)), ..self }
    }

    /// Moves numbers outside these bounds onto them.
    pub fn within(self, lowest: f64, highest: f64) -> Simulated {
        Simulated { bounds: [lowest, highest], ..self }
    }

    /// Rounds to this many decimals. Default 2.
    pub fn decimals(self, decimals: u8) -> Simulated {
        Simulated { decimals, ..self }
    }

    /// Leaves this share of cells missing, completely at random.
    pub fn missing(self, share: f64) -> Simulated {
        self.code(f64::NAN, share)
    }

    /// Overwrites this share of numbers, at random, with a special code such as 99.
    pub fn code(mut self, code: f64, share: f64) -> Simulated {
        self.gaps.push((code, share));
        self
    }

    /// Gives all of a patient's episodes one value. A patient is `with` the event if any episode is.
    pub fn per_patient(self) -> Simulated {
        Simulated { per_patient: true, ..self }
    }

    /// Keeps it out of the table, for later variables alone to use.
    pub fn hidden(self) -> Simulated {
        Simulated { hidden: true, ..self }
    }

    fn new(name: &str, source: Source) -> Simulated {
        Simulated {
            name: name.into(),
            source,
            levels: None,
            partner: None,
            bounds: [f64::NEG_INFINITY, f64::INFINITY],
            decimals: 2,
            gaps: Vec::new(),
            targets: Vec::new(),
            per_patient: false,
            hidden: false,
        }
    }

    fn with_target(mut self, among: &str, figure: Figure) -> Simulated {
        self.targets.push(Target { among: among.into(), figure });
        self
    }

    fn discrete(name: &str, values: Vec<(f64, f64, f64)>) -> Simulated {
        let (without, with) = values.into_iter().map(|(x, a, b)| ((x, a), (x, b))).unzip();
        Simulated::new(name, Source::ByOutcome([without, with].map(Marginal::Discrete)))
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }
}
