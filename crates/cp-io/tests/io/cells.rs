//! The rules for the cells of one column.

use super::*;

/// A file with a column `x` of these cells, given between bars.
fn column(cells: &str) -> String {
    let rows = cells.split('|').enumerate().map(|(row, cell)| format!("{row}\t{cell}\n"));
    format!("n\tx\n{}", rows.collect::<String>())
}

/// The kind of `x` and its values between bars.
fn shown(reading: &Reading) -> String {
    let x = reading.table.select(["x"]).unwrap();
    let text = csv(&x);
    format!("{} {}", x.columns()[0].kind(), text.lines().skip(1).collect::<Vec<_>>().join("|"))
}

#[test]
fn what_is_interpreted_is_counted() {
    use ReadRule::*;
    let cases = [
        ("1|NA|n/a|?|.|#DIV/0!|#N/A|-||2", "numeric 1|NA|NA|NA|NA|NA|NA|NA|NA|2", Missing, 7),
        ("-|+|None|Na|NA", "categorical '-|'+|None|Na|NA", Missing, 1),
        ("3,5|1,015|−2,25|7", "numeric 3.5|1.015|-2.25|7", DecimalComma, 3),
        ("1,234.5|1,500|1,50,000|12", "numeric 1234.5|1500|150000|12", Thousands, 3),
        ("1.234,5|1.500|2 000|1'000", "numeric 1234.5|1500|2000|1000", Thousands, 4),
        ("<0.600|3.5|> 1000|≤0.1|2.25", "numeric 0.6|3.5|1000|0.1|2.25", Limit, 3),
        ("<=20|20-50|>50", "categorical <=20|20-50|>50", Limit, 0),
        ("0|1|2|>2", "categorical 0|1|2|>2", NumbersAsLabels, 3),
        ("1|2|3a|1.0", "categorical 1|2|3a|1", NumbersAsLabels, 3),
        ("414|250.8|V57|038|E878|38", "categorical 414|250.8|V57|038|E878|38", NumbersAsLabels, 4),
        (
            "250.1|250.10|V57|V57|250.00|250",
            "categorical 250.1|250.10|V57|V57|250.00|250",
            Spelling,
            0,
        ),
        ("428.0|428|V57|V57|0.5|0.50", "categorical 428|428|V57|V57|0.5|0.5", Spelling, 0),
        ("71 years|90+ years|<1 year|1 year", "numeric 71|90|1|1", Unit, 4),
        ("71 years|90+ years|<1 year|85 years and over", "numeric 71|90|1|85", Limit, 3),
        ("1 yr|2 Yrs.|3y|004Y|5岁|6 years old|7", "numeric 1|2|3|4|5|6|7", Unit, 6),
        ("71|58|90+", "numeric 71|58|90", Limit, 1),
        ("0|0.5|1+|2+|3+", "categorical 0|0.5|1+|2+|3+", Limit, 0),
        ("00 years|60-64 years|85+ years", "categorical 00 years|60-64 years|85+ years", Unit, 0),
        ("<65 years|65+ years", "categorical <65 years|65+ years", Unit, 0),
        ("<1 year|1 year|>1 year", "categorical <1 year|1 year|>1 year", Unit, 0),
        ("0|True|1|FALSE|true", "numeric 0|1|1|0|1", TrueOrFalse, 3),
        ("True|False", "categorical True|False", TrueOrFalse, 0),
        ("007|12|１３|1e3", "numeric 7|12|13|1000", LeadingZeros, 1),
        ("yes|YES| yes |No|Yes.", "categorical yes|yes|yes|No|yes", Spelling, 2),
        ("AA|Aa|aa", "categorical AA|Aa|aa", Spelling, 0),
        ("31/01/2024|01/02/2024", "date 2024-01-31|2024-02-01", DayFirst, 2),
        ("1/31/2024|1/2/2024 1:30 PM", "date 2024-01-31|2024-01-02 13:30:00", MonthFirst, 2),
        ("1.2.2024|2-Feb-24|Feb 3, 2024", "date 2024-02-01|2024-02-02|2024-02-03", ShortYear, 1),
        ("04FEB2024|2024-02-05T08:00:00Z|-", "date 2024-02-04|2024-02-05 08:00:00|NA", Missing, 1),
    ];
    for (cells, expected, rule, times) in cases {
        let reading = read(column(cells));
        assert_eq!((&*shown(&reading), count(&reading, rule)), (expected, times), "{cells}");
    }
}

#[test]
fn a_publishable_note_quotes_no_value_of_a_patient() {
    let columns = [
        "4711,5|3",
        "4,711.5|3",
        "<4711|3.5|8.5",
        "4711 years|3 years",
        "04711|3",
        "31/01/4711",
        "01/31/4711",
        "1|2|4711x",
        "A4711x|a4711x|a4711x",
        "3.5|8.5|4711?x",
    ];
    for cells in columns {
        let reading = cp_io::read_tolerating(file(column(cells)), &Default::default(), |_| true);
        let notes = reading.unwrap().notes;
        assert!(!notes.is_empty(), "{cells}");
        for note in notes.iter().map(cp_data::Note::publishable) {
            let text = format!("{note} {note:?}");
            assert!(!text.contains("711") && !text.contains("``"), "{text}");
        }
    }
    let kept = read(column("71 years|n/a")).notes;
    let kept: Vec<String> = kept.iter().map(|note| note.publishable().to_string()).collect();
    let unit = "column `x`: 1 cell read without the unit `years`";
    assert_eq!(kept, ["1 cell (`n/a`) read as missing", unit]);
}

#[test]
fn identifiers_too_long_for_a_number_stay_distinct() {
    let ids = "12345678901234567|12345678901234568|5";
    assert_eq!(shown(&read(column(ids))), format!("categorical {ids}"));
}

#[test]
fn a_stray_cell_among_measurements_is_refused_by_row_and_value() {
    for stray in ["haemolysed", "ca. 5", "5..2", "O.5", "(3)", "3-", "inf", "2024-01-31", "4 mg"] {
        let text = column(&format!("3.5|12.25|{stray}|7.1|80"));
        refuses(&text, &["row 4, column `x`", &format!("`{stray}`"), "read.categorical"]);

        let tolerated = cp_io::read_tolerating(file(&text), &Default::default(), |n| n == "x");
        assert_eq!(count(&tolerated.unwrap(), ReadRule::Unreadable), 1);
    }
}

#[test]
fn what_is_ambiguous_names_the_option_that_resolves_it() {
    type Set = fn(&mut ReadOptions);
    let numeric: Set = |o| o.numeric = vec!["x".into()];
    let cases: [(&str, &str, Set, &str); 7] = [
        ("1,234|5,678", "read.decimal", |o| o.decimal = "point".parse().ok(), "numeric 1234|5678"),
        ("1.015|1,02", "read.decimal", |o| o.decimal = "point".parse().ok(), "numeric 1.015|1.02"),
        ("1.1|1,234", "read.decimal", |o| o.decimal = "comma".parse().ok(), "numeric 1.1|1.234"),
        (
            "01/02/2024",
            "read.date_order",
            |o| o.date_order = "day-first".parse().ok(),
            "date 2024-02-01",
        ),
        ("3.5 mg/L|12 mg/L", "read.numeric", numeric, "numeric 3.5|12"),
        (
            "3.5|nd|99",
            "read.missing",
            |o| o.missing = vec!["ND".into(), "x=99".into()],
            "numeric 3.5|NA|NA",
        ),
        (
            "3.5|nd|9",
            "read.categorical",
            |o| o.categorical = vec!["x".into()],
            "categorical 3.5|nd|9",
        ),
    ];
    for (cells, option, set, expected) in cases {
        refuses(column(cells), &["column `x`", option]);
        assert_eq!(shown(&read_with(column(cells), set).unwrap()), expected);
    }
    assert_refused(read_with(column("3.5 mg/L|1.2 g/L"), numeric), &["row 3", "one unit"]);
    refuses(column("71 years|58 years|8 months"), &["row 4", "one unit"]);
    assert_refused(read_with(column("71 years|8 months"), numeric), &["row 3", "one unit"]);
    refuses(column("71|58|8 months"), &["row 4", "`8 months`"]);
    assert_eq!(shown(&read_with(column("True|false"), numeric).unwrap()), "numeric 1|0");
    assert_eq!(shown(&read_with(column("1 month|14 months"), numeric).unwrap()), "numeric 1|14");
    refuses(column("31/01/2024|01/31/2024"), &["row 3", "one order"]);
    refuses(column("2024-01-31|2024-02-01|2024-02-30"), &["row 4", "dates"]);
}

#[test]
fn a_missing_code_can_be_limited_to_one_column_and_a_mistyped_one_is_noted() {
    let reading =
        read_with("a,b\n999,999\n1,2\n", |o| o.missing = vec!["a=999".into(), "c=2".into()]);
    let reading = reading.unwrap();
    assert_eq!(csv(&reading.table), "a,b\n,999\n1,2\n");
    assert_eq!(count(&reading, ReadRule::UnusedMissingCode), 1);
    let unknown = read_with("stage,b\n1,2\n", |o| o.categorical = vec!["stag".into()]);
    assert_refused(unknown, &["did you mean `stage`"]);
}
