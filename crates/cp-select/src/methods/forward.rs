//! Forward selection by logistic regression.

use cp_core::internal::in_parallel;
use cp_data::{Error, Result, Samples, Seed};
use cp_stats::{Logistic, LogisticFit, mean};
use ndarray::{Axis, aview1};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Details, Method};
use crate::candidates::Candidates;

/// Starts from no variables and adds the one that most improves a logistic regression, until none
/// does.
///
/// By AIC or BIC it is R's `step(direction = "forward")`; by AUC, scikit-learn's
/// `SequentialFeatureSelector` around an unpenalised model.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Forward {
    /// What must improve. Default: AIC.
    #[default(Criterion::Aic)]
    pub criterion: Criterion,
    /// The most variables to keep. Default: no limit.
    pub max_variables: Option<usize>,
    /// The number of folds for the AUC, or fewer if an outcome is too rare. Default: 5.
    #[default(5)]
    pub folds: usize,
}

/// What forward selection improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// The deviance plus 2 for each coefficient. Lower is better.
    Aic,
    /// The deviance plus the log of the number of rows for each coefficient. Lower is better.
    Bic,
    /// The mean AUC over the folds. Higher is better.
    Auc,
}

impl Criterion {
    /// Its name for an axis or a heading.
    pub fn label(self) -> &'static str {
        match self {
            Criterion::Aic => "AIC",
            Criterion::Bic => "BIC",
            Criterion::Auc => "cross-validated AUC",
        }
    }
}

/// What [`Forward`] selection found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForwardEvidence {
    /// What the scores are.
    pub criterion: Criterion,
    /// The score with no variables.
    pub start: f64,
    /// The variables in the order that they entered.
    pub steps: Vec<ForwardStep>,
}

/// One variable's entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForwardStep {
    /// The variable.
    pub variable: String,
    /// The score once it had entered.
    pub score: f64,
}

/// Rows to fit on and, for the AUC, rows to score.
type Part = (Samples<'static>, Option<Samples<'static>>);

impl Method for Forward {
    fn label(&self) -> &'static str {
        "Forward selection"
    }

    fn phrase(&self) -> String {
        let most = self.max_variables.map(|n| format!(", at most {n} variables"));
        let criterion = self.criterion.label();
        format!(
            "forward selection with logistic regression ({criterion}{})",
            most.unwrap_or_default()
        )
    }

    fn check(&self) -> Result<()> {
        Error::check_at_least("max_variables", self.max_variables.unwrap_or(1), 1)?;
        Error::check_at_least("folds", self.folds, 2)
    }

    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)> {
        let design = candidates.for_regression()?;
        let (mut parts, mut sign) = (vec![(design.samples.clone(), None)], 1.0);
        if self.criterion == Criterion::Auc {
            let take = |rows| design.samples.take(rows);
            let folds = candidates.folds(self.folds, seed)?;
            let folds = folds.iter().map(|f| Ok((take(&f.analysis)?, Some(take(&f.assessment)?))));
            (parts, sign) = (folds.collect::<Result<_>>()?, -1.0);
        }
        let (start, mut fits) = self.score(&parts, &[], &[])?;
        let (mut kept, mut columns, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        let (mut waiting, mut current) = (Vec::from_iter(0..design.groups.len()), start);
        while Some(kept.len()) != self.max_variables {
            let with = |at: usize| [&columns[..], &design.contrasts(waiting[at])].concat();
            let trials =
                in_parallel(waiting.len(), |at| match self.score(&parts, &with(at), &fits) {
                    // A variable with which no model can be fitted does not enter.
                    Err(_) => Result::Ok(None),
                    Ok((score, fits)) => Ok(Some((at, score, fits))),
                })?;
            let better =
                trials.into_iter().flatten().filter(|trial| sign * (current - trial.1) > 1e-9);
            let Some((at, score, own)) =
                better.min_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))
            else {
                break;
            };
            (columns, current, fits) = (with(at), score, own);
            steps.push(ForwardStep { variable: candidates.variables[waiting[at]].clone(), score });
            kept.push(waiting.remove(at));
        }
        Ok((kept, Details::Forward(ForwardEvidence { criterion: self.criterion, start, steps })))
    }
}

impl Forward {
    /// The criterion with these columns, and each part's fit, starting from its `previous` one.
    fn score(
        &self,
        parts: &[Part],
        columns: &[usize],
        previous: &[LogisticFit],
    ) -> Result<(f64, Vec<LogisticFit>)> {
        let (mut scores, mut fits) = (Vec::new(), Vec::new());
        for (k, (analysis, assessment)) in parts.iter().enumerate() {
            let mut slopes =
                previous.get(k).map(|fit| fit.coefficients.clone()).unwrap_or_default();
            slopes.resize(columns.len(), 0.0);
            let start = previous.get(k).map(|fit| (fit.intercept, &slopes[..]));
            let logistic = Logistic { start, allow_separation: true, ..Logistic::default() };
            let fit = logistic.fit(analysis.x().select(Axis(1), columns).view(), analysis.y())?;
            let coefficients = (1 + columns.len() - fit.aliased.len()) as f64;
            scores.push(match (assessment, self.criterion) {
                (Some(held), _) => {
                    let sums = held.x().select(Axis(1), columns).dot(&aview1(&fit.coefficients));
                    cp_metrics::auc(held.y(), &sums.to_vec())?
                }
                (None, Criterion::Bic) => {
                    fit.deviance + coefficients * (analysis.y().len() as f64).ln()
                }
                (None, _) => fit.deviance + coefficients * 2.0,
            });
            fits.push(fit);
        }
        Ok((mean(&scores), fits))
    }
}
