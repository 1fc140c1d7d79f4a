//! Data frames, which must read as their files do.

use cp_data::{Column, ReadOptions, Table};
use cp_io::Source;

fn frame(crp: &str) -> Table {
    Table::new(vec![
        Column::numeric("age", vec![71.0, f64::NAN, 64.5, 80.0]),
        Column::categorical("crp", [Some("3.5"), Some(crp), Some("n/a"), Some("12.25")]),
        Column::categorical("smoker", [Some("yes"), Some("Yes"), None, Some("yes ")]),
    ])
    .unwrap()
}

#[test]
fn a_frame_is_typed_and_numbered_as_its_file_is() {
    let file = crate::read("age,crp,smoker\n71,3.5,yes\n,<0.6,Yes\n64.5,n/a,\n80,12.25,yes \n");
    let frame = frame("<0.6");
    let read = cp_io::read(Source::Frame("ward".as_ref(), &frame), &ReadOptions::default());
    let [read, file] = [read.unwrap(), file]
        .map(|it| format!("{:?}", (it.table.columns(), it.table.row_numbers(), &it.notes)));
    assert_eq!(read, file);
}

#[test]
fn a_fault_names_the_frame_and_the_cell() {
    let frame = frame("haemolysed");
    let read = cp_io::read(Source::Frame("ward".as_ref(), &frame), &ReadOptions::default());
    assert!(read.unwrap_err().to_string().starts_with("ward: row 3, column `crp`"));
}
