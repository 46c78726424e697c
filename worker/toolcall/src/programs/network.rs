//! Programs that talk to other machines.

use std::collections::HashSet;

use super::args::Args;
use super::run::Run;
use crate::flow::payload;
use crate::shell::{DOWNLOADED, LOCAL_DATA, Shell};
use crate::syntax::Dialect;
use crate::target::Reach;
use crate::{Recipient, Risk, api, host, listed};

const CURL_DATA: &str = "-d -F -H --data --data-binary --data-raw --data-ascii --data-urlencode --json --form --header";
const CURL_FILES: &str =
    "-o -K -D -c -E --output --config --dump-header --cookie-jar --cacert --cert --key --netrc-file";
const CURL_OTHERS: &str = "-T -X -x -u -A -b -e -m -w -r -C -y -Y -z -U -P -Q -t --upload-file --url --request --proxy --user \
    --user-agent --cookie --referer --max-time --write-out --range --connect-timeout --retry --retry-delay --proto \
    --resolve --connect-to --unix-socket --max-redirs --limit-rate --output-dir --noproxy --retry-max-time \
    --form-string --url-query --mail-rcpt --mail-from --oauth2-bearer";
/// Options whose value is sent, but may be only a setting.
const HEADERS: &str = "-H -A -b -e -u -U --header --user-agent --cookie --referer --user --password --oauth2-bearer";
const WGET_DATA: &str = "--post-data --body-data --header";
const WGET_FILES: &str = "-O -o -P -i --output-document --directory-prefix --input-file";
const WGET_OTHERS: &str =
    "-t -T -U -e -w -l -A -R -a -D -Q -B -I -X --post-file --body-file --method --tries --timeout --user --password";

/// curl, wget and HTTPie.
pub(super) fn web(shell: &mut Shell, run: Run<'_>) -> String {
    let (data, files, others) = match run.name {
        "curl" => (CURL_DATA, CURL_FILES, CURL_OTHERS),
        "wget" => (WGET_DATA, WGET_FILES, WGET_OTHERS),
        _ => ("", "-o --output", "-a --auth"),
    };
    let args = Args::parse(run.args, &[data, files, others].join(" "));
    let mut urls: Vec<&str> = args.operands.iter().copied().chain(args.values("--url")).collect();
    // These programs have hundreds of options. What follows one that is not listed here may be its value.
    if !data.is_empty() && urls.iter().any(|url| is_plainly_url(url)) {
        let after_options = run.args.windows(2).filter(|pair| pair[0].starts_with("--") && !pair[0].contains('='));
        let values: HashSet<&str> = after_options.map(|pair| pair[1].as_str()).collect();
        urls.retain(|url| is_plainly_url(url) || !values.contains(url));
    }
    let mut method = args.value("-X --request --method").unwrap_or_default();
    let mut sent: Vec<&str> = args.values(data).collect();
    if data.is_empty() {
        if urls.first().is_some_and(|first| listed("get post put patch delete head", first)) {
            method = urls.remove(0);
        }
        sent = urls.split_off(urls.len().min(1));
        sent.push(run.input);
    }
    let uploaded = args.values(if run.name == "curl" { "-T --upload-file" } else { "--post-file --body-file" });
    let attached: Vec<&str> = sent.iter().filter_map(|field| attached_file(field)).chain(uploaded).collect();
    let sends_file = attached.iter().any(|file| *file != "-" || run.input.contains('$'));
    let mut body: Vec<String> =
        attached.iter().map(|file| if *file == "-" { run.input.to_owned() } else { shell.read(file) }).collect();
    body.extend(args.values("-d --data --data-binary --data-raw --json --post-data --body-data").map(str::to_owned));
    let has_body = !attached.is_empty()
        || args.options.iter().any(|option| option.is(data) && !option.is(HEADERS))
        || args.has("--form-string --url-query")
        || data.is_empty() && sent.iter().any(|item| !item.is_empty())
        || args.values(HEADERS).any(payload::in_text);
    note_requests(shell, run, &args, &urls, has_body);
    attached.into_iter().for_each(|file| shell.path(run.step, file));
    for option in args.options.iter().filter(|option| option.is(files)) {
        let file = option.value.unwrap_or_default();
        if option.is("-K -i --config --input-file") {
            shell.path(run.step, file);
        } else if option.is("-E --cacert --cert --key --netrc-file") {
            shell.access(run.step, file, &[]);
        } else {
            shell.write(run.step, file);
        }
    }
    let saved_as = args.values(if run.name == "wget" { "-O --output-document" } else { "-o --output" });
    saved_as.for_each(|file| shell.overwrite(run.step, file));
    // A token in a header is how one signs in.
    let is_local = |text: &&str| text.contains(LOCAL_DATA);
    let leaks =
        sends_file || sent.into_iter().filter(is_local).count() > args.values("-H --header").filter(is_local).count();
    for url in urls.iter().copied().chain(args.values("-x --proxy")) {
        let is_remote = shell.host(run.step, url);
        shell.flag_if(is_remote && (leaks || url.contains(LOCAL_DATA)), run.step, Risk::Upload);
        if let Some(risk) = api::destroyed_by(method, url, "") {
            shell.flag(run.step, risk);
        }
    }
    let url = urls.first().unwrap_or(&"");
    if let Some(risk) = body.iter().find_map(|body| api::destroyed_by(method, url, body)) {
        shell.flag(run.step, risk);
    }
    DOWNLOADED.to_owned()
}

fn note_requests(shell: &mut Shell, run: Run<'_>, args: &Args<'_>, urls: &[&str], has_body: bool) {
    let is_curl = run.name == "curl";
    // After `--next`, the socket no longer applies.
    if args.has("--help --version") || args.has("--unix-socket") && !args.has("--next -:") {
        return;
    }
    urls.iter().for_each(|url| shell.request(run.step, url, has_body));
    args.values("--mail-rcpt").for_each(|address| shell.send(run.step, Recipient::mailbox(address)));
    // A file of options may hold any URL and any body.
    if is_curl && args.has("-K --config") || urls.is_empty() && (has_body || args.has("-i --input-file")) {
        shell.request(run.step, crate::shell::UNKNOWN, has_body || is_curl);
    }
    if is_curl && (has_body || urls.iter().any(|url| payload::in_url(url))) {
        args.values("-x --proxy").filter(|proxy| !proxy.is_empty()).for_each(|proxy| shell.send_to(run.step, proxy));
        // `name:port:address`, which sends the request for that name elsewhere.
        let detours = args.values("--resolve --connect-to").filter_map(|detour| detour.splitn(3, ':').nth(2));
        detours.for_each(|address| shell.send_to(run.step, address));
    }
}

fn is_plainly_url(word: &str) -> bool {
    word.contains(['.', '$']) || word.contains("://") || word.starts_with("localhost")
}

/// The file in `@file`, `name=@file`, `name=<file` or `name@file`, but not the domain in `to=a@example.com`.
fn attached_file(field: &str) -> Option<&str> {
    let (name, file) = field.split_once(['@', '<'])?;
    let is_name =
        name.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-[]".contains(&byte));
    let is_markup = !name.ends_with('=') && field[name.len()..].starts_with('<');
    (is_name && !is_markup).then(|| file.split(';').next().unwrap_or(file))
}

/// scp, rsync and sftp.
pub(super) fn copy(shell: &mut Shell, run: Run<'_>) -> String {
    let valued = if run.name == "rsync" { "-e -f --rsh --exclude --include --filter" } else { "-i -F -P -o -J -l -b" };
    let args = Args::parse(run.args, valued);
    args.values("-i -F").for_each(|file| shell.access(run.step, file, &[]));
    args.values("-b").for_each(|file| shell.path(run.step, file));
    let Some((destination, sources)) = args.operands.split_last() else { return String::new() };
    let mut sends = false;
    for source in sources {
        if host::remote_in(source).is_some() {
            shell.host(run.step, source);
            shell.download(source);
        } else {
            if args.has("--exclude --include --filter") {
                shell.path(run.step, source)
            } else {
                shell.tree(run.step, source)
            }
            sends = true;
        }
    }
    let acts = run.name != "rsync" || !args.has("-n --dry-run --list-only --help");
    let remote = host::remote_in(destination);
    if remote.is_some() || run.name == "sftp" {
        let is_remote = shell.host(run.step, destination);
        shell.flag_if(is_remote && sends && acts, run.step, Risk::Upload);
    }
    let puts = run.name == "sftp" && (args.has("-b") || run.input.contains('$') || puts_files(run.input));
    // rsync often copies within one machine, as into `$BUILD/assets`.
    let may_be_remote = destination.starts_with("${") && (run.name == "scp" || !destination.contains('/'));
    let is_elsewhere = remote.is_some() || may_be_remote;
    if acts && (puts || is_elsewhere && !sources.is_empty()) {
        shell.send_to(run.step, destination);
        note_detours(shell, run, &args);
    }
    let folder = remote.map_or(*destination, |host| &destination[host.len() + 1..]);
    if acts && run.args.iter().any(|word| word.starts_with("--del") && word != "--delay-updates") {
        shell.remove(run.step, if folder.is_empty() { "~" } else { folder }, Reach::Tree);
    } else if remote.is_none() && run.name != "sftp" {
        shell.write(run.step, folder);
        if acts && !args.has("--ignore-existing --backup") {
            shell.overwrite_with(run.step, folder, sources);
        }
    }
    String::new()
}

/// Whether the commands for an FTP client upload anything.
fn puts_files(commands: &str) -> bool {
    commands.split([' ', '\n', ';']).any(|word| listed("put mput reput -R --reverse", word))
}

/// `-o HostName=…` sends the data to another machine than the one named.
fn note_detours(shell: &mut Shell, run: Run<'_>, options: &Args<'_>) {
    for (name, value) in options.values("-o").filter_map(|setting| setting.split_once(['=', ' '])) {
        if listed("hostname", name) {
            shell.send_to(run.step, value);
        } else if listed("proxycommand", name) {
            shell.send(run.step, Recipient::Unknown);
        }
    }
}

pub(super) fn ssh(shell: &mut Shell, run: Run<'_>) -> String {
    const VALUED: &str = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w";
    let (options, rest) = Args::leading(run.args, VALUED);
    let Some((destination, rest)) = rest.split_first() else { return String::new() };
    let (later, command) = Args::leading(rest, VALUED);
    options.values("-i -F").chain(later.values("-i -F")).for_each(|file| shell.access(run.step, file, &[]));
    let settings = options.values("-o").filter_map(|setting| setting.split_once(['=', ' ']));
    let set_hosts = settings.filter(|(name, _)| listed("proxyjump hostname", name)).map(|(_, hosts)| hosts);
    for jump in options.values("-J").chain(set_hosts).flat_map(|jumps| jumps.split(',')) {
        shell.host(run.step, jump);
    }
    let is_remote = shell.host(run.step, destination);
    shell.flag_if(is_remote && run.input.contains(LOCAL_DATA), run.step, Risk::Upload);
    let opens_tunnel = options.has("-R") || later.has("-R");
    if !run.input.is_empty() || opens_tunnel || command.iter().any(|word| payload::in_text(word)) {
        shell.send_to(run.step, destination);
        note_detours(shell, run, &options);
    }
    shell.subshell(|shell| {
        shell.change_folder("~");
        match command {
            [] => shell.evaluate(run.step, run.input, Dialect::Bash, ""),
            _ => shell.evaluate(run.step, &command.join(" "), Dialect::Bash, run.input),
        }
    });
    DOWNLOADED.to_owned()
}

/// Programs that take a bare host.
pub(super) fn connect(shell: &mut Shell, run: Run<'_>) -> String {
    let args = Args::parse(run.args, "-c -e -i -p -q -s -t -w -W");
    let carries = listed("nc ncat netcat telnet socat", run.name);
    let is_ftp = run.name.ends_with("ftp");
    let has_body = carries
        && (!run.input.trim().is_empty() || run.name == "socat" || args.has("-e -c --exec --sh-exec"))
        || is_ftp && (run.input.contains('$') || puts_files(run.input) || puts_files(&run.args.join(" ")));
    // An FTP client's other operands are a login, commands and files.
    let ftp_server = args.operands.iter().find(|word| !word.contains(','));
    if has_body && args.operands.is_empty() && !args.has("-l") {
        shell.send(run.step, Recipient::Unknown);
    }
    for operand in args.operands.iter().filter(|operand| !operand.starts_with(['+', '-'])) {
        let address = match operand.split_once(':') {
            Some((kind, address)) if run.name == "socat" && listed("tcp tcp4 tcp6 udp ssl openssl", kind) => address,
            _ if run.name == "socat" || listed("a aaaa mx ns txt cname any", operand) => continue,
            _ if operand.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => continue,
            _ => operand,
        };
        let is_remote = shell.host(run.step, address);
        let is_server = !is_ftp || ftp_server == Some(operand);
        if has_body && is_server || payload::in_url(address) {
            shell.send_to(run.step, address);
        }
        let leaks = address.contains(LOCAL_DATA) || carries && run.input.contains('$');
        shell.flag_if(is_remote && leaks, run.step, Risk::Upload);
    }
    shell.flag_if(carries && args.has("-e -c --exec --sh-exec"), run.step, Risk::PipeToShell);
    DOWNLOADED.to_owned()
}
