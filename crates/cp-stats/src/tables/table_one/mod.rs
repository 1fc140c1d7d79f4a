//! Describing and comparing groups of patients.

mod publishable;

use cp_core::internal::in_parallel;
use cp_data::{Categories, Column, Table, Values};
use ndarray::{Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use super::variable::Variable;
use super::{Characteristic, Characteristics, Description, Descriptives, Group};
use crate::error::check_length;
use crate::estimate::finite;
use crate::hypothesis::Margins;
use crate::{
    Error, RankMethod, Result, Smd, Test, Variances, anova, chi_square, fisher_exact,
    kruskal_wallis, mann_whitney, mean, quantiles, sd, shapiro_wilk, t_test,
};

/// Describes every column by group, choosing summaries and tests by a [stated
/// rule](Characteristics::rule). Like R's `tableone::CreateTableOne`, which leaves that choice to
/// the user.
///
/// A numeric column with only two distinct values is shown as levels. Missing values are counted,
/// and belong to no percentage and no test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TableOne {
    /// How numbers are summarised, which also picks their test.
    pub centre: Centre,
    /// Whether means are compared by Welch's tests, the default, or Student's.
    pub variances: Variances,
    /// Whether the chi-square test of a 2 x 2 table has Yates's correction; by default it does.
    pub yates: bool,
    /// Whether to test at all; by default it does. A random split needs only its SMDs.
    pub tests: bool,
    /// Follows SPSS rather than R: quartiles at rank `(n + 1) p`, and a Mann-Whitney test that is
    /// never exact or corrected for continuity.
    pub spss: bool,
}

/// How a Table 1 summarises numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Centre {
    /// By the mean if the Shapiro-Wilk test gives p above 0.05 in every group, which takes 3 to
    /// 5,000 values in each, and otherwise by the median.
    #[default]
    Automatic,
    /// By the mean and standard deviation, with a t test or an analysis of variance.
    Mean,
    /// By the median and quartiles, with a rank test.
    Median,
}

impl Default for TableOne {
    fn default() -> Self {
        let (centre, variances) = Default::default();
        TableOne { centre, variances, yates: true, tests: true, spss: false }
    }
}

impl TableOne {
    /// Compares the rows with the event to those without, which come first.
    pub fn by_outcome(&self, table: &Table, outcome: &[bool]) -> Result<Characteristics> {
        self.by_group(table, &outcome_groups(outcome))
    }

    /// Compares up to 100 groups, such as the sets of a split. Every row needs a group.
    pub fn by_group(&self, table: &Table, groups: &Categories) -> Result<Characteristics> {
        check_length("group labels", table.rows(), groups.codes().len())?;
        let (most, found) = (100, groups.levels().len());
        if found > most {
            let (method, remedy) = ("a Table 1", "merge some");
            return Err(Error::TooLarge { method, what: "groups", most, found, remedy });
        }
        let mut members = vec![Vec::new(); found];
        for (row, code) in groups.codes().enumerate() {
            let group = code.ok_or_else(|| cp_core::Error::Value {
                row: table.row_numbers()[row],
                column: "group".into(),
                value: "a blank".into(),
                remedy: "give the row a group or leave it out".into(),
            })?;
            members[group].push(row);
        }
        let describe = |j: usize| self.describe(table, &table.columns()[j], &members);
        let group =
            |(name, rows): (&String, &Vec<usize>)| Group { name: name.clone(), rows: rows.len() };
        Ok(Characteristics {
            groups: groups.levels().iter().zip(&members).map(group).collect(),
            variables: in_parallel(table.columns().len(), describe)?,
            rule: self.rule(found),
        })
    }

    fn describe(
        &self,
        table: &Table,
        column: &Column,
        members: &[Vec<usize>],
    ) -> Result<Characteristic> {
        let compared = match Variable::new(table, column)? {
            Variable::Numbers(numbers) => {
                self.numbers(numbers, matches!(column.values(), Values::Date(_)), members)
            }
            Variable::Levels(categories) => self.levels(&categories, members),
        };
        let described = |(present, summary): (usize, Descriptives), rows: usize| Description {
            present,
            missing: rows - present,
            summary: (present > 0).then_some(summary),
        };
        let groups = compared.groups.into_iter().zip(members);
        Ok(Characteristic {
            name: column.name().into(),
            levels: compared.levels,
            overall: described(compared.overall, table.rows()),
            groups: groups.map(|(group, rows)| described(group, rows.len())).collect(),
            note: compared.test.as_ref().and_then(|test| test.as_ref().err()).map(Error::to_string),
            test: compared.test.and_then(Result::ok),
            smd: compared.smd,
        })
    }

    fn numbers(&self, numbers: &[f64], dates: bool, members: &[Vec<usize>]) -> Compared {
        let pick =
            |rows: &Vec<usize>| rows.iter().map(|&i| numbers[i]).filter(|x| !x.is_nan()).collect();
        let groups: Vec<Vec<f64>> = members.iter().map(pick).collect();
        let filled: Vec<&[f64]> =
            groups.iter().map(Vec::as_slice).filter(|g| !g.is_empty()).collect();
        let by_mean = match self.centre {
            _ if dates => false,
            Centre::Automatic => {
                filled.iter().all(|g| shapiro_wilk(g).is_ok_and(|test| test.p > 0.05))
            }
            centre => centre == Centre::Mean,
        };
        let summarise = |values: &Vec<f64>| {
            let summary = match (by_mean, dates) {
                (true, _) => Descriptives::Mean { mean: mean(values), sd: finite(sd(values)) },
                (_, true) => Descriptives::Dates(self.quartiles(values)),
                _ => Descriptives::Quartiles(self.quartiles(values)),
            };
            (values.len(), summary)
        };
        let ranks = if self.spss { RankMethod::NormalUncorrected } else { RankMethod::Automatic };
        Compared {
            levels: Vec::new(),
            overall: summarise(&groups.concat()),
            groups: groups.iter().map(summarise).collect(),
            test: self.tests.then(|| match (by_mean, &filled[..]) {
                (true, [a, b]) => t_test(b, a, self.variances).map(|effect| effect.test),
                (true, _) => anova(&filled, self.variances),
                (false, [a, b]) => mann_whitney(b, a, ranks),
                (false, _) => kruskal_wallis(&filled),
            }),
            smd: groups
                .iter()
                .skip(1)
                .map(|group| Smd::of_numbers(group, &groups[0]).ok())
                .collect(),
        }
    }

    fn levels(&self, categories: &Categories, members: &[Vec<usize>]) -> Compared {
        let codes: Vec<Option<usize>> = categories.codes().collect();
        let mut counts = Array2::zeros((members.len(), categories.levels().len()));
        for (group, rows) in members.iter().enumerate() {
            rows.iter().filter_map(|&row| codes[row]).for_each(|level| counts[[group, level]] += 1);
        }
        let summarise = |counts: ArrayView1<usize>| {
            let present = counts.sum();
            let percents = counts.iter().map(|&n| 100.0 * n as f64 / present as f64).collect();
            (present, Descriptives::Counts { counts: counts.to_vec(), percents })
        };
        let smd =
            |group: usize| Smd::of_counts(&counts.row(group).to_vec(), &counts.row(0).to_vec());
        Compared {
            levels: categories.levels().to_vec(),
            overall: summarise(counts.sum_axis(Axis(0)).view()),
            groups: counts.outer_iter().map(summarise).collect(),
            test: self.tests.then(|| {
                let test = chi_square(counts.view(), self.yates)?;
                if Margins::new(counts.view()).is_sparse() {
                    fisher_exact(counts.view())
                } else {
                    Ok(test)
                }
            }),
            smd: (1..members.len()).map(|group| smd(group).ok()).collect(),
        }
    }

    fn quartiles(&self, values: &[f64]) -> [f64; 3] {
        let n = values.len() as f64;
        let at = [0.25, 0.5, 0.75].map(|p| match values.len() {
            2.. if self.spss => (((n + 1.0) * p - 1.0) / (n - 1.0)).clamp(0.0, 1.0),
            _ => p,
        });
        let found = quantiles(values, &at);
        [found[0], found[1], found[2]]
    }

    fn rule(&self, groups: usize) -> String {
        let tested =
            |test: &str| if self.tests { format!(", compared by {test}") } else { String::new() };
        let means = tested(match (self.variances, groups > 2) {
            (Variances::Unequal, false) => "Welch's t test",
            (Variances::Equal, false) => "Student's t test",
            (Variances::Unequal, true) => "Welch's analysis of variance",
            (Variances::Equal, true) => "analysis of variance",
        });
        let medians =
            tested(if groups > 2 { "the Kruskal-Wallis test" } else { "the Mann-Whitney test" });
        let numbers = match self.centre {
            Centre::Mean => format!("mean (SD){means}"),
            Centre::Median => format!("median [quartiles]{medians}"),
            Centre::Automatic => format!(
                "mean (SD){means}, where every group has 3 to 5,000 values and a Shapiro-Wilk p \
                 above 0.05; otherwise median [quartiles]{medians}"
            ),
        };
        let yates = if self.yates { " (with Yates's correction for 2 x 2 tables)" } else { "" };
        let levels = tested(&format!(
            "the chi-square test{yates}, or by Fisher's exact test where an expected count is under 5"
        ));
        format!(
            "Numbers are {numbers}. Categories are n (%){levels}. Missing values are counted \
             separately and left out of percentages{}.",
            if self.tests { " and tests" } else { "" }
        )
    }
}

fn outcome_groups(outcome: &[bool]) -> Categories {
    let names = vec!["No event".into(), "Event".into()];
    Categories::new(names, outcome.iter().map(|&event| Some(event.into())))
}

/// One variable's statistics; each summary comes with the number of values behind it.
struct Compared {
    levels: Vec<String>,
    overall: (usize, Descriptives),
    groups: Vec<(usize, Descriptives)>,
    test: Option<Result<Test>>,
    smd: Vec<Option<Smd>>,
}
