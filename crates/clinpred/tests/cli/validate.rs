//! `validate`.

use clinpred::data::Column;
use clinpred::metrics::auc;
use testkit::assert_close;

use crate::scene::{
    EVENTS, LOGISTIC, ROWS, Scene, assert_fixed_keys, assert_holds, cohort, estimate, numbers,
};

#[test]
fn a_model_and_a_column_of_its_risks_are_judged_alike() {
    let (scene, patients) = (Scene::fitted(LOGISTIC), cohort(2));
    scene.write_table("new.csv", &patients);
    let risks = numbers(&scene.table("predict out/model.json new.csv"), "risk");
    scene.write_table(
        "scored.csv",
        &patients.with_column(Column::numeric("p", risks.clone())).unwrap(),
    );
    scene.succeeds("validate new.csv --outcome died --model out/model.json --out model");
    scene.succeeds(
        "validate scored.csv --outcome died --risk p --subgroups côté --scores age --out risks",
    );

    let results = scene.json("model/results.json");
    assert_fixed_keys(&results, ROWS, EVENTS);
    assert_eq!(results["primary"], scene.json("risks/results.json")["primary"]);
    let died: Vec<bool> = numbers(&patients, "died").iter().map(|&y| y == 1.0).collect();
    assert_close("AUC", estimate(&results, "auc"), auc(&died, &risks).unwrap(), 1e-12);
    assert!(scene.path("model/report.html").exists() && !scene.path("model/model.json").exists());

    scene.refuses("validate new.csv --outcome died --risk age", &["`age`", "from 0 to 1"]);
    scene.refuses("validate new.csv --outcome died", &["--model", "--risk"]);
}

#[test]
fn an_updated_model_is_calibrated_to_the_new_patients() {
    let scene = Scene::fitted(LOGISTIC);
    scene.write_outcome("sicker.csv", |row, died| f64::from(died || row % 3 == 0));
    let judge = |model: &str, rest: &str| {
        scene.succeeds(&format!(
            "validate sicker.csv --outcome died --model {model}/model.json --out {rest}"
        ));
        let results = scene.json(&format!("{}/results.json", rest.split(' ').next().unwrap()));
        [estimate(&results, "calibration_intercept"), estimate(&results, "calibration_slope")]
    };
    let [intercept, slope] = judge("out", "shifted --update intercept");
    assert!(intercept > 0.5 && slope < 0.9, "the model is judged as it was");
    testkit::assert_all_close("intercept", &judge("shifted", "check"), &[0.0, slope], 1e-6);
    judge("out", "stretched --update slope");
    testkit::assert_all_close("slope", &judge("stretched", "check"), &[0.0, 1.0], 1e-6);
}

#[test]
fn a_model_whose_event_is_0_is_judged_on_the_zeros() {
    let scene = Scene::fitted(&format!("event = 0\n{LOGISTIC}"));
    scene.succeeds("validate cohort.csv --outcome died --model out/model.json --out same");
    let results = scene.json("same/results.json");
    assert_eq!(results["cohort"]["events"], ROWS - EVENTS);
    assert!(estimate(&results, "auc") > 0.7);

    scene.write("renamed.csv", scene.text("cohort.csv").replace("died", "status"));
    let renamed = "validate renamed.csv --outcome status --model out/model.json --out renamed";
    scene.refuses(renamed, &["predicts `0`", "--event"]);
    scene.succeeds(&format!("{renamed} --event 0"));
    assert_eq!(scene.json("renamed/results.json")["primary"], results["primary"]);
}

#[test]
fn a_column_of_risks_is_recalibrated_to_a_population_and_given_a_marker() {
    let scene = Scene::new();
    let patients = cohort(2);
    // Rounded risks, of which the least are 0.
    let risk = |age: &f64| ((age - 45.0) / 60.0 * 100.0).round().clamp(0.0, 90.0) / 100.0;
    let risks = Column::numeric("p", numbers(&patients, "age").iter().map(risk).collect());
    scene.write_table("scored.csv", &patients.with_column(risks).unwrap());
    let stated = "validate scored.csv --outcome died --prevalence 7% --thresholds 2%,0.1";
    let summary = scene.succeeds(&format!("{stated} --risk p --update slope --add côté --out new"));
    assert_holds(&summary, &["prevalence of 7%", "Recalibrated", "Adding côté"]);
    let tables =
        ["Validation: net benefit", "before and after recalibration", "added value of each"];
    assert_holds(&scene.text("new/report.html"), &tables);
    assert_holds(&scene.text("new/model.json"), &["7% have the event"]);

    scene.succeeds(&format!("{stated} --model new/model.json --out check"));
    let results = scene.json("check/results.json");
    let found = ["calibration_intercept", "calibration_slope"].map(|key| estimate(&results, key));
    testkit::assert_all_close("on its own rows", &found, &[0.0, 1.0], 1e-6);

    scene.write("percent.csv", "id,p\n1,0.2\n2,45\n");
    scene.refuses("predict new/model.json percent.csv", &["`p`", "45", "divide percentages"]);
    scene.write("blank.csv", "id,p\n1,0.2\n2,\n");
    scene.refuses("predict new/model.json blank.csv", &["`p`", "a blank"]);
    scene.refuses(&format!("{stated} --risk p --add agee"), &["`agee`", "`age`"]);
}
