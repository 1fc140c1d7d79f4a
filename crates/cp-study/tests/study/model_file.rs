//! Saving, loading and importing models.

use std::sync::LazyLock;

use cp_data::{Column, Table};
use cp_study::{Explain, Registry, SavedModel};
use proptest::prelude::*;
use serde_json::Value;

use crate::{cases, cohort, quick, run};

fn load(text: &str) -> cp_study::Result<SavedModel> {
    SavedModel::parse(text, &Registry::default())
}

#[test]
fn results_and_models_are_the_same_bytes_on_any_threads() {
    let protocol = quick("explain.rows = 50\nvalidation.refits = 2");
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let outcome = pool.install(|| run(&protocol, &cohort(250)));
        (
            serde_json::to_string(&outcome.results).unwrap(),
            outcome.model.unwrap().to_json().unwrap(),
        )
    });
    assert!(one == two && one == eight);
}

#[test]
fn a_loaded_model_predicts_the_same_bits_alone_and_in_any_column_order() {
    let table = cohort(250);
    let model = run(&quick("choice.model = 'Blend'"), &table).model.unwrap();
    let (loaded, risks) =
        (load(&model.to_json().unwrap()).unwrap(), model.predict(&table).unwrap());
    let reversed = table.with_columns(table.columns().iter().rev().cloned().collect()).unwrap();
    assert_eq!(loaded.predict(&reversed).unwrap(), risks);
    assert_eq!(loaded.predict(&table.take(&[7]).unwrap()).unwrap(), [risks[7]]);

    let without_age = table.select(table.names().filter(|name| !name.starts_with("Age"))).unwrap();
    assert!(loaded.predict(&without_age).unwrap_err().to_string().contains("Age (years)"));
}

#[test]
fn a_model_asks_only_for_the_raw_columns_behind_its_selected_predictors() {
    let protocol = quick(
        "cohort.derive = [{ kind = 'formula', name = 'ratio', formula = '`Urea (mmol/L)` / `Albumin (g/L)`' }]
         steps = [{ kind = 'impute' }, { kind = 'select', method = 'forced', variables = ['ratio', 'Sex'] }]
         models = [{ learner = 'logistic' }]",
    );
    let table = cohort(200);
    let model = run(&protocol, &table).model.unwrap();
    let mut inputs = model.card.recipe.inputs.clone();
    inputs.sort();
    assert_eq!(inputs, ["Albumin (g/L)", "Sex", "Urea (mmol/L)"]);
    assert_eq!(
        model.predict(&table.select(&inputs).unwrap()).unwrap(),
        model.predict(&table).unwrap()
    );
}

#[test]
fn a_model_that_holds_patient_rows_is_saved_only_if_allowed() {
    for lines in [
        "models = [{ learner = 'knn' }]",
        "models = [{ learner = 'svm' }]",
        "models = [{ learner = 'logistic' }]\nsteps = [{ kind = 'impute', numbers = 'knn' }]",
    ] {
        let withheld = run(&quick(lines), &cohort(150));
        assert!(
            withheld.model.is_none()
                && withheld.results.warnings[0].to_string().contains("allow_patient_rows")
        );
        assert!(
            run(&quick(&format!("allow_patient_rows = true\n{lines}")), &cohort(150))
                .model
                .is_some()
        );
    }
}

#[test]
fn imported_models_predict_as_their_libraries_do() {
    for (name, ending, tolerance) in
        [("lightgbm", "txt", 1e-9), ("xgboost", "json", 1e-5), ("catboost", "json", 1e-9)]
    {
        let text =
            std::fs::read_to_string(testkit::path(&format!("models/{name}_numeric.{ending}")))
                .unwrap();
        let rows = testkit::data(&format!("rows_{name}_numeric"));
        let table = Table::new(
            rows.names()
                .iter()
                .rev()
                .map(|name| Column::numeric(name, rows.numbers(name)))
                .collect(),
        )
        .unwrap();
        let expected = testkit::numbers(
            &testkit::case("trees", &format!("{name}_numeric_predict"))["expected"]["probability"],
        );
        let model = load(&load(&text).unwrap().to_json().unwrap()).unwrap();
        testkit::assert_all_close(name, &model.predict(&table).unwrap(), &expected, tolerance);
    }
}

/// A small model with every part that a file can have.
static SAVED: LazyLock<Value> = LazyLock::new(|| {
    let protocol = quick(
        "allow_patient_rows = true
         choice.model = 'V'
         sampler.kind = 'oversample'
         cohort.predictors = ['Age (years)', 'Smoking', 'Sex']
         steps = [{ kind = 'impute' }, { kind = 'select', method = 'forced', variables = ['Age (years)', 'Smoking'] }]
         models = [
             { name = 'L', learner = 'spline_logistic' },
             { name = 'B', learner = 'boost', settings = { trees = 2 } },
             { name = 'M', learner = 'mlp', space = {}, settings = { hidden = [2] } },
         ]
         votes = [{ name = 'V', kind = 'log_odds', members = ['L', 'B', 'M'] }]",
    );
    serde_json::from_str(&run(&protocol, &cohort(150)).model.unwrap().to_json().unwrap()).unwrap()
});

/// Replaces the part of a JSON value that `route` leads to.
fn damage(value: &mut Value, route: &[usize], with: Value) {
    let children: Vec<&mut Value> = match (&mut *value, route) {
        (Value::Object(fields), [_, ..]) => fields.values_mut().collect(),
        (Value::Array(items), [_, ..]) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    let position = route.first().and_then(|step| step.checked_rem(children.len()));
    match position.and_then(|position| children.into_iter().nth(position)) {
        Some(child) => damage(child, &route[1..], with),
        None => *value = with,
    }
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn a_damaged_model_file_is_refused_when_it_is_loaded_or_else_predicts(
        mut route in prop::collection::vec(0usize..1000, 1..10),
        in_members: bool,
        with in prop::sample::select(vec!["0", "-1", "1e308", "4294967295", "18446744073709551615", "null", "[]", "[0]", "{}", "\"x\"", "true"]),
    ) {
        static TABLE: LazyLock<Table> = LazyLock::new(|| cohort(4));
        let mut file = SAVED.clone();
        route[0] = if in_members { 5 } else { route[0] };
        damage(&mut file, &route, serde_json::from_str(with)?);
        if let Ok(model) = load(&file.to_string()) {
            let risks = model.predict(&TABLE)?;
            prop_assert!(risks.iter().all(|risk| risk.is_finite()));
            let _ = model.explainer(&Explain::default()).and_then(|explainer| explainer.explain(&TABLE));
        }
    }
}

#[test]
fn a_truncated_or_newer_file_says_so() {
    let text = SAVED.to_string();
    for end in (20..text.len()).step_by(397) {
        assert!(load(&text[..end]).err().unwrap().to_string().contains("incomplete or damaged"));
    }
    let newer = text.replace("\"clinpred_model\":2", "\"clinpred_model\":3");
    assert!(load(&newer).err().unwrap().to_string().contains("newer clinpred"));
}
