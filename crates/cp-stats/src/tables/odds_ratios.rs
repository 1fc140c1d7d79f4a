//! Univariable and multivariable logistic regression on a table.

use std::collections::BTreeMap;
use std::ops::Range;

use cp_data::{Column, Table};
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use super::design::{Design, Term};
use super::variable::Variable;
use super::{Interval, OddsRatio, OddsRatioTable, Predictor};
use crate::error::check_length;
use crate::estimate::finite;
use crate::{Error, Estimate, Logistic, LogisticFit, Result, Test, normal_two_sided};

/// Odds ratios by [`Logistic`] regression on the rows without blanks, which are counted.
///
/// A numeric column with only two distinct values is a factor. A model takes up to 500
/// coefficients. R's `glm` with `confint` and `drop1(test = "LRT")`, or `logistf`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OddsRatios {
    /// The kind of interval.
    pub interval: Interval,
    /// When to use Firth's correction.
    pub firth: Firth,
    /// The reference level of some factors, by column. The others use their first level.
    pub references: BTreeMap<String, String>,
}

/// When to use Firth's correction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Firth {
    /// In models where an odds ratio would otherwise be 0 or infinite. A note says so.
    #[default]
    WhenSeparated,
    /// In every model.
    Always,
    /// In none; a separated model has no result.
    Never,
}

impl OddsRatios {
    /// A model for each column on its own. A column that cannot be fitted gets a note instead.
    pub fn univariable(&self, table: &Table, outcome: &[bool]) -> Result<OddsRatioTable> {
        self.check(table, outcome)?;
        let alone = |column: &Column| match self.fit(&table.select([column.name()])?, outcome) {
            Ok(mut fitted) => Ok(fitted.predictors.remove(0)),
            Err(fault @ Error::Data(_)) => Err(fault),
            Err(reason) => {
                let (missing, left_out) = (column.missing(), column.missing_count());
                Ok(Predictor {
                    name: column.name().into(),
                    rows: outcome.len() - left_out,
                    events: outcome.iter().zip(missing).filter(|&(&y, blank)| y && !blank).count(),
                    left_out,
                    note: Some(reason.to_string()),
                    ..Predictor::default()
                })
            }
        };
        let predictors = table.columns().iter().map(alone).collect::<Result<_>>()?;
        Ok(OddsRatioTable { adjusted: false, predictors, overall: None })
    }

    /// One model of all the columns.
    pub fn multivariable(&self, table: &Table, outcome: &[bool]) -> Result<OddsRatioTable> {
        self.check(table, outcome)?;
        self.fit(table, outcome)
    }

    fn check(&self, table: &Table, y: &[bool]) -> Result<()> {
        check_length("outcomes", table.rows(), y.len())?;
        if !(y.contains(&true) && y.contains(&false)) {
            return Err(Error::OneClass);
        }
        for (name, level) in &self.references {
            let factor = matches!(Variable::new(table, table.column(name)?)?, Variable::Levels(_));
            let expected = "left out, because a number has no reference level";
            cp_core::Error::check_setting(&format!("references.{name}"), level, factor, expected)?;
        }
        Ok(())
    }

    fn fit(&self, table: &Table, y: &[bool]) -> Result<OddsRatioTable> {
        let design = Design::new(table, &self.references)?;
        let y = design.outcomes(table, y)?;
        let sample = Sample::new(&design, &y)?;
        let mut settings = Logistic {
            weights: sample.weights.as_deref(),
            firth: self.firth == Firth::Always,
            ..Logistic::default()
        };
        let mut separated = Vec::new();
        let fit = match settings.fit(sample.x.view(), &sample.y) {
            Err(Error::Separation { columns }) if self.firth == Firth::WhenSeparated => {
                (separated, settings.firth) = (design.names(&columns), true);
                settings.fit(sample.x.view(), &sample.y)
            }
            other => other,
        };
        let fit = fit.map_err(|error| design.explain(error))?;

        let (rows, width) = (sample.y.len(), fit.coefficients.len() + 1);
        let work = rows * width * (width * width + 100) * if settings.firth { 10 } else { 1 };
        let interval = match self.interval {
            Interval::Automatic if work > 1_000_000_000 => Interval::Wald,
            Interval::Automatic => Interval::Profile,
            chosen => chosen,
        };
        let estimates = sample.estimates(&settings, &fit, interval)?;
        let ranges = design.terms.iter().map(|term| term.columns.clone());
        let tested: Vec<_> = ranges.chain(std::iter::once(0..width - 1)).collect();
        let mut tests = sample.tests(&settings, &fit, &tested)?;
        let overall = tests.pop().flatten();

        let predictor = |(term, test): (&Term, Option<Test>)| Predictor {
            name: term.name.clone(),
            rows: y.len(),
            events: y.iter().filter(|&&y| y).count(),
            left_out: table.rows() - y.len(),
            odds_ratios: odds_ratios(term, &y, &estimates),
            test,
            interval: Some(interval),
            firth: settings.firth,
            note: note(term, &fit, &separated),
        };
        let predictors = design.terms.iter().zip(tests).map(predictor).collect();
        Ok(OddsRatioTable { adjusted: true, predictors, overall })
    }
}

/// What the solver is given.
struct Sample {
    x: Array2<f64>,
    y: Vec<bool>,
    weights: Option<Vec<f64>>,
}

impl Sample {
    /// A lone factor needs only two weighted rows for each level.
    fn new(design: &Design, y: &[bool]) -> Result<Sample> {
        let [term @ Term { factor: Some(_), .. }] = &design.terms[..] else {
            return Ok(Sample { x: design.matrix()?, y: y.to_vec(), weights: None });
        };
        let counts = tally(term, y);
        let indicator = |(row, j): (usize, usize)| f64::from(term.column_of(row / 2) == Some(j));
        Ok(Sample {
            x: Array2::from_shape_fn((2 * counts.len(), term.columns.len()), indicator),
            y: [false, true].repeat(counts.len()),
            weights: Some(counts.iter().flatten().map(|&count| count as f64).collect()),
        })
    }

    /// Each column's log odds ratio and p-value.
    fn estimates(
        &self,
        settings: &Logistic,
        fit: &LogisticFit,
        interval: Interval,
    ) -> Result<Vec<(Estimate, Option<f64>)>> {
        let wald = |(&beta, &se): (&f64, &f64)| match finite(se) {
            Some(se) => (Estimate::wald(beta, se), Some(normal_two_sided(beta / se))),
            None => (Estimate::default(), None),
        };
        let mut estimates: Vec<_> =
            fit.coefficients.iter().zip(&fit.standard_errors()[1..]).map(wald).collect();
        if interval == Interval::Profile {
            let profile = settings.profile(self.x.view(), &self.y)?;
            for ((estimate, p), effect) in estimates.iter_mut().zip(&profile[1..]) {
                let Some(effect) = effect else { continue };
                (*estimate, *p) = (effect.estimate, Some(effect.test.p));
            }
        }
        Ok(estimates)
    }

    /// The likelihood-ratio test of each range of columns.
    fn tests(
        &self,
        settings: &Logistic,
        fit: &LogisticFit,
        ranges: &[Range<usize>],
    ) -> Result<Vec<Option<Test>>> {
        if settings.firth {
            return settings.test_zero(self.x.view(), &self.y, ranges);
        }
        let rank = |fit: &LogisticFit| fit.coefficients.len() - fit.aliased.len();
        let test = |dropped: &Range<usize>| {
            let kept: Vec<usize> = (0..self.x.ncols()).filter(|j| !dropped.contains(j)).collect();
            let reduced = settings.fit(self.x.select(Axis(1), &kept).view(), &self.y)?;
            let df = rank(fit).saturating_sub(rank(&reduced));
            Ok(Test::likelihood_ratio(reduced.deviance - fit.deviance, df))
        };
        ranges.iter().map(test).collect()
    }
}

/// The rows without and with the event at each level; a number has one level.
fn tally(term: &Term, y: &[bool]) -> Vec<[usize; 2]> {
    let Some((cells, _)) = &term.factor else {
        return vec![[false, true].map(|class| y.iter().filter(|&&y| y == class).count())];
    };
    let mut counts = vec![[0; 2]; cells.levels().len()];
    cells.codes().flatten().zip(y).for_each(|(level, &y)| counts[level][usize::from(y)] += 1);
    counts
}

fn odds_ratios(term: &Term, y: &[bool], estimates: &[(Estimate, Option<f64>)]) -> Vec<OddsRatio> {
    let line = |(index, [others, events]): (usize, [usize; 2])| {
        let level = term.factor.as_ref().map(|(cells, _)| cells.levels()[index].clone());
        let column = if level.is_some() { term.column_of(index) } else { Some(term.columns.start) };
        let (estimate, p) = column.map_or((Estimate::point(0.0), None), |j| estimates[j]);
        let (reference, estimate) = (column.is_none(), estimate.map(f64::exp));
        OddsRatio { level, reference, rows: others + events, events, estimate, p }
    };
    tally(term, y).into_iter().enumerate().map(line).collect()
}

fn note(term: &Term, fit: &LogisticFit, separated: &[String]) -> Option<String> {
    let note = if term.columns.is_empty() {
        "it has one value in the rows used"
    } else if fit.aliased.iter().any(|j| term.columns.contains(j)) {
        "the columns before it determine some or all of it, and that part is left out"
    } else if separated.contains(&term.name) {
        "it predicts some outcomes perfectly (separation), so Firth's correction is used"
    } else {
        return None;
    };
    Some(note.into())
}
