//! What to fit, and how.

use std::fmt;
use std::str::FromStr;

use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Error, ModelFormula, Result};

/// Logistic regression on prespecified terms: R's `rms::lrm`.
///
/// It is fitted by maximum likelihood, unless one of `firth`, `penalty` and `shrinkage` is set.
/// Levels of fewer than five patients are pooled, and count as the reference if the pool has fewer
/// too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Regression {
    /// The terms.
    #[serde(skip_serializing_if = "is_unset")]
    pub terms: ModelFormula,
    /// Whether to add Firth's penalty, which keeps estimates finite under separation.
    pub firth: bool,
    /// The ridge penalty, `lrm`'s `penalty`: half this times the sum of the squared coefficients,
    /// each for one standard deviation of its column, is taken from the log-likelihood. A category's
    /// levels are drawn to their mean, so the reference does not matter. Default 0.
    pub penalty: f64,
    /// Multiplies all coefficients by one factor, and then estimates the intercept again.
    pub shrinkage: Option<Shrinkage>,
    /// Whether a knot that `rcs` places is [rounded](cp_data::disclosure::rounding) unless five
    /// patients share it. By default it is the exact quantile, as in rms.
    pub round_knots: bool,
}

/// The factor of uniform shrinkage. A study file gives `"heuristic"` or a number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", expecting = "expected text, \"heuristic\", or a number")]
pub enum Shrinkage {
    /// `(χ² - df) / χ²` of the model's likelihood-ratio test, or 0 if that is negative (van
    /// Houwelingen and le Cessie, Statistics in Medicine, 1990).
    Heuristic,
    /// This factor, such as a calibration slope from the bootstrap.
    #[serde(untagged)]
    Factor(f64),
}

fn is_unset(terms: &ModelFormula) -> bool {
    terms.products.is_empty()
}

impl Regression {
    /// Checks all that can be checked without data.
    pub fn check(&self) -> Result<()> {
        use cp_core::Error as Check;
        let example = "a formula such as \"rcs(age, 4) + sex\"";
        Check::check_setting("terms", "absent", !is_unset(&self.terms), example)?;
        let is_valid = self.penalty >= 0.0 && self.penalty.is_finite();
        Check::check_setting("penalty", self.penalty, is_valid, "0 or more")?;
        if let Some(Shrinkage::Factor(factor)) = self.shrinkage {
            Check::check_share("shrinkage", factor)?;
        }
        let remedies = [self.firth, self.penalty > 0.0, self.shrinkage.is_some()];
        let name = if self.firth { "firth" } else { "penalty" };
        let is_alone = remedies.iter().filter(|&&set| set).count() <= 1;
        let only = "the only one of `firth`, `penalty` and `shrinkage`";
        Ok(Check::check_setting(name, "set with another", is_alone, only)?)
    }

    /// For `#[serde(deserialize_with)]`: reads the terms alone, or a table of all the settings.
    pub fn text_or_table<'de, D: Deserializer<'de>>(
        source: D,
    ) -> std::result::Result<Option<Regression>, D::Error> {
        source.deserialize_any(TextOrTable)
    }
}

struct TextOrTable;

impl<'de> de::Visitor<'de> for TextOrTable {
    type Value = Option<Regression>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a formula")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Self::Value, E> {
        text.parse().map(Some).map_err(E::custom)
    }

    fn visit_map<A: de::MapAccess<'de>>(
        self,
        map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        Regression::deserialize(MapAccessDeserializer::new(map)).map(Some)
    }
}

impl FromStr for Regression {
    type Err = Error;

    /// Maximum likelihood on these terms.
    fn from_str(terms: &str) -> Result<Regression> {
        Ok(Regression { terms: terms.parse()?, ..Regression::default() })
    }
}
