//! Stores a part that is too large for one Secret in several.

use prost::Message;

use crate::{Part, Shard};

/// The most shards that one part takes.
pub const MAX_SHARDS: usize = 8;
/// Leaves room in the 1 MiB that a Secret holds.
pub(crate) const SHARD_BYTES: usize = 896 << 10;

impl Part {
    /// The bytes for each of several Secrets.
    pub fn to_shards(&self) -> Vec<Vec<u8>> {
        let pieces = self.payload.chunks(SHARD_BYTES);
        let count = pieces.len() as u32;
        let shard = |(index, piece)| {
            let part = Self { payload: self.payload.slice_ref(piece), ..self.clone() };
            Shard { part: Some(part), index, count }.encode_to_vec()
        };
        (0..).zip(pieces).map(shard).collect()
    }

    /// The latest revision that is whole and intact. Secrets are written one by one, so the shards may be of several.
    pub fn from_shards(stored: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Option<Self> {
        let shards = Vec::from_iter(stored.into_iter().filter_map(|bytes| Shard::decode(bytes.as_ref()).ok()));
        let whole = shards.iter().filter(|shard| shard.index == 0).filter_map(|first| join(first, &shards));
        whole.filter(|part| part.is_intact() || part.is_of_later_format()).max_by_key(Self::sequence)
    }
}

fn join(first: &Shard, shards: &[Shard]) -> Option<Part> {
    let head = first.part.as_ref()?;
    let mut payload = Vec::new();
    for index in 0..first.count {
        let mut pieces = shards.iter().filter(|shard| shard.index == index).filter_map(|shard| shard.part.as_ref());
        payload.extend_from_slice(&pieces.find(|piece| piece.version == head.version)?.payload);
    }
    Some(Part { payload: payload.into(), ..head.clone() })
}
