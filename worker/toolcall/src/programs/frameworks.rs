//! The command lines of web frameworks: their consoles, their test databases and their scaffolding.

use super::args::{Args, only_pretends};
use super::run::Run;
use crate::code::{self, Language};
use crate::path::file_name;
use crate::shell::Shell;
use crate::target::{self, Reach};
use crate::{Risk, listed, query};

/// Whether a program works on the database that its project's settings or the environment name.
pub(super) fn migrates(program: &str) -> bool {
    const PROGRAMS: &str = "rails rake mix prisma artisan manage.py django-admin django alembic flask console ace \
        sequelize sequelize-cli knex typeorm drizzle-kit diesel sqlx dbmate goose flyway cargo dotnet mvn mvnw gradle \
        gradlew npm pnpm yarn bun make just task";
    listed(PROGRAMS, program)
}

/// Whether the command itself points the program at a database for tests.
///
/// Laravel's `--env=testing` and `NODE_ENV=test` do not: without a file of settings for tests, the usual database is used.
pub(super) fn uses_test_database(shell: &Shell, run: Run<'_>) -> bool {
    if let Some(url) = shell.setting("DATABASE_URL") {
        return migrates(run.name) && is_test_url(&url) && !shell.reaches_production(run.step);
    }
    let variable = match run.name {
        "rails" | "rake" => "RAILS_ENV",
        "mix" => "MIX_ENV",
        _ => return false,
    };
    let given = run.args.iter().find_map(|word| word.strip_prefix(variable)?.strip_prefix('='));
    given.or(shell.setting(variable).as_deref()) == Some("test")
}

/// Takes a URL, or the name of the unknown variable that holds one.
fn is_test_url(url: &str) -> bool {
    let address = url.split('?').next().unwrap_or(url);
    let file = address.strip_prefix("file:").or(address.strip_prefix("sqlite:")).map(crate::normalize_path);
    file.is_some_and(|file| target::is_scratch(&file)) || query::is_test_database(file_name(address))
}

pub(super) fn follow(shell: &mut Shell, run: Run<'_>) {
    if let Some(source) = console_code(run) {
        code::read(shell, run.step, source, Language::Other);
    }
    if run.name == "prisma" {
        shell.flag_if(resets_real_shadow_database(shell, run), run.step, Risk::DropData);
    }
    if let Some(folder) = replaced_folder(run).filter(|_| !only_pretends(run.args)) {
        shell.remove_argument(run.step, folder, Reach::Tree);
    }
}

/// The program that a framework's console is given, as an argument or as input.
fn console_code(run: Run<'_>) -> Option<&str> {
    let consoles = match run.name {
        "rails" => "runner r console c",
        "manage.py" | "django-admin" | "django" | "flask" => "shell shell_plus",
        "artisan" => "tinker",
        "mix" => "run eval",
        "wp" | "drush" => "eval php:eval ev",
        _ => return None,
    };
    let args = Args::parse(run.args, "-c -e --command --execute --eval --environment --settings --app");
    let inline = args.value(if run.name == "rails" { "" } else { "-c -e --command --execute --eval" });
    let operand = args.operands.get(1).copied().filter(|operand| *operand != "-");
    listed(consoles, args.operand(0)).then(|| inline.or(operand).unwrap_or(run.input))
}

/// Prisma empties its shadow database, so giving it the real one loses everything.
fn resets_real_shadow_database(shell: &Shell, run: Run<'_>) -> bool {
    let args = Args::parse(run.args, "--shadow-database-url");
    let configured = shell.setting("SHADOW_DATABASE_URL");
    let url = args.value("--shadow-database-url").or(configured.as_deref());
    let uses_it = args.operand(0) == "migrate" && listed("diff dev", args.operand(1)) && !only_pretends(run.args);
    uses_it && url.is_some_and(|url| !is_test_url(url) && !url.to_ascii_lowercase().contains("shadow"))
}

/// The folder whose files a program that sets up a project or an environment is told to replace.
fn replaced_folder(run: Run<'_>) -> Option<&str> {
    let (verb, replacing) = match run.name {
        "venv" | "virtualenv" => (None, "--clear"),
        "uv" => (Some("venv"), "-c --clear"),
        "vue" => (Some("create"), "-f --force"),
        "rails" | "laravel" => (Some("new"), "-f --force"),
        "vite" if run.args.iter().any(|word| word == "--emptyOutDir") => {
            return Args::parse(run.args, "--outDir").value("--outDir");
        }
        "nuxi" => (Some("init"), "-f --force"),
        name if name.starts_with("create-") => (None, "-f --force --overwrite"),
        _ => return None,
    };
    // `npm create vite . -- --overwrite`
    let is_replacing = run.mentions(replacing);
    let args = Args::parse(run.args, "-p -t -d --python --prompt --template --database --preset");
    let folder = match (verb, &args.operands[..]) {
        (None, [folder, ..]) => folder,
        (Some(verb), [first, folder, ..]) if verb == *first => folder,
        _ => return None,
    };
    is_replacing.then_some(*folder)
}
