//! What every learner promises.

use ndarray::{Array2, s};

use super::{cohort, on_threads, reloaded, reversed, saved};
use crate::{Encoder, Learner, Model, Output, Samples, Seed, Training, with_settings};

const SEED: Seed = Seed(7);

/// Checks that a learner finds a plain signal; gives the same model at any thread count; predicts
/// the same bits after saving, for one row and in any column or memory order; copes with constant
/// columns, tiny cohorts and, if it says so, missing values and weights; refuses bad input; and
/// has a path and a search space that agree with `fit`.
pub fn learner<L: Learner>(learner: &L) {
    let missing = learner.capabilities().missing;
    let (training, new) = (cohort(240, missing, Seed(1)), cohort(200, missing, Seed(2)));
    let (encoder, samples) = encode(learner, &training);
    let x = encoder.apply(new.predictors()).expect("the same columns");

    let model = on_threads(1, || learner.fit(&samples, SEED)).expect("it fits");
    let again = on_threads(3, || reloaded(learner).fit(&samples, SEED)).expect("it fits");
    assert!(saved(&model) == saved(&again), "the same seed gives the same model on any threads");

    assert_eq!(model.output(), L::OUTPUT, "`OUTPUT` is what its models predict");
    let predictions = predict(&model, &x);
    let mean = |class| {
        let scores = predictions.iter().zip(new.outcome()).filter(|&(_, &y)| y == class);
        scores.clone().map(|(score, _)| score).sum::<f64>() / scores.count() as f64
    };
    assert!(mean(true) > mean(false) + 0.05, "it finds a plain signal in new rows");
    assert_eq!(predict(&reloaded(&model), &x), predictions, "saving changes no prediction");
    let reordered = encoder.apply(&reversed(new.predictors())).expect("the same columns");
    let row_major = reordered.as_standard_layout().to_owned();
    assert_eq!(predict(&model, &row_major), predictions, "order changes no prediction");
    for row in [0, 4, 199] {
        let alone = predict(&model, &x.slice(s![row..=row, ..]).to_owned());
        assert_eq!(alone, [predictions[row]], "one row equals its place in a batch");
    }
    let no_rows = x.slice(s![..0, ..]).to_owned();
    assert!(predict(&model, &no_rows).is_empty(), "no rows, no predictions");
    assert!(model.predict(x.slice(s![.., 1..])).is_err(), "it refuses the wrong number of columns");

    let (tiny_encoder, tiny) = encode(learner, &cohort(14, missing, Seed(3)));
    let tiny_model = learner.fit(&tiny, SEED).expect("it fits 14 rows");
    let new_x = tiny_encoder.apply(new.predictors()).expect("the same columns");
    predict(&reloaded(&tiny_model), &new_x);

    refuses_bad_input(learner, &samples);
    if learner.capabilities().weights {
        follows_weights(learner, &samples, &x, &predictions);
    }
    tunes(learner, &samples, &x);
}

fn encode<L: Learner>(learner: &L, training: &Training) -> (Encoder, Samples<'static>) {
    let encoder = Encoder::fit(training, learner.capabilities());
    let samples = encoder.samples(training).expect("the same columns");
    (encoder, samples)
}

fn predict(model: &impl Model, x: &Array2<f64>) -> Vec<f64> {
    let predictions = model.predict(x.view()).expect("it predicts");
    let valid = |&p: &f64| match model.output() {
        Output::Risk => (0.0..=1.0).contains(&p),
        Output::Score => p.is_finite(),
        Output::Class => p == 0.0 || p == 1.0,
    };
    assert_eq!(predictions.len(), x.nrows(), "one prediction per row");
    assert!(predictions.iter().all(valid), "predictions are what `output` says");
    predictions
}

fn refuses_bad_input<L: Learner>(learner: &L, samples: &Samples) {
    let refuses = |x: Array2<f64>, y: Vec<bool>| {
        learner.fit(&Samples::new(x, y).expect("one length"), SEED).is_err()
    };
    assert!(refuses(samples.x().to_owned(), vec![true; samples.y().len()]), "it refuses one class");
    let mut x = samples.x().to_owned();
    x[[3, 0]] = if learner.capabilities().missing { f64::INFINITY } else { f64::NAN };
    assert!(refuses(x, samples.y().to_vec()), "it refuses a value that it cannot use");
}

fn follows_weights<L: Learner>(learner: &L, samples: &Samples, x: &Array2<f64>, plain: &[f64]) {
    let weights: Vec<f64> =
        samples.y().iter().map(|&event| if event { 4.0 } else { 1.0 }).collect();
    let weighted = samples.clone().with_weights(weights).expect("valid weights");
    let raised = predict(&learner.fit(&weighted, SEED).expect("it fits with weights"), x);
    let total = |predictions: &[f64]| predictions.iter().sum::<f64>();
    assert!(total(&raised) > total(plain), "heavier events raise predictions");
}

fn tunes<L: Learner>(learner: &L, samples: &Samples, x: &Array2<f64>) {
    let fields = serde_json::to_value(learner).expect("settings are JSON");
    for name in learner.space(samples.size()).keys() {
        assert!(fields.get(name).is_some(), "`{name}` in the search space is a field");
    }
    let prepared = learner.prepare(samples, x.view()).expect("it prepares a fold");
    let path = prepared.path(learner, SEED).expect("it has a path");
    let point = path.take(4).last().expect("a path has a point").expect("the path goes on");
    let walked = point.settings.keys().next().map(String::as_str);
    assert_eq!(walked, L::PATH, "`PATH` names the field that the path walks");
    let at_point = with_settings(learner, &point.settings).expect("a path's settings are fields");
    let refitted = predict(&at_point.fit(samples, SEED).expect("it fits"), x);
    let gap = refitted.iter().zip(&point.predictions).map(|(a, b)| (a - b).abs()).sum::<f64>();
    // A warm start or a shared forest need not give the very same model.
    assert!(gap / (refitted.len() as f64) < 0.02, "a path's point is the model that `fit` gives");
}
