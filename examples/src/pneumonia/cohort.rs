//! 1,065 simulated admissions with 76 variables, a fifth of whose cells are missing.

use clinpred::Result;
use clinpred::data::{Seed, Simulated, Simulation, Table};

/// A test's name, its mean and SD in survivors, its correlation with the first test of its panel,
/// its own shift in those who die, in SDs, and the decimals that it is reported to.
type Test = (&'static str, f64, f64, f64, f64, u8);

/// Each panel's share of missing values, and its tests.
#[rustfmt::skip]
const PANELS: &[(f64, &[Test])] = &[
    (0.0, &[
        ("Systolic pressure (mmHg)", 130.0, 22.0, 1.0, -0.7, 0),
        ("Diastolic pressure (mmHg)", 74.0, 12.0, 0.7, 0.0, 0),
    ]),
    (0.0, &[
        ("Pulse (/min)", 92.0, 18.0, 1.0, 0.2, 0),
        ("Respiration (/min)", 21.0, 4.0, 0.3, 0.2, 0),
        ("Temperature (°C)", 37.3, 0.8, 0.3, -0.3, 1),
    ]),
    (0.01, &[
        ("White cells (10^9/L)", 9.8, 5.0, 1.0, 0.2, 1),
        ("Lymphocytes (%)", 14.0, 7.0, -0.5, -0.2, 1),
        ("Monocytes (%)", 7.0, 3.0, -0.2, -0.5, 1),
        ("Eosinophils (%)", 1.0, 1.2, -0.2, 0.0, 1),
        ("Basophils (%)", 0.3, 0.2, -0.1, 0.0, 1),
    ]),
    (0.01, &[
        ("Haemoglobin (g/dL)", 12.1, 2.1, 1.0, -0.2, 1),
        ("Haematocrit (%)", 36.3, 6.1, 0.97, 0.0, 1),
        ("Red cells (10^12/L)", 3.95, 0.7, 0.9, 0.0, 2),
        ("MCV (fL)", 92.0, 6.0, 0.1, 0.0, 1),
        ("MCH (pg)", 30.6, 2.2, 0.3, 0.0, 1),
        ("MCHC (g/dL)", 33.3, 1.2, 0.4, 0.0, 1),
        ("RDW (%)", 14.0, 1.8, -0.5, 0.0, 1),
    ]),
    (0.01, &[
        ("Platelets (10^9/L)", 230.0, 95.0, 1.0, 0.0, 0),
        ("Plateletcrit (%)", 0.23, 0.09, 0.95, 0.0, 2),
        ("MPV (fL)", 10.0, 1.0, -0.4, 0.0, 1),
        ("PDW (fL)", 11.2, 2.2, -0.4, 0.0, 1),
    ]),
    (0.02, &[
        ("Urea nitrogen (mg/dL)", 22.0, 15.0, 1.0, 0.5, 0),
        ("Creatinine (mg/dL)", 1.1, 0.7, 0.7, 0.0, 2),
        ("Uric acid (mg/dL)", 4.7, 2.1, 0.5, 0.0, 1),
        ("Phosphate (mg/dL)", 3.2, 0.9, 0.4, 0.0, 1),
        ("Potassium (mmol/L)", 4.1, 0.6, 0.3, 0.0, 1),
        ("Magnesium (mg/dL)", 2.0, 0.3, 0.3, 0.0, 1),
    ]),
    (0.02, &[
        ("Sodium (mmol/L)", 136.0, 5.0, 1.0, 0.0, 0),
        ("Chloride (mmol/L)", 101.0, 5.5, 0.8, 0.0, 0),
        ("Osmolality (mOsm/kg)", 288.0, 13.0, 0.7, 0.0, 0),
    ]),
    (0.03, &[
        ("ALT (IU/L)", 29.0, 24.0, 1.0, 0.0, 0),
        ("AST (IU/L)", 39.0, 28.0, 0.7, 0.5, 0),
        ("Alkaline phosphatase (IU/L)", 88.0, 42.0, 0.3, 0.0, 0),
        ("GGT (IU/L)", 48.0, 50.0, 0.5, 0.0, 0),
        ("Total bilirubin (mg/dL)", 0.7, 0.4, 0.3, 0.0, 1),
        ("Direct bilirubin (mg/dL)", 0.2, 0.12, 0.3, 0.0, 2),
    ]),
    (0.03, &[
        ("Total protein (g/dL)", 6.5, 0.75, 1.0, -0.5, 1),
        ("Albumin (g/dL)", 3.5, 0.55, 0.6, 0.0, 1),
        ("Calcium (mg/dL)", 8.6, 0.6, 0.5, 0.0, 1),
        ("Cholesterol (mg/dL)", 140.0, 40.0, 0.3, 0.0, 0),
    ]),
    (0.03, &[("Glucose (mg/dL)", 140.0, 55.0, 1.0, 0.5, 0)]),
    (0.35, &[
        ("CRP (mg/dL)", 9.0, 7.5, 1.0, 0.2, 1),
        ("Procalcitonin (ng/mL)", 1.5, 5.0, 0.5, 0.0, 2),
        ("ESR (mm/h)", 48.0, 26.0, 0.5, 0.0, 0),
        ("Ferritin (ng/mL)", 520.0, 540.0, 0.4, 0.0, 0),
        ("LDH (IU/L)", 310.0, 140.0, 0.3, 0.5, 0),
    ]),
    (0.35, &[
        ("INR", 1.12, 0.17, 1.0, 0.2, 2),
        ("Prothrombin time (s)", 13.2, 1.9, 0.97, 0.0, 1),
        ("aPTT (s)", 31.0, 6.0, 0.5, 0.0, 1),
        ("Fibrinogen (mg/dL)", 480.0, 150.0, 0.0, 0.0, 0),
        ("D-dimer (mg/L)", 2.4, 3.5, 0.3, 0.0, 2),
    ]),
    (0.45, &[
        ("Bicarbonate (mmol/L)", 24.0, 4.0, 1.0, -0.2, 1),
        ("pH", 7.43, 0.06, 0.3, 0.0, 2),
        ("PaCO2 (mmHg)", 36.0, 8.0, 0.6, 0.0, 1),
        ("PaO2 (mmHg)", 80.0, 24.0, 0.0, -0.2, 1),
        ("Lactate (mmol/L)", 1.7, 1.1, -0.4, 0.0, 1),
    ]),
    (0.7, &[
        ("Troponin T (ng/L)", 32.0, 50.0, 1.0, 0.2, 0),
        ("CK-MB (ng/mL)", 2.8, 3.0, 0.5, 0.0, 1),
        ("Creatine kinase (IU/L)", 170.0, 250.0, 0.3, 0.0, 0),
        ("Myoglobin (ng/mL)", 120.0, 160.0, 0.5, 0.0, 0),
        ("NT-proBNP (pg/mL)", 1900.0, 4000.0, 0.6, 0.0, 0),
    ]),
    (0.67, &[("Amylase (IU/L)", 62.0, 40.0, 1.0, 0.0, 0), ("Lipase (IU/L)", 36.0, 30.0, 0.6, 0.0, 0)]),
    (0.67, &[
        ("Triglycerides (mg/dL)", 105.0, 55.0, 1.0, 0.0, 0),
        ("HDL (mg/dL)", 39.0, 14.0, -0.3, 0.0, 0),
        ("LDL (mg/dL)", 80.0, 31.0, 0.2, 0.0, 0),
        ("HbA1c (%)", 6.4, 1.2, 0.2, 0.0, 1),
    ]),
    // Whatever is left of the paper's 16,552 missing cells.
    (727.0 / 1065.0, &[("Ammonia (µg/dL)", 52.0, 26.0, 1.0, 0.0, 0)]),
];

pub fn simulate(seed: Seed) -> Result<Table> {
    let (systolic, diastolic) = ("`Systolic pressure (mmHg)`", "`Diastolic pressure (mmHg)`");
    let neutrophils =
        "100 - `Lymphocytes (%)` - `Monocytes (%)` - `Eosinophils (%)` - `Basophils (%)`";
    let simulation = Simulation::new("Died", 1065, 188)
        .with([
            Simulated::normal("Age", [69.0, 15.0], [76.5, 12.0]).within(19.0, 102.0).decimals(0),
            Simulated::levels("Sex", &[("Female", 0.42, 0.42), ("Male", 0.58, 0.58)]),
            Simulated::levels("COVID-19", &[("Negative", 0.65, 0.5), ("Positive", 0.35, 0.5)]),
        ])
        .with(PANELS.iter().flat_map(|&(missing, tests)| panel(missing, tests)))
        .with([
            Simulated::formula(
                "Mean pressure (mmHg)",
                &format!("({systolic} + 2 * {diastolic}) / 3"),
            )
            .decimals(0),
            Simulated::formula("Pulse pressure (mmHg)", &format!("{systolic} - {diastolic}")),
            Simulated::formula("Neutrophils (%)", neutrophils).within(1.0, 99.0).missing(0.01),
            Simulated::normal("O2 saturation (%)", [94.5, 3.5], [92.5, 5.0])
                .correlated("PaO2 (mmHg)", 0.8)
                .within(50.0, 100.0)
                .decimals(1)
                .missing(0.45),
            Simulated::normal("Base excess (mmol/L)", [0.0, 4.0], [-0.8, 4.0])
                .correlated("Bicarbonate (mmol/L)", 0.9)
                .decimals(1)
                .missing(0.45),
        ]);
    Ok(simulation.draw(seed)?)
}

/// Log-normal tests, each of which also shifts with the first as far as it is correlated with it.
fn panel(missing: f64, tests: &'static [Test]) -> impl Iterator<Item = Simulated> {
    let (first, .., first_shift, _) = tests[0];
    tests.iter().map(move |&(name, mean, sd, r, own, decimals)| {
        let shift = if name == first { own } else { own + r * first_shift };
        let ratio = 1.0 + shift * sd / mean;
        let test = Simulated::skewed(name, [mean, sd], [mean * ratio, sd * ratio])
            .decimals(decimals)
            .missing(missing);
        if name == first { test } else { test.correlated(first, r) }
    })
}
