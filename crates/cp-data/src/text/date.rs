//! Between ISO 8601 and the days since 1970-01-01 that a date column holds.

use jiff::{SignedDuration, civil};

const EPOCH: civil::Date = civil::date(1970, 1, 1);

/// Days since 1970-01-01 in ISO 8601 form, with the time unless it is midnight.
pub fn iso_date(days: f64) -> Option<String> {
    let milliseconds = Some((days * 86_400_000.0).round()).filter(|ms| ms.is_finite())?;
    let since = SignedDuration::from_millis(milliseconds as i64);
    let moment = EPOCH.at(0, 0, 0, 0).checked_add(since).ok()?;
    Some(match moment.time() {
        time if time == civil::Time::midnight() => moment.date().to_string(),
        time => format!("{} {time}", moment.date()),
    })
}

/// The days since 1970-01-01 of a date such as `2018-01-31`.
pub fn iso_days(date: &str) -> Option<f64> {
    Some((date.parse::<civil::Date>().ok()?.duration_since(EPOCH).as_hours() / 24) as f64)
}

/// The year of a day; NaN beyond the calendar.
pub(crate) fn year(days: f64) -> f64 {
    let span = jiff::Span::new().try_days(days.floor() as i64);
    let date = span.and_then(|span| EPOCH.checked_add(span));
    date.map_or(f64::NAN, |date| date.year().into())
}
