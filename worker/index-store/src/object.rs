//! One object in a bucket or a folder.

use std::{fs::File, io::SeekFrom, sync::Arc, time::Duration};

use futures::StreamExt;
use hookgate_audit::archive::Address;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig, buffered::BufWriter, path::Path};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

use crate::error::LoadError;

/// How long a store may send nothing.
const PATIENCE: Duration = Duration::from_secs(20);
const PART: u64 = 16 << 20;

/// Where an index is stored.
pub struct Object {
    address: Address,
    store: Arc<dyn ObjectStore>,
    name: Path,
}

impl Object {
    /// Checks the address. It sends no request.
    pub fn open(address: &Address) -> Result<Self, LoadError> {
        let parts = address.url.rsplit_once('/').filter(|(folder, name)| folder.contains("://") && !name.is_empty());
        let named = parts.and_then(|(folder, name)| Some((folder, Path::from_url_path(name).ok()?)));
        let (folder, name) = named
            .ok_or_else(|| LoadError::Settings("the url must name an object, as in s3://bucket/name.hgx".into()))?;
        let mut address = Address { url: format!("{folder}/"), ..address.clone() };
        // The limit is on a whole download, and `PATIENCE` notices one that stalls.
        if !address.options.keys().any(|name| name.eq_ignore_ascii_case("timeout")) {
            address.options.insert("timeout".into(), "30m".into());
        }
        let invalid = |error: hookgate_audit::archive::Error| LoadError::Settings(error.to_string());
        if address.folder().map_err(invalid)?.is_some_and(|folder| !folder.exists()) {
            return Err(LoadError::NotFound);
        }
        let store = address.open(RetryConfig { max_retries: 3, ..RetryConfig::default() }).map_err(invalid)?;
        Ok(Self { address, store, name })
    }

    /// Replaces the object with a file. Readers see the old object until the new one is whole.
    pub async fn upload(&self, file: File, mut progress: impl FnMut(u64)) -> Result<(), LoadError> {
        let mut file = tokio::fs::File::from_std(file);
        file.seek(SeekFrom::Start(0)).await?;
        let mut writer = BufWriter::new(self.store.clone(), self.name.clone()).with_max_concurrency(4);
        loop {
            let mut part = Vec::new();
            let len = (&mut file).take(PART).read_to_end(&mut part).await?;
            if len == 0 {
                return writer.shutdown().await.map_err(|error| match error.downcast() {
                    Ok(error) => self.refused(&error),
                    Err(error) => LoadError::Store(self.address.describe(&error)),
                });
            }
            if let Err(error) = writer.put(part.into()).await {
                // The first failure is the one to tell.
                let _ = writer.abort().await;
                return Err(self.refused(&error));
            }
            progress(len as u64);
        }
    }

    pub(crate) async fn head(&self) -> Result<ObjectMeta, LoadError> {
        self.patiently(self.store.head(&self.name)).await
    }

    /// Copies the object into a file, and says which version it was.
    pub(crate) async fn download(&self, max_size: u64, file: File) -> Result<(ObjectMeta, File), LoadError> {
        let answer = self.patiently(self.store.get(&self.name)).await?;
        let meta = answer.meta.clone();
        let (mut chunks, mut size) = (answer.into_stream(), 0);
        let mut file = tokio::io::BufWriter::with_capacity(1 << 20, tokio::fs::File::from_std(file));
        while let Some(chunk) = self.patiently(async { chunks.next().await.transpose() }).await? {
            size += chunk.len() as u64;
            if size.max(meta.size) > max_size {
                return Err(LoadError::TooLarge { size: size.max(meta.size), max_size });
            }
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        Ok((meta, file.into_inner().into_std().await))
    }

    async fn patiently<T>(&self, request: impl Future<Output = object_store::Result<T>>) -> Result<T, LoadError> {
        match tokio::time::timeout(PATIENCE, request).await {
            Ok(Ok(answer)) => Ok(answer),
            Ok(Err(object_store::Error::NotFound { .. })) => Err(LoadError::NotFound),
            Ok(Err(error)) => Err(self.refused(&error)),
            Err(_) => Err(LoadError::Store(format!("the store sent nothing for {} s", PATIENCE.as_secs()))),
        }
    }

    fn refused(&self, error: &object_store::Error) -> LoadError {
        LoadError::Store(self.address.describe(error))
    }
}
