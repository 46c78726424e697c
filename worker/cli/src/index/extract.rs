//! The text of a document: plain text, PDF or DOCX.

use std::{
    io::{self, BufReader, Cursor, Read},
    panic,
};

use anyhow::{Context, anyhow, bail, ensure};
use pdf_extract::{Document, Object};
use quick_xml::{Reader, escape::resolve_predefined_entity, events::Event};
use zip::{ZipArchive, result::ZipError};

use crate::input;

/// Of a file, and of each part of a DOCX file once it is unpacked.
pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_TEXT_BYTES: usize = 16 << 20;
/// Of all the ranges in the fonts of a PDF.
const MAX_WIDTHS: usize = 2 << 20;
const DOCX_BODY: &str = "word/document.xml";
const UNKNOWN: &str = "it is not UTF-8 text, PDF or DOCX";

#[derive(Default)]
pub(super) struct Extracted {
    pub(super) text: String,
    /// Those of a PDF that have no text, from 1.
    pub(super) blank_pages: Vec<usize>,
}

/// The error says why there is no text.
pub(super) fn text(bytes: &[u8]) -> anyhow::Result<Extracted> {
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is over {} MiB", MAX_FILE_BYTES >> 20);
    // These are text, but not the document's.
    ensure!(!bytes.starts_with(b"version https://git-lfs."), "it is a Git LFS pointer; run `git lfs pull`");
    ensure!(!bytes.starts_with(b"{\\rtf"), "it is RTF; save it as DOCX");
    let extracted = if bytes.trim_ascii_start().starts_with(b"%PDF-") {
        pdf(bytes)?
    } else if bytes.starts_with(b"PK\x03\x04") {
        Extracted { text: docx(bytes)?, ..Extracted::default() }
    } else {
        let text = io::read_to_string(input::decoded(bytes)).ok().filter(|text| !text.contains('\0'));
        Extracted { text: text.context(UNKNOWN)?, ..Extracted::default() }
    };
    ensure!(extracted.text.len() <= MAX_TEXT_BYTES, "it has over {} MiB of text; split it", MAX_TEXT_BYTES >> 20);
    Ok(extracted)
}

fn pdf(bytes: &[u8]) -> anyhow::Result<Extracted> {
    // The library panics on some fonts and on damage, which must cost only this file.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let pages = panic::catch_unwind(|| pdf_pages(bytes));
    panic::set_hook(hook);
    let pages = pages.map_err(|_| anyhow!("the PDF cannot be read; print it to a new PDF, or save it as text"))??;
    let blank_pages: Vec<_> =
        (1..).zip(&pages).filter(|(_, text)| text.trim().is_empty()).map(|(page, _)| page).collect();
    ensure!(blank_pages.len() < pages.len(), "the PDF has no text; a scan needs OCR first");
    Ok(Extracted { text: pages.join("\n"), blank_pages })
}

/// The library's own function for this stops without a word at the first page that fails.
fn pdf_pages(bytes: &[u8]) -> anyhow::Result<Vec<String>> {
    let mut document = Document::load_mem(bytes).context("the PDF cannot be read")?;
    if document.is_encrypted() && document.decrypt("").is_err() {
        bail!("the PDF needs a password");
    }
    expand_widths(&mut document)?;
    let page = |number| {
        let mut text = String::new();
        let read = pdf_extract::output_doc_page(&document, &mut pdf_extract::PlainTextOutput::new(&mut text), number);
        read.map(|()| text).with_context(|| format!("page {number} cannot be read"))
    };
    document.get_pages().into_keys().map(page).collect()
}

/// The library ignores a font's widths that are given for a range of glyphs, and then sees gaps inside words.
fn expand_widths(document: &mut Document) -> anyhow::Result<()> {
    let fonts = document.objects.iter().filter_map(|(&id, object)| {
        let font = object.as_dict().ok().filter(|font| font.has(b"CIDSystemInfo"))?;
        Some((id, font.get_deref(b"W", document).ok()?.as_array().ok()?.clone()))
    });
    let (fonts, mut total): (Vec<_>, usize) = (fonts.collect(), 0);
    for (id, widths) in fonts {
        let (mut rest, mut lists) = (&widths[..], Vec::new());
        while let [first, second, after @ ..] = rest {
            let list;
            (list, rest) = match (first, second, after) {
                (&Object::Integer(first), &Object::Integer(last), [width, after @ ..]) => {
                    let count = (first.max(0)..=last.min(0xFFFF)).count();
                    total += count;
                    ensure!(total <= MAX_WIDTHS, "the PDF has too many fonts; split it");
                    (Object::Array(vec![Object::Real(width.as_float().unwrap_or(0.0)); count]), after)
                }
                _ => (second.clone(), after),
            };
            lists.extend([first.clone(), list]);
        }
        document.get_dictionary_mut(id)?.set("W", Object::Array(lists));
    }
    Ok(())
}

fn docx(bytes: &[u8]) -> anyhow::Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context("it is a damaged archive")?;
    let mut text = String::new();
    for name in [DOCX_BODY, "word/footnotes.xml", "word/endnotes.xml", "word/comments.xml"] {
        match archive.by_name(name) {
            Err(ZipError::FileNotFound) => ensure!(name != DOCX_BODY, UNKNOWN),
            part => {
                let mut part = part?.take(MAX_FILE_BYTES);
                let read = paragraphs(&mut part, &mut text);
                ensure!(part.limit() > 0, "it unpacks to over {} MiB", MAX_FILE_BYTES >> 20);
                read.context("the DOCX cannot be read")?;
            }
        }
    }
    Ok(text)
}

/// Word splits text into runs anywhere, even inside a word. Deleted text and field codes are not in `t` elements.
fn paragraphs(xml: impl Read, text: &mut String) -> anyhow::Result<()> {
    let (mut reader, mut buffer, mut in_text) = (Reader::from_reader(BufReader::new(xml)), Vec::new(), false);
    while text.len() <= MAX_TEXT_BYTES {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => match element.local_name().as_ref() {
                "p" => text.push('\n'),
                "tab" | "br" | "cr" | "noBreakHyphen" => text.push(' '),
                name => in_text = name == "t",
            },
            Event::End(_) => in_text = false,
            Event::Text(run) if in_text => text.push_str(&run.xml10_content()),
            Event::GeneralRef(reference) if in_text => match reference.resolve_char_ref()? {
                Some(c) => text.push(c),
                None => text.push_str(resolve_predefined_entity(&reference.xml10_content()).unwrap_or(" ")),
            },
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(())
}
