//! `gh` and `glab`.

use crate::flow::GISTS;
use crate::programs::args::Args;
use crate::programs::run::Run;
use crate::shell::Shell;
use crate::{Recipient, graphql, listed};

const VALUED: &str = "-R -X -f -F -H -q -b -t -m --repo --method --field --raw-field --header --jq --input --hostname \
    --body --body-file --title --message --description --notes --json --template";
const FIELDS: &str = "-f -F --field --raw-field --input";
const WRITING: &str = "create new comment note edit update review upload set run add";

pub(super) fn note(shell: &mut Shell, run: Run<'_>) {
    let args = Args::parse(run.args, VALUED);
    let (group, verb) = (args.operand(0), args.operand(1));
    let configured = shell.setting(if run.name == "gh" { "GH_HOST" } else { "GITLAB_HOST" });
    let own_server = args.value("--hostname").or(configured.as_deref());
    let server = own_server.unwrap_or(if run.name == "gh" { "github.com" } else { "gitlab.com" });
    if group == "api" {
        return request(shell, run, &args, server);
    }
    if group == "search"
        || listed("issue pr mr gist snippet release repo discussion", group)
            && listed("view list diff download clone", verb)
    {
        shell.read_outside_content();
    }
    let adds_text = listed("close reopen merge", verb) && args.has("-c -b -t -F --body-file --subject");
    if !listed(WRITING, verb) && !args.has("--comment --body") && !adds_text {
        return;
    }
    if listed("gist snippet", group) {
        let server = if server == "github.com" { GISTS } else { server };
        shell.host(run.step, server);
        return shell.send_to(run.step, server);
    }
    let in_variable = shell.setting("GH_REPO");
    let by_url = args.operands.get(2).copied().filter(|operand| operand.contains("://"));
    let created = (group == "repo" && args.has("--push")).then(|| args.operand(2));
    // With no repository named, it is the project's own, as for `git push origin`.
    match by_url.or(created).or(args.value("-R --repo")).or(in_variable.as_deref()) {
        Some(url) if url.contains("://") || url.matches('/').count() > 1 => shell.send_to(run.step, url),
        Some(repository) if repository.contains('/') => shell.send_to(run.step, &format!("{server}/{repository}")),
        Some(_) => shell.send(run.step, Recipient::Unknown),
        None => own_server.into_iter().for_each(|server| shell.send_to(run.step, server)),
    }
}

/// Whether it only answers a review, in words that stand in the command. Agents do that all the time, and must spell
/// out the project's own repository for it, which a call does not tell from another.
fn answers_review(endpoint: &str, args: &Args<'_>) -> bool {
    let path: Vec<_> = endpoint.split('/').collect();
    matches!(path[..], ["repos", _, _, "pulls", _, "comments", ..] | ["repos", _, _, "pulls", "comments", ..])
        && !path.contains(&"..")
        && is_literal(args)
}

/// Whether all that a request sends stands in the command.
fn is_literal(args: &Args<'_>) -> bool {
    !args.has("--input") && args.values(FIELDS).all(|field| !field.contains("${") && !field.contains("=@"))
}

/// Whether a GraphQL request may hand data to anyone. A query does not, and nor does work on a review, as above.
fn is_sending_mutation(args: &Args<'_>) -> bool {
    let document = args.values(FIELDS).filter_map(|field| field.strip_prefix("query=")).last().unwrap_or_default();
    let outline = graphql::outline(document).unwrap_or_default();
    // Otherwise it cannot be read, or some of it is in a file or a variable.
    let Some((_, body)) = outline.split_once('{').filter(|_| !outline.contains("${")) else { return true };
    let is_harmless = |name: &str| {
        listed("resolveReviewThread unresolveReviewThread", name)
            || name == "addPullRequestReviewThreadReply" && is_literal(args)
    };
    let mutates = outline.split(|c: char| !c.is_alphanumeric()).any(|word| word == "mutation");
    mutates && !graphql::called_fields(body).all(is_harmless)
}

fn request(shell: &mut Shell, run: Run<'_>, args: &Args<'_>, server: &str) {
    shell.read_outside_content();
    let endpoint = args.operand(1).trim_start_matches('/');
    let has_body = args.has(FIELDS) && !args.value("-X --method").is_some_and(|method| listed("get", method));
    // Placeholders stand for the project's own repository.
    let is_own = ["repos/{owner}/{repo}", "repos/:owner/:repo", "projects/:"];
    let has_body = has_body && !answers_review(endpoint, args);
    if endpoint.contains("://") {
        shell.request(run.step, endpoint, has_body);
    } else if has_body && !listed("github.com gitlab.com", server) {
        shell.send_to(run.step, server);
    } else if endpoint == "graphql" {
        // A mutation names what it changes by an id, which does not say whose it is.
        if has_body && is_sending_mutation(args) {
            shell.send(run.step, Recipient::Unknown);
        }
    } else if has_body && !is_own.iter().any(|start| endpoint.starts_with(start)) {
        shell.send_to(run.step, &format!("https://{}{server}/{endpoint}", if run.name == "gh" { "api." } else { "" }));
    }
}
