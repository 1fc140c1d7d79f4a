//! The command line of every replication.

use std::path::PathBuf;

use clap::Parser;
use clinpred::Result;
use clinpred::study::Protocol;

use crate::{Paper, quick};

/// Replicates a published study.
#[derive(Parser)]
pub struct Flags {
    /// A real cohort, with the columns on the study's page [default: a simulated one]
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// The source of all randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u32,
    /// The folder to write [default: clinpred-EXAMPLE]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Try every step with few folds, trials and trees
    #[arg(long)]
    pub quick: bool,
}

impl Flags {
    /// The folder to write.
    pub fn folder(&self, paper: &Paper) -> PathBuf {
        self.out.clone().unwrap_or_else(|| format!("clinpred-{}", paper.name).into())
    }

    /// The protocol as it is, unless `--quick` was given.
    pub fn quick_if_asked(&self, protocol: Protocol) -> Result<Protocol> {
        if self.quick { quick(protocol) } else { Ok(protocol) }
    }
}
