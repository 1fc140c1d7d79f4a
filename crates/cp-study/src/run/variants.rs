//! Running a study again with something changed, and pairing the two.

use cp_core::internal::finite_logit;
use cp_data::{Output, Table};
use cp_metrics::Sampling;
use cp_pipeline::internal::{Round, Scored, Within};
use cp_resample::Strata;
use cp_stats::Test;

use super::Study;
use super::analysis::Analysis;
use super::sets::Sets;
use crate::validate::{Comparison, Evaluator, Scoring};
use crate::{Choice, Protocol, Result, Variant, VariantResults};

/// A score below this many standard errors is zero, but for a solver's tolerance.
const SOLVED: f64 = 1e-5;

/// A variant that is ready to run.
pub(super) struct Planned {
    name: String,
    protocol: Protocol,
    sets: Sets,
}

impl Study<'_> {
    pub(super) fn plan(
        &self,
        variant: &Variant,
        main: &Protocol,
        table: &Table,
    ) -> Result<Planned> {
        let mut protocol = variant.apply(main)?;
        let mut keys = variant.set.keys().chain(&variant.unset);
        let has_own_cohort = keys.any(|key| {
            key.starts_with("cohort") || key.starts_with("formula") || key.ends_with("markers")
        });
        if has_own_cohort {
            protocol = protocol.screened(table).within(&variant.name)?;
        }
        let sets = Sets::new(&protocol, table, &self.external).within(&variant.name)?;
        if has_own_cohort {
            protocol.cohort.check_honesty(&sets.built).within(&variant.name)?;
        }
        let protocol = protocol.resolved(sets.development.rows());
        Ok(Planned { name: variant.name.clone(), protocol, sets })
    }

    pub(super) fn analyse_variant(&self, planned: &Planned) -> Result<Analysis> {
        let Planned { name, protocol, sets } = planned;
        let procedure = protocol.procedure(&self.registry).within(name)?;
        let evaluator = Evaluator::new(protocol).without_curves();
        self.analyse((&procedure, protocol), sets, &evaluator, &format!("{name}: ")).within(name)
    }

    /// Runs a variant, and compares the `main` analysis with it wherever they can be paired.
    pub(super) fn vary(
        &self,
        planned: &Planned,
        (protocol, main): (&Protocol, &Analysis),
    ) -> Result<VariantResults> {
        let (name, varied) = (&planned.name, self.analyse_variant(planned)?);
        let mut comparisons = Vec::new();
        for (set, theirs) in &varied.scored {
            let [scoring, other] =
                [protocol, &planned.protocol].map(|p| Scoring::new(p).of_set(set));
            let ours = main.scored.iter().find(|(name, _)| name == set);
            let ours = ours.filter(|_| scoring.sampling == other.sampling);
            if let Some(pair) = ours.and_then(|(_, ours)| paired(ours, theirs, name)) {
                let comparison = Comparison::new(scoring, &pair, &Comparison::METRICS);
                comparisons.push((set.clone(), comparison.within(name)?));
            }
        }
        Ok(VariantResults {
            name: name.clone(),
            primary: varied.evaluations[0].primary(),
            likelihood_ratio: likelihood_ratio([(protocol, main), (&planned.protocol, &varied)]),
            comparisons,
            development: varied.development,
            evaluations: varied.evaluations,
        })
    }
}

fn is_same<Role>(a: &cp_data::Cohort<Role>, b: &cp_data::Cohort<Role>) -> bool {
    a.predictors().row_numbers() == b.predictors().row_numbers()
        && (a.outcome(), a.patients()) == (b.outcome(), b.patients())
}

/// The two headlines side by side, if they predicted the same rows in the same folds.
fn paired(main: &Scored, variant: &Scored, name: &str) -> Option<Scored> {
    let pair = |(a, b): (&Round, &Round)| {
        let models = vec![a.models[main.headline].clone(), b.models[variant.headline].clone()];
        (a.folds == b.folds).then(|| Round { folds: a.folds.clone(), models })
    };
    (is_same(&main.rows, &variant.rows) && main.rounds.len() == variant.rounds.len())
        .then_some(())?;
    Some(Scored {
        rows: main.rows.clone(),
        names: vec!["Main analysis".into(), name.into()],
        headline: 0,
        rounds: main.rounds.iter().zip(&variant.rounds).map(pair).collect::<Option<_>>()?,
    })
}

/// The test between two final models, if they are nested regressions that were specified in advance
/// and fitted by maximum likelihood to the same independent rows.
///
/// The residuals of such a fit are orthogonal to every combination of its terms. That shows both that
/// a model maximises the likelihood, and whether another's log-odds lie among its terms.
fn likelihood_ratio(analyses: [(&Protocol, &Analysis); 2]) -> Option<Test> {
    let [(_, first), (_, second)] = analyses;
    let (rows, outcome) = (&first.training, first.training.outcome());
    (is_same(rows, &second.training) && Strata::of(rows).patients() == rows.rows()).then_some(())?;
    let [a, b] = analyses.map(|(protocol, analysis)| Regression::of(protocol, analysis));
    let mut models = [a?, b?];
    models.sort_by_key(|model| model.parameters);
    let [small, large] = &models;
    let is_nested = small.is_solved_along(&small.risks, outcome)
        && models.iter().all(|model| large.is_solved_along(&model.risks, outcome));
    let deviance = |model: &Regression| {
        Some(2.0 * outcome.len() as f64 * cp_metrics::log_loss(outcome, &model.risks).ok()?)
    };
    let fall = deviance(small)? - deviance(large)?;
    Test::likelihood_ratio(fall, large.parameters - small.parameters).filter(|_| is_nested)
}

/// A final model whose terms were not chosen by the data.
struct Regression {
    parameters: usize,
    /// Its risks for its own training rows, at their own share of events.
    risks: Vec<f64>,
}

impl Regression {
    fn of(protocol: &Protocol, analysis: &Analysis) -> Option<Regression> {
        let Analysis { training, fit, development, .. } = analysis;
        let (model, _) = fit.candidate(fit.chosen).ok()?;
        let is_only =
            development.candidates.len() == 1 || matches!(protocol.choice, Choice::Model(_));
        (is_only && model.selection().is_none() && model.output() == Output::Risk).then_some(())?;
        let risks = model.predict(training.predictors()).ok()?;
        let risks = Sampling::new(protocol.prevalence).risks_in_sample(training.outcome(), &risks);
        Some(Regression { parameters: model.free_parameters()?, risks: risks.ok()? })
    }

    /// Whether its likelihood is level in the direction of the log-odds of some `other` risks.
    fn is_solved_along(&self, other: &[f64], outcome: &[bool]) -> bool {
        let (mut score, mut information) = (0.0, 0.0);
        for ((&event, &risk), &other) in outcome.iter().zip(&self.risks).zip(other) {
            let direction = finite_logit(other);
            score += (f64::from(event) - risk) * direction;
            information += risk * (1.0 - risk) * direction * direction;
        }
        score.abs() <= SOLVED * information.sqrt()
    }
}
