//! A network in training: the forward and backward passes.

use cp_core::internal::vectorised;
use cp_core::{Result, Samples, Seed, logit, sigmoid};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, Axis};
use rand::Rng;

use super::adam::{Parameters, cells, step_size};
use super::model::CHUNK;
use super::{Layer, Mlp, MlpModel};
use crate::Error;
use crate::input::shares;

/// Samples in single precision.
pub(super) struct Rows<'a> {
    x: Array2<f32>,
    y: &'a [bool],
    shares: Vec<f64>,
}

impl<'a> Rows<'a> {
    pub fn new(samples: &'a Samples) -> Self {
        let x = samples.x();
        let x = Array2::from_shape_fn(x.dim(), |cell| x[cell] as f32);
        Rows { x, y: samples.y(), shares: shares(samples) }
    }
}

pub(super) struct Network<'a> {
    settings: &'a Mlp,
    /// Each layer's weights, and its biases as one row.
    layers: Vec<[Parameters; 2]>,
    steps: u32,
}

impl<'a> Network<'a> {
    /// Glorot's uniform weights, except that the output starts at the prevalence.
    pub fn new(settings: &'a Mlp, rows: &Rows, seed: Seed) -> Self {
        let (widths, mut rng) = (settings.widths(rows.x.ncols()), seed.rng());
        let prevalence: f64 = rows.shares.iter().zip(rows.y).map(|(w, &y)| w * f64::from(y)).sum();
        let layer = |k: usize| {
            let shape = (widths[k], widths[k + 1]);
            let (bound, bias) = match k == settings.hidden.len() {
                true => (0.0, logit(prevalence).clamp(-20.0, 20.0) as f32),
                false => ((6.0 / (shape.0 + shape.1) as f32).sqrt(), 0.0),
            };
            let weights =
                Array2::from_shape_simple_fn(shape, || bound * rng.random_range(-1.0..1.0));
            [weights, Array2::from_elem((1, shape.1), bias)].map(Parameters::new)
        };
        Network { settings, layers: (0..widths.len() - 1).map(layer).collect(), steps: 0 }
    }

    /// Takes one step on the rows of a batch.
    pub fn learn(&mut self, rows: &Rows, batch: &[usize], seed: Seed) {
        let x = rows.x.select(Axis(0), batch);
        let (hidden, mut errors) = self.forward(x.view(), self.settings.dropout, seed);
        // Dividing by the full batch size gives the rows of a short last batch no extra weight.
        let batches = rows.y.len() as f64 / self.settings.batch_size.min(rows.y.len()) as f64;
        for (error, &row) in errors.iter_mut().zip(batch) {
            let residual = sigmoid(f64::from(*error)) - f64::from(rows.y[row]);
            *error = (residual * rows.shares[row] * batches) as f32;
        }
        self.backward(x, hidden, errors);
        self.steps = self.steps.saturating_add(1);
        let size = step_size(self.settings.learning_rate, self.steps);
        for [weights, biases] in &mut self.layers {
            weights.update(size, self.settings.penalty as f32);
            biases.update(size, 0.0);
        }
    }

    /// The outputs of each hidden layer, and the log-odds.
    fn forward(
        &self,
        x: ArrayView2<f32>,
        dropout: f64,
        seed: Seed,
    ) -> (Vec<Array2<f32>>, Array2<f32>) {
        let apply = |[weights, biases]: &[Parameters; 2], before: Option<&Array2<f32>>| {
            let mut outputs = Array2::zeros((x.nrows(), weights.values.ncols()));
            let inputs = before.map_or(x.view(), |before| before.view());
            general_mat_mul(1.0, &inputs, &weights.values, 0.0, &mut outputs);
            outputs + &biases.values
        };
        let mut hidden: Vec<Array2<f32>> = Vec::new();
        let mut outputs = apply(&self.layers[0], None);
        for layer in &self.layers[1..] {
            activate(cells(&mut outputs), dropout, seed.child("layer", hidden.len()));
            hidden.push(outputs);
            outputs = apply(layer, hidden.last());
        }
        (hidden, outputs)
    }

    /// Sets every gradient, from the loss's derivatives by the log-odds.
    fn backward(&mut self, x: Array2<f32>, hidden: Vec<Array2<f32>>, mut errors: Array2<f32>) {
        let boost = (1.0 / (1.0 - self.settings.dropout)) as f32;
        let inputs = hidden.into_iter().rev().chain([x]);
        for ((k, [weights, biases]), mut inputs) in
            self.layers.iter_mut().enumerate().rev().zip(inputs)
        {
            general_mat_mul(1.0, &inputs.t(), &errors, 0.0, &mut weights.gradient);
            biases.gradient.assign(&errors.sum_axis(Axis(0)));
            if k > 0 {
                let mut earlier = Array2::zeros(inputs.dim());
                general_mat_mul(boost, &errors, &weights.values.t(), 0.0, &mut earlier);
                for (error, &mut output) in cells(&mut earlier).iter_mut().zip(cells(&mut inputs)) {
                    *error = if output > 0.0 { *error } else { 0.0 };
                }
                errors = earlier;
            }
        }
    }

    /// The mean log loss, without dropout.
    pub fn loss(&self, rows: &Rows) -> f64 {
        let chunks = rows.x.axis_chunks_iter(Axis(0), CHUNK);
        let log_odds = chunks.flat_map(|chunk| self.forward(chunk, 0.0, Seed(0)).1);
        let loss = |((log_odds, &event), share): ((f32, &bool), &f64)| {
            -share * sigmoid(f64::from(if event { log_odds } else { -log_odds }).max(-700.0)).ln()
        };
        log_odds.zip(rows.y).zip(&rows.shares).map(loss).sum()
    }

    /// The network as it stands.
    pub fn model(&self) -> Result<MlpModel> {
        if self.layers.iter().flatten().any(|part| !part.values.sum().is_finite()) {
            let remedy = "standardise the columns or lower `learning_rate`";
            return Err(Error::NotConverged { remedy }.into());
        }
        let layer = |[weights, biases]: &[Parameters; 2]| Layer {
            weights: weights.values.mapv(f64::from),
            biases: biases.values.row(0).mapv(f64::from),
        };
        Ok(self.layers.iter().map(layer).collect::<Vec<_>>().try_into()?)
    }
}

/// Rectifies the outputs and silences a share of them, raising the rest to keep their mean.
fn activate(outputs: &mut [f32], dropout: f64, seed: Seed) {
    let (cut, boost) = ((dropout * u64::MAX as f64) as u64, (1.0 / (1.0 - dropout)) as f32);
    vectorised!(|| {
        for (i, output) in outputs.iter_mut().enumerate() {
            let kept = (*output > 0.0) & (seed.hash(i as u64) >= cut);
            *output = if kept { *output * boost } else { 0.0 };
        }
    },);
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn gradients_match_finite_differences_under_dropout() {
        let mut rng = Seed(1).rng();
        let x = Array2::from_shape_simple_fn((6, 3), || rng.random_range(-1.0..1.0));
        let samples = Samples::new(x, [true, false].repeat(3)).unwrap();
        let (rows, settings) = (Rows::new(&samples), Mlp { hidden: vec![5, 4], ..Mlp::default() });
        let mut network = Network::new(&settings, &rows, Seed(2));
        for part in network.layers.iter_mut().flatten() {
            part.values.mapv_inplace(|_| rng.random_range(-1.0..1.0));
        }
        let pass = |network: &Network| network.forward(rows.x.view(), settings.dropout, Seed(3));
        network.backward(rows.x.clone(), pass(&network).0, Array2::ones((6, 1)));
        for (layer, part) in (0..3).flat_map(|layer| [(layer, 0), (layer, 1)]) {
            for (cell, &gradient) in network.layers[layer][part].gradient.clone().indexed_iter() {
                let [up, down, _] = [1e-3, -2e-3, 1e-3].map(|nudge| {
                    network.layers[layer][part].values[cell] += nudge;
                    pass(&network).1.sum()
                });
                assert_abs_diff_eq!(gradient, (up - down) / 2e-3, epsilon = 5e-3);
            }
        }
    }
}
