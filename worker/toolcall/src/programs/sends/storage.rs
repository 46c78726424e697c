//! Programs that copy to cloud storage.

use crate::flow::BUCKET_SCHEMES;
use crate::programs::args::Args;
use crate::programs::run::Run;
use crate::shell::Shell;
use crate::{Recipient, host, listed};

const COPYING: &str = "cp mv sync rsync copy copyto move moveto bisync put mirror";
/// These take what they send from their input, or from an option.
const STREAMING: &str = "rcat pipe";
const VALUED: &str = "--bucket --account-name --blob-url --endpoint-url --s3-endpoint --profile --region --project \
    --exclude --include --acl --content-type --storage-class --config --transfers --phone-number --topic-arn --queue-url";

pub(super) fn note(shell: &mut Shell, run: Run<'_>) {
    let args = Args::parse(run.args, VALUED);
    let does = |verbs: &str| args.operands.iter().take(4).any(|word| listed(verbs, word));
    let named = |scheme, option| Recipient::bucket(scheme, args.value(option).unwrap_or_default());
    let recipient = match run.name {
        "aws" if does("put-object upload-part copy-object put-bucket-policy put-object-acl") => named("s3", "--bucket"),
        "aws" if does("sns sqs") && does("publish send-message") => {
            args.value("--phone-number").and_then(Recipient::phone).unwrap_or(Recipient::Unknown)
        }
        "az" if does("storage") && does("upload upload-batch sync") => {
            args.value("--blob-url").and_then(Recipient::at).unwrap_or_else(|| named("az", "--account-name"))
        }
        "wrangler" if does("r2") && does("put") => Recipient::bucket("r2", args.operand(3)),
        "az" | "wrangler" => return,
        _ if run.name == "rclone" && args.has("-n") => return,
        _ => match copied_to(shell, run, &args) {
            Some(recipient) => recipient,
            None => return,
        },
    };
    // The name of a bucket means nothing on another server.
    let server = args.value("--endpoint-url --s3-endpoint").map(str::to_owned);
    match server.or_else(|| shell.setting("AWS_ENDPOINT_URL").map(|url| url.to_string())) {
        Some(server) => shell.send_to(run.step, &server),
        None => shell.send(run.step, recipient),
    }
}

/// Where a copy goes, unless that is on this machine.
fn copied_to(shell: &mut Shell, run: Run<'_>, args: &Args<'_>) -> Option<Recipient> {
    let verb = args.operands.iter().position(|word| listed(COPYING, word) || listed(STREAMING, word))?;
    let places = &args.operands[verb + 1..];
    let first_destination = usize::from(!listed(STREAMING, args.operands[verb]));
    if places
        .first()
        .is_some_and(|source| first_destination == 1 && matches!(place(run.name, source), Some(Recipient::Known(_))))
    {
        shell.read_outside_content();
    }
    // An option that is not known here may have left its value among the last operands.
    let last_option = run.args.iter().rposition(|word| word.starts_with("--") && !word.contains('='));
    let candidates = places.get(first_destination..)?;
    let may_end_in_values =
        last_option.is_some_and(|at| run.args[..at].iter().any(|word| Some(&word.as_str()) == candidates.first()));
    let mut candidates = candidates.iter().rev().take(if may_end_in_values { usize::MAX } else { 1 });
    candidates.find_map(|word| place(run.name, word))
}

/// The storage that an operand names, if it is not a local path.
fn place(program: &str, word: &str) -> Option<Recipient> {
    match word.split_once("://") {
        Some((scheme, _)) if listed(BUCKET_SCHEMES, scheme) || listed("http https", scheme) => Recipient::at(word),
        // rclone can be told a whole server in place of a remote's name.
        _ if word.starts_with(['$', ':']) => Some(Recipient::Unknown),
        _ if program == "rclone" => {
            let remote = word.split_once(':').filter(|(name, _)| name.contains(',')).map(|_| Recipient::Unknown);
            remote.or_else(|| Some(Recipient::bucket("rclone", host::remote_in(word)?)))
        }
        _ if program == "mc" && word.contains('/') && !word.starts_with(['/', '.', '~']) => {
            Some(Recipient::bucket("mc", word))
        }
        _ => None,
    }
}
