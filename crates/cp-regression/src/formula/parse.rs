//! The operators of a model formula. From the loosest: `+`, `*`, `%ia%`, `:` and `^`.

use cp_data::Formula;

use super::text::Piece;
use super::{Atom, Expansion, ModelFormula, Product};
use crate::Result;

const MOST_CHARACTERS: usize = 10_000;
const MOST_PRODUCTS: usize = 500;
/// What makes brackets hold arithmetic or a condition, rather than a group of terms.
const ARITHMETIC: [&str; 10] = ["<", ">", "=", "/", "-", " in ", " is ", " and ", " or ", "not "];

pub(super) fn parse(text: &str) -> Result<ModelFormula> {
    let length = text.chars().count();
    cp_core::Error::check_range("the length of a formula", length, 0..=MOST_CHARACTERS)?;
    let whole = Piece::whole(text)?;
    let (outcome, terms) = match whole.split("~")[..] {
        [left, right] if !left.text.is_empty() => {
            let name = left.text.parse().ok().and_then(|f: Formula| f.as_column().map(Into::into));
            (
                Some(name.ok_or_else(|| left.fault("only the outcome's column goes before ~"))?),
                right,
            )
        }
        [_, right] => (None, right),
        _ => (None, whole),
    };
    let mut parser = Parser::default();
    let mut products = parser.sum(terms)?;
    products.sort_by_key(|product| product.atoms.len());
    let formula = ModelFormula { text: text.into(), outcome, atoms: parser.atoms, products };
    check_products(&formula).map(|()| formula)
}

#[derive(Default)]
struct Parser {
    atoms: Vec<Atom>,
}

impl Parser {
    fn sum(&mut self, piece: Piece) -> Result<Vec<Product>> {
        let mut products = Vec::new();
        for term in piece.split("+") {
            products = union(products, self.crossing(term)?, term)?;
        }
        Ok(products)
    }

    fn crossing(&mut self, piece: Piece) -> Result<Vec<Product>> {
        let mut products = Vec::new();
        for part in piece.split("*") {
            products = crossed(products, self.interaction(part)?, piece)?;
        }
        Ok(products)
    }

    fn interaction(&mut self, piece: Piece) -> Result<Vec<Product>> {
        let restricted = piece.has("%ia%");
        let mut products = vec![Product { atoms: Vec::new(), restricted }];
        for part in piece.split("%ia%").iter().flat_map(|part| part.split(":")) {
            products = multiplied(&products, &self.group(part)?, piece)?;
        }
        Ok(products)
    }

    /// An atom, `(a + b)`, or `(a + b + c)^2` for all products of up to two.
    fn group(&mut self, piece: Piece) -> Result<Vec<Product>> {
        let parts = piece.split("^");
        match (parts[0].call(), &parts[1..]) {
            (Some(("", inside)), []) if !ARITHMETIC.iter().any(|sign| inside.has(sign)) => {
                self.sum(inside)
            }
            (Some(("", inside)), [power]) if inside.has("+") => {
                let order = power.text.parse().ok().filter(|order| (2..=4).contains(order));
                let order: usize = order.ok_or_else(|| power.fault("write 2, 3 or 4"))?;
                let terms = self.sum(inside)?;
                (1..order).try_fold(terms.clone(), |all, _| crossed(all, terms.clone(), piece))
            }
            _ => {
                let atom = Atom::parse(piece)?;
                let known = self.atoms.iter().position(|other| other.is_same(&atom));
                let position = known.unwrap_or(self.atoms.len());
                self.atoms.extend(known.is_none().then_some(atom));
                Ok(vec![Product { atoms: vec![position], restricted: false }])
            }
        }
    }
}

fn union(mut all: Vec<Product>, more: Vec<Product>, piece: Piece) -> Result<Vec<Product>> {
    for product in more {
        if !all.iter().any(|known| known.atoms == product.atoms) {
            all.push(product);
        }
        if all.len() > MOST_PRODUCTS {
            return Err(piece.fault(format!("it makes over {MOST_PRODUCTS} terms; write fewer")));
        }
    }
    Ok(all)
}

/// `left:right`.
fn multiplied(left: &[Product], right: &[Product], piece: Piece) -> Result<Vec<Product>> {
    let times = |a: &Product, b: &Product| {
        let mut atoms = [&a.atoms[..], &b.atoms].concat();
        atoms.sort_unstable();
        atoms.dedup();
        Product { atoms, restricted: a.restricted || b.restricted }
    };
    let products = left.iter().flat_map(|a| right.iter().map(move |b| times(a, b)));
    union(Vec::new(), products.collect(), piece)
}

/// `left + right + left:right`.
fn crossed(left: Vec<Product>, right: Vec<Product>, piece: Piece) -> Result<Vec<Product>> {
    let products = multiplied(&left, &right, piece)?;
    union(left, [right, products].concat(), piece)
}

fn check_products(formula: &ModelFormula) -> Result<()> {
    let multiplied = formula.products.iter().filter(|product| product.atoms.len() > 1);
    let mut atoms = multiplied.flat_map(|product| &product.atoms).map(|&a| &formula.atoms[a]);
    match atoms.find(|atom| atom.expansion == Expansion::Offset) {
        Some(offset) => Err(offset.fault("an offset cannot interact; add it with +")),
        None => Ok(()),
    }
}
