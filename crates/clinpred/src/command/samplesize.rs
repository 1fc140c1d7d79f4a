//! `clinpred samplesize`

use std::io::{Write, stdout};

use cp_report::number::{count, fixed, percent, short};
use cp_stats::{Anticipated, BenefitTarget, RiskDistribution, SampleSize, ValidationSize};
use serde_json::{Value, json};

use crate::{Result, terminal};

/// The mean error of the risks that Riley and colleagues suggest as the most.
const USUAL_MEAN_ERROR: f64 = 0.05;
/// The ratio of mean risk to prevalence beyond which the two cannot describe the same patients.
const MISMATCH: f64 = 1.25;

#[derive(clap::Args)]
pub struct Samplesize {
    /// The share of patients with the event, such as 0.15
    #[arg(long, value_name = "X")]
    prevalence: f64,
    /// The AUC that the model is expected to have
    #[arg(long, value_name = "A")]
    auc: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    development: DevelopmentFlags,
    #[command(flatten)]
    validation: ValidationFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "To develop a model")]
#[group(conflicts_with = "ValidationFlags")]
struct DevelopmentFlags {
    /// The candidate coefficients, counting each level and spline term
    #[arg(long, value_name = "P", required_unless_present = "validation")]
    parameters: Option<usize>,
    /// The expected Cox-Snell R-squared [default: 15% of the highest possible]
    #[arg(long, value_name = "COX_SNELL", conflicts_with_all = ["auc", "nagelkerke"])]
    r2: Option<f64>,
    /// Or the expected Nagelkerke R-squared
    #[arg(long, value_name = "R2", conflicts_with = "auc")]
    nagelkerke: Option<f64>,
    /// The least acceptable shrinkage factor [default: 0.9]
    #[arg(long, value_name = "S")]
    shrinkage: Option<f64>,
    /// Also require that the risks are off by at most this on average, such as 0.05
    #[arg(long, value_name = "E")]
    mean_error: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "To validate a model")]
#[group(requires = "validation")]
struct ValidationFlags {
    /// Plan the external validation of an existing model
    #[arg(long, requires = "auc")]
    validation: bool,
    /// The model's log-odds are normal [default: as the AUC implies]
    #[arg(long, value_name = "MEAN,SD", value_parser = pair, allow_hyphen_values = true)]
    normal: Option<[f64; 2]>,
    /// Or its risks have a beta distribution
    #[arg(long, value_name = "A,B", value_parser = pair, conflicts_with = "normal")]
    beta: Option<[f64; 2]>,
    /// The risk at which patients are treated, for net benefit
    #[arg(long, value_name = "RISK")]
    threshold: Option<f64>,
    /// The sensitivity there [default: as the risks imply]
    #[arg(long, value_name = "X", requires_all = ["threshold", "specificity"])]
    sensitivity: Option<f64>,
    /// The specificity there
    #[arg(long, value_name = "X", requires = "sensitivity")]
    specificity: Option<f64>,
    /// The width of the 95% interval of observed over expected events [default: 0.2]
    #[arg(long, value_name = "W")]
    observed_expected_width: Option<f64>,
    /// That of the calibration slope [default: 0.2]
    #[arg(long, value_name = "W")]
    slope_width: Option<f64>,
    /// That of the AUC [default: 0.1]
    #[arg(long, value_name = "W")]
    auc_width: Option<f64>,
    /// That of net benefit over prevalence [default: 0.2]
    #[arg(long, value_name = "W", requires = "threshold")]
    benefit_width: Option<f64>,
}

/// The patients that one aim takes.
struct Criterion {
    key: &'static str,
    aim: String,
    rows: usize,
}

/// What is printed.
struct Answer {
    /// What the patients are for, and by whose method.
    purpose: String,
    criteria: Vec<Criterion>,
    /// Further keys of the JSON.
    details: Value,
    notes: Vec<String>,
}

impl Samplesize {
    pub fn run(self) -> Result<()> {
        let answer = match self.development.parameters {
            Some(parameters) => self.to_develop(parameters),
            None => self.to_validate(),
        };
        let Answer { purpose, criteria, mut details, notes } =
            answer.map_err(cp_data::Error::from)?;
        let required = criteria.iter().map(|criterion| criterion.rows).max().unwrap_or(0);
        // Rounding in the product must not add an event to a whole number of them.
        let events = (required as f64 * self.prevalence - 1e-9).ceil() as usize;
        if self.json {
            details["required"] = required.into();
            details["events"] = events.into();
            details["criteria"] = criteria.iter().map(|found| (found.key, found.rows)).collect();
            details["notes"] = notes.into();
            return Ok(writeln!(stdout(), "{details:#}")?);
        }
        let rows = criteria.into_iter().map(|found| vec![found.aim, count(found.rows)]);
        Ok(writeln!(
            stdout(),
            "At least {} patients, {} of them with the event, {purpose}.\n\n{}\n\n{}",
            count(required),
            count(events),
            terminal::table(&["Criterion", "Patients"], rows),
            notes.join("\n")
        )?)
    }

    fn to_develop(&self, parameters: usize) -> cp_stats::Result<Answer> {
        let (flags, usual) = (&self.development, SampleSize::default());
        let given = (flags.r2.map(Anticipated::CoxSnell))
            .or(flags.nagelkerke.map(Anticipated::Nagelkerke))
            .or(self.auc.map(Anticipated::Auc));
        let plan = SampleSize {
            parameters,
            prevalence: self.prevalence,
            anticipated: given.unwrap_or(usual.anticipated),
            shrinkage: flags.shrinkage.unwrap_or(usual.shrinkage),
        };
        let least = plan.minimum()?;
        let shrinkage = format!("A shrinkage factor of at least {}", plan.shrinkage);
        let mut criteria = vec![
            criterion("shrinkage", shrinkage, least.for_shrinkage),
            criterion(
                "optimism",
                "Optimism of at most 0.05 in Nagelkerke's R²",
                least.for_optimism,
            ),
            criterion("prevalence", "The overall risk within 0.05", least.for_prevalence),
        ];
        let mut notes = vec![format!(
            "This assumes a Cox-Snell R² of {}, of a possible {}{}.",
            short(least.cox_snell),
            short(least.max_cox_snell),
            if given.is_some() { "" } else { ": a cautious guess, without --r2 or --auc" }
        )];
        let error = flags.mean_error.unwrap_or(USUAL_MEAN_ERROR);
        let aim = format!("Risks that are off by at most {error} on average");
        match (plan.for_mean_error(error)?, flags.mean_error) {
            (Some(rows), Some(_)) => criteria.push(criterion("mean_error", aim, rows)),
            (Some(rows), None) => notes.push(format!(
                "{aim} take {} patients (Riley 2020). To require that too, add --mean-error {error}.",
                count(rows)
            )),
            (None, Some(_)) => {
                let expected = "at most 30 for the criterion of the mean error";
                cp_data::Error::check_setting("parameters", parameters, false, expected)?;
            }
            (None, None) => {}
        }
        Ok(Answer {
            purpose: "to develop this regression (Riley 2019)".into(),
            criteria,
            details: json!({ "cox_snell": least.cox_snell, "max_cox_snell": least.max_cox_snell }),
            notes,
        })
    }

    fn to_validate(&self) -> cp_stats::Result<Answer> {
        let plan = self.validation.plan(self.prevalence, self.auc.unwrap_or_default());
        let least = plan.minimum()?;
        let within = |measure: &str, width: f64| format!("{measure}: a 95% interval {width} wide");
        let observed = within("Observed over expected events", plan.observed_expected_width);
        let mut criteria = vec![
            criterion("observed_expected", observed, least.for_observed_expected),
            criterion("slope", within("Calibration slope", plan.slope_width), least.for_slope),
            criterion("auc", within("AUC", plan.auc_width), least.for_auc),
        ];
        if let Some((target, rows)) = plan.benefit.zip(least.for_benefit) {
            let measure = format!("Standardised net benefit at {}", percent(target.threshold));
            criteria.push(criterion("benefit", within(&measure, target.width), rows));
        }
        let mut notes = vec!["This assumes that the model is well calibrated.".to_string()];
        if plan.risks == RiskDistribution::FromAuc {
            notes.push("The spread of its risks is guessed from the AUC. If you know it, give --normal or --beta.".into());
        }
        if !(1.0 / MISMATCH..=MISMATCH).contains(&(least.mean_risk / self.prevalence)) {
            notes.push(format!(
                "These risks have a mean of {}, far from the prevalence of {}; check both.",
                fixed(least.mean_risk, 3),
                self.prevalence
            ));
        }
        Ok(Answer {
            purpose: "to validate this model (Riley 2021)".into(),
            criteria,
            details: json!({ "mean_risk": least.mean_risk }),
            notes,
        })
    }
}

impl ValidationFlags {
    fn plan(&self, prevalence: f64, auc: f64) -> ValidationSize {
        let usual = ValidationSize::default();
        let normal = self.normal.map(|[mean, sd]| RiskDistribution::Normal { mean, sd });
        let benefit = |usual: BenefitTarget| BenefitTarget {
            accuracy: self.sensitivity.zip(self.specificity).map(Into::into),
            width: self.benefit_width.unwrap_or(usual.width),
            ..usual
        };
        ValidationSize {
            prevalence,
            auc,
            risks: normal
                .or(self.beta.map(|[a, b]| RiskDistribution::Beta(a, b)))
                .unwrap_or_default(),
            observed_expected_width: (self.observed_expected_width)
                .unwrap_or(usual.observed_expected_width),
            slope_width: self.slope_width.unwrap_or(usual.slope_width),
            auc_width: self.auc_width.unwrap_or(usual.auc_width),
            benefit: self.threshold.map(BenefitTarget::at).map(benefit),
        }
    }
}

fn criterion(key: &'static str, aim: impl Into<String>, rows: usize) -> Criterion {
    Criterion { key, aim: aim.into(), rows }
}

fn pair(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    let numbers = |(a, b): (&str, &str)| Some([a.trim().parse().ok()?, b.trim().parse().ok()?]);
    text.split_once(',').and_then(numbers).ok_or("write two numbers with a comma between them")
}
