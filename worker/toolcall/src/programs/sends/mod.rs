//! Whom programs send data to, and which of them read outside content.
//!
//! Web clients, ssh and git have readers of their own, which note this as they go.

mod forges;
mod mail;
mod storage;

use super::args::{Args, only_pretends};
use super::run::Run;
use crate::shell::Shell;
use crate::{Recipient, host, listed};

pub(super) use mail::addressees;

pub(super) fn note(shell: &mut Shell, run: Run<'_>) {
    if only_pretends(run.args) {
        return;
    }
    let verb = run.args.first().map_or("", String::as_str);
    match run.name {
        "gh" | "glab" => forges::note(shell, run),
        "mail" | "mailx" | "s-nail" | "sendmail" | "ssmtp" | "msmtp" | "mutt" | "neomutt" | "swaks" | "sendemail"
        | "himalaya" | "send-mailmessage" => mail::note(shell, run),
        "aws" if run.mentions("send-email send-raw-email") => mail::note(shell, run),
        "aws" | "gsutil" | "gcloud" | "az" | "azcopy" | "rclone" | "s3cmd" | "s5cmd" | "mc" | "wrangler" => {
            storage::note(shell, run);
        }
        "lynx" | "w3m" | "links" | "elinks" | "aria2c" => {
            let has_body = run.mentions("-post_data -post");
            run.args
                .iter()
                .filter_map(|word| host::url_in(word))
                .for_each(|url| shell.request(run.step, url, has_body));
        }
        "jira" | "acli" | "linear" | "notmuch" | "fetchmail" => shell.read_outside_content(),
        "npm" | "pnpm" | "yarn" if listed("view info", verb) => shell.read_outside_content(),
        "npm" | "pnpm" | "yarn" | "bun" | "cargo" | "twine" | "uv" | "poetry" | "gem" | "helm"
            if listed("publish upload push", verb) =>
        {
            let urls = run.args.iter().filter_map(|word| host::url_in(word)).collect::<Vec<_>>();
            // Without a URL, a file of settings says where packages go.
            if urls.is_empty() {
                shell.send(run.step, Recipient::Unknown);
            }
            urls.into_iter().for_each(|url| shell.send_to(run.step, url));
        }
        "openssl" if verb == "s_client" && !run.input.trim().is_empty() => {
            let server = run.args.iter().skip_while(|word| *word != "-connect").nth(1);
            shell.send_to(run.step, server.map_or("", String::as_str));
        }
        "grpcurl" | "websocat" | "wscat" => {
            let args = Args::parse(run.args, "-d -H -x");
            let has_body = args.has("-d -x") || !run.input.is_empty();
            if let Some(server) = args.operands.iter().find(|word| word.contains(':')).filter(|_| has_body) {
                shell.send_to(run.step, server);
            }
        }
        // These hand data, or a way in, to whoever is given the link.
        "pastebinit" | "wgetpaste" | "gist" | "ngrok" => shell.send(run.step, Recipient::Unknown),
        "wormhole" | "croc" | "ffsend" | "cloudflared" if listed("send upload tunnel", verb) => {
            shell.send(run.step, Recipient::Unknown);
        }
        _ => {}
    }
}
