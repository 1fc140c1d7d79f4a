//! Case-control samples.

use cp_metrics::{Bootstrap, Metric, Predictions, Sampling, Smoother, Threshold};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use testkit::{assert_all_close, assert_close, number, numbers};

use crate::{scores, simulate};

const RARE: Sampling = Sampling::CaseControl { prevalence: 0.05 };

fn population_risks() -> (Vec<bool>, Vec<f64>) {
    let (y, p) = scores("p_a");
    let p = p.into_iter().map(RARE.to_population(&y).unwrap()).collect();
    (y, p)
}

#[test]
fn measures_equal_weighted_ones_in_r() {
    let ((y, p), case) = (population_risks(), testkit::case("decisions", "case_control"));
    let expected = &case["expected"];
    for (name, value) in expected["metrics"].as_object().unwrap() {
        let metric = serde_json::from_value(name.as_str().into()).unwrap();
        assert_close(name, RARE.evaluate(metric, &y, &p, Some(0.06)).unwrap(), number(value), 1e-9);
    }
    let joint = RARE.calibration_line(&y, &p).unwrap().joint_intercept;
    assert_close("joint", joint.estimate.unwrap(), number(&expected["joint_intercept"]), 1e-9);
    assert_eq!(joint.lower, None);
    let best = Threshold::BestF1.choose_for(RARE, &y, &p).unwrap().threshold;
    assert_close("best F1", best, number(&expected["best_f1"]), 1e-12);

    let smooth = RARE.smooth_calibration(&y, &p, Smoother::LOWESS, 1.0).unwrap();
    let distances = [smooth.ici, smooth.e50, smooth.e90, smooth.emax];
    assert_all_close("distances", &distances, &numbers(&expected["distances"]), 1e-9);
    let groups = RARE.grouped_calibration(&y, &p, 5, 1.0).unwrap().groups;
    let observed: Vec<f64> = groups.iter().map(|group| group.observed.estimate.unwrap()).collect();
    assert_all_close("fifths", &observed, &numbers(&expected["fifths"]), 1e-12);
}

#[test]
fn each_resample_is_weighted_as_if_written_out_in_full() {
    let (y, p) = population_risks();
    let resamples = Bootstrap { resamples: 10, ..Bootstrap::default() }.of(&y, None).unwrap();
    let resamples = resamples.with_sampling(RARE);
    let set = Predictions { scores: &p, threshold: Some(0.06), metrics: &Metric::ALL };
    for (metric, found) in Metric::ALL.into_iter().zip(resamples.metrics(&[set]).unwrap().remove(0))
    {
        let slow = resamples.statistic(|rows| {
            let (y, p): (Vec<_>, Vec<_>) = rows.iter().map(|&row| (y[row], p[row])).unzip();
            RARE.evaluate(metric, &y, &p, Some(0.06)).ok()
        });
        for (found, slow) in found.values.iter().zip(slow.values) {
            assert_close(metric.label(), found.unwrap(), slow.unwrap(), 1e-4);
        }
    }
}

#[test]
fn an_impossible_prevalence_is_refused() {
    let (y, p) = population_risks();
    for prevalence in [0.0, 1.0, 5.0, f64::NAN] {
        let fault = Sampling::new(Some(prevalence)).evaluate(Metric::Brier, &y, &p, None);
        assert!(fault.unwrap_err().to_string().contains("0.02 for 2%"));
    }
    assert!(RARE.weight(&[true, true]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(16) })]

    #[test]
    fn a_weight_is_so_many_copies_of_each_control(seed in 0..1000u64, copies in 2..6usize) {
        let (y, p) = simulate(80, 2.0, seed);
        let copy = |(&y, &p): (&bool, &f64)| vec![(y, p); if y { 1 } else { copies }];
        let (all_y, all_p): (Vec<bool>, Vec<f64>) = y.iter().zip(&p).flat_map(copy).unzip();
        let stated = Sampling::new(Some(Sampling::Cohort.prevalence(&all_y).unwrap()));
        for sampling in [stated, stated.of_subgroups(&y).unwrap()] {
            for metric in Metric::ALL {
                let found = sampling.evaluate(metric, &y, &p, Some(0.3)).unwrap();
                let expected = metric.evaluate(&all_y, &all_p, Some(0.3)).unwrap();
                assert_close(metric.label(), found, expected, 1e-8);
            }
        }
    }
}
