//! Keyed pseudonyms that stand for people's addresses.

use std::{borrow::Cow, io, sync::LazyLock};

use hookgate_protocol::hex;
use regex::{Captures, Regex};
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

const PREFIX: &str = "person_";
const HASH_BYTES: usize = 16;

/// Also as a URL or a Japanese keyboard spells it. Taking `logo@2x.png` for one does less harm than missing one.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(\w[\w.+'-]*)(?:@|＠|%40)((?:[\w-]+\.)+\p{L}{2,})";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Maps addresses to pseudonyms. Whoever holds the fingerprint key can find the pseudonym of an address that they know.
#[derive(Clone)]
pub struct Pseudonyms {
    key: [u8; 32],
}

impl Pseudonyms {
    /// The pseudonyms of an endpoint with this fingerprint key.
    pub fn new(fingerprint_key: &str) -> Self {
        Self { key: blake3::derive_key("hookgate.dev pseudonym v1", fingerprint_key.as_bytes()) }
    }

    /// The pseudonym of an address, in any letter case. Stored records hold it, so it must never change.
    pub fn of(&self, address: &str) -> String {
        let hash = blake3::keyed_hash(&self.key, address.trim().to_lowercase().as_bytes());
        format!("{PREFIX}{}", hex(&hash.as_bytes()[..HASH_BYTES]))
    }

    /// Whether this text has the form of a pseudonym.
    pub fn is_one(text: &str) -> bool {
        let is_hash = |hash: &str| hash.len() == 2 * HASH_BYTES && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        text.strip_prefix(PREFIX).is_some_and(is_hash)
    }

    /// The text, with each address in it replaced.
    pub fn in_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if !text.contains(['@', '＠', '%']) {
            return text.into();
        }
        ADDRESS.replace_all(text, |parts: &Captures<'_>| self.of(&format!("{}@{}", &parts[1], &parts[2])))
    }

    /// The same for a JSON document. One that cannot be read becomes `null`.
    pub fn in_json(&self, json: &str) -> String {
        let mut out = Vec::new();
        let _ = self.write_json(&mut out, &serde_json::from_str::<serde_json::Value>(json).unwrap_or_default());
        String::from_utf8_lossy(&out).into_owned()
    }

    /// Appends `value` as JSON, with the addresses in all of its strings replaced, so that no new field can leak one.
    pub(crate) fn write_json(&self, out: &mut Vec<u8>, value: &impl Serialize) -> serde_json::Result<()> {
        value.serialize(&mut Serializer::with_formatter(out, Replacing(self)))
    }
}

struct Replacing<'a>(&'a Pseudonyms);

impl Formatter for Replacing<'_> {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        writer.write_all(self.0.in_text(fragment).as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pseudonym_depends_on_the_key_and_not_on_the_spelling() {
        let (ours, theirs) = (Pseudonyms::new("ours"), Pseudonyms::new("theirs"));
        let ana = ours.of("ana@example.com");
        assert!(Pseudonyms::is_one(&ana) && !Pseudonyms::is_one("person_ana"));
        assert_eq!(ours.of(" Ana@Example.COM\n"), ana);
        assert!(theirs.of("ana@example.com") != ana && ours.of("bia@example.com") != ana);
    }

    #[test]
    fn addresses_are_replaced_wherever_they_stand_and_nothing_else_is() {
        let pseudonyms = Pseudonyms::new("key");
        for (before, address, after) in [
            ("ask '", "Ana@example.com", "'."),
            ("<", "o'neil+x@mail.example.co.uk", ">"),
            ("/Drive/", "şule@örnek.com.tr", "/notes"),
        ] {
            let text = format!("{before}{address}{after}");
            assert_eq!(pseudonyms.in_text(&text), format!("{before}{}{after}", pseudonyms.of(address)));
        }
        assert_eq!(pseudonyms.in_text("to=ana%40example.com"), format!("to={}", pseudonyms.of("ana@example.com")));
        for text in ["*@example.com", "left-pad@1.3.0", "@types/node", "100%"] {
            assert_eq!(pseudonyms.in_text(text), text);
        }
    }

    #[test]
    fn json_stays_valid_when_an_address_follows_an_escape() {
        let (pseudonyms, mut json) = (Pseudonyms::new("key"), Vec::new());
        pseudonyms.write_json(&mut json, &"\nana@example.com").unwrap();
        assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), format!("\n{}", pseudonyms.of("ana@example.com")));
    }
}
