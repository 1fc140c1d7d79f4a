//! `samplesize`, and the size that `validate` reports.

use serde_json::Value;
use testkit::{assert_close, number, numbers};

use crate::scene::{LOGISTIC, Scene, assert_holds, cohort};

/// The flags that say what the arguments of `pmsampsize` or `pmvalsampsize` do.
fn flags(inputs: &Value) -> String {
    let flag = |(name, value): (&String, &Value)| {
        let flag = match name.as_str() {
            "csrsquared" => "r2",
            "nagrsquared" => "nagelkerke",
            "cstatistic" => "auc",
            "lpnormal" => "normal",
            "lpbeta" => "beta",
            "oeciwidth" => "observed-expected-width",
            "csciwidth" => "slope-width",
            "cstatciwidth" => "auc-width",
            "lpcstat" | "tolerance" => return String::new(),
            same => same,
        };
        format!(" --{flag} {}", value.to_string().trim_matches(['[', ']']))
    };
    inputs.as_object().unwrap().iter().map(flag).collect()
}

fn answer(scene: &Scene, flags: &str) -> Value {
    serde_json::from_str(&scene.succeeds(&format!("samplesize --json{flags}"))).unwrap()
}

#[test]
fn sizes_equal_those_of_pmsampsize_and_pmvalsampsize() {
    let scene = Scene::new();
    for (name, case) in testkit::cases("sample_size") {
        let (inputs, develops) = (&case["inputs"], case["package"] == "pmsampsize");
        let found = answer(&scene, &(flags(inputs) + if develops { "" } else { " --validation" }));
        // The packages simulate these from a million patients; all else is equal to the patient.
        let by_auc = inputs.get("cstatistic").is_some();
        let by_risks = inputs.get("sensitivity").is_none();
        let criteria: &[(&str, bool)] = match develops {
            true => &[("shrinkage", by_auc), ("optimism", by_auc), ("prevalence", false)],
            false => &[
                ("observed_expected", false),
                ("slope", true),
                ("auc", false),
                ("benefit", by_risks),
            ],
        };
        let expected = numbers(&case["expected"]["criteria"]);
        assert_eq!(found["criteria"].as_object().unwrap().len(), expected.len(), "{name}");
        for (&(key, simulated), size) in criteria.iter().zip(expected) {
            let (what, tolerance) = (format!("{name} {key}"), if simulated { 0.01 } else { 0.0 });
            assert_close(&what, number(&found["criteria"][key]), size, tolerance);
            if size == number(&case["expected"]["required"]) {
                assert_close(&what, number(&found["required"]), size, tolerance);
            }
        }
    }
}

/// Riley and colleagues, BMJ 2020;368:m441: the example of pre-eclampsia, and figure 2.
#[test]
fn sizes_equal_the_worked_examples() {
    let scene = Scene::new();
    for (flags, required, events, for_mean_error) in [
        ("--parameters 30 --prevalence 0.05 --r2 0.05 --mean-error 0.05", 5249, 263, 544),
        ("--parameters 10 --prevalence 0.3 --r2 0.3 --mean-error 0.05", 461, 139, 461),
        ("--parameters 10 --prevalence 0.3 --r2 0.3 --mean-error 0.04", 695, 209, 695),
    ] {
        let found = answer(&scene, &format!(" {flags}"));
        let found = [&found["required"], &found["events"], &found["criteria"]["mean_error"]];
        assert_eq!(found, [required, events, for_mean_error], "{flags}");
    }
    let text = scene.succeeds("samplesize --parameters 20 --prevalence 0.05 --r2 0.05");
    assert_holds(&text, &["At least 3,500 patients, 175 of them", "--mean-error"]);
}

#[test]
fn a_plan_that_makes_no_sense_is_refused() {
    let scene = Scene::new();
    for (flags, phrase) in [
        ("--prevalence 0.2", "--parameters"),
        ("--parameters 9 --prevalence 20", "`prevalence` is 20"),
        ("--parameters 9 --prevalence 0.05 --r2 0.5", "below 0.328"),
        ("--parameters 9 --prevalence 0.2 --r2 0.1 --auc 0.8", "cannot be used with"),
        ("--parameters 9 --prevalence 0.2 --threshold 0.1", "--threshold"),
        ("--parameters 31 --prevalence 0.2 --mean-error 0.05", "at most 30"),
        ("--validation --prevalence 0.2", "--auc"),
        ("--validation --prevalence 0.2 --auc 0.8 --parameters 9", "cannot be used with"),
        ("--validation --prevalence 0.2 --auc 0.4", "`auc` is 0.4"),
        ("--validation --prevalence 0.2 --auc 0.8 --normal -2", "two numbers"),
        ("--validation --prevalence 0.2 --auc 0.8 --normal -2,NaN", "standard deviation"),
    ] {
        scene.refuses(&format!("samplesize {flags}"), &[phrase]);
    }
    let apart = scene.succeeds("samplesize --validation --prevalence 0.2 --auc 0.8 --normal -5,1");
    assert_holds(&apart, &["far from the prevalence"]);
}

#[test]
fn a_validation_says_how_many_patients_it_takes() {
    let scene = Scene::fitted(LOGISTIC);
    scene.write_table("new.csv", &cohort(2));
    let printed =
        scene.succeeds("validate new.csv --outcome died --model out/model.json --out new");
    let results = scene.json("new/results.json");
    let (size, auc) = (&results["description"]["validation_size"], &results["primary"]["auc"]);
    let flags = format!(" --validation --prevalence {} --auc {}", 1.0 / 3.0, auc["estimate"]);
    let planned = &answer(&scene, &flags)["criteria"];
    assert_eq!(size["for_observed_expected"], planned["observed_expected"]);
    assert_eq!(size["for_auc"], planned["auc"]);
    assert_close("mean risk", number(&size["mean_risk"]), 1.0 / 3.0, 1e-6);
    let needed = clinpred::report::number::count(number(&size["rows"]) as usize);
    assert_holds(&printed, &[&needed]);
    assert_holds(&scene.text("new/report.html"), &[&needed, "Statistics in Medicine, 2021"]);

    scene.succeeds("validate cohort.csv --outcome died --model out/model.json --out own");
    assert!(scene.json("own/results.json")["description"]["validation_size"].is_null());
}
