//! cp-dca against dcurves, and against its own definitions.

use cp_dca::{Bootstrap, Dca, DecisionPoint, Error, Estimate, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;
use testkit::{assert_all_close, assert_close, numbers};

fn at(thresholds: &[f64]) -> Dca {
    Dca { thresholds: thresholds.to_vec(), ..Dca::default() }
}

fn scores(column: &str) -> (Vec<bool>, Vec<f64>) {
    let data = testkit::data("scores");
    (data.outcome("y"), data.numbers(column))
}

fn input(case: &Value) -> (Vec<bool>, Vec<f64>) {
    (numbers(&case["input"]["y"]).iter().map(|&y| y == 1.0).collect(), numbers(&case["input"]["p"]))
}

fn edge(name: &str, thresholds: &[f64]) -> Result<Vec<DecisionPoint>> {
    let (y, p) = input(&testkit::case("edges", name));
    Ok(at(thresholds).curve(&y, &p)?.points)
}

#[test]
fn curves_equal_dcurves() {
    let few = at(&[0.1, 0.2, 0.3]);
    for (name, case) in testkit::cases("decision_curves") {
        let (dca, (y, p)) = match name.as_str() {
            "harm" => (Dca { harm: 0.02, ..few.clone() }, scores("p_b")),
            "given_prevalence" => (Dca { prevalence: Some(0.1), ..few.clone() }, scores("p_b")),
            "on_threshold" => (at(&[0.15, 0.3, 0.35, 0.7]), input(&case)),
            column => (Dca::default(), scores(column)),
        };
        let points = dca.curve(&y, &p).unwrap().points;
        let check = |key: &str, of: fn(&DecisionPoint) -> f64| {
            let found: Vec<f64> = points.iter().map(of).collect();
            assert_all_close(
                &format!("{name} {key}"),
                &found,
                &numbers(&case["expected"][key]),
                1e-10,
            );
        };
        check("threshold", |point| point.threshold);
        check("tp_rate", |point| point.true_positives);
        check("fp_rate", |point| point.false_positives);
        check("treat_all", |point| point.treat_all);
        check("net_benefit", |point| point.net_benefit.estimate.unwrap());
        check("standardised", |point| point.standardised.estimate.unwrap());
        check("interventions_avoided", |point| point.interventions_avoided.estimate.unwrap());
    }
}

#[test]
fn a_threshold_of_zero_treats_everyone_and_one_is_refused() {
    let (y, p) = ([true, false, true, false], [0.0, 0.0, 0.5, 1.0]);
    let benefits =
        |points: &[DecisionPoint]| [0, 1].map(|at| points[at].net_benefit.estimate.unwrap());
    assert_eq!(benefits(&at(&[0.0, 0.5]).curve(&y, &p).unwrap().points), [0.5, 0.0]);
    assert!(matches!(at(&[0.0, 0.5, 1.0]).curve(&y, &p), Err(Error::ThresholdOutOfRange(1.0))));

    assert_eq!(benefits(&edge("zero_one_net_benefit", &[0.0, 0.5]).unwrap()), [0.5, 0.0]);
    let avoided = edge("threshold_zero_avoided", &[0.0]).unwrap()[0].interventions_avoided;
    assert_eq!(avoided, Estimate::default());
    assert!(matches!(
        edge("threshold_one_net_benefit", &[1.0]),
        Err(Error::ThresholdOutOfRange(_))
    ));
}

#[test]
fn faulty_input_and_settings_are_refused() {
    use cp_metrics::Error::{NotAProbability, OneClass};
    assert!(matches!(edge("one_class_net_benefit", &[0.5]), Err(Error::Metrics(OneClass { .. }))));
    let above_one = edge("score_above_one_net_benefit", &[0.5]);
    assert!(matches!(above_one, Err(Error::Metrics(NotAProbability { row: 3, .. }))));
    for dca in [
        at(&[]),
        at(&[0.3, 0.2]),
        at(&[f64::NAN]),
        Dca { harm: -0.1, ..Dca::default() },
        Dca { prevalence: Some(1.0), ..Dca::default() },
    ] {
        assert!(dca.curve(&[true, false], &[0.2, 0.4]).is_err(), "{dca:?}");
    }
}

#[test]
fn bands_equal_those_of_resamples_written_out_in_full() {
    let (y, p) = scores("p_b");
    let patients: Vec<u32> = (0..y.len() as u32).map(|row| row / 3).collect();
    let bootstrap = Bootstrap { resamples: 100, ..Bootstrap::default() };
    let resamples = bootstrap.of(&y, Some(&patients)).unwrap();
    for prevalence in [None, Some(0.1)] {
        let dca = Dca { prevalence, ..at(&[0.1, 0.3]) };
        let point = dca.curve_with_bands(&resamples, &p).unwrap().points[1];
        let parts = |p: DecisionPoint| [p.net_benefit, p.standardised, p.interventions_avoided];
        for (part, found) in parts(point).into_iter().enumerate() {
            let slow = resamples.statistic(|rows| {
                let (y, p): (Vec<_>, Vec<_>) = rows.iter().map(|&row| (y[row], p[row])).unzip();
                parts(dca.curve(&y, &p).ok()?.points[1])[part].estimate
            });
            assert_eq!(found, slow.interval());
            assert!(found.lower.unwrap() < found.upper.unwrap());
        }
    }
}

#[test]
fn a_paired_difference_equals_that_of_a_bootstrap_in_r() {
    let ((y, a), (_, b)) = (scores("p_a"), scores("p_b"));
    let resamples = Bootstrap { resamples: 5000, ..Bootstrap::default() }.of(&y, None).unwrap();
    let both = [a, b].map(|risks| at(&[0.3]).replicates(&resamples, &risks).unwrap());
    let (found, case) =
        (both[0][0].minus(&both[1][0]).interval(), testkit::case("decisions", "paired"));
    let expected = |key: &str| numbers(&case["expected"][key]);
    assert_all_close("difference", &[found.estimate.unwrap()], &expected("net_benefit"), 1e-12);
    // The resamples are not R's, so the limits agree only within their Monte Carlo error.
    let limits = [found.lower.unwrap(), found.upper.unwrap()];
    assert_all_close("limits", &limits, &expected("net_benefit_limits"), 2e-3);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn net_benefit_is_bounded_by_that_of_perfect_risks(
        rows in prop::collection::vec((any::<bool>(), 0.0..=1.0), 0..40)
    ) {
        let (y, p): (Vec<bool>, Vec<f64>) = rows.into_iter().chain([(true, 0.5), (false, 0.5)]).unzip();
        let points = |p: &[f64]| Dca::default().curve(&y, p).unwrap().points;
        let perfect = points(&Vec::from_iter(y.iter().map(|&event| f64::from(event))));
        let everyone = points(&vec![1.0; y.len()]);
        for ((found, perfect), everyone) in points(&p).iter().zip(perfect).zip(everyone) {
            assert_eq!(perfect.standardised.estimate, Some(1.0));
            assert!(found.net_benefit.estimate <= perfect.net_benefit.estimate);
            assert_close("treat all", everyone.net_benefit.estimate.unwrap(), found.treat_all, 1e-12);
        }
    }
}
