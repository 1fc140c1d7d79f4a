//! Drawing the values of one simulated column.

use std::collections::HashMap;

use rand::seq::SliceRandom;

use super::{Simulated, Source};
use crate::simulate::target::rearranged;
use crate::simulate::units::{Units, blend, highest};
use crate::{Categories, Column, Error, Formula, Result, Seed, Table, Values, did_you_mean};

/// The spread of normal noise that comes closest to logistic noise.
const LOGISTIC_SPREAD: f64 = 1.702;

impl Simulated {
    /// Its standard normal score in each row.
    pub(crate) fn scores(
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
    pub(crate) fn draw(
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
            Source::LastEpisode => {
                numbers.fill(0.0);
                units.spans(true).iter().for_each(|span| numbers[span.end - 1] = 1.0);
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

    /// Its true values, rearranged to have its counts and summaries.
    pub(crate) fn on_target(
        &self,
        column: Column,
        units: &Units,
        earlier: &Table,
        seed: Seed,
    ) -> Result<Column> {
        rearranged(column, &self.targets, &units.spans(self.per_patient), earlier, seed)
    }

    /// The column as the table shows it, if it does.
    pub(crate) fn recorded(&self, column: &Column, seed: Seed) -> Result<Option<Column>> {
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
