//! Pieces of messages.

/// The remedy for a name that is not `known`: the nearest one, or else the first choices.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &other.to_lowercase());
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
