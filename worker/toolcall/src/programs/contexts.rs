//! The kube contexts, cloud profiles and projects, and Terraform workspaces that a command names.

use super::args::Args;
use super::run::Run;
use crate::shell::Shell;

/// Any program may read these, so they count for every command that runs while they are set.
const VARIABLES: [&str; 12] = [
    "AWS_PROFILE",
    "AWS_DEFAULT_PROFILE",
    "CLOUDSDK_CORE_PROJECT",
    "CLOUDSDK_ACTIVE_CONFIG_NAME",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_PROJECT",
    "AZURE_SUBSCRIPTION_ID",
    "ARM_SUBSCRIPTION_ID",
    "TF_WORKSPACE",
    "HELM_KUBECONTEXT",
    "DOCKER_CONTEXT",
    "PULUMI_STACK",
];

/// The programs that share a current context, and the options with which this one names another.
fn family_of(program: &str) -> Option<(&'static str, &'static str)> {
    Some(match program {
        "kubectl" | "oc" | "k" | "kubectx" | "flux" | "istioctl" | "k9s" | "stern" | "linkerd" | "cilium" => {
            ("kube", "--context --cluster")
        }
        "helm" | "helmfile" | "skaffold" | "argocd" | "velero" => ("kube", "--kube-context --kubecontext"),
        "aws" | "aws-vault" | "eksctl" | "sam" | "cdk" | "serverless" | "sls" => ("aws", "--profile --aws-profile"),
        "gcloud" | "gsutil" | "bq" | "firebase" => ("google", "--project --project_id --configuration"),
        "az" => ("azure", "--subscription"),
        "terraform" | "tofu" | "terragrunt" | "tf" => ("terraform", ""),
        "pulumi" => ("pulumi", "-s --stack"),
        "docker" => ("docker", "--context"),
        _ => return None,
    })
}

pub(super) fn note(shell: &mut Shell, run: Run<'_>) {
    for name in VARIABLES {
        if let Some(value) = shell.setting(name) {
            shell.context(run.step, &value);
        }
    }
    let Some((family, options)) = family_of(run.name) else { return };
    let args = Args::parse(run.args, &format!("{options} --kubeconfig --region"));
    // Kept among the shell's variables, under a name that no variable can have.
    let current = format!("context.{family}");
    let mut named: Vec<&str> = args.values(options).collect();
    match (run.name, &args.operands[..]) {
        (_, ["config", "use-context" | "use", name, ..] | ["config", "set", "project" | "core/project", name, ..])
        | (_, ["config", "configurations", "activate", name, ..] | ["workspace", "select" | "new", name, ..])
        | (_, ["stack", "select", name, ..] | ["context", "use", name, ..])
        | ("kubectx", [name, ..])
        | ("kubectl", ["ctx", name, ..])
        | ("firebase", ["use", name, ..]) => shell.set(&current, name),
        ("az", ["account", "set", ..]) => {
            const NAMING: &str = "-s -n --subscription --name";
            shell.set(&current, Args::parse(run.args, NAMING).value(NAMING).unwrap_or_default());
        }
        (_, ["workspace", "delete", name, ..]) | ("aws-vault", ["exec", name, ..]) => named.push(name),
        _ => {}
    }
    let inherited = shell.setting(&current).filter(|_| named.is_empty());
    named.into_iter().chain(inherited.as_deref()).for_each(|name| shell.context(run.step, name));
}
