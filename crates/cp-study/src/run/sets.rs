//! Dividing a cohort into development rows and sets that are only scored.

use std::collections::BTreeMap;

use cp_data::text::iso_days;
use cp_data::{
    Built, Code, Cohort, CohortPlan, Column, Concern, Fingerprint, FlowStep, Holdout, Note, Recipe,
    Schema, Table, Values,
};
use cp_resample::{Fold, Strata};

use crate::validate::{Existing, check_marker, levels};
use crate::{CohortSummary, Error, Protocol, Result, SetKind, SetSize, Unseen, Validation};
use cp_pipeline::internal::Within;

/// The fewest patients with the rarer outcome from which a model is developed.
const FEWEST_EVENTS: usize = 10;
pub(super) const DEVELOPMENT: &str = "Development";

/// A cohort as a protocol divides it.
pub(super) struct Sets {
    pub built: Built,
    pub development: Cohort,
    /// The development rows before any derivation.
    pub raw: Table,
    pub held: Vec<(String, SetKind, Holdout)>,
    /// What those sets have that the development rows lack.
    pub unseen: Vec<Unseen>,
}

impl Sets {
    pub fn new(
        protocol: &Protocol,
        table: &Table,
        external: &BTreeMap<String, (Table, Vec<Note>)>,
    ) -> Result<Sets> {
        let validation = &protocol.validation;
        let plan = protocol.development_plan();
        let built = plan.build(table)?;
        let cohort = &built.cohort;
        if cohort.predictors().columns().is_empty() {
            return Err(no_predictors(&plan, &built));
        }
        for name in &validation.subgroups {
            levels(cohort.column(name)?)?;
        }
        validation.markers.iter().try_for_each(|name| check_marker(cohort.column(name)?))?;

        let scores = validation.scores.iter().map(|name| cohort.column(name));
        let scores = scores.collect::<cp_data::Result<Vec<_>>>()?;
        let notes: Vec<String> = scores.into_iter().filter_map(Existing::note).collect();

        let (development, raw) = (cohort.clone(), built.raw.clone());
        let mut sets = Sets { development, raw, held: Vec::new(), unseen: Vec::new(), built };
        sets.built.notes.extend(notes);
        if let Some((from, time)) = validation.temporal_from.as_ref().zip(plan.time.as_ref()) {
            sets.set_later_aside(time, from)?;
        }
        sets.check_events()?;
        if let Some(share) = validation.holdout {
            let fold = Strata::of(&sets.development)
                .split(share, protocol.seed.child("holdout", 0))
                .within("`holdout`")?;
            sets.set_aside("Hold-out", SetKind::Holdout, &fold)?;
            sets.check_events()?;
        }
        sets.held.reverse();
        for (name, kind, rows) in &sets.held {
            let mut caveats = sets.schema()?.caveats(rows.predictors())?;
            // Of a random share, some values are bound to be the most extreme.
            caveats.retain(|caveat| {
                *kind != SetKind::Holdout || !matches!(caveat.concern, Concern::OutOfRange { .. })
            });
            sets.unseen.extend(Unseen::count(name, caveats));
        }
        for name in validation.external.iter().map(|cohort| &cohort.name) {
            let unknown = || {
                let known = external.keys().map(String::as_str);
                Error::unknown("table for the external cohort", name, known)
            };
            let (table, notes) = external.get(name).ok_or_else(unknown)?;
            sets.built.notes.extend(notes.iter().map(|note| format!("{name}: {note}.")));
            sets.add_external(protocol, name, table).within(name)?;
        }
        Ok(sets)
    }

    pub fn summary(&self, protocol: &Protocol) -> CohortSummary {
        let held = self.held.iter().filter(|(_, kind, _)| *kind != SetKind::External);
        let held = held.map(|(name, _, rows)| SetSize::of(name, rows));
        let sets = [SetSize::of(DEVELOPMENT, &self.development)].into_iter().chain(held).collect();
        let mut summary = CohortSummary::new(&self.built, &protocol.cohort.outcome, sets);
        let unknown =
            protocol.report.labels.keys().filter_map(|name| self.built.cohort.column(name).err());
        summary.notes.extend(unknown.map(|fault| format!("A label is not used: {fault}")));
        summary
    }

    fn set_later_aside(&mut self, time: &str, from: &Code) -> Result<()> {
        let later = is_later(self.development.column(time)?, from, &self.raw)?;
        let fold = Strata::of(&self.development).hold_out(|row| later[row]);
        let both = !fold.analysis.is_empty() && !fold.assessment.is_empty();
        let fault =
            format!("`temporal_from` must leave rows of `{time}` on each side of {}", from.0);
        Error::require(both, fault)?;
        let remaining = fold.analysis.len() + fold.assessment.len();
        if remaining < later.len() {
            let label = "Earlier rows of patients in the temporal set".into();
            self.built.flow.push(FlowStep { label, removed: later.len() - remaining, remaining });
            let kept: Vec<usize> = (0..later.len())
                .filter(|row| later[*row] || fold.analysis.binary_search(row).is_ok())
                .collect();
            self.built.cohort = self.built.cohort.take(&kept)?;
        }
        self.set_aside("Temporal", SetKind::Temporal, &fold)
    }

    fn set_aside(&mut self, name: &str, kind: SetKind, fold: &Fold) -> Result<()> {
        let (_, holdout) = self.development.clone().split(&fold.analysis, &fold.assessment)?;
        self.development = self.development.take(&fold.analysis)?;
        self.raw = self.raw.take(&fold.analysis)?;
        self.held.push((name.into(), kind, holdout));
        Ok(())
    }

    fn add_external(&mut self, protocol: &Protocol, name: &str, table: &Table) -> Result<()> {
        let predictors = self.development.predictors();
        let Validation { subgroups, scores, markers, .. } = &protocol.validation;
        let context = [&subgroups[..], scores, markers].concat();
        let built = protocol.cohort.build_external(table, predictors.names(), &context)?;
        markers.iter().flat_map(|name| built.cohort.column(name)).try_for_each(check_marker)?;
        let schema = self.schema()?;
        let admitted = schema.admit(built.cohort.predictors(), &Recipe::default())?;
        self.unseen.extend(Unseen::count(name, schema.caveats(built.cohort.predictors())?));
        let known = Fingerprint::of(predictors, self.development.patients());
        Error::require(
            protocol.cohort.independent || known.overlap(&admitted).is_none(),
            "it holds rows that the model is developed on, so it is not external; remove them from \
             one of the files or, if they are other patients, set `independent = true`",
        )?;
        let left_out = built.flow.iter().filter(|step| step.removed > 0);
        let left_out =
            left_out.map(|step| format!("{} rows left out: {}.", step.removed, step.label));
        self.built.notes.extend(left_out.chain(built.notes).map(|note| format!("{name}: {note}")));
        let rows = built.cohort.with_predictors(admitted)?.into_holdout();
        self.held.push((name.into(), SetKind::External, rows));
        Ok(())
    }

    fn schema(&self) -> Result<Schema> {
        let (predictors, patients) = (self.development.predictors(), self.development.patients());
        Ok(Schema::publishable(predictors, patients, &Recipe::default())?)
    }

    fn check_events(&self) -> Result<()> {
        match Strata::of(&self.development).most_folds() {
            found if found < FEWEST_EVENTS => {
                Err(Error::TooFewEvents { found, needed: FEWEST_EVENTS })
            }
            _ => Ok(()),
        }
    }
}

/// Says where each column went.
fn no_predictors(plan: &CohortPlan, built: &Built) -> Error {
    let mut fates = vec![format!("`{}` is the outcome.", plan.outcome)];
    fates.extend(plan.predictors.as_ref().map(|_| "The list of `predictors` is empty.".into()));
    if !plan.exclude.is_empty() {
        fates.push(format!("Excluded, or compared as scores: `{}`.", plan.exclude.join("`, `")));
    }
    fates.extend(built.notes.iter().cloned());
    if built.raw.columns().len() == 1 {
        fates.push("The file has no other column; check its separator.".into());
    }
    Error::Protocol(format!(
        "no column is left to predict from; exclude fewer, or list them as `predictors`. {}",
        fates.join(" ")
    ))
}

/// Whether each row's time is `from` or later.
fn is_later(time: &Column, Code(from): &Code, table: &Table) -> Result<Vec<bool>> {
    let start = match time.values() {
        Values::Date(_) => iso_days(from).or_else(|| iso_days(&format!("{from}-01-01"))),
        _ => from.parse().ok(),
    };
    let expected =
        format!("a value like those of `{}`: a number, a year or \"2018-07-01\"", time.name());
    cp_data::Error::check_setting("temporal_from", from, start.is_some(), &expected)?;
    let later = |(&at, &row): (&f64, &usize)| match at.is_nan() {
        false => Ok(Some(at) >= start),
        true => Err(cp_data::Error::Value {
            row,
            column: time.name().into(),
            value: "a blank".into(),
            remedy: "fill it in, or add a rule that excludes rows without a time".into(),
        }),
    };
    let times = time.numbers()?.iter().zip(table.row_numbers());
    Ok(times.map(later).collect::<cp_data::Result<_>>()?)
}
