//! Every model on each set.

use cp_metrics::CalibrationTest;
use cp_metrics::Metric::{self, *};
use cp_study::{Calibration, Evaluation, Performance, Primary, SetKind, Subset};

use super::net_benefit;
use super::study::Study;
use super::tables::{self, HEADLINE, INTERVALS, cell};
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{self, CalibrationData, Series};
use crate::number::{ABSENT, count, fixed, interval, p_value};
use crate::{Colour, Figure};

pub(super) const TITLE: &str = "Performance";
const OVERALL: [Metric; 6] =
    [Auc, AveragePrecision, Brier, LogLoss, CalibrationIntercept, CalibrationSlope];
const CALLS: [Metric; 6] = [Sensitivity, Specificity, Ppv, Npv, Accuracy, F1];
const FURTHER: [Metric; 5] = [MacroPrecision, MacroRecall, MacroF1, Mcc, Kappa];

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    if study.primary.kind == SetKind::Bootstrap {
        corrected(&study.primary, &mut section.main);
    }
    if study.evaluations.len() > 1 {
        overview(study, &mut section.main);
    }
    for (position, set) in study.evaluations.iter().enumerate() {
        let text = section.part(position == 0 || set.kind != SetKind::Apparent);
        text.heading(&set.name);
        text.paragraph(introduction(study, set));
        main_tables(text, set);
        main_curves(study, text, set);
        net_benefit::table(text, set);
        further_tables(&mut section.supplement, set);
        further_figures(study, &mut section.supplement, set);
    }
    section
}

fn corrected(primary: &Primary, blocks: &mut Blocks) {
    let mut table = Table::new(["Metric", "Estimate"]);
    let values =
        [primary.auc, primary.brier, primary.calibration_intercept, primary.calibration_slope];
    for (metric, value) in HEADLINE.into_iter().zip(values) {
        table.row(Style::Plain, metric.label(), [interval(value, tables::decimals(metric))]);
    }
    let note =
        format!("These are the figures to quote; those below are not corrected. {INTERVALS}");
    blocks.table("Headline performance, after bootstrap correction", note, table);
}

fn overview(study: &Study, blocks: &mut Blocks) {
    let mut table = tables::of_subsets("Set", &HEADLINE);
    for (position, set) in study.evaluations.iter().enumerate() {
        let name = match set.kind {
            SetKind::Apparent => format!("{} (optimistic)", set.name),
            _ => set.name.clone(),
        };
        table.row(Style::bold_if(position == 0), &name, tables::subset_row(&set.all, &HEADLINE));
    }
    let judged = match study.has_set(SetKind::CrossValidation) {
        true => "Cross-validation judges the whole procedure, and the other sets the final model.",
        false => "For the final model.",
    };
    blocks.table("Headline performance on each set", format!("{judged} {INTERVALS}"), table);
}

fn introduction(study: &Study, set: &Evaluation) -> String {
    let (all, name) = (&set.all, &set.all.headline().name);
    let meaning = match set.kind {
        SetKind::CrossValidation
            if study.final_model().is_some_and(|model| model.name != *name) =>
        {
            format!(
                " \u{201c}{name}\u{201d} takes in each fold the candidate which that fold chose, so it \
             is the estimate to quote: picking the best row of the table would be optimistic."
            )
        }
        SetKind::Apparent => {
            " The models were fitted on these very rows, so the figures are optimistic.".into()
        }
        _ if all.models.len() > 1 => format!(" The final model, {name}, is in bold."),
        _ => String::new(),
    };
    let sampling = match (set.prevalence, study.protocol.prevalence) {
        (Some(stated), _) => {
            format!(", weighted to a prevalence of {}", net_benefit::share(stated))
        }
        (None, Some(_)) => ", and is taken as a cohort, without weights".into(),
        (None, None) => String::new(),
    };
    format!("This set has {}{sampling}.{meaning}", study.size(all.rows, all.events))
}

/// What a caption must add about cross-validated curves and counts.
fn first_repeat(set: &Evaluation) -> &'static str {
    match set.kind {
        SetKind::CrossValidation => " Drawn from the pooled folds of the first repeat.",
        _ => "",
    }
}

fn main_tables(blocks: &mut Blocks, set: &Evaluation) {
    let note = format!(
        "The calibration intercept is fitted with the slope fixed at 1; ideally it is 0, and the \
         slope 1. Lower Brier scores and log losses are better. {INTERVALS}"
    );
    let title = format!("{}: discrimination and calibration", set.name);
    blocks.table(title, note, tables::metrics(&set.all, &OVERALL));

    let cells = |model: &Performance| {
        let threshold = tables::threshold(model.output, model.threshold);
        Some([threshold].into_iter().chain(CALLS.map(|metric| cell(model, metric))).collect())
    };
    let columns = ["Threshold"].into_iter().chain(CALLS.map(Metric::label));
    let table = tables::by_model(&set.all, columns, cells);
    let median = match set.kind {
        SetKind::CrossValidation => " Each fold has its own threshold; the median is shown.",
        _ => "",
    };
    let note = format!(
        "PPV and NPV: positive and negative predictive value. Sensitivity is recall and PPV is \
         precision; they and F1 are for the event alone.{median}"
    );
    blocks.table(format!("{}: classification at the threshold", set.name), note, table);
}

/// One model's calibration, with its band, its groups and the distribution of its risks.
pub(super) fn calibration(model: &Performance, colour: Colour) -> Option<Figure> {
    let data = calibration_data(model.curves.calibration.as_ref()?);
    Some(figure::calibration(&[Series { name: &model.name, colour, data }]))
}

pub(super) fn calibration_data(found: &Calibration) -> CalibrationData<'_> {
    CalibrationData {
        smooth: found.smooth.as_ref().map_or(&[], |smooth| &smooth.points),
        groups: found.grouped.as_ref().map_or(&[], |grouped| &grouped.groups),
        distribution: &found.distribution,
    }
}

/// The ROC curves, with each AUC in the legend.
pub(super) fn roc(study: &Study, subset: &Subset) -> Option<Figure> {
    let models = study.series(subset, |m| Some((m.curves.roc.as_ref()?, m.metric(Auc).estimate?)));
    let names: Vec<String> =
        models.iter().map(|m| format!("{}, AUC {}", m.name, fixed(m.data.1, 3))).collect();
    let curves = models.iter().zip(&names);
    let curves: Vec<_> =
        curves.map(|(m, name)| Series { name, colour: m.colour, data: m.data.0 }).collect();
    (!curves.is_empty()).then(|| figure::roc(&curves))
}

pub(super) fn decision_curve(study: &Study, subset: &Subset, standardised: bool) -> Option<Figure> {
    let curves = study.series(subset, |model| model.curves.decision.as_ref());
    net_benefit::curves(study, &curves, standardised)
}

fn main_curves(study: &Study, blocks: &mut Blocks, set: &Evaluation) {
    let (all, headline) = (&set.all, set.all.headline());
    let precision = study.series(all, |model| model.curves.precision_recall.as_ref());
    let prevalence = net_benefit::prevalence(set);
    let precision =
        (!precision.is_empty()).then(|| figure::precision_recall(&precision, prevalence));
    blocks.figure(
        format!("{}: ROC and precision-recall curves", set.name),
        format!(
            "The grey dashed lines are chance, and the AUCs are those of the table.{}",
            first_repeat(set)
        ),
        roc(study, all).into_iter().chain(precision),
    );
    blocks.figure(
        format!("{}: calibration and decision curves", set.name),
        format!(
            "The calibration plot has a lowess curve and groups by tenths of risk, under the \
             distribution of risks, scaled for each outcome; the diagonal is ideal. A model is useful at \
             thresholds where its net benefit is above that of treating all and none. Bands and \
             bars are 95% intervals.{}",
            first_repeat(set)
        ),
        calibration(headline, study.colour(&headline.name))
            .into_iter()
            .chain(decision_curve(study, all, false)),
    );
}

/// The headline minus each other model of these subsets.
pub(super) fn differences<'a>(subsets: impl IntoIterator<Item = &'a Subset>) -> Table {
    let mut table = Table::new(["Compared with", "AUC", "Brier score", "Log loss", "DeLong's p"]);
    for difference in subsets.into_iter().flat_map(|subset| &subset.differences) {
        let cell =
            |metric| interval(difference.metrics.get(&metric).copied().unwrap_or_default(), 3);
        let p = difference.delong_p.map(|p| p_value(Some(p)));
        let cells = [Auc, Brier, LogLoss].map(cell).into_iter().chain(p);
        table.row(Style::Plain, &difference.from, cells);
    }
    table.without_blank_columns()
}

pub(super) fn differences_note(headline: &str) -> String {
    format!(
        "{headline} minus each other, on the same rows. It is the better where the difference in \
         AUC is positive, or that in Brier score or log loss negative. {INTERVALS}"
    )
}

fn further_tables(blocks: &mut Blocks, set: &Evaluation) {
    let (all, title) = (&set.all, |what: &str| format!("{}: {what}", set.name));
    let note = differences_note(&all.headline().name);
    blocks.table(title("paired differences"), note, differences([all]));

    let cells = |model: &Performance| {
        let auc = model.bootstrap_auc.map(|auc| interval(auc, 3));
        Some(FURTHER.iter().map(|&metric| cell(model, metric)).chain(auc).collect())
    };
    let columns = FURTHER.map(Metric::label).into_iter().chain(["AUC, bootstrap interval"]);
    let note = "A macro average is the mean of the values for the event and for its absence.";
    let table = tables::by_model(all, columns, cells).without_blank_columns();
    blocks.table(title("macro averages and agreement"), note, table);

    let metrics = [ScaledBrier, ObservedExpected, Ece, ConfidenceEce];
    let cells = |model: &Performance| {
        let line = model.curves.calibration.as_ref()?.line;
        let joint = interval(line.map(|line| line.joint_intercept).unwrap_or_default(), 2);
        Some(metrics.iter().map(|&metric| cell(model, metric)).chain([joint]).collect())
    };
    let columns = metrics.map(Metric::label).into_iter().chain(["Joint intercept"]);
    let note = "ECE: expected calibration error, of the risk against the share of events, or of \
        confidence against accuracy. The joint intercept is fitted together with the slope and has \
        a Wald interval; it is not calibration in the large.";
    let table = tables::by_model(all, columns, cells);
    blocks.table(title("further measures of calibration"), note, table);

    let cells = |model: &Performance| {
        let found = model.curves.calibration.as_ref()?;
        let errors = found.smooth.as_ref().map_or([f64::NAN; 4], |s| [s.ici, s.e50, s.e90, s.emax]);
        let p = |test: Option<CalibrationTest>| p_value(test.map(|test| test.p_value));
        let clipped = (found.clipped > 0).then(|| count(found.clipped));
        let tests = [p(found.hosmer_lemeshow), p(found.spiegelhalter)];
        Some(errors.map(|error| fixed(error, 3)).into_iter().chain(tests).chain(clipped).collect())
    };
    let columns = [
        "ICI",
        "E50",
        "E90",
        "Emax",
        "Hosmer-Lemeshow p",
        "Spiegelhalter p",
        "Risks of 0 or 1, clipped",
    ];
    let note = format!(
        "ICI, E50, E90 and Emax: the mean, median, 90th percentile and maximum of the distance \
         between a risk and the lowess curve. The tests take rows as independent; {ABSENT} marks \
         one that is not possible.{}",
        first_repeat(set)
    );
    let table = tables::by_model(all, columns, cells).without_blank_columns();
    blocks.table(title("calibration errors and tests"), note, table);
}

fn further_figures(study: &Study, blocks: &mut Blocks, set: &Evaluation) {
    let (all, title) = (&set.all, |what: &str| format!("{}: {what}", set.name));
    if all.models.len() > 1 {
        let bars = [Auc, Brier, Sensitivity, Specificity].map(|metric| {
            let series = study.series(all, |m| m.metrics.get(&metric).copied());
            figure::comparison_bars(&series, metric.label())
        });
        let note = "Lines are 95% confidence intervals.";
        blocks.figure(title("comparison of the models"), note, bars);

        let spokes = [Auc, Sensitivity, Specificity, Ppv, Npv, Accuracy, F1];
        let values =
            |model: &Performance| spokes.map(|m| model.metric(m).estimate.unwrap_or(f64::NAN));
        let series = study.series(all, |m| Some(values(m).into()));
        let radar = figure::radar(&spokes.map(Metric::label), &series);
        blocks.figure(title("radar chart"), "Each spoke runs from 0 at the centre to 1.", [radar]);
    }
    let curves = study.series(all, |model| model.curves.calibration.as_ref().map(calibration_data));
    let curves = (curves.len() > 1).then(|| figure::calibration(&curves));
    let note = format!("Lowess curves.{}", first_repeat(set));
    blocks.figure(title("calibration of every model"), note, curves);
    let note = "Net benefit divided by the prevalence, so that 1 is perfect.";
    let note = format!("{note}{}", first_repeat(set));
    blocks.figure(title("standardised net benefit"), note, decision_curve(study, all, true));
    let matrices = study.series(all, |model| model.confusion).into_iter();
    blocks.figure(
        title("confusion matrices"),
        format!("Percentages are of each observed outcome.{}", first_repeat(set)),
        matrices.map(|model| figure::confusion_matrix(model.data, model.colour).headed(model.name)),
    );
}
