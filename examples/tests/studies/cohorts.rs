//! Each simulated cohort against what its paper prints, on several seeds.

use clinpred::data::{CohortPlan, Derivation, Seed, Table};
use clinpred::stats::{Centre, TableOne, mean, quantiles, sd, spearman};

use crate::neutropenia_complications;
use crate::{Example, LYMPHOMA, NEUROBLASTOMA, NEUTROPENIA, PNEUMONIA, STROKE};

struct Drawn {
    plan: CohortPlan,
    /// The rows of the cohort.
    table: Table,
    /// The rows left after each step of the participant flow.
    flow: Vec<usize>,
}

impl Drawn {
    fn new(example: &Example, plan: CohortPlan, seed: u64) -> Drawn {
        let built = plan.build(&(example.paper.simulate)(Seed(seed)).unwrap()).unwrap();
        Drawn {
            plan,
            table: built.raw,
            flow: built.flow.iter().map(|step| step.remaining).collect(),
        }
    }

    fn on_three_seeds(example: &Example) -> [Drawn; 3] {
        [1, 2, 3].map(|seed| Drawn::new(example, (example.protocol)().cohort, seed))
    }

    /// Rows, events and predictors.
    fn size(&self) -> [usize; 3] {
        let cohort = self.plan.build(&self.table).unwrap().cohort;
        [cohort.rows(), cohort.events(), cohort.predictors().columns().len()]
    }

    /// A formula's known values, without and with the event.
    fn values(&self, formula: &str) -> [Vec<f64>; 2] {
        let mut plan = self.plan.clone();
        plan.derive.push(Derivation::formula("value", formula).unwrap());
        let cohort = plan.build(&self.table).unwrap().cohort;
        let rows = cohort.column("value").unwrap().numbers().unwrap().iter().zip(cohort.outcome());
        [false, true].map(|event| {
            rows.clone().filter(|(x, y)| **y == event && !x.is_nan()).map(|(&x, _)| x).collect()
        })
    }

    /// Checks how many rows meet each condition, without and with the event.
    fn assert_counts(&self, printed: &[(&str, [usize; 2])]) {
        for (condition, counts) in printed {
            let found = self.values(condition).map(|met| met.iter().sum::<f64>() as usize);
            assert_eq!(found, *counts, "{condition}");
        }
    }

    /// Checks how many rows in all have each level.
    fn assert_levels(&self, name: &str, printed: &[(&str, usize)]) {
        for (level, count) in printed {
            let found: f64 = self.values(&format!("`{name}` == '{level}'")).concat().iter().sum();
            assert_eq!(found as usize, *count, "{name}: {level}");
        }
    }

    /// Each predictor's p-value in a Table 1.
    fn p_values(&self, table_one: TableOne) -> Vec<(String, f64)> {
        let cohort = self.plan.build(&self.table).unwrap().cohort;
        let table = table_one.by_outcome(cohort.predictors(), cohort.outcome()).unwrap();
        table.variables.into_iter().filter_map(|row| Some((row.name, row.test?.p))).collect()
    }
}

#[test]
fn lymphoma_has_the_printed_counts_and_p_values() {
    let counted = [
        ("Male", [48.4, 69.6]),
        ("Stage III-IV", [58.7, 78.5]),
        ("Smoking", [16.7, 57.0]),
        ("Drinking", [17.5, 58.2]),
        ("High-grade malignancy", [46.0, 81.0]),
        ("eGFR below 80", [9.5, 51.9]),
    ];
    let printed = [
        ("Male", 0.005),
        ("Stage III-IV", 0.006),
        ("Over 60", 0.189),
        ("High NCCN-IPI", 0.219),
        ("Marrow suppression", 0.702),
        ("Hepatitis B", 0.246),
        ("Overweight", 0.788),
        ("Hypertension", 1.0),
        ("Diabetes", 0.624),
        ("Rituximab regimen", 0.290),
    ];
    for drawn in Drawn::on_three_seeds(&LYMPHOMA) {
        assert_eq!(drawn.size(), [205, 79, 35]);
        for (name, percents) in counted {
            let found = drawn.values(&format!("`{name}` == 'Yes'"));
            assert_eq!(found.map(|yes| (1000.0 * mean(&yes)).round() / 10.0), percents, "{name}");
        }
        for (name, p) in drawn.p_values(TableOne::default()) {
            let agrees = match printed.iter().find(|row| row.0 == name) {
                Some((_, printed)) => (p - printed).abs() < 0.003,
                None if counted.iter().any(|row| row.0 == name) => p < 0.001,
                None => p > 0.05,
            };
            assert!(agrees, "{name}: {p}");
        }
    }
}

#[test]
fn pneumonia_has_the_printed_size_and_gaps() {
    for mut drawn in Drawn::on_three_seeds(&PNEUMONIA) {
        drawn.plan.derive.clear();
        assert_eq!(drawn.size(), [1065, 188, 76]);
        let missing = drawn.table.columns().iter().map(|column| column.missing_count());
        assert_eq!(missing.sum::<usize>(), 16_552);
        drawn.assert_counts(&[("Age >= 19", [877, 188])]);
        assert!(drawn.values("`Lactate (mmol/L)`")[0].iter().any(|x| x.fract() > 0.0));
        for leading in [
            "-`Systolic pressure (mmHg)`",
            "`Glucose (mg/dL)`",
            "Age",
            "`AST (IU/L)` / `ALT (IU/L)`",
        ] {
            let [without, with] = drawn.values(leading);
            assert!(mean(&with) > mean(&without), "{leading}");
        }
    }
}

#[test]
fn stroke_has_the_printed_size_and_significant_differences() {
    let alike = ["Sex", "Hypertension", "Diabetes", "Smoking", "Drinking"];
    for drawn in Drawn::on_three_seeds(&STROKE) {
        assert_eq!(drawn.size(), [574, 186, 18]);
        let numbers = |name| drawn.table.column(name).unwrap().numbers().unwrap();
        assert!(spearman(numbers("Neutrophils"), numbers("White cells")).unwrap() > 0.8);
        let p_values = drawn.p_values((STROKE.protocol)().table_one);
        assert_eq!(p_values.len(), 18);
        for (name, p) in p_values {
            assert_eq!(p > 0.05, alike.contains(&&*name), "{name}: {p}");
        }
    }
}

#[test]
fn neutropenia_has_the_printed_counts_for_each_outcome() {
    for seed in 1..=5 {
        let [sepsis, mdro, death] = ["Sepsis", "MDRO", "Death"]
            .map(|name| Drawn::new(&NEUTROPENIA, neutropenia_complications::cohort(name), seed));
        assert_eq!(
            [sepsis.size(), mdro.size(), death.size()],
            [[1166, 229, 16], [1166, 215, 15], [513, 66, 17]]
        );
        sepsis.assert_counts(&[
            ("Sex == 'Male'", [751, 174]),
            ("`Line-related`", [112, 86]),
            ("Polymicrobial", [32, 31]),
            ("`Chest infection`", [162, 98]),
            ("`Urinary infection`", [48, 31]),
            ("MDRO", [119, 96]),
            ("Diagnosis == 'Lymphoma'", [216 - 58, 58]),
            ("Diagnosis == 'MDS'", [27 - 6, 6]),
        ]);
        mdro.assert_counts(&[
            ("Sex == 'Male'", [762, 163]),
            ("`Line-related`", [85, 113]),
            ("Polymicrobial", [20, 43]),
            ("`Chest infection`", [195, 65]),
            ("Colitis", [54, 32]),
            ("`Urinary infection`", [56, 23]),
            ("`Skin infection`", [48, 30]),
            ("Diagnosis == 'AML'", [640 - 124, 124]),
            ("Diagnosis == 'Lymphoma'", [216 - 43, 43]),
            ("Diagnosis == 'MDS'", [27 - 6, 6]),
        ]);
        death.assert_counts(&[
            ("Sex == 'Male'", [343, 53]),
            ("`Chest infection`", [100, 40]),
            ("Sepsis", [51, 55]),
            ("Diagnosis == 'ALL'", [118 - 7, 7]),
            ("Diagnosis == 'AML'", [266 - 34, 34]),
            ("Diagnosis == 'Lymphoma'", [114 - 22, 22]),
            ("Diagnosis == 'MDS'", [15 - 3, 3]),
        ]);
        mdro.assert_levels("Diagnosis", &[("ALL", 283)]);
        mdro.assert_levels(
            "Organism",
            &[
                ("Any fungus", 17),
                ("Gram-negative", 337),
                ("Gram-negative and positive", 19),
                ("Gram-positive", 54),
            ],
        );
        mdro.assert_levels(
            "Region",
            &[
                ("South Asia", 497),
                ("Middle East and North Africa", 424),
                ("East Pacific", 166),
                ("Sub-Saharan Africa", 55),
            ],
        );
        mdro.assert_levels(
            "Treatment phase",
            &[("Pretreatment", 166), ("Induction", 323), ("Post-induction", 507), ("Salvage", 51)],
        );
        mdro.assert_levels("Disease status", &[("Response", 548), ("Refractory or relapsed", 194)]);
        let total = |name| mdro.values(name).concat().iter().sum::<f64>();
        assert_eq!(["`Bloodstream infection`", "`Sinus infection`"].map(total), [427.0, 11.0]);
        assert!(mdro.values("Organism == 'No growth'")[1].contains(&1.0));

        for (drawn, printed) in [
            (sepsis, [[39.8, 14.19], [42.16, 15.6]]),
            (mdro, [[40.17, 14.46], [40.83, 14.68]]),
            (death, [[40.08, 14.59], [42.28, 16.6]]),
        ] {
            for (ages, [centre, spread]) in drawn.values("Age").iter().zip(printed) {
                let gaps = [mean(ages) - centre, sd(ages) - spread];
                assert!(gaps.iter().all(|gap| gap.abs() < 0.1), "{gaps:?}");
            }
        }
    }
}

#[test]
fn neuroblastoma_has_the_printed_flow_and_table_one() {
    for drawn in Drawn::on_three_seeds(&NEUROBLASTOMA) {
        assert_eq!(drawn.flow, [97_851, 4117, 4073, 3837]);
        assert_eq!(drawn.size(), [3837, 1998, 13]);
        drawn.assert_counts(&[
            ("Sex == 'Male'", [917, 1109]),
            ("Race == 'White'", [1036, 1061]),
            ("Race == 'Hispanic'", [450, 455]),
            ("Period == '2000-2007'", [603, 667]),
            ("Period == '2008-2015'", [647, 682]),
            ("Year >= 2018", [953 - 511, 511]),
            ("Histology == 'Ganglioneuroblastoma'", [482, 132]),
            ("Laterality == 'Right'", [323, 619]),
            ("Laterality == 'Left'", [390, 715]),
            ("Confirmation == 'Clinical'", [85, 13]),
            ("Confirmation == 'Other'", [4, 7]),
            ("Income == 'Lower'", [517, 566]),
            ("Income == 'Middle'", [860, 919]),
            ("Income == 'Higher'", [461, 513]),
            ("Residence == 'Large city'", [1123, 1228]),
            ("Residence == 'Rural'", [5, 5]),
            ("`Nodes positive` is not missing", [619, 630]),
            ("`Nodes positive` > `Nodes examined`", [0, 0]),
        ]);
        let coded = drawn.table.column("Nodes positive").unwrap().numbers().unwrap();
        let count = |code| coded.iter().filter(|&&x| x == code).count();
        assert_eq!([95.0, 96.0, 97.0, 98.0, 99.0].map(count), [28, 0, 134, 2142, 284]);

        for (name, printed) in [
            ("Age", [[0, 1, 3], [0, 2, 4], [0, 1, 3]]),
            ("`Size (mm)`", [[35, 55, 83], [52, 77, 110], [43, 65, 99]]),
            ("`Nodes examined`", [[0, 0, 1]; 3]),
            ("`Nodes positive`", [[0, 1, 2], [1, 2, 4], [0, 1, 3]]),
        ] {
            let groups = drawn.values(name);
            for (values, printed) in [&groups[0], &groups[1], &groups.concat()].iter().zip(printed)
            {
                assert_eq!(quantiles(values, &[0.25, 0.5, 0.75]), printed.map(f64::from), "{name}");
            }
        }
        let alike = ["Nodes examined", "Period", "Income", "Residence"];
        for (name, p) in drawn.p_values(TableOne { centre: Centre::Median, ..TableOne::default() })
        {
            assert_eq!(p > 0.05, alike.contains(&&*name), "{name}: {p}");
        }
    }
}
