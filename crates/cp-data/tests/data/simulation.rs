use std::collections::BTreeMap;

use cp_data::{Seed, Simulated, Simulation, Table};
use ndarray::Array1;
use testkit::assert_all_close;

use crate::{assert_refused, text};

/// A column's numbers in the rows whose `y` is `outcome`.
fn group(table: &Table, name: &str, outcome: f64) -> Array1<f64> {
    let numbers = |name| table.column(name).unwrap().numbers().unwrap();
    numbers(name)
        .iter()
        .zip(numbers("y"))
        .filter(|(_, y)| **y == outcome)
        .map(|(x, _)| *x)
        .collect()
}

fn count(values: &Array1<f64>, test: impl Fn(f64) -> bool) -> usize {
    values.iter().filter(|&&x| test(x)).count()
}

#[test]
fn numbers_have_the_printed_summaries_and_correlation() {
    let simulation = Simulation::new("y", 40_000, 20_000).with([
        Simulated::normal("age", [40.0, 14.0], [55.0, 9.0]),
        Simulated::normal("urea", [7.0, 2.0], [9.0, 2.0]).correlated("age", -0.6),
        Simulated::skewed("stay", [8.0, 4.0], [12.0, 7.0]),
        Simulated::quartiles("size", [55.0, 35.0, 83.0], [2.0, 0.0, 6.0]),
    ]);
    let table = simulation.draw(Seed(1)).unwrap();
    for (name, y, expected) in
        [("age", 0.0, [40.0, 14.0]), ("age", 1.0, [55.0, 9.0]), ("stay", 1.0, [12.0, 7.0])]
    {
        let x = group(&table, name, y);
        assert_all_close(name, &[x.mean().unwrap(), x.std(1.0)], &expected, 0.03);
    }
    for (y, quartiles) in [(0.0, [35.0, 55.0, 83.0]), (1.0, [0.0, 2.0, 6.0])] {
        let below = quartiles.map(|q| count(&group(&table, "size", y), |x| x < q) as f64 / 2e4);
        assert_all_close("shares below the quartiles", &below, &[0.25, 0.5, 0.75], 0.012);
    }
    let [a, b] = ["age", "urea"].map(|name| group(&table, name, 0.0));
    let r = (&a - a.mean().unwrap()).dot(&b) / 2e4 / (a.std(0.0) * b.std(0.0));
    assert_all_close("correlation", &[r], &[-0.6], 0.015);
}

#[test]
fn counts_bounds_and_codes_are_exact() {
    let simulation = Simulation::new("y", 1000, 200).with([
        Simulated::flag("line", 0.12, 0.375),
        Simulated::levels("sex", &[("M", 500.0, 150.0), ("F", 300.0, 50.0)]).hidden(),
        Simulated::formula("male", "sex == 'M'"),
        Simulated::whole("year", &[(2000..=2017, 600.0, 90.0), (2018..=2023, 200.0, 110.0)]),
        Simulated::normal("nodes", [1.0, 3.0], [2.0, 3.0])
            .within(0.0, 5.0)
            .decimals(0)
            .code(99.0, 0.07)
            .missing(0.2),
    ]);
    let table = simulation.draw(Seed(2)).unwrap();
    assert_eq!(
        table.names().collect::<Vec<_>>(),
        ["patient", "line", "male", "year", "nodes", "y"]
    );
    let counts =
        |name, test: fn(f64) -> bool| [0.0, 1.0].map(|y| count(&group(&table, name, y), test));
    assert_eq!(counts("line", |x| x == 1.0), [96, 75]);
    assert_eq!(counts("male", |x| x == 1.0), [500, 150]);
    assert_eq!(counts("year", |x| x >= 2018.0), [200, 110]);
    let nodes = table.column("nodes").unwrap();
    assert_eq!(nodes.to_categories().levels(), ["0", "1", "2", "3", "4", "5", "99"]);
    assert_eq!((nodes.to_categories().counts()[6], nodes.missing_count()), (70, 200));

    let wider = simulation.with([Simulated::flag("new", 0.5, 0.5)]);
    assert_eq!(text(&wider.draw(Seed(2)).unwrap(), "nodes"), text(&table, "nodes"));
    assert_ne!(text(&wider.draw(Seed(3)).unwrap(), "nodes"), text(&table, "nodes"));
}

#[test]
fn episodes_share_their_patient_and_further_outcomes_have_their_counts() {
    let simulation = Simulation::new("y", 1166, 229).episodes_of(513, 0.3).with([
        Simulated::normal("age", [40.0, 14.0], [42.0, 15.0]).per_patient(),
        Simulated::event("resistant", 215, "2 * y"),
        Simulated::event("died", 66, "2 * y + age / 20").per_patient(),
    ]);
    let table = simulation.draw(Seed(1)).unwrap();
    let resistant = [0.0, 1.0].map(|y| group(&table, "resistant", y).sum());
    assert_eq!(resistant[0] + resistant[1], 215.0);
    let odds_ratio =
        resistant[1] / (229.0 - resistant[1]) / (resistant[0] / (937.0 - resistant[0]));
    assert!((odds_ratio.ln() - 2.0).abs() < 0.5, "{odds_ratio}");

    let [ids, ages, deaths] = ["patient", "age", "died"].map(|name| text(&table, name));
    let mut patients = BTreeMap::new();
    for (id, facts) in ids.split(',').zip(ages.split(',').zip(deaths.split(','))) {
        assert_eq!(*patients.entry(id).or_insert(facts), facts);
    }
    assert_eq!(
        (patients.len(), patients.values().filter(|facts| facts.1 == "1").count()),
        (513, 66)
    );
}

#[test]
fn figures_of_parts_of_the_cohort_are_met_on_any_seed() {
    let simulation = Simulation::new("y", 600, 150).episodes_of(300, 0.3).with([
        Simulated::last_episode("last"),
        Simulated::flag("male", 0.7, 0.7).per_patient().count("y", "male", 90),
        Simulated::flag("line", 0.2, 0.2).count("y", "line", 70).count("last", "line", 41),
        Simulated::normal("age", [40.0, 14.0], [40.0, 14.0]).mean_among("y", [46.0, 16.0]),
        Simulated::skewed("stay", [9.0, 4.0], [9.0, 4.0])
            .decimals(0)
            .quartiles_among("y", [10.0, 7.0, 14.0]),
        Simulated::formula("both", "last and line"),
        Simulated::formula("men", "last and male"),
    ]);
    for seed in 0..20 {
        let table = simulation.draw(Seed(seed)).unwrap();
        let with = |name| group(&table, name, 1.0);
        let total = |name| with(name).sum() + group(&table, name, 0.0).sum();
        assert_eq!(["last", "men", "line", "both"].map(total), [300.0, 210.0, 120.0, 41.0]);
        assert_eq!(["male", "line"].map(|name| with(name).sum()), [90.0, 70.0]);
        let (mean, sd) = (with("age").mean().unwrap(), with("age").std(1.0));
        assert!((mean - 46.0).abs() < 0.081 && (sd - 16.0).abs() < 0.081, "{mean}, {sd}");
        let mut stays = with("stay").to_vec();
        stays.sort_by(f64::total_cmp);
        assert_eq!(
            [37, 38, 74, 75, 111, 112].map(|i| stays[i]),
            [7.0, 7.0, 10.0, 10.0, 14.0, 14.0]
        );
    }
}

#[test]
fn the_demo_cohort_builds_and_says_that_it_is_simulated() {
    let table = Simulation::demo().draw(Seed(1)).unwrap();
    assert!(text(&table, "patient").split(',').all(|id| id.starts_with("simulated-")));
    let cohort = Simulation::demo().plan().build(&table).unwrap().cohort;
    assert_eq!(
        (cohort.rows(), cohort.events(), cohort.predictors().columns().len()),
        (1200, 204, 13)
    );
}

#[test]
fn impossible_summaries_are_refused() {
    let normal = || Simulated::normal("x", [0.0, 1.0], [0.0, 1.0]);
    for (variable, phrase) in [
        (Simulated::normal("x", [0.0, -1.0], [0.0, 1.0]), "standard deviation"),
        (Simulated::quartiles("x", [1.0, 2.0, 3.0], [2.0, 1.0, 3.0]), "a median, then"),
        (Simulated::flag("x", 12.0, 37.0), "shares"),
        (Simulated::levels("x", &[]), "shares"),
        (Simulated::event("x", 11, "y"), "at most 10"),
        (normal().correlated("later", 0.5), "`later`"),
        (Simulated::flag("x", 0.5, 0.5).count("y", "x", 4), "agree with each other"),
        (normal().mean_among("later", [0.0, 1.0]), "`later`"),
        (normal().mean_among("y", [f64::NAN, 1.0]), "finite"),
        (normal().within(1.0, 0.0), "bound"),
        (normal().missing(20.0), "at most 1"),
    ] {
        assert_refused(Simulation::new("y", 10, 3).with([variable]).draw(Seed(1)), &[phrase]);
    }
    assert_refused(Simulation::new("y", 10, 3).episodes_of(11, 0.0).draw(Seed(1)), &["`patients`"]);
}
