//! Pneumonia after ischaemic stroke, from indices of the blood count.

mod cohort;

use crate::Paper;

/// The study.
pub const PAPER: Paper = Paper {
    name: "stroke_pneumonia",
    citation: "Xie M, Liu Z, Dai F, Cao Z, Wang X. Predicting stroke-associated pneumonia in acute \
        ischemic stroke: a machine learning model development and validation study with \
        CBC-derived inflammatory indices. Int J Gen Med 2025;18:3117-3128. doi:10.2147/IJGM.S524450",
    page: include_str!("../../../docs/studies/stroke_pneumonia.md"),
    simulate: cohort::simulate,
    notes: &[
        ("Age", "years"),
        ("BMI", "kg/m²"),
        ("NIHSS", "points at admission"),
        ("Neutrophils", COUNT),
        ("Lymphocytes", COUNT),
        ("Monocytes", COUNT),
        ("Platelets", COUNT),
        ("White cells", COUNT),
        ("Pneumonia", "the outcome"),
    ],
};

const COUNT: &str = "10^9/L, within 24 hours of admission";

/// The predictors that it kept, by falling SHAP importance.
pub const PREDICTORS: [&str; 6] = ["MLR", "SII", "NIHSS", "Age", "AISI", "PLR"];
