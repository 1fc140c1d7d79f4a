//! Pieces of a formula that know where they stand.

use cp_core::internal::excerpt;

use crate::{Error, Result};

/// The deepest that brackets may nest, which bounds the parser's recursion.
const DEEPEST: usize = 32;

/// A part of a formula, without the space around it.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    /// The number of its first character in the whole formula, from 1.
    pub position: usize,
}

impl<'a> Piece<'a> {
    /// A whole formula, once its brackets and quotes are seen to be closed.
    pub fn whole(text: &'a str) -> Result<Piece<'a>> {
        let whole = Piece { text, position: 1 }.part(0, text.len());
        whole.outside().map(|_| whole)
    }

    pub fn fault(&self, problem: impl Into<String>) -> Error {
        Error::Term {
            position: self.position,
            written: excerpt(self.text),
            problem: problem.into(),
        }
    }

    /// The parts between the `separator`s that are outside all brackets and quotes.
    pub fn split(&self, separator: &str) -> Vec<Piece<'a>> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for at in self.outside().unwrap_or_default() {
            if at >= start && self.text[at..].starts_with(separator) {
                parts.push(self.part(start, at));
                start = at + separator.len();
            }
        }
        parts.push(self.part(start, self.text.len()));
        parts
    }

    pub fn has(&self, operator: &str) -> bool {
        self.split(operator).len() > 1
    }

    /// The `name` and the inside of `name(inside)`. A bare bracket has an empty name.
    pub fn call(&self) -> Option<(&'a str, Piece<'a>)> {
        let open = *self.outside().ok()?.last()?;
        let name = self.text[..open].trim_end();
        let is_name = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
        (is_name && self.text[open..].starts_with(['(', '[']))
            .then(|| (name, self.part(open + 1, self.text.len() - 1)))
    }

    fn part(&self, from: usize, to: usize) -> Piece<'a> {
        let text = self.text[from..to].trim_start();
        let position = self.position + self.text[..to - text.len()].chars().count();
        Piece { text: text.trim_end(), position }
    }

    /// Where the characters are that no bracket or quote encloses, with each opening one.
    fn outside(&self) -> Result<Vec<usize>> {
        let from = |at: usize| self.part(at, self.text.len());
        let (mut outside, mut open) = (Vec::new(), Vec::<(usize, char)>::new());
        for (at, c) in self.text.char_indices() {
            outside.extend(open.is_empty().then_some(at));
            match (open.last(), c) {
                (Some(&(_, closer)), _) if c == closer => drop(open.pop()),
                (Some((_, '`' | '\'' | '"')), _) => {}
                (_, '(' | '[') if open.len() == DEEPEST => {
                    return Err(from(at).fault("it nests too deep; derive a column first"));
                }
                (_, '(') => open.push((at, ')')),
                (_, '[') => open.push((at, ']')),
                (_, '`' | '\'' | '"') => open.push((at, c)),
                (_, ')' | ']') => {
                    return Err(from(at).fault("nothing opens this bracket; remove it"));
                }
                _ => {}
            }
        }
        match open.last() {
            Some(&(at, closer)) => {
                Err(from(at).fault(format!("it is never closed; add a {closer}")))
            }
            None => Ok(outside),
        }
    }
}
