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

#[cfg(test)]
mod tests {
    use hookgate_bundle::{Group, GroupsPart};

    use super::*;
    use crate::Version;

    fn large_part(sequence: u64) -> Part {
        let mut random = fastrand::Rng::with_seed(sequence);
        let id = std::iter::repeat_with(|| random.alphanumeric()).take(2 * SHARD_BYTES).collect();
        let groups = GroupsPart { groups: [("All".to_owned(), Group { id, members: [].into() })].into() };
        Part::pack(Version { endpoint_uid: "a".to_owned(), sequence }, &groups).unwrap()
    }

    #[test]
    fn the_latest_whole_revision_wins() {
        let (old, new) = (large_part(1), large_part(2));
        let [first, second] = new.to_shards().try_into().unwrap();
        assert!(first.len() < 1 << 20);
        let with_old = |shards: &[&Vec<u8>]| Part::from_shards(shards.iter().copied().chain(&old.to_shards()));
        assert_eq!(with_old(&[&second, &b"rubbish".to_vec(), &first]), Some(new));
        assert_eq!(with_old(&[&first]), Some(old.clone()));
        let mut damaged = second.clone();
        damaged[1000] ^= 1;
        assert_eq!(with_old(&[&first, &damaged]), Some(old.clone()));
        assert_eq!(Part::from_shards([second]), None);
    }
}
