//! Whether paired intervals are honest, on simulated cohorts whose marker adds nothing, or a little.

use cp_data::{Column, Seed, Table, logit, sigmoid};
use cp_metrics::Metric;
use cp_stats::{Estimate, Logistic, mean, normal_quantile, sd};
use cp_study::{Comparison, Protocol, Study, Subject};
use ndarray::{Array2, aview1};
use rayon::prelude::*;

use crate::{quick, run};

const THRESHOLD: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
struct Design {
    patients: usize,
    /// Each patient's rows, which share the marker and an unmeasured frailty.
    visits: usize,
    /// The marker's true log odds ratio.
    effect: f64,
    /// The learner of a study whose variant lacks the marker; without one, it is added to risks.
    learner: Option<&'static str>,
}

impl Design {
    fn draw(self, seed: Seed) -> Table {
        let rows = 0..self.patients * self.visits;
        let uniform =
            |name, at| ((seed.child(name, at).0 >> 11) as f64 + 0.5) / (1u64 << 53) as f64;
        let normal = |name, per: usize| -> Vec<f64> {
            rows.clone().map(|row| normal_quantile(uniform(name, row / per))).collect()
        };
        let (a, b) = (normal("a", 1), normal("b", 1));
        let (marker, frailty) = (normal("marker", self.visits), normal("frailty", self.visits));
        let known = |row: usize| 0.8 * a[row] + 0.5 * b[row] - 1.0;
        let event = |row: usize| {
            let risk = sigmoid(known(row) + self.effect * marker[row] + frailty[row]);
            f64::from(uniform("y", row) < risk)
        };
        let columns = [
            ("y", rows.clone().map(event).collect()),
            ("risk", rows.clone().map(|row| sigmoid(known(row))).collect()),
            ("id", rows.clone().map(|row| (row / self.visits) as f64).collect()),
            ("a", a.clone()),
            ("b", b.clone()),
            ("marker", marker.clone()),
        ];
        Table::new(columns.map(|(name, values)| Column::numeric(name, values)).into()).unwrap()
    }

    fn protocol(self, lines: &str) -> Protocol {
        let shared =
            "cohort = { outcome = 'y', patient = 'id', independent = true, exclude = ['risk'] }
            threshold.fixed = 0.3\nvalidation.thresholds = [0.3]\nvalidation.folds = 10\n";
        let mut protocol = quick(&format!("{shared}{lines}"));
        protocol.validation.bootstraps = 400;
        protocol
    }

    /// The comparison, the test's p-value, and the final models' risks for `new` patients.
    fn analyse(self, table: &Table, new: &Table) -> (Comparison, Option<f64>, [Vec<f64>; 2]) {
        let Some(learner) = self.learner else {
            let protocol = self.protocol("validation.markers = ['marker']");
            let results =
                Study::new(&protocol).validate(table, Subject::Risks("risk")).unwrap().results;
            let found = results.evaluations[0].markers[0].extension.clone().unwrap();
            return (
                found.comparison,
                found.test.map(|test| test.p),
                [2, 1].map(|width| extended(table, new, width)),
            );
        };
        let model = format!("models = [{{ learner = '{learner}', space = {{}} }}]\n");
        let protocol =
            self.protocol(&format!("{model}variants = [{{ name = 'v', exclude = ['marker'] }}]"));
        let with = run(&protocol, table);
        // The variant's final model is not kept, so it is fitted again, with little validation.
        let mut without = self.protocol(&model);
        without.cohort.exclude.push("marker".into());
        (without.validation.folds, without.validation.bootstraps) = (Some(2), 1);
        let variant = with.results.variants[0].clone();
        let risks =
            [with, run(&without, table)].map(|run| run.model.unwrap().predict(new).unwrap());
        (variant.comparisons[0].1.clone(), variant.likelihood_ratio.map(|test| test.p), risks)
    }
}

fn numbers<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    table.column(name).unwrap().numbers().unwrap()
}

fn outcome(table: &Table) -> Vec<bool> {
    numbers(table, "y").iter().map(|&y| y == 1.0).collect()
}

/// The risks for `new` patients from a regression on the log-odds and, at a `width` of 2, the marker.
fn extended(table: &Table, new: &Table, width: usize) -> Vec<f64> {
    let matrix = |table: &Table| {
        let (risk, marker) = (numbers(table, "risk"), numbers(table, "marker"));
        Array2::from_shape_fn((table.rows(), width), |(i, j)| [logit(risk[i]), marker[i]][j])
    };
    let fit = Logistic::default().fit(matrix(table).view(), &outcome(table)).unwrap();
    matrix(new).dot(&aview1(&fit.coefficients)).iter().map(|x| sigmoid(fit.intercept + x)).collect()
}

/// Over many cohorts, for the differences in AUC, Brier score and net benefit.
#[derive(Debug)]
struct Found {
    /// The share of intervals that hold the final models' true difference.
    coverage: [f64; 3],
    /// The share that claim a gain.
    gains: [f64; 3],
    /// Their mean width over 3.92 standard deviations of the error.
    width: [f64; 3],
    /// The share of likelihood-ratio tests with p below 0.05.
    significant: f64,
}

fn simulate(design: Design, cohorts: usize, new_patients: usize) -> Found {
    let new = Design { patients: new_patients, visits: 1, ..design }.draw(Seed(0));
    let y = outcome(&new);
    let dca = cp_dca::Dca { thresholds: vec![THRESHOLD], ..Default::default() };
    let measure = |risks: Vec<f64>| {
        let net_benefit = dca.curve(&y, &risks).unwrap().points[0].net_benefit.estimate.unwrap();
        [cp_metrics::auc(&y, &risks).unwrap(), cp_metrics::brier(&y, &risks).unwrap(), net_benefit]
    };
    let one = |index| {
        let (found, p, risks) = design.analyse(&design.draw(Seed(1).child("cohort", index)), &new);
        let ([with, without], gain) = (risks.map(measure), |metric| found.differences[&metric]);
        let gains = [gain(Metric::Auc), gain(Metric::Brier), found.net_benefit[0].difference];
        ([0, 1, 2].map(|m| (gains[m], with[m] - without[m])), p)
    };
    let runs: Vec<_> = (0..cohorts).into_par_iter().map(one).collect();
    // An interval without limits, where no patient crosses the threshold, claims nothing.
    let each = |m: usize, value: &dyn Fn([f64; 3], f64) -> f64| -> Vec<f64> {
        let limits = |e: Estimate| Some([e.estimate?, e.lower?, e.upper?]);
        runs.iter().filter_map(|(run, _)| Some(value(limits(run[m].0)?, run[m].1))).collect()
    };
    let covers =
        |m| mean(&each(m, &|[_, low, high], truth| f64::from(low <= truth && truth <= high)));
    let gains = |m| {
        mean(&each(m, &|[_, low, high], _| f64::from(if m == 1 { high < 0.0 } else { low > 0.0 })))
    };
    let width = |m| {
        mean(&each(m, &|[_, low, high], _| high - low))
            / 3.92
            / sd(&each(m, &|[found, ..], truth| found - truth))
    };
    let tests: Vec<f64> = runs.iter().filter_map(|(_, p)| Some(f64::from((*p)? < 0.05))).collect();
    let [coverage, gains, width] =
        [&covers as &dyn Fn(usize) -> f64, &gains, &width].map(|f| [0, 1, 2].map(f));
    Found { coverage, gains, width, significant: mean(&tests) }
}

#[test]
fn a_useless_marker_is_seldom_called_a_gain() {
    let design = Design { patients: 150, visits: 1, effect: 0.0, learner: Some("logistic") };
    let found = simulate(design, 40, 5000);
    assert!(found.coverage.iter().all(|&share| share >= 0.85), "{found:?}");
    assert!(found.gains.iter().all(|&share| share <= 0.075), "{found:?}");
}

/// Prints the table of the manual's page on decisions.
#[test]
#[ignore = "takes some minutes"]
#[allow(clippy::print_stdout)]
fn paired_intervals_over_many_designs() {
    let designs = [
        (None, 300, 1, 0.0),
        (None, 150, 3, 0.0),
        (None, 300, 1, 0.5),
        (Some("logistic"), 300, 1, 0.0),
        (Some("logistic"), 150, 3, 0.0),
        (Some("logistic"), 300, 1, 0.5),
        (Some("boost"), 300, 1, 0.0),
    ];
    for (learner, patients, visits, effect) in designs {
        let design = Design { patients, visits, effect, learner };
        let Found { coverage, gains, width, significant } = simulate(design, 200, 50_000);
        println!(
            "{design:?}\n  coverage {coverage:.3?}, gains {gains:.3?}, width {width:.2?}, p < 0.05 {significant:.3}"
        );
        assert!(coverage.iter().all(|&share| share >= 0.85), "{design:?}");
    }
}
