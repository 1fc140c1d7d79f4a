//! Predictions for rows that were not fitted on.

use std::collections::BTreeMap;

use cp_core::internal::pick;
use cp_data::{Column, Holdout, Output, Table, disclosure};

use crate::Result;
use crate::fitted::Predictor;
use crate::model::heading;

/// One model's predictions for some rows.
#[derive(Clone)]
pub struct Scores {
    /// What they are.
    pub output: Output,
    /// One for each row.
    pub values: Vec<f64>,
    /// From 0 to 1, how much of the model is fitted noise; 0 unless it is refitted in folds.
    pub noise: f64,
    /// If it is refitted in folds, each fold's predictions for the same few rows.
    pub probes: Vec<Vec<f64>>,
    /// Each row's threshold, which differs between folds.
    pub thresholds: Vec<f64>,
}

impl Scores {
    /// Predictions with one threshold.
    pub fn new(output: Output, values: Vec<f64>, threshold: f64) -> Scores {
        let thresholds = vec![threshold; values.len()];
        Scores { output, noise: 0.0, probes: Vec::new(), thresholds, values }
    }

    /// The predictions of a candidate with its threshold.
    pub fn predict((predictor, threshold): (&Predictor, f64), rows: &Holdout) -> Result<Scores> {
        Ok(Scores::new(predictor.output(), predictor.predict(rows.predictors())?, threshold))
    }

    /// 1 for each row that is called positive, and 0 for the rest.
    pub fn calls(&self) -> Vec<f64> {
        let is_positive = |(value, threshold)| f64::from(value >= threshold);
        self.values.iter().zip(&self.thresholds).map(is_positive).collect()
    }

    fn take(&self, rows: &[usize]) -> Scores {
        Scores {
            output: self.output,
            // Folds disturb a subset's rows only through that subset's part in their training.
            noise: self.noise * rows.len() as f64 / self.values.len() as f64,
            probes: self.probes.clone(),
            values: pick(&self.values, rows),
            thresholds: pick(&self.thresholds, rows),
        }
    }
}

/// One prediction of every row by every model: one repeat of a cross-validation.
pub struct Round {
    /// The fold in which each row was assessed.
    pub folds: Vec<usize>,
    /// Each model's predictions.
    pub models: Vec<Scores>,
}

impl Round {
    /// The rows of each fold.
    pub fn rows_by_fold(&self) -> impl Iterator<Item = Vec<usize>> {
        let mut folds: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (row, &fold) in self.folds.iter().enumerate() {
            folds.entry(fold).or_default().push(row);
        }
        folds.into_values()
    }
}

/// A set of rows with its predictions.
pub struct Scored {
    /// The rows.
    pub rows: Holdout,
    /// The models.
    pub names: Vec<String>,
    /// The position of the model, or the procedure, that the study stands on.
    pub headline: usize,
    /// The repeats.
    pub rounds: Vec<Round>,
}

impl Scored {
    /// Rows that each model has predicted once.
    pub fn once(rows: Holdout, names: Vec<String>, headline: usize, models: Vec<Scores>) -> Scored {
        let rounds = vec![Round { folds: vec![0; rows.rows()], models }];
        Scored { rows, names, headline, rounds }
    }

    /// Whether its rows were predicted by more than one fit of each model.
    pub fn is_cross_validated(&self) -> bool {
        self.rounds[0].folds.windows(2).any(|pair| pair[0] != pair[1])
    }

    /// A model's threshold as it may be shown; the median, where each fold has its own.
    pub fn threshold(&self, model: usize) -> f64 {
        let Scores { values, thresholds, .. } = &self.rounds[0].models[model];
        let median = cp_stats::quantiles(thresholds, &[0.5])[0];
        disclosure::threshold(median, values, self.rows.patients())
    }

    /// The headline's predictions for some of the rows.
    pub fn subset(&self, rows: &[usize]) -> Result<Scored> {
        let take = |round: &Round| Round {
            folds: pick(&round.folds, rows),
            models: vec![round.models[self.headline].take(rows)],
        };
        Ok(Scored {
            rows: self.rows.take(rows)?,
            names: vec![self.names[self.headline].clone()],
            headline: 0,
            rounds: self.rounds.iter().map(take).collect(),
        })
    }

    /// A row for each row: where it is in the file, its outcome, each repeat's fold and headline
    /// prediction, and the first repeat's prediction by every other model.
    pub fn table(&self) -> Result<Table> {
        let numbers =
            |values: &[usize], first: usize| values.iter().map(|&n| (n + first) as f64).collect();
        let mut columns = vec![
            Column::numeric("row", numbers(self.rows.predictors().row_numbers(), 0)),
            Column::numeric("outcome", self.rows.outcome().iter().map(|&y| y.into()).collect()),
        ];
        for (repeat, round) in self.rounds.iter().enumerate() {
            let suffix = if repeat == 0 { String::new() } else { format!("_{}", repeat + 1) };
            let Scores { output, values, .. } = &round.models[self.headline];
            columns.push(Column::numeric(&format!("fold{suffix}"), numbers(&round.folds, 1)));
            columns.push(Column::numeric(&format!("{}{suffix}", heading(*output)), values.clone()));
        }
        let models = self.names.iter().zip(&self.rounds[0].models);
        let others = models.enumerate().filter(|(at, _)| *at != self.headline);
        columns.extend(others.map(|(_, (name, scores))| {
            Column::numeric(&format!("model: {name}"), scores.values.clone())
        }));
        Ok(Table::new(columns)?)
    }
}
