//! What formulas mean, and how wrong ones are refused.

use cp_data::{Column, Encoder, Learner, Model, Seed, Training};
use cp_regression::{ModelFormula, Regression};

use crate::{regression, rows};

fn names(terms: &str) -> Vec<String> {
    regression(terms).estimate(&rows()).unwrap().model.names()
}

fn with(column: Column) -> Training {
    rows().with_predictors(rows().predictors().with_column(column).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(terms: &str, rows: &Training, phrases: &[&str]) {
    let fault = terms.parse().and_then(|regression: Regression| regression.estimate(rows));
    let message = fault.expect_err(terms).to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{terms}: {message}");
}

#[test]
fn operators_expand_as_in_r() {
    assert_eq!(names("y ~ age:sex + age + sex + age"), ["age", "sex = M", "age × sex = M"]);
    assert_eq!(names("(age + bmi) * sex"), names("age + bmi + sex + age:sex + bmi:sex"));
    assert_eq!(names("(age + bmi + crp)^2").len(), 6);
    assert_eq!(
        names("(age > 60) + I(bmi^2) + log(crp + 1)"),
        ["(age > 60)", "(bmi^2)", "log(crp + 1)"]
    );
    assert_eq!(
        names("rcs(age, 3) + relevel(sex, 'M') + age:sex"),
        ["age", "age'", "sex = F", "age × sex = F"]
    );
    assert_eq!(names("factor(smoker)"), ["smoker = 1"]);
    let formula: ModelFormula = "rcs(age, 4) * sex + log(crp)".parse().unwrap();
    assert_eq!(formula.without(&["age".into()]).unwrap().to_string(), "sex + log(crp)");
}

#[test]
fn a_wrong_term_gets_its_position_and_a_suggestion() {
    for (terms, position, suggestion) in [
        ("sex + rcs(agee, 4)", 7, "did you mean `age`?"),
        ("sex + rsc(age, 4)", 7, "did you mean `rcs`?"),
        ("sex + rcs(age, 2)", 16, "from 3 to 10"),
        ("rcs(age, c(60, 50, 70))", 10, "lowest to the highest"),
        ("sex + rcs(age, 4", 10, "add a )"),
        ("sex + age^2", 7, "I(age^2)"),
        ("sex + age - 1", 7, "cannot be removed"),
        ("sex + + age", 7, "missing"),
        ("age + logg(crp)", 7, "did you mean `log`?"),
        ("age + white cells", 7, "backticks"),
        ("age + rcs(stage, 3)", 7, "a category"),
        ("age + relevel(stage, 'IIII')", 7, "did you mean `III`?"),
        ("age + I(sex == 'male')", 7, "`F`, `M`"),
        ("sex + age:sex", 1, "needs the term age"),
        ("age * offset(bmi)", 7, "cannot interact"),
        ("`âge` + ns(age, 3)", 9, "rcs("),
    ] {
        assert_refused(terms, &rows(), &[&format!("character {position} "), suggestion]);
    }
}

#[test]
fn an_inestimable_term_is_named() {
    assert_refused("age + bmi + I(age - bmi)", &rows(), &["`(age - bmi)`", "determine it"]);
    assert_refused("age + rcs(smoker, 3)", &rows(), &["`rcs(smoker, 3)`", "too few distinct"]);
    assert_refused("age + log(nodes)", &rows(), &["`nodes`", "cannot use 0", "log(x + 1)"]);

    let is_marked = |(row, &event): (usize, &bool)| f64::from(event && row < 100);
    let rows =
        with(Column::numeric("mark", rows().outcome().iter().enumerate().map(is_marked).collect()));
    assert_refused("age + mark", &rows, &["`mark`", "separation"]);
    assert!(Regression { firth: true, ..regression("age + mark") }.estimate(&rows).is_ok());
    // A resample must still give a model.
    let samples = Encoder::labelled(rows.predictors()).samples(&rows).unwrap();
    let model = regression("age + mark").fit(&samples, Seed(0)).unwrap();
    assert!(model.caveat().unwrap().contains("Firth"));
}

#[test]
fn no_rare_value_becomes_a_level_and_knots_can_be_rounded() {
    let count = rows().rows();
    let rows = with(Column::numeric(
        "grade",
        (0..count).map(|i| if i < 3 { 77.0 } else { (i % 2) as f64 }).collect(),
    ));
    assert_eq!(regression("factor(grade)").estimate(&rows).unwrap().model.names(), ["grade = 1"]);

    // Under 100 rows, rms's outer knots are the fifth value from each end.
    let few = rows.take(&Vec::from_iter(0..80)).unwrap();
    let exact = regression("rcs(crp, 3)").estimate(&few).unwrap().model;
    assert!(exact.caveat().unwrap().contains("rcs(crp, 3)"));
    let rounded =
        Regression { round_knots: true, ..regression("rcs(crp, 3)") }.estimate(&few).unwrap().model;
    let cp_regression::equation::Basis::Spline(knots) = &rounded.equation().factors[0].basis else {
        panic!()
    };
    assert!(
        rounded.caveat().is_none()
            && knots.iter().all(|knot| (knot * 10.0).round() / 10.0 == *knot)
    );
}

#[test]
fn any_text_is_parsed_or_refused() {
    let pieces = [
        "age", "rcs(", "(", ")", "+", "*", ":", "^2", ",", "4", "`", "'", "é", "c(", "~", "%ia%",
        "[", "]", " ",
    ];
    let parses = |case: usize| {
        let seed = Seed(1).child("formula", case);
        let text: String = (0..1 + case as u64 % 9)
            .map(|i| pieces[seed.hash(i) as usize % pieces.len()])
            .collect();
        let Ok(formula) = text.parse::<ModelFormula>() else { return false };
        assert_eq!(formula.to_string().parse::<ModelFormula>().unwrap(), formula);
        !formula.columns().is_empty()
    };
    assert!((0..20_000).filter(|&case| parses(case)).count() > 100);
}
