//! What a study keeps of its final model: the model itself, and its explanation.

use cp_data::ReadOptions;
use cp_pipeline::internal::{Background, Explainer, Procedure};

use super::analysis::Analysis;
use super::sets::Sets;
use crate::{
    CohortExplanation, Explain, ModelCard, Presentation, Protocol, Result, SavedModel, ScoreCard,
};

pub(super) fn saved(
    procedure: &Procedure,
    protocol: &Protocol,
    sets: &Sets,
    Analysis { training, fit, .. }: &Analysis,
) -> Result<SavedModel> {
    let recipe = protocol.cohort.recipe(fit.candidate(fit.chosen)?.0.inputs());
    let mut model = procedure.saved(fit, training, (&sets.raw, recipe), protocol.seed)?;
    let Presentation { title, simulated, labels, .. } = protocol.report.clone();
    model.card = ModelCard {
        outcome: Some(protocol.cohort.outcome.clone()),
        event: Some(sets.built.event.clone()),
        presentation: Presentation { title, simulated, labels, ..Presentation::default() },
        read: ReadOptions::default().inheriting(&protocol.read),
        explain: Explain { risk_scale: protocol.explain.risk_scale, ..Explain::default() },
        ..model.card
    };
    Ok(model)
}

/// The final model first, then any other candidates that the protocol asks for.
pub(super) fn explain(
    procedure: &Procedure,
    protocol: &Protocol,
    analysis: &Analysis,
) -> Result<Vec<CohortExplanation>> {
    let (settings, chosen) = (&protocol.explain, procedure.names()[analysis.fit.chosen]);
    let others = settings.models.iter().map(String::as_str).filter(|&name| name != chosen);
    let explain = |name: &str| {
        let (predictor, _) = analysis.fit.candidate(procedure.position(name)?)?;
        let background = Background::of(predictor, &analysis.training, protocol.seed)?;
        let explainer = Explainer::new(predictor, Some(&background), settings)?;
        CohortExplanation::new(name, &explainer, &analysis.training, settings)
    };
    [chosen].into_iter().chain(others).filter(|_| settings.rows != Some(0)).map(explain).collect()
}

/// The card of each candidate that is a points score, whether or not it is the final model.
pub(super) fn score_cards(procedure: &Procedure, analysis: &Analysis) -> Result<Vec<ScoreCard>> {
    let card =
        |(position, name)| analysis.fit.candidate(position)?.0.score_card(name, &analysis.training);
    procedure.names().into_iter().enumerate().map(card).filter_map(Result::transpose).collect()
}
