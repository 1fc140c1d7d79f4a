//! What every style of boosting promises, and `Boost` against LightGBM and XGBoost.

use cp_boost::{
    Boost, BoostModel, EarlyStopping, Gbm, Growth, Learner, Model, Node, OrderedBoost, Samples,
    Seed,
};
use cp_data::{conformance, sigmoid, with_settings};
use ndarray::Array2;
use serde_json::json;
use testkit::{assert_all_close, assert_close, number, numbers};

/// Simulated rows: two numbers, five few-valued columns and two categories, most with gaps.
pub fn simulated(rows: usize, intercept: f64, seed: u64) -> Samples<'static> {
    const VALUES: [u64; 9] = [1000, 40, 2, 2, 3, 5, 2, 3, 12];
    let hash = |row: usize, column: usize| Seed(seed).hash((row * 32 + column) as u64);
    let x = Array2::from_shape_fn((rows, 9), |(row, column)| match column % 2 == 0 {
        true if hash(row, column + 10) % 10 == 0 => f64::NAN,
        _ => (hash(row, column) % VALUES[column]) as f64,
    });
    let event = |row: usize| {
        let x = |column: usize| Some(x[[row, column]]).filter(|x| !x.is_nan()).unwrap_or(1.0);
        let score = intercept + x(0) / 500.0 - 1.0 + x(2) * x(3) + (x(8) % 3.0 - 1.0);
        (hash(row, 31) as f64 / u64::MAX as f64) < sigmoid(score)
    };
    let y: Vec<bool> = (0..rows).map(event).collect();
    Samples::new(x, y).unwrap().with_categorical(7, 3).unwrap().with_categorical(8, 12).unwrap()
}

pub fn log_loss(model: &BoostModel, samples: &Samples) -> f64 {
    let risks = model.predict(samples.x()).unwrap();
    let losses = risks.iter().zip(samples.y()).map(|(p, &y)| -(if y { *p } else { 1.0 - p }).ln());
    losses.sum::<f64>() / risks.len() as f64
}

/// No randomness.
fn greedy() -> Boost {
    Boost { random_cuts: false, column_share: 1.0, ..Boost::default() }
}

/// Every regulariser at once.
fn sampled() -> Boost {
    let shares = Boost { row_share: 0.7, column_share: 0.6, ..Boost::default() };
    Boost { trees: 40, learning_rate: 0.1, l1: 0.2, ..shares }
}

#[test]
fn fits_equal_those_of_lightgbm_and_xgboost() {
    for (name, case) in testkit::cases("boosting") {
        let (peer, file) = name.split_once('_').unwrap();
        let (data, expected) = (testkit::data(file), &case["expected"]);
        let x = data.matrix(&["age", "crp", "albumin", "egfr", "smoker"]);
        let samples = Samples::new(x.view(), data.outcome("y")).unwrap();
        let given = |name: &str| number(&expected["parameters"][name]);
        let plain = Boost { learning_rate: 0.1, min_leaf_rows: 0, ..greedy() };
        let boost = match peer {
            "lightgbm" => Boost {
                max_leaves: given("num_leaves") as usize,
                min_leaf_weight: given("min_sum_hessian_in_leaf"),
                min_gain: given("min_gain_to_split"),
                l1: given("lambda_l1"),
                l2: given("lambda_l2"),
                ..plain
            },
            _ => Boost {
                growth: Growth::DepthWise,
                max_depth: Some(given("max_depth") as usize),
                min_leaf_weight: given("min_child_weight"),
                min_gain: given("gamma"),
                l1: given("reg_alpha"),
                l2: given("reg_lambda"),
                base_risk: Some(given("base_score")),
                ..plain
            },
        };
        for (trees, key) in [(1, "margin_round_1"), (20, "margin")] {
            let model = Boost { trees, ..boost.clone() }.fit(&samples, Seed(0)).unwrap();
            let margins = model.ensemble().predict_raw(x.view()).unwrap();
            assert_all_close(&format!("{name} {key}"), &margins, &numbers(&expected[key]), 1e-5);
        }
    }
}

#[test]
fn every_style_conforms() {
    conformance::learner(&Boost::default());
    conformance::learner(&Boost { growth: Growth::DepthWise, ..sampled() });
    conformance::learner(&OrderedBoost { trees: 60, ..OrderedBoost::default() });
    conformance::learner(&Gbm { splits: 3, ..Gbm::default() });
}

#[test]
fn large_fits_are_the_same_on_any_number_of_threads() {
    fn check(learner: impl Learner<Model = BoostModel>, samples: &Samples) {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learner.fit(samples, Seed(1)).unwrap())
        };
        let alone = on(1);
        assert!(alone == on(2) && alone == on(8));
    }
    let plain = simulated(140_000, -1.0, 1);
    let weights: Vec<f64> = (0..140_000).map(|row| f64::from(row % 7) / 3.0).collect();
    let weighted = plain.clone().with_weights(weights).unwrap();
    check(Boost { trees: 3, max_leaves: 200, ..greedy() }, &plain);
    check(Boost { trees: 3, ..sampled() }, &weighted);
    check(OrderedBoost { trees: 2, ..OrderedBoost::default() }, &weighted);
    check(Gbm { trees: 2, splits: 4, ..Gbm::default() }, &weighted);
}

#[test]
fn each_point_of_a_path_is_exactly_a_fit() {
    fn check<L: Learner>(prepared_for: L, trial: L) {
        let (analysis, assessment) = (simulated(500, -1.0, 2), simulated(100, -1.0, 3));
        let fold = prepared_for.prepare(&analysis, assessment.x()).unwrap();
        let mut trees = Vec::new();
        for point in fold.path(&trial, Seed(4)).unwrap().map(Result::unwrap) {
            let model = with_settings(&trial, &point.settings).unwrap().fit(&analysis, Seed(4));
            assert_eq!(model.unwrap().predict(assessment.x()).unwrap(), point.predictions);
            trees.push(point.settings["trees"].as_u64().unwrap());
        }
        assert_eq!(trees, [5, 10, 15, 20, 25, 30, 36, 40]);
    }
    check(Boost::default(), sampled());
    check(Boost::default(), Boost { max_bins: 7, ..sampled() });
    check(OrderedBoost::default(), OrderedBoost { trees: 40, ..OrderedBoost::default() });
    check(Gbm::default(), Gbm { trees: 40, splits: 2, ..Gbm::default() });
}

#[test]
fn a_stump_has_the_highest_gain_of_any_cut() {
    // The sizes give bytes of one, two and many features.
    for (seed, rows) in (0..12).zip([60, 700, 9000].into_iter().cycle()) {
        let all = simulated(rows, 0.0, seed);
        let x = all.x().slice_move(ndarray::s![.., 1 + seed as usize % 4..7]);
        let samples = Samples::new(x, all.y()).unwrap();
        let stump = Boost { trees: 1, max_leaves: 2, min_leaf_rows: 0, ..greedy() };
        let model = Boost { base_risk: Some(0.5), ..stump }.fit(&samples, Seed(0)).unwrap();

        let score = |chosen: &dyn Fn(usize) -> bool| {
            let gradients = (0..rows).filter(|&i| chosen(i)).map(|i| 0.5 - f64::from(all.y()[i]));
            gradients.clone().sum::<f64>().powi(2) / (gradients.count() as f64 / 4.0 + stump.l2)
        };
        let mut best = 0.0f64;
        for (column, cut) in x.columns().into_iter().flat_map(|c| (0..40).map(move |cut| (c, cut)))
        {
            for missing in [false, true] {
                let left = |i: usize| column[i] <= f64::from(cut) || missing && column[i].is_nan();
                best = best.max(score(&left) + score(&|i| !left(i)) - score(&|_| true));
            }
        }
        assert_close("gain", model.gain_importance().iter().sum(), best, 1e-4);
    }
}

#[test]
fn leaves_hold_the_newton_step_and_weight_of_the_rows_that_reach_them() {
    let weights: Vec<f64> = (0..9000).map(|row| f64::from(row % 4)).collect();
    let samples = simulated(9000, -1.0, 5).with_weights(weights.clone()).unwrap();
    let one = Boost { trees: 1, learning_rate: 1.0, max_leaves: 40, ..greedy() };
    for random_cuts in [false, true] {
        let boost = Boost { random_cuts, base_risk: Some(0.5), ..one.clone() };
        let model = boost.fit(&samples, Seed(0)).unwrap();
        let nodes = &model.ensemble().trees()[0].nodes;
        let mut sums = vec![(0.0, 0.0); nodes.len()];
        for ((row, &event), weight) in samples.x().outer_iter().zip(samples.y()).zip(&weights) {
            let mut at = 0;
            while let Node::Split(split) = &nodes[at] {
                let left = split.goes_left(row[split.feature as usize]);
                at = if left { split.left } else { split.right } as usize;
            }
            sums[at] = (sums[at].0 + weight * (f64::from(event) - 0.5), sums[at].1 + weight);
        }
        assert_eq!(nodes.len(), 79);
        for (node, (residual, weight)) in nodes.iter().zip(sums) {
            if let Node::Leaf { value, cover } = *node {
                assert_close("value", value, residual / (weight / 4.0 + one.l2), 1e-4);
                assert_eq!(cover, weight);
            }
        }
    }
}

#[test]
fn sums_of_many_rows_neither_overflow_nor_drift_when_events_are_rare() {
    let samples = simulated(140_000, -5.4, 10);
    // The extremes make every gradient of one outcome, or every hessian, as large as can be.
    for risk in [0.001, 0.01, 0.5, 0.999] {
        let one = Boost { trees: 1, learning_rate: 1.0, base_risk: Some(risk), ..greedy() };
        let whole = Boost { min_leaf_rows: 140_000, ..one }.fit(&samples, Seed(0)).unwrap();
        let gradient = 140_000.0 * risk - samples.size().events as f64;
        let step = -gradient / (140_000.0 * risk * (1.0 - risk) + one.l2);
        let Node::Leaf { value, .. } = whole.ensemble().trees()[0].nodes[0] else { panic!() };
        assert_close("step", value, step, 1e-4);
    }
}

#[test]
fn merging_identical_rows_changes_no_fit() {
    let all = simulated(900, -1.0, 11);
    let samples = Samples::new(all.x().slice_move(ndarray::s![.., 2..5]), all.y()).unwrap();
    // Rows with weights are not merged.
    let unmerged = samples.clone().with_weights(vec![1.0; 900]).unwrap();
    let boost = Boost { trees: 20, min_leaf_rows: 70, ..greedy() };
    let [a, b] = [&samples, &unmerged].map(|samples| boost.fit(samples, Seed(0)).unwrap());
    assert_all_close(
        "risk",
        &a.predict(samples.x()).unwrap(),
        &b.predict(samples.x()).unwrap(),
        1e-6,
    );
    assert_eq!(a.cover_importance(), b.cover_importance());
}

#[test]
fn untuned_risks_are_not_overconfident_on_small_cohorts() {
    let new = simulated(4000, -1.0, 12);
    let prevalence = Boost { trees: 1, min_leaf_rows: 4000, ..Boost::default() };
    for seed in 0..4 {
        let samples = simulated(200, -1.0, 20 + seed);
        let loss = |boost: &Boost| log_loss(&boost.fit(&samples, Seed(0)).unwrap(), &new);
        assert!(loss(&Boost::default()) < loss(&prevalence), "{seed}");
    }
}

#[test]
fn the_event_weight_is_a_weight_on_events() {
    let samples = simulated(400, -1.0, 6);
    let weights: Vec<f64> = samples.y().iter().map(|&y| if y { 4.0 } else { 1.0 }).collect();
    let boost = Boost { trees: 20, ..Boost::default() };
    let by_rows = boost.fit(&samples.clone().with_weights(weights).unwrap(), Seed(0)).unwrap();
    let by_class = Boost { event_weight: 4.0, ..boost }.fit(&samples, Seed(0)).unwrap();
    assert_eq!(by_class.predict(samples.x()).unwrap(), by_rows.predict(samples.x()).unwrap());
}

#[test]
fn early_stopping_keeps_the_trees_up_to_the_best_score() {
    let stopping = simulated(300, -1.0, 8);
    let samples = simulated(300, -1.0, 7).with_stopping(stopping.clone()).unwrap();
    let plain = Boost { learning_rate: 0.3, l2: 5.0, ..Boost::default() };
    let boost = Boost { early_stopping: Some(EarlyStopping::default()), ..plain.clone() };
    let stopped = boost.fit(&samples, Seed(0)).unwrap();
    let fits =
        (1..60).map(|trees| Boost { trees, ..plain.clone() }.fit(&samples, Seed(0)).unwrap());
    let best = fits.min_by(|a, b| log_loss(a, &stopping).total_cmp(&log_loss(b, &stopping)));
    assert!(stopped == best.unwrap());

    let never_better = boost.fit_stopping_on(&samples, Seed(0), |_, _| 1.0).unwrap();
    assert_eq!(never_better.ensemble().trees().len(), 1);
    assert!(boost.fit_stopping_on(&samples, Seed(0), |_, _| f64::NAN).is_err());
    let own_split = boost.fit(&simulated(300, -1.0, 7), Seed(0)).unwrap();
    assert!(own_split.ensemble().trees().len() < 100);
}

#[test]
fn a_noise_category_with_many_levels_does_not_crowd_out_the_signal() {
    let with_noise = |seed| {
        let samples = simulated(1500, -1.0, seed);
        let mut x = samples.x().to_owned();
        let codes = (0..).map(|row| (Seed(seed + 99).hash(row) % 255) as f64);
        x.column_mut(1).iter_mut().zip(codes).for_each(|(x, code)| *x = code);
        let noisy = Samples::new(x, samples.y().to_vec()).unwrap();
        noisy.with_features(samples.features().to_vec()).unwrap().with_categorical(1, 255).unwrap()
    };
    let loss = |samples: &dyn Fn(u64) -> Samples<'static>| {
        log_loss(&Boost::default().fit(&samples(1), Seed(0)).unwrap(), &samples(2))
    };
    assert!(loss(&with_noise) < loss(&|seed| simulated(1500, -1.0, seed)) + 0.005);
}

#[test]
fn thirty_rows_are_enough_to_split() {
    let x = Array2::from_shape_fn((30, 1), |(row, _)| row as f64);
    let samples = Samples::new(x.view(), (0..30).map(|row| row > 14).collect::<Vec<_>>()).unwrap();
    for boost in [Boost::default(), greedy()] {
        let risks = boost.fit(&samples, Seed(0)).unwrap().predict(x.view()).unwrap();
        assert!(risks[0] < 0.2 && risks[14] < 0.5 && risks[15] > 0.5 && risks[29] > 0.8);
    }
}

#[test]
fn columns_without_information_give_the_prevalence() {
    for columns in [0, 2] {
        let x = Array2::from_shape_fn((40, columns), |(_, column)| [1.0, f64::NAN][column]);
        let samples = Samples::new(x.view(), (0..40).map(|i| i < 10).collect::<Vec<_>>()).unwrap();
        let model = Boost { column_share: 0.5, ..Boost::default() }.fit(&samples, Seed(0)).unwrap();
        assert_all_close("risk", &model.predict(x.view()).unwrap(), &[0.25; 40], 1e-6);
    }
}

#[test]
fn a_bad_setting_is_named() {
    let samples = simulated(50, 0.0, 9);
    let bad = json!({
        "trees": 0, "learning_rate": 0, "max_leaves": 1, "max_depth": 0, "min_leaf_weight": -1,
        "min_gain": -1, "l1": -1, "l2": -1, "row_share": 0, "column_share": 2, "max_bins": 256,
        "event_weight": 0, "base_risk": 1,
    });
    for (name, value) in bad.as_object().unwrap() {
        let settings = [(name.clone(), value.clone())].into_iter().collect();
        let error = with_settings(&Boost::default(), &settings).unwrap().fit(&samples, Seed(0));
        assert!(error.unwrap_err().to_string().contains(name), "{name}");
    }
    let too_many = samples.with_categorical(8, 256).unwrap();
    assert!(Boost::default().fit(&too_many, Seed(0)).unwrap_err().to_string().contains("x8"));
}

#[test]
fn a_monitor_counts_trees_and_stops_a_fit() {
    let monitor = cp_boost::Monitor::default();
    let samples = simulated(100, 0.0, 1).with_monitor(monitor.clone());
    let boost = Boost { trees: 7, ..Boost::default() };
    let stopping = Boost { early_stopping: Some(EarlyStopping::default()), ..boost.clone() };
    let forest = cp_boost::Forest { trees: 5, ..Default::default() };
    let faults = || {
        let [boost, stopping] = [&boost, &stopping].map(|b| b.fit(&samples, Seed(1)).err());
        [boost, stopping, forest.fit(&samples, Seed(1)).err()]
    };
    assert!(faults().iter().all(Option::is_none));
    assert_eq!(monitor.steps(), 7 + 7 + 5);

    monitor.cancellation().store(true, std::sync::atomic::Ordering::Relaxed);
    assert!(faults().iter().all(|fault| matches!(fault, Some(cp_data::Error::Cancelled))));
}
