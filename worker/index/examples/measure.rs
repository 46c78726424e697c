//! Measures indexes for `docs/indexes.md`.
//!
//! - `measure csv ROWS` prints a table of made-up customers, for `hookgate index table`.
//! - `measure records INDEX KEY_FILE` looks for its rows, and for other people's.
//! - `measure passages FILE...` indexes texts, and looks for copies of them.
//! - `measure search KEY_FILE INDEX...` searches the files that standard input names, and prints the hits and the time.

#[path = "../tests/index/people.rs"]
mod people;

use std::{
    error::Error,
    fs,
    io::{self, BufWriter, Write},
    time::{Duration, Instant},
};

use fastrand::Rng;
use hookgate_index::{Index, Key, Kind, Query, Source, Wanted, search};
use people::{COLUMNS, FORMS, LANGUAGES};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const TRIALS: usize = 1000;

fn main() -> Outcome {
    let args: Vec<_> = std::env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["csv", rows] => csv(rows.parse()?),
        ["records", index, key] => records(&open(index, key)?),
        ["passages", files @ ..] => passages(files),
        ["search", key, indexes @ ..] => {
            files(&indexes.iter().map(|index| open(index, key)).collect::<Outcome<Vec<_>>>()?)
        }
        _ => Err("see the top of measure.rs for the arguments".into()),
    }
}

fn open(index: &str, key: &str) -> Outcome<Index> {
    Ok(Index::open(fs::read(index)?, &Key::new(&fs::read_to_string(key)?)?)?)
}

fn query(index: &Index) -> Query<'_> {
    let wanted = match index.kind() {
        Kind::Table => Wanted::Records { columns: 2 },
        Kind::Documents => Wanted::Passages { min_words: 30 },
    };
    Query { index, wanted }
}

fn sources<'a>(index: &'a Index, text: &str) -> Outcome<Vec<Source<'a>>> {
    let mut sources = Vec::new();
    search(text, &[query(index)], None, &mut |_, hit| sources.push(hit.source))?;
    Ok(sources)
}

fn csv(rows: u64) -> Outcome {
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", COLUMNS.join(","))?;
    (0..rows).try_for_each(|row| writeln!(out, "{}", LANGUAGES[row as usize % 4].person(row).join(",")))?;
    Ok(out.flush()?)
}

fn records(index: &Index) -> Outcome {
    let (rows, rng) = (index.summary().rows, &mut Rng::with_seed(1));
    for (at, language) in (0..).zip(&LANGUAGES) {
        for form in FORMS {
            let mut found = 0;
            for _ in 0..TRIALS {
                let row = rng.u64(..rows / 4) * 4 + at;
                let (person, mut pair) =
                    (language.person(row), [[1, 0], [1, 3], [2, 0], [2, 3], [1, 2]][rng.usize(..5)]);
                rng.shuffle(&mut pair);
                let text = language.write(form, &pair.map(|column| language.respell(column, &person[column], rng)));
                found += usize::from(sources(index, &text)?.contains(&Source::Row(row + 1)));
            }
            let (mut strangers, mut matched) = (rows.., 0);
            for len in [10, 30, 100, 1000].repeat(25) {
                let text: String =
                    strangers.by_ref().take(len).map(|row| language.write(form, &language.person(row))).collect();
                matched += usize::from(sources(index, &text)?.len() >= 3);
            }
            println!("{:10} {form:12} {found} of {TRIALS} found; {matched} of 100 other tables match", language.name);
        }
    }
    Ok(())
}

fn passages(files: &[&str]) -> Outcome {
    let texts = files.iter().map(|name| Ok((*name, fs::read_to_string(name)?))).collect::<Outcome<Vec<_>>>()?;
    let (index, rng) = (Index::of_documents(&texts)?, &mut Rng::with_seed(1));
    let words =
        |text| str::split_whitespace(text).filter(|word| word.contains(char::is_alphanumeric)).collect::<Vec<_>>();
    let texts: Vec<_> = texts.iter().map(|(_, text)| words(text)).filter(|words| words.len() > 200).collect();
    for (len, changes) in [(30, 0), (200, 7)] {
        let mut found = 0;
        for _ in 0..10 * TRIALS {
            let text = rng.choice(&texts).ok_or("no file has 200 words")?;
            let mut copy = text[rng.usize(..text.len() - len)..][..len].to_vec();
            (0..changes).for_each(|_| copy[rng.usize(..len)] = "changed");
            let lines = (1..)
                .zip(copy.chunks(rng.usize(5..20)))
                .map(|(line, words)| format!("{line:6}\t{}\n", words.join(" ")));
            found += usize::from(!sources(&index, &lines.collect::<String>())?.is_empty());
        }
        println!("{len} words, {changes} changed: {found} of {} found", 10 * TRIALS);
    }
    Ok(())
}

fn files(indexes: &[Index]) -> Outcome {
    let queries: Vec<_> = indexes.iter().map(query).collect();
    let (mut bytes, mut hits, mut spent) = (0, 0, Duration::ZERO);
    for name in io::stdin().lines() {
        let name = name?;
        let Ok(text) = fs::read_to_string(&name) else { continue };
        let start = Instant::now();
        search(&text, &queries, None, &mut |_, hit| {
            hits += 1;
            println!("{name}: {:?} {:?}", hit.source, text[hit.span].chars().take(100).collect::<String>());
        })?;
        (bytes, spent) = (bytes + text.len(), spent + start.elapsed());
    }
    println!("{hits} hits in {} MB, {:.2} ms for each", bytes / 1_000_000, spent.as_secs_f64() * 1e9 / bytes as f64);
    Ok(())
}
