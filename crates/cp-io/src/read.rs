//! The ways to read patients.

use std::collections::HashSet;

use cp_core::internal::did_you_mean;
use cp_data::{Domain, ReadOptions, ReadRule, Schema, Variable};

use crate::layout::{Cell, Cells, Fields, Gaps, Grid, Literals, Settings, name_key};
use crate::typing::{self, Kind, Reading, Request};
use crate::{AsSource, Error, Result, Source, formats};

/// Reads a file, telling its format from its content and each column's kind from its cells.
pub fn read(source: impl AsSource, options: &ReadOptions) -> Result<Reading> {
    read_tolerating(source, options, |_| false)
}

/// Like [`read`], but a faulty column whose name is `unused` is no error: it is kept as labels,
/// with its fault in a [`ReadRule::Unreadable`] note.
pub fn read_tolerating(
    source: impl AsSource,
    options: &ReadOptions,
    unused: impl Fn(&str) -> bool,
) -> Result<Reading> {
    let settings = Settings { options, gaps: Gaps::Drop, literals: Literals::default() };
    in_source(source.as_source(), &settings, |grid| {
        for name in options.categorical.iter().chain(&options.numeric) {
            grid.position(name)?;
        }
        if let Some(name) = options.numeric.iter().find(|name| options.categorical.contains(name)) {
            let expected = "a column that is not also in `read.categorical`";
            cp_data::Error::check_setting("read.numeric", name, false, expected)?;
        }
        let request = |name: &str| Request { kind: None, tolerated: unused(name), is_flag: false };
        typing::table(grid, options, request)
    })
}

/// Reads new patients for a model. Its variables are typed by the `schema`, so a row reads the same
/// alone as among others, and are [conformed](Schema::conform) to it. Their names may differ in
/// case, or by a space for an underscore. The file's other columns are kept, and their faults
/// tolerated.
///
/// A cell that is exactly one of its variable's levels is that level, even if it is `NA`, is
/// empty or has spaces around it. Only `options.missing` comes first.
pub fn read_as(
    source: impl AsSource,
    options: &ReadOptions,
    schema: &Schema,
    gaps: Gaps,
) -> Result<Reading> {
    read_as_keeping(source, options, schema, gaps, &[])
}

/// Like [`read_as`], but the columns named `verbatim`, such as a patient's id, are labels exactly
/// as they were written. They must be in the file. The schema's own variables are not affected.
pub fn read_as_keeping(
    source: impl AsSource,
    options: &ReadOptions,
    schema: &Schema,
    gaps: Gaps,
    verbatim: &[&str],
) -> Result<Reading> {
    // So that a word among a variable's numeric codes is not taken for a description of the column.
    let labels = schema.variables.iter().filter(|v| matches!(v.domain, Domain::Categorical { .. }));
    let mut options = options.clone();
    options.categorical.extend(labels.map(|variable| variable.name.clone()));
    let settings = Settings { options: &options, gaps, literals: Literals::new(schema, verbatim) };
    in_source(source.as_source(), &settings, |grid| {
        verbatim.iter().try_for_each(|name| grid.position(name).map(drop))?;
        type_by_schema(grid, &options, schema)
    })
}

/// Reads one patient from the names and texts of a form's fields, as [`read_as`] reads a row.
///
/// A field that cannot be used is an [`Error::Field`], and so is a word that `options.numeric`
/// would have made missing in a file.
pub fn read_record(
    fields: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    options: &ReadOptions,
    schema: &Schema,
) -> Result<Reading> {
    let (names, texts): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    let mut grid = Grid::named(names.iter().map(AsRef::as_ref), &Literals::new(schema, &[]))?;
    let cells: Vec<Cell> = texts.iter().map(|text| Cell::text(text.as_ref())).collect();
    grid.extend(&[(1, Fields::Cells(&cells))])?;
    grid.settle_names();
    grid.is_form = true;
    let options = ReadOptions { numeric: Vec::new(), ..options.clone() };
    type_by_schema(grid, &options, schema).map_err(|error| match error {
        Error::Data(cp_data::Error::Value { column, value, remedy, .. }) => {
            Error::Field { column, value, remedy }
        }
        other => other,
    })
}

fn in_source(
    source: Source,
    settings: &Settings,
    type_columns: impl FnOnce(Grid) -> Result<Reading>,
) -> Result<Reading> {
    formats::read(source, settings)
        .and_then(|mut grid| {
            grid.settle_names();
            let notes = grid.notes.clone().into_vec();
            type_columns(grid).map_err(|fault| Error::naming_encoding(&notes, fault))
        })
        .map_err(|fault| Error::File { path: source.name().into(), fault: Box::new(fault) })
}

fn type_by_schema(mut grid: Grid, options: &ReadOptions, schema: &Schema) -> Result<Reading> {
    let kind = |domain: &Domain| match domain {
        Domain::Numeric { .. } => Kind::Numbers,
        Domain::Date => Kind::Dates,
        Domain::Categorical { .. } => Kind::Labels,
    };
    let kinds: indexmap::IndexMap<&str, Kind> =
        schema.variables.iter().map(|v| (v.name.as_str(), kind(&v.domain))).collect();

    let is_flag = |v: &&Variable| matches!(&v.domain, Domain::Numeric { values, .. } if *values == [0.0, 1.0]);
    let flags: HashSet<&str> = schema.variables.iter().filter(is_flag).map(|v| &*v.name).collect();

    // A variable that is absent takes the one spare column whose name differs only in spelling.
    let keys: Vec<String> = grid.names().map(name_key).collect();
    let present: HashSet<String> = grid.names().map(String::from).collect();
    for &name in kinds.keys().filter(|&&name| !present.contains(name)) {
        let key = name_key(name);
        let spare = |(cells, other): &(&mut Cells, &String)| {
            **other == key && !kinds.contains_key(cells.name.as_str())
        };
        match &mut grid.columns.iter_mut().zip(&keys).filter(spare).collect::<Vec<_>>()[..] {
            [(cells, _)] => cells.name = name.into(),
            _ => {
                let hint = did_you_mean(name, grid.names().filter(|n| !kinds.contains_key(n)));
                return Err(cp_data::Error::UnknownColumn { name: name.into(), hint }.into());
            }
        }
    }

    let Reading { table, mut notes } = typing::table(grid, options, |name| {
        let kind = kinds.get(name).copied();
        Request { kind, tolerated: kind.is_none(), is_flag: flags.contains(name) }
    })?;
    notes.retain(|note| note.rule != ReadRule::UnusedMissingCode);
    let conformed = schema.conform(&table)?;
    let columns = table.columns().iter().map(|c| conformed.get(c.name()).unwrap_or(c).clone());
    Ok(Reading { table: table.with_columns(columns.collect())?, notes })
}
