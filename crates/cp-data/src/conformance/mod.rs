//! The checks that every [`Learner`](crate::Learner) and [`Step`](crate::Step) must pass, built
//! in or not. Call them from a test: like assertions, they panic with the promise that was broken.

mod learner;
mod step;

pub use learner::learner;
use rand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use step::step;

use crate::{Cohort, Column, Seed, Table, Training, sigmoid};

/// A simulated cohort with signal in `dose` and `stage`, a constant column, and if asked missing
/// values and a column of nothing else.
fn cohort(rows: usize, missing: bool, seed: Seed) -> Training {
    let mut rng = seed.rng();
    let mut draw = || (0..rows).map(|_| rng.random::<f64>()).collect::<Vec<_>>();
    let (dose, noise, flag, stage, luck) = (draw(), draw(), draw(), draw(), draw());
    let has_event = |i: usize| match i {
        // Even the smallest cohort has enough of both outcomes to be split.
        0..12 => i.is_multiple_of(2),
        _ => luck[i] < sigmoid(8.0 * dose[i] + 2.0 * stage[i] - 5.5),
    };
    let blank = |i: usize| missing && i % 9 == 4;
    let level = |i: usize| (!blank(i + 1)).then(|| ["I", "II", "III"][(3.0 * stage[i]) as usize]);
    let mut columns = vec![
        Column::numeric(
            "dose",
            (0..rows).map(|i| if blank(i) { f64::NAN } else { 10.0 * dose[i] }).collect(),
        ),
        Column::numeric("noise", noise),
        Column::numeric("flag", flag.iter().map(|x| x.round()).collect()),
        Column::categorical("stage", (0..rows).map(level)),
        Column::numeric("constant", vec![7.0; rows]),
    ];
    if missing {
        columns.push(Column::numeric("empty", vec![f64::NAN; rows]));
    }
    let cohort = Table::new(columns)
        .and_then(|table| Cohort::new(table, (0..rows).map(has_event).collect()));
    cohort.expect("the columns have one length").into_training()
}

fn saved(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it can be saved as JSON")
}

fn reloaded<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&saved(value)).expect("what was saved can be loaded")
}

fn reversed(table: &Table) -> Table {
    table.with_columns(table.columns().iter().rev().cloned().collect()).expect("the same columns")
}

/// Runs `work` on a pool of this many threads.
fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads start").install(work)
}
