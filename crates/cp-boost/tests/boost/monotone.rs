//! Declared directions.

use cp_boost::{
    Boost, BoostModel, Cart, Direction, EarlyStopping, Forest, Gbm, Growth, Learner, Model,
    OrderedBoost, Samples, Seed,
};
use ndarray::{Array2, s};
use testkit::{assert_all_close, number, numbers};

use crate::boosting::{log_loss, simulated};

fn directed<'a>(samples: Samples<'a>, signs: &[f64]) -> Samples<'a> {
    let declared = signs.iter().enumerate().filter(|(_, sign)| **sign != 0.0);
    declared.fold(samples, |samples, (column, &sign)| {
        let direction = if sign > 0.0 { Direction::Raises } else { Direction::Lowers };
        samples.with_direction(column, direction).unwrap()
    })
}

/// The steps against these signs, as each column of some rows goes through all its values and beyond.
fn violations(model: &BoostModel, samples: &Samples, signs: &[f64]) -> usize {
    let against = |(column, &sign): (usize, &f64)| {
        let mut values: Vec<f64> = samples.x().column(column).iter().copied().collect();
        values.retain(|x| !x.is_nan());
        values.extend([-1e9, 1e9]);
        values.sort_by(f64::total_cmp);
        values.dedup();
        let x = Array2::from_shape_fn((12 * values.len(), samples.x().ncols()), |(i, j)| {
            if j == column { values[i % values.len()] } else { samples.x()[[i / values.len(), j]] }
        });
        let log_odds = model.ensemble().predict_raw(x.view()).unwrap();
        let steps = log_odds.chunks(values.len()).flat_map(|row| row.windows(2));
        steps.filter(|pair| sign * (pair[1] - pair[0]) < 0.0).count()
    };
    signs.iter().enumerate().filter(|(_, sign)| **sign != 0.0).map(against).sum()
}

#[test]
fn fits_equal_those_of_lightgbm() {
    for (name, case) in testkit::cases("monotone") {
        let (data, given) = (testkit::data(case["data"].as_str().unwrap()), &case["parameters"]);
        let x = data.matrix(&["age", "crp", "albumin", "egfr", "smoker"]);
        let samples = Samples::new(x.view(), data.outcome("y")).unwrap();
        let boost = Boost {
            trees: 20,
            learning_rate: number(&given["learning_rate"]),
            max_leaves: number(&given["num_leaves"]) as usize,
            min_leaf_rows: 0,
            min_leaf_weight: number(&given["min_sum_hessian_in_leaf"]),
            l1: number(&given["lambda_l1"]),
            l2: number(&given["lambda_l2"]),
            random_cuts: false,
            column_share: 1.0,
            ..Boost::default()
        };
        let samples = directed(samples, &numbers(&given["monotone_constraints"]));
        let log_odds = boost.fit(&samples, Seed(0)).unwrap().ensemble().predict_raw(x.view());
        assert_all_close(&name, &log_odds.unwrap(), &numbers(&case["expected"]), 1e-5);
    }
}

#[test]
fn no_setting_lets_a_fit_go_against_a_direction() {
    let mut free_violations = 0;
    for case in 0..150 {
        let draw = |name: &str, choices: u64| Seed(case).child(name, 0).hash(0) % choices;
        let mut samples = simulated(150 + 60 * draw("rows", 8) as usize, -0.5, case);
        let mut signs: Vec<f64> =
            (0..7).map(|j| draw(&format!("sign {j}"), 3) as f64 - 1.0).collect();
        match draw("rows", 5) {
            0 => {
                let weights: Vec<f64> =
                    (0..samples.y().len()).map(|row| (row % 4) as f64).collect();
                samples = samples.with_weights(weights).unwrap();
            }
            // So few kinds of row are merged.
            1 => {
                let x = samples.x().slice(s![.., 2..5]).to_owned();
                samples = Samples::new(x, samples.y().to_vec()).unwrap();
                signs.truncate(3);
            }
            _ => {}
        }
        let boost = Boost {
            trees: 25,
            learning_rate: 0.3,
            growth: [Growth::LeafWise, Growth::DepthWise][draw("growth", 2) as usize],
            max_leaves: 2 + draw("leaves", 30) as usize,
            min_leaf_rows: draw("leaf rows", 8) as usize,
            l1: draw("l1", 2) as f64 / 2.0,
            l2: draw("l2", 3) as f64,
            row_share: [1.0, 0.7][draw("row share", 2) as usize],
            column_share: [1.0, 0.6][draw("column share", 2) as usize],
            random_cuts: draw("cuts", 2) == 0,
            max_bins: [4, 63, 255][draw("bins", 3) as usize],
            early_stopping: (draw("stopping", 3) == 0).then(EarlyStopping::default),
            ..Boost::default()
        };
        let model = boost.fit(&directed(samples.clone(), &signs), Seed(case)).unwrap();
        assert_eq!(violations(&model, &samples, &signs), 0, "case {case}");
        let free = boost.fit(&samples, Seed(case)).unwrap();
        free_violations += usize::from(violations(&free, &samples, &signs) > 0);
    }
    assert!(free_violations > 120, "the search finds violations where there are some");
}

#[test]
fn a_true_direction_helps_and_holds_along_the_path() {
    let (free, new) = (simulated(500, -0.5, 1), simulated(5000, -0.5, 2));
    let samples = directed(free.clone(), &[1.0, 0.0, 1.0, 1.0]);
    for random_cuts in [false, true] {
        let boost = Boost { trees: 150, random_cuts, ..Boost::default() };
        let [free, model] = [&free, &samples].map(|rows| boost.fit(rows, Seed(1)).unwrap());
        assert!(log_loss(&model, &new) < log_loss(&free, &new));
        let fold = boost.prepare(&samples, new.x()).unwrap();
        let last = fold.path(&boost, Seed(1)).unwrap().last().unwrap().unwrap();
        assert_all_close("path", &last.predictions, &model.predict(new.x()).unwrap(), 1e-12);
    }
}

#[test]
fn what_cannot_obey_refuses() {
    let samples = directed(simulated(100, 0.0, 1), &[1.0]);
    for refusal in [
        Gbm::default().fit(&samples, Seed(1)).map(drop),
        OrderedBoost::default().fit(&samples, Seed(1)).map(drop),
        Forest::default().fit(&samples, Seed(1)).map(drop),
        Cart::default().fit(&samples, Seed(1)).map(drop),
    ] {
        assert!(refusal.unwrap_err().to_string().contains("cannot obey a direction"));
    }
    let category = samples.with_direction(8, Direction::Raises).unwrap();
    let message = Boost::default().fit(&category, Seed(1)).unwrap_err().to_string();
    assert_eq!(message, "`x8` is categorical but must be a column of numbers to have a direction");
}
