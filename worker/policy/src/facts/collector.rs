//! One pass over a frame: hands each block's texts to the scanner, and keeps the facts within their limits.

use std::{sync::Arc, time::Instant};

use hookgate_crds::Place;
use hookgate_protocol::{Block, BlockKind, CallSite, Envelope, Prefix, ReadError, Role, Transcript, read_frame};

use super::{
    cache::{Cache, Chain},
    filter::FindingFilter,
    open_calls::CallFiles,
    query::{Need, Query},
    source::Source,
    summary::{Facts, Hit},
    text::{Bounds, Sightings, TextScanner},
};
use crate::{
    cause::Cause,
    deadline::has_passed,
    fingerprint::Fingerprinter,
    knowledge::Knowledge,
    location::{Attachment, Location},
    rule::Search,
};

/// Past these, the pass fails. They bound the memory of its facts.
const MAX_VALUES: usize = 100_000;
const MAX_ATTACHMENTS: usize = 20_000;
/// Optional entries are given up at this many values, or once this fraction of the time has gone.
const MAX_OPTIONAL_VALUES: usize = 1000;
const OPTIONAL_TIME_DIVISOR: u32 = 16;
/// Of a longer name, the end is kept.
const MAX_NAME_BYTES: usize = 1024;
/// The clock is read once in this many bytes, counting each block as a few.
const BYTES_PER_CLOCK_CHECK: usize = 256 << 10;

/// What a pass works with, besides its query.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) body: &'a [u8],
    pub(crate) search: &'a Search,
    pub(crate) fingerprinter: &'a Fingerprinter<'a>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) cache: Option<&'a Cache>,
    pub(crate) knowledge: Option<&'a Knowledge>,
}

/// What a pass yields.
#[derive(Default)]
pub(crate) struct Collected {
    pub(crate) facts: Facts,
    pub(crate) messages: usize,
    pub(crate) cached_bytes: usize,
    /// Why scanning stopped. Reading went on, since what was found may still decide the verdict.
    pub(crate) failure: Option<Cause>,
}

/// Reads a frame into `envelope` and facts. The query depends on the actor, so it is asked for once that is known.
///
/// Also gives the calls of the last message, or why the frame could not be read to its end.
pub(crate) fn collect<'a>(
    pass: Pass<'a>,
    envelope: &mut Envelope,
    query_for: &dyn Fn(&Envelope) -> &'a Query,
) -> (Collected, Result<Vec<CallSite>, ReadError>) {
    let mut reader = Reader { pass, query_for, collector: None };
    let calls = read_frame(pass.body, envelope, &mut reader);
    (reader.collector.map(Collector::finish).unwrap_or_default(), calls)
}

/// Starts a collector when the messages begin.
struct Reader<'a, 'q> {
    pass: Pass<'a>,
    query_for: &'q dyn Fn(&Envelope) -> &'a Query,
    collector: Option<Collector<'a>>,
}

impl Transcript for Reader<'_, '_> {
    fn begin(&mut self, envelope: &Envelope, messages: &[u8]) -> Option<Prefix> {
        self.collector.insert(Collector::new(self.pass, (self.query_for)(envelope), envelope)).resume(messages)
    }

    fn block(&mut self, block: &Block<'_>) {
        if let Some(collector) = &mut self.collector {
            collector.block(block);
        }
    }

    fn end(&mut self, read: Prefix, messages: &[u8]) {
        if let Some(collector) = &mut self.collector {
            collector.remember(read, messages);
        }
    }
}

struct Collector<'a> {
    pass: Pass<'a>,
    scanner: TextScanner<'a>,
    optional_deadline: Option<Instant>,
    chain: Option<Chain>,
    /// The index of the message being read.
    message: usize,
    unclocked_bytes: usize,
    out: Collected,
}

impl<'a> Collector<'a> {
    fn new(pass: Pass<'a>, query: &'a Query, envelope: &Envelope) -> Self {
        let own_address = envelope.email.as_deref().unwrap_or_default().to_lowercase();
        let optional_deadline = pass.deadline.filter(|_| query.has_optional()).map(|deadline| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / OPTIONAL_TIME_DIVISOR
        });
        Self {
            pass,
            scanner: TextScanner {
                search: pass.search,
                query,
                fingerprinter: pass.fingerprinter,
                knowledge: pass.knowledge,
                own_address,
            },
            optional_deadline,
            chain: None,
            message: 0,
            unclocked_bytes: 0,
            out: Collected::default(),
        }
    }

    /// Starts from the facts of the longest known prefix of `messages`, and gives that prefix.
    fn resume(&mut self, messages: &[u8]) -> Option<Prefix> {
        let prefix = self.pass.cache.and_then(|cache| {
            let TextScanner { query, fingerprinter, own_address, .. } = &self.scanner;
            let indexes = self.pass.knowledge.iter().flat_map(|knowledge| &knowledge.indexes);
            let identity = indexes.filter(|_| !query.indexed.is_empty()).fold(query.identity, |hash, (name, index)| {
                blake3::keyed_hash(hash.as_bytes(), &[name.as_bytes(), &index.digest()].concat())
            });
            let salt = [identity.as_bytes(), fingerprinter.secret.as_bytes(), own_address.as_bytes()];
            self.chain = cache.chain(salt, messages);
            let (prefix, facts) = cache.longest_prefix(self.chain.as_ref()?, messages)?;
            if facts.capacities.is_some_and(|capacities| capacities != self.pass.search.capacities)
                || facts.kept_attachments.is_some_and(|kept| kept != query.keeps_attachments)
            {
                return None;
            }
            (self.out.facts, self.out.cached_bytes) = (Facts::clone(&facts), prefix.bytes);
            Some(prefix)
        });
        self.out.facts.lacks_optional |= has_passed(self.optional_deadline);
        prefix
    }

    fn remember(&mut self, read: Prefix, messages: &[u8]) {
        self.out.messages = read.messages;
        if let (Some(cache), Some(chain), None) = (self.pass.cache, &self.chain, self.out.failure) {
            let mut facts = self.out.facts.clone();
            let search = self.pass.search;
            facts.take_calls_as_history(&search.entries);
            facts.capacities = facts.depend_on_capacities(&search.entries).then_some(search.capacities);
            if facts.open_calls.detach(self.pass.body, || has_passed(self.pass.deadline)) {
                cache.insert(chain, messages, read, facts);
            }
        }
    }

    fn finish(mut self) -> Collected {
        self.out.facts.take_calls_as_pending();
        self.out.facts.lacks_optional |= self.out.failure.is_some();
        self.out
    }

    fn block(&mut self, block: &Block<'_>) {
        self.out.failure = self.out.failure.or_else(|| self.passed_limit(block));
        if self.out.failure.is_some() {
            return;
        }
        // What a frame holds outside its messages comes after them, and leaves the last one the last.
        if block.message != self.message && self.out.messages == 0 {
            self.message = block.message;
            self.out.facts.take_calls_as_history(&self.pass.search.entries);
        }
        self.out.facts.replies.note(block);
        self.note_history(block);
        let place = place_of(block);
        if let BlockKind::Attachment { file_name, media_type, size } = block.kind {
            let has_text = !block.text.trim_start().is_empty();
            self.out.facts.uninspected_attachments += usize::from(!has_text);
            self.out.facts.kept_attachments = Some(self.scanner.query.keeps_attachments);
            if self.scanner.query.keeps_attachments {
                let (location, media_type) = (locate(block, Place::Attachment, file_name), media_type.map(shortened));
                let size = size.unwrap_or(block.text.len() as u64);
                self.out.facts.attachments.push(Arc::new(Attachment { location, media_type, size, has_text }));
            }
            self.text(block, file_name.unwrap_or_default(), place, None);
        }
        let call = self.out.facts.open_calls.pair(block);
        self.text(block, block.text, place, call.as_ref());
        self.text(block, block.unknown, Place::Other, None);
    }

    fn note_history(&mut self, block: &Block<'_>) {
        let facts = &mut self.out.facts;
        if let Some((interest, need)) = &self.scanner.query.history
            && (*need == Need::Required || !facts.lacks_optional)
            && facts.history.note(block, self.pass.body, interest)
        {
            self.unclocked_bytes = BYTES_PER_CLOCK_CHECK;
        }
    }

    fn passed_limit(&mut self, next: &Block<'_>) -> Option<Cause> {
        let facts = &mut self.out.facts;
        facts.lacks_optional |= facts.optional_values > MAX_OPTIONAL_VALUES;
        if facts.required_values > MAX_VALUES || facts.attachments.len() > MAX_ATTACHMENTS {
            return Some(Cause::Overload);
        }
        self.unclocked_bytes += 256 + next.text.len() + next.unknown.len();
        if self.unclocked_bytes < BYTES_PER_CLOCK_CHECK {
            return None;
        }
        self.unclocked_bytes = 0;
        facts.lacks_optional |= has_passed(self.optional_deadline);
        has_passed(self.pass.deadline).then_some(Cause::Deadline)
    }

    /// Takes in one of a block's texts. `call` is the call that the block is, or answers.
    fn text(&mut self, block: &Block<'_>, text: &str, place: Place, call: Option<&CallFiles>) {
        if text.is_empty() || self.pass.search.entries.is_empty() {
            return;
        }
        let Pass { body, deadline, fingerprinter, .. } = self.pass;
        let find_files = || call.map(|call| call.get(body)).unwrap_or_default();
        let attachment = match block.kind {
            BlockKind::Attachment { file_name, .. } => file_name,
            _ => None,
        };
        let source = Source::new(place, attachment, &find_files);
        let mut filter = FindingFilter::new(text, deadline, fingerprinter, &source);
        let seen = self.scan(text, place, &mut filter);
        if seen.was_cut_short || filter.was_cut_short {
            self.out.failure = Some(Cause::Deadline);
        } else if seen.required >= MAX_VALUES {
            self.out.failure = Some(Cause::Overload);
        }
        if !seen.is_empty() {
            let file = attachment.or_else(|| source.files().first().map(String::as_str));
            self.keep(block, text, locate(block, place, file), seen);
        }
        if call.is_some() && source.has_found_files() {
            // A short command can take long to analyze.
            self.unclocked_bytes = BYTES_PER_CLOCK_CHECK;
        }
    }

    /// Scans for the optional entries too, until they have used up their room or their time.
    fn scan(&mut self, text: &str, place: Place, filter: &mut FindingFilter<'_>) -> Sightings {
        let (query, facts) = (self.scanner.query, &mut self.out.facts);
        let required = Bounds {
            matchers: &query.required,
            deadline: self.pass.deadline,
            required_room: MAX_VALUES,
            optional_room: 0,
        };
        if let Some(matchers) = query.with_optional.as_ref().filter(|_| !facts.lacks_optional) {
            let both =
                Bounds { matchers, deadline: self.optional_deadline, optional_room: MAX_OPTIONAL_VALUES, ..required };
            let seen = self.scanner.scan(text, place, filter, &both);
            facts.lacks_optional = seen.was_cut_short || seen.optional >= MAX_OPTIONAL_VALUES;
            if !seen.was_cut_short {
                return seen;
            }
        }
        self.scanner.scan(text, place, filter, &required)
    }

    fn keep(&mut self, block: &Block<'_>, text: &str, location: Location, mut seen: Sightings) {
        let (query, facts, location) = (self.scanner.query, &mut self.out.facts, Arc::new(location));
        let has_gutter = matches!(block.kind, BlockKind::ToolResult { name: Some("Read" | "view"), .. });
        for (id, values) in seen.take_ignored().with_lines(text, has_gutter) {
            facts.add_ignored(id, &location, values);
        }
        for (id, values) in seen.with_lines(text, has_gutter) {
            if self.pass.search.entries[id].names.as_ref().is_some_and(|names| !names.may_heed(&location)) {
                continue;
            }
            let hit = Hit { location: location.clone(), values, is_optional: !query.requires(id) };
            match block.kind {
                BlockKind::ToolUse { .. } => facts.add_in_call(id, hit),
                BlockKind::Attachment { .. } if query.keeps_attachments => facts.add_excusable(id, hit),
                _ => facts.add_firm(id, &self.pass.search.entries[id], hit),
            }
        }
    }
}

fn place_of(block: &Block<'_>) -> Place {
    match (&block.kind, block.role) {
        (BlockKind::Unknown, _) | (_, Role::Other) => Place::Other,
        (BlockKind::Text, Role::User) => Place::UserText,
        (BlockKind::Text, Role::Assistant) => Place::AssistantText,
        (BlockKind::ToolUse { .. }, _) => Place::ToolUse,
        (BlockKind::ToolResult { .. }, _) => Place::ToolResult,
        (BlockKind::Attachment { .. }, _) => Place::Attachment,
    }
}

fn locate(block: &Block<'_>, place: Place, file: Option<&str>) -> Location {
    let tool = match block.kind {
        BlockKind::ToolUse { name, .. } | BlockKind::ToolResult { name, .. } => name.map(shortened),
        _ => None,
    };
    Location { message: block.message, block: block.index, place, tool, file: file.map(shortened), line: None }
}

fn shortened(name: &str) -> String {
    name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..].to_owned()
}
