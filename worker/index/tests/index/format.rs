use std::io::Cursor;

use hookgate_index::{DocumentsBuilder, Index, Key, OpenError, Source, TableBuilder, Wanted};

use crate::{
    hits,
    people::{COLUMNS, LANGUAGES},
};

fn key(letter: &str) -> Key {
    Key::new(&letter.repeat(16)).unwrap()
}

fn table(key: &Key, rows: u64) -> Vec<u8> {
    let (mut builder, mut bytes) = (TableBuilder::new(key, &COLUMNS, Cursor::new(Vec::new())).unwrap(), Vec::new());
    (0..rows).for_each(|row| builder.add(&LANGUAGES[row as usize % 4].person(row)).unwrap());
    builder.finish(0, &mut bytes).unwrap();
    bytes
}

#[test]
fn each_kind_of_unusable_file_has_its_own_error() {
    let (key, bytes) = (key("a"), table(&key("a"), 10));
    let error = |bytes: &[u8]| Index::open(bytes.to_vec(), &key).unwrap_err();
    assert_eq!(error(&table(&self::key("b"), 10)), OpenError::WrongKey);
    assert_eq!(error(b"name,email\n"), OpenError::NotAnIndex);
    assert_eq!(error(&[&bytes[..8], &[2], &bytes[9..]].concat()), OpenError::NewerFormat(2));
    for at in 0..bytes.len() {
        assert_eq!(error(&bytes[..at]), OpenError::Truncated);
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        let error = error(&changed);
        assert!(error == OpenError::Damaged || !(44..bytes.len() - 8).contains(&at), "{error} at {at}");
    }
    assert!(Key::new("    too short    ").is_err());
}

#[test]
fn two_keys_give_unrelated_files() {
    let (one, other) = (table(&key("a"), 1000), table(&key("b"), 1000));
    let same = one.chunks(4).zip(other.chunks(4)).filter(|(one, other)| one == other).count();
    assert!(same < one.len() / 4 / 20, "{same} numbers are the same");
}

#[test]
fn a_table_that_goes_through_the_scratch_file_is_whole_and_takes_under_ten_bytes_a_cell() {
    let (key, mut bytes, mut scratch) = (key("a"), Vec::new(), Cursor::new(Vec::new()));
    let row = |at: u64| [format!("7{at:07}"), format!("customer number {at} of many")];
    let mut builder = TableBuilder::new(&key, &["id", "note"], &mut scratch).unwrap();
    (0..170_000).for_each(|at| builder.add(&row(at)).unwrap());
    builder.finish(0, &mut bytes).unwrap();
    assert!(!scratch.get_ref().is_empty() && bytes.len() < 10 * 340_000);
    let text: String = (0..170_000).step_by(100).map(|at| row(at).join(",") + "\n").collect();
    let index = Index::open(bytes, &key).unwrap();
    let found = hits(&index, Wanted::Records { columns: 2 }, &text).into_iter().map(|hit| hit.source);
    assert!(found.eq((1..=170_000).step_by(100).map(Source::Row)));
}

/// Stored indexes would silently find nothing if folding or hashing changed. Such a change needs a new version.
#[test]
fn the_format_is_stable() {
    let (key, mut documents) = (key("a"), Vec::new());
    let mut builder = DocumentsBuilder::new(&key, Cursor::new(Vec::new()));
    for language in &LANGUAGES {
        builder.add(language.name, &language.write("sentence", &language.person(1))).unwrap();
    }
    builder.finish(0, &mut documents).unwrap();
    let digests = [table(&key, 100), documents].map(|bytes| blake3::hash(&bytes).to_hex()[..16].to_owned());
    assert_eq!(digests, ["061e25feaa3d0832", "f3c7b7d01f31bec4"]);
}
