//! Models trained elsewhere.

use std::sync::Arc;

use cp_boost::{Ensemble, GivenLevels, ImportError, Imported, ImportedColumn, Node, SplitRule};
use cp_core::internal::excerpt;
use cp_data::text::label_key;
use cp_data::{Domain, Encoder, ReadOptions, Recipe, Schema, Table, Values, Variable};

use super::{ModelCard, SavedModel};
use crate::fitted::{Combination, Member, Predictor, Preparation};
use crate::registry::{FittedModel, IMPORTED};
use crate::{Error, Result};

/// The most columns, which is five times what a data file may have.
const COLUMNS: usize = 100_000;
/// The most memory for levels. A few bytes of CatBoost's file give a column all of them.
const LEVEL_BYTES: usize = 50_000_000;
/// Numbers that usually stand for a missing value, and that no measurement is likely to be.
const MISSING_CODES: [f64; 5] = [-99.0, -999.0, -9_999.0, -99_999.0, -999_999.0];

pub(super) fn read(bytes: &[u8], levels: &GivenLevels) -> Result<SavedModel> {
    let imported = Imported::read(bytes, levels).map_err(|error| match error {
        ImportError::UnknownFormat => Error::ModelFile(
            "give the model.json of a study, a published model's .toml, or what `save_model` writes: LightGBM's .txt, \
             XGBoost's .json or .ubj, or CatBoost's `format=\"json\"`"
                .into(),
        ),
        other => Error::Data(other.into()),
    })?;
    let Imported { library, ensemble, mut columns, event, missing, mut notes } = imported;
    check_size(&columns)?;
    let ensemble = codes_as_levels(ensemble, &mut columns)?;
    let unnamed = "coded 1 in training. The file does not name it; of two labels, it is the one that \
                   sorts last";
    let class = event.as_ref().map_or(unnamed.into(), |event| format!("`{}`", excerpt(event)));
    notes.insert(0, format!("The risk is that of the class {class}."));

    let missing = missing.map_or(Vec::new(), |code| missing_entries(code, &columns));
    let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
    let variable = |ImportedColumn { name, labels, range, .. }| {
        let domain = match labels {
            Some(labels) => Domain::Categorical { levels: labels.to_vec() },
            None => Domain::Numeric { range, whole: false, values: Vec::new() },
        };
        Variable { name, domain }
    };
    let inputs = Schema { variables: columns.into_iter().map(variable).collect() };
    let members = vec![Member {
        preparation: Preparation::encoding(names.clone(), Encoder::verbatim(&inputs)),
        model: FittedModel { kind: IMPORTED.into(), state: Arc::new(ensemble) },
        correction: None,
    }];
    Ok(SavedModel {
        card: ModelCard {
            name: format!("{library} model"),
            event,
            read: ReadOptions { missing, ..ReadOptions::default() },
            inputs,
            recipe: Recipe::new(&[], names),
            notes,
            ..ModelCard::default()
        },
        predictor: Predictor { members, combination: Combination::Single, update: None },
        background: None,
    })
}

/// The model's code for a missing value is one among numbers, and leaves a level of that name alone.
fn missing_entries(code: String, columns: &[ImportedColumn]) -> Vec<String> {
    let (key, mut levels) = (label_key(&code), levels(columns));
    if !levels.any(|level| label_key(level) == key) {
        return vec![code];
    }
    let numeric = columns.iter().filter(|column| column.labels.is_none());
    numeric.map(|column| format!("{}={code}", column.name)).collect()
}

fn levels(columns: &[ImportedColumn]) -> impl Iterator<Item = &String> {
    columns.iter().filter_map(|column| column.labels.as_deref()).flatten()
}

fn check_size(columns: &[ImportedColumn]) -> Result<()> {
    let room = levels(columns)
        .try_fold(LEVEL_BYTES, |room, level| room.checked_sub(size_of::<String>() + level.len()));
    if columns.len() > COLUMNS || room.is_none() {
        return Err(Error::ModelFile(format!(
            "it is over the limit of {COLUMNS} columns or {} MB of levels; train a smaller one",
            LEVEL_BYTES / 1_000_000
        )));
    }
    Ok(())
}

/// Makes the numbers that a category was trained on its levels, so that a form can offer them and
/// any other is counted as unseen. The trees are recoded to match.
fn codes_as_levels(ensemble: Ensemble, columns: &mut [ImportedColumn]) -> Result<Ensemble> {
    let mut trees = ensemble.trees().to_vec();
    // Training that was continued on other rows can leave splits that the list does not cover.
    for split in trees.iter().flat_map(|tree| tree.splits()) {
        let listed = &mut columns[split.feature as usize].codes;
        let is_listed = |code| listed.binary_search(code).is_ok();
        if !matches!(&split.rule, SplitRule::OneOf(codes) if codes.iter().all(is_listed)) {
            listed.clear();
        }
    }
    for node in trees.iter_mut().flat_map(|tree| &mut tree.nodes) {
        if let Node::Split(split) = node
            && let SplitRule::OneOf(codes) = &mut split.rule
            && let listed @ [_, ..] = &columns[split.feature as usize].codes[..]
        {
            codes.iter_mut().for_each(|code| *code = listed.partition_point(|c| c < code) as u32);
        }
    }
    for column in columns.iter_mut().filter(|column| !column.codes.is_empty()) {
        column.labels = Some(column.codes.iter().map(u32::to_string).collect());
    }
    Ok(Ensemble::new(trees, ensemble.base(), ensemble.scale(), ensemble.features())?)
}

impl SavedModel {
    /// The library that trained it, if it was imported: `LightGBM`, `XGBoost` or `CatBoost`.
    pub fn library(&self) -> Option<&str> {
        let is_imported = self.predictor.members.iter().all(|m| &*m.model.kind == IMPORTED);
        self.card.name.strip_suffix(" model").filter(|_| is_imported)
    }

    /// Refuses a cell whose meaning an imported model's file leaves open, unless the `options` that
    /// the patients were read with settle it: a code such as -999 for XGBoost, which no longer saves
    /// its `missing`, and a blank category for CatBoost, which was trained on some label instead.
    pub fn check_patients(&self, table: &Table, options: &ReadOptions) -> Result<()> {
        let library = self.library();
        let lacks_missing = library == Some("XGBoost") && self.card.read.missing.is_empty();
        if !lacks_missing && library != Some("CatBoost") {
            return Ok(());
        }
        // An empty row is a gap in the file, and only keeps the others in line.
        let blanks: Vec<_> = table.columns().iter().map(|column| column.missing()).collect();
        let is_patient = |index: &usize| !blanks.iter().all(|column| column[*index]);
        let inputs = self.card.inputs.conform(table)?;
        for (Variable { name, domain }, column) in
            self.card.inputs.variables.iter().zip(inputs.columns())
        {
            let doubt = match (domain, column.values()) {
                (_, Values::Numeric(numbers))
                    if lacks_missing && !options.numeric.contains(name) =>
                {
                    numbers.iter().position(|x| MISSING_CODES.contains(x)).map(|index| {
                        let code = numbers[index];
                        let remedy = format!(
                            "XGBoost's file does not say whether that meant missing; use \
                             `read.missing = [\"{code}\"]` if it was trained with `missing={code}`, \
                             and otherwise `read.numeric = {}`", serde_json::json!([name])
                        );
                        (index, code.to_string(), remedy)
                    })
                }
                (Domain::Categorical { levels }, _)
                    if !lacks_missing && !levels.iter().any(String::is_empty) =>
                {
                    let remedy = "CatBoost takes no missing category; write the label that stood \
                                  for one in training, such as `nan` or `Unknown`";
                    let blank = column.missing();
                    let index = (0..blank.len()).filter(|&index| blank[index]).find(is_patient);
                    index.map(|index| (index, "a blank".into(), remedy.into()))
                }
                _ => None,
            };
            if let Some((index, value, remedy)) = doubt {
                let (row, column) = (table.row_numbers()[index], name.clone());
                return Err(cp_data::Error::Value { row, column, value, remedy }.into());
            }
        }
        Ok(())
    }
}
