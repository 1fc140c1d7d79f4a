//! A model from a paper, typed in as TOML.

use std::collections::BTreeMap;
use std::sync::Arc;

use cp_core::equation::{self, Basis, Equation, Factor, Term};
use cp_core::internal::did_you_mean;
use cp_data::disclosure::OTHER;
use cp_data::{Code, Derivation, Domain, Encoder, Formula, Learner, Recipe, Schema, Variable};
use cp_regression::{LinearPredictor, Regression};
use serde::Deserialize;
use toml::Spanned;

use super::{Label, ModelCard, Presentation, SavedModel};
use crate::fitted::{Combination, Member, Predictor, Preparation};
use crate::registry::FittedModel;
use crate::{Error, Result};

const MOST_BYTES: usize = 1_000_000;

/// A table whose keys know their place in the file.
type Entries<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: Option<String>,
    outcome: Option<String>,
    event: Option<Code>,
    intercept: Option<f64>,
    #[serde(default)]
    coefficients: Entries<f64>,
    /// Columns that the terms use, each from those before it.
    #[serde(default)]
    derived: Entries<String>,
    /// All the labels of a category.
    #[serde(default)]
    levels: Entries<Vec<Code>>,
    /// What a blank counts as.
    #[serde(default)]
    missing: Entries<Code>,
    /// The values that the model was developed on.
    #[serde(default)]
    ranges: Entries<[f64; 2]>,
    #[serde(default)]
    labels: BTreeMap<String, Label>,
}

/// Whether a file that is none of our JSON is meant as such a model. No library's file has these
/// lines.
pub(super) fn is_meant(text: &str) -> bool {
    let mut lines = text.lines().map(|line| line.trim_start().to_lowercase());
    text.len() <= MOST_BYTES && lines.any(|l| l.starts_with("intercept") || l.starts_with("[coef"))
}

pub(super) fn read(text: &str) -> Result<SavedModel> {
    let file: File = toml::from_str(text).map_err(|error| {
        let message = error.message().trim_end();
        let start = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(line_at(text, start) - 1).unwrap_or_default();
        let has_comma = line.rsplit('=').next().is_some_and(|value| value.contains(','));
        let remedy = match message {
            _ if line.contains(['\u{2212}', '\u{2013}', '\u{201c}', '\u{201d}']) => {
                "retype its minus signs and quotes, which are those of print"
            }
            _ if has_comma && !line.contains('[') => "write decimals with a point",
            _ if message.contains("map, expected f64") => "put a term that has a dot in quotes",
            _ if message.contains("unknown field") => "terms go under [coefficients]",
            _ => "write each term in quotes and its coefficient without: \"log(crp)\" = 0.2",
        };
        fault(text, start, format!("{message}; {remedy}"))
    })?;
    Reader { text, file }.model()
}

fn fault(text: &str, byte: usize, problem: impl std::fmt::Display) -> Error {
    Error::ModelFile(format!("line {}: {problem}", line_at(text, byte)))
}

fn line_at(text: &str, byte: usize) -> usize {
    text.bytes().take(byte).filter(|&b| b == b'\n').count() + 1
}

fn in_order<T>(entries: &Entries<T>) -> Vec<(&Spanned<String>, &T)> {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

struct Reader<'a> {
    text: &'a str,
    file: File,
}

impl Reader<'_> {
    fn model(&self) -> Result<SavedModel> {
        let file = &self.file;
        let absent = |what: &str| Error::ModelFile(what.into());
        let intercept = file.intercept.filter(|x| x.is_finite());
        let intercept = intercept
            .ok_or_else(|| absent("write `intercept = ` and a number above [coefficients]"))?;
        if file.coefficients.is_empty() {
            return Err(absent("list the terms under [coefficients], as in `age = 0.07`"));
        }
        let (terms, derived) = (in_order(&file.coefficients), in_order(&file.derived));
        let mut formulas = Vec::new();
        for &(key, coefficient) in &terms {
            self.require(key, coefficient.is_finite(), "the coefficient must be a finite number")?;
            formulas.push(self.formula(key, key.get_ref())?);
        }
        let read: Vec<String> = formulas.iter().flat_map(Formula::columns).cloned().collect();
        let mut derivations = Vec::new();
        for (name, formula) in derived {
            let formula = self.formula(name, formula)?;
            formulas.push(formula.clone());
            derivations.push(Derivation::Formula { name: name.get_ref().clone(), formula });
        }

        let recipe = Recipe::new(&derivations, &read);
        let inputs = self.schema(&recipe.inputs, &formulas)?;
        let recipe = Recipe::new(&[self.fills(&inputs)?, derivations].concat(), &read);
        let variable = |name: &String| {
            let input = inputs.variables.iter().find(|input| input.name == *name);
            input.cloned().map_or_else(|| self.variable(name, &formulas), Ok)
        };
        let variables =
            Schema { variables: recipe.outputs.iter().map(variable).collect::<Result<_>>()? };
        for ((key, _), formula) in terms.iter().zip(&formulas) {
            let is_category =
                |name| variables.variables.iter().any(|v| v.name == name && levels(v).is_some());
            let remedy = "give each level of a category its own term, as in \"sex == 'M'\"";
            self.require(key, !formula.as_column().is_some_and(is_category), remedy)?;
        }

        let coded =
            |v: &Variable| equation::Variable { name: v.name.clone(), labels: levels(v).cloned() };
        let factor = |(key, _): &(&Spanned<String>, _)| Factor {
            expression: key.get_ref().clone(),
            rescaling: None,
            basis: Basis::Line,
        };
        let term = |(factor, &(_, &coefficient))| Term {
            coefficient,
            product: vec![(factor, 0)],
            fixed: true,
        };
        let model = LinearPredictor::new(Equation {
            variables: variables.variables.iter().map(coded).collect(),
            factors: terms.iter().map(factor).collect(),
            intercept,
            terms: terms.iter().enumerate().map(term).collect(),
        })?;
        let member = Member {
            preparation: Preparation::encoding(
                recipe.outputs.clone(),
                Encoder::verbatim(&variables),
            ),
            model: FittedModel { kind: Regression::NAME.into(), state: Arc::new(model) },
            correction: None,
        };
        let predictor =
            Predictor { members: vec![member], combination: Combination::Single, update: None };
        Ok(SavedModel { card: self.card(inputs, recipe), predictor, background: None })
    }

    fn card(&self, inputs: Schema, recipe: Recipe) -> ModelCard {
        let file = &self.file;
        let note = |variable: &Variable| {
            let named = levels(variable)?.strip_suffix(&[OTHER.to_string()])?.join("`, `");
            Some(format!(
                "In `{}`, every label but `{named}` counts as the reference. To have a misspelt \
                 one refused, list them all under [levels].",
                variable.name
            ))
        };
        ModelCard {
            name: file.name.clone().unwrap_or_else(|| "Published model".into()),
            outcome: Some(file.outcome.clone().unwrap_or_else(|| "outcome".into())),
            event: file.event.clone().map(|Code(event)| event),
            published: true,
            presentation: Presentation {
                title: file.name.clone(),
                labels: file.labels.clone(),
                ..Presentation::default()
            },
            notes: inputs.variables.iter().filter_map(note).collect(),
            inputs,
            recipe,
            ..ModelCard::default()
        }
    }

    fn require(
        &self,
        key: &Spanned<String>,
        valid: bool,
        problem: impl std::fmt::Display,
    ) -> Result<()> {
        let refusal =
            || fault(self.text, key.span().start, format!("`{}`: {problem}", key.get_ref()));
        if valid { Ok(()) } else { Err(refusal()) }
    }

    fn formula(&self, key: &Spanned<String>, text: &str) -> Result<Formula> {
        let formula: Formula = text.parse().map_err(|e| fault(self.text, key.span().start, e))?;
        self.require(key, !formula.columns().is_empty(), "it names no column")?;
        Ok(formula)
    }

    /// The raw columns. A misspelt name in another table must not go unnoticed.
    fn schema(&self, names: &[String], formulas: &[Formula]) -> Result<Schema> {
        let File { levels, missing, ranges, .. } = &self.file;
        for key in levels.keys().chain(missing.keys()).chain(ranges.keys()) {
            let hint = did_you_mean(key.get_ref(), names.iter().map(String::as_str));
            self.require(key, names.contains(key.get_ref()), format!("no term reads it; {hint}"))?;
        }
        let variables = names.iter().map(|name| self.variable(name, formulas));
        Ok(Schema { variables: variables.collect::<Result<_>>()? })
    }

    /// A column is a category if its levels are listed, or if it is compared with a text.
    fn variable(&self, name: &str, formulas: &[Formula]) -> Result<Variable> {
        let compared =
            formulas.iter().flat_map(Formula::labels).filter(|(column, _)| *column == name);
        let mut compared: Vec<String> = compared.map(|(_, label)| label.into()).collect();
        compared.sort();
        compared.dedup();
        let domain = if let Some((key, listed)) = self.file.levels.get_key_value(name) {
            let levels: Vec<String> = listed.iter().map(|Code(level)| level.clone()).collect();
            let repeats = (1..levels.len()).any(|i| levels[..i].contains(&levels[i]));
            self.require(key, levels.len() > 1 && !repeats, "list two or more levels, each once")?;
            for label in &compared {
                self.require(
                    key,
                    levels.contains(label),
                    format!("a term has `{label}`, so list it"),
                )?;
            }
            Domain::Categorical { levels }
        } else if compared.is_empty() {
            let range = self.file.ranges.get_key_value(name);
            if let Some((key, [low, high])) = range {
                self.require(
                    key,
                    low < high && (high - low).is_finite(),
                    "write [lowest, highest]",
                )?;
            }
            Domain::Numeric {
                range: range.map(|(_, range)| *range),
                whole: false,
                values: Vec::new(),
            }
        } else {
            Domain::Categorical { levels: [compared, vec![OTHER.into()]].concat() }
        };
        Ok(Variable { name: name.into(), domain })
    }

    fn fills(&self, inputs: &Schema) -> Result<Vec<Derivation>> {
        let mut fills = Vec::new();
        for input in &inputs.variables {
            let Some((key, Code(value))) = self.file.missing.get_key_value(&*input.name) else {
                continue;
            };
            let value = match levels(input) {
                Some(levels) => {
                    let is_known = levels.iter().any(|level| level == value || level == OTHER);
                    self.require(key, is_known, "write one of its [levels]")?;
                    Formula::spell_label(value)
                }
                None => {
                    self.require(key, value.parse().is_ok_and(f64::is_finite), "write a number")?;
                    value.clone()
                }
            };
            let name = Formula::spell(&input.name);
            fills.push(Derivation::formula(
                &input.name,
                &format!("if({name} is missing, {value}, {name})"),
            )?);
        }
        Ok(fills)
    }
}

fn levels(variable: &Variable) -> Option<&Vec<String>> {
    if let Domain::Categorical { levels } = &variable.domain { Some(levels) } else { None }
}
