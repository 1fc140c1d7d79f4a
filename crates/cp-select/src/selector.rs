//! The methods under one type, and the ways to combine them.

use std::collections::BTreeSet;

use cp_core::internal::did_you_mean;
use cp_data::{Error, Result, Seed, Selected, Step, Training};
use serde::{Deserialize, Serialize};

use crate::candidates::Candidates;
use crate::methods::{Method, univariable};
use crate::{
    Boruta, Correlation, Details, Evidence, Forward, Importance, Lasso, Rfe, Selection, Univariable,
};

/// A way to choose predictors. In a study file its `method` key names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub enum Selector {
    /// Drops one of each highly correlated pair.
    Correlation(Correlation),
    /// Keeps what is significant alone.
    Univariable(Univariable),
    /// Keeps what has a coefficient in a cross-validated LASSO.
    Lasso(Lasso),
    /// Keeps the fewest variables that a random forest needs.
    Rfe(Rfe),
    /// Keeps what matters more to a random forest than shuffled copies do.
    Boruta(Boruta),
    /// Adds variables while they improve a logistic regression.
    Forward(Forward),
    /// Keeps what a forest or booster uses most.
    Importance(Importance),
    /// Keeps just these, even if an earlier link of a chain dropped them. In a
    /// [`Union`](Selector::Union) it adds them to what the others choose.
    Forced {
        /// Their names. One that is not in the table is an error.
        variables: Vec<String>,
    },
    /// Gives each selector what the one before it kept.
    Chain {
        /// The selectors, in order.
        selectors: Vec<Selector>,
    },
    /// Keeps what every selector keeps.
    Intersection {
        /// The selectors, which all see the same candidates.
        selectors: Vec<Selector>,
    },
    /// Keeps what any selector keeps.
    Union {
        /// The selectors, which all see the same candidates.
        selectors: Vec<Selector>,
    },
}

type Variables = BTreeSet<String>;

/// A selector by what running it takes.
enum Kind<'a> {
    Method(&'a dyn Method),
    Forced(&'a [String]),
    Combination(&'a [Selector]),
}

impl Selector {
    fn kind(&self) -> Kind<'_> {
        match self {
            Selector::Correlation(method) => Kind::Method(method),
            Selector::Univariable(method) => Kind::Method(method),
            Selector::Lasso(method) => Kind::Method(method),
            Selector::Rfe(method) => Kind::Method(method),
            Selector::Boruta(method) => Kind::Method(method),
            Selector::Forward(method) => Kind::Method(method),
            Selector::Importance(method) => Kind::Method(method),
            Selector::Forced { variables } => Kind::Forced(variables),
            Selector::Chain { selectors }
            | Selector::Intersection { selectors }
            | Selector::Union { selectors } => Kind::Combination(selectors),
        }
    }

    /// Finds faults in the settings before any work starts, even in a method that will not run.
    fn check(&self, all: &Variables) -> Result<()> {
        let not_empty =
            |name, count| Error::check_setting(name, "[]", count > 0, "a list of one or more");
        match self.kind() {
            Kind::Method(method) => method.check(),
            Kind::Forced(names) => match names.iter().find(|&name| !all.contains(name)) {
                Some(name) => {
                    let hint = did_you_mean(name, all.iter().map(String::as_str));
                    Err(Error::UnknownColumn { name: name.clone(), hint })
                }
                None => not_empty("variables", names.len()),
            },
            Kind::Combination(selectors) => {
                not_empty("selectors", selectors.len())?;
                selectors.iter().try_for_each(|selector| selector.check(all))
            }
        }
    }

    fn choose(
        &self,
        training: &Training,
        offered: &Variables,
        seed: Seed,
        evidence: &mut Vec<Evidence>,
    ) -> Result<Variables> {
        let (label, kept, details): (_, Variables, _) = match self.kind() {
            Kind::Method(_) if offered.is_empty() => return Ok(Variables::new()),
            Kind::Method(method) => {
                let candidates = Candidates::new(training, |c| offered.contains(c.variable()))?;
                let (kept, details) = method.choose(&candidates, seed.child(method.label(), 0))?;
                (method.label(), candidates.names(&kept).into_iter().collect(), details)
            }
            Kind::Forced(names) => {
                ("Prespecified", names.iter().cloned().collect(), Details::Forced)
            }
            Kind::Combination(selectors) => {
                let mut kept: Option<Variables> = None;
                for selector in selectors {
                    let chained = kept.as_ref().filter(|_| matches!(self, Selector::Chain { .. }));
                    let own =
                        selector.choose(training, chained.unwrap_or(offered), seed, evidence)?;
                    kept = Some(match (self, kept) {
                        (Selector::Intersection { .. }, Some(kept)) => &kept & &own,
                        (Selector::Union { .. }, Some(kept)) => &kept | &own,
                        _ => own,
                    });
                }
                return Ok(kept.unwrap_or_default());
            }
        };
        let candidates = offered.union(&kept).cloned().collect();
        let names = kept.iter().cloned().collect();
        evidence.push(Evidence { label: label.into(), candidates, kept: names, details });
        Ok(kept)
    }

    fn phrase(&self) -> String {
        match self.kind() {
            Kind::Method(method) => method.phrase(),
            Kind::Forced(names) => format!("a prespecified list ({})", names.join(", ")),
            Kind::Combination([only]) => only.phrase(),
            Kind::Combination(selectors) => {
                let part = |selector: &Selector| match selector.kind() {
                    Kind::Combination(_) => format!("[{}]", selector.phrase()),
                    _ => selector.phrase(),
                };
                let parts: Vec<String> = selectors.iter().map(part).collect();
                match self {
                    Selector::Chain { .. } => parts.join(", then "),
                    Selector::Union { .. } => format!("the union of {}", parts.join(" and ")),
                    _ => format!("the intersection of {}", parts.join(" and ")),
                }
            }
        }
    }
}

impl Step for Selector {
    const NAME: &'static str = "select";
    type Fitted = Selection;

    fn fit(&self, training: &Training, seed: Seed) -> Result<Selection> {
        let columns = training.predictors().columns();
        let mut all: Variables = columns.iter().map(|column| column.variable().into()).collect();
        self.check(&all)?;
        training.response().known()?;
        Error::check_classes(training.events(), training.rows())?;
        let mut evidence = Vec::new();
        let mut chosen = self.choose(training, &all, seed, &mut evidence)?;
        let fell_back = chosen.is_empty();
        if fell_back {
            chosen.extend(univariable::strongest(&Candidates::new(training, |_| true)?)?);
        }
        let in_table_order = columns.iter().filter_map(|column| all.take(column.variable()));
        let (kept, dropped) = in_table_order.partition(|variable| chosen.contains(variable));
        let columns = columns.iter().filter(|column| chosen.contains(column.variable()));
        let columns = columns.map(|column| column.name().into()).collect();
        Ok(Selection { selected: Selected { kept, dropped, fell_back }, columns, evidence })
    }

    fn describe(&self) -> String {
        format!("Predictors were selected on the training rows only, by {}.", self.phrase())
    }
}
