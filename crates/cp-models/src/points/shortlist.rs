//! Which conditions are worth adding to a regression, without fitting any.
//!
//! By the score test, adding a condition lowers the loss by about `U² / 2V`. `U` is the observed
//! less the expected events among the rows that meet it. `V` is the variance of `U`, less the part
//! that the regression's own predictors explain, plus the penalty. So a near copy of a condition that
//! is already there is judged by what it adds.

use cp_core::internal::kernels::dot;
use cp_core::internal::vectorised;
use cp_stats::Cholesky;

use super::conditions::Column;
use super::regression::{Design, Regression};

/// What `U` and `V` need of a fitted regression, with a number for each cell.
pub(super) struct ScoreTest<'a> {
    risks: &'a [f64],
    variances: Vec<f64>,
    /// The predictors, times the variances, made uncorrelated and of variance 1.
    explaining: Vec<Vec<f64>>,
    penalty: f64,
}

impl<'a> ScoreTest<'a> {
    pub fn new(design: &Design, fitted: &'a Regression) -> Option<ScoreTest<'a>> {
        let factor = Cholesky::new(design.information(fitted).view()).ok()?;
        let variances: Vec<f64> = fitted.risks.iter().map(|risk| risk * (1.0 - risk)).collect();
        let mut explaining = vec![Vec::with_capacity(variances.len()); design.columns.len()];
        for (cell, variance) in variances.iter().enumerate() {
            let row: Vec<f64> = design.columns.iter().map(|x| x[cell] * variance).collect();
            explaining.iter_mut().zip(factor.whiten(&row).ok()?).for_each(|(all, x)| all.push(x));
        }
        Some(ScoreTest { risks: &fitted.risks, variances, explaining, penalty: design.penalty })
    }

    /// The `U² / V` and the bin of a column's best condition, of those that are `free` and do not go
    /// against its direction. `meeting` is from [`Grouping::meeting`](super::cells::Grouping::meeting).
    pub fn best(
        &self,
        column: &Column,
        meeting: &[f64],
        free: impl Fn(u8) -> bool,
    ) -> Option<(f64, u8)> {
        let (cells, mut best) = (self.risks.len(), None);
        vectorised!(|| {
            for &(bin, events) in &column.offered {
                let weights = &meeting[usize::from(bin) * cells..][..cells];
                let excess = events - dot(weights, self.risks);
                let mut variance = dot(weights, &self.variances) + self.penalty;
                for predictor in &self.explaining {
                    variance -= dot(weights, predictor).powi(2);
                }
                let statistic = excess * excess / variance;
                if statistic > best.map_or(0.0, |(most, _)| most)
                    && column.direction.is_none_or(|direction| direction.allows(excess))
                    && free(bin)
                {
                    best = Some((statistic, bin));
                }
            }
        });
        best
    }
}
