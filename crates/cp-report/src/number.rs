//! How numbers are written, in figures and tables alike.

use cp_stats::Estimate;

/// What stands for a value that cannot be estimated.
pub(crate) const ABSENT: &str = "\u{2014}";

/// A number with this many decimals, a true minus sign, and no sign on zero.
pub fn fixed(x: f64, decimals: usize) -> String {
    if x.is_nan() {
        return ABSENT.into();
    }
    let digits = format!("{:.decimals$}", x.abs());
    let negative = x < 0.0 && digits.bytes().any(|digit| !matches!(digit, b'0' | b'.'));
    if negative { format!("\u{2212}{digits}") } else { digits }
}

/// A number to three significant digits, or all of its whole digits, without trailing zeros.
pub fn short(x: f64) -> String {
    significant(x, 3)
}

/// The same, to so many digits.
pub(crate) fn significant(x: f64, digits: usize) -> String {
    if x != 0.0 && !x.is_nan() && !(1e-5..1e9).contains(&x.abs()) {
        return format!("{x:.0$e}", if digits > 3 { digits - 1 } else { 1 })
            .replace('-', "\u{2212}");
    }
    let decimals = if x == 0.0 { 0.0 } else { (digits - 1) as f64 - x.abs().log10().floor() };
    let text = fixed(x, decimals.max(0.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A share as a percentage with one decimal.
pub fn percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 1))
}

/// A risk as a percentage with one decimal, which is never said to be none or certain.
pub(crate) fn risk(risk: f64) -> String {
    match risk {
        ..0.0005 => "<0.1%".into(),
        0.9995.. => ">99.9%".into(),
        _ => percent(risk),
    }
}

/// A count with commas between thousands.
pub fn count(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", count(n / 1000), n % 1000) }
}

/// An estimate and its interval, as in `0.81 (0.78 to 0.84)`, or as much of that as there is.
pub fn interval(value: Estimate, decimals: usize) -> String {
    interval_as(value, |x| fixed(x, decimals))
}

/// A paired difference and its interval, to three decimals or to more where those would hide it.
pub fn difference(value: Estimate) -> String {
    let width = value.upper.zip(value.lower).map_or(1.0, |(upper, lower)| upper - lower);
    interval(value, (1.0 - width.log10().floor()).clamp(3.0, 6.0) as usize)
}

/// The same, with each number written by `write`.
pub(crate) fn interval_as(value: Estimate, write: impl Fn(f64) -> String) -> String {
    let limit = |x: Option<f64>| x.map_or(ABSENT.into(), &write);
    match value {
        Estimate { estimate: None, .. } => ABSENT.into(),
        Estimate { estimate, lower: None, upper: None } => limit(estimate),
        Estimate { estimate, lower, upper } => {
            format!("{} ({} to {})", limit(estimate), limit(lower), limit(upper))
        }
    }
}

/// An odds ratio and its interval to two decimals, or to more where those would hide it.
pub(crate) fn ratio(value: Estimate) -> String {
    let width = value.upper.zip(value.lower).map_or(1.0, |(upper, lower)| upper - lower);
    let decimals = (1.0 - width.log10().floor()).clamp(2.0, 5.0) as usize;
    interval_as(value, |x| if (0.1..100.0).contains(&x) { fixed(x, decimals) } else { short(x) })
}

/// A p-value to three decimals, or the bound that it is beyond.
pub fn p_value(p: Option<f64>) -> String {
    match p {
        None => ABSENT.into(),
        Some(..0.001) => "<0.001".into(),
        Some(0.9995..) => ">0.999".into(),
        Some(p) => fixed(p, 3),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_a_journal_prints_them() {
        assert_eq!([fixed(-0.0004, 3), fixed(-0.25, 2)], ["0.000", "\u{2212}0.25"]);
        assert_eq!(
            [short(0.012_34), short(1500.4), short(100.0), short(2.5)],
            ["0.0123", "1500", "100", "2.5"]
        );
        assert_eq!([count(1_002_030), percent(0.1234)], ["1,002,030", "12.3%"]);
        assert_eq!(interval(Estimate::new(0.812, 0.779, f64::NAN), 2), "0.81 (0.78 to \u{2014})");
        assert_eq!(ratio(Estimate::new(0.9991, 0.9986, 0.9998)), "0.9991 (0.9986 to 0.9998)");
        assert_eq!(ratio(Estimate::new(1.5, 0.004, 312.0)), "1.50 (0.004 to 312)");
    }
}
