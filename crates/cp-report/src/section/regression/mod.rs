//! Each regression, printed whole.

mod effects;
mod equation;

use cp_regression::Value;
use cp_study::PrintedRegression;

use super::study::Study;
use crate::document::Section;

pub(super) const TITLE: &str = "The regression in full";

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for regression in &study.regressions {
        let words = Words { study, regression };
        let (name, is_final) = (&regression.name, regression.is_final);
        if !is_final {
            section.main.paragraph(format!(
                "\u{201c}{name}\u{201d} is not the final model, but it can be used from paper, so \
                 the supplement prints it. Its performance is that under its own name above, not \
                 the headline, and model.json does not hold it."
            ));
        }
        let text = section.part(is_final);
        equation::write(&words, text);
        effects::tests(&words, text);
        effects::odds_ratios(&words, text);
        effects::plots(&words, text);
        effects::nomogram(&words, text);
        effects::nomogram_tables(&words, &mut section.supplement);
    }
    section
}

/// One regression, with the study's labels for its variables.
struct Words<'a> {
    study: &'a Study<'a>,
    regression: &'a PrintedRegression,
}

impl Words<'_> {
    /// A caption's title, which names a model that might be taken for the final one.
    fn title(&self, title: &str) -> String {
        match self.regression.is_final {
            true => title.into(),
            false => format!("{title}: {}, which is not the final model", self.regression.name),
        }
    }

    fn variable(&self, name: &str) -> String {
        let variable = self.regression.printed.variables.iter().find(|v| v.name == name);
        match variable.and_then(|variable| variable.indicates.as_ref()) {
            Some(column) => format!("{} missing", self.study.label(column)),
            None => self.study.label_and_unit(name),
        }
    }

    /// Such as `Sex = F, Age = 60`.
    fn given(&self, values: &[(String, Value)]) -> String {
        let pair =
            |(name, value): &(String, Value)| format!("{} = {value}", self.study.label(name));
        values.iter().map(pair).collect::<Vec<_>>().join(", ")
    }

    /// A variable, and for whom if it interacts.
    fn variable_given(&self, name: &str, given: &[(String, Value)]) -> String {
        let variable = self.variable(name);
        if given.is_empty() { variable } else { format!("{variable}, if {}", self.given(given)) }
    }
}
