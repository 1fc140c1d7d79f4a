//! What the command line shows, for programs that want to look the same.
//!
//! Only these and the command write to the terminal, and only when called.

use std::fmt::Write;
use std::process::ExitCode;

use comfy_table::{Table, presets};
use cp_metrics::Metric;
use cp_report::number::{count, difference, interval, p_value, short};
use cp_stats::Test;
use cp_study::{CohortSummary, Comparison, Primary, Progress, Results};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The most findings of the audit in a summary. The report has them all.
const MOST_FINDINGS: usize = 5;

/// A listener that draws a progress bar, if standard error is a terminal.
pub fn progress_bar() -> impl Fn(Progress) + Sync {
    let style = ProgressStyle::with_template("{spinner} {msg:32!} {bar:24} {pos}/{len} {elapsed}");
    let bar =
        ProgressBar::new(1).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    move |Progress { stage, done, total }| {
        if done == 0 {
            bar.reset();
            bar.set_message(stage.to_string());
            bar.set_length(total as u64);
            bar.enable_steady_tick(std::time::Duration::from_millis(200));
        }
        bar.set_position(done as u64);
        if done == total {
            bar.finish_and_clear();
        }
    }
}

/// A study's cohort, headline figures and warnings, in a few lines.
pub fn summary(results: &Results) -> String {
    let Results { cohort, primary, .. } = results;
    let simulated =
        if results.methods.protocol.report.simulated { "Simulated cohort" } else { "Cohort" };
    let CohortSummary { rows, events, outcome, event, predictors, .. } = cohort;
    let size = format!("{rows} rows, {events} events ({outcome} = {event})");
    let mut lines = vec![format!("{simulated}: {size}, {} predictors", predictors.len())];
    lines.extend((cohort.patients < cohort.rows).then(|| {
        let undo = "If every row is another patient, use `cohort.independent = true`.";
        format!("  The rows are of {} patients, who are never split. {undo}", cohort.patients)
    }));
    let left_out = cohort.flow.iter().filter(|step| step.removed > 0);
    lines.extend(left_out.map(|step| format!("  {} rows left out: {}", step.removed, step.label)));
    lines.extend(cohort.notes.iter().map(|note| format!("  {note}")));
    let audit = &results.description.audit;
    lines.extend(audit.iter().take(MOST_FINDINGS).map(|found| format!("  Worth a look: {found}")));
    if audit.len() > MOST_FINDINGS {
        lines.push(format!("  The report has {} more.", audit.len() - MOST_FINDINGS));
    }
    lines.extend(results.methods.protocol.prevalence.map(|stated| {
        format!(
            "  A case-control sample: the results are for a prevalence of {}%.",
            short(100.0 * stated)
        )
    }));
    if let Some(development) = &results.development {
        lines.push(format!("Final model: {}", development.candidates[development.chosen].name));
    }
    let Primary { auc, brier, log_loss, calibration_intercept, calibration_slope, .. } = *primary;
    let metrics = [
        (Metric::Auc, auc),
        (Metric::Brier, brier),
        (Metric::LogLoss, log_loss),
        (Metric::CalibrationIntercept, calibration_intercept),
        (Metric::CalibrationSlope, calibration_slope),
    ];
    let rows = metrics.map(|(metric, estimate)| vec![metric.label().into(), interval(estimate, 3)]);
    let mut text = format!(
        "{}\n\n{}\n",
        lines.join("\n"),
        table(&[&primary.set, "Estimate (95% interval)"], rows)
    );
    text += &changes(results);
    if let Some(leading) = &results.leading_predictor {
        let _ = write!(text, "\nNearly all of this comes from `{}`.", leading.name);
        if let Some(without) = &leading.without {
            let _ = write!(text, " Without it, the AUC is {}.", interval(without.auc, 3));
        }
    }
    if let Some(needed) = &results.description.validation_size {
        let (needed, rows) = (count(needed.rows), count(cohort.patients));
        let _ =
            write!(text, "\nA precise validation takes {needed} patients; this one has {rows}.");
    }
    for warning in &results.warnings {
        let _ = write!(text, "\nWarning: {warning}");
    }
    text.trim_end().to_string() + "\n"
}

/// What recalibration, each marker and the main analysis over each variant gain, in the primary set.
fn changes(results: &Results) -> String {
    let mut changes: Vec<(String, &Comparison, Option<Test>)> = Vec::new();
    let updated = results.recalibration.iter().flat_map(|found| &found.comparison);
    changes.extend(updated.map(|found| ("Recalibrated".into(), found, None)));
    for added in results.evaluations.iter().take(1).flat_map(|set| &set.markers) {
        let name = format!("Adding {}", added.markers.join(", "));
        changes.extend(added.extension.as_ref().map(|found| (name, &found.comparison, found.test)));
    }
    for variant in &results.variants {
        let name = format!("Main minus \"{}\"", variant.name);
        let primary = variant.comparisons.iter().find(|(set, _)| *set == results.primary.set);
        changes.extend(primary.map(|(_, found)| (name, found, variant.likelihood_ratio)));
    }
    if changes.is_empty() {
        return String::new();
    }
    let row = |(name, found, test): (String, &Comparison, Option<Test>)| {
        let gain = |metric| difference(found.differences.get(&metric).copied().unwrap_or_default());
        vec![name, gain(Metric::Auc), gain(Metric::Brier), p_value(test.map(|test| test.p))]
    };
    let header = ["Paired difference", "AUC", "Brier score", "Likelihood-ratio p"];
    format!("\n{}\n", table(&header, changes.into_iter().map(row)))
}

/// Rows of text in aligned columns.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    Table::new().load_preset(presets::NOTHING).set_header(header).add_rows(rows).trim_fmt()
}

/// Ends a program: a fault is printed as its message, never as a backtrace.
#[allow(clippy::print_stderr)]
pub fn exit(result: crate::Result<()>) -> ExitCode {
    match result {
        // The reader of a pipe, such as `head`, has seen all that it wants.
        Err(crate::Error::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}
