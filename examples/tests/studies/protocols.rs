//! Each example from end to end, at reduced counts.

use std::path::Path;

use clinpred::data::{Column, Seed, Table};
use clinpred::metrics::Metric;
use clinpred::study::{Development, Results, SetKind, VariantResults};
use examples::Flags;

use crate::{EXAMPLES, Example, LYMPHOMA, NEUROBLASTOMA, NEUTROPENIA, PNEUMONIA, STROKE};
use crate::{Folder, THE_PAPERS, WHOLE_PROCEDURE, candidate, development, pages};

/// The examples that show or save the patients of a simulated cohort.
const SHOW_PATIENTS: [Example; 2] = [LYMPHOMA, STROKE];

/// A quick run in this folder, of a file with the `table` if there is one.
fn run(example: &Example, within: &Path, table: Option<&Table>) -> clinpred::Result<Folder> {
    let (file, out) = (within.join("ours.csv"), within.join("out"));
    if let Some(table) = table {
        clinpred::io::write_csv(table, std::fs::File::create(&file)?)?;
    }
    let data = table.map(|_| file);
    (example.replicate)(&Flags { data, seed: 1, out: Some(out.clone()), quick: true })?;
    Ok(Folder::read(&out))
}

/// Runs an example, and checks what must hold for all of them.
fn replicate(example: &Example) -> Vec<Results> {
    let scratch = tempfile::tempdir().unwrap();
    let folder = run(example, scratch.path(), None).unwrap();
    let report = std::fs::read_to_string(folder.path.join("report.html")).unwrap();
    assert!(report.contains("The cohort is simulated") && report.contains("This was a quick run"));
    assert!(folder.path.join("cohort.csv").is_file());

    for (number, results) in (1..).zip(&folder.studies) {
        let name = format!("{number}-{}", clinpred::report::file_stem(&results.cohort.outcome));
        let own = folder.path.join(if folder.studies.len() > 1 { &name } else { "" });
        let saved = clinpred::load_protocol(&own.join("study.toml"), &Default::default());
        let shown = saved.unwrap().report;
        assert!(shown.simulated && shown.assumptions.len() >= 9);
        assert!(own.join("model.json").is_file());

        let protocol = &results.methods.protocol;
        assert_eq!(
            protocol.allow_patient_rows || protocol.explain.real_patients,
            SHOW_PATIENTS.iter().any(|other| other.paper.name == example.paper.name)
        );

        let whole = &variant(results, WHOLE_PROCEDURE).primary;
        assert_eq!((whole.kind, whole.rows), (SetKind::CrossValidation, results.cohort.rows));
        assert!(whole.auc.lower > Some(0.6), "{whole:?}");
        assert_eq!(results.primary.kind, SetKind::Holdout);

        for figure in &shown.published {
            let set = results.evaluation(figure.variant.as_deref(), &figure.set).unwrap();
            assert!(set.all.model(&figure.model).unwrap().metrics.contains_key(&figure.metric));
        }
        if !shown.published_predictors.is_empty() {
            let (fitted, theirs) =
                (&variant(results, THE_PAPERS).development, &shown.published_predictors);
            assert!(
                theirs.len() == fitted.predictors.len()
                    && theirs.iter().all(|name| uses(fitted, name))
            );
        }
    }
    pages::assert_current(example, &folder);
    folder.studies
}

fn variant<'a>(results: &'a Results, name: &str) -> &'a VariantResults {
    results.variant(name).expect(name)
}

fn uses(development: &Development, predictor: &str) -> bool {
    development.predictors.iter().any(|name| name == predictor)
}

#[test]
fn lymphoma_finds_its_predictors_and_smote_inflates_its_risks() {
    let results = &replicate(&LYMPHOMA)[0];
    assert_eq!((results.primary.rows, results.primary.events), (60, 23));
    let model = development(results);
    assert!(uses(model, "eGFR below 80") && model.predictors.len() <= 10, "{:?}", model.predictors);
    assert_eq!((model.candidates.len(), model.selection.len(), results.stability.len()), (5, 2, 2));

    assert_eq!(candidate(model, "LightGBM").trials.len(), 2);

    let unsampled = &variant(results, "Without SMOTE").primary;
    assert!(
        results.primary.calibration_intercept.estimate < unsampled.calibration_intercept.estimate
    );
    assert_eq!(variant(results, "Repeated cross-validation").primary.rows, 145);
    let variants = &results.methods.protocol.variants;
    let imbalanced =
        &variants.iter().find(|variant| variant.name.contains("imbalanced")).unwrap().exclude;
    assert!((1..15).contains(&imbalanced.len()), "{imbalanced:?}");
}

#[test]
fn pneumonia_votes_and_explains_the_network() {
    let results = &replicate(&PNEUMONIA)[0];
    assert_eq!(results.cohort.predictors.len(), 80);
    let votes = &development(results).candidates[7..];
    assert_eq!(Vec::from_iter(votes.iter().map(|vote| vote.members.len())), [3; 4]);
    let explained = Vec::from_iter(results.explanations.iter().map(|shap| &*shap.model));
    assert_eq!(explained, ["Soft vote", "XGBoost", "CatBoost", "LightGBM", "MLP"]);
    let at_half = &variant(results, "Threshold of 0.5").development.candidates;
    assert!(at_half.iter().all(|model| model.threshold == 0.5));
}

#[test]
fn stroke_takes_the_highest_rank_sum() {
    let results = &replicate(&STROKE)[0];
    let model = development(results);
    let points = model.candidates.iter().map(|model| model.rank_points.iter().map(|p| p.1).sum());
    let points: Vec<f64> = points.collect();
    // Eight metrics each give 1 to 9 points.
    assert_eq!(points.iter().sum::<f64>(), 8.0 * 45.0);
    assert!(points.iter().all(|&other| other <= points[model.chosen]));
    assert!(uses(model, "NIHSS") && !uses(model, "Smoking"), "{:?}", model.predictors);
}

#[test]
fn neutropenia_groups_episodes_and_ablates() {
    let studies = replicate(&NEUTROPENIA);
    let sizes = studies.iter().map(|results| (results.cohort.patients, results.cohort.events));
    assert_eq!(Vec::from_iter(sizes), [(513, 229), (513, 215), (513, 66)]);

    let (sepsis, death) = (&studies[0], &studies[2]);
    let patients = |name| variant(sepsis, name).evaluations[0].all.patients;
    assert_eq!([WHOLE_PROCEDURE, "Whole procedure, split by episode"].map(patients), [513, 1166]);
    assert_eq!(variant(sepsis, "Six models, oversampling").development.candidates.len(), 6);
    let recall = |name| candidate(development(sepsis), name).inner[&Metric::Sensitivity].mean;
    assert!(recall("Trees, SMOTE") > recall("Trees, no sampler"));

    let counts =
        studies.iter().map(|results| variant(results, THE_PAPERS).development.predictors.len());
    assert_eq!(Vec::from_iter(counts), [12, 13, 8]);
    let ablated = variant(death, "The paper's predictors without Sepsis");
    assert!(uses(development(death), "Sepsis") && !uses(&ablated.development, "Sepsis"));
    assert!(ablated.primary.auc.estimate < death.primary.auc.estimate);
}

#[test]
fn neuroblastoma_validates_in_time_and_gives_odds_ratios() {
    let results = &replicate(&NEUROBLASTOMA)[0];
    let sets = results.cohort.sets.iter().map(|set| (set.rows, set.events));
    assert_eq!(Vec::from_iter(sets), [(2019, 1041), (865, 446), (953, 511)]);

    let model = development(results);
    assert!(
        ["Age", "Sex", "Race", "Histology", "Laterality", "Size (mm)"]
            .iter()
            .all(|name| uses(model, name))
    );
    assert!(!uses(model, "Nodes positive") && !uses(model, "Primary site"));
    let encoded = &results.explanations[0].importance;
    assert!(
        encoded.iter().filter(|(name, _)| name.starts_with("Laterality")).count() == 3,
        "{encoded:?}"
    );

    let [mortality, sites] = &results.odds_ratios[..] else { panic!("two analyses") };
    for (analysis, rows, deaths) in [(mortality, 1704, 491), (sites, 361, 80)] {
        assert_eq!((analysis.cohort.rows, analysis.cohort.events), (rows, deaths));
    }
    let extended = &mortality.extended.as_ref().unwrap().predictors;
    assert!(extended.iter().any(|predictor| predictor.name == "Size (mm) missing"));
    assert!(extended.iter().all(|predictor| predictor.left_out == 0));
    assert!(sites.cohort.flow.iter().any(|step| step.removed == 8));
}

#[test]
fn no_example_shows_the_patients_of_a_file_or_calls_them_simulated() {
    for example in &SHOW_PATIENTS {
        let table = (example.paper.simulate)(Seed(2)).unwrap();
        let ids = table.column("patient").unwrap().to_categories();
        let ids = ids.codes().map(|code| code.map(|code| format!("P{code}")));
        let table = table.with_column(Column::categorical("patient", ids)).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let folder = run(example, scratch.path(), Some(&table)).unwrap();
        assert!(!folder.studies.is_empty() && !folder.path.join("cohort.csv").exists());
        for protocol in folder.studies.iter().map(|results| &results.methods.protocol) {
            assert!(!protocol.explain.real_patients && !protocol.allow_patient_rows);
            assert!(!protocol.report.simulated);
            assert!(!protocol.report.assumptions.iter().any(|item| item.contains("invented")));
        }
        // That study's imputer holds patients' rows.
        assert!(
            example.paper.name != LYMPHOMA.paper.name || !folder.path.join("model.json").exists()
        );
    }
}

#[test]
fn a_file_that_lacks_a_column_gets_the_list_of_them_all() {
    for example in &EXAMPLES {
        let table =
            (example.paper.simulate)(Seed(1)).unwrap().take(&Vec::from_iter(0..50)).unwrap();
        let names: Vec<&str> = table.names().collect();
        let fewer = table.select(names.iter().filter(|&&name| name != names[2])).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let message = run(example, scratch.path(), Some(&fewer)).err().unwrap().to_string();
        assert!(message.starts_with(&format!("the file lacks `{}`;", names[2])), "{message}");
        assert!(names.iter().all(|name| message.contains(&format!("`{name}`"))));
        assert!(example.paper.notes.iter().all(|(_, note)| message.contains(note)));
        assert!(!scratch.path().join("out").exists());
    }
}
