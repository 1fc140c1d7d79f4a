//! `predict`.

use std::fs;

use clinpred::data::{Table, sigmoid};
use testkit::assert_all_close;

use crate::scene::{BOOST, LOGISTIC, ROWS, Scene, assert_holds, cohort, numbers};

/// Each row's base plus its SHAP values.
fn totals(explained: &Table) -> Vec<f64> {
    let parts: Vec<_> = explained.names().skip(1).map(|name| numbers(explained, name)).collect();
    (0..explained.rows()).map(|row| parts.iter().map(|part| part[row]).sum()).collect()
}

#[test]
fn a_risk_depends_on_neither_column_order_nor_other_rows() {
    for model in [LOGISTIC, BOOST] {
        let (scene, patients) = (Scene::fitted(model), cohort(2));
        let risks = |table: &Table| {
            scene.write_table("new.csv", table);
            numbers(&scene.table("predict out/model.json new.csv"), "risk")
        };
        let all = risks(&patients);
        assert!(all.len() == ROWS && all.iter().any(|&risk| risk != all[0]));
        assert_eq!(risks(&patients.select(["côté", "albumin", "CRP [mg/L]", "age"]).unwrap()), all);
        let blank = numbers(&patients, "CRP [mg/L]").iter().position(|crp| crp.is_nan()).unwrap();
        for row in [0, blank] {
            assert_eq!(risks(&patients.take(&[row]).unwrap()), [all[row]]);
        }

        scene.write_table("new.csv", &patients.select(["côté", "CRP [mg/L]", "age"]).unwrap());
        scene.refuses("predict out/model.json new.csv", &["new.csv", "no column `albumin`"]);
    }
}

#[test]
fn an_empty_row_moves_no_risk_to_another_patient() {
    let scene = Scene::fitted(LOGISTIC);
    let risks = |rows: &str, flags: &str| {
        scene.write("new.csv", format!("age,CRP [mg/L],albumin,côté\n{rows}"));
        numbers(&scene.table(&format!("predict out/model.json new.csv{flags}")), "risk")
    };
    let (young, old) = ("50,5,40,droit\n", "80,50,30,gauche\n");
    let [a, none, b] = risks(&format!("{young}NA,NA,NA,NA\n{old}"), "")[..] else { panic!() };
    let gappy = format!(",,,\n{young},,,\n{old}\n");
    assert_eq!(risks(&gappy, ""), [none, a, none, b]);
    assert_eq!(risks(&format!("{young},,,\n"), ""), [a, none]);
    let noted = scene.command("predict out/model.json new.csv").output().unwrap().stderr;
    assert_holds(&String::from_utf8_lossy(&noted), &["1 row(s) without values, first row 3"]);
    assert_eq!(risks(&gappy, " --skip-rows 2"), [a, none, b]);
    assert_eq!(risks(&format!("{young}age,CRP [mg/L],albumin,côté\n{old}"), ""), [a, none, b]);
}

#[test]
fn explanations_add_up_on_either_scale() {
    for model in [LOGISTIC, BOOST] {
        let scene = Scene::fitted(model);
        let explained = scene.table("predict out/model.json cohort.csv --explain");
        let names = ["risk", "base", "shap_age", "shap_CRP [mg/L]", "shap_albumin", "shap_côté"];
        assert_eq!(explained.names().collect::<Vec<_>>(), names);
        let risks = numbers(&explained, "risk");
        let from_log_odds: Vec<f64> = totals(&explained).into_iter().map(sigmoid).collect();
        assert_all_close("log-odds", &from_log_odds, &risks, 1e-9);

        let explained = scene.table("predict out/model.json cohort.csv --explain --risk-scale");
        assert_all_close("risk", &totals(&explained), &risks, 1e-9);
    }
}

#[test]
fn imported_models_predict_as_their_libraries_do() {
    let scene = Scene::new();
    for (name, ending) in
        [("lightgbm_numeric", "txt"), ("xgboost_numeric", "json"), ("catboost_numeric", "json")]
    {
        fs::copy(testkit::path(&format!("models/{name}.{ending}")), scene.path("model")).unwrap();
        fs::copy(testkit::path(&format!("data/rows_{name}.csv")), scene.path("rows.csv")).unwrap();
        let expected = testkit::numbers(
            &testkit::case("trees", &format!("{name}_predict"))["expected"]["probability"],
        );
        let explained = scene.table("predict model rows.csv --explain");
        assert_all_close(name, &numbers(&explained, "risk"), &expected, 1e-6);
        assert_all_close(
            name,
            &Vec::from_iter(totals(&explained).into_iter().map(sigmoid)),
            &expected,
            1e-6,
        );
    }
    scene.refuses(
        "predict model rows.csv --explain --risk-scale",
        &["imported", "drop --risk-scale"],
    );
}

#[test]
fn a_space_matches_the_underscore_that_lightgbm_saved() {
    let scene = Scene::new();
    let reference = |file: &str| fs::read_to_string(testkit::path(file)).unwrap();
    let (model, rows) = (reference("models/lightgbm_numeric.txt"), reference("data/trees.csv"));
    let outputs = |in_model: &str, in_file: &str| {
        scene.write("model.txt", model.replace("albumin", in_model));
        scene.write("rows.csv", rows.replace("albumin", in_file));
        scene.succeeds("validate rows.csv --outcome y --model model.txt --out out");
        (
            scene.succeeds("predict model.txt rows.csv"),
            scene.json("out/results.json")["primary"].take(),
        )
    };
    assert_eq!(outputs("serum_albumin", "serum albumin"), outputs("albumin", "albumin"));
}
