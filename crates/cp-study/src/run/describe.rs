//! The patients' characteristics.

use std::collections::BTreeMap;

use cp_data::{Categories, Cohort, Column, Finding, Suspicion, Table, Values, audit, describable};
use cp_resample::Strata;
use cp_stats::{Characteristics, Correlation, variance_inflation};

use super::Study;
use super::analysis::Analysis;
use super::sets::{DEVELOPMENT, Sets};
use crate::{Description, RequiredSize, Result, SetKind, Validation};

/// The most predictors whose correlations and collinearity are worth showing.
const MOST_CORRELATED: usize = 40;

impl Study<'_> {
    /// What can be said of any cohort.
    pub(super) fn describe_cohort(&self, cohort: &Cohort) -> Result<Description> {
        Ok(Description {
            reading: self.notes.clone(),
            audit: findings(cohort, &self.protocol.validation)?,
            by_outcome: self.by_outcome(cohort)?,
            by_set: None,
            correlations: None,
            collinearity: None,
            required_size: None,
            validation_size: None,
            unseen: Vec::new(),
            overlap: None,
        })
    }

    /// Table 1.
    pub(super) fn by_outcome(&self, cohort: &Cohort) -> Result<Characteristics> {
        characterise(cohort.predictors(), |table| {
            let table_one = &self.protocol.table_one;
            table_one.publishable_by_outcome(table, cohort.outcome(), cohort.patients())
        })
    }

    pub(super) fn describe(&self, sets: &Sets, analysis: &Analysis) -> Result<Description> {
        let (training, development) = (&analysis.training, &analysis.development);
        let mut used: Vec<&String> = development.predictors.iter().collect();
        let ranking =
            development.candidates[development.chosen..].iter().chain(&development.candidates);
        let ranking = ranking
            .map(|candidate| &candidate.importance)
            .find(|importance| !importance.is_empty());
        if let Some(ranking) = ranking.filter(|_| used.len() > MOST_CORRELATED) {
            let ranks: BTreeMap<&String, usize> =
                ranking.iter().map(|(name, _)| name).zip(0..).collect();
            used.sort_by_key(|name| ranks.get(name).copied().unwrap_or(usize::MAX));
        }
        let leading = training.predictors().select(used.iter().take(MOST_CORRELATED))?;

        let correlations = Correlation::Spearman.matrix(&leading).ok();
        Ok(Description {
            by_set: (!sets.held.is_empty()).then(|| self.case_mix(sets)).transpose()?,
            correlations: correlations.filter(|matrix| matrix.names.len() > 1),
            collinearity: (used.len() <= MOST_CORRELATED)
                .then(|| variance_inflation(&leading, Some(training.outcome())).ok())
                .flatten(),
            required_size: RequiredSize::of(analysis),
            unseen: sets.unseen.clone(),
            ..self.describe_cohort(&sets.built.cohort)?
        })
    }

    fn case_mix(&self, sets: &Sets) -> Result<Characteristics> {
        let mut parts =
            vec![(DEVELOPMENT, sets.development.predictors(), sets.development.outcome())];
        for (name, _, rows) in &sets.held {
            parts.push((name, rows.predictors(), rows.outcome()));
        }
        let stack = |first: &Column| {
            let columns = parts.iter().map(|(_, table, _)| table.column(first.name()));
            let values = if first.categories().is_ok() {
                let cells = columns.map(|column| column?.categories());
                let cells = cells.collect::<cp_data::Result<Vec<_>>>()?;
                Values::Categorical(Categories::from_labels(cells.iter().flat_map(|c| c.labels())))
            } else {
                let numbers = columns.map(|column| column?.numbers());
                Values::Numeric(numbers.collect::<cp_data::Result<Vec<_>>>()?.concat())
            };
            Result::Ok(first.with_values(values))
        };
        let outcome =
            parts.iter().flat_map(|(_, _, outcome)| outcome.iter().map(|&event| f64::from(event)));
        let mut columns = vec![Column::numeric(&self.protocol.cohort.outcome, outcome.collect())];
        columns.extend(parts[0].1.columns().iter().map(stack).collect::<Result<Vec<_>>>()?);
        let codes =
            parts.iter().enumerate().flat_map(|(set, (_, table, _))| vec![Some(set); table.rows()]);
        let groups =
            Categories::new(parts.iter().map(|(name, ..)| name.to_string()).collect(), codes);
        // No patient is in two sets, though an external cohort numbers its own from the start.
        let mut patients = sets.development.patients().to_vec();
        for (_, _, rows) in &sets.held {
            let first = patients.iter().max().map_or(0, |last| last + 1);
            patients.extend(rows.patients().iter().map(|patient| first + patient));
        }
        // Sets that were split at random differ by chance alone, so there is nothing to test.
        let mut table_one = self.protocol.table_one;
        table_one.tests &= sets.held.iter().any(|(_, kind, _)| *kind != SetKind::Holdout);
        characterise(&Table::new(columns)?, |table| {
            table_one.publishable_by_group(table, &groups, &patients)
        })
    }
}

/// A Table 1 of the [`describable`] form of a table, which says what that changed.
fn characterise(
    table: &Table,
    tabulate: impl Fn(&Table) -> cp_stats::Result<Characteristics>,
) -> Result<Characteristics> {
    let (table, with_outliers) = describable(table)?;
    let mut characteristics = tabulate(&table)?;
    if !with_outliers.is_empty() {
        characteristics.rule += &format!(
            " Gross outliers count as the nearest ordinary value, in {}.",
            with_outliers.join(", ")
        );
    }
    Ok(characteristics)
}

/// The audit of the predictors, comparators and subgroups, gravest first. Copies of a row are
/// looked for in all columns, which tell rows apart better, unless patients are grouped already.
fn findings(cohort: &Cohort, validation: &Validation) -> Result<Vec<Finding>> {
    let mut table = cohort.predictors().clone();
    for name in validation.scores.iter().chain(&validation.subgroups).chain(&validation.markers) {
        table = table.with_column(cohort.column(name)?.clone())?;
    }
    let mut findings = audit(&table, Some(cohort.outcome()))?;
    let is_predictor = |name: &String| cohort.predictors().get(name).is_some();
    findings.retain(|Finding { column, suspicion }| match suspicion {
        Suspicion::RepeatedIds { .. } | Suspicion::DuplicateRows { .. } => false,
        Suspicion::MissingCode { .. }
        | Suspicion::Outliers { .. }
        | Suspicion::MixedUnits { .. } => true,
        _ => column.as_ref().is_some_and(is_predictor),
    });
    if Strata::of(cohort).patients() == cohort.rows() {
        let all = [cohort.predictors().columns(), cohort.context().columns()].concat();
        let copies = audit(&table.with_columns(all)?, None)?.into_iter();
        findings.splice(0..0, copies.filter(|finding| finding.column.is_none()));
    }
    findings.sort_by_key(|finding| matches!(finding.suspicion, Suspicion::FewWholeNumbers { .. }));
    Ok(findings)
}
