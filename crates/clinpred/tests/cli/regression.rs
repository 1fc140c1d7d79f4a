//! Prespecified models, and regressions as the report prints them.

use std::collections::BTreeMap;

use clinpred::data::{Column, Derivation, Recipe, Table, logit};
use clinpred::study::{Registry, SavedModel};
use testkit::{assert_all_close, assert_close};

use crate::scene::{
    EVENTS, LOGISTIC, ROWS, Scene, assert_fixed_keys, assert_holds, cohort, estimate, numbers,
    study,
};

const TERMS: &str = "rcs(age,3)+log(`CRP [mg/L]`)+albumin*côté";

/// A study with these lines above all its tables.
fn with_formula(formula: &str, more: &str) -> Scene {
    let scene = Scene::new();
    scene.write("study.toml", format!("formula = {formula}\n{}", study(more)));
    scene
}

/// The cells of the table in the report's page that has this title.
fn printed(scene: &Scene, title: &str) -> Vec<Vec<String>> {
    let page = scene.text("out/report.html");
    let table = page.rsplit_once(title).expect(title).1.split("</table>").next().unwrap();
    let text = |cell: &str| {
        let words: String =
            cell.split('<').filter_map(|part| part.split_once('>')).map(|part| part.1).collect();
        words.replace("&lt;", "<").replace("&gt;", ">").replace('\u{2212}', "-")
    };
    let rows = table.split("<tr").map(|row| row.split("<td").skip(1).map(text).collect::<Vec<_>>());
    rows.filter(|cells| !cells.is_empty()).collect()
}

fn saved_risks(scene: &Scene, patients: &Table) -> Vec<f64> {
    scene.write_table("new.csv", patients);
    numbers(&scene.table("predict out/model.json new.csv"), "risk")
}

#[test]
fn the_printed_equation_gives_the_saved_models_risks() {
    let spline = "[[models]]\nlearner = 'spline_logistic'\n";
    let lasso = "[[models]]\nlearner = 'elastic_net'\n[sampler]\nkind = 'oversample'\n";
    let formula = with_formula(&format!("'{TERMS}'"), "");
    formula.succeeds("run study.toml --out out");
    for scene in [formula, Scene::fitted(spline), Scene::fitted(LOGISTIC), Scene::fitted(lasso)] {
        let rows = printed(&scene, "The equation, with a worked example");
        let steps = rows.iter().filter(|cells| !cells[1].is_empty());
        let steps: Vec<_> =
            steps.map(|cells| Derivation::formula(&cells[0], &cells[1]).unwrap()).collect();
        // Other patients, of whom some lack a value and some lie beyond the caps.
        let patients = cohort(2);
        let found = Recipe::new(&steps, ["risk"]).apply(&patients).unwrap();
        assert_all_close("risks", &numbers(&found, "risk"), &saved_risks(&scene, &patients), 1e-4);

        let example = |name: &str| {
            rows.iter().rfind(|cells| cells[0] == name).map(|cells| cells.last().unwrap())
        };
        let column = |name: &str| Column::categorical(name, [example(name)]);
        let patient =
            Table::new(["age", "CRP [mg/L]", "albumin", "côté"].map(column).into()).unwrap();
        assert_close(
            "example",
            example("risk").unwrap().parse().unwrap(),
            saved_risks(&scene, &patient)[0],
            1e-4,
        );
    }
}

#[test]
fn the_nomograms_tables_give_the_saved_models_risks() {
    let scene = with_formula(&format!("'{TERMS}'"), "");
    scene.succeeds("run study.toml --out out");
    let pairs = |rows: &[Vec<String>]| -> Vec<(f64, f64)> {
        let number = |cell: &String| cell.trim_end_matches('%').parse::<f64>().unwrap();
        rows.iter().map(|cells| (number(&cells[0]), number(&cells[1]))).collect()
    };
    let rows = printed(&scene, "Points of the nomogram");
    let axes = rows.chunk_by(|_, next| !next[1].is_empty());
    let axes: BTreeMap<&str, _> = axes.map(|axis| (&*axis[0][0], pairs(&axis[1..]))).collect();
    let totals = pairs(&printed(&scene, "Risk by the nomogram"));
    let totals: Vec<_> =
        totals.iter().map(|&(total, percent)| (total, logit(percent / 100.0))).collect();
    let interpolate = |table: &[(f64, f64)], x: f64| {
        let gap = table.windows(2).find(|gap| (gap[0].0..=gap[1].0).contains(&x))?;
        Some(gap[0].1 + (gap[1].1 - gap[0].1) * (x - gap[0].0) / (gap[1].0 - gap[0].0))
    };

    let patients = cohort(2);
    let sides = patients.column("côté").unwrap().categories().unwrap().labels().flatten();
    let mut read = 0;
    for ((row, side), risk) in sides.enumerate().zip(saved_risks(&scene, &patients)) {
        let albumin = format!("albumin, if côté = {side}");
        let points = [("age", "age"), ("CRP [mg/L]", "CRP [mg/L]"), (&albumin, "albumin")]
            .map(|(axis, column)| interpolate(&axes[axis], numbers(&patients, column)[row]));
        if let Some(log_odds) =
            points.into_iter().sum::<Option<f64>>().and_then(|t| interpolate(&totals, t))
        {
            // Each of two curved axes is straight to within 0.02, and points have one decimal.
            assert!(
                (log_odds - logit(risk)).abs() < 0.05,
                "row {row}: {log_odds} for {}",
                logit(risk)
            );
            read += 1;
        }
    }
    assert!(read > ROWS * 2 / 3, "{read}");
}

#[test]
fn a_formula_is_validated_by_the_bootstrap_alone() {
    let scene = Scene::new();
    scene.succeeds(
        "run cohort.csv --outcome died --formula rcs(age,4)*albumin --bootstrap 60 --out out",
    );
    let results = scene.json("out/results.json");
    assert_fixed_keys(&results, ROWS, EVENTS);
    let auc = &results["refits"]["optimism"]["auc"];
    assert_eq!(results["primary"]["kind"], "bootstrap");
    assert_close("AUC", estimate(&results, "auc"), auc["corrected"].as_f64().unwrap(), 1e-12);
    assert!(
        auc["optimism"].as_f64() > Some(0.005) && estimate(&results, "calibration_slope") < 0.95
    );
    assert_eq!(scene.json("out/model.json")["card"]["validation"], results["primary"]);

    // A product is no variable of its own.
    assert_eq!(results["cohort"]["predictors"], serde_json::json!(["age", "albumin"]));
    assert_eq!(results["explanations"][0]["importance"].as_array().unwrap().len(), 2);
    assert_holds(
        &scene.text("out/report.html"),
        &["Likelihood-ratio tests", "correction for optimism"],
    );
    scene.succeeds("run out/study.toml --out again");
    assert_eq!(scene.text("out/results.json"), scene.text("again/results.json"));
}

#[test]
fn variants_change_a_formula_and_contrasts_are_stated() {
    let more = "[effects]\ncontrasts.age = [50, 70]\n\
        [[variants]]\nname = 'Less'\nexclude = ['age']\n\
        [[variants]]\nname = 'More'\nset.formula.terms = 'age + albumin + côté'\n";
    let scene = with_formula("{ terms = 'age + albumin', shrinkage = 0.9 }", more);
    scene.succeeds("run study.toml --out out");
    let results = scene.json("out/results.json");
    let predictors = |variant: usize| {
        results["variants"][variant]["development"]["predictors"].as_array().unwrap().len()
    };
    assert_eq!([predictors(0), predictors(1)], [1, 3]);
    let model = &results["regressions"][0]["printed"];
    let per_year = model["coefficients"][1]["estimate"].as_f64().unwrap();
    assert_close(
        "ratio",
        model["contrasts"][0]["odds_ratio"]["estimate"].as_f64().unwrap(),
        (20.0 * per_year).exp(),
        1e-12,
    );
}

#[test]
fn a_wrong_formula_stops_the_run() {
    let scene = Scene::new();
    let refuses = |flags: &str, phrases| {
        scene.refuses(&format!("run cohort.csv --outcome died --formula {flags}"), phrases)
    };
    refuses("age+rcs(albumen,3)", &["character 5", "did you mean `albumin`?"]);
    refuses("age+I(2*age)", &["`(2*age)` cannot be estimated"]);
    refuses("lived~age", &["outcome is not `died`"]);
    refuses("age+died", &["it is the outcome"]);
    refuses("age --bootstrap 5", &["50 or more"]);
    with_formula("'age + rcs(albumin, 1)'", "")
        .refuses("run study.toml", &["line 1", "character 20"]);
}

#[test]
fn a_level_that_a_formula_never_saw_is_said_to_count_as_the_reference() {
    let scene = Scene::new();
    let grades = Column::numeric("grade", (0..ROWS).map(|row| (2 + row % 2) as f64).collect());
    scene.write_table("cohort.csv", &cohort(1).with_column(grades).unwrap());
    scene.succeeds("run cohort.csv --outcome died --formula factor(grade)+côté --out out");
    let text = scene.text("out/model.json");
    let model = SavedModel::parse(&text, &Registry::default()).unwrap();
    let patients = Table::new(vec![
        Column::numeric("grade", vec![2.0, 1.0, 2.0]),
        Column::categorical("côté", ["bilatéral", "bilatéral", "aucun"].map(Some)),
    ])
    .unwrap();
    let risks = model.predict(&patients).unwrap();
    assert_eq!(risks, [risks[0]; 3]);
    let cautions = model.cautions(&patients).unwrap();
    assert_eq!(cautions.len(), 2);
    cautions
        .iter()
        .for_each(|caution| assert_holds(&caution.to_string(), &["the reference level"]));
}
