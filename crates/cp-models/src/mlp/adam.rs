//! The Adam optimiser (Kingma and Ba 2015).

use cp_core::internal::vectorised;
use ndarray::Array2;

const DECAYS: [f32; 2] = [0.9, 0.999];
const EPSILON: f32 = 1e-8;

/// Numbers being learned, with their latest gradient and its running moments.
pub(super) struct Parameters {
    pub values: Array2<f32>,
    pub gradient: Array2<f32>,
    moments: [Array2<f32>; 2],
}

/// The size of the `step`th step, corrected for the moments' start at 0.
pub(super) fn step_size(learning_rate: f64, step: u32) -> f32 {
    let [first, second] = DECAYS.map(|decay| 1.0 - f64::from(decay).powf(step.into()));
    (learning_rate * second.sqrt() / first) as f32
}

impl Parameters {
    pub fn new(values: Array2<f32>) -> Parameters {
        let zeros = || Array2::zeros(values.dim());
        Parameters { gradient: zeros(), moments: [zeros(), zeros()], values }
    }

    /// Steps against the gradient and that of the ridge `penalty`.
    pub fn update(&mut self, size: f32, penalty: f32) {
        // Idle units decay into subnormal numbers, on which processors are many times slower.
        let flush = |x: f32, least: f32| if x.abs() < least { 0.0 } else { x };
        let Parameters { values, gradient, moments: [means, squares] } = self;
        let [values, gradient, means, squares] = [values, gradient, means, squares].map(cells);
        vectorised!(|| {
            let moments = means.iter_mut().zip(squares);
            for ((value, gradient), (mean, square)) in
                values.iter_mut().zip(&*gradient).zip(moments)
            {
                let gradient = flush(gradient + penalty * *value, 1e-15);
                *mean = flush(DECAYS[0] * *mean + (1.0 - DECAYS[0]) * gradient, 1e-30);
                *square =
                    flush(DECAYS[1] * *square + (1.0 - DECAYS[1]) * gradient * gradient, 1e-30);
                *value = flush(*value - size * *mean / (square.sqrt() + EPSILON), 1e-10);
            }
        },);
    }
}

/// The numbers of an array that was built row by row, for loops that must be vectorised.
pub(super) fn cells(array: &mut Array2<f32>) -> &mut [f32] {
    array.as_slice_mut().expect("the network's arrays are all in row order")
}
