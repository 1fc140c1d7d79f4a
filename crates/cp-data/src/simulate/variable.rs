//! One simulated column.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rand::seq::SliceRandom;

use super::marginal::Marginal;
use super::units::{Units, blend, highest};
use crate::{Categories, Column, Error, Formula, Result, Seed, Table, Values, did_you_mean};

/// The spread of normal noise that comes closest to logistic noise.
const LOGISTIC_SPREAD: f64 = 1.702;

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
    per_patient: bool,
    hidden: bool,
}

#[derive(Clone, Debug)]
enum Source {
    ByOutcome([Marginal; 2]),
    Formula(String),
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

    /// The text of a [`Formula`] over earlier columns, such as a registry's code for "not
    /// examined": `if(examined == 0, 98, positive)`.
    pub fn formula(name: &str, formula: &str) -> Simulated {
        Simulated::new(name, Source::Formula(formula.into()))
    }

    /// A further 0/1 outcome with exactly `events` ones. Up to a constant, its log-odds are close
    /// to the formula `log_odds`; [per patient](Simulated::per_patient), to that of the worst episode.
    pub fn event(name: &str, events: usize, log_odds: &str) -> Simulated {
        Simulated::new(name, Source::Event { events, log_odds: log_odds.into() })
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
            per_patient: false,
            hidden: false,
        }
    }

    fn discrete(name: &str, values: Vec<(f64, f64, f64)>) -> Simulated {
        let (without, with) = values.into_iter().map(|(x, a, b)| ((x, a), (x, b))).unzip();
        Simulated::new(name, Source::ByOutcome([without, with].map(Marginal::Discrete)))
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Its standard normal score in each row.
    pub(super) fn scores(
        &self,
        units: &Units,
        earlier: &HashMap<&str, Vec<f64>>,
        seed: Seed,
    ) -> Result<Vec<f64>> {
        let mut scores = units.scores(seed);
        if let Some((partner, r)) = &self.partner {
            self.check(r.abs() <= 1.0, "correlated by -1 to 1")?;
            let shared = earlier.get(&**partner).ok_or_else(|| {
                let mut names: Vec<&str> = earlier.keys().copied().collect();
                names.sort_unstable();
                Error::UnknownColumn { name: partner.clone(), hint: did_you_mean(partner, names) }
            })?;
            scores.iter_mut().zip(shared).for_each(|(own, &shared)| *own = blend(shared, *own, *r));
        }
        for span in units.spans(self.per_patient) {
            let first = scores[span.start];
            scores[span].fill(first);
        }
        Ok(scores)
    }

    /// Its true values.
    pub(super) fn draw(
        &self,
        scores: &[f64],
        units: &Units,
        outcome: &[bool],
        earlier: &Table,
    ) -> Result<Column> {
        let [lowest, most] = self.bounds;
        self.check(lowest <= most, "within a lower and then an upper bound")?;
        let evaluate = |text: &str| -> Result<Column> {
            let values = text.parse::<Formula>()?.evaluate(&self.name, earlier, &mut Vec::new())?;
            Ok(Column::new(&self.name, values))
        };
        let spans = units.spans(self.per_patient);
        let mut numbers = vec![f64::NAN; scores.len()];
        match &self.source {
            Source::ByOutcome(marginals) => {
                for (marginal, event) in marginals.iter().zip([false, true]) {
                    marginal.fault().map_or(Ok(()), |expected| self.check(false, expected))?;
                    let group = || {
                        spans.iter().filter(|&span| outcome[span.clone()].contains(&true) == event)
                    };
                    let values = marginal
                        .values(&group().map(|span| scores[span.start]).collect::<Vec<_>>());
                    group().zip(values).for_each(|(span, x)| numbers[span.clone()].fill(x));
                }
            }
            Source::Formula(formula) => {
                let firsts: Vec<usize> =
                    spans.iter().flat_map(|span| span.clone().map(|_| span.start)).collect();
                let column = evaluate(formula)?.take(&firsts);
                match column.numbers() {
                    Ok(values) => numbers.copy_from_slice(values),
                    Err(_) => return Ok(column),
                }
            }
            Source::Event { events, log_odds } => {
                let column = evaluate(log_odds)?;
                self.check(column.missing_count() == 0, "given log-odds that are never missing")?;
                let log_odds = column.numbers()?;
                let liability = |span: &std::ops::Range<usize>| {
                    let worst = log_odds[span.clone()].iter().copied().fold(f64::MIN, f64::max);
                    worst + LOGISTIC_SPREAD * scores[span.start]
                };
                let chosen = highest(&spans.iter().map(liability).collect::<Vec<_>>(), *events)?;
                spans.iter().zip(chosen).for_each(|(span, y)| numbers[span.clone()].fill(y.into()));
            }
        }
        Ok(match &self.levels {
            Some(levels) => Column::categorical(
                &self.name,
                numbers.iter().map(|&code| levels.get(code as usize)),
            ),
            None => {
                let scale = 10f64.powi(self.decimals.min(15).into());
                let tidy = |x: f64| ((x * scale).round() / scale).clamp(lowest, most) + 0.0;
                Column::numeric(&self.name, numbers.into_iter().map(tidy).collect())
            }
        })
    }

    /// The column as the table shows it, if it does.
    pub(super) fn recorded(&self, column: &Column, seed: Seed) -> Result<Option<Column>> {
        let shares = || self.gaps.iter().map(|gap| gap.1);
        let valid = shares().all(|share| share >= 0.0) && shares().sum::<f64>() <= 1.0;
        self.check(valid, "missing or coded in shares that add up to at most 1")?;
        let mut codes = Vec::new();
        for &(code, share) in &self.gaps {
            self.check(code.is_nan() || column.numbers().is_ok(), "numeric to take a code")?;
            codes.extend(vec![Some(code); (share * column.len() as f64).round() as usize]);
        }
        codes.resize(column.len(), None);
        codes.shuffle(&mut seed.rng());
        let values = match column.values() {
            Values::Categorical(cells) => Values::Categorical(Categories::from_labels(
                cells.labels().zip(codes).map(|(label, code)| label.filter(|_| code.is_none())),
            )),
            Values::Numeric(numbers) | Values::Date(numbers) => Values::Numeric(
                numbers.iter().zip(codes).map(|(&x, code)| code.unwrap_or(x)).collect(),
            ),
        };
        Ok((!self.hidden).then(|| column.with_values(values)))
    }

    fn check(&self, valid: bool, expected: &str) -> Result<()> {
        Error::check_setting(&self.name, "not valid", valid, expected)
    }
}
