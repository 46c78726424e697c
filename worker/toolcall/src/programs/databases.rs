//! Database clients and utilities.

use super::args::{Args, only_pretends};
use super::run::Run;
use crate::path::file_name;
use crate::shell::{LOCAL_DATA, Shell};
use crate::{Risk, host, listed, query, target};

#[rustfmt::skip]
const CLIENTS: [&str; 23] = [
    "psql", "pgcli", "mysql", "mariadb", "mycli", "sqlite", "sqlite3", "duckdb", "usql", "sqlcmd", "invoke-sqlcmd",
    "sqlplus", "clickhouse", "clickhouse-client", "snowsql", "trino", "cockroach", "cqlsh", "cypher-shell", "mongo",
    "mongosh", "redis-cli", "valkey-cli",
];

pub(super) fn is_client(name: &str) -> bool {
    CLIENTS.contains(&name)
}

/// Variables in which applications commonly find their database.
#[rustfmt::skip]
const SERVER_VARIABLES: [&str; 18] = [
    "DATABASE_URL", "DATABASE_URI", "DATABASE_HOST", "DIRECT_URL", "DB_URL", "DB_HOST", "PGHOST", "POSTGRES_URL",
    "POSTGRES_HOST", "MYSQL_URL", "MYSQL_HOST", "MONGODB_URI", "MONGO_URI", "MONGO_URL", "REDIS_URL", "REDIS_HOST",
    "SQLALCHEMY_DATABASE_URI", "SPRING_DATASOURCE_URL",
];

/// Programs that name their server in the same way.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Postgres,
    MySql,
    Mongo,
    Redis,
    Oracle,
    Other,
}

fn family_of(program: &str) -> Option<Family> {
    Some(match program {
        "psql" | "pgcli" | "pgbench" | "createdb" | "dropdb" | "createuser" | "dropuser" | "vacuumdb" | "reindexdb" => {
            Family::Postgres
        }
        "sqlplus" | "expdp" | "impdp" | "sqlldr" | "rman" => Family::Oracle,
        _ if program.starts_with("pg_") => Family::Postgres,
        _ if program.starts_with("mysql") || program.starts_with("mariadb") || program == "mycli" => Family::MySql,
        _ if program.starts_with("mongo") => Family::Mongo,
        _ if program.starts_with("redis-") || program.starts_with("valkey-") => Family::Redis,
        _ if is_client(program) => Family::Other,
        _ => return None,
    })
}

fn valued_options(family: Family, program: &str) -> &'static str {
    match family {
        Family::Postgres => "-c -f -h -p -d -U -v -F --command --file --host --port --dbname --username",
        Family::MySql => "-e -h -P -u -D --execute --host --database --user",
        Family::Redis => "-h -p -a -n -u --user --pass",
        Family::Oracle => "",
        _ if listed("sqlite sqlite3 duckdb invoke-sqlcmd", program) => "",
        Family::Mongo | Family::Other => {
            "-c -e -q -Q -f -h -S -u -p -U -P -d --command --execute --eval --query --file --host --port --username --password"
        }
    }
}

/// MySQL's password is joined to its `-p`, where it would be read as more options.
fn without_password(run: Run<'_>, family: Family) -> Vec<String> {
    run.args.iter().filter(|word| family != Family::MySql || !word.starts_with("-p")).cloned().collect()
}

/// Notes the server of a database's client or utility, and says whether the program is one.
pub(super) fn note_server(shell: &mut Shell, run: Run<'_>) -> bool {
    let Some(family) = family_of(run.name) else { return false };
    let words = without_password(run, family);
    let args = Args::parse(&words, valued_options(family, run.name));
    let mut addresses: Vec<&str> = args.values("-h -S --host").map(|name| name.trim_start_matches("tcp:")).collect();
    addresses.extend(words.iter().filter_map(|word| host::url_in(word)));
    let settings = words.iter().flat_map(|word| word.split([' ', '(', ')']));
    addresses.extend(settings.filter_map(|setting| setting.strip_prefix("host=").or(setting.strip_prefix("HOST="))));
    let first = args.operand(0);
    match family {
        // `user/password@host:1521/service`
        Family::Oracle if !first.contains('(') => {
            addresses.extend(first.rsplit_once('@').map(|(_, address)| address.trim_start_matches('/')));
        }
        Family::Mongo if first.contains(['/', ':']) && !first.ends_with(".js") && is_client(run.name) => {
            addresses.push(first)
        }
        Family::Other if run.name == "cqlsh" && !first.is_empty() => addresses.push(first),
        _ => {}
    }
    let variables: &[&str] = match family {
        Family::Postgres if addresses.is_empty() => &["PGHOST", "PGHOSTADDR"],
        Family::MySql if addresses.is_empty() => &["MYSQL_HOST"],
        _ => &[],
    };
    let configured: Vec<_> = variables.iter().filter_map(|name| shell.setting(name)).collect();
    for address in addresses.into_iter().chain(configured.iter().map(|value| &**value)) {
        for server in servers_in(address) {
            shell.host(run.step, server);
            // A dump that is piped in.
            if run.input.contains(LOCAL_DATA) {
                shell.send_to(run.step, server);
            }
        }
    }
    true
}

/// The servers of an address, which may list several. SQL Server writes `host,1433` and `host\instance`.
fn servers_in(address: &str) -> impl Iterator<Item = &str> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let before_query = rest.split('?').next().unwrap_or(rest);
    let servers = before_query.rsplit('@').next().and_then(|rest| rest.split(['/', '\\', ';']).next());
    servers.unwrap_or_default().split(',').filter(|server| !server.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Notes the database servers that the script has put in the environment of an application.
pub(super) fn note_configured_servers(shell: &mut Shell, run: Run<'_>) {
    for name in SERVER_VARIABLES {
        let Some(value) = shell.setting(name).filter(|value| name.ends_with("HOST") || value.contains("://")) else {
            continue;
        };
        for server in servers_in(&value) {
            shell.host(run.step, server);
        }
    }
}

/// Whether the client is connected to a database for tests, and no statement goes on to another.
fn stays_in_test_database(family: Family, args: &Args<'_>, statements: &[String]) -> bool {
    let named = args.value("-d -D --dbname --database").or(args.operands.first().copied());
    let name = named.and_then(|address| address.split('?').next()).filter(|name| !name.contains(' ')).map(file_name);
    let leaves = |text: &String| {
        let mut words = text.split([' ', '\n', ';', '.', '(']);
        // In MySQL, `shop.orders` is a table of another database.
        family == Family::MySql && text.contains('.')
            || words.any(|word| listed(r"database use \c \connect getSiblingDB", word))
    };
    name.is_some_and(query::is_test_database) && !statements.iter().any(leaves)
}

pub(super) fn client(shell: &mut Shell, run: Run<'_>) -> String {
    const STATEMENTS: &str = "-c -e -q -Q --command --execute --eval --query --init-command";
    note_server(shell, run);
    let family = family_of(run.name).unwrap_or(Family::Other);
    let is_redis = family == Family::Redis;
    let words = without_password(run, family);
    let args = Args::parse(&words, valued_options(family, run.name));
    let mut statements: Vec<String> = args.values(STATEMENTS).chain([run.input]).map(str::to_owned).collect();
    for file in args.values("-f --file") {
        shell.path(run.step, file);
        statements.push(shell.read(file));
    }
    statements.extend(args.operands.iter().filter(|operand| operand.contains(' ')).map(|&operand| operand.to_owned()));
    let mut destroys = statements.iter().any(|text| text != LOCAL_DATA && query::destroys(text));
    destroys = destroys && (!stays_in_test_database(family, &args, &statements) || shell.reaches_production(run.step));
    if is_redis {
        let mut commands = run.input.lines().filter_map(|line| line.split(' ').next()).chain([args.operand(0)]);
        destroys = commands.any(|command| listed("flushall flushdb", command))
            || listed("del unlink", args.operand(0)) && args.operands.contains(&EVERY_KEY);
        let lists = args.has("--scan") || listed("keys", args.operand(0));
        if lists && args.operands.last().is_none_or(|pattern| *pattern == "*") {
            return EVERY_KEY.to_owned();
        }
    } else if listed("sqlite sqlite3 duckdb", run.name) {
        // With no file, the database is in memory.
        let file = args.operands.iter().find(|operand| !operand.contains(' ') && **operand != ":memory:");
        shell.access(run.step, file.unwrap_or(&""), crate::effects::READ_WRITE);
        destroys &= file.is_some_and(|file| !target::is_scratch(&shell.resolve(file)));
    }
    shell.flag_if(destroys && !only_pretends(run.args), run.step, Risk::DropData);
    LOCAL_DATA.to_owned()
}

/// SQL given as a command, for a terminal in which a client is already running.
pub(super) fn typed(shell: &mut Shell, run: Run<'_>) -> String {
    let is_sql = run.name != "delete" || run.args.first().is_some_and(|first| first.eq_ignore_ascii_case("from"));
    shell.flag_if(is_sql && query::destroys(&format!("{} {}", run.name, run.args.join(" "))), run.step, Risk::DropData);
    String::new()
}

/// Stands for every key in Redis.
const EVERY_KEY: &str = "${_keys}";
