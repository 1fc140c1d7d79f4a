//! The `clinpred` command, for the programs that install it. Each subcommand has a file.

mod decisions;
mod demo;
mod flags;
mod hints;
mod init;
mod inspect;
mod levels;
mod predict;
mod run;
mod samplesize;
mod serve;
mod validate;

use std::ffi::OsString;
use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use cp_study::Finished;
use hints::as_flags;

use crate::{Error, Result, Run, terminal};

/// From a table of patients to a validated, explained risk model.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a study on a built-in simulated cohort
    Demo(demo::Demo),
    /// Show a file's columns, types, missing values and suspicious data
    Inspect(inspect::Inspect),
    /// Print a commented study file to edit
    Init(init::Init),
    /// Develop, validate and explain a model, from a data file or a study file
    Run(run::RunStudy),
    /// Print each patient's risk as CSV
    Predict(predict::Predict),
    /// Judge a saved model, or a column of risks, on new patients
    Validate(validate::Validate),
    /// Serve a model as a web calculator on this computer
    Serve(serve::Serve),
    /// Say how many patients it takes to develop a model, or to validate one
    Samplesize(samplesize::Samplesize),
}

/// Runs a command line, which starts with the program's name. It must be the whole of a process:
/// it sets the number of threads, and exits after `--help` or a mistake in the flags.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let Cli { command, threads } = Cli::parse_from(arguments);
    let has_flags = !matches!(&command, Command::Run(run) if run.is_study_file());
    let result = command.run(threads);
    terminal::exit(result.map_err(|error| match error {
        Error::Io(_) => error,
        _ if has_flags => Error::Usage(as_flags(&error.to_string())),
        _ => error,
    }))
}

impl Command {
    fn run(self, threads: Option<u16>) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
        pool.build_global()
            .map_err(|error| Error::Usage(format!("{error}; use fewer --threads")))?;
        match self {
            Command::Demo(command) => command.run(),
            Command::Inspect(command) => command.run(),
            Command::Init(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Predict(command) => command.run(),
            Command::Validate(command) => command.run(),
            Command::Serve(command) => command.run(),
            Command::Samplesize(command) => command.run(),
        }
    }
}

/// Does some work that ends in a folder of results, with a progress bar and a summary.
fn write_results(out: &Path, work: impl FnOnce(&mut Run) -> Result<&Finished>) -> Result<()> {
    Ok(writeln!(stdout(), "{}", as_flags(&summarised(out, work)?))?)
}

fn summarised(out: &Path, work: impl FnOnce(&mut Run) -> Result<&Finished>) -> Result<String> {
    let mut run = Run::new(out)?.with_progress(terminal::progress_bar());
    let summary = terminal::summary(&work(&mut run)?.results);
    run.finish()?;
    Ok(format!("{summary}\nReport: {}", out.join("report.html").display()))
}
