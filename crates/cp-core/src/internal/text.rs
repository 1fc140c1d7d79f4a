//! Pieces of messages, and numbers in text.

/// The longest run of digits that an `f64` always holds exactly.
pub const EXACT_DIGITS: usize = 15;

/// The remedy for a name that is not `known`: the nearest one, or else the first choices.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let name = name.to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        // Jaro's measure misses two swapped letters in a short name.
        let is_swap =
            strsim::osa_distance(&name, &other) == 1 && strsim::hamming(&name, &other) == Ok(2);
        strsim::jaro_winkler(&name, &other).max(if is_swap { 0.9 } else { 0.0 })
    };
    match known.iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a))) {
        Some(nearest) if likeness(nearest) > 0.85 => format!("did you mean `{nearest}`?"),
        Some(_) => {
            let shown = known[..known.len().min(SHOWN)].join("`, `");
            let more = if known.len() > SHOWN { " and more" } else { "" };
            format!("choose from `{shown}`{more}")
        }
        None => "there are none to choose from".into(),
    }
}

/// The start of a text on one line, to be quoted in a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let more = text.chars().nth(SHOWN).map(|_| '…');
    text.chars().take(SHOWN).map(visible).chain(more).collect()
}

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The value of a number as programs write it, unless its spelling may be a code's: `007`,
/// `12E4`, or more digits than can be held exactly.
#[inline]
pub fn plain_number(text: &str) -> Option<f64> {
    let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let padded = matches!(digits, [b'0', b'0'..=b'9', ..]);
    let whole = !digits.iter().any(|byte| matches!(byte, b'.' | b'-' | b'+'));
    let code = whole && (digits.len() > EXACT_DIGITS || digits.iter().any(u8::is_ascii_alphabetic));
    (!padded && !code).then_some(value)
}
