//! Tests of whole studies, on simulated cohorts.

mod decisions;
mod docs;
mod explanations;
mod formats;
mod honesty;
mod model_file;
mod repeats;
mod study_file;
mod useless_marker;
mod validation;

use cp_data::{Column, Seed, Simulation, Table};
use cp_study::{Finished, Protocol, Registry, Study};

/// The first rows of the demo cohort, with a `year` and a `site` that are unrelated to them.
fn cohort(rows: usize) -> Table {
    let table =
        Simulation::demo().draw(Seed(1)).unwrap().take(&(0..rows).collect::<Vec<_>>()).unwrap();
    let year = Column::numeric("year", (0..rows).map(|row| (2010 + row % 10) as f64).collect());
    let site = Column::categorical("site", (0..rows).map(|row| Some(["A", "B", "C"][row % 3])));
    table.with_column(year).unwrap().with_column(site).unwrap()
}

/// A protocol with few folds, trials and bootstraps, changed by some lines of a study file.
fn quick(lines: &str) -> Protocol {
    let mut protocol = Protocol::from_toml(lines, &Registry::default()).unwrap();
    if protocol.cohort.outcome.is_empty() {
        protocol.cohort.outcome = "died".into();
    }
    protocol.validation.folds.get_or_insert(3);
    protocol.validation.repeats.get_or_insert(1);
    protocol.validation.bootstraps = 40;
    protocol.tuning.folds.get_or_insert(3);
    protocol.tuning.search.get_or_insert(cp_tune::Search::Random { trials: 2 });
    protocol.explain.rows.get_or_insert(0);
    protocol
}

fn run(protocol: &Protocol, table: &Table) -> Finished {
    Study::new(protocol).run(table).unwrap_or_else(|error| panic!("{error}"))
}

/// Seeded property tests of this many cases.
fn cases(count: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(count) }
}
