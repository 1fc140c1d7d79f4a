//! Points scores, printed so that they can be used without the model.

use cp_data::disclosure::OTHER;
use cp_data::text::iso_date;
use cp_metrics::Metric;
use cp_study::{Band, ScoreCard, ScoredVariable};

use super::study::Study;
use super::words::counted;
use crate::document::{Blocks, Section, Style, Table};
use crate::figure::{ChartRow, risk_by_total, score_chart};
use crate::number::{self, count, fixed, interval, percent};

const TITLE: &str = "Points score";
/// A band of all other levels names up to this many of them.
const MOST_NAMED: usize = 3;

pub(super) fn section(study: &Study) -> Section {
    let mut section = Section::new(TITLE);
    for card in &study.points_scores {
        if study.points_scores.len() > 1 {
            section.main.heading(&card.name);
        }
        section.main.paragraph(
            [about(study, card), cost(study, card).unwrap_or_default()].join(" ").trim_end(),
        );
        if !card.variables.is_empty() {
            print(study, card, &mut section.main);
            observed(study, card, &mut section);
        }
    }
    section
}

fn about(study: &Study, card: &ScoreCard) -> String {
    let saved = match study.final_model().is_some_and(|model| model.name == card.name) {
        true => "It is the final model.",
        false => "It is not the final model, so the saved model gives other risks.",
    };
    let most = card.risks.last().map_or(0, |(total, _)| *total);
    match card.variables.len() {
        0 => format!("{} found no condition that is worth a point. {saved}", card.name),
        n => format!(
            "{} has {}, and totals from 0 to {most}. {saved}",
            card.name,
            counted(n, "variable")
        ),
    }
}

/// What is lost by using the score, on the rows behind the headline.
fn cost(study: &Study, card: &ScoreCard) -> Option<String> {
    let set = study.evaluations.first()?;
    let (headline, own) =
        (set.all.headline(), set.all.models.iter().find(|m| m.name == card.name)?);
    let auc = interval(own.metric(Metric::Auc), 3);
    let first = format!("On patients that it had not seen ({}), its AUC was {auc}", set.name);
    let difference = set.all.differences.iter().find(|difference| difference.from == card.name);
    let Some(difference) = difference.filter(|_| study.methods.models.len() > 1) else {
        return Some(first + ".");
    };
    let paired = |metric| interval(difference.metrics.get(&metric).copied().unwrap_or_default(), 3);
    Some(format!(
        "{first}, against {} for the headline. The paired difference, headline minus score, is {} \
         in AUC and {} in Brier score.",
        interval(headline.metric(Metric::Auc), 3),
        paired(Metric::Auc),
        paired(Metric::Brier)
    ))
}

fn print(study: &Study, card: &ScoreCard, blocks: &mut Blocks) {
    let row = |variable: &ScoredVariable| {
        let band = |(at, (band, points)): (usize, &(Band, u32))| {
            let missing = if variable.missing == Some(at) { ", or missing" } else { "" };
            (words(band) + missing, *points)
        };
        let bands = variable.bands.iter().enumerate().map(band).collect();
        ChartRow { name: study.label_and_unit(&variable.name), bands }
    };
    let rows: Vec<ChartRow> = card.variables.iter().map(row).collect();
    let filled = match card.variables.iter().any(|variable| variable.missing.is_some()) {
        true => {
            "A level that is not listed counts as any other, where that is listed, and else as missing."
        }
        false => "Missing values are first filled in by the steps under Methods.",
    };
    let usage = format!("Add up the points of each variable. {filled}");
    blocks.figure(format!("{}: score chart", card.name), &usage, [score_chart(&rows, &card.risks)]);

    let mut table = Table::new(["Variable", "Value", "Points"]).with_word_columns(2);
    for ChartRow { name, bands } in rows {
        for (at, (words, points)) in bands.into_iter().enumerate() {
            table.row(Style::Plain, if at == 0 { &name } else { "" }, [words, points.to_string()]);
        }
    }
    blocks.table(format!("{}: points", card.name), usage, table);

    let mut table = Table::new(["Total points", "Risk"]);
    for &(total, risk) in &card.risks {
        table.row(Style::Plain, &total.to_string(), [number::risk(risk)]);
    }
    let note = format!(
        "The log-odds are {} + {} \u{d7} total, and the risk is 1 / (1 + exp(\u{2212}log-odds)).",
        fixed(card.intercept, 4),
        fixed(card.per_point, 5)
    );
    blocks.table(format!("{}: risk at each total", card.name), note, table);
}

fn observed(study: &Study, card: &ScoreCard, section: &mut Section) {
    let note = "Totals are grouped to hold at least five patients, and intervals are Wilson's. The \
        score was made from these same patients, so the agreement flatters it; Performance has the \
        honest calibration.";
    let figure = risk_by_total(&card.risks, &card.observed, study.colour(&card.name));
    let title = format!("{}: risk by total points", card.name);
    section.main.figure(title, if card.observed.is_empty() { "" } else { note }, [figure]);

    let mut table = Table::new(["Total points", "Rows", "Events", "Observed (95% CI)"]);
    for group in &card.observed {
        let totals = match group.totals {
            [least, most] if least == most => least.to_string(),
            [least, most] => format!("{least} to {most}"),
        };
        let share = number::interval_as(group.share, percent);
        table.row(Style::Plain, &totals, [count(group.rows), count(group.events), share]);
    }
    section.supplement.table(format!("{}: events at each total", card.name), note, table);
}

fn words(band: &Band) -> String {
    // A cut-off is written in full: rounding it would move patients to another band.
    let exact = |x: f64| x.to_string().replace('-', "\u{2212}");
    let range = |from: Option<String>, below: Option<String>| match (from, below) {
        (Some(from), Some(below)) => format!("{from} to <{below}"),
        (Some(from), None) => format!("\u{2265}{from}"),
        (None, below) => format!("<{}", below.unwrap_or_default()),
    };
    match band {
        Band::Numbers(from, below) => range(from.map(exact), below.map(exact)),
        Band::Dates(from, below) => range(from.and_then(iso_date), below.and_then(iso_date)),
        Band::Code(code) => exact(*code),
        Band::Levels(levels) => match levels.split_last() {
            Some((last, named)) if last == OTHER && (1..=MOST_NAMED).contains(&named.len()) => {
                format!("{}; any other", named.join("; "))
            }
            Some((last, _)) if last == OTHER => "Any other".into(),
            _ => levels.join("; "),
        },
    }
}
