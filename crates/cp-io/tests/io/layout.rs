//! Headers, rows and separators.

use super::*;

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "Ward 7\n\nage,note\n71,\"two\nlines\"\n\n,\n58,b\n".replace('\n', end);
        let reading = read(text);
        assert_eq!(reading.table.row_numbers(), [4, 7]);
        assert_eq!(count(&reading, ReadRule::EmptyRows), 2);
    }
}

#[test]
fn empty_and_repeated_names_are_made_distinct() {
    let reading = read(",crp,crp,crp_2,,\"CRP\n[mg/L]\"\n1,2,3,4,,5\n");
    let names: Vec<_> = reading.table.names().collect();
    assert_eq!(names, ["column_1", "crp", "crp_2_", "crp_2", "CRP [mg/L]"]);
    assert_eq!(count(&reading, ReadRule::EmptyColumns), 1);
}

#[test]
fn rows_that_are_not_patients_are_refused_until_skipped() {
    let cases = [
        ("age,crp\nyears,mg/L\n71,3.5\n58,2\n", 2),
        ("age,crp\n71,3.5\n58,2\nTotal,5.5\n", 4),
        ("age,crp\n71,3.5\n58,2\nSource: the ward\n", 4),
    ];
    for (text, row) in cases {
        refuses(text, &[&format!("skip_rows = [{row}]")]);
        let reading = read_with(text, |o| o.skip_rows = vec![row]).unwrap();
        assert_eq!(csv(&reading.table), "age,crp\n71,3.5\n58,2\n");
    }
    refuses(format!("a,b\n{}60,120\n", "10,20\n".repeat(6)), &["skip_rows = [8]"]);
    assert_eq!(read("resection,age\nTotal,71\nPartial,58\nTotal,64\n").table.rows(), 3);
}

#[test]
fn a_row_of_dashes_under_the_header_is_not_a_patient() {
    let patients = "71,3.5,male\n58,2,female\n";
    for dashes in ["-,-,-", "---,---,----", "–,—,", "-,,"] {
        let reading = read(format!("age,crp,sex\n{dashes}\n{patients}"));
        assert_eq!(csv(&reading.table), format!("age,crp,sex\n{patients}"));
        assert_eq!((reading.notes.len(), count(&reading, ReadRule::DashedRow)), (1, 1));
    }
    for units in ["-,mg/L,-", "-,-,M/F"] {
        refuses(format!("age,crp,sex\n{units}\n{patients}"), &["skip_rows = [2]"]);
    }
    // Negative tests, and a patient whose measurements are missing.
    assert_eq!(read("er,pr\n-,-\n+,-\n").table.rows(), 2);
    assert_eq!(read(format!("age,crp,sex\n-,-,male\n{patients}")).table.rows(), 3);
}

#[test]
fn a_header_that_is_absent_or_under_group_names_is_refused() {
    refuses("71,3.5,male\n58,2,female\n", &["row 1", "read.header_row"]);
    let text = "Patient,Labs,Labs\nage,crp,wbc\n71,3.5,9\n";
    refuses(text, &["header_row = 2"]);
    let reading = read_with(text, |o| o.header_row = Some(2)).unwrap();
    assert_eq!(csv(&reading.table), "age,crp,wbc\n71,3.5,9\n");
    assert_refused(read_with(text, |o| o.header_row = Some(9)), &["read.header_row"]);
}

#[test]
fn cells_out_of_line_are_refused() {
    let rows = "1,arm,5\n".repeat(5);
    for odd in ["2,arm, left,5", "2,arm, left,", "2,5"] {
        refuses(format!("a,b,c\n{rows}{odd}\n{rows}"), &["row 7", "fields"]);
    }
    refuses(format!("b,c\n{rows}"), &["row 2", "3 fields"]);
    refuses(format!("a,b,c\n2,leg,\"5\n{rows}"), &["row 2", "quote"]);
    refuses("Weight, kg;Height, cm;age\n70,5;170,2;50\n80,1;160,5;40\n", &["read.separator"]);
    refuses("", &["empty"]);
    refuses("a,b\n", &["no rows"]);
}

#[test]
fn a_single_column_keeps_its_empty_cells_and_its_punctuation() {
    let texts =
        ["Platelet count\n150\nNA\n90\n", "site\nleft arm\nright leg\n", "bp\n120/80\n130/90\n"];
    for text in texts {
        assert_eq!(csv(&read(text.replace("NA", "")).table), text);
    }
    refuses("crp\n3,5\n4,5\n", &["read.separator"]);
}

#[test]
fn an_encoding_is_found_from_text_late_in_the_file() {
    let text = format!("age,site\n{}58,Zürich Universitätsspital\n", "71,Bern\n".repeat(20_000));
    let reading = read(encoding_rs::WINDOWS_1252.encode(&text).0);
    assert_eq!(csv(&reading.table), text);
    assert_eq!(count(&reading, ReadRule::Encoding), 1);
}
