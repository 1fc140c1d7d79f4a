//! Each protocol on real patients, with only its cohort's columns changed.

use clinpred::data::{BloodIndices, CohortPlan, Derivation, Merge, ReadOptions, Table};
use clinpred::study::{External, Protocol, Results, Study, Variant};
use cp_core::internal::spread;
use examples::quick;

use crate::{THE_PAPERS, WHOLE_PROCEDURE};
use crate::{
    lymphoma_pneumonia as lymphoma, neuroblastoma_metastasis as neuroblastoma,
    neutropenia_complications as neutropenia, pneumonia_mortality as pneumonia,
    stroke_pneumonia as stroke,
};

/// A public cohort, thinned to at most `rows`.
fn real(name: &str, rows: usize) -> (CohortPlan, Table) {
    let real = testkit::real_cohorts().into_iter().find(|real| real.name == name).unwrap();
    let options = ReadOptions { categorical: real.categorical.clone(), ..ReadOptions::default() };
    let table = clinpred::io::read(real.path(), &options).unwrap().table;
    let mut kept: Vec<usize> = (0..table.rows()).collect();
    match &real.patient {
        // Whole patients, so that their repeated episodes stay.
        Some(patient) => {
            let patients: Vec<_> = table.column(patient).unwrap().to_categories().codes().collect();
            kept.retain(|&row| patients[row].unwrap() % (table.rows() / rows) == 0);
        }
        None => kept = spread(table.rows(), rows),
    }
    let plan = CohortPlan {
        event: Some(real.event.as_str().into()),
        exclude: real.exclude,
        patient: real.patient,
        ..CohortPlan::new(&real.outcome)
    };
    (plan, table.take(&kept).unwrap())
}

fn run(protocol: Protocol, table: &Table) -> Results {
    Study::new(&quick(protocol).unwrap()).run(table).unwrap().results
}

/// The protocol with these variants, but for those that name the paper's own predictors.
fn with(protocol: &Protocol, variants: clinpred::Result<Vec<Variant>>) -> Protocol {
    let mut variants = variants.unwrap();
    variants.retain(|variant| !variant.name.starts_with(THE_PAPERS));
    Protocol { variants, ..protocol.clone() }
}

/// Checks that the whole procedure neither fails to learn nor beats what the full cohort allows.
fn assert_auc(results: &Results, range: std::ops::Range<f64>) {
    let whole = results.variant(WHOLE_PROCEDURE).unwrap();
    assert!(range.contains(&whole.primary.auc.estimate.unwrap()), "{:?}", whole.primary);
}

#[test]
#[ignore = "needs ../shared"]
fn lymphoma_on_liver_cancer() {
    let (plan, table) = real("hcc_survival", 205);
    let main = lymphoma::protocol(plan);
    let variants = lymphoma::variants(&main, &run(lymphoma::pilot(&main), &table));
    assert_auc(&run(with(&main, variants), &table), 0.55..0.85);
}

#[test]
#[ignore = "needs ../shared"]
fn pneumonia_on_serious_illness_and_covid() {
    let covid = [
        ("monocytes/lymphocytes", "`monocytes count` / `lymphocyte count`"),
        ("AST/ALT", "`aspartate aminotransferase` / `glutamic-pyruvic transaminase`"),
    ];
    for (name, formulas, auc) in [
        ("support2", &[("pulse/respiration", "hrt / resp")][..], 0.7..0.88),
        ("covid_tongji", &covid, 0.88..0.99),
    ] {
        let (mut plan, table) = real(name, 1065);
        plan.derive
            .extend(formulas.iter().map(|(name, text)| Derivation::formula(name, text).unwrap()));
        let mut main = pneumonia::protocol(plan);
        main.votes.extend(pneumonia::votes_of_the_best(&run(pneumonia::pilot(&main), &table)));
        assert_auc(&run(with(&main, pneumonia::variants(&main)), &table), auc);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn neutropenia_on_readmissions() {
    let (mut plan, table) = real("diabetes_readmission", 1166);
    // Like the paper: a dozen or so predictors, with their rare levels merged.
    let common = |column: &str, codes: &[i32]| Merge {
        column: column.into(),
        levels: codes.iter().map(|&code| (code.to_string(), vec![code.into()])).collect(),
        others: Some("Other".into()),
        ..Merge::default()
    };
    plan.derive = vec![
        Derivation::Merge(common("admission_type_id", &[1, 2, 3])),
        Derivation::Merge(common("discharge_disposition_id", &[1, 3, 6])),
    ];
    let measured = ["time_in_hospital", "num_medications", "number_inpatient", "number_emergency"];
    let described = ["race", "gender", "age", "admission_type_id", "discharge_disposition_id"];
    let treated = ["A1Cresult", "insulin", "change", "diabetesMed"];
    plan.predictors =
        Some(measured.into_iter().chain(described).chain(treated).map(Into::into).collect());
    let main = neutropenia::protocol(plan);
    let narrowed = neutropenia::narrowed(&run(neutropenia::pilot(&main), &table));
    let results = run(with(&main, neutropenia::variants(&main, &narrowed, &[])), &table);
    assert!(results.cohort.patients < results.cohort.rows * 4 / 5);
    assert_auc(&results, 0.45..0.7);
}

#[test]
#[ignore = "needs ../shared"]
fn stroke_on_blood_cultures_with_zero_counts() {
    let (mut plan, table) = real("bacteremia", 574);
    let [neutrophils, lymphocytes, monocytes, platelets, white_cells] =
        ["NEU", "LYM", "MONO", "PLT", "WBC"].map(|name| Some(name.into()));
    let indices =
        BloodIndices { neutrophils, lymphocytes, monocytes, platelets, white_cells, indices: None };
    plan.derive.push(Derivation::BloodIndices(indices));
    let main = stroke::protocol(plan);
    let results = run(with(&main, stroke::variants(&main)), &table);
    assert!(
        results.cohort.notes.iter().any(|note| note.contains("NLR")),
        "{:?}",
        results.cohort.notes
    );
    assert_auc(&results, 0.5..0.82);
}

#[test]
#[ignore = "needs ../shared"]
fn neuroblastoma_on_breast_cancer_and_wilms_tumour() {
    let protocol = |plan, time: &str, later: i32| {
        let mut main = neuroblastoma::protocol(CohortPlan { time: Some(time.into()), ..plan });
        main.validation.temporal_from = Some(later.into());
        main.steps[2].settings["selectors"][3]["variables"] = vec!["age"].into();
        with(&main, neuroblastoma::variants(&main))
    };
    let (plan, table) = real("wilms_nwtco", 3837);
    assert_auc(&run(protocol(plan, "study", 4), &table), 0.65..0.76);

    let (plan, table) = real("breast_rotterdam", 3837);
    let mut protocol = quick(protocol(plan, "year", 1990)).unwrap();
    protocol.validation.external = vec![External { name: "Germany".into(), ..External::default() }];
    let study =
        Study::new(&protocol).with_external("Germany", real("breast_gbsg", 686).1, Vec::new());
    let results = study.run(&table).unwrap().results;
    assert_eq!(
        Vec::from_iter(results.evaluations.iter().skip(1).map(|set| set.all.rows)),
        [1048, 623]
    );
    assert_auc(&results, 0.67..0.77);
}
