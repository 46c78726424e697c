use std::io::Cursor;

use fastrand::Rng;
use hookgate_index::{DocumentsBuilder, Index, Key, Source, Wanted};

use crate::hits;

/// Words of which a few are frequent, with some numbers among them.
fn prose(rng: &mut Rng, len: usize) -> Vec<String> {
    let word = |_| match 5000f64.powf(rng.f64()) as u32 {
        rank if rank % 17 == 0 => rank.to_string(),
        rank => format!("w{rank:x}"),
    };
    (0..len).map(word).collect()
}

fn sources<'a>(index: &'a Index, min_words: usize, text: &str) -> Vec<Source<'a>> {
    hits(index, Wanted::Passages { min_words }, text).into_iter().map(|hit| hit.source).collect()
}

fn library(rng: &mut Rng) -> (Vec<String>, Index) {
    let words = prose(rng, 20_000);
    let index = Index::of_documents(&[("other", prose(rng, 5000).join(" ")), ("plan", words.join(" "))]).unwrap();
    (words, index)
}

#[test]
fn a_copy_of_min_words_is_always_found_and_one_nine_words_shorter_never() {
    let rng = &mut Rng::with_seed(1);
    let (words, index) = library(rng);
    for round in 0..3000 {
        let min_words = [10, 30, 100][round % 3];
        let (start, width) = (rng.usize(..words.len() - min_words), rng.usize(1..15));
        let gutter = [|_| String::new(), |line| format!("{line:6}\t"), |line| format!("{line:6}→")][rng.usize(..3)];
        let text = |len: usize| {
            let own: Vec<_> = (0..12).map(|at| format!("own{round}x{at}")).collect();
            let all = [&own, &words[start..start + len], &own].concat();
            let lines = all.chunks(width).enumerate().map(|(line, words)| gutter(line + 1) + &words.join(" ") + "\r\n");
            lines.collect::<String>().to_uppercase()
        };
        assert_eq!(sources(&index, min_words, &text(min_words)), [Source::Document("plan")], "{}", text(min_words));
        assert_eq!(sources(&index, min_words, &text(min_words - 9)), []);
    }
}

#[test]
fn what_grep_puts_before_each_line_does_not_hide_a_copy() {
    let rng = &mut Rng::with_seed(6);
    let (words, index) = library(rng);
    let prefixes: [fn(usize, char) -> String; 8] = [
        |line, mark| format!("{line}{mark}"),
        |line, mark| format!("board/2026-q3 plan.md{mark}{line}{mark}"),
        |line, mark| format!(r"C:\board\plan.md{mark}{line}{mark}"),
        |line, _| format!("{line:5} | "),
        |_, _| "./board/plan:".into(),
        |line, _| format!("01.md:{line}:"),
        |_, mark| format!("board/q3-plan.md{mark}"),
        |line, mark| format!("NOTES{mark}{line}{mark}"),
    ];
    for round in 0..1200 {
        let (start, first, width) = (rng.usize(..19_000), rng.usize(1..120), rng.usize(2..15));
        let lines = (first..).zip(words[start..start + 30].chunks(width));
        let line =
            |(line, words): (_, &[String])| prefixes[round % 8](line, [':', '-'][rng.usize(..2)]) + &words.join(" ");
        let text = lines.map(line).collect::<Vec<_>>().join(["\n", "\r\n", r"\n"][round / 8 % 3]);
        let text = if round % 5 == 0 { format!("{{\n\n{text}\n}}") } else { text };
        assert_eq!(sources(&index, 30, &text), [Source::Document("plan")], "{text}");
    }
}

#[test]
fn long_prefixes_do_not_push_a_copy_out_of_a_batch() {
    let (words, index) = library(&mut Rng::with_seed(8));
    let path = "/home/ana/work/acme/shop/services/billing/src/main/java/com/acme/Plan.java";
    let lines =
        (1..).zip(words[500..530].chunks(2)).map(|(line, words)| format!("{path}:{line}:{}\n", words.join(" ")));
    let copy: String = lines.collect();
    for padding in (7900..8400).step_by(10) {
        assert_eq!(sources(&index, 30, &format!("{}\n{copy}", "x ".repeat(padding))).len(), 1, "{padding}");
    }
}

#[test]
fn lines_that_only_look_numbered_are_still_a_copy() {
    let lines: Vec<_> = (10..20).map(|hour| format!("{hour}:30 call {hour}")).collect();
    let index = Index::of_documents(&[("agenda", lines.join("\n"))]).unwrap();
    let numbered: Vec<_> = (1..).zip(&lines).map(|(at, line)| format!("{at}:{line}")).collect();
    for text in [lines.join("\n"), lines.join(" "), numbered.join("\n")] {
        assert_eq!(sources(&index, 40, &text), [Source::Document("agenda")], "{text}");
    }
}

#[test]
fn a_hyphen_at_the_end_of_a_line_does_not_hide_a_copy() {
    let rng = &mut Rng::with_seed(7);
    let mut half = || std::iter::repeat_with(|| rng.lowercase()).take(4).collect::<String>();
    let halves: Vec<_> = (0..30).map(|_| [half(), half()]).collect();
    let write = |hyphen: &str| halves.iter().map(|word| word.join(hyphen)).collect::<Vec<_>>().join(" ");
    let breaks = ["-\n", "- ", "-\r\n  > ", "-\n  12\t", r"-\n", "\u{AD}\n", "\u{2010}\n", r"\u2010\n"];
    let dashes = ["-", " ", "\u{2011}", r"\u2011", "–", "—"];
    let is_found = |in_document, copy: &str| {
        sources(&Index::of_documents(&[("plan", write(in_document))]).unwrap(), 30, copy).len() == 1
    };
    for (in_documents, others) in [(&[&breaks[..], &[""]].concat()[..], &[""][..]), (&dashes, &dashes)] {
        for in_document in in_documents {
            for in_copy in breaks.iter().chain(others) {
                assert!(is_found(in_document, &write(in_copy)), "{in_document:?} and {in_copy:?}");
            }
            assert!(is_found(in_document, &format!("7:{}", write("-\n8:"))), "{in_document:?}");
        }
    }
}

#[test]
fn the_parts_of_a_compound_count_as_words() {
    let text = "Our long-term go-to-market plan is strictly need-to-know";
    assert_eq!(sources(&Index::of_documents(&[("plan", text)]).unwrap(), 10, text).len(), 1);
}

#[test]
fn a_copy_is_found_wherever_it_lies_in_a_long_text() {
    let rng = &mut Rng::with_seed(2);
    let (words, index) = library(rng);
    for before in (8100..8320).step_by(7) {
        let text = ["own ".repeat(before), words[500..530].join(" "), " own".repeat(400)].concat();
        assert_eq!(sources(&index, 30, &text).len(), 1, "after {before} words");
    }
    let whole = words.join(" ");
    let spans: Vec<_> =
        hits(&index, Wanted::Passages { min_words: 30 }, &whole).into_iter().map(|hit| hit.span).collect();
    assert_eq!((spans.len(), spans[0].clone()), (1, 0..whole.len()));
}

#[test]
fn a_changed_word_in_thirty_does_not_hide_a_copy() {
    let rng = &mut Rng::with_seed(3);
    let (words, index) = library(rng);
    for _ in 0..300 {
        let mut copy = words[rng.usize(..19_000)..][..200].to_vec();
        for at in (rng.usize(..30)..200).step_by(30) {
            copy[at] = ["changed", "", "two more"][rng.usize(..3)].into();
        }
        assert_eq!(sources(&index, 100, &copy.join(" ")), [Source::Document("plan")]);
    }
}

#[test]
fn scripts_without_spaces_are_counted_in_characters() {
    let text =
        "取締役会は来年度の第二四半期に北関東の三つの工場を閉鎖し、生産を新しい拠点へ移すことを全会一致で決議した。";
    let index = Index::of_documents(&[("議事録", text)]).unwrap();
    let copy = "要約して：来年度の第二四半期に北関東の三つの\n工場を閉鎖し、生産を新しい拠";
    assert_eq!(sources(&index, 30, copy), [Source::Document("議事録")]);
    assert_eq!(
        sources(&index, 30, "来年度の第二四半期に北関東の三つの店を開きます。どう思いますか。教えてください。"),
        []
    );
}

#[test]
fn shared_phrases_and_rows_of_zeros_are_no_passage() {
    let rng = &mut Rng::with_seed(4);
    let words = prose(rng, 2000);
    let index = Index::of_documents(&[("plan", words.join(" ") + &" 0".repeat(12))]).unwrap();
    let scattered: Vec<_> = words.chunks(12).rev().step_by(9).map(|phrase| phrase.join(" ")).collect();
    assert_eq!(sources(&index, 30, &scattered.join(" ")), []);
    assert_eq!(sources(&index, 30, &"0, ".repeat(500)), []);
}

#[test]
fn an_excluded_text_is_subtracted() {
    let rng = &mut Rng::with_seed(5);
    let (template, secret) = (prose(rng, 100).join(" "), prose(rng, 30).join(" "));
    let (key, mut bytes) = (Key::new(&"k".repeat(16)).unwrap(), Vec::new());
    let mut builder = DocumentsBuilder::new(&key, Cursor::new(Vec::new()));
    builder.exclude(&template);
    builder.add("minutes", &format!("{template}\n{secret}\n{template}")).unwrap();
    builder.finish(0, &mut bytes).unwrap();
    let index = Index::open(bytes, &key).unwrap();
    assert_eq!(sources(&index, 30, &template), []);
    assert_eq!(sources(&index, 30, &secret), [Source::Document("minutes")]);
}
