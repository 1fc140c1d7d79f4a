//! Models typed in from a paper.

use clinpred::calculator::Calculator;
use clinpred::data::sigmoid;
use clinpred::study::{Registry, SavedModel};
use testkit::assert_all_close;

use crate::scene::{EVENTS, ROWS, Scene, assert_fixed_keys, assert_holds, cohort, numbers};

const MODEL: &str = r#"
name = "Invented model"
intercept = -7.5

[coefficients]
age = 0.07
"log(`CRP [mg/L]`)" = 0.2
"côté == 'droit'" = 0.4
"older * (côté == 'bilatéral')" = 0.05

[derived]
older = "max(age - 65, 0)"

[missing]
"CRP [mg/L]" = 12
"#;

fn by_hand(age: f64, crp: f64, side: &str) -> f64 {
    let crp = if crp.is_nan() { 12.0 } else { crp };
    let side = 0.4 * f64::from(side == "droit")
        + 0.05 * (age - 65.0).max(0.0) * f64::from(side == "bilatéral");
    sigmoid(-7.5 + 0.07 * age + 0.2 * crp.ln() + side)
}

#[test]
fn a_published_model_predicts_explains_and_is_validated() {
    let (scene, table) = (Scene::new(), cohort(1));
    scene.write("paper.toml", MODEL);
    let (age, crp) = (numbers(&table, "age"), numbers(&table, "CRP [mg/L]"));
    let sides = table.column("côté").unwrap().categories().unwrap().labels().flatten();
    let expected: Vec<f64> =
        sides.enumerate().map(|(i, side)| by_hand(age[i], crp[i], side)).collect();

    let printed = scene.table("predict paper.toml cohort.csv --explain");
    assert_all_close("risks", &numbers(&printed, "risk"), &expected, 1e-12);
    let total = |row: usize| {
        sigmoid(printed.columns()[1..].iter().map(|c| c.numbers().unwrap()[row]).sum())
    };
    assert_all_close("parts", &Vec::from_iter((0..ROWS).map(total)), &expected, 1e-12);

    scene
        .succeeds("validate cohort.csv --outcome died --model paper.toml --update slope --out out");
    assert_fixed_keys(&scene.json("out/results.json"), ROWS, EVENTS);
    let updated = numbers(&scene.table("predict out/model.json cohort.csv"), "risk");
    assert_all_close("events", &[updated.iter().sum()], &[EVENTS as f64], 1e-6);
}

#[test]
fn the_calculator_takes_a_published_model() {
    let calculator =
        Calculator::new(SavedModel::parse(MODEL, &Registry::default()).unwrap()).unwrap();
    let assess = |age| calculator.assess(&[("age", age), ("CRP [mg/L]", ""), ("côté", "gauche")]);
    assert_all_close(
        "risk",
        &[assess("70").unwrap().prediction],
        &[by_hand(70.0, 12.0, "")],
        1e-12,
    );
    assert_holds(&assess("").unwrap_err().to_string(), &["age", "a blank"]);
}

#[test]
fn faults_in_a_published_model_and_its_patients_are_placed() {
    let scene = Scene::new();
    let refuses = |model: &str, patients: &str, phrases: &[&str]| {
        scene.write("paper.toml", model);
        scene.write("new.csv", patients);
        scene.refuses("predict paper.toml new.csv", phrases);
    };
    let terms = |more: &str| format!("intercept = 1\n[coefficients]\n{more}");
    let patients = "x,sex\n1,M\n0,m.\n,F\n";
    refuses("[coefficients]\nx = 1", patients, &["`intercept = `"]);
    refuses(&terms("'lgo(x)' = 1"), patients, &["line 3", "no function `lgo`"]);
    refuses(&terms("x = 1\n[missing]\ny = 2"), patients, &["line 5", "no term reads it"]);
    refuses(&terms("x = \u{2212}1"), patients, &["line 3", "retype"]);
    refuses(&terms("\u{201c}x == 1\u{201d} = 1"), patients, &["line 3", "retype"]);
    refuses(&terms("x = 0,4"), patients, &["line 3", "with a point"]);
    refuses(&terms("x = 1"), patients, &["row 4", "`x`", "a blank"]);
    refuses(&terms("'log(x)' = 1"), patients, &["row 3", "log(x) has no finite value"]);
    refuses(
        &terms("\"sex == 'M'\" = 1\n[levels]\nsex = ['F', 'M']"),
        "sex\nM\nmale\n",
        &["row 3", "`male`"],
    );
}
