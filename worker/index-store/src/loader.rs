//! Keeps an index up to date.

use std::{fs::File, path::PathBuf, sync::Arc, time::Duration};

use hookgate_audit::archive::Address;
use hookgate_bundle::IndexSettings;
use hookgate_index::{Index, Key};
use memmap2::Mmap;
use object_store::ObjectMeta;

use crate::{error::LoadError, object::Object};

/// The longest wait after a failure.
const RETRY: Duration = Duration::from_secs(10);

/// Where an index is, and how to read it.
#[derive(Clone, PartialEq)]
pub struct Source {
    /// Of the object itself.
    pub address: Address,
    /// What it was built with.
    pub key: String,
    /// In bytes.
    pub max_size: u64,
}

impl From<&IndexSettings> for Source {
    fn from(settings: &IndexSettings) -> Self {
        let options = settings.options.iter().map(|(name, value)| (name.clone(), value.0.clone())).collect();
        // The settings do not say which options came from Secrets.
        let secrets = settings.options.values().map(|value| value.0.clone()).collect();
        let address = Address { url: settings.url.clone(), options, secrets, ca_bundle: settings.ca_bundle.clone() };
        Self { address, key: settings.key.0.clone(), max_size: settings.max_size }
    }
}

/// How things stand after an attempt.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// The last good index.
    pub index: Option<Arc<Index>>,
    /// Why the attempt failed, if it did.
    pub error: Option<LoadError>,
}

/// Fetches one index whenever its object changes.
pub struct Loader {
    source: Source,
    folder: PathBuf,
    object: Option<Object>,
    /// The version that was last loaded.
    loaded: Option<ObjectMeta>,
    /// A version that is not worth another download, and why.
    refused: Option<(ObjectMeta, LoadError)>,
}

impl Loader {
    /// Copies go into `folder`. They have no name, so each is gone with its last use, even after a crash.
    pub fn new(source: Source, folder: PathBuf) -> Self {
        Self { source, folder, object: None, loaded: None, refused: None }
    }

    /// The index, unless the object is the one that was last loaded.
    pub async fn refresh(&mut self) -> Result<Option<Arc<Index>>, LoadError> {
        let key = Key::new(&self.source.key).map_err(|error| LoadError::Settings(error.to_string()))?;
        let object = match &mut self.object {
            Some(object) => object,
            none => none.insert(Object::open(&self.source.address)?),
        };
        if self.loaded.is_some() || self.refused.is_some() {
            let current = object.head().await?;
            if self.loaded.as_ref() == Some(&current) {
                return Ok(None);
            }
            if let Some((_, error)) = self.refused.as_ref().filter(|(version, _)| *version == current) {
                return Err(error.clone());
            }
        }
        std::fs::create_dir_all(&self.folder)?;
        let (version, file) = object.download(self.source.max_size, tempfile::tempfile_in(&self.folder)?).await?;
        let checked = tokio::task::spawn_blocking(move || open(&file, &key)).await.map_err(std::io::Error::from)?;
        match &checked {
            Ok(_) => (self.loaded, self.refused) = (Some(version), None),
            Err(error @ LoadError::Unusable(_)) => self.refused = Some((version, error.clone())),
            Err(_) => {}
        }
        checked.map(|index| Some(Arc::new(index)))
    }

    /// Refreshes now and then at every interval, for ever, and reports after each attempt.
    pub async fn follow(mut self, every: Duration, mut report: impl FnMut(&State) + Send) {
        let mut state = State::default();
        loop {
            state = match self.refresh().await {
                Ok(new) => State { index: new.or(state.index), error: None },
                Err(error) => State { error: Some(error), ..state },
            };
            report(&state);
            tokio::time::sleep(if state.error.is_some() { every.min(RETRY) } else { every }).await;
        }
    }
}

#[expect(unsafe_code)]
fn open(file: &File, key: &Key) -> Result<Index, LoadError> {
    // SAFETY: The file has no name and is never written again, so the mapped bytes cannot change.
    let bytes = unsafe { Mmap::map(file) }?;
    Ok(Index::open(bytes, key)?)
}
