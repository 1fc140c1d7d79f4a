//! A column with its missing values found and each distinct text interpreted.

use std::collections::{BTreeSet, HashMap};

use cp_data::{ReadOptions, ReadRule};

use super::{Fault, Kind};
use crate::layout::{Cell, Cells, Form, Literal, Seen};
use crate::notes::Notes;
use crate::spelling::{MissingCodes, Numeral, Token};

/// A column's cells, with a token for each distinct text.
pub struct Tokenised {
    pub cells: Cells,
    /// The meaning of each of the cells' texts.
    tokens: Vec<Token>,
    /// The kind, if a model, an option or the file's value labels settle it.
    pub kind: Option<Kind>,
    /// The entries of `read.missing` that matched a cell.
    pub codes_used: BTreeSet<String>,
}

/// One distinct text of a column.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub text: &'a str,
    pub token: &'a Token,
    pub seen: Seen,
}

impl Entry<'_> {
    pub fn fault(&self, remedy: impl Into<String>) -> Fault {
        Fault { index: self.seen.first, text: self.text.into(), remedy: remedy.into() }
    }
}

impl Tokenised {
    pub fn new(cells: Cells, kind: Option<Kind>, options: &ReadOptions, notes: &mut Notes) -> Self {
        if matches!(cells.literal, Some(Literal::All)) {
            let tokens = vec![Token::Word; cells.texts.len()];
            return Self { cells, tokens, kind: Some(Kind::Labels), codes_used: BTreeSet::new() };
        }
        let codes = MissingCodes::of(&cells.name, options);
        let mut column = Tokenised { cells, tokens: Vec::new(), kind, codes_used: BTreeSet::new() };
        column.blank_coded_numbers(&codes, notes);
        column.apply_value_labels(notes);
        column.interpret_texts(&codes, notes);
        column
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> + Clone {
        let texts = self.cells.texts.iter().zip(&self.tokens);
        texts.map(|((text, &seen), token)| Entry { text, token, seen })
    }

    /// Takes the cells as numbers, given the number that each distinct text stands for.
    pub fn take_values(&mut self, of_texts: &[f64]) -> Vec<f64> {
        let mut values = std::mem::take(&mut self.cells.values);
        if !of_texts.is_empty() {
            let texts = values.iter_mut().zip(&self.cells.forms).filter(|(_, f)| **f == Form::Text);
            texts.for_each(|(value, _)| *value = of_texts[*value as usize]);
        }
        values.shrink_to_fit();
        values
    }

    fn blank_coded_numbers(&mut self, codes: &MissingCodes, notes: &mut Notes) {
        if codes.is_empty() {
            return;
        }
        let Cells { name, values, forms, .. } = &mut self.cells;
        for (value, form) in values.iter_mut().zip(forms).filter(|(_, form)| **form != Form::Text) {
            if let Some(entry) = codes.matching_number(*value) {
                notes.column(name, ReadRule::MissingCode, 1, &value.to_string());
                self.codes_used.insert(entry.into());
                (*value, *form) = (f64::NAN, Form::Number);
            }
        }
    }

    /// Replaces codes by their labels, if all have one or labels are wanted anyway.
    fn apply_value_labels(&mut self, notes: &mut Notes) {
        let cells = &self.cells;
        if cells.value_labels.is_empty() || self.kind.is_some_and(|kind| kind != Kind::Labels) {
            return;
        }
        let key = |code: f64| (code + 0.0).to_bits();
        let labels = cells.value_labels.iter().filter(|(_, label)| !label.trim().is_empty());
        let labels: HashMap<u64, &str> = labels.map(|(code, l)| (key(*code), &**l)).collect();
        let labelled = cells.numbers().filter_map(|code| Some((code, labels.get(&key(code))?)));
        let Some((code, label)) = labelled.clone().next() else { return };
        let (count, example) = (labelled.count(), format!("{code} = {label}"));
        if self.kind.is_none() && count < cells.numbers().count() {
            return notes.column(&cells.name, ReadRule::UnusedValueLabels, count, &example);
        }
        notes.column(&cells.name, ReadRule::ValueLabels, count, &example);

        let mut relabelled =
            Cells { name: cells.name.clone(), literal: cells.literal.clone(), ..Cells::default() };
        for (index, &code) in cells.values.iter().enumerate() {
            let text = cells.text_at(index).map(|(text, _)| text);
            let text = text.or(labels.get(&key(code)).copied());
            relabelled.push(&text.map_or(Cell::Number(code), Cell::text));
        }
        (self.cells, self.kind) = (relabelled, Some(Kind::Labels));
    }

    fn interpret_texts(&mut self, codes: &MissingCodes, notes: &mut Notes) {
        for (text, seen) in &self.cells.texts {
            let mut token = Token::of(text);
            let entry = codes.matching_text(text).or(match token {
                Token::Number(Numeral::Clear { value, .. }) => codes.matching_number(value),
                _ => None,
            });
            if let Some(entry) = entry {
                notes.column(&self.cells.name, ReadRule::MissingCode, seen.count, text);
                self.codes_used.insert(entry.into());
                token = Token::Missing;
            } else if token == Token::Missing && self.cells.is_literal(text) {
                token = Token::Word;
            } else if token == Token::Missing {
                notes.file(ReadRule::Missing, seen.count, text);
            }
            self.tokens.push(token);
        }
    }
}
