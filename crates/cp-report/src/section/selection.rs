//! How the predictors were chosen.

use cp_core::internal::descending;
use cp_select::{
    BorutaEvidence, Decision, Details, Evidence, ForwardEvidence, LassoEvidence, Measure,
    RfeEvidence,
};
use cp_stats::{Estimate, quantiles};

use super::cohort::correlation_map;
use super::odds_ratios;
use super::study::Study;
use super::words::counted;
use crate::Colour;
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{self, Axes, BoxRow, Series};
use crate::number::{count, fixed, short};

const TITLE: &str = "Selection of predictors";
/// The most variables in a figure with a row for each.
const MOST_ROWS: usize = 40;
/// The most lines of a LASSO path that are named.
const MOST_NAMED: usize = 10;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    let Some(development) = study.development.as_ref().filter(|all| !all.selection.is_empty())
    else {
        return section;
    };
    section.main.paragraph(format!(
        "On all development data, selection left {}: {}.",
        counted(development.predictors.len(), "predictor"),
        study.labels(&development.predictors)
    ));
    let mut table = Table::new(["Method", "Kept", "Variables kept"]).with_word_columns(3);
    for Evidence { label, candidates, kept, .. } in &development.selection {
        let dropped: Vec<&String> = candidates.iter().filter(|name| !kept.contains(name)).collect();
        let names = match dropped.len() {
            0 if kept.len() > 10 => "All".into(),
            n if n > 0 && 2 * n < kept.len() => format!("All but {}", study.labels(dropped)),
            _ => study.labels(kept),
        };
        let share = format!("{}\u{a0}of\u{a0}{}", kept.len(), candidates.len());
        table.row(Style::Plain, label, [share, names]);
    }
    let note =
        "If the methods leave no variable, the one with the smallest univariable p-value is kept.";
    section.main.table("What each method kept", note, table);
    development.selection.iter().for_each(|evidence| details(study, &mut section, evidence));
    frequencies(study, &mut section.main);
    section
}

fn details(study: &Study, section: &mut Section, evidence: &Evidence) {
    match &evidence.details {
        Details::Lasso(found) => lasso(study, &mut section.main, found),
        Details::Rfe(found) => rfe(&mut section.main, found),
        Details::Boruta(found) => boruta(study, &mut section.main, found),
        Details::Forward(found) => forward(study, &mut section.main, found),
        Details::Univariable(found) => {
            let columns = [("Univariable", found)];
            odds_ratios::table(study, &mut section.supplement, "Univariable screening", &columns);
        }
        Details::Correlation(found) => {
            let title = "Correlations before the filter";
            let map = (2..=60).contains(&found.matrix.names.len());
            let map = map.then(|| correlation_map(study, &found.matrix));
            section.supplement.figure(title, "Grey: not defined.", map);
            let mut table = Table::new(["Dropped", "Repeats", "Correlation"]).with_word_columns(2);
            for pair in &found.pairs {
                let cells = [study.label(&pair.repeats).into(), fixed(pair.correlation, 3)];
                table.row(Style::Plain, study.label(&pair.dropped), cells);
            }
            let note =
                format!("The limit was an absolute correlation of {}.", short(found.threshold));
            section.supplement.table("Variables dropped for repeating another", note, table);
        }
        Details::Importance(found) => {
            let values = found.iter().map(|v| (&v.variable, v.importance));
            let bars = kept_bars(study, values, &evidence.kept);
            let note = format!("Blue: kept. Grey: dropped. At most {MOST_ROWS} are shown.");
            section.main.figure(&evidence.label, note, [figure::bars(&bars, "Importance", false)]);
        }
        _ => {}
    }
}

/// The largest values, in colour if their variable is among those `kept`.
fn kept_bars<'a>(
    study: &'a Study,
    values: impl Iterator<Item = (&'a String, f64)>,
    kept: &[String],
) -> Vec<Series<'a, f64>> {
    let colour = |name| if kept.contains(name) { Colour::BLUE } else { Colour::PALE };
    let mut bars: Vec<Series<f64>> = values
        .map(|(name, data)| Series { name: study.label(name), colour: colour(name), data })
        .collect();
    bars.sort_by(|a, b| b.data.total_cmp(&a.data));
    bars.truncate(MOST_ROWS);
    bars
}

fn one_standard_error(mean: f64, error: f64) -> Estimate {
    Estimate::new(mean, mean - error, mean + error)
}

fn lasso(study: &Study, blocks: &mut Blocks, found: &LassoEvidence) {
    let (cv, path) = (&found.cross_validation, &found.cross_validation.path);
    let standardised =
        |at: usize, j: usize| path.coefficients[at][j] * found.standard_deviations[j];
    let size = |j: usize| standardised(found.chosen, j).abs();
    // Far weaker penalties than the best give huge coefficients, which would flatten the rest.
    let shown = path.lambdas.iter().take_while(|&&x| x >= path.lambdas[cv.best] / 20.0).count();
    let columns = descending(&(0..found.columns.len()).map(size).collect::<Vec<_>>());
    let line = |(rank, &j): (usize, &usize)| {
        let named = rank < MOST_NAMED && size(j) > 0.0;
        Series {
            name: if named { study.label(&found.columns[j]) } else { "" },
            colour: if named { Colour::series(rank) } else { Colour::GREY },
            data: (0..shown).map(|at| (path.lambdas[at], standardised(at, j))).collect(),
        }
    };
    let lines: Vec<_> = columns.iter().take(150).enumerate().map(line).collect();
    let scores = path.lambdas.iter().zip(cv.mean.iter().zip(&cv.standard_error));
    let scores: Vec<_> =
        scores.map(|(&x, (&mean, &error))| (x, one_standard_error(mean, error))).collect();

    let marks = [(path.lambdas[cv.best], "Best"), (path.lambdas[cv.one_se], "1 SE")];
    let axes =
        Axes { x: "Penalty (\u{3bb})", y: "Standardised coefficient", log_x: true, marks: &marks };
    let y = match cv.measure {
        Measure::Deviance => "Cross-validated deviance",
        Measure::Auc => "Cross-validated AUC",
    };
    let note = format!(
        "A: each coefficient down to a twentieth of the best penalty, naming up to {MOST_NAMED} that \
         were kept. B: the mean over folds, with one standard error. The lines mark the best \
         penalty and the strongest within one standard error of it; {} was used.",
        short(path.lambdas[found.chosen])
    );
    let panels =
        [figure::lines(&lines, &axes), figure::profile(&scores, Colour::BLUE, &Axes { y, ..axes })];
    blocks.figure("LASSO path and cross-validation", note, panels);
}

fn rfe(blocks: &mut Blocks, found: &RfeEvidence) {
    let points = found.curve.iter();
    let points: Vec<_> =
        points.map(|p| (p.size as f64, one_standard_error(p.auc, p.standard_error))).collect();
    let marks = [(found.size as f64, "Chosen")];
    let axes =
        Axes { x: "Number of predictors", y: "Cross-validated AUC", log_x: false, marks: &marks };
    let note = format!(
        "A random forest's mean AUC over folds, with one standard error. The plateau starts at {}.",
        fixed(found.plateau_auc, 3)
    );
    let profile = figure::profile(&points, Colour::BLUE, &axes);
    blocks.figure("Recursive feature elimination", note, [profile]);
}

fn boruta(study: &Study, blocks: &mut Blocks, found: &BorutaEvidence) {
    let row = |name, (group, colour), values: &[f64]| {
        let quartiles = quantiles(values, &[0.0, 0.25, 0.5, 0.75, 1.0]).try_into().ok()?;
        Some(Series { name, colour, data: BoxRow { quartiles, group } })
    };
    let variables = found.variables.iter().filter_map(|variable| {
        let look = match variable.decision {
            Decision::Confirmed => ("Confirmed", Colour::BLUE),
            Decision::Tentative => ("Tentative", Colour::series(4)),
            Decision::Rejected => ("Rejected", Colour::RED),
        };
        row(study.label(&variable.variable), look, &variable.importance)
    });
    let by_median = |a: &Series<BoxRow>, b: &Series<BoxRow>| {
        b.data.quartiles[2].total_cmp(&a.data.quartiles[2])
    };
    let mut boxes: Vec<_> = variables.collect();
    boxes.sort_by(by_median);
    boxes.truncate(MOST_ROWS);
    let shadows = [
        ("Best shadow", &found.shadow_max),
        ("Mean shadow", &found.shadow_mean),
        ("Worst shadow", &found.shadow_min),
    ];
    let shadow = |(name, values): (_, &Vec<f64>)| row(name, ("Shadow", Colour::PALE), values);
    boxes.extend(shadows.into_iter().filter_map(shadow));
    boxes.sort_by(by_median);
    let note = format!(
        "Quartiles and extremes over the runs, for up to {MOST_ROWS} variables. Shadows are shuffled \
         copies of the variables."
    );
    blocks.figure("Boruta", note, [figure::box_plot(&boxes, "Importance")]);
}

fn forward(study: &Study, blocks: &mut Blocks, found: &ForwardEvidence) {
    let mut table = Table::new(["Variable added", "Step", found.criterion.label()]);
    table.row(Style::Plain, "None", ["0".into(), fixed(found.start, 3)]);
    for (number, step) in (1..).zip(&found.steps) {
        table.row(Style::Plain, study.label(&step.variable), [count(number), fixed(step.score, 3)]);
    }
    let note = "Each row is a logistic regression on the variables so far.";
    blocks.table("Forward selection", note, table);
}

fn frequencies(study: &Study, blocks: &mut Blocks) {
    let kept = study.development.as_ref().map_or(&[][..], |all| &all.predictors);
    let all = study.stability.iter().chain(study.refits.iter().map(|refits| &refits.stability));
    let panels = all.filter_map(|stability| {
        let shares = stability.predictors.as_ref()?.variables.iter().filter(|v| v.count > 0);
        let bars = kept_bars(study, shares.map(|v| (&v.variable, v.share)), kept);
        let title = format!("Share of {} {}", count(stability.runs), stability.over);
        Some(figure::bars(&bars, &title, true))
    });
    let note = format!(
        "Selection was repeated on each set of rows. Blue: in the final model. Grey: not in it. At \
         most {MOST_ROWS} are shown."
    );
    blocks.figure("How often each predictor was selected", note, panels);
}
