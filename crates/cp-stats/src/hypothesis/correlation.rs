//! Whether two variables are correlated.

use crate::describe::complete_pairs;
use crate::error::check_rows;
use crate::{Correlation, Effect, Estimate, Method, Result, Test, pearson, spearman, t_two_sided};

impl Correlation {
    /// The correlation, tested by `t = r √((n - 2) / (1 - r²))`. Pearson's has an interval by
    /// Fisher's z.
    ///
    /// R's `cor.test(x, y, method, exact = FALSE)`, except that the statistic is always `t`.
    pub fn test(self, x: &[f64], y: &[f64]) -> Result<Effect> {
        let rows = complete_pairs(x, y)?.0.len();
        check_rows("a test of correlation", 3, rows)?;
        let df = (rows - 2) as f64;
        let (r, estimate) = match self {
            Correlation::Pearson => pearson(x, y).map(|r| {
                let z = Estimate::wald(r.atanh(), (df - 1.0).powf(-0.5));
                (r, Estimate { estimate: Some(r), ..z.map(f64::tanh) })
            }),
            Correlation::Spearman => spearman(x, y).map(|r| (r, Estimate::point(r))),
        }?;
        let t = r * (df / (1.0 - r * r)).sqrt();
        Ok(Effect {
            estimate,
            test: Test::new(Method::Correlation, t, Some(df), t_two_sided(t, df)),
        })
    }
}
