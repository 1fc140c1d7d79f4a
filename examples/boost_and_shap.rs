//! Boosted trees and their SHAP values on an `ndarray` matrix.

#![allow(clippy::print_stdout)]

use cp_boost::{Boost, Learner, Model, Samples, Seed};
use cp_explain::TreeShap;
use ndarray::{Array2, array};
use ndarray_rand::RandomExt;
use ndarray_rand::rand_distr::StandardUniform;

const NAMES: [&str; 3] = ["age", "urea", "height"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Simulated patients, whose risk rises with age and urea but not with height.
    let mut rng = Seed(1).rng();
    let mut draw = |columns| Array2::random_using((2000, columns), StandardUniform, &mut rng);
    let x: Array2<f64> = draw(3) * array![60.0, 18.0, 40.0] + array![30.0, 2.0, 150.0];
    let risks = x.dot(&array![0.06, 0.2, 0.0]).mapv(|sum| 1.0 / (1.0 + f64::exp(7.0 - sum)));
    let y: Vec<bool> = draw(1).iter().zip(&risks).map(|(chance, risk)| chance < risk).collect();

    let model = Boost::default().fit(&Samples::new(x.view(), &y)?, Seed(1))?;

    // NaN is a missing value.
    let patient = array![[82.0, 16.5, f64::NAN]];
    let shap = TreeShap::new(model.ensemble())?.values(patient.view())?;
    println!("A simulated patient, in log-odds\n{:<16}{:+.2}", "average", shap.base);
    for ((name, value), contribution) in NAMES.iter().zip(&patient).zip(&shap.values) {
        println!("{name:<8}{value:<8}{contribution:+.2}");
    }
    println!("Risk: {:.0}%", 100.0 * model.predict(patient.view())?[0]);
    Ok(())
}
