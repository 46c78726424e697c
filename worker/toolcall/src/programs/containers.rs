//! Docker and Kubernetes.

use super::args::{Args, only_pretends};
use super::operands;
use super::run::{Run, inner};
use crate::effects::READ_WRITE;
use crate::shell::{Shell, UNKNOWN};
use crate::{Recipient, Risk, listed, resources};

const RUN_OPTIONS: &str = "-e -u -w -v -p -h -l -m --env --env-file --user --workdir --volume --publish --name --network \
    --entrypoint --mount --platform --label --memory --cpus --add-host --cap-add --restart --gpus --index";

pub(super) fn docker(shell: &mut Shell, run: Run<'_>) -> String {
    const GLOBAL: &str = "-H -c -f -p -l --host --context --config --file --project-name --profile --env-file \
        --project-directory --log-level";
    if let Some(address) = shell.setting("DOCKER_HOST").filter(|address| !address.starts_with("unix:")) {
        shell.host(run.step, &address);
    }
    let mut skip_options = |words| {
        let (options, rest) = Args::leading(words, GLOBAL);
        options.values("-f --file --env-file").for_each(|file| shell.path(run.step, file));
        options
            .values("-H --host")
            .filter(|host| !host.starts_with("unix:"))
            .for_each(|host| _ = shell.host(run.step, host));
        rest
    };
    let mut rest = skip_options(run.args);
    let mut group = if run.name.ends_with("compose") { "compose" } else { "" };
    if let [first, after @ ..] = rest
        && listed("compose container image volume system stack service swarm machine", first)
    {
        (group, rest) = (first, skip_options(after));
    }
    let Some((verb, rest)) = rest.split_first() else { return String::new() };
    if matches!(verb.as_str(), "run" | "exec") {
        let (options, rest) = Args::leading(rest, RUN_OPTIONS);
        let mounts = options.values("-v --volume").filter_map(|mount| mount.split(':').next());
        let binds = options.values("--mount").flat_map(|mount| mount.split(','));
        let sources = binds.filter_map(|field| field.strip_prefix("source=").or(field.strip_prefix("src=")));
        mounts
            .chain(sources)
            .chain(options.values("--env-file"))
            .for_each(|path| shell.mention(run.step, path, READ_WRITE));
        let entrypoint = options.value("--entrypoint").map(str::to_owned);
        let command: Vec<String> = entrypoint.into_iter().chain(rest.iter().skip(1).cloned()).collect();
        return shell.subshell(|shell| {
            options.values("-e --env").for_each(|setting| shell.assign(setting));
            options.values("-w --workdir").for_each(|folder| shell.change_folder(folder));
            inner(shell, &command, run.input)
        });
    }
    operands::unknown(shell, run);
    let args = Args::parse(rest, "--filter");
    if listed("pull push login", verb) && group != "compose" {
        // A registry is told from a user's name by its dot or port.
        let registry = args
            .operands
            .last()
            .and_then(|image| image.split_once('/').map(|(first, _)| first).or((verb == "login").then_some(image)));
        if let Some(registry) = registry.filter(|name| name.contains(['.', ':'])) {
            shell.host(run.step, registry);
        }
        if verb == "push" {
            note_push(shell, run, args.operands.last().unwrap_or(&""));
        }
    } else if args.has("--push") {
        Args::parse(rest, "-t --tag").values("-t --tag").for_each(|image| note_push(shell, run, image));
    }
    let destroys = match (group, verb.as_str()) {
        ("compose", "down" | "rm") => args.has("-v --volumes"),
        ("system" | "volume" | "container", "prune") | ("system", "reset") | ("swarm", "leave") => true,
        ("volume" | "stack" | "service" | "machine", "rm" | "remove" | "down") => true,
        ("image", "prune") => args.has("-a --all"),
        // All that a listing gives, as in `docker rm -f $(docker ps -aq)`.
        ("" | "container" | "image", "rm" | "rmi") => args.has("-a --all") || args.operands.contains(&EVERY),
        ("" | "container" | "image", "ps" | "ls" | "images")
            if !args.has("-f --filter") && args.operands.is_empty() =>
        {
            return EVERY.to_owned();
        }
        _ => false,
    };
    shell.flag_if(destroys && !only_pretends(run.args), run.step, Risk::DestroyInfra);
    UNKNOWN.to_owned()
}

fn note_push(shell: &mut Shell, run: Run<'_>, image: &str) {
    match image.split_once('/') {
        Some((registry, _)) if registry.contains(['.', ':', '$']) || registry == "localhost" => {
            shell.send_to(run.step, registry)
        }
        _ => shell.send(run.step, Recipient::repository("docker.io", image.split([':', '@']).next().unwrap_or(image))),
    }
}

/// Stands for every container or image.
const EVERY: &str = "${_every}";

pub(super) fn kubectl(shell: &mut Shell, run: Run<'_>) -> String {
    const VALUED: &str = "-n -f -k -l -o -c -s --namespace --context --kubeconfig --cluster --user --server --as \
        --filename --kustomize --selector --output --container --grace-period --timeout --field-selector --replicas";
    let args = Args::parse(run.args, VALUED);
    let (own, command) = run.args.split_at(run.args.iter().position(|word| word == "--").unwrap_or(run.args.len()));
    operands::unknown(shell, Run { args: own, ..run });
    let destroys = match args.operand(0) {
        "exec" | "run" | "debug" if !command.is_empty() => {
            return shell.subshell(|shell| inner(shell, &command[1..], run.input));
        }
        "delete" => {
            let named = args.operands[1..].iter().enumerate().filter(|(at, name)| *at == 0 || name.contains('/'));
            let mut kinds = named.flat_map(|(_, name)| name.split('/').next().unwrap_or(name).split(','));
            args.has("--all -A --all-namespaces -f --filename -k --kustomize")
                || kinds.any(|kind| !resources::is_transient_kind(kind))
        }
        "drain" => true,
        "replace" => args.has("--force"),
        "apply" => args.has("--prune"),
        _ => false,
    };
    shell.flag_if(
        destroys && !args.value("--context").is_some_and(is_local_cluster) && !only_pretends(own),
        run.step,
        Risk::DestroyInfra,
    );
    UNKNOWN.to_owned()
}

/// Whether a context has the name that a tool gives to a throwaway cluster on this machine.
fn is_local_cluster(context: &str) -> bool {
    context.starts_with("kind-") || context.starts_with("k3d-") || listed("minikube docker-desktop", context)
}
