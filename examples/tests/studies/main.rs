//! The five replications: their cohorts, their protocols at reduced counts, and their pages.

#[allow(dead_code, reason = "its `main`")]
#[path = "../../lymphoma_pneumonia.rs"]
mod lymphoma_pneumonia;
#[allow(dead_code, reason = "its `main`")]
#[path = "../../neuroblastoma_metastasis.rs"]
mod neuroblastoma_metastasis;
#[allow(dead_code, reason = "its `main`")]
#[path = "../../neutropenia_complications.rs"]
mod neutropenia_complications;
#[allow(dead_code, reason = "its `main`")]
#[path = "../../pneumonia_mortality.rs"]
mod pneumonia_mortality;
#[allow(dead_code, reason = "its `main`")]
#[path = "../../stroke_pneumonia.rs"]
mod stroke_pneumonia;

mod cohorts;
mod pages;
mod protocols;
mod stand_ins;

use std::path::{Path, PathBuf};

use clinpred::study::{CandidateSummary, Development, Protocol, Results};
use examples::{Flags, Paper, lymphoma, neuroblastoma, neutropenia, pneumonia, stroke};
use pages::findings::{self, Finding};

const WHOLE_PROCEDURE: &str = "Whole procedure";
const THE_PAPERS: &str = "The paper's predictors";

/// An example, with what its page is written from.
struct Example {
    paper: Paper,
    replicate: fn(&Flags) -> clinpred::Result<()>,
    protocol: fn() -> Protocol,
    findings: fn(&Folder) -> Vec<Finding>,
}

const LYMPHOMA: Example = Example {
    paper: lymphoma::PAPER,
    replicate: lymphoma_pneumonia::replicate,
    protocol: || lymphoma_pneumonia::protocol(lymphoma_pneumonia::cohort()),
    findings: findings::lymphoma,
};
const NEUROBLASTOMA: Example = Example {
    paper: neuroblastoma::PAPER,
    replicate: neuroblastoma_metastasis::replicate,
    protocol: || neuroblastoma_metastasis::protocol(neuroblastoma_metastasis::cohort().unwrap()),
    findings: findings::neuroblastoma,
};
const NEUTROPENIA: Example = Example {
    paper: neutropenia::PAPER,
    replicate: neutropenia_complications::replicate,
    protocol: || neutropenia_complications::protocol(neutropenia_complications::cohort("Sepsis")),
    findings: findings::neutropenia,
};
const PNEUMONIA: Example = Example {
    paper: pneumonia::PAPER,
    replicate: pneumonia_mortality::replicate,
    protocol: || pneumonia_mortality::protocol(pneumonia_mortality::cohort().unwrap()),
    findings: findings::pneumonia,
};
const STROKE: Example = Example {
    paper: stroke::PAPER,
    replicate: stroke_pneumonia::replicate,
    protocol: || stroke_pneumonia::protocol(stroke_pneumonia::cohort()),
    findings: findings::stroke,
};
const EXAMPLES: [Example; 5] = [LYMPHOMA, NEUROBLASTOMA, NEUTROPENIA, PNEUMONIA, STROKE];

/// What an example wrote.
struct Folder {
    path: PathBuf,
    /// The results of each outcome.
    studies: Vec<Results>,
}

impl Folder {
    fn read(path: &Path) -> Folder {
        let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut folders: Vec<PathBuf> = entries.chain([path.into()]).collect();
        folders.sort();
        let files = folders.iter().filter_map(|one| std::fs::read(one.join("results.json")).ok());
        let studies = files.map(|json| serde_json::from_slice(&json).unwrap()).collect();
        Folder { path: path.into(), studies }
    }
}

fn development(results: &Results) -> &Development {
    results.development.as_ref().unwrap()
}

fn candidate<'a>(development: &'a Development, name: &str) -> &'a CandidateSummary {
    development.candidates.iter().find(|model| model.name == name).expect(name)
}
