//! Running a study from a table to its results.

mod analysis;
mod describe;
mod final_model;
mod finished;
mod implied;
mod leading;
mod odds_ratios;
mod regression;
mod sample_size;
mod sets;
mod variants;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use analysis::Analysis;
use cp_data::{Note, Table};
pub use finished::Subject;
use sets::Sets;

use crate::results::{Methods, Results, find_warnings};
use crate::validate::{Evaluator, by_centre, refit, selection_stability};
use crate::{OddsRatioPlan, Progress, Protocol, Registry, Result, SavedModel};
use cp_pipeline::internal::{Stage, Within};

/// A protocol, ready to run on a table.
pub struct Study<'a> {
    protocol: &'a Protocol,
    registry: Registry,
    external: BTreeMap<String, (Table, Vec<Note>)>,
    notes: Vec<Note>,
    listener: &'a (dyn Fn(Progress) + Sync),
    cancelled: Option<&'a AtomicBool>,
}

/// All that a study gives.
#[derive(Clone)]
pub struct Finished {
    /// What it found.
    pub results: Results,
    /// The final model, unless it holds patients' rows and the protocol does not allow that.
    pub model: Option<SavedModel>,
    /// The predictions behind the primary estimate, a row for each row.
    pub predictions: Table,
    /// The protocol with its defaults written out, which reruns the study exactly.
    pub protocol: Protocol,
}

impl<'a> Study<'a> {
    /// A study with the built-in learners, steps and samplers.
    pub fn new(protocol: &'a Protocol) -> Self {
        Study {
            protocol,
            registry: Registry::default(),
            external: BTreeMap::new(),
            notes: Vec::new(),
            listener: &|_| {},
            cancelled: None,
        }
    }

    /// Looks names up in this registry instead.
    pub fn with_registry(self, registry: Registry) -> Self {
        Study { registry, ..self }
    }

    /// Supplies the table of an external cohort that the protocol names, and any notes on how its
    /// file was read.
    pub fn with_external(mut self, name: &str, table: Table, notes: Vec<Note>) -> Self {
        self.external.insert(name.into(), (table, notes.iter().map(Note::publishable).collect()));
        self
    }

    /// Supplies the reader's account of the file, for the report.
    pub fn with_notes(self, notes: Vec<Note>) -> Self {
        Study { notes: notes.iter().map(Note::publishable).collect(), ..self }
    }

    /// Reports progress to `listener`, from any thread.
    pub fn with_progress(self, listener: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Study { listener, ..self }
    }

    /// Ends the study with [`Error::Cancelled`](crate::Error::Cancelled) once `flag` is set. The fits
    /// that are under way finish first.
    pub fn with_cancellation(self, flag: &'a AtomicBool) -> Self {
        Study { cancelled: Some(flag), ..self }
    }

    /// Builds the cohort, develops the final model, and validates and explains it.
    pub fn run(&self, table: &Table) -> Result<Finished> {
        // Whatever is quick and can fail goes first.
        self.protocol.check(&self.registry)?;
        let protocol = self.protocol.screened(table)?;
        let sets = Sets::new(&protocol, table, &self.external)?;
        protocol.cohort.check_honesty(&sets.built)?;
        let protocol = &protocol.resolved(sets.development.rows());
        let plan = |variant| self.plan(variant, protocol, table);
        let variants = protocol.variants.iter().map(plan).collect::<Result<Vec<_>>>()?;
        let fit = |plan: &OddsRatioPlan| self.odds_ratios(plan, protocol, table).within(&plan.name);
        let odds_ratios = protocol.odds_ratios.iter().map(fit).collect::<Result<_>>()?;

        let (procedure, validation, seed) =
            (protocol.procedure(&self.registry)?, &protocol.validation, protocol.seed);
        let analysis =
            self.analyse((&procedure, protocol), &sets, &Evaluator::new(protocol), "")?;
        let Analysis { training, fit, .. } = &analysis;
        let centres = || {
            let (seed, stage) = (seed.child("centres", 0), self.stage("Centres"));
            by_centre(protocol.procedure(&self.registry)?, protocol, &sets.development, seed, stage)
        };
        let refits = || refit(&procedure, protocol, training, fit, self.stage("Bootstrap refits"));
        let refits = (validation.refits > 0).then(refits).transpose()?;
        let (seed, stage) = (seed.child("selection", 0), self.stage("Selection stability"));
        let selection = selection_stability(&procedure, protocol, training, seed, stage)?;

        let primary = match &refits {
            Some(refits) if protocol.is_bootstrap_only() => {
                refits.corrected(analysis.evaluations[0].primary())
            }
            _ => analysis.evaluations[0].primary(),
        };
        let mut model = final_model::saved(&procedure, protocol, &sets, &analysis)?;
        model.card.validation = Some(primary.clone());
        let withheld = model.holds_patient_rows() && !protocol.allow_patient_rows;
        let vary = |planned| self.vary(planned, (protocol, &analysis));
        let mut results = Results {
            format: Results::FORMAT,
            cohort: sets.summary(protocol),
            leading_predictor: self.leading_predictor((protocol, &sets), table, &primary),
            primary,
            warnings: Vec::new(),
            methods: Methods::of_study(&procedure, protocol, training),
            description: self.stage("Description").once(|| self.describe(&sets, &analysis))?,
            explanations: self
                .stage("Explanation")
                .once(|| final_model::explain(&procedure, protocol, &analysis))?,
            centres: validation.by_centre.then(centres).transpose()?,
            refits,
            regressions: regression::printed(&procedure, protocol, &analysis)?,
            variants: variants.iter().map(vary).collect::<Result<_>>()?,
            odds_ratios,
            points_scores: final_model::score_cards(&procedure, &analysis)?,
            recalibration: None,
            development: Some(analysis.development),
            evaluations: analysis.evaluations,
            stability: [analysis.stability, selection].concat(),
        };
        results.warnings = find_warnings(&results, withheld);
        let (model, predictions) = ((!withheld).then_some(model), analysis.scored[0].1.table()?);
        Ok(Finished { results, model, predictions, protocol: protocol.clone() })
    }

    fn stage<'s>(&'s self, name: &'s str) -> Stage<'s> {
        Stage { name, listener: self.listener, cancelled: self.cancelled }
    }
}
