//! Takes a person's name out of other people's texts.
//!
//! As an address, `j_ana@example.com` is someone other than `ana@example.com`, and must stay. In a file's name or a
//! sentence, that cannot be told from `export_ana@example.com`. So there the name goes, unless a letter touches it.

use regex::{Captures, Regex};

use crate::Error;

/// What stands where the name stood.
const ERASED: &str = "[erased]";
/// The fields of a record or a policy that hold only addresses and ids, in compact JSON.
const ADDRESS_FIELDS: &str = r#""(?:email|actor_id|recipient)":"[^"]*"|"(?:emails|actorIds|sendsTo)":\{[^}]*\}"#;
/// In JSON or a URL an escape may stand before the name. Its letters are not part of a longer name.
const ESCAPE: &str = r"(?<escape>(?:\\[nrt]|\\u[0-9a-f]{4}|%[0-9a-f]{2})'?)?";

/// Finds one name. Each pattern captures `before` or `after` if what it found is part of another name.
pub(crate) struct Mentions {
    in_address: Regex,
    in_text: Regex,
}

impl Mentions {
    pub(crate) fn of(name: &str) -> Result<Self, Error> {
        let name = regex::escape(name).replace('@', "(?:@|＠|%40)");
        let start = r"[\p{Latin}0-9][\p{Latin}0-9._+'-]*?";
        let in_address = format!("(?i){ESCAPE}(?<before>{start})??{name}(?<after>[._-]?[a-z0-9]+)?");
        let in_text =
            format!(r"(?<field>{ADDRESS_FIELDS})|(?i:{ESCAPE}(?<before>\p{{Latin}})??{name}(?<after>[a-z])?)");
        let compile = |pattern| Regex::new(pattern).map_err(|_| Error::BadData("a name that is too long".to_owned()));
        Ok(Self { in_address: compile(&in_address)?, in_text: compile(&in_text)? })
    }

    pub(crate) fn erase_from_address(&self, address: &str) -> String {
        self.in_address.replace_all(address, erased).into_owned()
    }

    pub(crate) fn erase_from_text(&self, text: &str) -> String {
        let replace = |parts: &Captures<'_>| match parts.name("field") {
            Some(field) => self.erase_from_address(field.as_str()),
            None => erased(parts),
        };
        self.in_text.replace_all(text, replace).into_owned()
    }
}

fn erased(parts: &Captures<'_>) -> String {
    match parts.name("before").or(parts.name("after")) {
        Some(_) => parts[0].to_owned(),
        None => format!("{}{ERASED}", parts.name("escape").map_or("", |escape| escape.as_str())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_leaves_texts_and_longer_file_names() {
        let ana = Mentions::of("ana@example.com").unwrap();
        for (text, expected) in [
            ("ana@example.com,ANA@Example.com.", "[erased],[erased]."),
            (r#""ask\nana@example.com" ?to=ana%40example.com"#, r#""ask\n[erased]" ?to=[erased]"#),
            (r"ask 'ana@example.com' or\n'ana@example.com'", r"ask '[erased]' or\n'[erased]'"),
            (r"\u202eana@example.com a%2Fana@example.com", r"\u202e[erased] a%2F[erased]"),
            ("宛先はana@example.comです", "宛先は[erased]です"),
            ("export_ana@example.com.csv 1ana@example.com-2.pst", "export_[erased].csv 1[erased]-2.pst"),
            (
                r#"{"recipient":"ana@example.com","file":"a.ana@example.com"}"#,
                r#"{"recipient":"[erased]","file":"a.[erased]"}"#,
            ),
        ] {
            assert_eq!(ana.erase_from_text(text), expected);
        }
    }

    #[test]
    fn other_peoples_addresses_stay() {
        let ana = Mentions::of("ana@example.com").unwrap();
        for other in ["d'ana@example.com", "j.ana@example.com", "j_ana@example.com", "ana@example.com.br"] {
            assert_eq!(ana.erase_from_address(other), other);
            let json = format!(r#"{{"email":"{other}","emails":{{"in":["{other}"]}}}}"#);
            assert_eq!(ana.erase_from_text(&json), json);
        }
        let words = "diana@example.com ana@example.community";
        assert_eq!(ana.erase_from_text(words), words);
    }
}
