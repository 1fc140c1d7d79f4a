//! What each paper found other than a metric of one model, and what we find in its place.

use clinpred::data::{Column, Table};
use clinpred::metrics::Metric;
use clinpred::report::number::{fixed, interval};
use clinpred::select::Details;
use clinpred::stats::{OddsRatioTable, mean, midranks};
use clinpred::study::{Choice, Registry, Results};
use examples::{lymphoma, neuroblastoma, neutropenia, stroke};

use crate::{Folder, THE_PAPERS, candidate, development, lymphoma_pneumonia};

/// What it is, the paper's finding and ours.
pub type Finding = (String, String, String);

fn finding(what: &str, theirs: &str, ours: String) -> Finding {
    (what.into(), theirs.into(), ours)
}

/// Names in order of the alphabet, after their number.
fn set_of(names: &[impl AsRef<str>]) -> String {
    let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.sort_unstable();
    format!("{}: {}", names.len(), names.join(", "))
}

fn kept(results: &Results, theirs: &[impl AsRef<str>]) -> Finding {
    finding("Predictors kept", &set_of(theirs), set_of(&development(results).predictors))
}

fn leading(importance: &[(String, f64)], count: usize) -> String {
    Vec::from_iter(importance.iter().take(count).map(|(name, _)| &**name)).join(", ")
}

fn by_shap(results: &Results, model: &str, theirs: &[&str]) -> Finding {
    let shap = results.explanations.iter().find(|shap| shap.model == model).unwrap();
    let what = format!("Leading SHAP values of {model}");
    finding(&what, &theirs.join(", "), leading(&shap.importance, theirs.len()))
}

pub fn lymphoma(folder: &Folder) -> Vec<Finding> {
    let results = &folder.studies[0];
    let [lasso, rfe] = &development(results).selection[..] else { panic!("two stages") };
    let Details::Rfe(rfe) = &rfe.details else { panic!("elimination") };
    let auc = |size| rfe.curve.iter().find(|point| point.size == size).map_or(f64::NAN, |p| p.auc);
    let model =
        clinpred::load_model(&folder.path.join("model.json"), &Registry::default()).unwrap();
    let risk = |factors: &[&str]| {
        let answer = |name: &String| if factors.contains(&&**name) { "Yes" } else { "No" };
        let columns = results.cohort.predictors.iter();
        let columns = columns.map(|name| Column::categorical(name, [Some(answer(name))]));
        fixed(model.predict(&Table::new(columns.collect()).unwrap()).unwrap()[0], 3)
    };
    vec![
        finding("Kept by the LASSO", &set_of(&lymphoma::PREDICTORS), set_of(&lasso.kept)),
        kept(results, &lymphoma::PREDICTORS),
        finding("AUC of elimination with three predictors", "0.803", fixed(auc(3), 3)),
        finding("With four", "0.804", fixed(auc(4), 3)),
        finding(
            "SMD over 0.2 between the sets",
            "4: white cells, neutrophils, platelets, CRP",
            set_of(&lymphoma_pneumonia::imbalanced(results)),
        ),
        by_shap(results, "GBM", &lymphoma::PREDICTORS),
        finding("SHAP's baseline risk", "0.519", fixed(results.explanations[0].base, 3)),
        finding(
            "Risk with smoking, drinking and a low eGFR",
            "0.988",
            risk(&lymphoma::PREDICTORS[..3]),
        ),
        finding("Risk with no risk factor", "0.186", risk(&[])),
    ]
}

pub fn neuroblastoma(folder: &Folder) -> Vec<Finding> {
    let results = &folder.studies[0];
    let [mortality, sites] = &results.odds_ratios[..] else { panic!("two analyses") };
    let significant = |model: &OddsRatioTable| {
        let found = model.predictors.iter();
        let found =
            found.filter(|it| it.odds_ratios.iter().any(|or| or.p.is_some_and(|p| p < 0.05)));
        Vec::from_iter(found.map(|predictor| predictor.name.clone()))
    };
    let mut by_site = significant(&sites.multivariable);
    by_site.retain(|name| neuroblastoma::SITES.contains(&&**name));
    let lung = sites.multivariable.predictors.iter().find(|predictor| predictor.name == "Lung");
    vec![
        kept(results, &neuroblastoma::PREDICTORS),
        by_shap(
            results,
            "LightGBM",
            &["Laterality", "Age", "Histology", "Size (mm)", "Nodes examined"],
        ),
        finding(
            "Associated with death in the extended model",
            &set_of(&["Age", "Race", "Period", "Laterality", "Size (mm)", "Surgery"]),
            set_of(&significant(mortality.extended.as_ref().unwrap())),
        ),
        finding("Sites associated with death", "1: Lung", set_of(&by_site).replace("0: ", "None")),
        finding(
            "Adjusted odds ratio of the lung",
            "3.09 (1.36 to 7.04)",
            interval(lung.unwrap().odds_ratios.last().unwrap().estimate, 2),
        ),
    ]
}

pub fn neutropenia(folder: &Folder) -> Vec<Finding> {
    let each = |value: &dyn Fn(&Results) -> f64| {
        let value =
            |results: &Results| format!("{} {}", results.cohort.outcome, fixed(value(results), 2));
        Vec::from_iter(folder.studies.iter().map(value)).join(", ")
    };
    let recalls = |results: &Results, variant| {
        let models = results.variant(variant).unwrap().development.candidates.iter();
        Vec::from_iter(models.map(|model| model.inner[&Metric::Sensitivity].mean))
    };
    let swept = |results: &Results, name| {
        candidate(development(results), name).inner[&Metric::Sensitivity].mean
    };
    // The mean over the three searches of what leaving the predictors out costs.
    let fall = |results: &Results, metric| {
        let variants =
            results.variants.iter().filter(|variant| variant.name.starts_with(THE_PAPERS));
        let means = Vec::from_iter(variants.map(|variant| {
            let searches = variant.evaluations[0].all.models[1..].iter();
            mean(&Vec::from_iter(searches.map(|model| model.metric(metric).estimate.unwrap())))
        }));
        fixed(means[0] - means[1], 3)
    };
    let mut findings = Vec::new();
    for results in &folder.studies {
        let (_, theirs, ours) = kept(results, &neutropenia::predictors(&results.cohort.outcome));
        findings.push((format!("Predictors of {}", results.cohort.outcome), theirs, ours));
    }
    let (smote, copies) = ("Six models, SMOTE", "Six models, oversampling");
    let (sepsis, death) = (&folder.studies[0], &folder.studies[2]);
    findings.extend([
        finding(
            "Mean recall of the six models with SMOTE",
            "0.66",
            each(&|it| mean(&recalls(it, smote))),
        ),
        finding("With random oversampling", "0.31", each(&|it| mean(&recalls(it, copies)))),
        finding(
            "Recall of XGBoost among them, with SMOTE",
            "0.69",
            each(&|it| recalls(it, smote)[5]),
        ),
        finding(
            "Best recall over the learning rates without SMOTE, as a share of that with it",
            "About 0.5",
            each(&|it| swept(it, "Learning rate, no sampler") / swept(it, "Learning rate, SMOTE")),
        ),
        finding(
            "Mean fall in recall of sepsis without MDRO",
            "0.015",
            fall(sepsis, Metric::Sensitivity),
        ),
        finding(
            "Mean fall in recall of death without sepsis",
            "0.22",
            fall(death, Metric::Sensitivity),
        ),
        finding("Mean fall in its AUC", "0.11", fall(death, Metric::Auc)),
    ]);
    findings
}

pub fn pneumonia(folder: &Folder) -> Vec<Finding> {
    let results = &folder.studies[0];
    let members = |vote| {
        set_of(&Vec::from_iter(
            candidate(development(results), vote).members.iter().map(|member| &member.0),
        ))
    };
    let by_importance = |model, theirs: &[&str]| {
        let ours = leading(&candidate(development(results), model).importance, theirs.len());
        finding(&format!("Leading importances of {model}"), &theirs.join(", "), ours)
    };
    let (systolic, mean, diastolic) = ("Systolic pressure", "Mean pressure", "Diastolic pressure");
    let mut findings = vec![
        finding(
            "Best three by AUC",
            "3: CatBoost, LightGBM, XGBoost",
            members("Soft vote, best three"),
        ),
        finding(
            "Best three by F1",
            "3: CatBoost, Random forest, XGBoost",
            members("Hard vote, best three"),
        ),
        by_shap(results, "XGBoost", &[systolic, "Glucose", "Age", "AST/ALT", "Temperature"]),
        by_shap(results, "CatBoost", &[systolic, "Glucose", "AST/ALT", mean, "Age"]),
        by_shap(results, "LightGBM", &[systolic, "Glucose", "AST/ALT", "Total protein", "Age"]),
        by_shap(results, "MLP", &["COVID-19", "Age", systolic, mean, diastolic]),
        by_importance("XGBoost", &[systolic, mean, "INR", diastolic, "O2 saturation"]),
        by_importance(
            "LightGBM",
            &[systolic, "Monocytes (%)", "Monocyte count", "Temperature", "AST"],
        ),
        by_importance(
            "Random forest",
            &[systolic, mean, diastolic, "Pulse pressure", "Monocyte count"],
        ),
    ];
    // At a threshold of 0.5, a false positive cancels a true one.
    let set = &results.evaluation(Some("Threshold of 0.5"), "Hold-out").unwrap().all;
    for (model, theirs) in [
        ("Soft vote", "0.776"),
        ("XGBoost", "0.776"),
        ("CatBoost", "0.781"),
        ("LightGBM", "0.781"),
        ("Random forest", "0.781"),
        ("SVM", "0.764"),
        ("kNN", "0.798"),
        ("MLP", "0.759"),
    ] {
        let calls = set.model(model).unwrap().confusion.unwrap();
        let benefit =
            (calls.true_positives as f64 - calls.false_positives as f64) / set.events as f64;
        findings.push(finding(
            &format!("Standardised net benefit of {model}"),
            theirs,
            fixed(benefit, 3),
        ));
    }
    findings
}

pub fn stroke(folder: &Folder) -> Vec<Finding> {
    let results = &folder.studies[0];
    let method = |position: usize, what, theirs: &str| {
        let ours = set_of(&development(results).selection[position].kept);
        finding(what, &set_of(&Vec::from_iter(theirs.split(' '))), ours)
    };
    let Choice::RankSum(metrics) = &results.methods.protocol.choice else { panic!("rank sums") };
    let models = &development(results).candidates;
    let ranking = |points: Vec<f64>| {
        let mut ranked = Vec::from_iter(models.iter().map(|model| &model.name).zip(points));
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Vec::from_iter(ranked.iter().map(|(name, points)| format!("{name} {points}"))).join(", ")
    };
    let on_training = |variant| {
        let models = &results.evaluation(variant, "Training").unwrap().all.models;
        let mut points = vec![0.0; models.len()];
        for &metric in metrics {
            let values = models.iter().map(|model| model.metric(metric).estimate.unwrap_or(0.0));
            points
                .iter_mut()
                .zip(midranks(&Vec::from_iter(values)))
                .for_each(|(sum, rank)| *sum += rank);
        }
        ranking(points)
    };
    let inner = models.iter().map(|model| model.rank_points.iter().map(|points| points.1).sum());
    vec![
        method(0, "Kept by the correlation filter", "Age BMI NIHSS MLR PLR dNLR SII AISI"),
        method(1, "Kept by the LASSO", "Age BMI NIHSS NLR MLR PLR dNLR NMLR SIRI SII AISI"),
        method(2, "Kept by Boruta", "Age NIHSS NLR MLR PLR NMLR SIRI SII AISI"),
        kept(results, &stroke::PREDICTORS),
        finding("Rank points on the training rows", "LightGBM 54, the most", on_training(None)),
        finding(
            "The same with the paper's predictors",
            "LightGBM 54, the most",
            on_training(Some(THE_PAPERS)),
        ),
        finding(
            "Rank points on the inner folds, which choose our model",
            "",
            ranking(inner.collect()),
        ),
        by_shap(results, "LightGBM", &stroke::PREDICTORS),
    ]
}
