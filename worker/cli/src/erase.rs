//! `hookgate erase`.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Write,
    path::PathBuf,
};

use anyhow::{Context, ensure};
use hookgate_audit::{
    Pseudonyms,
    archive::{self, Object, Reader},
};
use hookgate_database::{Address, Database, Traces};
use hookgate_protocol::{Block, Envelope, Prefix, Transcript, read_frame};

use crate::{
    command::{Exit, block_on},
    database::DatabaseArgs,
    kept_key,
    terminal::{self, counted},
};

/// Remove a person from the database, and list the archive's objects that hold their frames
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hookgate erase --email ana@example.com --archive s3://audit/frames
  hookgate erase --email ana@example.com --yes

Without --yes it only shows what it would do. The archive is never changed.

Exit codes: 0 done, 1 some objects of the archive could not be read, 2 error.")]
pub(crate) struct Args {
    /// The person's address
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    email: String,
    /// Erase the person. It cannot be undone
    #[arg(long)]
    yes: bool,
    /// An archive's URL or folder to search
    #[arg(long, value_name = "URL")]
    archive: Option<String>,
    /// An option of the bucket, as in audit.archive.options; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = crate::input::option, requires = "archive")]
    option: Vec<(String, String)>,
    /// A file with the fingerprint key of an endpoint that stores pseudonyms; may be repeated [default: for SQLite, the
    /// one that serve keeps]
    #[arg(long, value_name = "FILE")]
    fingerprint_key_file: Vec<PathBuf>,
    #[command(flatten)]
    database: DatabaseArgs,
}

fn address(text: &str) -> Result<String, &'static str> {
    let address = text.trim().to_lowercase();
    let parts: Vec<_> = address.split('@').collect();
    let is_odd = |sign: char| sign.is_whitespace() || sign.is_control() || "*,;<>\"\\".contains(sign);
    let is_one = parts.len() == 2 && !parts.contains(&"") && !address.contains(is_odd) && address.len() <= 320;
    if is_one { Ok(address) } else { Err("write one whole address, such as ana@example.com") }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let address = args.database.address()?;
    let mut keys =
        args.fingerprint_key_file.iter().map(|path| kept_key::read_file(path)).collect::<Result<Vec<_>, _>>()?;
    if keys.is_empty() && matches!(address, Address::Sqlite(_)) {
        keys.extend(kept_key::read()?);
    }
    block_on(async {
        let database = Database::open(&address).context("the database")?;
        let has_pseudonyms = database.has_pseudonyms().await.context("the database")?;
        ensure!(!has_pseudonyms || !keys.is_empty(), "the database holds pseudonyms; pass --fingerprint-key-file");
        let mut names: BTreeSet<_> = keys.iter().map(|key| Pseudonyms::new(key).of(&args.email)).collect();
        names.insert(args.email.clone());
        names.extend(database.actor_ids(&names).await.context("the database")?);

        // First, because erasing also removes the actor ids by which some frames are found.
        let exit = match &args.archive {
            Some(url) => search(&Reader::open(url, &BTreeMap::from_iter(args.option.clone()))?, &names).await?,
            None => Exit::Fine,
        };
        let traces = if args.yes { database.erase(&names).await } else { database.traces(&names).await };
        describe(args, traces.context("the database")?, has_pseudonyms)?;
        Ok(exit)
    })
}

fn describe(args: &Args, traces: Traces, has_pseudonyms: bool) -> std::io::Result<()> {
    let (mut out, email) = (terminal::stdout(), terminal::plain(&args.email));
    if traces == Traces::default() {
        writeln!(out, "The database holds nothing about {email}.")?;
    } else {
        writeln!(out, "{} {email}:", if args.yes { "Erased" } else { "This would erase" })?;
        writeln!(
            out,
            "  {}, and {} in the hourly sums",
            counted(traces.records, "record"),
            counted(traces.summaries, "row")
        )?;
        writeln!(out, "  {}", counted(traces.releases, "release"))?;
        writeln!(out, "  {} in stored policies and other people's rows", counted(traces.mentions, "mention"))?;
        if !args.yes {
            writeln!(out, "Nothing has changed. Add --yes to erase.")?;
        }
    }
    out.flush()?;
    if has_pseudonyms && traces.records == 0 {
        terminal::note("The database holds pseudonyms, which only the fingerprint key that made them can find.");
    }
    let archive = if args.archive.is_none() { "an archive (see --archive), " } else { "" };
    terminal::note(format_args!(
        "This does not reach {archive}sinks, logs, backups, or resources that name the person."
    ));
    Ok(())
}

/// Prints each object that holds the person's frames.
async fn search(archive: &Reader, names: &BTreeSet<String>) -> anyhow::Result<Exit> {
    let objects = archive.list(None, None).await?;
    let (mut out, mut found, mut exit) = (terminal::stdout(), 0, Exit::Fine);
    for object in &objects {
        let name = terminal::plain(object.name());
        match count_frames(archive, object, names).await {
            Ok((0, _)) => {}
            Ok((theirs, all)) => {
                found += 1;
                writeln!(out, "{name}  {theirs} of {}", counted(all, "frame"))?;
            }
            Err(error) => {
                exit = Exit::Findings;
                terminal::note(format_args!("{name} could not be searched: {error}"));
            }
        }
    }
    writeln!(out, "The person's frames are in {found} of the archive's {}.", counted(objects.len() as u64, "object"))?;
    out.flush()?;
    Ok(exit)
}

/// How many frames are the person's, and how many there are.
async fn count_frames(
    archive: &Reader,
    object: &Object,
    names: &BTreeSet<String>,
) -> Result<(u64, u64), archive::Error> {
    let (mut theirs, mut all) = (0, 0);
    for frame in archive.fetch(object).await? {
        let mut envelope = Envelope::default();
        // A frame that breaks off is still theirs if it has named them.
        let _ = read_frame(&frame?.body, &mut envelope, &mut Unread);
        let person = hookgate_audit::record::person(envelope.email.as_deref(), envelope.actor_id.as_deref());
        theirs += u64::from(person.is_some_and(|person| names.contains(&*person)));
        all += 1;
    }
    Ok((theirs, all))
}

struct Unread;

impl Transcript for Unread {
    fn begin(&mut self, _: &Envelope, _: &[u8]) -> Option<Prefix> {
        None
    }

    fn block(&mut self, _: &Block<'_>) {}

    fn end(&mut self, _: Prefix, _: &[u8]) {}
}
