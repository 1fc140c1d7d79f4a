//! 205 simulated patients with 35 yes/no predictors.

use clinpred::Result;
use clinpred::data::{Seed, Simulated, Simulation, Table};

pub fn simulate(seed: Seed) -> Result<Table> {
    let simulation = Simulation::new("Pneumonia", 205, 79).with([
        // The printed counts.
        counted("Male", 61.0, 55.0),
        counted("Smoking", 21.0, 45.0).correlated("Male", 0.6),
        counted("Drinking", 22.0, 46.0).correlated("Smoking", 0.6),
        counted("High-grade malignancy", 58.0, 64.0),
        counted("Stage III-IV", 74.0, 62.0).correlated("High-grade malignancy", 0.3),
        counted("eGFR below 80", 12.0, 41.0),
        // Counts that give the printed p-values.
        counted("Over 60", 70.0, 52.0).correlated("eGFR below 80", 0.3),
        counted("High NCCN-IPI", 53.0, 41.0).correlated("Stage III-IV", 0.5),
        counted("Marrow suppression", 67.0, 45.0),
        counted("Hepatitis B", 27.0, 11.0),
        counted("Overweight", 37.0, 21.0),
        counted("Hypertension", 44.0, 28.0).correlated("Over 60", 0.4),
        counted("Diabetes", 9.0, 8.0).correlated("Overweight", 0.3),
        counted("Rituximab regimen", 84.0, 59.0),
        // Counts whose differences are spread as chance would spread them, short of p = 0.05.
        counted("B symptoms", 37.0, 25.0).correlated("Stage III-IV", 0.3),
        test("Abnormal white cells", 30.0, 22.0),
        test("Abnormal neutrophils", 25.0, 20.0).correlated("Abnormal white cells", 0.8),
        test("Low lymphocytes", 50.0, 32.0).correlated("Abnormal white cells", 0.3),
        test("Low haemoglobin", 47.0, 35.0),
        test("High RDW", 31.0, 20.0).correlated("Low haemoglobin", 0.5),
        test("Low iron", 44.0, 27.0).correlated("Low haemoglobin", 0.5),
        test("Abnormal platelets", 28.0, 13.0),
        test("Abnormal MPV", 15.0, 9.0).correlated("Abnormal platelets", 0.3),
        test("Abnormal plateletcrit", 33.0, 18.0).correlated("Abnormal platelets", 0.8),
        test("Low albumin", 51.0, 41.0),
        test("Low A/G ratio", 35.0, 26.0).correlated("Low albumin", 0.6),
        test("Low calcium", 26.0, 15.0).correlated("Low albumin", 0.5),
        test("High CRP", 52.0, 40.0).correlated("Low albumin", 0.4),
        test("High ALT", 15.0, 6.0),
        test("High AST", 21.0, 10.0).correlated("High ALT", 0.7),
        test("High LDH", 49.0, 33.0).correlated("High NCCN-IPI", 0.4),
        test("High HBDH", 49.0, 29.0).correlated("High LDH", 0.85),
        test("High triglycerides", 40.0, 17.0),
        test("Low HDL", 58.0, 34.0).correlated("High triglycerides", 0.4),
        test("High LDL", 22.0, 9.0),
    ]);
    Ok(simulation.draw(seed)?)
}

/// From the counts among the 126 without pneumonia and the 79 with it.
fn counted(name: &str, without: f64, with: f64) -> Simulated {
    Simulated::levels(name, &[("No", 126.0 - without, 79.0 - with), ("Yes", without, with)])
}

/// A laboratory test, which a few patients lack.
fn test(name: &str, without: f64, with: f64) -> Simulated {
    counted(name, without, with).missing(0.03)
}
