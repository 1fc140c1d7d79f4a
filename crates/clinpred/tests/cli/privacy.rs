//! Only `predictions.csv` holds anything of one patient.

mod new_patients;

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Read};

use clinpred::data::{Column, Seed, Table};
use serde_json::Value;

use crate::scene::{Scene, assert_holds, numbers};

/// A key of a curve's points, and what it is multiplied by to count patients.
type Weight = (&'static str, f64);

const ROWS: usize = 160;
/// The first rows are one patient's, who is alone in a ward and has the same values in each.
const REPEATS: usize = 6;
/// Every label that must not be published holds this.
const SECRET: &str = "Secret";
/// The columns in which no two patients have the same value.
const UNIQUE: [&str; 4] = ["lab", "gappy", "sparse", "score"];

/// A simulated cohort. Its unique numbers end in 37 and some decimals, unlike any round number.
fn cohort(seed: u64) -> Table {
    let patient = |row: usize| row.max(REPEATS - 1);
    let draw = |name, row| (Seed(seed).child(name, patient(row)).0 % 9973) as f64 / 9973.0;
    let column =
        |name, value: &dyn Fn(usize) -> f64| Column::numeric(name, (0..ROWS).map(value).collect());
    let unique = |name, row| {
        let decimals = (1 + 4 * patient(row)) as f64 + 1000.0 * (draw("digits", row) * 9.0).floor();
        (100.0 * (100.0 + 800.0 * draw(name, row)).round() + 37.0) + decimals / 1e4
    };
    let known_if = |known: bool, x: f64| if known { x } else { f64::NAN };
    let died = |row| draw("lab", row) + 0.4 * draw("flag", row) + draw("luck", row) > 1.3;
    let labels = |name, label: &dyn Fn(usize) -> String| {
        Column::categorical(name, (0..ROWS).map(|row| Some(label(row))))
    };
    let among = |name, levels: [&str; 3], row| levels[(3.0 * draw(name, row)) as usize].to_string();
    Table::new(vec![
        column("patient", &|row| patient(row) as f64),
        column("lab", &|row| unique("lab", row)),
        column("gappy", &|row| known_if(draw("gap", row) > 0.3, unique("gappy", row))),
        column("sparse", &|row| known_if(row % 70 == 9, unique("sparse", row))),
        column("score", &|row| unique("score", row)),
        column("risk", &|row| 0.1 + 0.8 * draw("lab", row)),
        column("flag", &|row| draw("flag", row).round()),
        column("year", &|row| 2016.0 + (4.0 * draw("year", row)).floor()),
        labels("ward", &|row| match row {
            ..REPEATS => format!("{SECRET} ward"),
            _ => among("ward", ["east", "north", "west"], row),
        }),
        labels("site", &|row| match row {
            20 => format!("{SECRET} clinic"),
            _ => among("site", ["A", "B", "C"], row),
        }),
        labels("remark", &|row| match row % 8 {
            7 => format!("{SECRET} remark {seed}-{row}"),
            _ => among("remark", ["none", "frail", "fit"], row),
        }),
        column("died", &|row| f64::from(died(row))),
    ])
    .unwrap()
}

fn scene() -> Scene {
    let scene = Scene::new();
    scene.write_table("cohort.csv", &cohort(1));
    scene.write_table("other.csv", &cohort(2));
    scene
}

/// Runs a study with these further keys into `out`.
fn run(scene: &Scene, keys: &str) {
    let study = format!(
        "data = 'cohort.csv'
         tuning = {{ folds = 2, search = {{ method = 'random', trials = 1 }} }}
         validation.folds = 2
         validation.repeats = 1
         validation.bootstraps = 40
         cohort.outcome = 'died'
         cohort.patient = 'patient'
         cohort.predictors = ['lab', 'gappy', 'sparse', 'flag', 'ward', 'remark']
         {keys}"
    );
    scene.write("study.toml", study);
    scene.succeeds("run study.toml --out out");
}

/// The text of each file in `out` but the predictions, and of each part of a Word file.
fn published(scene: &Scene) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for entry in walkdir::WalkDir::new(scene.path("out")).into_iter().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".docx") {
            let bytes = Cursor::new(std::fs::read(entry.path()).unwrap());
            let mut archive = zip::ZipArchive::new(bytes).unwrap();
            for part in 0..archive.len() {
                let text = texts.entry(name.clone()).or_default();
                archive.by_index(part).unwrap().read_to_string(text).unwrap();
            }
        } else if entry.file_type().is_file() && name != "predictions.csv" {
            texts.insert(name, std::fs::read_to_string(entry.path()).unwrap());
        }
    }
    assert_holds(&texts["tables.docx"], &["No event"]);
    texts
}

/// What must not be found: each unique value, each point midway between two that are next to each
/// other, as a tree would cut, and each prediction that one row alone has.
fn secrets(scene: &Scene) -> Vec<f64> {
    let mut secrets = Vec::new();
    for (table, name) in [cohort(1), cohort(2)].iter().flat_map(|t| UNIQUE.map(|name| (t, name))) {
        let values = clinpred::stats::sorted(&numbers(table, name));
        secrets
            .extend(values.windows(2).map(|pair| pair[0].midpoint(pair[1])).chain(values.clone()));
    }
    let read = clinpred::io::read(scene.path("out/predictions.csv"), &Default::default());
    let predictions = read.unwrap().table;
    let risks = predictions.get("risk").map_or(&[][..], |risks| risks.numbers().unwrap());
    let is_unique = |risk: &&f64| risks.iter().filter(|other| other == risk).count() == 1;
    secrets.extend(risks.iter().filter(is_unique).filter(|risk| risk.to_string().len() > 12));
    secrets.sort_by(f64::total_cmp);
    secrets
}

/// Each secret label or number in a text. A number counts at any precision that keeps its units.
fn leaks(text: &str, secrets: &[f64]) -> Vec<String> {
    let is_secret = |word: &&str| {
        let Ok(x) = word.parse::<f64>() else { return word.contains(SECRET) };
        let decimals = word.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let margin = if x < 1.0 { 1e-13 } else { 0.5 / 10f64.powi(decimals.min(6) as i32) };
        let next = secrets.partition_point(|&secret| secret < x - margin);
        (x >= 1e4 || word.len() > 12)
            && secrets.get(next).is_some_and(|&secret| secret <= x + margin)
    };
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '.');
    words.map(|word| word.trim_end_matches('.')).filter(is_secret).map(String::from).collect()
}

fn all_leaks(scene: &Scene) -> BTreeMap<String, Vec<String>> {
    let secrets = secrets(scene);
    let leaks = published(scene).into_iter().map(|(name, text)| (name, leaks(&text, &secrets)));
    leaks.filter(|(_, leaks)| !leaks.is_empty()).collect()
}

#[track_caller]
fn assert_private(scene: &Scene) {
    assert_eq!(all_leaks(scene), BTreeMap::new());
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn the_default_models_and_every_design_of_validation_publish_no_patient() {
    let scene = scene();
    run(&scene, "");
    assert_private(&scene);
    run(
        &scene,
        "cohort.centre = 'site'
         cohort.time = 'year'
         validation.holdout = 0.2
         validation.temporal_from = 2019
         validation.external = [{ name = 'Other', data = 'other.csv' }]
         validation.by_centre = true
         validation.refits = 3
         validation.selection_bootstraps = 2
         validation.apparent = true
         validation.subgroups = ['ward', 'remark']
         validation.scores = ['score']
         validation.markers = ['log(score + 1)', 'site']
         explain.encoded = true
         steps = [{ kind = 'select', method = 'union', selectors = [
             { method = 'lasso' }, { method = 'univariable' }, { method = 'forced', variables = ['ward', 'remark'] },
         ] }]
         models = [{ learner = 'elastic_net' }]
         variants = [{ name = 'Fewer', exclude = ['gappy'] }]
         odds_ratios = [{ name = 'Odds', variables = ['lab', 'ward'], extended = ['remark', 'site'] }]",
    );
    assert_private(&scene);
}

#[test]
fn no_learner_or_step_saves_a_patient() {
    let learners =
        "boost gbm ordered_boost forest cart logistic spline_logistic elastic_net naive_bayes mlp";
    let model = |name| format!("{{ name = '{name}', learner = '{name}', space = {{}} }}");
    let models = learners.split(' ').map(model).collect::<Vec<_>>().join(", ");
    let members: Vec<&str> = learners.split(' ').collect();
    let vote = format!(
        "explain.rows = 6
         choice.model = 'All'
         models = [{models}]
         votes = [{{ name = 'All', kind = 'soft', members = {members:?}, weights = {:?} }}]",
        [0.1; 10]
    );
    let steps = "sampler.kind = 'smote'
         steps = [{ kind = 'drop' }, { kind = 'unseen_levels', rule = 'commonest' }, { kind = 'impute' }]";
    let scene = scene();
    for keys in [
        vote.clone(),
        format!("{steps}\n{vote}"),
        "models = [{ learner = 'ridge_classifier' }]\nsteps = [{ kind = 'unseen_levels' }]".into(),
    ] {
        run(&scene, &keys);
        assert!(scene.path("out/model.json").exists());
        assert_private(&scene);
    }
    for keys in [
        "models = [{ learner = 'knn' }]",
        "models = [{ learner = 'svm' }]",
        "models = [{ learner = 'logistic' }]\nsteps = [{ kind = 'impute', numbers = 'knn' }]",
    ] {
        run(&scene, &format!("explain.rows = 12\n{keys}"));
        assert!(!scene.path("out/model.json").exists(), "{keys}");
        assert_private(&scene);
    }
}

#[test]
fn a_validation_and_an_update_publish_no_patient() {
    let scene = scene();
    run(&scene, "models = [{ learner = 'spline_logistic' }]");
    scene.write("model.json", scene.text("out/model.json"));
    for subject in ["--model model.json", "--model model.json --update slope", "--risk risk"] {
        scene.succeeds(&format!(
            "validate other.csv --outcome died --patient patient {subject} --subgroups site,remark \
             --scores score --out out"
        ));
        assert_private(&scene);
    }
}

#[test]
fn real_patients_are_shown_on_request_and_the_search_finds_them() {
    let scene = scene();
    run(&scene, "models = [{ learner = 'logistic' }]\nexplain.real_patients = true");
    let found = all_leaks(&scene);
    assert!(found["results.json"].len() > ROWS && found.contains_key("report.html"));
    assert!(!found.contains_key("model.json"));
    assert_holds(&scene.text("out/report.html"), &["The real patients"]);
}

#[test]
fn no_dots_or_steps_of_a_curve_make_a_row() {
    let scene = scene();
    run(&scene, "models = [{ learner = 'boost', space = {} }]\nvalidation.refits = 2");
    let results = scene.json("out/results.json");
    let patients = ROWS + 1 - REPEATS;

    let explanation = &results["explanations"][0];
    assert!(list(&explanation["outcome"]).is_empty());
    for variable in list(&explanation["variables"]) {
        let values = variable["values"].as_object().unwrap().values().next().unwrap();
        let dots: Vec<_> = list(values).iter().zip(list(&variable["shap"])).collect();
        assert!(dots.len() > patients - 5, "{variable}");
        assert!(dots.chunk_by(|a, b| a == b).all(|alike| alike.len() >= 5), "{variable}");
        // The order is that of the variable's own values, and so the same for any order of rows.
        assert!(list(values).iter().filter_map(Value::as_f64).is_sorted());
        let runs: Vec<_> = list(values).chunk_by(|a, b| a == b).map(|run| &run[0]).collect();
        assert_eq!(runs.len(), HashSet::<_>::from_iter(&runs).len());
    }
    assert!(list(&results["refits"]["instability"]["patients"]).len() <= patients / 5);

    let all = &results["evaluations"][0]["all"];
    let [rows, events] = ["rows", "events"].map(|key| all[key].as_f64().unwrap());
    let curves = &all["models"][0]["curves"];
    let assert_steps = |curve: &str, weights: [Weight; 2]| {
        let count = |point: &Value| {
            weights
                .iter()
                .map(|(key, weight)| weight * point[key].as_f64().unwrap())
                .sum::<f64>()
                .round()
        };
        let counts: Vec<f64> = list(&curves[curve]["points"]).iter().map(count).collect();
        let mut steps = counts.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        assert!(counts.len() > 8 && steps.all(|step| step == 0.0 || step >= 5.0), "{curve}");
    };
    assert_steps("roc", [("sensitivity", events), ("specificity", events - rows)]);
    assert_steps("decision", [("true_positives", rows), ("false_positives", rows)]);
    for bin in list(&curves["calibration"]["distribution"]) {
        let held = bin["events"].as_u64().unwrap() + bin["non_events"].as_u64().unwrap();
        assert!(held == 0 || held >= 5);
    }
}

#[test]
fn a_saved_model_gives_the_risks_that_were_validated() {
    let scene = scene();
    let study = "data = 'cohort.csv'
         tuning = { folds = 2, search = { method = 'random', trials = 1 } }
         validation = { folds = 0, holdout = 0.3, bootstraps = 40 }
         cohort = { outcome = 'died', patient = 'patient', predictors = ['lab', 'gappy', 'sparse', 'ward', 'remark'] }
         choice.model = 'Blend'";
    scene.write("study.toml", study);
    scene.succeeds("run study.toml --out out");
    let saved = numbers(&scene.table("predict out/model.json cohort.csv"), "risk");
    let read = clinpred::io::read(scene.path("out/predictions.csv"), &Default::default());
    let validated = read.unwrap().table;
    // The first patient is in row 2 of the file.
    let again: Vec<f64> =
        numbers(&validated, "row").iter().map(|&row| saved[row as usize - 2]).collect();
    assert_eq!(again, numbers(&validated, "risk"));
}
