//! Whom git sends commits to.

use crate::programs::args::Args;
use crate::programs::run::Run;
use crate::programs::sends;
use crate::shell::Shell;
use crate::{Recipient, host, listed};

/// Remotes that are taken to be the project's own, unless the call itself points them elsewhere.
const USUAL_REMOTES: &str = "origin upstream";

/// Kept among the shell's variables, under a name that no variable can have.
pub(super) fn remember(shell: &mut Shell, name: &str, url: &str) {
    shell.set(&format!("remote.{name}"), url);
}

/// Takes a setting, such as `remote.origin.url`, that changes where pushes go.
pub(super) fn configure(shell: &mut Shell, run: Run<'_>, key: &str, value: &str) {
    let Some((section, (name, setting))) =
        key.split_once('.').and_then(|(first, rest)| Some((first, rest.rsplit_once('.')?)))
    else {
        return;
    };
    if listed("remote", section) && listed("url pushurl", setting) {
        point(shell, run, name, value);
    } else if listed("url", section) && listed("insteadof pushinsteadof", setting) {
        send(shell, run, name);
    }
}

/// A later call that pushes does not show the URL, so giving one to a remote counts as the send.
fn point(shell: &mut Shell, run: Run<'_>, name: &str, url: &str) {
    remember(shell, name, url);
    send(shell, run, url);
}

fn send(shell: &mut Shell, run: Run<'_>, url: &str) {
    if url.contains("://") || url.starts_with('$') || host::remote_in(url).is_some() {
        shell.send_to(run.step, url);
    }
}

pub(super) fn note(shell: &mut Shell, run: Run<'_>, args: &Args<'_>) {
    match (run.name, &args.operands[..]) {
        ("remote", ["add" | "set-url", ..]) if !args.has("--delete") => {
            // A branch may follow the URL, as the value of an option.
            if let [.., name, url] = Args::parse(run.args, "-t -m --track --master").operands[..] {
                point(shell, run, name, url);
            }
        }
        ("config", [.., key, value]) => configure(shell, run, key, value),
        ("push" | "send-pack", operands) if !args.has("-n --dry-run") => {
            let remote = operands.first().copied().or(args.value("--repo")).unwrap_or("origin");
            match shell.setting(&format!("remote.{remote}")) {
                Some(url) => send(shell, run, &url),
                None if listed(USUAL_REMOTES, remote) => {}
                None if remote.contains(['/', ':', '$']) || remote.starts_with('.') => send(shell, run, remote),
                None => shell.send(run.step, Recipient::bucket("git", remote)),
            }
        }
        ("clone", [url, ..]) if url.contains([':', '$']) => shell.download(url),
        ("send-email", _) if !args.has("--dry-run") => shell.send_to_all(run.step, sends::addressees(run.args)),
        _ => {}
    }
}
