//! Levels that training never saw.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    Categories, Column, Error, FittedStep, Result, Role, Seed, Step, Table, Training, UnseenRule,
    Values, did_you_mean,
};

/// Declares what becomes of a level that no training row has. Without this step the
/// [`Encoder`](crate::Encoder) pools it with the rare levels, or treats it as unknown.
///
/// A study pools rare levels before any step. In a column that had some, an unseen level cannot be
/// told from a rare one, so it joins them; under [`UnseenRule::Refuse`] the saved model refuses both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnseenLevels {
    /// What to do; by default refuse.
    pub rule: UnseenRule,
}

/// A fitted [`UnseenLevels`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownLevels {
    rule: UnseenRule,
    columns: Vec<Known>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Known {
    name: String,
    levels: Vec<String>,
    commonest: Option<String>,
}

impl Step for UnseenLevels {
    const NAME: &'static str = "unseen_levels";
    type Fitted = KnownLevels;

    fn fit(&self, training: &Training, _: Seed) -> Result<KnownLevels> {
        let known = |column: &Column| {
            let categories = column.categories().ok()?;
            let commonest = categories.commonest().map(String::from);
            let levels = match self.rule {
                UnseenRule::Refuse => categories.levels().to_vec(),
                UnseenRule::Missing | UnseenRule::Commonest => categories.seen_levels(),
            };
            Some(Known { name: column.name().into(), levels, commonest })
        };
        let columns = training.predictors().columns().iter().filter_map(known).collect();
        Ok(KnownLevels { rule: self.rule, columns })
    }

    fn describe(&self) -> String {
        let fate = match self.rule {
            UnseenRule::Refuse => "refused",
            UnseenRule::Missing => "treated as missing",
            UnseenRule::Commonest => "treated as the commonest level",
        };
        format!("Levels that did not occur in the training rows were {fate}.")
    }
}

impl FittedStep for KnownLevels {
    fn is_columnwise(&self) -> bool {
        true
    }

    fn role(&self) -> Role<'_> {
        Role::HandlesUnseen(self.rule)
    }

    fn apply(&self, table: &Table) -> Result<Table> {
        let mut table = table.clone();
        for Known { name, levels, commonest } in &self.columns {
            let column = table.column(name)?;
            let categories = column.categories()?;
            let known: HashSet<&String> = levels.iter().collect();
            let seen: Vec<bool> = categories.levels().iter().map(|l| known.contains(l)).collect();
            let codes: Vec<Option<usize>> = categories.codes().collect();
            let unseen = |i: usize| codes[i].filter(|&code| !seen[code]);
            let Some((i, code)) = (0..codes.len()).find_map(|i| Some((i, unseen(i)?))) else {
                continue;
            };
            if self.rule == UnseenRule::Refuse {
                let level = &categories.levels()[code];
                let hint = did_you_mean(level, levels.iter().map(String::as_str));
                return Err(Error::Value {
                    row: table.row_numbers()[i],
                    column: name.clone(),
                    value: format!("`{level}`, which no training row has"),
                    remedy: format!("merge it with another level or change the rule, or {hint}"),
                });
            }
            let kept = codes.iter().map(|code| code.filter(|&code| seen[code]));
            let blanked = Categories::new(categories.levels().to_vec(), kept);
            let stand_in = commonest.as_deref().filter(|_| self.rule == UnseenRule::Commonest);
            let values = Values::Categorical(blanked.filled(|i| unseen(i).and(stand_in)));
            table = table.with_column(column.with_values(values))?;
        }
        Ok(table)
    }
}
