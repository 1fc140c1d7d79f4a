//! Reading by a schema, and writing.

use cp_data::{Column, Schema, Values};
use cp_io::{Error, Gaps, read_as, read_as_keeping, read_record};
use proptest::prelude::*;

use super::formats::workbook;
use super::hostile::seeded;
use super::*;

fn schema() -> Schema {
    Schema::of(&read("crp,smoker,diagnosis\n3.5,yes,V57\n12,no,414\n7,no,V58\n").table)
}

fn patients(text: &str) -> Result<Reading> {
    read_as(file(text), &ReadOptions::default(), &schema(), Gaps::Keep)
}

#[test]
fn a_row_reads_the_same_alone_among_others_and_as_a_record() {
    let names = ["Diagnosis", "smoker", "crp"];
    let rows = [["414.0", "YES", "<0,6"], ["250", "?", "n/a"], ["v57", "no ", "1 200,5"]];
    let lines =
        |rows: &[[&str; 3]]| rows.iter().fold(names.join(";"), |t, r| t + "\n" + &r.join(";"));
    let together = patients(&lines(&rows)).unwrap().table;
    assert_eq!(csv(&together), "diagnosis,smoker,crp\n414,yes,0.6\n250,,\nV57,no,1200.5\n");
    for (index, row) in rows.into_iter().enumerate() {
        let alone = patients(&lines(&[row])).unwrap().table;
        let record = read_record(names.into_iter().zip(row), &ReadOptions::default(), &schema());
        assert_eq!(csv(&alone), csv(&together.take(&[index]).unwrap()));
        assert_eq!(contents(&alone), contents(&record.unwrap().table));
    }
}

#[test]
fn only_the_columns_of_the_model_can_be_at_fault() {
    let text = "crp,smoker,diagnosis,seen\n3.5,yes,414,01/02/2024\n";
    assert_eq!(csv(&patients(text).unwrap().table), text);
    assert_refused(patients(&text.replace("3.5", "high")), &["row 2, column `crp`", "`high`"]);
    assert_refused(patients("crp,smokes,diagnosis\n1,no,2\n"), &["no column `smoker`", "`smokes`"]);
}

#[test]
fn kept_gaps_leave_each_patient_in_their_row() {
    let (header, patient) = ("crp,smoker,diagnosis\n", "3.5,yes,414\n");
    for (gap, is_kept_at_the_end) in [(",,\n", true), (header, true), ("\n", false), (" \n", false)]
    {
        let text = [header, gap, patient, gap, patient, gap].concat();
        let kept = patients(&text).unwrap();
        let rows = ["NA,NA,NA\n", patient].repeat(3);
        let expected = &rows[..4 + usize::from(is_kept_at_the_end)];
        assert_eq!(csv(&kept.table), format!("{header}{}", expected.concat()), "{gap}");
        assert_eq!(kept.notes, []);

        let dropped = read_as(file(&text), &ReadOptions::default(), &schema(), Gaps::Drop);
        assert_eq!(dropped.unwrap().table.row_numbers(), [3, 5]);
    }
    let sheet = workbook(&[("A", "crp|smoker|diagnosis\n\n3.5|yes|414")], "");
    let reading = read_as(file(sheet), &ReadOptions::default(), &schema(), Gaps::Keep);
    assert_eq!(reading.unwrap().table.row_numbers(), [2, 3]);
}

#[test]
fn a_code_keeps_its_level_when_it_comes_alone() {
    let codes = ["250", "250.0", "250.00", "250.1", "250.10", "36.1", "36.10"];
    let training =
        read_with(format!("x\n{}", codes.join("\n")), |o| o.categorical = vec!["x".into()]);
    let schema = Schema::of(&training.unwrap().table);
    for code in codes {
        let alone = read_record([("x", code)], &ReadOptions::default(), &schema).unwrap();
        assert_eq!(csv(&alone.table), format!("x\n{code}\n"));
    }
}

fn labels<'a>(reading: &'a Reading, name: &str) -> Vec<Option<&'a str>> {
    reading.table.column(name).unwrap().categories().unwrap().labels().collect()
}

#[test]
fn a_cell_that_is_exactly_a_level_is_that_level() {
    let levels = ["NA", "None", "n/a", "?", ".", "a", " a", "A", "b ", "1.500", "1.5", "'=x"];
    let schema = Schema::of(&Table::new(vec![Column::categorical("g", levels.map(Some))]).unwrap());
    let cells = [&levels[..], &["a", "NULL", "", "b"]].concat();
    let expected = [&levels.map(Some)[..], &[Some("a"), None, None, Some("b ")]].concat();
    let text = format!("n|G\n1|{}\n", cells.join("\n1|"));
    let options = ReadOptions::default();
    for bytes in [text.clone().into_bytes(), text.replace('|', ",").into_bytes()] {
        let reading = read_as(file(bytes), &options, &schema, Gaps::Keep).unwrap();
        assert_eq!(labels(&reading, "g"), expected);
    }
    for (cell, level) in cells.into_iter().zip(expected) {
        assert_eq!(labels(&read_record([("g", cell)], &options, &schema).unwrap(), "g"), [level]);
    }
    let blank = Schema::of(&Table::new(vec![Column::categorical("g", [Some("")])]).unwrap());
    assert_eq!(labels(&read_record([("g", "")], &options, &blank).unwrap(), "g"), [Some("")]);
    let declared = ReadOptions { missing: vec!["NA".into()], ..options };
    assert_eq!(labels(&read_record([("g", "NA")], &declared, &schema).unwrap(), "g"), [None]);
}

#[test]
fn true_and_false_are_numbers_where_the_model_expects_one() {
    let reading = patients("crp,smoker,diagnosis\nTrue,no,414\nFALSE,no,414\n").unwrap();
    assert_eq!(reading.table.column("crp").unwrap().numbers().unwrap(), [1.0, 0.0]);
}

#[test]
fn yes_and_no_serve_a_flag_but_no_measurement() {
    let flags = Schema::of(&read(format!("smoker\n{}", "0\n1\n".repeat(30))).table);
    let reading = read_as(file("smoker\nYes\nno\n1\n"), &Default::default(), &flags, Gaps::Keep);
    assert_eq!(csv(&reading.unwrap().table), "smoker\n1\n0\n1\n");
    assert_refused(patients("crp,smoker,diagnosis\nno,no,414\n"), &["`no`", "a number"]);
}

#[test]
fn an_id_is_kept_as_it_was_written() {
    let ids = ["007", "7", "7.0", "1.500", "1e3", "12345678901234567890", "ab", "AB", "NA", "999"];
    let text =
        format!("crp,smoker,diagnosis,id\n{}", ids.map(|id| format!("1,no,2,{id}\n")).concat());
    let options = ReadOptions { missing: vec!["999".into()], ..ReadOptions::default() };
    let keeping = |name| read_as_keeping(file(&text), &options, &schema(), Gaps::Keep, &[name]);
    let reading = keeping("id").unwrap();
    assert_eq!((labels(&reading, "id"), &reading.notes[..]), (ids.map(Some).into(), &[][..]));
    assert_refused(keeping("ids"), &["no column `ids`"]);
}

#[test]
fn a_row_of_dashes_gets_no_risk_and_shifts_none() {
    assert_refused(patients("crp,smoker,diagnosis\n-,-,-\n1,no,2\n"), &["skip_rows = [2]"]);
}

#[test]
fn a_field_is_refused_by_name_with_no_talk_of_flags() {
    let schema = Schema::of(&read("crp,seen\n3.5,2024-01-31\n").table);
    let options = ReadOptions { numeric: vec!["crp".into()], ..ReadOptions::default() };
    for name in ["crp", "seen"] {
        for text in ["high", "1,234", "5 mg", "1e999", "01/02/2024", "2024-02-30"] {
            let fields =
                ["crp", "seen"].map(|other| (other, if other == name { text } else { "" }));
            let error = read_record(fields, &options, &schema).unwrap_err();
            assert!(!error.to_string().contains("--"), "{error}");
            assert!(matches!(error, Error::Field { column, .. } if column == name), "{text}");
        }
    }
}

#[test]
fn text_is_never_written_as_a_formula() {
    let labels = ["=1+1", "@x", "+cmd", "-2+3", "-2", "<=20", "a;=b", "NA"];
    let table = Table::new(vec![Column::categorical("=x", labels.map(Some))]).unwrap();
    assert_eq!(csv(&table), "'=x\n'=1+1\n'@x\n'+cmd\n'-2+3\n-2\n<=20\n\"a;=b\"\n'NA\n");

    let labels = ["−0.35 (−0.50 to −0.20)", "-1 (-A1)", "＝1", "－1+A1"];
    let table = Table::new(vec![Column::categorical("x", labels.map(Some))]).unwrap();
    assert_eq!(csv(&table), "x\n−0.35 (−0.50 to −0.20)\n'-1 (-A1)\n'＝1\n'－1+A1\n");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_written_table_reads_back_exactly(rows in prop::collection::vec(
        (
            prop::option::of(prop::num::f64::NORMAL | prop::num::f64::ZERO | prop::num::f64::NEGATIVE | prop::num::f64::POSITIVE),
            prop::option::of(-900_000..900_000),
            prop::option::of("[-+=@'<?a\"é]([-+ ,;'a\"é2]{0,4}[a2])?|NA|-[1-9]|0?[0-9]"),
            prop::option::of(-2_000_000_000..2_000_000_000),
        ),
        1..12,
    )) {
        let scaled = |x: Option<i32>, unit: f64| x.map_or(f64::NAN, |x| f64::from(x) / unit);
        let labels = rows.iter().map(|row| Some(row.2.as_ref()?.replace(' ', "a a")));
        let table = Table::new(vec![
            Column::numeric("any, \"number\"", rows.iter().map(|r| r.0.unwrap_or(f64::NAN)).collect()),
            Column::numeric("-thousandths", rows.iter().map(|r| scaled(r.1, 1000.0)).collect()),
            Column::categorical("label", labels),
            Column::new("date", Values::Date(rows.iter().map(|r| scaled(r.3, 86_400.0)).collect())),
        ]).unwrap();
        let back = read_as(file(csv(&table)), &ReadOptions::default(), &Schema::of(&table), Gaps::Drop);
        prop_assert_eq!(contents(&back.unwrap().table), contents(&table));
    }
}
