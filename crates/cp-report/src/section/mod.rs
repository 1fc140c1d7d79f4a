//! The sections of a report, one to a file, in the order of a paper.

mod added_value;
mod centres;
mod characteristics;
mod checklist;
mod cohort;
mod comparison;
mod derivations;
mod explanation;
mod limits;
mod measures;
mod methods;
mod net_benefit;
mod odds_ratios;
mod optimism;
mod paired_variants;
mod performance;
mod points;
mod published;
mod recalibration;
mod regression;
mod selection;
mod sensitivity;
mod study;
mod subgroups;
mod summary;
mod tables;
mod tuning;
mod words;

use cp_study::Results;
use study::Study;
use words::{distinct, listed};

use crate::document::{Chapter, Document};

/// A chapter for each study, of which there is at least one.
pub(crate) fn document(results: &[&Results]) -> Document {
    let models = distinct(results.iter().flat_map(|results| study::model_names(results)));
    let studies: Vec<Study> = results.iter().map(|results| Study::new(results, &models)).collect();
    let mut chapters: Vec<Chapter> = studies.iter().map(chapter).collect();

    let mut title = chapters[0].title.clone();
    if studies.len() > 1 {
        let shared = chapters.iter().all(|chapter| chapter.title == title);
        for ((number, chapter), study) in (1..).zip(&mut chapters).zip(&studies) {
            let own = if shared { study.outcome() } else { &chapter.title };
            chapter.title = format!("Study {number}: {own}");
        }
        if !shared {
            let outcomes = distinct(studies.iter().map(Study::outcome));
            title = format!("Prediction of {}", listed(&outcomes));
        }
    }
    let mixed = chapters.iter().any(|chapter| !chapter.simulated);
    let notices = studies.iter().zip(&chapters).filter_map(|(study, chapter)| {
        let notice = summary::notice(study)?;
        Some(if mixed { format!("{}. {notice}", chapter.title) } else { notice })
    });
    Document::new(title, distinct(notices), chapters)
}

fn chapter(study: &Study) -> Chapter {
    let mut sections = vec![
        summary::section(study),
        cohort::section(study),
        methods::section(study),
        selection::section(study),
        tuning::section(study),
        performance::section(study),
        points::section(study),
        recalibration::section(study),
        added_value::section(study),
        subgroups::section(study),
        centres::section(study),
        optimism::section(study),
        regression::section(study),
        explanation::section(study),
        sensitivity::section(study),
        published::section(study),
        odds_ratios::section(study),
        limits::section(study),
    ];
    sections.retain(|section| !section.is_empty());
    sections.push(checklist::section(study, &sections));

    let shown = &study.protocol.report;
    let aim = if study.development.is_some() { "Development and validation" } else { "Validation" };
    let title = || format!("{aim} of a prediction model for {}", study.outcome());
    Chapter {
        title: shown.title.clone().unwrap_or_else(title),
        simulated: shown.simulated,
        formats: shown.figures.clone(),
        sections,
    }
}
