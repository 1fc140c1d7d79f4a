//! A published study, and what its report repeats from its page of the manual.

use clinpred::Result;
use clinpred::data::{Seed, Table};
use clinpred::study::Presentation;

/// A published study.
pub struct Paper {
    /// The name of its example.
    pub name: &'static str,
    /// Where it was published.
    pub citation: &'static str,
    /// Its page of the manual.
    pub page: &'static str,
    /// Draws a cohort from what it prints. A real cohort needs the same columns.
    pub simulate: fn(Seed) -> Result<Table>,
    /// The unit or meaning of each column whose name does not give it.
    pub notes: &'static [(&'static str, &'static str)],
}

impl Paper {
    /// The citation, with the page's assumptions and its differences from the paper.
    pub fn presentation(&self, simulated: bool) -> Presentation {
        let mut assumptions = self.listed("Assumptions about the cohort");
        assumptions.retain(|_| simulated);
        assumptions.extend(self.listed("Assumptions about the method"));
        let differences = self.steps().filter(|[_, status, _]| *status == "Different");
        assumptions.extend(differences.map(|[step, _, here]| format!("{step}. Different: {here}")));
        let plain = assumptions.iter().map(|text| text.replace(['`', '*'], ""));
        Presentation {
            simulated,
            citation: Some(self.citation.into()),
            assumptions: plain.collect(),
            ..Presentation::default()
        }
    }

    /// Each step, table and figure of the paper, whether it is done or different, and how.
    pub fn steps(&self) -> impl Iterator<Item = [&'static str; 3]> {
        let rows = self.section("Step by step").lines().filter(|line| line.starts_with("| "));
        let cells =
            |row: &'static str| Vec::from_iter(row.trim_matches('|').split('|').map(str::trim));
        rows.skip(1).filter_map(move |row| cells(row).try_into().ok())
    }

    /// The items of the list under a heading of its page.
    fn listed(&self, heading: &str) -> Vec<String> {
        let items = self.section(heading).split("\n- ").skip(1);
        items.map(|item| item.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    fn section(&self, heading: &str) -> &'static str {
        self.page.split("\n## ").find(|section| section.starts_with(heading)).unwrap_or_default()
    }
}
