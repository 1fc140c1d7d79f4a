//! A points score in clinical terms.

use std::collections::BTreeSet;

use cp_core::{Item, Points};
use cp_data::{Column, Structure, Table, Training, disclosure, sigmoid};
use cp_metrics::Proportion;
use cp_stats::Estimate;
use serde::{Deserialize, Serialize};

use super::blanked;
use crate::Result;
use crate::fitted::{Member, Predictor};

/// A points score as it is printed. It is all that is needed to find a patient's risk.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreCard {
    /// The model's name.
    pub name: String,
    /// Its variables, in the order of the table.
    pub variables: Vec<ScoredVariable>,
    /// The log-odds at a total of 0.
    pub intercept: f64,
    /// What each point adds to the log-odds.
    pub per_point: f64,
    /// Each total that the points can add up to, and its risk.
    pub risks: Vec<(u32, f64)>,
    /// What happened to the rows that it was made from, in groups of at least five patients. There
    /// are none if its risks have been shifted to other patients.
    pub observed: Vec<ObservedTotals>,
}

/// One variable of a [`ScoreCard`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoredVariable {
    /// The predictor's name.
    pub name: String,
    /// Its bands, of which each value is in one, and their points.
    pub bands: Vec<(Band, u32)>,
    /// The band in which a missing value counts, unless that depends on the patient's other values.
    pub missing: Option<usize>,
}

/// Values of a variable that get the same points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    /// The numbers from the first, if any, to below the second, if any.
    Numbers(Option<f64>, Option<f64>),
    /// Likewise, as days since 1970.
    Dates(Option<f64>, Option<f64>),
    /// One of the only two numbers that the variable takes.
    Code(f64),
    /// These levels. If one is [`disclosure::OTHER`], it stands for all that no band names.
    Levels(Vec<String>),
}

/// The rows with some neighbouring totals.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObservedTotals {
    /// The least and the greatest of those totals.
    pub totals: [u32; 2],
    /// Their mean.
    pub mean_total: f64,
    /// The number of rows.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
    /// Their share, with Wilson's interval.
    pub share: Estimate,
}

impl Predictor {
    /// Its card, if it is a points score. The `training` rows say what kind each variable is.
    pub fn score_card(&self, name: &str, training: &Training) -> Result<Option<ScoreCard>> {
        let [member] = &self.members[..] else { return Ok(None) };
        let Structure::Points(score) = member.model.state.structure() else { return Ok(None) };
        let Some((shift, slope)) = self.recalibration() else { return Ok(None) };
        let (intercept, per_point) = (shift + slope * score.intercept, slope * score.per_point);
        let x = member.preparation.apply(training.predictors())?;
        let totals: Vec<f64> = x.rows().into_iter().map(|row| score.total(row).into()).collect();
        let risk = |total: u32| (total, sigmoid(intercept + per_point * f64::from(total)));

        let (encoder, blank) =
            (&member.preparation.encoder, blank_row(member, training.predictors())?);
        let columns = encoder.features().into_iter().zip(encoder.labels()).zip(&score.items);
        let mut variables = Vec::new();
        for (j, ((feature, levels), item)) in columns.enumerate() {
            let Some(item) = item else { continue };
            let name = if levels.is_empty() { feature.name } else { feature.variable };
            let predictor = training.predictors().get(&name);
            let bands = match () {
                _ if !levels.is_empty() => of_levels(item, levels),
                _ if predictor.is_some_and(|column| column.kind() == "date") => {
                    of_numbers(item, Band::Dates)
                }
                _ => of_codes(item, &x.column(j).to_vec(), training.patients())
                    .unwrap_or_else(|| of_numbers(item, Band::Numbers)),
            };
            let band = |blank: &Vec<f64>| item.band(blank[j]);
            let missing = blank.as_ref().map(band).and_then(|band| match bands[0].0 {
                // Levels with equal points have been joined.
                Band::Levels(_) => {
                    bands.iter().position(|(_, points)| *points == item.points[band])
                }
                _ => Some(band),
            });
            // A column that marks missing values is never missing itself.
            let is_marker = predictor.is_none() && !x.column(j).iter().any(|x| x.is_nan());
            variables.push(ScoredVariable { name, bands, missing: missing.filter(|_| !is_marker) });
        }
        Ok(Some(ScoreCard {
            name: name.into(),
            variables,
            intercept,
            per_point,
            risks: possible_totals(score).into_iter().map(risk).collect(),
            observed: if self.update.is_none() { observed(&totals, training) } else { Vec::new() },
        }))
    }
}

/// What the model is given for a patient of whom nothing is known, if each column's value would be
/// the same whatever else were known.
fn blank_row(member: &Member, predictors: &Table) -> Result<Option<Vec<f64>>> {
    if !member.preparation.steps.iter().all(|step| step.state.is_columnwise()) {
        return Ok(None);
    }
    let row = blanked(&predictors.take(&[0])?, |_, _| true)?;
    Ok(Some(member.preparation.apply(&row)?.into_iter().collect()))
}

fn of_numbers(item: &Item, band: fn(Option<f64>, Option<f64>) -> Band) -> Vec<(Band, u32)> {
    let cut = |at: usize| item.cuts.get(at).copied();
    let band = |at: usize| band(at.checked_sub(1).and_then(cut), cut(at));
    (0..).map(band).zip(item.points.iter().copied()).collect()
}

/// The bands of a column with two values, such as 0 and 1, if enough patients have each.
fn of_codes(item: &Item, values: &[f64], patients: &[u32]) -> Option<Vec<(Band, u32)>> {
    let mut codes = Column::numeric("", values.to_vec()).few_values(2)?;
    codes.sort_by(f64::total_cmp);
    let is_shared = |&code: &f64| disclosure::is_shared(code, values, patients);
    let are_bands = codes.iter().map(|&code| item.band(code)).eq(0..item.points.len());
    (are_bands && codes.iter().all(is_shared))
        .then(|| codes.into_iter().map(Band::Code).zip(item.points.iter().copied()).collect())
}

/// A band for each number of points, fewest first.
fn of_levels(item: &Item, levels: Vec<String>) -> Vec<(Band, u32)> {
    let with = |points: u32| {
        let levels = levels.iter().zip(&item.points).filter(|(_, own)| **own == points);
        (Band::Levels(levels.map(|(level, _)| level.clone()).collect()), points)
    };
    BTreeSet::from_iter(item.points.iter().copied()).into_iter().map(with).collect()
}

fn possible_totals(score: &Points) -> BTreeSet<u32> {
    score.items.iter().flatten().fold(BTreeSet::from([0]), |totals, item| {
        totals
            .iter()
            .flat_map(|total| item.points.iter().map(move |points| total + points))
            .collect()
    })
}

fn observed(totals: &[f64], training: &Training) -> Vec<ObservedTotals> {
    let group = |rows: Vec<usize>| {
        let events = rows.iter().filter(|&&row| training.outcome()[row]).count();
        ObservedTotals {
            totals: [rows[0], rows[rows.len() - 1]].map(|row| totals[row] as u32),
            mean_total: cp_stats::mean(&cp_core::internal::pick(totals, &rows)),
            share: Proportion { count: events, total: rows.len() }.wilson(),
            rows: rows.len(),
            events,
        }
    };
    disclosure::groups(totals, training.patients()).into_iter().map(group).collect()
}
