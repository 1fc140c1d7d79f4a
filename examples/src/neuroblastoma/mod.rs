//! Distant metastasis at diagnosis of neuroblastoma, in a cancer registry.

mod cohort;

use clinpred::metrics::Metric::{Accuracy, Brier, F1, Npv, Ppv, Sensitivity, Specificity};
use clinpred::study::Published;

use crate::Paper;
use crate::printed::{aucs, of_variant, table};

/// The study.
pub const PAPER: Paper = Paper {
    name: "neuroblastoma_metastasis",
    citation: "Machine learning prediction model for distant metastasis at diagnosis in pediatric \
        neuroblastoma: development, interpretation, and temporal validation. Transl Pediatr. \
        doi:10.21037/tp-2026-0650",
    page: include_str!("../../../docs/studies/neuroblastoma_metastasis.md"),
    simulate: cohort::simulate,
    notes: &[
        ("patient", "a row is a tumour record"),
        ("Year", "of diagnosis"),
        ("Age", "years at diagnosis"),
        ("Primary site", "or any others"),
        ("Income", "the county's median: under $75,000 (lower), or from $100,000 (higher)"),
        ("Residence", "a large city has a million people"),
        ("Nodes examined", "95 to 99 are codes for no count"),
        ("Nodes positive", "95, 97, 98 and 99 are codes for no count"),
        ("Combined stage", STAGE),
        ("Summary stage", STAGE),
        ("Historic stage", STAGE),
        ("Died in 36 months", "blank where unknown, and used only with metastases"),
        ("ICCC", "any other value leaves the record out"),
        ("Sequence", "the order of a patient's records within a year"),
    ],
};

const STAGE: &str = "blank where the system was not in use; any other value is indeterminate";

/// The predictors that it kept.
pub const PREDICTORS: [&str; 9] = [
    "Age",
    "Sex",
    "Race",
    "Period",
    "Histology",
    "Laterality",
    "Confirmation",
    "Size (mm)",
    "Nodes examined",
];

/// The sites of metastases, which the registry records from 2016.
pub const SITES: [&str; 6] = ["Bone", "Brain", "Liver", "Lung", "Distant nodes", "Other sites"];

/// Tables 2 and 3, and the analysis without the nodes examined.
pub fn published() -> Vec<Published> {
    // The AUC with its limits and the Brier score, on the hold-out and then on the temporal set.
    let models = [
        ("LightGBM", [([0.775, 0.743, 0.804], 0.193), ([0.802, 0.774, 0.829], 0.181)]),
        ("Random forest", [([0.771, 0.739, 0.801], 0.194), ([0.801, 0.772, 0.828], 0.184)]),
        ("XGBoost", [([0.768, 0.736, 0.799], 0.195), ([0.807, 0.778, 0.835], 0.180)]),
        ("MLP", [([0.761, 0.727, 0.792], 0.199), ([0.797, 0.768, 0.824], 0.185)]),
        ("SVM", [([0.750, 0.718, 0.782], 0.204), ([0.799, 0.771, 0.824], 0.182)]),
        ("Decision tree", [([0.750, 0.717, 0.784], 0.204), ([0.794, 0.764, 0.821], 0.180)]),
        ("Logistic", [([0.724, 0.689, 0.758], 0.212), ([0.782, 0.753, 0.812], 0.192)]),
    ];
    let calls =
        [[0.704, 0.767, 0.637, 0.692, 0.720, 0.728], [0.740, 0.750, 0.729, 0.761, 0.716, 0.755]];
    let ablated = [([0.769, 0.736, 0.799], 0.195), ([0.801, 0.771, 0.829], 0.182)];

    let (mut main, mut without) = (Vec::new(), Vec::new());
    for (i, set) in ["Hold-out", "Temporal"].into_iter().enumerate() {
        main.extend([
            aucs(set, &models.map(|(name, sets)| (name, sets[i].0))),
            table(set, [Brier], &models.map(|(name, sets)| (name, [sets[i].1]))),
            table(
                set,
                [Accuracy, Sensitivity, Specificity, Ppv, Npv, F1],
                &[("LightGBM", calls[i])],
            ),
        ]);
        let (auc, brier) = ablated[i];
        without.extend([
            aucs(set, &[("LightGBM", auc)]),
            table(set, [Brier], &[("LightGBM", [brier])]),
        ]);
    }
    [main.concat(), of_variant("The paper's predictors without Nodes examined", &without)].concat()
}
