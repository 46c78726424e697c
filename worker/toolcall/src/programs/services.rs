//! Any other program: clouds, hosting and migration tools are looked up in the catalogue.

use super::args::{Args, only_pretends};
use super::run::{Run, inner};
use super::{catalogue, databases, files, frameworks, operands, sends, wrappers};
use crate::shell::{LOCAL_DATA, Shell};
use crate::syntax::Dialect;
use crate::{Risk, api, host, listed, query};

pub(super) fn other(shell: &mut Shell, run: Run<'_>) -> String {
    operands::unknown(shell, run);
    if !databases::note_server(shell, run) && (!catalogue::knows(run.name) || frameworks::migrates(run.name)) {
        databases::note_configured_servers(shell, run);
    }
    flag_losses(shell, run);
    note_transfer(shell, run);
    sends::note(shell, run);
    frameworks::follow(shell, run);
    if let Some(line) = wrappers::command_line(run) {
        return shell.subshell(|shell| shell.evaluate(run.step, &line, Dialect::Bash, run.input));
    }
    match wrappers::embedded_command(run) {
        Some(command) if !catalogue::knows(run.name) || run.mentions("-- exec") => {
            shell.subshell(|shell| inner(shell, command, run.input))
        }
        _ if prints_cache_folder(run) => "~/.cache/tool".to_owned(),
        _ if matches!(run.name, "pg_dump" | "mysqldump" | "zip" | "gpg" | "openssl") => LOCAL_DATA.to_owned(),
        _ => run.derived(),
    }
}

pub(super) fn flag_losses(shell: &mut Shell, run: Run<'_>) {
    let Some(risk) = catalogue::risk(run.name, run.args).or_else(|| risk_in_values(shell, run)) else { return };
    // `aws s3 rb help`. After an option it would be a name.
    let is_manual =
        run.name == "aws" && matches!(run.args, [.., verb, last] if last == "help" && !verb.starts_with('-'));
    let is_for_tests = risk == Risk::DropData && frameworks::uses_test_database(shell, run);
    shell.flag_if(!is_manual && !is_for_tests && !only_pretends(run.args), run.step, risk);
}

/// What the catalogue cannot tell, because it depends on a device, a statement or a URL.
fn risk_in_values(shell: &Shell, run: Run<'_>) -> Option<Risk> {
    const SQL_SUBCOMMANDS: &str = "query execute shell dbshell db sql sql:query sqlq pg:psql execute-statement \
        start-query-execution dbal:run-sql doctrine:query:sql";
    match run.name {
        "bq" | "wrangler" | "turso" | "supabase" | "prisma" | "aws" | "snow" | "heroku" | "manage.py" | "wp"
        | "drush" | "console" | "rails"
            if run.mentions(SQL_SUBCOMMANDS) =>
        {
            let texts = run.args.iter().map(|word| word.strip_prefix("--command=").unwrap_or(word));
            texts.chain([run.input]).any(|text| text.contains(' ') && query::destroys(text)).then_some(Risk::DropData)
        }
        "gh" | "glab" | "az" if run.args.first().is_some_and(|first| listed("api rest", first)) => {
            destroyed_by_api(run)
        }
        "dropdb" => {
            let name = Args::parse(run.args, "-h -p -U --host --port --username --maintenance-db").operand(0);
            (!query::is_test_database(name) || shell.reaches_production(run.step)).then_some(Risk::DropData)
        }
        _ => files::erases_disk(run).then_some(Risk::DeleteFiles),
    }
}

/// `gh api`, `glab api` and `az rest`, which know their own server.
fn destroyed_by_api(run: Run<'_>) -> Option<Risk> {
    const VALUED: &str = "-X -m -u -f -F -H -q --method --url --uri --field --raw-field --header --jq --input";
    let args = Args::parse(run.args, VALUED);
    let endpoint = args.value("-u --url --uri").unwrap_or(args.operand(1));
    let server = match run.name {
        _ if endpoint.contains("://") => "",
        "gh" => "api.github.com/",
        "glab" => "gitlab.com/",
        _ => "management.azure.com/",
    };
    let fields: Vec<&str> = args.values("-f -F --field --raw-field").collect();
    api::destroyed_by(
        args.value("-X -m --method").unwrap_or_default(),
        &format!("{server}{endpoint}"),
        &fields.join("&"),
    )
}

/// Notes what is copied from this machine to a bucket.
fn note_transfer(shell: &mut Shell, run: Run<'_>) {
    const COPYING: &str = "cp mv sync rsync copy put";
    if !matches!(run.name, "aws" | "gsutil" | "gcloud" | "rclone" | "s3cmd" | "azcopy") || !run.mentions(COPYING) {
        return;
    }
    let Some(first_remote) = run.args.iter().position(|word| host::remote_in(word).is_some()) else { return };
    let source = run.args[..first_remote].iter().rfind(|word| !word.starts_with("--") && *word != "-r");
    if let Some(source) = source.filter(|word| !listed(COPYING, word)) {
        shell.tree(run.step, source);
        shell.flag_if(!only_pretends(run.args), run.step, Risk::Upload);
    }
}

/// As `go env GOCACHE` and `pip cache dir` do.
fn prints_cache_folder(run: Run<'_>) -> bool {
    match run.args {
        [option] => option == "--cache",
        [.., verb, last] => match verb.as_str() {
            "env" | "get" => listed("gocache gomodcache cache", last),
            "cache" | "store" => listed("dir path", last),
            _ => false,
        },
        [] => false,
    }
}
