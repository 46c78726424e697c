//! Data indexes: keyed hashes of an organization's records and documents.
