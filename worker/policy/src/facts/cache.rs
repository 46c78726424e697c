//! The facts of conversations already judged, found by their bytes.
//!
//! Every frame repeats its whole conversation, so without a cache a conversation of n turns would be scanned n times over.
//! A session id cannot be the key: an edit, a side request and a compaction all keep the id and change the messages.
//!
//! So the key is the bytes. The raw messages are cut into blocks of a fixed size, and hashed in a chain in which each block's
//! hash is the key for the next, so that one hash stands for everything up to there. The chain starts from a random key and
//! from all else that facts depend on. A conversation rarely ends at a block's end, so its facts are stored under the hash
//! of its last whole block as an *ending*, with the length and hash of the rest. A later frame computes its own chain and
//! walks it backwards. The first ending whose rest also agrees is its longest known prefix, found with no parsing, and
//! reading resumes behind it. A frame that differs anywhere simply has other hashes from that point on.

use std::{io, sync::Arc};

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use hookgate_protocol::Prefix;
use quick_cache::Weighter;

use super::summary::Facts;

/// A shorter conversation is cheaper to scan than to remember.
const BLOCK_BYTES: usize = 16 << 10;
/// How many conversations that end in the same block are kept.
const ENDINGS_PER_BLOCK: usize = 4;
const TYPICAL_ENDING_BYTES: u64 = 512;

type Hash = [u8; 32];

/// Remembers what conversations contained, so that each turn costs only its new messages.
///
/// Its keys cover the rules' content conditions, so one cache serves across rule changes.
pub struct Cache {
    key: Hash,
    gmac: LessSafeKey,
    endings: quick_cache::sync::Cache<Hash, Arc<[Ending]>, ByWeight>,
}

#[derive(Clone)]
struct Ending {
    prefix: Prefix,
    tail: Hash,
    facts: Arc<Facts>,
    weight: usize,
}

#[derive(Clone)]
struct ByWeight;

impl Weighter<Hash, Arc<[Ending]>> for ByWeight {
    fn weight(&self, _: &Hash, endings: &Arc<[Ending]>) -> u64 {
        128 + endings.iter().map(|ending| (size_of::<Ending>() + ending.weight) as u64).sum::<u64>()
    }
}

/// For each number of whole blocks, from none, the hash of that much of a frame's messages.
pub(super) struct Chain(Vec<Hash>);

impl Cache {
    /// An empty cache that holds about `max_bytes` at most.
    pub fn new(max_bytes: u64) -> io::Result<Self> {
        let mut keys = [Hash::default(); 2];
        getrandom::fill(keys.as_flattened_mut()).map_err(|error| io::Error::other(error.to_string()))?;
        let [key, gmac] = keys;
        let gmac = LessSafeKey::new(UnboundKey::new(&AES_256_GCM, &gmac).map_err(io::Error::other)?);
        let items = (max_bytes / TYPICAL_ENDING_BYTES) as usize;
        Ok(Self { key, gmac, endings: quick_cache::sync::Cache::with_weighter(items, max_bytes, ByWeight) })
    }

    /// `salt` is everything besides the messages that their facts depend on.
    pub(super) fn chain(&self, salt: [&[u8]; 3], messages: &[u8]) -> Option<Chain> {
        if messages.len() < BLOCK_BYTES {
            return None;
        }
        let mut link = salt.iter().fold(self.key, |link, part| blake3::keyed_hash(&link, part).into());
        let mut links = vec![link];
        for block in messages.chunks_exact(BLOCK_BYTES) {
            link = self.next_link(&link, block)?;
            links.push(link);
        }
        Some(Chain(links))
    }

    /// The bytes are first summed up by GMAC, which is faster than BLAKE3. Two blocks have the same tag with a chance
    /// of about 2^-118, whatever they hold. One nonce serves for all, because no tag ever leaves this function.
    fn next_link(&self, link: &Hash, bytes: &[u8]) -> Option<Hash> {
        let nonce = Nonce::assume_unique_for_key([0; _]);
        let tag = self.gmac.seal_in_place_separate_tag(nonce, Aad::from(bytes), &mut []).ok()?;
        Some(blake3::keyed_hash(link, tag.as_ref()).into())
    }

    fn tail_hash(&self, link: &Hash, messages: &[u8], prefix: Prefix) -> Option<Hash> {
        self.next_link(link, messages.get(prefix.bytes - prefix.bytes % BLOCK_BYTES..prefix.bytes)?)
    }

    pub(super) fn longest_prefix(&self, chain: &Chain, messages: &[u8]) -> Option<(Prefix, Arc<Facts>)> {
        chain.0.iter().skip(1).rev().find_map(|link| {
            let endings = self.endings.get(link)?;
            let is_prefix = |ending: &&Ending| {
                ending.prefix.continues(messages) && self.tail_hash(link, messages, ending.prefix) == Some(ending.tail)
            };
            endings.iter().find(is_prefix).map(|ending| (ending.prefix, ending.facts.clone()))
        })
    }

    pub(super) fn insert(&self, chain: &Chain, messages: &[u8], prefix: Prefix, facts: Facts) {
        let Some(link) = chain.0.get(prefix.bytes / BLOCK_BYTES).filter(|_| prefix.bytes >= BLOCK_BYTES) else {
            return;
        };
        let Some(tail) = self.tail_hash(link, messages, prefix) else { return };
        let newest = Ending { prefix, tail, weight: facts.weight(), facts: Arc::new(facts) };
        let earlier = self.endings.peek(link).unwrap_or_default();
        let others = earlier.iter().filter(|ending| ending.tail != tail).take(ENDINGS_PER_BLOCK - 1).cloned();
        self.endings.insert(*link, [newest].into_iter().chain(others).collect());
    }
}
