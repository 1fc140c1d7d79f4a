//! 574 simulated patients with their blood counts, in 10^9/L.

use clinpred::Result;
use clinpred::data::{Seed, Simulated, Simulation, Table};

pub fn simulate(seed: Seed) -> Result<Table> {
    let toast = [
        ("Large artery", 0.38, 0.50),
        ("Cardioembolic", 0.08, 0.16),
        ("Small vessel", 0.44, 0.25),
        ("Other or undetermined", 0.10, 0.09),
    ];
    let simulation = Simulation::new("Pneumonia", 574, 186).with([
        Simulated::normal("Age", [63.0, 12.0], [70.0, 12.0]).within(19.0, 98.0).decimals(0),
        Simulated::levels("Sex", &[("Female", 0.34, 0.37), ("Male", 0.66, 0.63)]),
        // A gap this small is held, since chance could leave it short of significance.
        Simulated::normal("BMI", [25.3, 3.4], [24.2, 3.6])
            .within(14.0, 45.0)
            .decimals(1)
            .mean_among("not Pneumonia", [25.3, 3.4])
            .mean_among("Pneumonia", [24.2, 3.6]),
        Simulated::flag("Hypertension", 0.71, 0.74).correlated("Age", 0.2),
        Simulated::flag("Diabetes", 0.31, 0.36).correlated("BMI", 0.2),
        Simulated::flag("Coronary disease", 0.16, 0.27).correlated("Age", 0.3),
        Simulated::flag("Smoking", 0.31, 0.28).correlated("Sex", 0.6),
        Simulated::flag("Drinking", 0.20, 0.21).correlated("Smoking", 0.6),
        Simulated::quartiles("NIHSS", [3.0, 2.0, 5.0], [6.0, 3.0, 10.0])
            .within(0.0, 42.0)
            .decimals(0),
        Simulated::levels("TOAST", &toast),
        Simulated::quartiles("Neutrophils", [4.4, 3.5, 5.6], [5.6, 4.2, 7.5])
            .correlated("NIHSS", 0.2),
        Simulated::quartiles("Lymphocytes", [1.8, 1.4, 2.3], [1.4, 1.0, 1.85])
            .correlated("Age", -0.2),
        Simulated::quartiles("Monocytes", [0.44, 0.35, 0.55], [0.54, 0.41, 0.70])
            .correlated("Neutrophils", 0.45),
        Simulated::skewed("Platelets", [228.0, 60.0], [228.0, 68.0])
            .correlated("Neutrophils", 0.25)
            .decimals(0),
        Simulated::skewed("other cells", [0.17, 0.12], [0.17, 0.12]).hidden(),
        Simulated::formula("White cells", "Neutrophils + Lymphocytes + Monocytes + `other cells`"),
    ]);
    Ok(simulation.draw(seed)?)
}
