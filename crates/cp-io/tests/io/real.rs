//! Public files read as pandas and pyreadstat read them.

use cp_data::{Summary, Suspicion, audit, looks_like_identifier};

use super::*;

struct Saved(Table);

impl Saved {
    fn try_read(name: &str, options: &ReadOptions) -> Result<Reading> {
        cp_io::read(testkit::shared(&format!("data/as-saved/{name}")), options)
    }

    #[track_caller]
    fn read(name: &str, options: &ReadOptions, size: (usize, usize), ids: &[&str]) -> Saved {
        let table = Saved::try_read(name, options).unwrap().table;
        assert_eq!((table.rows(), table.columns().len()), size);
        assert_eq!(identifiers(&table), ids);
        Saved(table)
    }

    #[track_caller]
    fn mean(&self, name: &str, values: usize, mean: f64) -> &Saved {
        let summary = &Summary::of(&self.0.select([name]).unwrap()).columns[0];
        assert_eq!(self.0.rows() - summary.missing, values);
        assert!((summary.mean.unwrap() / mean - 1.0).abs() < 2e-5, "{summary}");
        self
    }

    #[track_caller]
    fn level(&self, name: &str, level: &str, rows: usize) -> &Saved {
        let cells = self.0.column(name).unwrap().to_categories();
        assert_eq!(cells.labels().filter(|&label| label == Some(level)).count(), rows);
        self
    }
}

fn identifiers(table: &Table) -> Vec<&str> {
    table.columns().iter().filter(|c| looks_like_identifier(c)).map(|c| c.name()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn text_files_as_saved() {
    let plain = &ReadOptions::default();
    Saved::read("ktas_triage.csv", plain, (1267, 24), &["Chief_complain", "Diagnosis in ED"])
        .mean("KTAS duration_min", 1267, 5.4975)
        .mean("BT", 1249, 36.5806)
        .mean("SBP", 1242, 133.649)
        .mean("NRS_pain", 711, 4.1041)
        .level("mistriage", "2", 131);
    // Results beyond a limit count as that limit.
    Saved::read("ovarian_lab_limits.csv", plain, (349, 50), &["Row"])
        .mean("Age", 349, 45.0516)
        .mean("CA125", 332, (330.0 * 322.2032 + 2.0 * 5000.0) / 332.0)
        .mean("CA19-9", 325, (315.0 * 35.5077 + 6.0 * 0.6 + 4.0 * 1000.0) / 325.0);

    assert_refused(Saved::try_read("ckd_risk_factors.csv", plain), &["skip_rows = [2, 3]"]);
    let skipping = &ReadOptions { skip_rows: vec![2, 3], ..plain.clone() };
    // A spreadsheet has filled `sg` with a series.
    Saved::read("ckd_risk_factors.csv", skipping, (200, 29), &["sg"])
        .level("class", "ckd", 128)
        .level("htn", "1", 78)
        .level("al", "< 0", 116);
}

#[test]
#[ignore = "needs ../shared"]
fn workbooks_as_saved() {
    let plain = &ReadOptions::default();
    Saved::read("ovarian_markers.xlsx", plain, (349, 51), &["SUBJECT_ID"])
        .mean("CA125", 330, 322.203)
        .level("TYPE", "0", 171);
    Saved::read("z_alizadeh_sani.xlsx", plain, (303, 56), &[])
        .mean("BMI", 303, 27.2483)
        .level("Cath", "Cad", 216);
    let tongji = Saved::read("tongji_110_chinese.xlsx", plain, (757, 8), &["PATIENT_ID"]);
    tongji.mean("乳酸脱氢酶", 360, 376.65).mean("超敏C反应蛋白", 285, 46.0842);
    assert_eq!(tongji.0.column("PATIENT_ID").unwrap().missing_count(), 0);
    assert!(csv(&tongji.0).lines().nth(1).unwrap().starts_with("1,2020-02-10 11:15"));

    let covid = "covid_biomarkers.xlsx";
    assert_refused(Saved::try_read(covid, plain), &["read.sheet", "`Sheet3`"]);
    let sheet = |name: &str| ReadOptions { sheet: Some(name.into()), ..plain.clone() };
    let lists = Saved::try_read(covid, &sheet("Sheet1")).unwrap().table;
    assert_eq!((lists.rows(), lists.columns().len()), (1232, 6));
    Saved::read(covid, &sheet("Sheet2"), (2280, 26), &["Patient Code"]);
    Saved::read(covid, &sheet("Sheet3"), (1232, 26), &["Patient Code"])
        .level("Deceased", "Yes", 58)
        .mean("Urea", 1133, 53.2154)
        .mean("WBC", 886, 10_840.18);
}

#[test]
#[ignore = "needs ../shared"]
fn files_of_statistics_packages_as_saved() {
    let plain = &ReadOptions::default();
    #[cfg(feature = "spss")]
    Saved::read("tb_quality_of_life.sav", plain, (250, 53), &["Respondents", "ID"])
        .level("Sex", "Female", 100)
        .level("CategoryofTuberculosis", "Pulmonary", 182)
        .mean("AgeYears", 250, 38.808);
    Saved::read("meningitis_abm.dta", plain, (581, 43), &["casenum"])
        .level("abm", "1", 217)
        .level("sex", "male", 279)
        .mean("age", 500, 13.6554)
        .mean("gl", 452, 58.3197);
    let survey = Saved::read("DIQ_L.XPT", plain, (11_744, 9), &["SEQN"]);
    survey.level("DIQ010", "1", 1081).mean(
        "DID040",
        1081,
        (1057.0 * 48.9234 + 24.0 * 999.0) / 1081.0,
    );
    let code = Suspicion::MissingCode { value: 999.0, count: 24, certain: true };
    assert!(audit(&survey.0, None).unwrap().iter().any(|finding| finding.suspicion == code));
}

#[test]
#[ignore = "needs ../shared"]
fn cohorts_need_no_options() {
    let ids = ["ID", "PATIENT_ID", "encounter_id", "patient_nbr", "pid", "seqno", "sno"];
    for cohort in testkit::real_cohorts() {
        let table = cp_io::read(cohort.path(), &ReadOptions::default()).unwrap().table;
        let lines = std::fs::read_to_string(cohort.path()).unwrap().lines().count();
        assert_eq!(table.rows(), lines - 1);
        assert_eq!(
            identifiers(&table),
            table.names().filter(|n| ids.contains(n)).collect::<Vec<_>>()
        );
        if let Some(diagnoses) = table.get("diag_1") {
            assert_eq!(diagnoses.categories().unwrap().levels().len(), 582);
        }
    }
}
