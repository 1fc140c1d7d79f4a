//! Workbooks and the files of statistics packages.

use std::io::{Cursor, Write};

use super::*;

/// The same four patients, written by other programs in `files/make.py`.
pub const WARDS: [&[u8]; 8] = [
    include_bytes!("../files/ward.sav"),
    include_bytes!("../files/ward.zsav"),
    include_bytes!("../files/ward114.dta"),
    include_bytes!("../files/ward118.dta"),
    include_bytes!("../files/ward.xpt"),
    include_bytes!("../files/ward.xlsx"),
    include_bytes!("../files/ward.xls"),
    include_bytes!("../files/ward.ods"),
];

/// An xlsx file of named sheets, each given as lines of cells between bars. `=f=5` is a formula
/// whose result is 5, and `merged` an area such as `A2:A3`.
pub fn workbook(sheets: &[(&str, &str)], merged: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        let stored = zip::write::SimpleFileOptions::default();
        archive
            .start_file(name, stored.compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (name, text)) in (1..).zip(sheets) {
        let mut rows = String::new();
        for (row, line) in (1..).zip(text.lines()) {
            let cells = ('A'..).zip(line.split('|')).filter(|(_, text)| !text.is_empty());
            let cells =
                cells.map(|(column, text)| format!(r#"<c r="{column}{row}"{}</c>"#, cell(text)));
            rows += &format!(r#"<row r="{row}">{}</row>"#, cells.collect::<String>());
        }
        let merged = match merged {
            "" => String::new(),
            area => format!(r#"<mergeCells><mergeCell ref="{area}"/></mergeCells>"#),
        };
        let path = format!("worksheets/sheet{id}.xml");
        add(
            &format!("xl/{path}"),
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        );
        list += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &path);
    }
    let root = link(1, "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{kinds}"><sheets>{list}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    archive.finish().unwrap().into_inner()
}

fn cell(text: &str) -> String {
    match text.strip_prefix("=f=") {
        Some(result) => format!("><f>1+1</f><v>{result}</v>"),
        None if text.parse::<f64>().is_ok() => format!("><v>{text}</v>"),
        None => format!(r#" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>"#),
    }
}

#[test]
fn every_format_gives_the_same_table_with_its_labels_dates_and_missing_values() {
    let ward = "temp,sex,ward,admitted\n36.6,male,east,2020-02-10\n,female,west,2020-03-04\n\
                39.25,female,,1959-11-25\n37,male,east,2021-01-02\n";
    for (index, bytes) in WARDS.iter().enumerate() {
        if cfg!(not(feature = "spss")) && index < 2 {
            refuses(bytes, &["--features"]);
        } else {
            assert_eq!(contents(&read(bytes).table), contents(&read(ward).table), "file {index}");
        }
    }
    let codes = read_with(WARDS[2], |o| o.numeric = vec!["sex".into()]).unwrap().table;
    assert_eq!(codes.column("sex").unwrap().numbers().unwrap(), [1.0, 2.0, 2.0, 1.0]);
}

#[test]
fn what_stata_and_sas_mark_as_a_date_is_one() {
    // Each variable holds the same days under another display format.
    let files: [(&[u8], &str, &str); 2] = [
        (include_bytes!("../files/dates.dta"), "abcd", "2020-07-04"),
        (include_bytes!("../files/dates.xpt"), "abcdefghijkpqrst", "NA"),
    ];
    for (bytes, names, last) in files {
        let table = read(bytes).table;
        for name in names.chars().map(String::from) {
            let expected = format!("{name}\n2020-03-15\n2020-03-26\n{last}\n");
            assert_eq!(csv(&table.select([&*name]).unwrap()), expected);
        }
        let stored = read_with(bytes, |o| o.numeric = vec!["d".into()]).unwrap().table;
        assert_eq!(stored.column("d").unwrap().numbers().unwrap()[0], 21_989.0);
    }
}

#[cfg(feature = "spss")]
#[test]
fn a_date_that_spss_declares_missing_is_missing() {
    let reading = read(include_bytes!("../files/date_missing.sav"));
    assert_eq!(csv(&reading.table), "d,k\n2020-03-15,1\n2020-03-16,2\n,3\n");
    assert_eq!(count(&reading, ReadRule::MissingCode), 1);
}

#[test]
fn a_time_in_an_ods_file_is_a_fraction_of_a_day() {
    let table = read(include_bytes!("../files/time.ods")).table;
    let hours = [10.5, 11.5, 12.5, 13.5, 14.5, 15.5];
    assert_eq!(table.column("time").unwrap().numbers().unwrap(), hours.map(|hour| hour / 24.0));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for bytes in WARDS {
        refuses(&bytes[..bytes.len() * 9 / 10 - 7], &["CSV"]);
    }
}

#[test]
fn a_sheet_must_be_chosen_when_several_hold_data() {
    let (a, b, leftover) = (("A", "x|y\n1|2"), ("B", "x|y\n3|4"), ("old", "x|y"));
    assert_eq!(csv(&read(workbook(&[leftover, b], "")).table), "x,y\n3,4\n");
    let both = workbook(&[a, b], "");
    refuses(&both, &["`A`, `B`", "read.sheet"]);
    assert_eq!(csv(&read_with(&both, |o| o.sheet = Some("b".into())).unwrap().table), "x,y\n3,4\n");
    assert_refused(read_with(&both, |o| o.sheet = Some("C".into())), &["no sheet `C`"]);
}

#[test]
fn merged_cells_fill_downwards_and_formulas_give_their_results() {
    let reading = read(workbook(&[("A", "id|bmi\n7|=f=29.5\n|1.015\n| 30")], "A2:A3"));
    assert_eq!(csv(&reading.table), "id,bmi\n7,29.5\n7,1.015\n,30\n");
    assert_eq!(
        (count(&reading, ReadRule::Merged), count(&reading, ReadRule::StoredAsText)),
        (1, 1)
    );
    refuses(workbook(&[("A", "id|bmi\n7|=f=")], ""), &["row 2", "formula"]);
}

#[test]
fn what_is_not_a_table_is_named() {
    refuses("%PDF-1.7\n", &["document"]);
    refuses("<html><table></table></html>", &["web page"]);
    refuses([0; 400], &["binary"]);
    let folder = tempfile::tempdir().unwrap();
    assert_refused(cp_io::read(&folder, &ReadOptions::default()), &["folder"]);
    assert_refused(
        cp_io::read(folder.path().join("gone.csv"), &ReadOptions::default()),
        &["gone.csv"],
    );
}
