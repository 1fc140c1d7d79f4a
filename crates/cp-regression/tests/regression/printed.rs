//! SHAP values and printed equations agree with the model that they describe.

use cp_data::{Column, Derivation, Recipe};
use ndarray::{Axis, s};
use serde_json::json;
use testkit::{assert_all_close, assert_close};

use crate::{print, regression, risks, rows};

#[test]
fn shap_values_equal_those_of_the_definition() {
    let model = regression("age * sex * smoker + I(crp / age)").estimate(&rows()).unwrap().model;
    let all = model.matrix(rows().predictors()).unwrap();
    let (x, background) = (all.slice(s![..1, ..]), all.slice(s![1..9, ..]));
    let worth = |known: usize| {
        let mut mixed = background.to_owned();
        (0..4).filter(|j| known >> j & 1 == 1).for_each(|j| mixed.column_mut(j).fill(x[[0, j]]));
        cp_stats::mean(&model.log_odds(mixed.view()).unwrap())
    };
    let shapley = |j: usize| {
        let gain = |known: usize| {
            (worth(known | 1 << j) - worth(known))
                / [4.0, 12.0, 12.0, 4.0][known.count_ones() as usize]
        };
        (0..16).filter(|known| known >> j & 1 == 0).map(gain).sum()
    };
    let (base, values) = model.shap(x, Some(background)).unwrap();
    assert_close("base", base, worth(0), 1e-12);
    assert_all_close(
        "values",
        &values.index_axis(Axis(0), 0).to_vec(),
        &Vec::from_iter((0..4).map(shapley)),
        1e-12,
    );
}

#[test]
fn an_equation_gets_the_digits_that_it_needs() {
    let years = rows()
        .predictors()
        .column("age")
        .unwrap()
        .numbers()
        .unwrap()
        .iter()
        .map(|age| 2000.0 + age / 4.0)
        .collect();
    let table = rows().predictors().with_column(Column::numeric("risk", years)).unwrap();
    let rows = rows().with_predictors(table.clone()).unwrap();
    let printed = print("pol(risk, 2) + stage", &rows, json!({}));
    assert!(printed.digits > 6);

    // A variable's name is not taken for a line of the equation.
    let lines =
        printed.equation.iter().map(|line| Derivation::formula(&line.name, &line.formula).unwrap());
    let found = Recipe::new(&lines.collect::<Vec<_>>(), ["risk_"]).apply(&table).unwrap();
    let expected = risks(&regression("pol(risk, 2) + stage").estimate(&rows).unwrap(), &table);
    assert_all_close("risks", found.columns()[0].numbers().unwrap(), &expected, 2e-4);
}
