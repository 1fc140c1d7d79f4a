//! Cohorts drawn from published summaries.

mod demo;
mod marginal;
mod target;
mod units;
mod variable;

use std::collections::HashMap;

pub use variable::Simulated;

use crate::{CohortPlan, Column, Error, Result, Seed, Table};
use units::{Units, highest};

/// The column of identifiers.
const PATIENT: &str = "patient";
/// How every identifier starts, so that a saved copy is still known for simulated.
const MARK: &str = "simulated-";
/// The most rows that can be drawn.
const MOST_ROWS: usize = 10_000_000;

/// Draws a simulated cohort from what a paper prints: its size, its events, and the distribution
/// of each variable without and with the event.
///
/// Each variable transforms a standard normal score, and scores can be
/// [correlated](Simulated::correlated), which makes a Gaussian copula. Counts of events, levels
/// and missing values are exact; numbers vary as a sample does. Further printed figures, such as a
/// table by a second outcome, are met with [`Simulated::count`]. Every identifier in the column
/// `patient` starts with `simulated`, so the data say what they are wherever they go.
///
/// ```
/// use cp_data::{Seed, Simulation, Simulated};
///
/// let simulation = Simulation::new("pneumonia", 574, 186).with([
///     Simulated::normal("age", [64.0, 11.0], [72.0, 10.0]).within(18.0, 100.0).decimals(0),
///     Simulated::quartiles("wbc", [7.0, 5.7, 8.6], [9.1, 7.2, 11.8]),
///     Simulated::quartiles("crp", [4.0, 2.0, 9.0], [18.0, 6.0, 55.0])
///         .correlated("wbc", 0.5)
///         .missing(0.1),
///     Simulated::levels("sex", &[("female", 140.0, 70.0), ("male", 248.0, 116.0)]),
/// ]);
/// let built = simulation.plan().build(&simulation.draw(Seed(1))?)?;
/// assert_eq!((built.cohort.rows(), built.cohort.events()), (574, 186));
/// # Ok::<(), cp_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    outcome: String,
    rows: usize,
    events: usize,
    patients: usize,
    likeness: f64,
    variables: Vec<Simulated>,
}

impl Simulation {
    /// A cohort of `rows` patients, of whom exactly `events` have 1 in the column `outcome`.
    pub fn new(outcome: &str, rows: usize, events: usize) -> Simulation {
        let (outcome, variables) = (outcome.into(), Vec::new());
        Simulation { outcome, rows, events, patients: rows, likeness: 0.0, variables }
    }

    /// Makes the rows episodes of this many patients. `likeness`, from 0 to 1, is the correlation
    /// between one patient's episodes in the scores of the outcome and of every variable.
    pub fn episodes_of(self, patients: usize, likeness: f64) -> Simulation {
        Simulation { patients, likeness, ..self }
    }

    /// Adds variables. Each may refer to the outcome and to those before it.
    pub fn with(mut self, variables: impl IntoIterator<Item = Simulated>) -> Simulation {
        self.variables.extend(variables);
        self
    }

    /// Whether a table's patients were drawn by a simulation.
    pub fn drew(table: &Table) -> bool {
        let identifiers = table.get(PATIENT).and_then(|column| column.categories().ok());
        identifiers.is_some_and(|ids| ids.levels().iter().any(|id| id.starts_with(MARK)))
    }

    /// The plan that makes a cohort of what is drawn.
    pub fn plan(&self) -> CohortPlan {
        CohortPlan { patient: Some(PATIENT.into()), ..CohortPlan::new(&self.outcome) }
    }

    /// Draws the columns: `patient`, the variables, then the outcome. Each variable has its own
    /// random numbers, so adding one changes no other.
    pub fn draw(&self, seed: Seed) -> Result<Table> {
        let &Simulation { rows, events, patients, likeness, .. } = self;
        Error::check_range("rows", rows, 1..=MOST_ROWS)?;
        Error::check_range("patients", patients, 1..=rows)?;
        Error::check_range("likeness", likeness, 0.0..=1.0)?;

        let units = Units::new(rows, patients, likeness, seed.child("patients", 0));
        let outcome = highest(&units.scores(seed.child("outcome", 0)), events)?;
        let digits = patients.to_string().len();
        let identifier = |patient: &usize| Some(format!("{MARK}{:0digits$}", patient + 1));
        let mut shown = vec![Column::categorical(PATIENT, units.patients().iter().map(identifier))];
        let last = Column::numeric(&self.outcome, outcome.iter().map(|&y| y.into()).collect());

        // Later variables see the true values of earlier ones, before any are blanked or coded.
        let mut truth = vec![last.clone()];
        let mut scores: HashMap<&str, Vec<f64>> = HashMap::new();
        for variable in &self.variables {
            let seed = seed.child("variable", 0).child(variable.name(), 0);
            let score = variable.scores(&units, &scores, seed)?;
            let earlier = Table::new(truth.clone())?;
            let column = variable.draw(&score, &units, &outcome, &earlier)?;
            let column = variable.on_target(column, &units, &earlier, seed.child("targets", 0))?;
            shown.extend(variable.recorded(&column, seed.child("gaps", 0))?);
            scores.insert(variable.name(), score);
            truth.push(column);
        }
        shown.push(last);
        Table::new(shown)
    }
}
