//! The key of an index, and what is derived from it.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

/// The fewest characters of a key.
const MIN_KEY_LEN: usize = 16;

/// A key that could be guessed, along with everything that it protects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an index's key needs at least {MIN_KEY_LEN} characters; make one with `openssl rand -hex 32`")]
pub struct ShortKey;

/// What an index is built and searched with.
#[derive(Clone)]
pub struct Key {
    /// Stored in the index, to tell a wrong key from damage.
    pub(crate) id: [u8; 32],
    mac: [u8; 32],
    sip: (u64, u64),
}

impl Key {
    /// Space around the secret does not count.
    pub fn new(secret: &str) -> Result<Self, ShortKey> {
        let secret = secret.trim();
        if secret.chars().count() < MIN_KEY_LEN { Err(ShortKey) } else { Ok(Self::derive(secret)) }
    }

    pub(crate) fn derive(secret: &str) -> Self {
        let derive = |context| blake3::derive_key(context, secret.as_bytes());
        let sip = derive("hookgate.dev index hash v1");
        Self {
            id: derive("hookgate.dev index key id v1"),
            mac: derive("hookgate.dev index mac v1"),
            sip: SipHasher13::new_with_key(&std::array::from_fn(|at| sip[at])).keys(),
        }
    }

    pub(crate) fn mac(&self) -> blake3::Hasher {
        blake3::Hasher::new_keyed(&self.mac)
    }

    #[inline]
    fn hasher(&self) -> SipHasher13 {
        SipHasher13::new_with_keys(self.sip.0, self.sip.1)
    }

    /// Everything that an index stores of a value is taken from this.
    #[inline]
    pub(crate) fn hash(&self, plain: u64) -> Keyed {
        let mut sip = self.hasher();
        sip.write_u64(plain);
        Keyed(sip.finish())
    }

    /// What a slot holds if it has this value. It differs from slot to slot, so that nobody can count equal cells. It is
    /// never zero, and its lowest bit is free.
    pub(crate) fn check(&self, value: Keyed, slot: u32) -> u32 {
        let mut sip = self.hasher();
        sip.write_u64(value.0);
        sip.write_u64(slot.into());
        (sip.finish() as u32 & !1).max(2)
    }
}

/// A keyed hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Keyed(pub(crate) u64);

impl Keyed {
    /// What the filter holds for a word of a longer cell. It has other bits in the same block, so that one read of memory
    /// tells whether a word is a cell and whether it is part of one.
    pub(crate) fn as_part(self) -> Self {
        // This changes each of the three fields of six bits that `Geometry::bits` reads, and nothing above them.
        Self(self.0 ^ 0b101010_100101_010111)
    }
}
