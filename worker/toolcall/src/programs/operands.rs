//! Paths and hosts in the arguments of a program that is not known.

use super::run::Run;
use crate::effects::READ_WRITE;
use crate::shell::Shell;
use crate::{Access, host, listed};

/// Options whose value is prose, a pattern or a name, and never a file that is opened.
const TEXT_OPTIONS: &str = "-m --message --title --body --description --notes --comment --grep --exclude --exclude-dir \
    --ignore --ignore-pattern --filter --format --pretty --query --jq --search --name --label --author";
/// Programs whose every operand is a file.
const FILE_PROGRAMS: &str = "touch rmdir stat file du tree open code vi vim nvim nano emacs cmp comm paste split \
    hexdump md5sum sha1sum sha256sum shasum unzip gunzip bzip2 xz zstd trash";

/// Programs that change no file that they are given.
const READERS: &str = "stat file du tree cmp comm paste hexdump md5sum sha1sum sha256sum shasum open pytest shellcheck \
    kubectl helm gh glab mail mailx mutt";

pub(super) fn unknown(shell: &mut Shell, run: Run<'_>) {
    let accesses = match run.name {
        "touch" => &[Access::Write],
        "rmdir" | "trash" => &[Access::Delete],
        name if listed(READERS, name) => &[Access::Read],
        _ => READ_WRITE,
    };
    accessed(shell, run, accesses);
}

/// Like `unknown`, where it is known what the program does with its paths.
pub(super) fn accessed(shell: &mut Shell, run: Run<'_>, accesses: &[Access]) {
    let only_files = listed(FILE_PROGRAMS, run.name);
    let mut previous = "";
    for word in run.args {
        let (option, value) = match word.split_once('=') {
            Some((name, value)) if !name.contains([' ', '/']) => (name, value),
            _ => (previous, word.as_str()),
        };
        previous = if word.contains('=') { "" } else { word };
        if value.starts_with('-') || option.starts_with('-') && listed(TEXT_OPTIONS, option) {
            continue;
        }
        let is_scp_address = value.contains('@') && !value.starts_with('@');
        if matches!(option, "--host" | "--hostname" | "--server" | "-connect") {
            shell.host(run.step, value);
        } else if let Some(address) = host::remote_in(value).filter(|_| is_scp_address && !value.contains("://")) {
            shell.host(run.step, address);
        } else if run.name == "openssl" && matches!(option, "-out" | "-keyout") {
            shell.overwrite(run.step, value);
        } else if matches!(run.name, "zip" | "7z" | "7za" | "ditto") && option != "-x" {
            shell.access_tree(
                run.step,
                value,
                if value.ends_with(".zip") || value.ends_with(".7z") { accesses } else { &[Access::Read] },
            );
        } else if option == "--from-file" {
            shell.path(run.step, value.rsplit('=').next().unwrap_or(value));
        } else if (only_files || option.starts_with("--") && option.ends_with("file")) && !value.contains("://") {
            shell.access(run.step, value, accesses);
        } else {
            shell.mention(run.step, value.strip_prefix('@').unwrap_or(value), accesses);
            host::url_in(value).into_iter().for_each(|url| shell.visit(run.step, url));
        }
    }
}
