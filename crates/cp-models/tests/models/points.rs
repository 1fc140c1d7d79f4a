//! The points score.

use cp_data::{conformance, sigmoid};
use cp_models::{Direction, Item, Learner, Model, PointsModel, PointsScore, Samples, Seed};
use ndarray::{Array2, array};
use rand::Rng;
use serde_json::json;
use testkit::{assert_all_close, assert_close};

use crate::promises::{copes_with_awkward_cohorts, survives_damage};
use crate::simulated;

fn items(model: &PointsModel) -> impl Iterator<Item = (usize, &Item)> {
    model.points().items.iter().enumerate().filter_map(|(j, item)| Some((j, item.as_ref()?)))
}

#[test]
fn it_keeps_the_promises_of_every_learner() {
    let learner = PointsScore { conditions: 4, ..PointsScore::default() };
    conformance::learner(&learner);
    copes_with_awkward_cohorts(&learner);
    survives_damage(&learner);
    let samples = simulated((40, 2), 3, |row| row[0]);
    for name in json!(learner).as_object().unwrap().keys() {
        let nil = cp_data::with_settings(&learner, json!({ name: 0 }).as_object().unwrap());
        assert!(nil.unwrap().fit(&samples, Seed(1)).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn it_finds_the_score_that_made_the_data() {
    let mut rng = Seed(1).rng();
    // Age, a noisy copy of it, noise, a yes/no finding, and a category.
    let mut x = Array2::from_shape_fn((20_000, 5), |(_, j)| {
        f64::from(rng.random_range([30..90, -9..9, 0..100, 0..2, 0..4][j].clone()))
    });
    x.rows_mut().into_iter().for_each(|mut row| row[1] += row[0]);
    let total = |row: ndarray::ArrayView1<f64>| {
        let age = f64::from(row[0] >= 60.0) + 2.0 * f64::from(row[0] >= 75.0);
        age + 2.0 * (1.0 - row[3]) + 3.0 * f64::from(row[4] == 2.0)
    };
    let risks: Vec<f64> = x.rows().into_iter().map(|row| sigmoid(0.6 * total(row) - 3.0)).collect();
    let y: Vec<bool> = risks.iter().map(|&risk| rng.random_bool(risk)).collect();
    let samples = Samples::new(x.view(), y).unwrap().with_categorical(4, 4).unwrap();

    let model =
        PointsScore { conditions: 4, ..PointsScore::default() }.fit(&samples, Seed(1)).unwrap();
    let found: Vec<_> =
        items(&model).map(|(j, item)| (j, &item.cuts[..], &item.points[..])).collect();
    let age = (0, &[60.0, 75.0][..], &[0, 1, 3][..]);
    assert_eq!(found, [age, (3, &[1.0], &[2, 0]), (4, &[1.0, 2.0, 3.0], &[0, 0, 3, 0])]);
    assert_all_close("risks", &model.predict(x.view()).unwrap(), &risks, 0.02);
    let median = cp_stats::quantiles(&x.column(0).to_vec(), &[0.5])[0];
    let [blank, median] = [f64::NAN, median].map(|age| array![[age, 0.0, 0.0, 0.0, 2.0]]);
    assert_eq!(model.totals(blank.view()).unwrap(), model.totals(median.view()).unwrap());
}

/// Every score of up to three conditions and three points each is fitted, by `cp_stats::Logistic`.
#[test]
fn it_is_as_good_as_an_exhaustive_search() {
    for seed in 0..4 {
        let drawn = simulated((300, 5), seed, |row| row[0] - 0.7 * row[1] + 0.3 * row[2]);
        let x = Array2::from_shape_fn((300, 5), |(i, j)| {
            f64::from(drawn.x()[[i, j]] + 0.5 * drawn.x()[[i, (j + 1) % 5]] > 0.3)
        });
        let mut least = f64::INFINITY;
        for code in 0..7i32.pow(5) {
            let points = (0..5).map(|j| f64::from(code / 7i32.pow(j) % 7 - 3));
            let points = ndarray::Array1::from_iter(points);
            if code > 7i32.pow(5) / 2 && points.iter().filter(|&&p| p != 0.0).count() <= 3 {
                let totals = x.dot(&points).insert_axis(ndarray::Axis(1));
                let fit = cp_stats::Logistic::default().fit(totals.view(), drawn.y()).unwrap();
                least = least.min(fit.deviance / 2.0);
            }
        }
        let learner =
            PointsScore { conditions: 3, max_points: 3, penalty: 1e-6, ..Default::default() };
        let model = learner.fit(&Samples::new(x.view(), drawn.y()).unwrap(), Seed(1)).unwrap();
        let loss =
            300.0 * cp_metrics::log_loss(drawn.y(), &model.predict(x.view()).unwrap()).unwrap();
        // It gives up 0.05 for each point that it saves, of which there are at most six.
        assert!((least - 1e-6..least + 0.3).contains(&loss), "{seed}: {loss} against {least}");
    }
}

#[test]
fn every_score_keeps_its_limits_and_directions() {
    for seed in 0..40 {
        let mut rng = Seed(seed).rng();
        let drawn = simulated((rng.random_range(30..300), 6), seed, |row| {
            2.0 * row[0].abs() - 2.0 + row[1] - row[2] + 0.5 * row[3]
        });
        let x = drawn.x().mapv(|x| if rng.random_bool(0.1) { f64::NAN } else { x });
        let mut samples = Samples::new(x.view(), drawn.y()).unwrap();
        let choices = [None, Some(Direction::Raises), Some(Direction::Lowers)];
        for j in 0..6 {
            if let Some(direction) = choices[rng.random_range(0..3)] {
                samples = samples.with_direction(j, direction).unwrap();
            }
        }
        let learner = PointsScore {
            conditions: rng.random_range(1..8),
            variables: rng.random_range(1..5),
            max_points: rng.random_range(1..6),
            beam: 3,
            ..PointsScore::default()
        };
        let model = learner.fit(&samples, Seed(1)).unwrap();
        assert!(items(&model).count() <= learner.variables);
        assert!(
            items(&model).map(|(_, item)| item.cuts.len()).sum::<usize>() <= learner.conditions
        );
        for (j, item) in items(&model) {
            assert_eq!(item.points.iter().min(), Some(&0));
            for step in item.points.windows(2).map(|pair| f64::from(pair[1]) - f64::from(pair[0])) {
                assert!((1.0..=learner.max_points as f64).contains(&step.abs()), "{seed}");
                assert!(samples.direction(j).is_none_or(|way| way.allows(step)), "{seed}");
            }
            let in_band = |band| {
                x.column(j).into_iter().filter(|&&x| !x.is_nan() && item.band(x) == band).count()
            };
            assert!((0..item.points.len()).all(|band| in_band(band) >= 5), "{seed}");
            let points = x.column(j).mapv(|x| f64::from(item.points[item.band(x)]));
            assert_close("mean", item.mean, points.mean().unwrap(), 1e-12);
        }
        // The intercept is free, so the risks add up to the events.
        let expected: f64 = model.predict(x.view()).unwrap().iter().sum();
        assert_close("events", expected, samples.size().events as f64, 1e-4);
    }
}
