//! Tests of whole reports on a simulated cohort, and of figures on plain data.

mod figures;
mod pages;
mod text;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cp_data::{Column, Seed, Table, sigmoid};
use cp_study::{Protocol, Registry, Results, Study, Subject};

/// Names that a page, a spreadsheet or a typesetter might take for something else.
const AWKWARD: [&str; 6] = [
    "<script>alert(1)</script>",
    "=1+1",
    "CRP [mg/L]",
    "$x$ & \"y\"\u{1}",
    "\u{4e2d}\u{6027}\u{7c92}\u{7ec6}\u{80de}\u{8ba1}\u{6570}",
    "The concentration of the marker in the first venous sample that was drawn after admission to the ward",
];

/// A study file that switches every section on.
const EVERYTHING: &str = r#"
choice = { rank_sum = ["auc", "brier"] }
cohort = { outcome = "died", centre = "site", exclude = ["site"] }
tuning = { folds = 2, search = { method = "random", trials = 4 } }
explain = { rows = 40 }
models = [
    { name = "=2+2", learner = "elastic_net" },
    { name = "<b>Tree</b>", learner = "cart", search_folds = 3 },
]
votes = [{ name = "Model", kind = "soft", members = ["=2+2", "<b>Tree</b>"] }]
variants = [{ name = "<i>Fewer</i>", exclude = ["=1+1"] }]
odds_ratios = [{ name = "@Odds", cohort = { outcome = "died", predictors = ["stage", "gaps"] } }]

[[steps]]
kind = "select"
method = "union"
selectors = [
    { method = "correlation" }, { method = "univariable" }, { method = "lasso", folds = 2 },
    { method = "rfe", folds = 2, trees = 3 }, { method = "boruta", runs = 10, trees = 3 },
    { method = "forward" }, { method = "importance", learner = { name = "forest", trees = 3 } },
]

[validation]
folds = 2
repeats = 1
holdout = 0.3
apparent = true
by_centre = true
refits = 2
bootstraps = 20
subgroups = ["stage"]
scores = ["score"]

[report]
simulated = true
citation = "A <paper>"
assumptions = ["<script>"]
published_predictors = ["site"]
published = [
    { set = "Hold-out", model = "=2+2", metric = "auc", value = 0.987 },
    { variant = "<i>Fewer</i>", set = "Hold-out", model = "Model", metric = "auc", value = 0.6, interval = [0.5, 0.7] },
    { set = "<i>Fewer</i>", model = "Model", metric = "auc", value = 0.4 },
]
"#;

fn cohort() -> Table {
    const ROWS: u64 = 240;
    let draw = |name: &str| -> Vec<f64> {
        (0..ROWS).map(|row| (Seed(1).child(name, 0).hash(row) % 1000) as f64 / 1000.0).collect()
    };
    let risks: Vec<f64> = draw(AWKWARD[0]).iter().map(|x| sigmoid(6.0 * x - 3.0)).collect();
    let died = risks.iter().zip(draw("luck")).map(|(risk, luck)| f64::from(luck < *risk));
    let labels = |name, levels: [&'static str; 3]| {
        Column::categorical(name, draw(name).iter().map(|x| Some(levels[(x * 3.0) as usize])))
    };
    let mut columns: Vec<Column> = AWKWARD.map(|name| Column::numeric(name, draw(name))).into();
    let gaps = draw("gaps").iter().map(|&x| if x < 0.1 { f64::NAN } else { x }).collect();
    columns.extend([
        Column::numeric("gaps", gaps),
        Column::numeric("died", died.collect()),
        Column::numeric("score", risks),
        labels("stage", ["<script>", "=1+1", "+cmd"]),
        labels("site", ["-A", "</svg>", "C"]),
    ]);
    Table::new(columns).unwrap()
}

static DEVELOPED: LazyLock<Results> = LazyLock::new(|| {
    let protocol = Protocol::from_toml(EVERYTHING, &Registry::default());
    let protocol = protocol.unwrap_or_else(|error| panic!("{error}"));
    Study::new(&protocol).run(&cohort()).unwrap_or_else(|error| panic!("{error}")).results
});

static REPORT: LazyLock<Files> = LazyLock::new(|| render(&[&DEVELOPED]));

fn validated() -> Results {
    let mut protocol = Protocol::new("died");
    protocol.validation.bootstraps = 20;
    Study::new(&protocol).validate(&cohort(), Subject::Risks("score")).unwrap().results
}

/// A report's files by their paths.
struct Files(BTreeMap<String, Vec<u8>>);

fn render(studies: &[&Results]) -> Files {
    let files = cp_report::render(studies).unwrap();
    let count = files.len();
    let files = Files(files.into_iter().map(|file| (file.path, file.bytes)).collect());
    assert_eq!(files.0.len(), count, "two files have one path");
    files
}

impl Files {
    fn page(&self) -> &str {
        self.ending(".html")[0]
    }

    /// The text files with this extension, of which there must be some.
    fn ending(&self, extension: &str) -> Vec<&str> {
        let files = self.0.iter().filter(|(path, _)| path.ends_with(extension));
        let texts: Vec<&str> = files.map(|(_, bytes)| str::from_utf8(bytes).unwrap()).collect();
        assert!(!texts.is_empty(), "no {extension} file");
        texts
    }
}

/// The text of an XML document, which must parse and hold no script.
fn text_of(xml: &str) -> String {
    let document = roxmltree::Document::parse(xml).unwrap();
    assert!(document.descendants().all(|node| node.tag_name().name() != "script"));
    let texts = document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    texts.collect::<Vec<_>>().join(" ")
}
