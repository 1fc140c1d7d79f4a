//! The correlation filter.

use cp_data::{Column, Error, Result, Seed};
use cp_stats::Correlation::{Pearson, Spearman};
use cp_stats::CorrelationMatrix;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Details, Method};
use crate::candidates::Candidates;

/// Drops variables that nearly repeat another. It does not look at the outcome.
///
/// Pairs above the threshold are taken from the strongest down. If both are still in, the one with
/// the larger mean absolute correlation with the others still in is dropped. This is the idea of
/// caret's `findCorrelation`, which visits pairs in another order.
///
/// A category is compared through its levels' indicators, and repeats another variable only as far
/// as its least matched level does. Missing indicators are not compared.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Correlation {
    /// The largest absolute correlation allowed. Default 0.9.
    #[default(0.9)]
    pub threshold: f64,
    /// Whether to use Spearman's correlation rather than Pearson's. Default: false.
    pub spearman: bool,
}

/// What the [`Correlation`] filter found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorrelationEvidence {
    /// The correlations of the numeric variables and of the categorical ones' levels.
    pub matrix: CorrelationMatrix,
    /// The largest absolute correlation allowed.
    pub threshold: f64,
    /// Why each dropped variable went, in order.
    pub pairs: Vec<CorrelatedPair>,
}

/// A variable that was dropped for repeating another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorrelatedPair {
    /// The variable dropped.
    pub dropped: String,
    /// The variable that it repeats, which a later pair may drop in turn.
    pub repeats: String,
    /// Their absolute correlation.
    pub correlation: f64,
}

impl Method for Correlation {
    fn label(&self) -> &'static str {
        "Correlation filter"
    }

    fn phrase(&self) -> String {
        let kind = if self.spearman { "Spearman" } else { "Pearson" };
        format!("a correlation filter ({kind} |r| > {})", self.threshold)
    }

    fn check(&self) -> Result<()> {
        Error::check_fraction("threshold", self.threshold)
    }

    fn choose(&self, candidates: &Candidates, _: Seed) -> Result<(Vec<usize>, Details)> {
        let own = Candidates::new(&candidates.training, |c| c.name() == c.variable())?;
        let design = own.with_indicators()?;
        let x = design.samples.x();
        let columns = (design.samples.features().iter().zip(x.columns()))
            .map(|(feature, values)| Column::numeric(&feature.name, values.to_vec()));
        let table = own.training.predictors().with_columns(columns.collect())?;
        let matrix = if self.spearman { Spearman } else { Pearson }.matrix(&table)?;
        let r = |i: usize, j: usize| matrix.values[i][j];

        let covers = |a: usize, b: usize| {
            let best = |i| {
                design.groups[b].clone().filter_map(|j| r(i, j)).fold(0.0, |m, r| r.abs().max(m))
            };
            design.groups[a].clone().map(best).fold(1.0, f64::min)
        };
        let strength = |a: usize, b: usize| covers(a, b).min(covers(b, a));
        let count = own.variables.len();
        let all_pairs =
            (0..count).flat_map(|a| (a + 1..count).map(move |b| (strength(a, b), a, b)));
        let mut close: Vec<_> = all_pairs.filter(|pair| pair.0 > self.threshold).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut is_in, mut pairs) = (vec![true; count], Vec::new());
        for (correlation, a, b) in close {
            if is_in[a] && is_in[b] {
                let others = (0..count).filter(|&c| is_in[c] && c != a && c != b);
                let excess: f64 = others.map(|c| strength(a, c) - strength(b, c)).sum();
                let (out, stays) = if excess > 1e-12 { (a, b) } else { (b, a) };
                is_in[out] = false;
                let [dropped, repeats] = [out, stays].map(|v| own.variables[v].clone());
                pairs.push(CorrelatedPair { dropped, repeats, correlation });
            }
        }
        let stays = |&v: &usize| pairs.iter().all(|pair| pair.dropped != candidates.variables[v]);
        let kept = (0..candidates.variables.len()).filter(stays).collect();
        let evidence = CorrelationEvidence { matrix, threshold: self.threshold, pairs };
        Ok((kept, Details::Correlation(evidence)))
    }
}
