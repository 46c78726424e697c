//! Takes a person's name out of other people's texts.
//!
//! As an address, `j_ana@example.com` is someone other than `ana@example.com`, and must stay. In a file's name, that
//! cannot be told from `export_ana@example.com`. So there the name goes, unless a letter touches it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::Error;

/// What stands where the name stood.
const ERASED: &str = "[erased]";
/// In a URL an escape may stand before the name. Its letters are not part of a longer name.
const ESCAPE: &str = r"(?<escape>%[0-9a-f]{2}'?)?";

/// A string of compact JSON. After a key that names files, such as `document` or `paths`, it is the key's whole value.
static STRING: LazyLock<Regex> = LazyLock::new(|| {
    let string = r#""(?:[^"\\]|\\.)*""#;
    let (list, set) = (format!(r#"\[(?:{string}|[^"\]])*\]"#), format!(r#"\{{(?:{string}|[^"}}])*\}}"#));
    let file = format!(r#""(?:file|document|path)[A-Za-z_]*":(?:{string}|{list}|{set})"#);
    Regex::new(&format!(r#"(?<file>{file})|(?<reason>"deny_reason":)?{string}"#)).expect("a valid pattern")
});
/// An escape of JSON, or the text between two.
static PIECE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\u[0-9a-fA-F]{4}|\\.|[^\\]+").expect("a valid pattern"));

/// Finds one name. Each pattern captures `before` or `after` if what it found is part of another name.
pub(crate) struct Mentions {
    in_text: Regex,
    in_file_name: Regex,
}

impl Mentions {
    pub(crate) fn of(name: &str) -> Result<Self, Error> {
        let name = regex::escape(name).replace('@', "(?:@|＠|%40)");
        let start = r"[\p{Latin}0-9][\p{Latin}0-9._+'-]*?";
        let in_text = format!("(?i){ESCAPE}(?<before>{start})??{name}(?<after>[._-]?[a-z0-9]+)?");
        let in_file_name = format!(r"(?i){ESCAPE}(?<before>\p{{Latin}})??{name}(?<after>[a-z])?");
        let compile = |pattern| Regex::new(pattern).map_err(|_| Error::BadData("a name that is too long".to_owned()));
        Ok(Self { in_text: compile(&in_text)?, in_file_name: compile(&in_file_name)? })
    }

    pub(crate) fn erase_from_text(&self, text: &str) -> String {
        self.in_text.replace_all(text, erased).into_owned()
    }

    pub(crate) fn erase_from_file_name(&self, name: &str) -> String {
        self.in_file_name.replace_all(name, erased).into_owned()
    }

    /// For the subject of an hourly finding, where a document's name follows its index and a comma.
    pub(crate) fn erase_from_subject(&self, subject: &str) -> String {
        if subject.contains(", ") { self.erase_from_file_name(subject) } else { self.erase_from_text(subject) }
    }

    /// For a record or a policy. Only the text of its strings changes, so it stays valid.
    pub(crate) fn erase_from_json(&self, json: &str) -> String {
        // The database's search is loose, so most of what it finds lacks the name.
        if !self.in_file_name.is_match(json) {
            return json.to_owned();
        }
        let erase = |string: &str, erase: fn(&Self, &str) -> String| {
            PIECE.replace_all(string, |piece: &Captures<'_>| erase(self, &piece[0])).into_owned()
        };
        // A deny reason repeats the name of a file or of a recipient.
        let names_file = (STRING.captures_iter(json))
            .any(|string| string.name("file").is_some() && erase(&string[0], Self::erase_from_file_name) != string[0]);
        let replace = |string: &Captures<'_>| {
            let is_file = string.name("file").is_some() || names_file && string.name("reason").is_some();
            erase(&string[0], if is_file { Self::erase_from_file_name } else { Self::erase_from_text })
        };
        STRING.replace_all(json, replace).into_owned()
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
        for (json, expected) in [
            (r#""ana@example.com,ANA@Example.com.""#, r#""[erased],[erased].""#),
            (r#""ask\nana@example.com ?to=ana%40example.com""#, r#""ask\n[erased] ?to=[erased]""#),
            (r#""ask 'ana@example.com' or\n'ana@example.com'""#, r#""ask '[erased]' or\n'[erased]'""#),
            (r#""\u202eana@example.com a%2Fana@example.com""#, r#""\u202e[erased] a%2F[erased]""#),
            (r#""宛先はana@example.comです""#, r#""宛先は[erased]です""#),
            (
                r#"{"deny_reason":"in `a_ana@example.com.csv`","file":"1ana@example.com-2/a_ana@example.com.csv"}"#,
                r#"{"deny_reason":"in `a_[erased].csv`","file":"1[erased]-2/a_[erased].csv"}"#,
            ),
        ] {
            assert_eq!(ana.erase_from_json(json), expected);
        }
        assert_eq!(ana.erase_from_subject("board, a_ana@example.com.txt"), "board, a_[erased].txt");
        for names in [
            r#""document":"NAME""#,
            r#""paths":["/a]/*","NAME"]"#,
            r#""fileNames":{"in":["{a,b}"],"notIn":["NAME"],"orMissing":false}"#,
        ] {
            let json = |name| format!(r#"{{{},"to":"j_ana@example.com"}}"#, names.replace("NAME", name));
            assert_eq!(ana.erase_from_json(&json("a_ana@example.com.csv")), json("a_[erased].csv"));
        }
    }

    #[test]
    fn other_peoples_addresses_stay() {
        let ana = Mentions::of("ana@example.com").unwrap();
        for other in ["d'ana@example.com", "j.ana@example.com", "j_ana@example.com", "ana@example.com.br"] {
            let json = format!(r#"{{"deny_reason":"to `{other}`","file":"a","expression":"email == '{other}'"}}"#);
            assert_eq!(ana.erase_from_json(&json), json);
        }
        let context = "kubectl j.ana@example.com@prod";
        assert_eq!(ana.erase_from_subject(context), context);
        let words = "diana@example.com ana@example.community";
        assert_eq!(ana.erase_from_file_name(words), words);
    }

    #[test]
    fn the_letter_of_an_escape_does_not_start_a_name() {
        let json = r#"{"file":"a\nna@example.com"}"#;
        assert_eq!(Mentions::of("nna@example.com").unwrap().erase_from_json(json), json);
    }
}
