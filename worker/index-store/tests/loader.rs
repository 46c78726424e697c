//! A loader that follows a file.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{fs, io::Cursor, path::Path, time::Duration};

use hookgate_index::{Key, TableBuilder};
use hookgate_index_store::{Address, Loader, Source, State};
use tokio::sync::mpsc;
use url::Url;

fn index(key: &str, rows: u64) -> Vec<u8> {
    let key = Key::new(&key.repeat(16)).unwrap();
    let (mut builder, mut bytes) = (TableBuilder::new(&key, &["id"], Cursor::new(Vec::new())).unwrap(), Vec::new());
    (0..rows).for_each(|row| builder.add(&[format!("7{row:07}")]).unwrap());
    builder.finish(0, &mut bytes).unwrap();
    bytes
}

fn loader(url: &str, folder: &Path) -> Loader {
    let address = Address { url: url.into(), ..Address::default() };
    Loader::new(Source { address, key: "a".repeat(16), max_size: 2000 }, folder.join("copies"))
}

#[tokio::test]
async fn the_last_good_index_outlives_every_kind_of_bad_object() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("not yet/our index.hgx");
    let (sender, mut states) = mpsc::unbounded_channel();
    let report = move |state: &State| {
        let _ =
            sender.send((state.index.as_ref().map(|it| it.summary().rows), state.error.as_ref().map(|it| it.reason())));
    };
    tokio::spawn(
        loader(Url::from_file_path(&path).unwrap().as_str(), folder.path()).follow(Duration::from_millis(5), report),
    );
    assert_eq!(states.recv().await, Some((None, Some("NotFound"))));
    fs::create_dir(path.parent().unwrap()).unwrap();

    let good = index("a", 1);
    for (bytes, expected) in [
        (good.clone(), (1, None)),
        (index("b", 2), (1, Some("WrongKey"))),
        (good[..100].to_vec(), (1, Some("Truncated"))),
        ([&good[..8], &[9], &good[9..]].concat(), (1, Some("NewerFormat"))),
        ([&good[..60], &[9], &good[60..]].concat(), (1, Some("Damaged"))),
        (index("a", 1000), (1, Some("TooLarge"))),
        (index("a", 3), (3, None)),
    ] {
        // In place, which would pull the bytes from under an index that mapped the file itself.
        fs::write(&path, bytes).unwrap();
        let reached = async { while states.recv().await.unwrap() != (Some(expected.0), expected.1) {} };
        tokio::time::timeout(Duration::from_secs(60), reached).await.unwrap_or_else(|_| panic!("never {expected:?}"));
    }
    assert_eq!(fs::read_dir(folder.path().join("copies")).unwrap().count(), 0);
}

#[tokio::test]
async fn an_unchanged_object_is_not_loaded_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("index.hgx");
    fs::write(&path, index("a", 1)).unwrap();
    let mut loader = loader(Url::from_file_path(&path).unwrap().as_str(), folder.path());
    assert!(loader.refresh().await.unwrap().is_some());
    assert!(loader.refresh().await.unwrap().is_none());
}

#[tokio::test]
async fn a_url_must_name_an_object_in_a_known_store() {
    let folder = tempfile::tempdir().unwrap();
    for url in ["s3://bucket", "s3://bucket/folder/", "ftp://localhost/index.hgx", "index.hgx"] {
        assert_eq!(loader(url, folder.path()).refresh().await.unwrap_err().reason(), "InvalidSettings", "{url}");
    }
}
