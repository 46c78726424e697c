//! Packing a part and opening it.

use std::{
    fmt,
    io::{self, Read},
};

use hookgate_bundle::{GroupsPart, KeysPart, RulesPart};
use prost::Message;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Kind, MAX_SHARDS, Part, Version, shards::SHARD_BYTES};

const FORMAT: u32 = 1;
const COMPRESSION_LEVEL: i32 = 3;
/// The most JSON in one part.
const MAX_JSON_BYTES: usize = 32 << 20;

/// What a part holds.
pub trait Content: Serialize + DeserializeOwned {
    /// Which part of the bundle it is.
    const KIND: Kind;
    /// Its key in the bundle Secret, and so its file in the mount. Absent until the first such part exists.
    const FILE: &str;
    /// Its share, compressed, of the 1 MiB that a Secret holds. The shares are fixed so that rules never crowd out a key.
    const MAX_BYTES: usize;
}

impl Content for KeysPart {
    const KIND: Kind = Kind::Keys;
    const FILE: &str = "keys";
    const MAX_BYTES: usize = 128 << 10;
}

impl Content for RulesPart {
    const KIND: Kind = Kind::Rules;
    const FILE: &str = "rules";
    const MAX_BYTES: usize = 768 << 10;
}

/// It is stored in shards, whose files' names start with its [`Content::FILE`].
impl Content for GroupsPart {
    const KIND: Kind = Kind::Groups;
    const FILE: &str = "groups";
    const MAX_BYTES: usize = MAX_SHARDS * SHARD_BYTES;
}

/// Why a part cannot be written or read. It never repeats a value.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PartError {
    /// It is over a limit.
    #[error("the bundle's {file} would take more than {limit} KiB")]
    TooLarge {
        /// Which part.
        file: &'static str,
        /// The limit that it is over.
        limit: usize,
    },
    /// A newer operator wrote it.
    #[error("the part has format {0}, and this version reads only format {FORMAT}")]
    UnknownFormat(u32),
    /// It is not the kind of part that was asked for, or its bytes are broken.
    #[error("the part is damaged")]
    Damaged,
    /// It has a field or a value that this version does not know.
    #[error("this version does not understand {0} in the part; run the operator's image")]
    NotUnderstood(String),
}

impl Part {
    /// Packs `content`.
    pub fn pack<C: Content>(version: Version, content: &C) -> Result<Self, PartError> {
        let json = serde_json::to_vec(content).map_err(|_| PartError::Damaged)?;
        within::<C>(json.len(), MAX_JSON_BYTES)?;
        let payload = compress(&json).map_err(|_| PartError::Damaged)?;
        within::<C>(payload.len(), C::MAX_BYTES)?;
        // The part is kept for long, and the compressor's buffer is as large as its input, so drop the unused room.
        let payload = payload.into_boxed_slice().into();
        Ok(Self { format: FORMAT, kind: C::KIND.into(), version: Some(version), payload })
    }

    /// Whether it is whole, and in a format that this version reads. Far cheaper than opening it.
    pub fn is_intact(&self) -> bool {
        self.unpack::<KeysPart>().is_ok() || self.unpack::<RulesPart>().is_ok() || self.unpack::<GroupsPart>().is_ok()
    }

    /// Whether a newer operator wrote it, in a format that this version does not read.
    pub fn is_of_later_format(&self) -> bool {
        self.format > FORMAT
    }

    fn unpack<C: Content>(&self) -> Result<Vec<u8>, PartError> {
        if self.format != FORMAT {
            return Err(PartError::UnknownFormat(self.format));
        }
        if self.kind() != C::KIND || self.version.is_none() {
            return Err(PartError::Damaged);
        }
        within::<C>(self.payload.len(), C::MAX_BYTES)?;
        let mut json = Vec::new();
        zstd::Decoder::with_buffer(&self.payload[..])
            .and_then(|decoder| decoder.take(MAX_JSON_BYTES as u64 + 1).read_to_end(&mut json))
            .map_err(|_| PartError::Damaged)?;
        within::<C>(json.len(), MAX_JSON_BYTES)?;
        Ok(json)
    }

    /// Reads the content, strictly.
    pub fn open<C: Content>(&self) -> Result<C, PartError> {
        let json = self.unpack::<C>()?;
        // serde's own message would quote the value, which may be a key.
        serde_json::from_slice(&json).map_err(|_| {
            match serde_path_to_error::deserialize::<_, C>(&mut serde_json::Deserializer::from_slice(&json)) {
                Err(error) if error.inner().is_data() => PartError::NotUnderstood(error.path().to_string()),
                _ => PartError::Damaged,
            }
        })
    }

    /// The bytes that the bundle Secret holds.
    pub fn to_stored(&self) -> Vec<u8> {
        self.encode_to_vec()
    }

    /// Reads what the bundle Secret, or its mount, holds.
    pub fn from_stored(bytes: &[u8]) -> Result<Self, PartError> {
        Self::decode(bytes).map_err(|_| PartError::Damaged)
    }

    /// The sequence number of its version.
    pub fn sequence(&self) -> u64 {
        self.version.as_ref().map_or(0, |version| version.sequence)
    }

    /// Whether it should replace `running`. An older part can still arrive, from the mount or from a former leader.
    pub fn supersedes(&self, running: &Self) -> bool {
        let same_endpoint = |(new, old): (&Version, &Version)| new.endpoint_uid == old.endpoint_uid;
        !self.version.as_ref().zip(running.version.as_ref()).is_some_and(same_endpoint)
            || self.sequence() > running.sequence()
    }
}

/// Leaves out the payload, which holds keys.
impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("kind", &self.kind()).field("version", &self.version).finish_non_exhaustive()
    }
}

fn compress(json: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    compressor.compress(json)
}

fn within<C: Content>(bytes: usize, limit: usize) -> Result<(), PartError> {
    if bytes > limit { Err(PartError::TooLarge { file: C::FILE, limit: limit >> 10 }) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(endpoint_uid: &str, sequence: u64) -> Version {
        Version { endpoint_uid: endpoint_uid.to_owned(), sequence }
    }

    fn rules_of(json: &[u8]) -> Part {
        let payload = zstd::bulk::compress(json, 1).unwrap().into();
        Part { payload, ..Part::pack(version("a", 1), &RulesPart::default()).unwrap() }
    }

    #[test]
    fn a_stored_part_reads_back_as_its_own_kind_only() {
        let stored = Part::pack(version("a", 7), &KeysPart::default()).unwrap().to_stored();
        let part = Part::from_stored(&stored).unwrap();
        assert_eq!((part.sequence(), part.open()), (7, Ok(KeysPart::default())));
        assert_eq!(part.open::<RulesPart>(), Err(PartError::Damaged));
        for length in 0..stored.len() {
            assert!(Part::from_stored(&stored[..length]).and_then(|part| part.open::<KeysPart>()).is_err());
        }
    }

    #[test]
    fn a_changed_byte_never_yields_other_content() {
        let part = Part::pack(version("a", 7), &KeysPart::default()).unwrap();
        assert!(part.is_intact());
        for index in 0..part.payload.len() {
            let mut payload = part.payload.to_vec();
            payload[index] ^= 1;
            let changed = Part { payload: payload.into(), ..part.clone() };
            assert!(!changed.is_intact() || changed.open() == Ok(KeysPart::default()), "byte {index}");
        }
    }

    #[test]
    fn what_a_newer_operator_wrote_is_refused_by_place_and_never_quoted() {
        let unknown_field = rules_of(br#"{"digest":"","rules":[],"secrets":{},"extra":1}"#);
        assert_eq!(unknown_field.open::<RulesPart>(), Err(PartError::NotUnderstood("extra".into())));
        let wrong_type = rules_of(br#"{"digest":"","rules":"hunter2","secrets":{}}"#);
        assert_eq!(wrong_type.open::<RulesPart>(), Err(PartError::NotUnderstood("rules".into())));
        assert_eq!(Part { format: 2, ..wrong_type }.open::<RulesPart>(), Err(PartError::UnknownFormat(2)));
    }

    #[test]
    fn sizes_are_bounded_in_both_directions() {
        let bomb = rules_of(&vec![b' '; MAX_JSON_BYTES + 1]);
        assert!(matches!(bomb.open::<RulesPart>(), Err(PartError::TooLarge { .. })));

        let mut random = fastrand::Rng::with_seed(1);
        let digest = std::iter::repeat_with(|| random.alphanumeric()).take(1 << 21).collect();
        let packed = Part::pack(version("a", 1), &RulesPart { digest, ..RulesPart::default() });
        assert_eq!(packed, Err(PartError::TooLarge { file: "rules", limit: 768 }));
    }

    #[test]
    fn only_a_later_sequence_or_another_endpoint_supersedes() {
        let part = |uid, sequence| Part::pack(version(uid, sequence), &KeysPart::default()).unwrap();
        assert!(part("a", 6).supersedes(&part("a", 5)));
        assert!(!part("a", 5).supersedes(&part("a", 5)));
        assert!(!part("a", 4).supersedes(&part("a", 5)));
        assert!(part("b", 1).supersedes(&part("a", 5)));
    }
}
