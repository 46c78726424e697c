//! Undoes what spreadsheets and exports do to a cell.

use std::borrow::Cow;

const MISSING: [&str; 6] = ["null", "\\n", "n/a", "#n/a", "nan", "none"];

/// A cell as it would stand in a text, or `None` for a number that has lost digits, such as `4.41123E+11`.
pub(super) fn restore(cell: &str) -> Option<Cow<'_, str>> {
    // The parser keeps quotes that follow a space.
    let cell = cell.trim().trim_matches('"');
    if MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
        return Some("".into());
    }
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, rest) = cell.split_at(cell.bytes().take_while(|byte| b"0123456789,.+-' ".contains(byte)).count());
    // Rounded to one digit, a number has no point.
    if whole.len() == 1 && is_digits(whole) && rest.strip_prefix("E+").is_some_and(is_digits) {
        return None;
    }
    let Some((whole, fraction)) = whole.rsplit_once(['.', ',']) else { return Some(cell.into()) };
    let exponent = rest.strip_prefix(['e', 'E']).and_then(|exponent| exponent.parse::<usize>().ok());
    let Some(exponent) = exponent.filter(|_| whole.len() == 1 && is_digits(fraction)) else { return Some(cell.into()) };
    let (digits, decimals) = fraction.split_at_checked(exponent)?;
    Some(match decimals.trim_end_matches('0') {
        "" => format!("{whole}{digits}").into(),
        decimals => format!("{whole}{digits}.{decimals}").into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_get_their_usual_form_back() {
        for (cell, expected) in [
            (" 44112290.0 ", Some("44112290.0")),
            ("4.4112290E+07", Some("44112290")),
            ("4,41122905e7", Some("44112290.5")),
            ("4.41123E+11", None),
            ("12E45", Some("12E45")),
            ("NULL", Some("")),
            ("1.é", Some("1.é")),
        ] {
            assert_eq!(restore(cell).as_deref(), expected, "{cell}");
        }
    }
}
