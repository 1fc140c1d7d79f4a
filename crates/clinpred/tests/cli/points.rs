//! Points scores, and declared directions.

use std::fs;

use clinpred::data::{Column, Seed, Simulation, Table};
use testkit::assert_close;

use crate::scene::{BOOST, LOGISTIC, Scene, assert_holds, numbers, study};

const SCORE: &str =
    "[[models]]\nname = 'Score'\nlearner = 'points_score'\nspace = {}\npath = false\n";

/// The cells of the report's one table with these words in its title.
fn printed(scene: &Scene, title: &str) -> Vec<Vec<String>> {
    let page = scene.text("out/report.html");
    let table = page.split("<figure").find(|table| table.contains(title));
    let body =
        table.expect(title).split("<tbody>").nth(1).unwrap().split("</tbody>").next().unwrap();
    let text = |cell: &str| {
        let text = cell.split_once('>').unwrap().1.split('<').next().unwrap();
        text.replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace('\u{2212}', "-")
            .replace('\u{a0}', " ")
    };
    let cells = |row: &str| row.split("<t").skip(1).map(text).collect();
    body.split("<tr").skip(1).map(cells).collect()
}

/// Whether a reader would put a patient in a band. `listed` says if any band names the level.
fn is_in(band: &str, column: &Column, row: usize, listed: impl Fn(&str) -> bool) -> bool {
    let (words, takes_missing) =
        band.strip_suffix(", or missing").map_or((band, false), |w| (w, true));
    let Ok(values) = column.numbers() else {
        return match column.categories().unwrap().labels().nth(row).unwrap() {
            Some(level) if listed(level) => words.split("; ").any(|named| named == level),
            Some(_) if listed("any other") || listed("Any other") => words.ends_with("ny other"),
            _ => takes_missing,
        };
    };
    let (x, number) = (values[row], |text: &str| text.parse::<f64>().expect(band));
    match (words.split_once(" to <"), words.strip_prefix('<'), words.strip_prefix('≥')) {
        _ if x.is_nan() => takes_missing,
        (Some((from, below)), ..) => (number(from)..number(below)).contains(&x),
        (_, Some(below), _) => x < number(below),
        (.., Some(from)) => x >= number(from),
        _ => x == number(words),
    }
}

/// A part of the demo's cohort, with more missing, and a strong category that has rare levels.
fn cohort(seed: u64) -> Table {
    let table = Simulation::demo().draw(Seed(seed)).unwrap().take(&Vec::from_iter(0..500)).unwrap();
    let table = table.select(["died", "Urea (mmol/L)", "Admitted from"]).unwrap();
    let (died, draw) = (numbers(&table, "died"), |row: usize| Seed(seed).hash(row as u64) % 100);
    let ward = (0..500).map(|row| match draw(row) {
        0 => None,
        1 => Some(format!("annex {seed} {row}")),
        draw if draw < 15 + 35 * died[row] as u64 => Some("intensive care".into()),
        draw => Some(["medical", "surgical"][draw as usize % 2].into()),
    });
    let flag = (0..500).map(|row| f64::from(draw(row + 500) < 20 + 35 * died[row] as u64));
    let table = table.with_column(Column::categorical("ward", ward)).unwrap();
    let table = table.with_column(Column::numeric("shock", flag.collect())).unwrap();
    let urea = numbers(&table, "Urea (mmol/L)").into_iter().zip(1000..);
    let urea = urea.map(|(urea, row)| if draw(row) < 10 { f64::NAN } else { urea });
    table.with_column(Column::numeric("Urea (mmol/L)", urea.collect())).unwrap()
}

#[test]
fn the_printed_tables_of_a_score_give_each_patients_risk() {
    let imputed =
        "[[steps]]\nkind = 'impute'\ncolumns = ['Urea (mmol/L)']\nnumbers = { constant = 99 }\n";
    for more in [String::new(), format!("{imputed}[sampler]\nkind = 'oversample'\n")] {
        let (scene, patients) = (Scene::new(), cohort(2));
        scene.write_table("cohort.csv", &cohort(1));
        scene.write_table("new.csv", &patients);
        scene.write("study.toml", study(&format!("{SCORE}{more}")));
        scene.succeeds("run study.toml --out out");

        let mut variables: Vec<(String, Vec<(String, u32)>)> = Vec::new();
        for row in printed(&scene, ". Score: points") {
            variables.extend((!row[0].is_empty()).then(|| (row[0].clone(), Vec::new())));
            variables.last_mut().unwrap().1.push((row[1].clone(), row[2].parse().unwrap()));
        }
        for name in ["Urea (mmol/L)", "ward", "shock"] {
            assert!(variables.iter().any(|(own, _)| own == name), "{name}: {variables:?}");
        }
        assert!(!scene.text("out/report.html").contains("annex"), "a rare level is never named");
        let of_total = printed(&scene, "Score: risk at each total");

        let predicted = scene.table("predict out/model.json new.csv --explain");
        for (row, risk) in numbers(&predicted, "risk").into_iter().enumerate() {
            let points = |(name, bands): &(String, Vec<(String, u32)>)| {
                let levels = bands
                    .iter()
                    .flat_map(|(band, _)| band.trim_end_matches(", or missing").split("; "));
                let listed = |level: &str| levels.clone().any(|named| named == level);
                let column = patients.column(name).unwrap();
                let met: Vec<_> =
                    bands.iter().filter(|(band, _)| is_in(band, column, row, listed)).collect();
                assert_eq!(met.len(), 1, "row {row} of {name}: {bands:?}");
                met[0].1
            };
            let total = variables.iter().map(points).sum::<u32>().to_string();
            let percent = &of_total.iter().find(|cells| cells[0] == total).unwrap()[1];
            let percent: f64 = percent.trim_matches(['<', '>', '%']).parse().unwrap();
            let rounding = if (0.0005..0.9995).contains(&risk) { 0.0005 } else { 0.001 };
            assert_close("risk", percent / 100.0, risk, rounding + 1e-12);

            let parts = predicted.names().filter(|name| *name != "risk");
            let sum: f64 =
                parts.map(|name| predicted.column(name).unwrap().numbers().unwrap()[row]).sum();
            assert_close("SHAP values", clinpred::data::sigmoid(sum), risk, 1e-9);
        }
    }
}

#[test]
fn a_score_is_printed_with_its_cost_though_another_model_is_chosen() {
    let scene = Scene::new();
    let models = study(&format!("{SCORE}{LOGISTIC}name = 'Full'\n"));
    scene.write("study.toml", format!("choice = {{ model = 'Full' }}\n{models}"));
    scene.succeeds("run study.toml --out out");
    let words = ["It is not the final model", "headline minus score", "Score: score chart"];
    assert_holds(&scene.text("out/report.html"), &words);
    assert!(
        fs::read_dir(scene.path("out/figures"))
            .unwrap()
            .any(|file| { file.unwrap().file_name().to_string_lossy().contains("score-chart") })
    );
    let card = &scene.json("out/results.json")["points_scores"][0];
    let groups = card["observed"].as_array().unwrap();
    assert!(groups.iter().all(|group| group["rows"].as_u64() >= Some(5)));
    assert_eq!(groups.iter().filter_map(|group| group["events"].as_u64()).sum::<u64>(), 40);
    scene.refuses("run study.toml --points", &["points_score"]);
}

/// Age raises the risk in these patients, and albumin and `well` lower it. All are declared the
/// other way round.
#[test]
fn the_saved_model_obeys_even_against_the_data() {
    let scene = Scene::new();
    let table = crate::scene::cohort(1);
    let died = numbers(&table, "died").into_iter().enumerate();
    let well =
        died.map(|(row, died)| Some(if (died == 1.0) == (row % 4 == 0) { "Yes" } else { "no" }));
    let table = table.with_column(Column::categorical("well", well)).unwrap();
    scene.write_table("cohort.csv", &table);
    let declared = "[monotone]\nraises = ['albumin', 'well']\nlowers = ['age']\n\
        [[steps]]\nkind = 'impute'\n[sampler]\nkind = 'smote'\n\
        [[votes]]\nname = 'Both'\nkind = 'log_odds'\nmembers = ['Trees', 'Score']\n\
        [[variants]]\nname = 'Without age'\nexclude = ['age']\n";
    let models = format!("{BOOST}name = 'Trees'\n{SCORE}{LOGISTIC}name = 'Free'\n{declared}");
    scene.write("study.toml", format!("choice = {{ model = 'Both' }}\n{}", study(&models)));
    scene.succeeds("run study.toml --out out");
    let words = ["cannot fall with a rise in albumin and well", "does not hold for Free"];
    assert_holds(&scene.text("out/report.html"), &words);

    let risks = |column: Column| {
        scene.write_table("moved.csv", &table.clone().with_column(column).unwrap());
        numbers(&scene.table("predict out/model.json moved.csv"), "risk")
    };
    let at = |name: &str, x: f64| Column::numeric(name, vec![x; table.rows()]);
    let well = |level: &str| Column::categorical("well", vec![Some(level); table.rows()]);
    for rising in [
        [85.0, 70.0, 65.0, 45.0].map(|x| at("age", x)).to_vec(),
        [32.0, 38.0, 40.0, 46.0].map(|x| at("albumin", x)).to_vec(),
        ["no", "Yes"].map(well).to_vec(),
    ] {
        let risks: Vec<Vec<f64>> = rising.into_iter().map(risks).collect();
        assert!(risks.windows(2).all(|pair| pair[0].iter().zip(&pair[1]).all(|(a, b)| a <= b)));
        assert!(
            risks[0].iter().any(|risk| *risk != risks[0][0]),
            "the other predictors still count"
        );
    }
}

#[test]
fn a_direction_that_could_be_broken_is_refused() {
    let scene = Scene::new();
    for (more, phrases) in [
        (format!("raises = ['age']\n{BOOST}{LOGISTIC}"), ["cannot obey `monotone`", "`choice`"]),
        (format!("raises = ['agee']\n{BOOST}"), ["no predictor `agee`", "`age`"]),
        (format!("raises = ['age']\nlowers = ['age']\n{BOOST}"), ["`age`", "both"]),
        (format!("raises = ['côté']\n{BOOST}"), ["`côté` is categorical", "yes/no"]),
        (
            format!("raises = ['age']\n{BOOST}[[steps]]\nkind = 'impute'\nnumbers = 'knn'\n"),
            ["`impute`", "undo"],
        ),
    ] {
        scene.write("study.toml", study(&format!("[monotone]\n{more}")));
        scene.refuses("run study.toml --out out", &phrases);
    }
}

#[test]
fn flags_ask_for_a_score_and_for_directions() {
    let scene = Scene::new();
    scene
        .succeeds("run cohort.csv --outcome died --points --raises age --lowers albumin --out out");
    let results = scene.json("out/results.json");
    let models = results["methods"]["models"].as_array().unwrap();
    assert!(models.len() == 3 && models.iter().all(|model| model["monotone"] == true));
    assert_eq!(results["points_scores"][0]["name"], "Points score");
    assert_holds(&scene.text("out/study.toml"), &["raises = [\"age\"]", "points_score"]);
}
