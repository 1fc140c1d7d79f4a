//! Pneumonia within 90 days of starting chemotherapy for non-Hodgkin lymphoma.

mod cohort;

use clinpred::metrics::Metric::{Accuracy, Brier, F1, Specificity};
use clinpred::study::Published;

use crate::Paper;
use crate::printed::{aucs, table};

/// The study.
pub const PAPER: Paper = Paper {
    name: "lymphoma_pneumonia",
    citation: "Interpretable machine learning model to predict 90-day radiographically confirmed \
        pneumonia after chemotherapy initiation in non-Hodgkin lymphoma: development and internal \
        validation of a single-center cohort. Front Med 2025. doi:10.3389/fmed.2025.1674896",
    page: include_str!("../../../docs/studies/lymphoma_pneumonia.md"),
    simulate: cohort::simulate,
    notes: &[
        ("eGFR below 80", "in mL/min/1.73 m²"),
        ("Pneumonia", "the outcome, within 90 days of starting chemotherapy"),
    ],
};

/// The predictors that it kept, by falling SHAP importance.
pub const PREDICTORS: [&str; 4] = ["eGFR below 80", "Smoking", "Drinking", "High-grade malignancy"];

/// The figures in its text.
pub fn published() -> Vec<Published> {
    let held_out = [
        ("GBM", [0.855, 0.746, 0.964]),
        ("Logistic", [0.844, 0.732, 0.957]),
        ("LightGBM", [0.841, 0.729, 0.953]),
        ("SVM", [0.841, 0.729, 0.953]),
        ("kNN", [0.588, 0.451, 0.724]),
    ];
    let training = [
        ("GBM", [0.853, 0.789, 0.916]),
        ("Logistic", [0.841, 0.775, 0.908]),
        ("LightGBM", [0.843, 0.777, 0.909]),
        ("SVM", [0.844, 0.778, 0.910]),
        ("kNN", [0.806, 0.739, 0.874]),
    ];
    let calls = [("GBM", [0.717, 0.676]), ("LightGBM", [0.750, 0.730])];
    [
        aucs("Hold-out", &held_out),
        table("Hold-out", [Brier, F1], &[("GBM", [0.155, 0.679])]),
        table("Hold-out", [Accuracy, Specificity], &calls),
        aucs("Training", &training),
        table("Training", [Brier], &[("GBM", [0.151])]),
    ]
    .concat()
}
