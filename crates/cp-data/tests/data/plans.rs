use cp_data::{Built, CohortPlan, Column, Result, Table, Values};
use serde::{Deserialize, Serialize};

use crate::{NAN, assert_refused, labelled, numeric, table, text};

fn registry() -> Table {
    let days = vec![18000.0, 17900.0, 18100.0, 17000.0, 18200.0, 18300.0, 18400.0, 18500.0];
    table([
        labelled("id", "a,a,b,c,d,e,f,g"),
        Column::new("admitted", Values::Date(days)),
        labelled("hospital", "N,N,S,S,N,S,N,S"),
        numeric("age", [61.0, 60.0, 12.0, 70.0, NAN, 55.0, 81.0, 47.0]),
        labelled("stage", "I,II,I,III,II,IV,,III"),
        numeric("weight", [81.0; 8]),
        numeric("height", [150.0; 8]),
        numeric("CRP [mg/L]", [1.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]),
        numeric("nodes", [0.0, 1.0, 4.0, 98.0, 3.0, 0.0, NAN, 0.0]),
        numeric("neut", [6.0; 8]),
        numeric("lymph", [2.0; 8]),
        numeric("plt", [100.0; 8]),
        labelled("extent 2004", "Distant,Local,Unstaged,,,Local,,Local"),
        labelled("extent 1998", "Local,,Distant,Distant,Local,,,Distant"),
        numeric("length of stay", [3.0, 9.0, 3.0, 4.0, 5.0, 3.0, 2.0, 1.0]),
        labelled("status", "dead,alive,alive,dead,alive,alive,dead,"),
    ])
}

fn build(plan: &str, table: &Table) -> Result<Built> {
    toml::from_str::<CohortPlan>(plan).unwrap().build(table)
}

fn flow(built: &Built) -> Vec<(&str, usize, usize)> {
    built.flow.iter().map(|step| (&*step.label, step.removed, step.remaining)).collect()
}

fn predictors(built: &Built) -> Vec<&str> {
    built.cohort.predictors().names().collect()
}

#[track_caller]
fn assert_noted(built: &Built, phrase: &str) {
    assert!(built.notes.iter().any(|note| note.contains(phrase)), "{phrase}: {:?}", built.notes);
}

#[test]
fn the_examples_in_the_manual_run_and_survive_saving() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Study {
        cohort: CohortPlan,
    }
    let run = |block: &str| {
        let study: Study = toml::from_str(block.split("```").next().unwrap()).unwrap();
        assert_eq!(toml::from_str::<Study>(&toml::to_string(&study).unwrap()).unwrap(), study);
        study.cohort.build(&registry()).unwrap()
    };
    let manual = include_str!("../../../../docs/cohort.md");
    let built: Vec<Built> = manual.split("```toml").skip(1).map(run).collect();
    let [roles, rules, derived, priority, blood] = &built[..] else { panic!("five examples") };

    let context: Vec<_> = roles.cohort.context().names().collect();
    assert_eq!(context, ["id", "admitted", "hospital", "length of stay", "status"]);
    assert_eq!(roles.cohort.patients(), [0, 0, 1, 2, 3, 4, 5]);

    let expected = [
        ("Rows in the data", 0, 8),
        ("Did not meet: Adults admitted since 2018", 2, 6),
        ("Not known to meet: Adults admitted since 2018", 1, 5),
        ("Stage IV disease", 1, 4),
        ("Later records of the same patient", 1, 3),
        ("Outcome missing", 1, 2),
    ];
    assert_eq!(flow(rules), expected);
    assert_eq!(rules.raw.row_numbers(), [2, 7]);
    assert_noted(rules, "could not be decided for 1 of 5 rows");

    let column = |name| text(derived.cohort.predictors(), name);
    assert_eq!(column("BMI"), ["36"; 7].join(","));
    assert_eq!(column("log CRP"), "0,,0,0,0,0,0");
    assert_eq!(column("nodes"), "0,1,4,,3,0,");
    assert_eq!(column("node band"), "None,1 to 3,4 or more,Not examined,1 to 3,None,");
    assert_eq!(column("stage"), "Early,Early,Early,Late,Early,Late,Unknown");
    assert_eq!(text(&derived.raw, "nodes"), "0,1,4,98,3,0,");

    assert_eq!(priority.cohort.predictors().row_numbers(), [1, 2, 4, 5, 6, 8]);
    assert_eq!(priority.cohort.outcome(), [true, false, true, false, false, false]);
    assert!(!predictors(priority).iter().any(|name| name.starts_with("extent")));

    assert_eq!(text(blood.cohort.predictors(), "SII"), ["300"; 7].join(","));
}

#[test]
fn the_event_is_never_guessed_from_the_order_of_labels() {
    let outcome = |cells: &str, event: &str| {
        let data = table([labelled("y", cells), numeric("x", [1.0, 1.0, 2.0, 2.0])]);
        build(&format!("outcome = 'y'\n{event}"), &data)
    };
    for (cells, event, label) in [
        ("1,0,0,", "", "1"),
        ("Yes,no,NO,", "", "Yes"),
        ("TRUE,FALSE,FALSE,", "", "TRUE"),
        ("TRUE,FALSE,FALSE,", "event = true", "TRUE"),
        ("0,1,1,", "event = 0", "0"),
        ("dead,alive,alive,", "event = 'dead'", "dead"),
    ] {
        let built = outcome(cells, event).unwrap();
        assert_eq!((built.cohort.outcome(), &*built.event), (&[true, false, false][..], label));
        assert_eq!(flow(&built)[1], ("Outcome missing", 1, 3));
    }
    assert_refused(outcome("1,2,2,1", ""), &["`1` and `2`", "cohort.event"]);
    assert_refused(outcome("0,yes,0,0", ""), &["which is the event"]);
    assert_refused(outcome("a,b,a,b", "event = 'c'"), &["never `c`", "`a` or `b`"]);
    assert_refused(outcome("no,no,yes,yse", "event = 'yes'"), &["3 values", "row 4 has `yse`"]);
    assert_refused(outcome("1,,1,", ""), &["`1` in all 2 rows", "blank"]);
    assert_refused(outcome(",,,", ""), &["Outcome missing", "all 4"]);
}

#[test]
fn nothing_tied_to_the_outcome_is_a_predictor_unasked() {
    let plan = "outcome = 'long'\nderive = [\
        {kind='formula', name='weeks', formula='`length of stay` / 7'},\
        {kind='formula', name='cost', formula='`length of stay` * 100'},\
        {kind='formula', name='long', formula='weeks > 0.5'},\
        {kind='formula', name='short', formula='not long'},\
        {kind='formula', name='blank', formula='missing'}]\n";
    let built = build(plan, &registry()).unwrap();
    for name in ["length of stay", "weeks", "cost", "short", "admitted", "blank"] {
        assert!(!predictors(&built).contains(&name) && built.cohort.context().get(name).is_some());
        assert_noted(&built, &format!("`{name}` is not a predictor"));
    }
    let listing = |names: &str| build(&format!("{plan}predictors = {names}"), &registry());
    assert_eq!(predictors(&listing("['admitted', 'cost']").unwrap()), ["admitted", "cost"]);
    assert_refused(listing("['long']"), &["`long`", "the outcome"]);
    assert_refused(listing("['short']"), &["`short`", "the outcome"]);
}

#[test]
fn slips_in_a_plan_get_the_cause_and_the_remedy() {
    let plan = |keys: &str| build(&format!("outcome='status'\nevent='dead'\n{keys}"), &registry());
    for keys in ["exclude=['aeg']", "predictors=['aeg']", "time='aeg'", "rules=[{include='aeg>1'}]"]
    {
        assert_refused(plan(keys), &["no column `aeg`", "`age`"]);
    }
    assert_refused(plan("patient='stage'"), &["row 7", "patient identifier", "is missing"]);
    assert!(plan("patient='stage'\nrules=[{exclude='`stage` is missing'}]").is_ok());
    assert_refused(plan("one_per_patient='first'"), &["`patient`"]);
    assert_refused(plan("rules=[{label='Adults'}]"), &["`Adults`", "`include` or `exclude`"]);
    assert_refused(plan("rules=[{include='age'}]"), &["row 1", "compare"]);
    assert_refused(plan("rules=[{include=\"stage == 'ii'\"}]"), &["all", "did you mean `II`"]);
    assert_refused(plan("predictors=['age']\nexclude=['age']"), &["in both"]);
    assert_noted(&plan("rules=[{exclude=\"stage == 'iv'\"}]").unwrap(), "did you mean `IV`");
    for keys in
        ["outcom='y'", "rules=[{lable='a'}]", "derive=[{kind='merge', column='a', level={}}]"]
    {
        assert_refused(toml::from_str::<CohortPlan>(keys), &["unknown field"]);
    }
}

#[test]
fn a_record_without_a_time_is_chosen_last_and_ties_go_by_row() {
    let data = table([
        labelled("id", "a,a,a,b,b,c"),
        numeric("year", [NAN, 2012.0, 2011.0, 2010.0, 2010.0, NAN]),
        numeric("y", [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        numeric("x", [0.0, 1.0, 0.0, 1.0, 0.0, 1.0]),
    ]);
    for (record, rows) in [("first", [3, 4, 6]), ("last", [2, 5, 6])] {
        let plan = format!("outcome='y'\npatient='id'\ntime='year'\none_per_patient='{record}'");
        assert_eq!(build(&plan, &data).unwrap().raw.row_numbers(), rows);
    }
}

#[test]
fn an_external_table_needs_only_what_the_model_and_rules_use() {
    let plan: CohortPlan = toml::from_str(
        "outcome='status'\nevent='dead'\npatient='id'\ntime='admitted'\none_per_patient='first'\n\
         exclude=['nodes']\nrules=[{exclude='age < 18'}]\n\
         derive=[{kind='blood_indices', neutrophils='neut', lymphocytes='lymph', platelets='plt'}]",
    )
    .unwrap();
    let external = registry().select(["status", "lymph", "neut", "age"]).unwrap();
    let built = plan.build_external(&external, ["NLR"], &[]).unwrap();
    assert_eq!((predictors(&built), built.cohort.rows()), (vec!["NLR"], 6));
    assert_noted(&built, "no `id`");
    assert_refused(plan.build_external(&external, ["PLR"], &[]), &["no column `plt`"]);
    assert_eq!(plan.build_external(&registry(), ["NLR"], &[]).unwrap().cohort.rows(), 5);
}
