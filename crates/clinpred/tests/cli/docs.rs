//! The `[report]` tables of the manual work on the demo's cohort.

use clinpred::data::{Seed, Simulation};
use clinpred::{Run, load_protocol};

use crate::scene::{Scene, assert_holds, study};

#[test]
fn the_titles_and_labels_of_the_manual_reach_the_report() {
    let scene = Scene::new();
    scene.write_table("cohort.csv", &Simulation::demo().draw(Seed(1)).unwrap());
    let model = "[[models]]\nname = 'Spline logistic'\nlearner = 'spline_logistic'\n";
    for page in ["calculator.md", "report.md"] {
        let path = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
        let page = std::fs::read_to_string(path).unwrap();
        let [_, example] = page.split("```toml\n").collect::<Vec<_>>()[..] else { panic!() };
        scene.write("study.toml", study(&[model, example.split("```").next().unwrap()].concat()));
        let mut protocol = load_protocol(&scene.path("study.toml"), &Default::default()).unwrap();
        // Converting every figure is slow, and has tests of its own.
        protocol.report.figures.clear();
        let mut run = Run::new(&scene.path("out")).unwrap();
        run.study(&protocol).unwrap();
        run.finish().unwrap();
        let words = ["Death within 30 days", "C-reactive protein (mg/L)"];
        assert_holds(&scene.text("out/report.html"), &words);
    }
}
