use std::time::Instant;

use fastrand::Rng;
use hookgate_index::{BuildError, DeadlinePassed, Index, Query, Source, Wanted, search};

use crate::{
    hits,
    people::{FORMS, LANGUAGES, Language},
};

fn rows(index: &Index, columns: usize, text: &str) -> Vec<u64> {
    let row = |source| if let Source::Row(row) = source { row } else { panic!("{source:?}") };
    hits(index, Wanted::Records { columns }, text).into_iter().map(|hit| row(hit.source)).collect()
}

fn table(language: &Language, rows: u64) -> Index {
    Index::of_rows(&(1..=rows).map(|row| language.person(row).to_vec()).collect::<Vec<_>>()).unwrap()
}

fn small() -> Index {
    Index::of_rows(&[
        vec!["Ana Maria Conceição", "ana.conceicao@mail.example", "0044 1122 9017", "São Paulo"],
        vec!["John", "j.stone@mail.example", "GB29 NWBK 6016 1331 9268 19", "London"],
        vec!["山田 太郎", "", "03-5550-1234", "東京"],
        vec!["Işıl Yılmaz", "isil.yilmaz@mail.example", "ACC-778812", "İzmir"],
    ])
    .unwrap()
}

#[test]
fn a_rare_cell_with_another_of_its_row_is_found_however_they_are_spelled() {
    let index = small();
    for (text, row) in [
        ("CONCEICAO, Ana Maria lives in sao paulo", 1),
        ("SAO PAULO\t4411229017.0", 1),
        ("004.411.229-017 / Ana.Conceicao@Mail.Example.", 1),
        ("john: gb29nwbk60161331926819", 2),
        ("太郎　山田さんの電話は０３－５５５０－１２３４です", 3),
        (r#"{"a":"ISIL YILMAZ\nacc 778 812"}"#, 4),
    ] {
        assert_eq!(rows(&index, 2, text), [row], "{text}");
    }
}

#[test]
fn less_than_that_is_no_record() {
    let index = small();
    let far = format!("j.stone@mail.example {} London", "and so on ".repeat(40));
    for text in [
        "John lives in London",
        "j.stone@mail.example lives in São Paulo",
        "isil.yilmaz@mail.example wrote to isil.yilmaz@mail.example",
        "isil.yilmaz@other.example of İzmir",
        "144112290170 in São Paulo",
        "London\nj.stone@mail.example,İzmir\n",
        &far,
    ] {
        assert_eq!(rows(&index, 2, text), [0; 0], "{text}");
    }
    assert_eq!(rows(&index, 3, "John, j.stone@mail.example"), [0; 0]);
    assert_eq!(rows(&index, 3, "John, j.stone@mail.example, London"), [2]);
}

#[test]
fn zeros_at_the_end_of_a_decimal_fraction_make_no_difference() {
    let is_found = |cell, written: &str| {
        let index = Index::of_rows(&[vec!["Oliver Ashford", cell]]).unwrap();
        rows(&index, 2, &format!("Oliver Ashford, {written}.")) == [1]
    };
    let amounts = ["98765.5", "98765.50", "98765.5000", "98,765.5000", "98,765.50", "98.765,50", "$98 765,50"];
    for spellings in [&amounts[..], &["98765", "98765.0", "98765.0000", "98,765.00", "98765,000000"]] {
        for cell in spellings {
            spellings.iter().for_each(|written| assert!(is_found(*cell, written), "{cell} as {written}"));
        }
    }
    for (cell, written) in [
        ("123.000", "123000"),
        ("5555.1200", "5555-1200"),
        ("(11) 95555.1200", "11 95555-1200"),
        ("81310.100", "81310-100"),
        ("10.1.2.30", "10 1 2 30"),
        ("+1.4158672300", "+1 415 867 2300"),
        ("ACC.778800", "ACC-778800"),
    ] {
        assert!(is_found(cell, written) && is_found(cell, cell), "{cell} as {written}");
    }
    assert!(!is_found("98765.5", "98765.05") && !is_found("98765-5", "98765-50") && !is_found("98765", "987650"));
    assert!(!is_found("ACC.778800", "ACC-7788") && !is_found("123456", "12,345,600"));
}

#[test]
fn a_hit_spans_its_cells() {
    let text = "Dear Işıl Yılmaz of İzmir, hello";
    assert_eq!(&text[hits(&small(), Wanted::Records { columns: 2 }, text)[0].span.clone()], "Işıl Yılmaz of İzmir");
    let text = "Someone else,İzmir\nIşıl Yılmaz,a new customer,İzmir";
    assert_eq!(Some(hits(&small(), Wanted::Records { columns: 2 }, text)[0].span.start), text.find("Işıl"));
}

#[test]
fn a_person_who_is_in_the_table_twice_counts_once() {
    let row = vec!["Oliver Ashford", "4411229017"];
    assert_eq!(rows(&Index::of_rows(&[row.clone(), row]).unwrap(), 2, &"Oliver Ashford 4411229017\n".repeat(2)), [1]);
}

#[test]
fn every_row_of_a_long_text_is_found_in_every_form_and_language() {
    let rng = &mut Rng::with_seed(1);
    for language in &LANGUAGES {
        let index = table(language, 3000);
        for form in FORMS {
            let line = |row| {
                let person = language.person(row);
                let mut pair = [[1, 0], [1, 3], [2, 0], [2, 3], [1, 2]][rng.usize(..5)];
                rng.shuffle(&mut pair);
                language.write(form, &pair.map(|column| language.respell(column, &person[column], rng)))
            };
            let found = rows(&index, 2, &(1..=3000).map(line).collect::<String>()).len();
            assert!(found >= 2970, "{found} of 3,000 in {} {form}", language.name);
        }
    }
}

#[test]
fn other_peoples_tables_do_not_match_but_our_rows_among_them_do() {
    for language in &LANGUAGES {
        let index = table(language, 5000);
        for form in FORMS {
            let write = |row| language.write(form, &language.person(row));
            let theirs: String = (10_000..11_000).map(write).collect();
            assert_eq!(rows(&index, 2, &theirs), [0; 0], "{} {form}", language.name);
            assert_eq!(rows(&index, 2, &(theirs + &write(7) + &write(8))), [7, 8], "{} {form}", language.name);
        }
    }
}

#[test]
fn serial_numbers_that_another_table_shares_do_not_match() {
    let row = |id: u64, person| vec![format!("CUST-{}", 7_000_000 + id), LANGUAGES[0].person(person)[3].clone()];
    let index = Index::of_rows(&(0..2000).map(|id| row(id, id)).collect::<Vec<_>>()).unwrap();
    for first in (0..2000).step_by(10) {
        let text = |offset| (first..first + 10).map(|id| row(id, id + offset).join(",") + "\n").collect::<String>();
        assert_eq!((rows(&index, 2, &text(0)).len(), rows(&index, 2, &text(5000)).len()), (10, 0));
    }
}

#[test]
fn a_short_number_is_rare_only_in_a_small_table_and_a_product_is_no_number() {
    let index = |rows: u64| {
        let row = |at: u64| vec![(321_024 + at).to_string(), format!("max{at}"), format!("c{at}@mail.example")];
        Index::of_rows(&(0..rows).map(row).collect::<Vec<_>>()).unwrap()
    };
    assert_eq!(rows(&index(10_000), 2, "max0 = 321 024"), [1]);
    assert_eq!(rows(&index(10_000), 2, "max0 = 32 * 1024"), [0; 0]);
    assert_eq!(rows(&index(10_001), 2, "max0 = 321 024"), [0; 0]);
    assert_eq!(rows(&index(10_001), 2, "c0@mail.example = 321 024"), [1]);
}

#[test]
fn the_summary_says_what_was_left_out() {
    let row = |at: u64| {
        let status = if at == 0 { "closed by the court".into() } else { ["open", "shut"][at as usize % 2].to_owned() };
        vec![format!("77{at:06}"), status, "x".into(), if at < 10 { "Leeds".into() } else { "word ".repeat(60) }]
    };
    let index = Index::of_rows(&(0..100).map(row).collect::<Vec<_>>()).unwrap();
    let summary = index.summary();
    let columns: Vec<_> =
        summary.columns.iter().map(|it| (it.rare, it.too_common, it.too_short, it.too_long)).collect();
    assert_eq!(columns, [(100, false, 0, 0), (1, true, 0, 0), (0, false, 100, 0), (0, false, 0, 90)]);
    assert_eq!((summary.rows, summary.findable_rows), (100, 10));
    assert_eq!(rows(&index, 2, "77000020 open"), [0; 0]);
    assert_eq!(rows(&index, 2, "77000000 closed by the court"), [1]);
    assert!(matches!(Index::of_rows(&[vec!["John", "London"]]), Err(BuildError::NoRareCell)));
}

#[test]
fn a_search_ends_at_its_deadline_with_what_it_has() {
    let index = small();
    let text = format!("John j.stone@mail.example {} Işıl Yılmaz ACC-778812", "word ".repeat(50_000));
    let (query, mut found) = (Query { index: &index, wanted: Wanted::Records { columns: 2 } }, Vec::new());
    assert_eq!(
        search(&text, &[query], Some(Instant::now()), &mut |_, hit| found.push(hit.source)),
        Err(DeadlinePassed)
    );
    assert_eq!(found, [Source::Row(2)]);
}

#[test]
fn any_text_can_be_searched() {
    let (table, rng) = (small(), &mut Rng::with_seed(2));
    let pieces = [
        "\\",
        "\\u",
        "d842",
        "00e9",
        "@",
        ".",
        "0",
        "7\t",
        "\n",
        " ",
        "a",
        "山",
        "\u{301}",
        "ﷺ",
        "½",
        "John",
        "ACC-778812",
    ];
    for _ in 0..2000 {
        let text: String = (0..rng.usize(..80)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let mut spans: Vec<_> =
            hits(&table, Wanted::Records { columns: 1 }, &text).into_iter().map(|hit| hit.span).collect();
        if let Ok(index) = Index::of_documents(&[("a", &text)]) {
            spans.extend(hits(&index, Wanted::Passages { min_words: 10 }, &text).into_iter().map(|hit| hit.span));
        }
        assert!(spans.into_iter().all(|span| text.get(span).is_some()), "{text}");
    }
}
