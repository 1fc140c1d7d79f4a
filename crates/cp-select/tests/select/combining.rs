//! Chains, unions and intersections; study-file forms; frequencies.

use cp_data::{FittedStep, Seed, Step};
use cp_select::{Frequencies, Selection, Selector};
use serde_json::{Value, json};

use crate::{every_method, planted, select, selector};

fn forced(variables: &[&str]) -> Value {
    json!({"method": "forced", "variables": variables})
}

fn combined(method: &str, selectors: &[Value]) -> Value {
    json!({"method": method, "selectors": selectors})
}

#[test]
fn unions_intersections_and_chains_are_the_set_operations() {
    let cohort = planted(200, 4, Seed(1));
    let kept = |settings| select(settings, &cohort).kept().to_vec();
    let lists = [forced(&["signal", "stage"]), forced(&["noise 1", "signal"])];
    assert_eq!(kept(combined("union", &lists)), ["stage", "signal", "noise 1"]);
    assert_eq!(kept(combined("intersection", &lists)), ["signal"]);
    let screen = json!({"method": "univariable", "p_value": 1e-4});
    assert_eq!(kept(combined("chain", &[lists[1].clone(), screen.clone()])), ["signal"]);
    let restored = combined("union", &[screen, forced(&["noise 3"])]);
    assert_eq!(kept(combined("chain", &[lists[1].clone(), restored])), ["signal", "noise 3"]);
}

#[test]
fn a_method_finds_the_same_alone_as_in_company() {
    let (cohort, methods) = (planted(100, 3, Seed(1)), every_method());
    let together = select(combined("union", &methods), &cohort);
    let alone: Vec<_> =
        methods.into_iter().map(|m| select(m, &cohort).evidence()[0].clone()).collect();
    assert_eq!(together.evidence(), alone);
}

#[test]
fn an_empty_selection_falls_back_on_the_strongest_variable_and_is_not_counted() {
    let cohort = planted(200, 4, Seed(1));
    let nothing = json!({"method": "univariable", "p_value": 1e-200});
    let empty = select(combined("chain", &[nothing, json!({"method": "rfe"})]), &cohort);
    assert!(empty.fell_back() && empty.evidence().len() == 1);
    assert!(empty.kept() == ["twin"] || empty.kept() == ["signal"]);

    let others = [forced(&["stage"]), forced(&["stage", "noise 2"]), forced(&["noise 0"])];
    let others = others.map(|settings| select(settings, &cohort));
    let tally = Frequencies::tally(others.iter().chain([&empty]).map(|one| &one.selected));
    assert_eq!((tally.selections, tally.empty, tally.variables.len()), (4, 1, 7));
    let shares: Vec<_> = tally.variables.iter().map(|v| (&*v.variable, v.share)).collect();
    assert_eq!(
        shares[..4],
        [("stage", 0.5), ("noise 0", 0.25), ("noise 2", 0.25), ("noise 1", 0.0)]
    );
}

#[test]
fn bootstrap_frequencies_show_near_copies_sharing_one_place() {
    let filtered =
        combined("chain", &[json!({"method": "correlation"}), json!({"method": "lasso"})]);
    let (filtered, mut shared) = (selector(filtered), 0);
    for seed in (1..5).map(Seed) {
        let tally = Frequencies::bootstrap(&filtered, &planted(200, 5, seed), 20, seed).unwrap();
        let count = |name: &str| tally.variables.iter().find(|v| v.variable == name).unwrap().count;
        assert_eq!((count("stage"), count("signal") + count("twin")), (20, 20));
        assert!(count("noise 0") < 10, "{tally:?}");
        shared += usize::from(count("signal") > 0 && count("twin") > 0);
    }
    assert!(shared >= 3, "which copy the filter keeps varies with the resample");
}

#[test]
fn a_saved_selection_has_no_evidence_and_names_an_absent_column() {
    let cohort = planted(100, 2, Seed(1));
    let saved = serde_json::to_string(&select(json!({"method": "lasso"}), &cohort)).unwrap();
    let loaded: Selection = serde_json::from_str(&saved).unwrap();
    assert!(saved.len() < 200 && loaded.evidence().is_empty());
    let without = cohort.predictors().select(["signal", "twin"]).unwrap();
    assert!(loaded.apply(&without).unwrap_err().to_string().contains("`stage`"));
}

#[test]
fn the_front_page_example_and_every_method_survive_toml() {
    let example = include_str!("../../README.md").split("```toml").last().unwrap();
    let example: Selector = toml::from_str(example.split("```").next().unwrap()).unwrap();
    assert!(example.describe().contains("the union of the LASSO (lambda.min by 10-fold"));
    for selector in [example, selector(combined("chain", &every_method()))] {
        assert_eq!(
            toml::from_str::<Selector>(&toml::to_string(&selector).unwrap()).unwrap(),
            selector
        );
    }
}

#[test]
fn unknown_keys_and_bad_settings_are_refused_by_name() {
    let mut all = every_method();
    all.extend([forced(&["age"]), combined("union", &[])]);
    for mut settings in all {
        settings["bootsraps"] = 300.into();
        assert!(
            serde_json::from_value::<Selector>(settings)
                .unwrap_err()
                .to_string()
                .contains("bootsraps")
        );
    }
    let cohort = planted(50, 1, Seed(1));
    let bad = [
        ("correlation", "threshold", json!(90)),
        ("univariable", "p_value", json!(0)),
        ("lasso", "folds", json!(1)),
        ("rfe", "events_per_variable", json!(0)),
        ("rfe", "plateau", json!(-0.01)),
        ("rfe", "max_variables", json!(0)),
        ("boruta", "runs", json!(3)),
        ("importance", "top", json!(0)),
        ("forced", "variables", json!([])),
        ("chain", "selectors", json!([])),
    ];
    let fault = |settings| selector(settings).fit(&cohort, Seed(1)).unwrap_err().to_string();
    for (method, key, value) in bad {
        assert!(fault(combined("union", &[json!({"method": method, key: value})])).contains(key));
    }
    assert!(fault(forced(&["stagee"])).contains("did you mean `stage`"));
}
