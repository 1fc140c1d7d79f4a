//! The tables of each study's page that are written from its code and its results.
//!
//! Each lies between two comments that name it, such as `<!-- settings -->`. `.ci/studies` runs the
//! examples in full and rewrites them. A quick run checks all but our own figures.

mod figures;
pub mod findings;
mod settings;

use std::fmt::Display;
use std::path::Path;

use crate::{EXAMPLES, Example, Folder};

/// Encloses text that depends on the results.
const OURS: char = '\u{1}';

fn ours(text: impl Display) -> String {
    format!("{OURS}{text}{OURS}")
}

fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | ")));
    let rule = "---|".repeat(header.len());
    format!("| {} |\n|{rule}\n{}", header.join(" | "), String::from_iter(rows))
}

/// Each block's name and text, from a run on each seed.
fn blocks(example: &Example, seeds: &[Folder]) -> [(&'static str, String); 6] {
    let columns = example.paper.columns().unwrap().into_iter();
    let columns = columns.map(|(names, holds)| vec![format!("`{}`", names.join("`, `")), holds]);
    let findings = (example.findings)(&seeds[0]).into_iter();
    let findings = findings.map(|(what, theirs, found)| vec![what, theirs, ours(found)]);
    [
        ("figures", figures::beside_published(&seeds[0].studies)),
        ("findings", table(&["Finding", "Published", "Ours"], findings)),
        ("analyses", figures::analyses(&seeds[0].studies)),
        ("calls", figures::calls(seeds)),
        ("settings", settings::tables(&(example.protocol)())),
        ("columns", table(&["Columns", "Values"], columns)),
    ]
}

/// The page before, within and after a block. A page needs no block that would be empty.
fn parts<'a>(page: &'a str, name: &str) -> [&'a str; 3] {
    let mark = format!("<!-- {name} -->\n");
    Vec::from_iter(page.split(&mark)).try_into().unwrap_or([page, "", ""])
}

/// Checks a page against a quick run of its example.
pub fn assert_current(example: &Example, folder: &Folder) {
    let paper = &example.paper;
    for (name, text) in blocks(example, std::slice::from_ref(folder)) {
        let mut rest = parts(paper.page, name)[1];
        for (position, fixed) in text.split(OURS).enumerate().step_by(2) {
            let at = rest.find(fixed).filter(|&at| position > 0 || at == 0);
            let at = at.unwrap_or_else(|| panic!("run .ci/studies: the {name} lack\n{fixed}"));
            rest = &rest[at + fixed.len()..];
        }
        assert_eq!(rest, "", "run .ci/studies: there is more in the {name}");
    }

    // A table or figure that the page names in italics is in the report.
    let report = std::fs::read_to_string(folder.path.join("report.html")).unwrap();
    assert!(paper.steps().count() > 15);
    for [step, status, here] in paper.steps() {
        assert!(["Done", "Different"].contains(&status), "{step}");
        for title in here.split('*').skip(1).step_by(2) {
            assert!(report.contains(title), "the report has no `{title}`");
        }
    }
}

/// Does nothing unless `STUDY_RESULTS` names a folder with full runs, as `EXAMPLE/SEED`.
#[test]
#[ignore = "is run by .ci/studies"]
fn rewrite() {
    let Some(results) = std::env::var_os("STUDY_RESULTS") else { return };
    for example in &EXAMPLES {
        let name = example.paper.name;
        let seeds =
            ["1", "2", "3"].map(|seed| Folder::read(&Path::new(&results).join(name).join(seed)));
        let mut page = example.paper.page.to_string();
        for (block, text) in blocks(example, &seeds).iter().filter(|(_, text)| !text.is_empty()) {
            assert!(
                *block != "calls" || !text.contains("0.00"),
                "a model flags all or none:\n{text}"
            );
            let [before, _, after] = parts(&page, block);
            assert!(before.len() < page.len(), "the page of {name} has no place for its {block}");
            page = format!(
                "{before}<!-- {block} -->\n{}<!-- {block} -->\n{after}",
                text.replace(OURS, "")
            );
        }
        let pages = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/studies");
        std::fs::write(pages.join(name).with_extension("md"), page).unwrap();
    }
}
