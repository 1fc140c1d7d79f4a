//! `run`, `demo`, `init` and `inspect`.

use clinpred::study::{Protocol, Registry};
use serde_json::{Value, json};
use testkit::assert_close;

use crate::scene::{
    BOOST, EVENTS, LOGISTIC, ROWS, Scene, assert_fixed_keys, assert_holds, cohort, estimate,
    numbers, study,
};

#[test]
fn a_study_writes_the_whole_folder() {
    let scene = Scene::new();
    assert_holds(
        &scene.succeeds("run study.toml"),
        &["120 rows, 40 events (died = 1)", "AUC", "report.html"],
    );
    let file = |name: &str| format!("clinpred-results/{name}");
    assert_fixed_keys(&scene.json(&file("results.json")), ROWS, EVENTS);
    assert_holds(&scene.text(&file("report.html")), &["<!DOCTYPE html>", "<svg"]);
    assert_eq!(scene.text(&file("predictions.csv")).lines().count(), 1 + ROWS);
    for folder in ["figures", "tables"] {
        assert!(scene.path(&file(folder)).read_dir().unwrap().count() > 0, "{folder}");
    }
    let manifest = scene.json(&file("manifest.json"));
    assert_eq!(manifest["clinpred"], env!("CARGO_PKG_VERSION"));
    let mut inputs = manifest["inputs"].as_object().unwrap().iter();
    assert!(
        inputs
            .any(|(path, hash)| path.ends_with("cohort.csv") && hash.as_str().unwrap().len() == 64)
    );
    assert!(manifest["timings"][0]["seconds"].is_number());
    assert!(
        manifest["files"]["model.json"].is_string() && manifest["files"]["study.toml"].is_string()
    );
}

#[test]
fn the_written_study_gives_the_same_bytes_on_any_number_of_threads() {
    let forest = "[[models]]\nlearner = 'forest'\nsettings = { trees = 10 }\n";
    let scene = Scene::fitted(&[LOGISTIC, forest, BOOST].concat());
    let same = |folder: &str, file: &str| {
        scene.text(&format!("{folder}/{file}")) == scene.text(&format!("out/{file}"))
    };
    for threads in [1, 2, 8] {
        scene.succeeds(&format!("run out/study.toml --threads {threads} --out again"));
        for file in ["results.json", "model.json", "predictions.csv", "study.toml"] {
            assert!(same("again", file), "{file} differs on {threads} threads");
        }
    }
    scene.succeeds("run out/study.toml --seed 2 --out reseeded");
    assert!(!same("reseeded", "predictions.csv"));
}

#[test]
fn separators_and_encodings_change_no_number() {
    let scene = Scene::fitted(LOGISTIC);
    let (plain, expected) = (scene.text("cohort.csv"), scene.json("out/results.json"));
    let european = plain.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    let tabbed = format!("\u{feff}{}", plain.replace(',', "\t"));
    let forms: [(&str, Vec<u8>); 4] = [
        ("UTF-8 with a mark", format!("\u{feff}{plain}").into()),
        ("bars and CR", plain.replace(',', "|").replace('\n', "\r").into()),
        (
            "Latin-1 with decimal commas",
            european.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        ),
        ("UTF-16 with tabs", tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ];
    for (form, bytes) in forms {
        scene.write("cohort.csv", bytes);
        scene.succeeds("run study.toml --out other");
        let results = scene.json("other/results.json");
        for key in ["primary", "evaluations", "explanations"] {
            assert!(
                !expected[key].is_null() && results[key] == expected[key],
                "{form}: {key} differs"
            );
        }
    }
}

#[test]
fn flags_run_the_default_protocol() {
    let scene = Scene::new();
    scene.write_table("few.csv", &cohort(1).take(&Vec::from_iter(0..60)).unwrap());
    scene.succeeds("run few.csv --outcome died --event 0 --exclude albumin,côté --patient patient --seed 7 --out out");
    let cohort = &scene.json("out/results.json")["cohort"];
    assert_eq!(
        [&cohort["event"], &cohort["predictors"]],
        [&json!("0"), &json!(["age", "CRP [mg/L]"])]
    );
    assert_holds(
        &scene.text("out/study.toml"),
        &["seed = 7", "patient = \"patient\"", "learner = \"boost\""],
    );
}

#[test]
fn the_demo_says_that_it_is_simulated_and_its_model_predicts() {
    let scene = Scene::new();
    assert_holds(&scene.succeeds("demo --out demo"), &["Simulated cohort"]);
    let results = scene.json("demo/results.json");
    assert_fixed_keys(&results, 1200, 204);
    assert!(estimate(&results, "auc") > 0.7);
    assert_holds(&scene.text("demo/report.html"), &["simulated"]);
    assert_holds(&scene.text("demo/study.toml"), &["data = \"cohort.csv\""]);
    assert_eq!(scene.table("predict demo/model.json demo/cohort.csv").rows(), 1200);
}

#[test]
fn inspect_describes_each_column() {
    let scene = Scene::new();
    let found: Value = serde_json::from_str(&scene.succeeds("inspect cohort.csv --json")).unwrap();
    let column = |name: &str| {
        found["columns"].as_array().unwrap().iter().find(|c| c["name"] == name).unwrap()
    };
    assert_eq!(found["rows"], ROWS);
    assert_eq!([&column("age")["kind"], &column("côté")["kind"]], ["numeric", "categorical"]);
    assert_eq!([&column("age")["missing"], &column("CRP [mg/L]")["missing"]], [0, 12]);
    let mean = numbers(&cohort(1), "age").iter().sum::<f64>() / ROWS as f64;
    assert_close("mean age", column("age")["mean"].as_f64().unwrap(), mean, 1e-12);
    assert_holds(
        &scene.succeeds("inspect cohort.csv --outcome died"),
        &["120 rows, 6 columns", "bilatéral", "identifier"],
    );
}

#[test]
fn init_prints_a_study_that_runs_from_any_folder() {
    let scene = Scene::new();
    let printed = scene.succeeds("init cohort.csv --outcome died --exclude albumin --missing 999");
    let quick = printed
        .replace("[validation]\n", "[validation]\nfolds = 2\nrepeats = 1\nbootstraps = 40\n");
    scene.write("elsewhere/study.toml", quick + LOGISTIC);
    scene.succeeds("run elsewhere/study.toml --out out");
    assert_eq!(
        scene.json("out/results.json")["cohort"]["predictors"],
        json!(["age", "CRP [mg/L]", "côté"])
    );
}

#[test]
fn the_examples_that_init_prints_are_valid() {
    let printed =
        Scene::new().succeeds("init cohort.csv --outcome died --missing 99 --patient patient");
    let is_setting = |line: &&str| line.starts_with('[') || line.split(' ').nth(1) == Some("=");
    let lines =
        printed.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line));
    let text = lines.collect::<Vec<_>>().join("\n");
    let parse = |text: &str| Protocol::from_toml(text, &Registry::default()).unwrap();
    let protocol = parse(&text);
    assert_eq!([protocol.steps.len(), protocol.models.len(), protocol.variants.len()], [1; 3]);
    for threshold in ["\"best_f1\"", "{ sensitivity = 0.9 }", "{ fixed = 0.2 }"] {
        assert_holds(&printed, &[threshold]);
        assert_ne!(parse(&text.replace("\"youden\"", threshold)).threshold, protocol.threshold);
    }
}

#[test]
fn an_external_cohort_is_found_beside_the_study_file_and_read_in_its_own_way() {
    let scene = Scene::new();
    let external = "bootstraps = 40, external = [{ name = 'Elsewhere', data = 'other.csv', read.skip_rows = [123] }]";
    scene.write("site/study.toml", study(LOGISTIC).replace("bootstraps = 40", external));
    scene.write("site/cohort.csv", scene.text("cohort.csv"));
    scene.write_table("site/other.csv", &cohort(2));
    scene.write("site/other.csv", scene.text("site/other.csv") + ",,,,,\nTotal,,,,,40\n");
    scene.succeeds("run site/study.toml --out out");
    let set = &scene.json("out/results.json")["evaluations"][1];
    assert_eq!([&set["name"], &set["all"]["rows"]], [&json!("Elsewhere"), &json!(ROWS)]);
    let note = "Elsewhere: 1 row (from row 123) left out by “read.skip_rows”.";
    assert!(scene.text("out/report.html").contains(note));
}
