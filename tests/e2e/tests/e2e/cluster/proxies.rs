//! Real proxies before an endpoint: the largest frame gets through, and a rollout loses nothing.

use std::{
    fs,
    net::{SocketAddr, TcpListener},
    path::Path,
};

use hookgate_e2e::{Background, Cluster, Endpoint, Lab, Program, name, repository, until};
use serde_json::{Value, json};

const HOST: &str = "hooks.example.com";

/// Traefik waits for all of its kinds. Its own definitions are not packaged, so these have no schema.
const TRAEFIK_KINDS: [(&str, &str); 10] = [
    ("IngressRoute", "ingressroutes"),
    ("IngressRouteTCP", "ingressroutetcps"),
    ("IngressRouteUDP", "ingressrouteudps"),
    ("Middleware", "middlewares"),
    ("MiddlewareTCP", "middlewaretcps"),
    ("ServersTransport", "serverstransports"),
    ("ServersTransportTCP", "serverstransporttcps"),
    ("TLSOption", "tlsoptions"),
    ("TLSStore", "tlsstores"),
    ("TraefikService", "traefikservices"),
];

/// The public side of a proxy: a port on loopback, and a certificate for [`HOST`].
struct Front {
    folder: tempfile::TempDir,
    address: SocketAddr,
}

impl Front {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let request = Program::new("openssl").args("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes");
        let names = format!("-subj /CN={HOST} -addext subjectAltName=DNS:{HOST} -addext basicConstraints=CA:FALSE");
        request.args(&names).args("-days 90 -keyout tls.key -out tls.crt").folder(&folder).run();
        Self { folder, address: TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap() }
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn call(&self, endpoint: &Endpoint, command: &str) -> Program {
        // The time allowed is that of a busy test machine.
        let options = format!("--connect-to {} --ca-cert tls.crt --timeout 60s", self.address);
        endpoint.hookgate(&format!("{command} https://{HOST} {options}")).folder(self.path())
    }

    fn wait_for_a_verdict(&self, endpoint: &Endpoint) {
        until("a verdict through the proxy", || {
            let sent = self.call(endpoint, "send hello --url").output();
            print!("{}", sent.stderr);
            sent.code == Some(0)
        });
    }

    fn passes_the_doctor_and_a_rollout(&self, lab: &Lab, endpoint: &Endpoint) {
        self.wait_for_a_verdict(endpoint);
        let examined = self.call(endpoint, "doctor --private --sizes 1,64").run();
        // Either verdict shows that the whole frame arrived, since its signature held.
        assert!(examined.contains("pass  body-64mib") || examined.contains("warn  body-64mib"), "{examined}");

        let drill = |http| self.call(endpoint, &format!("drill --rate 20 --max-kb 50 --duration 5m {http}")).spawn();
        let drills = ["", "--http2"].map(drill);
        until("the drills to start", || drills.iter().all(|drill| drill.log().contains("Sending")));
        let old: Vec<_> = endpoint.pods().iter().map(|pod| format!("pod/{}", name(pod))).collect();
        lab.kubectl("rollout restart deployment/claude").run();
        lab.kubectl("wait --for=delete --timeout=3m").args(&old.join(" ")).run();
        for mut drill in drills {
            assert!(drill.is_running());
            drill.signal("TERM");
            assert_eq!(drill.wait(), Some(0), "{}", drill.log());
        }
    }
}

/// An endpoint behind an ingress class of the test's own, which is named after its namespace.
fn exposed<'a>(lab: &'a Lab, controller: &str) -> Endpoint<'a> {
    let owner = json!({"apiVersion": "v1", "kind": "Namespace", "name": lab.namespace, "uid": uid(lab)});
    let metadata = json!({"name": lab.namespace, "ownerReferences": [owner]});
    let spec = json!({"controller": controller});
    lab.apply(
        json!({"apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "metadata": metadata, "spec": spec}),
    );
    lab.starter_rules();
    let ingress = json!({"className": lab.namespace, "tlsSecretName": "public"});
    lab.endpoint("claude", json!({"deadline": "9s", "expose": {"host": HOST, "ingress": ingress}}))
}

fn uid(lab: &Lab) -> Value {
    lab.get(&format!("namespace/{}", lab.namespace))["metadata"]["uid"].take()
}

/// Starts nginx with the documented configuration, and this limit on bodies.
fn nginx(front: &Front, lab: &Lab, endpoint: &Endpoint, body_size: &str) -> Background {
    let site = fs::read_to_string(repository("docs/examples/nginx.conf"))
        .unwrap()
        .replace("claude.hooks.svc.cluster.local:443", &endpoint.service_address().to_string())
        .replace("claude.hooks.svc", &format!("claude.{}.svc", lab.namespace))
        .replace("listen 443", &format!("listen {}", front.address))
        .replace("/etc/nginx/tls/", "")
        .replace("client_max_body_size 64m;", body_size);
    let paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|name| format!("{name}_temp_path {name};"));
    let process = "daemon off; master_process off; pid nginx.pid; error_log stderr warn; events {}";
    fs::write(
        front.path().join("nginx.conf"),
        format!("{process} http {{ access_log off; {} {site} }}", paths.concat()),
    )
    .unwrap();
    fs::write(front.path().join("ca.crt"), endpoint.ca().unwrap()).unwrap();
    Program::new("nginx").args("-e stderr -c nginx.conf -p").arg(front.path()).spawn()
}

#[test]
fn through_nginx() {
    let lab = Lab::new("nginx");
    let endpoint = exposed(&lab, "k8s.io/ingress-nginx");

    // As it comes, nginx turns long conversations away, and the doctor says so.
    let front = Front::new();
    let untuned = nginx(&front, &lab, &endpoint, "");
    front.wait_for_a_verdict(&endpoint);
    let examined = front.call(&endpoint, "doctor --private --sizes 2").fails();
    assert!(examined.contains("413"), "{examined}");
    drop(untuned);

    // ingress-nginx copies this annotation into the directive.
    let annotations = lab.get("ingress/claude")["metadata"]["annotations"].take();
    assert_eq!(annotations["nginx.ingress.kubernetes.io/backend-protocol"], "HTTPS");
    let limit = annotations["nginx.ingress.kubernetes.io/proxy-body-size"].as_str().unwrap();
    let _nginx = nginx(&front, &lab, &endpoint, &format!("client_max_body_size {limit};"));
    front.passes_the_doctor_and_a_rollout(&lab, &endpoint);
}

#[test]
fn through_a_traefik_ingress() {
    let lab = Lab::without_operator("traefik");
    for (kind, plural) in TRAEFIK_KINDS {
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let definition = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.traefik.io")},
            "spec": {
                "group": "traefik.io",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": schema}],
            },
        });
        // Created, not applied: a cluster that has the real ones keeps them.
        let created = lab.kubectl("create -f -").stdin(definition.to_string()).output();
        assert!(created.code == Some(0) || created.stderr.contains("AlreadyExists"), "{created:?}");
    }
    lab.install_own_operator("");
    let front = Front::new();
    lab.kubectl("create secret tls public --cert tls.crt --key tls.key").folder(front.path()).run();
    let endpoint = exposed(&lab, "traefik.io/ingress-controller");

    let traefik = Cluster::First.program("traefik").args(&format!(
        "--global.checkNewVersion=false --global.sendAnonymousUsage=false --log.level=WARN --log.noColor
         --entryPoints.websecure.address={}
         --providers.kubernetesIngress.namespaces={namespace} --providers.kubernetesCRD.namespaces={namespace}",
        front.address,
        namespace = lab.namespace,
    ));
    let _traefik = traefik.spawn();
    front.passes_the_doctor_and_a_rollout(&lab, &endpoint);
}
