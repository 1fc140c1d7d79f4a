//! Naming flags where a message names settings.
//!
//! The libraries know no command line. Their remedies name a setting as a study file does, such as
//! `` `read.skip_rows = [2, 3]` ``, which a user of flags has to type as `--skip-rows 2,3`.

use serde_json::Value;

/// The text with each setting that it quotes written as its flag.
pub fn as_flags(text: &str) -> String {
    let mut written = String::new();
    let mut pieces = text.split('`').peekable();
    while let Some(piece) = pieces.next() {
        written += piece;
        match pieces.peek().map(|quoted| flag(quoted)) {
            Some(Some(flag)) => written += pieces.next().map_or("", |_| &flag),
            Some(None) => written.push('`'),
            None => {}
        }
    }
    written
}

fn flag(setting: &str) -> Option<String> {
    let (key, value) = setting.split_once(" = ").unwrap_or((setting, "true"));
    let key = match key.split_once('.')? {
        ("cohort", "confirmed") => "confirm",
        ("read" | "cohort", rest) => rest,
        ("levels", _) => key,
        _ => return None,
    };
    let (name, column) = key.split_once('.').map_or((key, None), |(name, of)| (name, Some(of)));
    let name = name.replace('_', "-");
    let items = match serde_json::from_str(value).ok()? {
        Value::Bool(true) => return Some(format!("--{name}")),
        Value::Array(items) => items,
        item => vec![item],
    };
    let texts = items.iter().map(|item| item.as_str().map_or(item.to_string(), String::from));
    let texts: Vec<String> = texts.collect();
    let (list, is_plain) = (texts.join(","), !texts.concat().contains([',', '"', '$', '`', '\\']));
    Some(match column {
        Some(column) if is_plain => format!("--{name} \"{column}={list}\""),
        Some(column) => format!("--{name} '{column}={}'", Value::from(items)),
        None if items.iter().all(Value::is_number) => format!("--{name} {list}"),
        None => format!("--{name} \"{list}\""),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn settings_become_flags_and_other_quotations_stay() {
        for (text, expected) in [
            ("in `sheet`, set `read.sheet`.", "in `sheet`, set --sheet."),
            ("`a`b`: `read.skip_rows = [2, 3]`", "`a`b`: --skip-rows 2,3"),
            (r#"`cohort.confirmed = ["a b","c"]`"#, r#"--confirm "a b,c""#),
            ("`cohort.independent = true` or `cohort.as_is`", "--independent or --as-is"),
            (r#"`cohort.order.x.1 = ["lo","hi"]`"#, r#"--order "x.1=lo,hi""#),
            (r#"`levels.COL = ["a,b","c"]`"#, r#"--levels 'COL=["a,b","c"]'"#),
            ("`tuning.folds` is `1.5`", "`tuning.folds` is `1.5`"),
        ] {
            assert_eq!(super::as_flags(text), expected);
        }
    }
}
