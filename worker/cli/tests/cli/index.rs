//! `hookgate index`.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{
    fs,
    io::{Cursor, Write},
    process::Stdio,
};

use hookgate_index::{Index, Key, Query, Source, Wanted, search};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    hookgate,
    workspace::{Ran, Workspace, rule},
};

const TO: &str = "--key-file key --output out.hgx";
const CLEAN: &str =
    "name,email,account\nInês Brandão,ines@mail.example,44112290\nOliver Ashford,oa@mail.example,55003100\n";
const MINUTES: &str =
    "The board resolved to close three northern plants in the second quarter & to move all production";

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("key", "k".repeat(32) + "\n");
    workspace
}

fn table(workspace: &Workspace, bytes: impl AsRef<[u8]>) -> Ran {
    workspace.write("in", bytes);
    workspace.run(&format!("index table in --columns name,email,account {TO}"))
}

fn output(workspace: &Workspace) -> Vec<u8> {
    fs::read(workspace.write(".stdin", "").with_file_name("out.hgx")).unwrap()
}

fn found(workspace: &Workspace, wanted: Wanted, text: &str) -> Vec<String> {
    let (index, mut found) = (Index::open(output(workspace), &Key::new(&"k".repeat(32)).unwrap()).unwrap(), Vec::new());
    search(text, &[Query { index: &index, wanted }], None, &mut |_, hit| match hit.source {
        Source::Row(row) => found.push(row.to_string()),
        Source::Document(name) => found.push(name.into()),
    })
    .unwrap();
    found
}

#[test]
fn a_table_gives_the_same_index_however_it_was_saved() {
    let workspace = workspace();
    let clean = table(&workspace, CLEAN);
    assert!(clean.out.contains("Indexed 2 rows. Each can be found") && clean.err.is_empty(), "{clean:?}");
    let json = r#"{"Name": "In\u00eas Brandão", "email": "ines@mail.example", "account": 44112290.0, "tags": []}

{"account": "55003100", "name": "Oliver Ashford", "email": "oa@mail.example"}"#;
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("Customers, by name\n\n{};;\n", CLEAN.replace(',', ";").replace("name;email", " NAME ;\"E-Mail\"")),
        CLEAN.replace("44112290", "44112290.0").replace("55003100\n", "5.5003100E+07"),
        CLEAN.replace("Oliver", "name,email,account\nOliver"),
        CLEAN.replace("Oliver", "\u{feff}\"name\",email,account\nOliver"),
        CLEAN.replace("44112290", "44112290.000000").replace("55003100", " \"55003100.0\""),
        CLEAN.replace("Inês Brandão", "\"\"\"Inês\"\"\nBrandão\" ").replace("Oliver", "\"Oliver\""),
        // Empty rows are not one long row.
        CLEAN.to_owned() + &(" ".repeat(1 << 20) + ",,\n").repeat(18),
        json.into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let ran = table(&workspace, &bytes);
        assert_eq!((&ran.out, &ran.err), (&clean.out, &clean.err), "{}", String::from_utf8_lossy(&bytes));
        assert_eq!(found(&workspace, Wanted::Records { columns: 3 }, CLEAN), ["1", "2"]);
    }
    workspace.write(".stdin", CLEAN);
    assert_eq!(workspace.run(&format!("index table - --columns name,email,account {TO}")).out, clean.out);
}

#[test]
fn a_table_that_cannot_be_read_is_explained_and_leaves_the_old_index() {
    let workspace = workspace();
    table(&workspace, CLEAN);
    let old = output(&workspace);
    let latin1: Vec<_> = CLEAN.chars().map(|c| c as u8).collect();
    for (bytes, expected) in [
        (CLEAN.replace("account", "number").into_bytes(), r#"row 1 has some of the headings, but no column "account""#),
        ("Oliver Ashford,4411229017,email\n".into(), r#"no column "name""#),
        (CLEAN[19..].into(), "none of its first 50 rows has a heading"),
        (CLEAN.replace("Oliver Ashford", "Ashford, Oliver").into(), "line 3 has 4 cells under 3 headings"),
        (CLEAN.replace("Inês", "\"Inês").into(), "a quote on line 2 is never closed"),
        (
            CLEAN.replace("Inês", "\"Inês").replace("Oliver Ashford", "\"Oliver Ashford\"").into(),
            "a quote on line 2 is never closed",
        ),
        (CLEAN.replace("Inês", "\"Inês").replace("Oliver", "5\"").into(), "a quote on line 2 is never closed"),
        (latin1, "line 2 is not UTF-8"),
        (CLEAN[..19].into(), "no rows"),
        ("name,email,account\nJohn,,London\n".into(), "no cell is rare"),
        (r#"{"name": "Oliver Ashford", "email": "oa@mail.example"}"#.into(), r#"no line has a field "account""#),
        (r#"{"name": "Oliver Ashford", "#.into(), "line 1 is not one whole JSON object"),
        (r#"[{"name": "Oliver Ashford"}]"#.into(), "JSON array"),
        (Vec::new(), "it is empty"),
    ] {
        let ran = table(&workspace, bytes);
        assert!(ran.code == 2 && ran.err.contains(expected) && !ran.err.contains("Ashford"), "{expected}: {ran:?}");
        assert!(output(&workspace) == old);
    }
    let ran = workspace.run("index table in --columns name,email --key-file key --output key");
    assert!(ran.code == 2 && ran.err.contains("is not an index"), "{ran:?}");
}

#[test]
fn columns_that_do_not_help_are_named() {
    let workspace = workspace();
    let rows: String = (0..60).map(|row| format!("Oliver {row}th,o{row}@mail.example,4.41123E+11,open\n")).collect();
    let rows = rows.replacen("4.41123E+11", "4E+11", 1);
    workspace.write("in", format!("name,email,account,status\n{rows}"));
    let command = format!("index table in --columns name,email,account,status {TO}");
    let ran = workspace.run(&command);
    assert!(ran.err.contains(r#""account" has 60 cells left out for being rounded"#), "{ran:?}");
    assert!(ran.code == 0 && ran.err.contains(r#""status" is too common"#), "{ran:?}");
    assert_eq!(workspace.run(&format!("{command} --strict")).code, 2);
}

#[test]
fn a_killed_build_leaves_the_old_index_and_nothing_else() {
    let workspace = workspace();
    table(&workspace, CLEAN);
    let (old, folder) = (output(&workspace), workspace.write("in", "").with_file_name(""));
    let files = || fs::read_dir(&folder).unwrap().count();
    let before = files();
    let mut command = hookgate();
    command
        .args(format!("index table --columns name,email {TO}").split(' '))
        .current_dir(&folder)
        .env("TMPDIR", &folder);
    let mut build = command.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the build is under way.
    build.stdin.as_mut().unwrap().write_all(CLEAN.repeat(20_000).as_bytes()).unwrap();
    build.kill().unwrap();
    build.wait().unwrap();
    assert!(output(&workspace) == old && files() == before);
}

fn docx(body: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", SimpleFileOptions::default()).unwrap();
    write!(zip, r#"<w:document xmlns:w="w"><w:body><w:p>{body}</w:p></w:body></w:document>"#).unwrap();
    zip.finish().unwrap().into_inner()
}

fn pdf(pages: &[&str]) -> String {
    let pages: Vec<_> = pages.iter().map(|text| format!("({text}) Tj")).collect();
    pdf_in_font("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", &pages, &[])
}

/// As a browser prints: in pieces that end inside words, and with one width for a range of glyphs.
fn printed_pdf(text: &str) -> String {
    let font = "<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/Identity-H/DescendantFonts[6 0 R]/ToUnicode 7 0 R>>";
    let glyphs =
        "<</Type/Font/Subtype/CIDFontType2/BaseFont/A/CIDSystemInfo<<>>/FontDescriptor<<>>/W[0[500]32 126 500]/DW 0>>";
    let map = "1 beginbfrange\n<0020> <007E> <0020>\nendbfrange\n";
    let map = format!("<</Length {}>>\nstream\n{map}\nendstream", map.len());
    let piece =
        |piece: &[u8]| format!("<{}> Tj 18 0 Td ", piece.iter().map(|c| format!("{c:04X}")).collect::<String>());
    pdf_in_font(font, &[text.as_bytes().chunks(4).map(piece).collect()], &[glyphs, &map])
}

fn pdf_in_font(font: &str, pages: &[String], more: &[&str]) -> String {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!(
            "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>>>",
            pages.len()
        ),
        font.into(),
    ];
    for text in pages {
        let content = format!("BT /F 9 Tf 20 700 Td {text} ET");
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    objects.extend(more.iter().map(ToString::to_string));
    let (mut file, mut table, size) = ("%PDF-1.4\n".to_owned(), String::new(), objects.len() + 1);
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
}

#[test]
fn text_pdf_and_docx_are_indexed() {
    let runs = MINUTES
        .replace('&', "&amp;")
        .replace("northern ", "nor</w:t><w:delText>x</w:delText><w:t>th&#101;rn</w:t><w:tab/><w:t>");
    for (name, bytes) in [
        ("board/a.md", format!("# {MINUTES}").into_bytes()),
        ("board/2026/a.PDF", pdf(&[MINUTES]).into_bytes()),
        ("board/printed.pdf", printed_pdf(MINUTES).into_bytes()),
        ("board/a.docx", docx(&format!("<w:r><w:t>{runs}</w:t></w:r>"))),
    ] {
        let workspace = workspace();
        workspace.write(name, bytes);
        let ran = workspace.run(&format!("index documents board/ {TO}"));
        assert!(ran.out.contains("Indexed 1 document with 16 words") && ran.err.is_empty(), "{ran:?}");
        assert_eq!(found(&workspace, Wanted::Passages { min_words: 16 }, MINUTES), [name]);
    }
}

#[test]
fn files_without_text_are_named_and_templates_are_subtracted() {
    let workspace = workspace();
    let notice = "This paper is confidential and is meant only for the members of the board and their advisers";
    workspace.write("templates/notice.txt", notice);
    workspace.write("board/minutes.pdf", pdf(&[notice, "", MINUTES]));
    workspace.write("board/scan.pdf", pdf(&[""]));
    workspace.write("board/cut.pdf", &pdf(&[MINUTES])[..200]);
    workspace.write("board/logo.png", b"\x89PNG\0");
    workspace.write("board/blank.docx", docx(""));
    workspace.write("board/copy.txt", notice);
    workspace.write("board/old.doc", format!("{{\\rtf1 {notice}}}"));
    workspace.write("board/big.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:ab12\nsize 12345\n");
    let ran = workspace.run(&format!("index documents board --exclude templates {TO}"));
    for expected in [
        "minutes.pdf: no text on page 2",
        "scan.pdf: left out, because the PDF has no text",
        "cut.pdf: left out, because the PDF cannot be read",
        "logo.png: left out, because it is not UTF-8 text",
        "blank.docx: left out, because it has fewer than 10 words",
        "old.doc: left out, because it is RTF",
        "big.pdf: left out, because it is a Git LFS pointer",
        "copy.txt: all of it is excluded",
    ] {
        assert!(ran.err.contains(expected), "{expected}: {ran:?}");
    }
    assert!(ran.code == 0 && ran.out.contains("Left out 7 files"), "{ran:?}");
    assert_eq!(found(&workspace, Wanted::Passages { min_words: 16 }, MINUTES), ["board/minutes.pdf"]);
    assert!(found(&workspace, Wanted::Passages { min_words: 16 }, notice).is_empty());
}

#[test]
fn scan_names_the_row_or_document_and_refuses_an_index_that_it_cannot_use() {
    let workspace = workspace();
    let url = format!("file://{}", workspace.write("minutes.md", MINUTES).with_file_name("out.hgx").display());
    let scan = |key: &str, content: &str| {
        let head = "---\napiVersion: hookgate.dev/v1alpha1\nmetadata: {name: ours}\nkind:";
        let rules = [
            format!(
                "apiVersion: v1\nkind: Secret\nmetadata: {{name: ours}}\nstringData: {{key: {}}}\n",
                key.repeat(32)
            ),
            format!("{head} SecretRef\nspec: {{type: Token, secret: {{name: ours, key: key}}}}\n"),
            format!("{head} DataIndex\nspec: {{url: '{url}', keyRef: ours}}\n"),
            rule("leaks", &format!("match: {{content: [{content}]}}")),
        ];
        workspace.write("rules.yaml", rules.concat());
        workspace.run("scan --rules rules.yaml prompt")
    };
    let refuses = |ran: Ran, why: &str| assert!(ran.code == 2 && ran.err.contains(why), "{ran:?}");
    workspace.write("prompt", format!("Hello\nIs 5500 3100 Oliver Ashford's?\n{MINUTES}"));
    let (records, passages) = ("{records: {from: ours}}", "{passages: {from: ours, minWords: 16}}");
    refuses(scan("k", records), "there is no object");

    table(&workspace, CLEAN);
    assert_eq!(scan("k", records).out, "prompt:2:4: record row 2 of ours (leaks)\n");
    let report = workspace.json("scan --rules rules.yaml prompt");
    assert!(report["findings"][0]["row"] == 2 && !report.to_string().contains("55"), "{report}");
    let frame = hookgate_caller::frames::prompt("Is 5500 3100 Oliver Ashford's?");
    workspace.write("frames.jsonl", frame.to_string());
    assert_eq!(workspace.json("replay frames.jsonl --rules rules.yaml")["current"]["denied"], 1);
    refuses(scan("x", records), "used: it was built with another key\n");
    refuses(scan("k", passages), "holds a table");

    workspace.run(&format!("index documents minutes.md {TO}"));
    let ran = scan("k", passages);
    assert!(ran.code == 1 && ran.out.ends_with(": passage from minutes.md in ours (leaks)\n"), "{ran:?}");
}

#[test]
fn check_runs_tests_with_rows_groups_and_history_and_fetches_nothing() {
    let workspace = workspace();
    let conditions = "content: [{records: {from: ours}}], groups: {notIn: [Sales]}, after: [{outsideContent: true}]";
    let case = |rest: &str| format!("{{text: Oliver Ashford 55003100, rows: [[Oliver Ashford, '55003100']], {rest}}}");
    let history = "history: [{toolCall: {name: WebFetch, input: {url: 'https://example.net'}}, result: Hello}]";
    let tests = [
        case(&format!("{history}, groups: [Legal], expect: Deny")),
        case(&format!("{history}, groups: [Sales], expect: Allow")),
        case("groups: [Legal], expect: Allow"),
    ];
    workspace.write("rules.yaml", rule("leaks", &format!("match: {{{conditions}}}, tests: [{}]", tests.join(", "))));
    let ran = workspace.run("check rules.yaml");
    assert!(ran.code == 0 && ran.out.contains("3 tests passed"), "{ran:?}");
}
