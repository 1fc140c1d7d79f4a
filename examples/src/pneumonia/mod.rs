//! Death after admission with pneumonia, from the first day's laboratory tests.

mod cohort;

use clinpred::metrics::Metric::{
    Accuracy, Auc, ConfidenceEce, MacroF1, MacroPrecision, MacroRecall,
};
use clinpred::study::Published;

use crate::Paper;
use crate::printed::{of_variant, table};

/// The study.
pub const PAPER: Paper = Paper {
    name: "pneumonia_mortality",
    citation: "Baik SM, Hong KS, Lee JM, Park DJ. Integrating ensemble and machine learning models \
        for early prediction of pneumonia mortality using laboratory tests. Heliyon \
        2024;10(14):e34525. doi:10.1016/j.heliyon.2024.e34525",
    page: include_str!("../../../docs/studies/pneumonia_mortality.md"),
    simulate: cohort::simulate,
    notes: &[("Age", "years"), ("Died", "the outcome")],
};

/// Table 2, which is at the cut-offs for the best F1, and then Table 1.
pub fn published() -> Vec<Published> {
    let table_2 = [
        ("XGBoost", [0.8989, 0.88, 0.80, 0.79, 0.80]),
        ("CatBoost", [0.8962, 0.88, 0.83, 0.78, 0.80]),
        ("LightGBM", [0.8968, 0.88, 0.77, 0.79, 0.78]),
        ("Random forest", [0.8586, 0.88, 0.83, 0.78, 0.80]),
        ("SVM", [0.8224, 0.86, 0.77, 0.74, 0.75]),
        ("kNN", [0.7732, 0.85, 0.75, 0.67, 0.70]),
        ("MLP", [0.8498, 0.86, 0.76, 0.75, 0.75]),
    ];
    let table_1 = [
        ("Soft vote", [0.90, 0.84, 0.79, 0.81, 0.040]),
        ("XGBoost", [0.88, 0.84, 0.72, 0.76, 0.026]),
        ("CatBoost", [0.88, 0.84, 0.70, 0.74, 0.035]),
        ("LightGBM", [0.88, 0.84, 0.70, 0.74, 0.033]),
        ("Random forest", [0.88, 0.84, 0.70, 0.74, 0.037]),
        ("SVM", [0.86, 0.79, 0.69, 0.72, 0.038]),
        ("kNN", [0.85, 0.87, 0.60, 0.63, 0.086]),
        ("MLP", [0.86, 0.78, 0.70, 0.73, 0.027]),
    ];
    let calls = [Accuracy, MacroPrecision, MacroRecall, MacroF1];
    let with_auc = [Auc, Accuracy, MacroPrecision, MacroRecall, MacroF1];
    let with_ece = [Accuracy, MacroPrecision, MacroRecall, MacroF1, ConfidenceEce];
    [
        table("Hold-out", [Auc], &[("Soft vote", [0.9006])]),
        table("Hold-out", calls, &[("Hard vote", [0.90, 0.84, 0.79, 0.81])]),
        table("Hold-out", with_auc, &table_2),
        of_variant("Threshold of 0.5", &[table("Hold-out", with_ece, &table_1)]),
    ]
    .concat()
}
