//! Seeded tests on generated texts: the filters lose nothing, and no text upsets the decoders.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use fastrand::Rng;
use fearless_simd::Level;

use crate::search::Prefilter;
use crate::{DetectorId, Scanner, ScannerBuilder};

const TERMS: &str = "falcon|project falcon|acqui*|a*|x|şahin*|код|新製品|隼|.env|c++|extraordinarily long|é";

const PATTERNS: &[&str] = &[
    r"\bCUST-\d{4,6}\b",
    r"(?i)falcon\s+\w+",
    r"\b[A-Z]{2}\d{2}",
    r"\d{3}[ -]\d{2}",
    r"[A-Z]{4,}",
    r"[A-Z]+\d{3}.",
    r"[A-Za-z0-9]{14}",
    r"^\w+:$",
    r"[a-z]+@[a-z]+",
    r"(?s)key.{1,30}=",
    r"\bкод\w*",
    r"(ab|cd|\d\d)x+",
    r"[^\n]*製品",
    r"\u200B.",
];

/// Pieces that the decoders and detectors care about, whole and broken.
const PIECES: &str = " ¦ ¦ ¦\n¦\n¦\r\n¦\r¦\t¦,¦;¦|¦:¦: ¦=¦-¦.¦/¦_¦+¦(¦)¦\"¦'¦@¦&¦?¦%¦\\¦\\\\¦\\n¦\\u¦\\u00¦\\u0041¦\\ud83d¦\\ude00¦\\u{1F600}¦\\u{¦\
    \\x4¦\\xc3\\xa9¦%2¦%20¦%E3%81¦%E3%81%82¦%F0¦%25¦&#¦&#x41;¦&#1114112;¦&amp;¦&nbsp;¦?q=a+¦\x1b[¦\x1b[0m¦\0¦0¦12¦345¦2027¦4539¦\n1\t¦\n  2\t¦\n3→¦→¦\
    ４¦Ａ¦ー¦ｶ¦ﾞ¦か¦\u{3099}¦\u{301}¦\u{200B}¦\u{A0}¦\u{3000}¦\u{FEFF}¦\u{E0041}¦\u{34F}¦\u{61C}¦\u{180E}¦\u{2212}¦٣¦۴¦५¦৫¦๕¦𝐀¦😀¦’¦é¦İ¦ß¦ẞ¦Ω¦Ա¦Ⴀ¦x¦ab¦AB¦\
    falcon¦Falcon¦Project¦Acquire¦ŞAHİN¦Код¦新製品¦隼¦.env¦C++¦extraordinarily¦long¦CUST-¦key¦ssn¦name,cpf\n¦phone¦card¦iban¦tax id¦==¦\
    {¦}¦[¦]¦<¦>¦│¦  ¦<<<¦<tr><th>¦</th></tr><td>¦</td>¦\"name\": ¦type: ¦value=¦--name ¦) VALUES (¦\n- ";

fn scanner(prefilter: Prefilter) -> Scanner {
    let mut builder = ScannerBuilder::default();
    for id in DetectorId::all() {
        builder.detector(id);
    }
    for term in TERMS.split('|') {
        builder.terms(&[term.to_owned()]).unwrap();
    }
    for pattern in PATTERNS {
        builder.pattern(pattern).unwrap();
    }
    Scanner { prefilter, ..builder.build() }
}

fn text(rng: &mut Rng, samples: &[String], depth: u32) -> String {
    let pieces: Vec<_> = PIECES.split('¦').collect();
    let piece = |_| match rng.u32(..40) {
        0..=6 => rng.choice(samples).unwrap().clone(),
        7 => rng.choice(samples).unwrap().chars().filter(|_| rng.u32(..12) > 0).collect(),
        8 => rng.char(..).to_string(),
        9 => rng.char(..'\u{3100}').to_string(),
        10 if depth < 2 => STANDARD.encode(text(rng, samples, depth + 1)),
        11 if depth < 2 => URL_SAFE_NO_PAD.encode(text(rng, samples, depth + 1)).replace('X', "X\n"),
        12 if depth < 2 => serde_json::Value::from(text(rng, samples, depth + 1)).to_string(),
        13 if depth < 2 => listing(rng, samples),
        _ => pieces[rng.usize(..pieces.len())].to_owned(),
    };
    (0..30 >> depth).map(piece).collect()
}

/// Numbered lines that pass a change of digit or of width, with a slip now and then, and a value on the last.
fn listing(rng: &mut Rng, samples: &[String]) -> String {
    let first = [1, 7, 97, 197, 997, 99_997][rng.usize(..6)];
    let (width, separator) = ([0, 6, 7][rng.usize(..3)], ["\t", "→"][rng.usize(..2)]);
    let mut line = |number: u32| {
        let number = number + u32::from(rng.u32(..12) == 0);
        format!("\n{number:width$}{separator}{}", ["", "9\t", "key:", "\r", "ssn"][rng.usize(..5)])
    };
    (first..first + 6).map(&mut line).collect::<String>() + rng.choice(samples).unwrap()
}

fn texts(seed: u64, count: usize) -> impl Iterator<Item = String> {
    let mut rng = Rng::with_seed(seed);
    let personal = DetectorId::all().take(crate::personal::COUNT).collect::<Vec<_>>().repeat(6);
    let samples: Vec<_> = DetectorId::all().chain(personal).map(|id| id.sample(&mut rng).text).collect();
    (0..count).map(move |_| text(&mut rng, &samples, 0))
}

fn findings(scanner: &Scanner, text: &str) -> Vec<(u32, usize, usize, String, bool)> {
    let mut all = Vec::new();
    let mut keep = |found: crate::Finding<'_>| {
        all.push((found.matcher.0, found.span.start, found.span.end, found.value.to_owned(), found.example))
    };
    scanner.scan(text, None, &mut keep).unwrap();
    all.sort();
    all
}

#[test]
fn the_filtered_scan_finds_what_the_unfiltered_one_does() {
    let unfiltered = scanner(Prefilter { open: true, ..Prefilter::new() });
    let levels = [
        Some(Level::new()),
        Some(Level::baseline()),
        #[cfg(target_arch = "x86_64")]
        Level::new().as_avx2().map(Level::Avx2),
    ];
    let filtered: Vec<_> =
        levels.into_iter().flatten().map(|level| scanner(Prefilter { level, open: false })).collect();
    let mut total = 0;
    for text in texts(1, 700) {
        let expected = findings(&unfiltered, &text);
        total += expected.len();
        for scanner in &filtered {
            let found = findings(scanner, &text);
            let differences: Vec<_> =
                expected.iter().chain(&found).filter(|it| !found.contains(it) || !expected.contains(it)).collect();
            assert!(differences.is_empty(), "{differences:?} in {text:?}");
        }
    }
    assert!(total > 5000);
}

#[test]
fn spans_are_sound_on_any_text() {
    let scanner = scanner(Prefilter::new());
    for text in texts(2, 2000) {
        let found = findings(&scanner, &text);
        assert!(found.iter().all(|it| it.1 < it.2 && text.get(it.1..it.2).is_some()), "{text:?}");
        assert!(found.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].2 <= pair[1].1), "{text:?}");
    }
}

#[test]
fn short_texts_of_digits_and_signs_are_scanned_alike_with_and_without_filters() {
    let pieces: Vec<_> =
        "0¦1¦7¦20¦555¦4539¦1488¦+¦(¦)¦.¦-¦/¦ ¦ ¦,¦\n¦\t¦@¦A¦DE¦x¦é¦tel ¦card ¦id no¦iban".split('¦').collect();
    let [open, filtered] = [true, false].map(|open| scanner(Prefilter { open, ..Prefilter::new() }));
    let mut rng = Rng::with_seed(4);
    for _ in 0..15_000 {
        let text: String = (0..rng.usize(2..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        assert_eq!(findings(&filtered, &text), findings(&open, &text), "{text:?}");
    }
}

#[test]
fn a_value_may_be_cut_off_anywhere() {
    let (scanner, mut rng) = (scanner(Prefilter::new()), Rng::with_seed(3));
    for id in DetectorId::all().take(crate::personal::COUNT) {
        for _ in 0..8 {
            let text =
                format!("{}{}", ["card ", "tel:", "iban\n", "a,id no\n,"][rng.usize(..4)], id.sample(&mut rng).text);
            for part in text.char_indices().flat_map(|(at, _)| [&text[..at], &text[at..]]) {
                assert!(findings(&scanner, part).iter().all(|it| part.get(it.1..it.2).is_some()), "{part:?}");
            }
        }
    }
}

#[test]
fn line_numbers_are_dropped_as_without_filters() {
    let mut rng = Rng::with_seed(5);
    let text: String = (0..3000).map(|length| listing(&mut rng, &["x".repeat(length % 200)])).collect();
    let [open, filtered] = [true, false].map(|open| {
        crate::text::clean::clean(Prefilter { open, ..Prefilter::new() }, &text, &mut <_>::default()).to_owned()
    });
    assert!(open.len() < text.len() - 30_000);
    assert_eq!(open.lines().zip(filtered.lines()).find(|(open, filtered)| open != filtered), None);
}

#[test]
fn every_character_is_cleaned_and_folded_as_without_filters() {
    let text: String = ('\0'..='\u{E01FF}').filter(|c| !('\u{20000}'..'\u{E0000}').contains(c)).collect();
    let [open, filtered] = [true, false].map(|open| {
        let (prefilter, mut cleaned, mut folded) =
            (Prefilter { open, ..Prefilter::new() }, <_>::default(), <_>::default());
        crate::terms::fold::fold_text(prefilter, crate::text::clean::clean(prefilter, &text, &mut cleaned), &mut folded)
            .to_owned()
    });
    assert_eq!(open.chars().zip(filtered.chars()).find(|(open, filtered)| open != filtered), None);
}
