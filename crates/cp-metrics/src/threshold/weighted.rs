//! The measures of a two-by-two table whose rows need not count alike.

/// A [`Confusion`](crate::Confusion) in the population. Its measures are NaN for 0/0, and are
/// public through [`Metric`](crate::Metric).
#[derive(Clone, Copy)]
pub(crate) struct WeightedConfusion {
    pub true_positives: f64,
    pub false_positives: f64,
    pub false_negatives: f64,
    pub true_negatives: f64,
}

impl WeightedConfusion {
    pub fn accuracy(self) -> f64 {
        let [events, others, ..] = self.margins();
        (self.true_positives + self.true_negatives) / (events + others)
    }

    pub fn sensitivity(self) -> f64 {
        self.true_positives / (self.true_positives + self.false_negatives)
    }

    pub fn ppv(self) -> f64 {
        self.true_positives / (self.true_positives + self.false_positives)
    }

    pub fn f1(self) -> f64 {
        let [events, _, positive, _] = self.margins();
        2.0 * self.true_positives / (events + positive)
    }

    /// The mean of a measure over the two choices of which class is the event.
    pub fn macro_average(self, measure: impl Fn(Self) -> f64) -> f64 {
        (measure(self) + measure(self.swapped())) / 2.0
    }

    pub fn mcc(self) -> f64 {
        self.determinant() / self.margins().iter().product::<f64>().sqrt()
    }

    pub fn kappa(self) -> f64 {
        let [events, others, positive, negative] = self.margins();
        2.0 * self.determinant() / (positive * others + events * negative)
    }

    /// The table with the other class as the event.
    pub fn swapped(self) -> Self {
        WeightedConfusion {
            true_positives: self.true_negatives,
            false_positives: self.false_negatives,
            false_negatives: self.false_positives,
            true_negatives: self.true_positives,
        }
    }

    fn determinant(self) -> f64 {
        self.true_positives * self.true_negatives - self.false_positives * self.false_negatives
    }

    /// Events, non-events, positive calls and negative calls.
    fn margins(self) -> [f64; 4] {
        [
            self.true_positives + self.false_negatives,
            self.true_negatives + self.false_positives,
            self.true_positives + self.false_positives,
            self.true_negatives + self.false_negatives,
        ]
    }
}
