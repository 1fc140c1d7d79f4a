//! What a study says of its patients.

use std::collections::BTreeMap;

use cp_data::{Caveat, Concern, Finding, Note, Overlap};
use cp_stats::{
    Characteristics, Collinearity, CorrelationMatrix, MinimumSampleSize, MinimumValidationSize,
    SampleSize,
};
use serde::{Deserialize, Serialize};

/// The patients' characteristics, and what is odd in their data.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// How the file was read.
    pub reading: Vec<Note>,
    /// What is suspicious among the predictors.
    pub audit: Vec<Finding>,
    /// Table 1: the predictors by outcome, with their missing values.
    pub by_outcome: Characteristics,
    /// The case mix of the development rows beside that of each other set.
    pub by_set: Option<Characteristics>,
    /// Spearman's correlations among the final model's predictors; the first 40, by its
    /// learner's importance.
    pub correlations: Option<CorrelationMatrix>,
    /// Their variance inflation factors, if there are no more than that and complete rows allow.
    pub collinearity: Option<Collinearity>,
    /// The sample size that developing such a model takes.
    pub required_size: Option<RequiredSize>,
    /// The sample size that validating a finished model on such patients takes.
    pub validation_size: Option<MinimumValidationSize>,
    /// Levels and values in the other sets that the development rows lack.
    pub unseen: Vec<Unseen>,
    /// How much of the cohort a finished model was fitted on, if any.
    pub overlap: Option<Overlap>,
}

/// How often one column of one set has something that the development rows lack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unseen {
    /// The set.
    pub set: String,
    /// The column.
    pub column: String,
    /// What it has, as a phrase: "a value outside the training range".
    pub what: String,
    /// The number of rows.
    pub rows: usize,
}

/// Riley's minimum sample size for a regression on all candidate predictors.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RequiredSize {
    /// What it assumes. The parameters include the bends and missing indicators of the study's own
    /// regressions. Performance is the conventional 15% of the most that can be explained, not this
    /// study's own estimate, which would be circular.
    pub assumed: SampleSize,
    /// The minimum.
    pub minimum: MinimumSampleSize,
    /// The development rows that there were.
    pub rows: usize,
    /// Whether the final model is a regression, of which alone the criteria speak.
    pub covers_final_model: bool,
}

impl Unseen {
    pub(crate) fn count(set: &str, caveats: Vec<Caveat>) -> Vec<Unseen> {
        let mut counts = BTreeMap::new();
        for Caveat { column, concern, .. } in caveats {
            if concern != Concern::Missing {
                *counts.entry((concern.phrase(), column)).or_insert(0) += 1;
            }
        }
        let unseen = |((what, column), rows): ((&str, _), _)| Unseen {
            set: set.into(),
            column,
            what: what.into(),
            rows,
        };
        counts.into_iter().map(unseen).collect()
    }
}
