//! What every learner here promises.

use cp_data::{conformance, with_settings};
use cp_models::{
    AdditiveModel, ElasticNet, Kernel, Knn, Learner, Logistic, Mlp, Model, NaiveBayes, Ridge,
    Samples, Seed, SplineLogistic, Svm,
};
use ndarray::{Array2, ArrayView1, array, s};
use serde_json::{Value, json};
use testkit::assert_close;

use crate::simulated;

macro_rules! each_learner {
    ($($name:ident: $learner:expr,)*) => {$(
        #[test]
        fn $name() {
            conformance::learner(&$learner);
            copes_with_awkward_cohorts(&$learner);
            refuses_nonsense(&$learner);
            survives_damage(&$learner);
        }
    )*};
}

each_learner! {
    elastic_net: ElasticNet::default(),
    logistic: Logistic::default(),
    spline_logistic: SplineLogistic::default(),
    ridge: Ridge::default(),
    naive_bayes: NaiveBayes::default(),
    knn: Knn { neighbours: 3, ..Knn::default() },
    radial_svm: Svm::default(),
    linear_svm: Svm { kernel: Kernel::Linear, ..Svm::default() },
    mlp: Mlp { hidden: vec![24, 8], ..Mlp::default() },
}

pub fn copes_with_awkward_cohorts<L: Learner>(learner: &L) {
    let separated = simulated((60, 2), 1, |row| 1e9 * row[0]);
    let twins = Array2::from_shape_fn((60, 3), |(i, _)| separated.x()[[i, 0]]);
    let cohorts = [
        Samples::new(twins, separated.y().to_vec()).unwrap(),
        separated,
        simulated((20, 700), 2, |row| row[0]),
        Samples::new(array![[0.0], [1.0]], vec![false, true]).unwrap(),
        Samples::new(array![[0.0], [1.0], [2.0], [3.0]], vec![false, false, true, false]).unwrap(),
        Samples::new(Array2::ones((9, 2)), [true, false, false].repeat(3)).unwrap(),
        Samples::new(Array2::ones((9, 0)), [true, false, false].repeat(3)).unwrap(),
    ];
    // Naive Bayes refuses the last two, in which no column varies.
    let usable = if L::NAME == NaiveBayes::NAME { 5 } else { cohorts.len() };
    for (case, samples) in cohorts.iter().take(usable).enumerate() {
        let model = learner.fit(samples, Seed(1)).unwrap_or_else(|error| panic!("{case}: {error}"));
        let model: L::Model = serde_json::from_value(json!(model)).unwrap();
        let predictions = model.predict(samples.x()).unwrap();
        assert!(predictions.iter().all(|p| p.is_finite()), "{case}");
        assert!(case > 1 || cp_metrics::auc(samples.y(), &predictions).unwrap() > 0.9, "{case}");
        let fold = learner.prepare(samples, samples.x()).unwrap();
        fold.path(learner, Seed(1)).unwrap().for_each(|point| drop(point.unwrap()));
    }
}

fn refuses_nonsense<L: Learner>(learner: &L) {
    let samples = simulated((40, 2), 3, |row| row[0]);
    for (name, _) in json!(learner).as_object().unwrap().iter().filter(|field| field.1.is_number())
    {
        let negative = with_settings(learner, json!({ name: -1 }).as_object().unwrap());
        assert!(negative.and_then(|learner| learner.fit(&samples, Seed(1))).is_err(), "{name}");
    }
    let model = learner.fit(&samples, Seed(1)).unwrap();
    assert!(model.predict(array![[0.0, f64::NAN]].view()).is_err());
    let sound = |model: &L::Model| {
        let extreme = model.predict(array![[f64::MAX, f64::MIN], [1e200, 1e200]].view());
        extreme.is_err() || extreme.unwrap().iter().all(|p| p.is_finite())
    };
    assert!(sound(&model));
    if let Ok(model) =
        learner.fit(&Samples::new(&samples.x() * 1e200, samples.y()).unwrap(), Seed(1))
    {
        assert!(sound(&serde_json::from_value(json!(model)).unwrap()));
    }
}

/// Shortening any list of a saved model gives an error or a prediction, never a panic.
pub fn survives_damage<L: Learner>(learner: &L) {
    fn lists(value: &Value, at: String) -> Vec<String> {
        let below = |key: String, value| lists(value, format!("{at}/{key}"));
        match value {
            Value::Object(fields) => fields.iter().flat_map(|(k, v)| below(k.clone(), v)).collect(),
            Value::Array(items) => {
                let inner = items.iter().enumerate().flat_map(|(i, v)| below(i.to_string(), v));
                inner.chain([at.clone()]).collect()
            }
            _ => Vec::new(),
        }
    }
    let samples = simulated((40, 2), 4, |row| row[0]);
    let saved = json!(learner.fit(&samples, Seed(1)).unwrap());
    for list in lists(&saved, String::new()) {
        let mut damaged = saved.clone();
        damaged.pointer_mut(&list).unwrap().as_array_mut().unwrap().pop();
        let used =
            serde_json::from_value::<L::Model>(damaged).map(|model| model.predict(samples.x()));
        assert!(!matches!(used, Ok(Ok(_))), "a shortened `{list}` went unnoticed");
    }
}

#[test]
fn additive_terms_sum_to_the_prediction_and_know_their_means() {
    fn check(learner: impl Learner<Model = AdditiveModel>) {
        let drawn = simulated((200, 3), 5, |row| row[0] + row[1].abs());
        let mut x = &drawn.x() + 3.0;
        x.column_mut(2).mapv_inplace(|x| f64::from(x > 4.6));
        let model = learner.fit(&Samples::new(x.view(), drawn.y()).unwrap(), Seed(0)).unwrap();
        let values = Array2::from_shape_fn(x.dim(), |(i, j)| model.terms()[j].value(x[[i, j]]));
        for (term, column) in model.terms().iter().zip(values.columns()) {
            assert_close("mean", term.mean, column.mean().unwrap(), 1e-10);
        }
        for (sum, row) in model.sums(x.view()).unwrap().into_iter().zip(values.rows()) {
            assert_close("sum", sum, model.intercept() + row.sum(), 1e-10);
        }
    }
    check(ElasticNet::default());
    check(Logistic::default());
    check(SplineLogistic::default());
    check(Ridge::default());
    check(NaiveBayes::default());
}

#[test]
fn flexible_learners_find_an_interaction() {
    fn check(learner: impl Learner) {
        let [seen, new] =
            [6, 7].map(|seed| simulated((1500, 2), seed, |row| 2.0 * row[0] * row[1]));
        let risks = learner.fit(&seen, Seed(1)).unwrap().predict(new.x()).unwrap();
        let truth =
            new.x().outer_iter().map(|x| cp_data::sigmoid(2.0 * x[0] * x[1])).collect::<Vec<_>>();
        let gap = risks.iter().zip(truth).map(|(a, b)| (a - b).abs()).sum::<f64>() / 1500.0;
        // A model without the interaction is 0.3 away.
        assert!(gap < 0.1, "{}: {gap}", learner.describe());
    }
    check(Svm::default());
    check(Knn { neighbours: 45, ..Knn::default() });
    check(Mlp::default());
}

/// With few events the best boundary calls nobody positive, and its scale is an accident.
#[test]
fn an_svm_is_calibrated_when_events_are_rare() {
    for (seed, kernel) in (0..6).flat_map(|seed| [(seed, Kernel::Linear), (seed, Kernel::Radial)]) {
        let log_odds = |row: ArrayView1<f64>| 0.6 * row[0] + 0.3 * row[1] - 1.2 - 0.1 * seed as f64;
        let samples = simulated((400, 2), seed, log_odds);
        let model =
            Svm { kernel, gamma: Some(0.05), ..Svm::default() }.fit(&samples, Seed(1)).unwrap();
        let loss = |risks: &[f64]| cp_metrics::log_loss(samples.y(), risks).unwrap();
        let prevalence = samples.size().events as f64 / 400.0;
        let ratio = loss(&model.predict(samples.x()).unwrap()) / loss(&[prevalence; 400]);
        assert!(ratio < if kernel == Kernel::Linear { 0.98 } else { 1.01 }, "{seed}: {ratio}");
    }
}

#[test]
fn a_network_stops_on_the_rows_supplied() {
    let [samples, agreeing] = [8, 9].map(|seed| simulated((300, 2), seed, |row| 3.0 * row[0]));
    let spread = |stopping| {
        let model = Mlp::default().fit(&samples.clone().with_stopping(stopping).unwrap(), Seed(1));
        let risks = model.unwrap().predict(array![[-2.0, 0.0], [2.0, 0.0]].view()).unwrap();
        risks[1] - risks[0]
    };
    assert!(spread(agreeing) > 0.8);
    assert!(spread(simulated((300, 2), 9, |row| -3.0 * row[0])) < 0.1);
}

#[test]
fn a_wide_network_predicts_one_row_as_in_a_batch() {
    let samples = simulated((300, 30), 10, |row| row[0]);
    let learner = Mlp { hidden: vec![1024, 128], epochs: 2, ..Mlp::default() };
    let model = learner.fit(&samples, Seed(1)).unwrap();
    let batch = model.predict(samples.x()).unwrap();
    for row in (0..300).step_by(13) {
        assert_eq!(model.predict(samples.x().slice(s![row..=row, ..])).unwrap(), [batch[row]]);
    }
}
