//! The TRIPOD+AI checklist, in our own words.

use super::study::Study;
use super::{
    centres, cohort, limits, methods, performance, recalibration, regression, subgroups, summary,
    tuning,
};
use crate::document::{Section, Style, Table};

const TITLE: &str = "TRIPOD+AI checklist";
const NOWHERE: &str = "";
const ALL: &str = "The whole item";

/// Each item's number, what it asks, the section that answers it, and what is left for the author.
#[rustfmt::skip]
const ITEMS: [(&str, &str, &str, &str); 52] = [
    ("1", "A title that names the kind of study, the population and the outcome", NOWHERE, ALL),
    ("2", "An abstract", summary::TITLE, "Context, setting and registration"),
    ("3a", "The clinical problem, and why existing models do not solve it", NOWHERE, ALL),
    ("3b", "For whom the model is, who will use it, and at what point in care", NOWHERE, ALL),
    ("3c", "Known inequalities in health between groups", NOWHERE, ALL),
    ("4", "The aims: development, validation or both", summary::TITLE, "The clinical aim"),
    ("5a", "Where each data set comes from, and whom it represents", NOWHERE, ALL),
    ("5b", "When recruitment and follow-up began and ended", NOWHERE, ALL),
    ("6a", "The setting and the centres", NOWHERE, ALL),
    ("6b", "Who was eligible", cohort::TITLE, "Criteria applied before this file was made"),
    ("6c", "Treatments, and how the analysis dealt with them", NOWHERE, ALL),
    ("7", "Cleaning and checking of the data", methods::TITLE, "Earlier cleaning; whether it differed between groups"),
    ("8a", "The outcome and its time horizon", summary::TITLE, "Definition, timing and reason"),
    ("8b", "Who judged a subjective outcome", NOWHERE, ALL),
    ("8c", "Blinding of those who judged the outcome", NOWHERE, ALL),
    ("9a", "How the candidate predictors were picked", methods::TITLE, "Why these were collected"),
    ("9b", "Each predictor's definition, timing and blinding", NOWHERE, ALL),
    ("9c", "Who judged subjective predictors", NOWHERE, ALL),
    ("10", "Why the study has this size, and whether that is enough", methods::TITLE, "How the size came about; its adequacy for validation"),
    ("11", "What was done about missing values", methods::TITLE, "Why they are missing"),
    ("12a", "Which rows served which purpose", methods::TITLE, ""),
    ("12b", "Transformation and scaling of predictors", methods::TITLE, ""),
    ("12c", "The kinds of model, their tuning and internal validation", methods::TITLE, "Why these kinds"),
    ("12d", "How differences between centres were handled", centres::TITLE, ""),
    ("12e", "The measures and plots of performance", methods::TITLE, ""),
    ("12f", "How the model was updated, if it was", recalibration::TITLE, "Why it was updated"),
    ("12g", "How the validated predictions were computed", methods::TITLE, "The model's source"),
    ("13", "Any remedy for class imbalance, and recalibration after it", methods::TITLE, "The reason, if one was used"),
    ("14", "What was done for fairness", subgroups::TITLE, "Why these groups; any other measures"),
    ("15", "What the model outputs, and how thresholds were set", methods::TITLE, "The clinical case for the threshold"),
    ("16", "How the validation data differ from the development data", NOWHERE, ALL),
    ("17", "Ethical approval and consent", NOWHERE, ALL),
    ("18a", "Funding, and the funders' part", NOWHERE, ALL),
    ("18b", "Competing interests", NOWHERE, ALL),
    ("18c", "Where the protocol is", NOWHERE, ALL),
    ("18d", "Registration", NOWHERE, ALL),
    ("18e", "Access to the data", NOWHERE, ALL),
    ("18f", "Access to the analysis code", NOWHERE, "Say where the study file is shared"),
    ("19", "Involvement of patients and the public", NOWHERE, ALL),
    ("20a", "The flow of participants, with their outcomes", cohort::TITLE, "Length of follow-up"),
    ("20b", "Their characteristics and missing values", cohort::TITLE, "Dates and treatments"),
    ("20c", "The validation data's case mix beside the development data's", cohort::TITLE, ""),
    ("21", "Participants and events in each analysis", performance::TITLE, ""),
    ("22", "The full model, so that others can use it", tuning::TITLE, "Say where model.json is shared, and on what terms"),
    ("23a", "Performance with intervals, overall and in key subgroups", performance::TITLE, ""),
    ("23b", "How performance varies between centres", centres::TITLE, ""),
    ("24", "The updated model and its performance, if any", recalibration::TITLE, ""),
    ("25", "What the results mean, for fairness too", NOWHERE, ALL),
    ("26", "Limitations and their effects", limits::TITLE, "Those of the setting and the measurements"),
    ("27a", "What to do in practice with poor or missing inputs", NOWHERE, ALL),
    ("27b", "What users must do and know", NOWHERE, ALL),
    ("27c", "What research should come next", NOWHERE, ALL),
];
/// The items that are only for studies that develop a model.
const DEVELOPMENT_ONLY: [&str; 8] = ["9a", "12a", "12b", "12c", "15", "22", "27a", "27b"];

/// An item points only to one of the `sections` that the report has.
pub(super) fn section(study: &Study, sections: &[Section]) -> Section {
    let header = ["Item", "What to report", "In this report", "For the author"];
    let mut table = Table::new(header).with_word_columns(4);
    let developed = study.development.is_some();
    for (number, item, place, rest) in ITEMS {
        let answered = match number {
            "20c" => study.description.by_set.is_some(),
            "14" => study.evaluations.iter().any(|set| !set.subgroups.is_empty()),
            "10" => developed || study.description.validation_size.is_some(),
            "11" | "13" => developed,
            _ => sections.iter().any(|section| section.title == place),
        };
        let is_printed = number == "22" && study.regressions.iter().any(|model| model.is_final);
        let place = if is_printed { regression::TITLE } else { place };
        let (place, rest) = match () {
            () if !developed && DEVELOPMENT_ONLY.contains(&number) => ("Not applicable", ""),
            () if answered || place == NOWHERE => (place, rest),
            () => (NOWHERE, "The whole item, if it applies"),
        };
        table.row(Style::Plain, number, [item, place, rest].map(Into::into));
    }
    let mut section = Section::new(TITLE);
    let note = "The items are paraphrased and keep their numbers. Submit the official form: Collins and \
        colleagues, BMJ 2024;385:e078378.";
    let title = "Where each item is answered, and what only the author can add";
    section.main.table(title, note, table);
    section
}
