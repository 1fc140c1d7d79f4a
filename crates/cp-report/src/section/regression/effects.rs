//! What a regression says of each variable.

use cp_regression::{Effect, Hypothesis, TermTest};

use super::Words;
use crate::document::{Blocks, Style, Table};
use crate::figure::{self, EffectLabels};
use crate::number::{fixed, p_value, percent, ratio, significant};

const MOST_PANELS: usize = 12;
const MOST_LEVELS: usize = 30;

pub(super) fn tests(words: &Words, text: &mut Blocks) {
    let tests = &words.regression.tests;
    let mut table = Table::new(["Terms", "\u{3c7}\u{b2}", "df", "p"]);
    for TermTest { variable, hypothesis, likelihood_ratio, wald, .. } in tests {
        let (style, label) = match (hypothesis, variable) {
            (Hypothesis::Overall, Some(name)) => (Style::Plain, words.study.label(name)),
            (Hypothesis::Overall, None) => (Style::Bold, "All variables"),
            (Hypothesis::NonLinear, _) => (Style::Indented, "Non-linear"),
            _ => (Style::Indented, "Interactions"),
        };
        let cells = likelihood_ratio.or(*wald).map(|test| {
            let [statistic, df] = [test.statistic, test.df].map(|x| x.unwrap_or(f64::NAN));
            [fixed(statistic, 2), fixed(df, 0), p_value(Some(test.p))]
        });
        table.row(style, label, cells.unwrap_or_default());
    }
    let (title, kind) = match tests.iter().any(|test| test.likelihood_ratio.is_some()) {
        true => ("Likelihood-ratio tests", ""),
        false => ("Wald tests", " They are robust to patients' having several records."),
    };
    let note = format!(
        "Each row tests all those terms at once, with the rest kept in the model; a variable's own \
         row includes its interactions. The tests are on the fit without any penalty.{kind}"
    );
    text.table(words.title(title), note, table);
}

pub(super) fn odds_ratios(words: &Words, text: &mut Blocks) {
    let printed = &words.regression.printed;
    let has_intervals = printed.coefficients[0].standard_error.is_some();
    let last = if has_intervals { "Odds ratio (95% CI)" } else { "Odds ratio" };
    let mut table = Table::new(["Variable", "Comparison", "If", last]).with_word_columns(3);
    for contrast in &printed.contrasts {
        let comparison = format!("{} against {}", contrast.to, contrast.from);
        let cells = [comparison, words.given(&contrast.given), ratio(contrast.odds_ratio)];
        table.row(Style::Plain, &words.variable(&contrast.variable), cells);
    }
    let note = "From the coefficients above. Unless the study states other values, a number's upper \
        quartile is compared with its lower, or its highest value with its lowest if it has few. \
        They describe the model, not causes.";
    text.table(words.title("Odds ratios in the model"), note, table.without_blank_columns());
}

pub(super) fn plots(words: &Words, text: &mut Blocks) {
    let all = &words.regression.printed.effects;
    let labels = |Effect { variable, curves, .. }: &Effect| EffectLabels {
        variable: words.variable(variable),
        curves: curves.iter().map(|curve| words.given(&curve.given)).collect(),
    };
    let fits = |effect: &&Effect| !effect.is_discrete || effect.values.len() <= MOST_LEVELS;
    let shown: Vec<(&Effect, EffectLabels)> =
        all.iter().filter(fits).take(MOST_PANELS).map(|effect| (effect, labels(effect))).collect();
    let mut note = String::from(
        "The risk as one variable changes and the others are held at typical values, with \
         pointwise 95% confidence intervals where the model has standard errors.",
    );
    if shown.len() < all.len() {
        note += &format!(
            " Of {} variables, {} with the widest effects are shown.",
            all.len(),
            shown.len()
        );
    }
    text.figure(words.title("Effect of each variable"), note, figure::effects(&shown));
}

pub(super) fn nomogram(words: &Words, text: &mut Blocks) {
    let printed = &words.regression.printed;
    let Some(nomogram) = &printed.nomogram else {
        let is_constant = printed.variables.is_empty();
        return text.paragraph(if is_constant {
            ""
        } else {
            "It has too many variables for a nomogram."
        });
    };
    let titles: Vec<String> =
        nomogram.axes.iter().map(|a| words.variable_given(&a.variable, &a.given)).collect();
    let mut note = String::from(
        "Find each variable's value, read its points at the top, add them up, and read the risk \
         under the total. An effect that turns back continues on the line below.",
    );
    if nomogram.axes.iter().any(|axis| !axis.given.is_empty()) {
        note += " Of axes that differ only in their \u{201c}if\u{201d}, use the one that fits the \
            patient, or interpolate between two; it holds the points of all those variables.";
    }
    note += " For a value beyond an axis, use the equation.";
    text.figure(words.title("Nomogram"), note, [figure::nomogram(nomogram, &titles)]);
}

pub(super) fn nomogram_tables(words: &Words, text: &mut Blocks) {
    let Some(nomogram) = &words.regression.printed.nomogram else { return };
    let mut table = Table::new(["Variable and value", "Points"]);
    for axis in &nomogram.axes {
        table.row(Style::Bold, &words.variable_given(&axis.variable, &axis.given), []);
        for (value, points) in &axis.points {
            table.row(Style::Indented, &value.to_string(), [fixed(*points, 1)]);
        }
    }
    text.table(
        words.title("Points of the nomogram"),
        "Between two numbers, interpolate in a straight line.",
        table,
    );

    let mut table = Table::new(["Total points", "Risk"]);
    nomogram
        .risks
        .iter()
        .for_each(|&(total, risk)| table.row(Style::Plain, &fixed(total, 1), [percent(risk)]));
    let note = format!(
        "For any total, the log-odds are {} + total / {}.",
        significant(nomogram.base, 5),
        significant(nomogram.points_per_log_odds, 5)
    );
    text.table(words.title("Risk by the nomogram's total"), note, table);
}
