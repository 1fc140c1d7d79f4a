//! Patients with an outcome, and the roles that keep held-out rows out of every fit.

use std::collections::HashSet;
use std::marker::PhantomData;

use crate::{Column, Error, FollowUp, Outcome, Result, Table, did_you_mean, pick};

/// The role of rows that have not been split.
#[derive(Clone, Copy, Debug)]
pub struct Whole;

/// The role of rows that may be fitted on.
#[derive(Clone, Copy, Debug)]
pub struct Train;

/// The role of rows that may only be described and scored.
#[derive(Clone, Copy, Debug)]
pub struct HeldOut;

/// The rows that every `fit` takes.
pub type Training = Cohort<Train>;

/// Rows that can be described and scored. No `fit` accepts them:
///
/// ```compile_fail
/// fn leak(step: impl cp_data::Step, holdout: &cp_data::Holdout) {
///     step.fit(holdout, cp_data::Seed(0));
/// }
/// ```
pub type Holdout = Cohort<HeldOut>;

/// Predictors, an outcome and the patient of each row.
#[derive(Clone, Debug)]
pub struct Cohort<Role = Whole> {
    predictors: Table,
    context: Table,
    outcome: Outcome<'static>,
    patients: Vec<u32>,
    role: PhantomData<Role>,
}

impl Cohort {
    /// A cohort in which each row is its own patient.
    pub fn new(predictors: Table, outcome: Vec<bool>) -> Result<Cohort> {
        Cohort::of(predictors, outcome.into())
    }

    /// The same, with times to an event.
    pub fn timed(predictors: Table, follow_up: FollowUp) -> Result<Cohort> {
        Cohort::of(predictors, Outcome::timed(follow_up)?)
    }

    fn of(predictors: Table, outcome: Outcome<'static>) -> Result<Cohort> {
        Error::check_length("outcomes", predictors.rows(), outcome.events().len())?;
        let patients = (0..predictors.rows() as u32).collect();
        let context = predictors.with_columns(Vec::new())?;
        Ok(Cohort { predictors, context, outcome, patients, role: PhantomData })
    }

    /// Says which rows belong to one patient: those with equal numbers.
    pub fn with_patients(self, patients: Vec<u32>) -> Result<Cohort> {
        Error::check_length("patient numbers", self.rows(), patients.len())?;
        Ok(Cohort { patients, ..self })
    }

    /// Attaches the [context](Cohort::context) columns.
    pub fn with_context(self, context: Table) -> Result<Cohort> {
        Error::check_length("rows of context", self.rows(), context.rows())?;
        Ok(Cohort { context, ..self })
    }

    /// Divides the cohort by row index. No patient may be on both sides.
    pub fn split(self, training: &[usize], holdout: &[usize]) -> Result<(Training, Holdout)> {
        let (training, holdout) = self.into_role::<Train>().fold(training, holdout)?;
        Ok((training.with_own_levels(), holdout))
    }

    /// All rows for fitting, as cross-validation and the final model use them.
    pub fn into_training(self) -> Training {
        self.into_role().with_own_levels()
    }

    /// All rows for scoring, as an external cohort.
    pub fn into_holdout(self) -> Holdout {
        self.into_role()
    }

    fn into_role<Role>(self) -> Cohort<Role> {
        let Cohort { predictors, context, outcome, patients, .. } = self;
        Cohort { predictors, context, outcome, patients, role: PhantomData }
    }
}

impl Training {
    /// Forgets the levels that only rows outside training have.
    fn with_own_levels(self) -> Training {
        Cohort { predictors: self.predictors.without_unused_levels(), ..self }
    }

    /// One fold of these rows, by row index. No patient may be on both sides. Its columns still
    /// list the levels of all these rows.
    pub fn fold(&self, analysis: &[usize], assessment: &[usize]) -> Result<(Training, Holdout)> {
        let (training, holdout): (Training, Holdout) =
            (self.pick(analysis)?, self.pick(assessment)?);
        let trained: HashSet<u32> = training.patients.iter().copied().collect();
        match holdout.patients.iter().position(|patient| trained.contains(patient)) {
            Some(row) => Err(Error::SplitPatient { row: holdout.predictors.row_numbers()[row] }),
            None => Ok((training, holdout)),
        }
    }
}

impl<Role> Cohort<Role> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.patients.len()
    }

    /// The number of rows with the event.
    pub fn events(&self) -> usize {
        self.outcome().iter().filter(|&&event| event).count()
    }

    /// The columns that a model may use.
    pub fn predictors(&self) -> &Table {
        &self.predictors
    }

    /// Columns that travel with the rows but that no model sees, such as time and centre.
    pub fn context(&self) -> &Table {
        &self.context
    }

    /// The predictor or context column called `name`, or an error that suggests another.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let known = || self.predictors.names().chain(self.context.names());
        let found = self.predictors.get(name).or(self.context.get(name));
        found.ok_or_else(|| Error::UnknownColumn {
            name: name.into(),
            hint: did_you_mean(name, known()),
        })
    }

    /// Whether each row was [seen to have](Outcome::events) the event.
    pub fn outcome(&self) -> &[bool] {
        self.outcome.events()
    }

    /// The whole outcome, with any times.
    pub fn response(&self) -> &Outcome<'static> {
        &self.outcome
    }

    /// Each row's patient. A resampled copy keeps the number of its original.
    pub fn patients(&self) -> &[u32] {
        &self.patients
    }

    /// The rows at these indices, in that order; an index may repeat.
    pub fn take(&self, rows: &[usize]) -> Result<Self> {
        self.pick(rows)
    }

    /// The same rows with other predictors.
    pub fn with_predictors(self, predictors: Table) -> Result<Self> {
        Error::check_length("rows of predictors", self.rows(), predictors.rows())?;
        Ok(Cohort { predictors, ..self })
    }

    fn pick<Other>(&self, rows: &[usize]) -> Result<Cohort<Other>> {
        Ok(Cohort {
            predictors: self.predictors.take(rows)?,
            context: self.context.take(rows)?,
            outcome: self.outcome.take(rows)?,
            patients: pick(&self.patients, rows),
            role: PhantomData,
        })
    }
}
