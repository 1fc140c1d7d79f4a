//! Users' names stay text in every output.

use std::io::{Cursor, read_to_string};

use cp_report::file_stem;

use crate::{AWKWARD, REPORT, text_of};

/// The names short enough never to be wrapped, and free of control characters.
const WHOLE: [&str; 5] = [AWKWARD[0], AWKWARD[1], AWKWARD[2], "$x$ & \"y\"", AWKWARD[4]];

#[test]
fn in_the_page() {
    let page = REPORT.page();
    for markup in ["<script", "<i>", "<b>Tree", "<paper"] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert!(page.contains("&lt;script&gt;alert(1)") && page.contains(AWKWARD[5]));
    assert_eq!(page.matches("<svg").count(), page.matches("</svg>").count());
}

#[test]
fn in_figures() {
    let text: String = REPORT.ending(".svg").into_iter().map(text_of).collect();
    WHOLE.iter().for_each(|name| assert!(text.contains(name), "{name}"));
}

#[test]
fn in_word() {
    let mut word = zip::ZipArchive::new(Cursor::new(&REPORT.0["tables/tables.docx"])).unwrap();
    let xml = read_to_string(word.by_name("word/document.xml").unwrap()).unwrap();
    let text = text_of(&xml);
    WHOLE.iter().for_each(|name| assert!(text.contains(name), "{name}"));
    for each_table_has in ["<w:tbl>", "<w:tblHeader />"] {
        assert_eq!(xml.matches(each_table_has).count(), REPORT.ending(".csv").len());
    }
    assert!(text.contains("The cohort is simulated"));
}

#[test]
fn in_csv() {
    let mut guarded = 0;
    for text in REPORT.ending(".csv") {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        for record in reader.records() {
            for cell in &record.unwrap() {
                let number = cell.parse::<f64>().is_ok();
                assert!(number || !cell.starts_with(['=', '+', '-', '@']), "{cell}");
                guarded += usize::from(cell.starts_with("'=1+1"));
            }
        }
    }
    assert!(guarded > 0);
}

#[test]
fn in_file_names() {
    let stems = ["../CRP [mg/L]", AWKWARD[4], "", &"x".repeat(300)].map(file_stem);
    assert_eq!(stems, ["crp-mg-l", "unnamed", "unnamed", &"x".repeat(48)]);
}
