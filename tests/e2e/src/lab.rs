//! A namespace with an operator.

use std::{
    ops::Deref,
    sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use crate::{Cluster, Namespace, eventually, image, repository};

/// Held for reading by tests that share the cluster, and for writing by one that has it to itself.
static CLUSTER: RwLock<()> = RwLock::new(());
static HAS_CRDS: Mutex<bool> = Mutex::new(false);

/// Where one test works. It has all the methods of its [`Namespace`].
pub struct Lab {
    /// The name of the test's namespace.
    pub namespace: String,
    /// The name of the operator's, which is the same unless the test runs alone.
    pub operator_namespace: String,
    own: Namespace,
    system: Option<Namespace>,
    _turn: Turn,
}

enum Turn {
    Shared { _guard: RwLockReadGuard<'static, ()> },
    Alone { _guard: RwLockWriteGuard<'static, ()> },
}

/// Helm's arguments for an image given as `NAME:TAG`.
pub fn image_values(image: &str) -> String {
    let (repository, tag) = image.rsplit_once(':').expect("an image is NAME:TAG");
    format!("--set image.repository={repository} --set-string image.tag={tag}")
}

impl Lab {
    /// A namespace with one operator pod of its own, which serves no other. Such tests run side by side.
    pub fn new(name: &str) -> Self {
        Self::with(name, "")
    }

    /// The same, with further arguments for `helm install`.
    pub fn with(name: &str, helm_arguments: &str) -> Self {
        let lab = Self::without_operator(name);
        lab.install_own_operator(helm_arguments);
        lab
    }

    /// Gives a lab that was made without an operator one of its own.
    #[track_caller]
    pub fn install_own_operator(&self, helm_arguments: &str) {
        let scope = format!("--set crds.install=false,replicas=1,watchNamespaces={{{}}}", self.namespace);
        self.install_operator("charts/hookgate", &format!("{scope} {helm_arguments}"));
    }

    /// A namespace in a cluster that has the CRDs.
    pub fn without_operator(name: &str) -> Self {
        let turn = Turn::Shared { _guard: CLUSTER.read().unwrap_or_else(PoisonError::into_inner) };
        let lab = Self::open(name, turn);
        let mut has_crds = HAS_CRDS.lock().unwrap_or_else(PoisonError::into_inner);
        if !*has_crds {
            for verb in ["apply --server-side --force-conflicts -f", "wait --for=condition=Established -f"] {
                lab.kubectl(verb).arg(repository("charts/hookgate/definitions")).run();
            }
            *has_crds = true;
        }
        lab
    }

    /// The whole cluster, with the chart installed as it comes, in a namespace apart from the test's.
    pub fn alone(name: &str, helm_arguments: &str) -> Self {
        let lab = Self::empty_cluster(name);
        lab.operator().install_operator("charts/hookgate", helm_arguments);
        lab
    }

    /// The whole cluster, with no operator and no CRDs.
    pub fn empty_cluster(name: &str) -> Self {
        let turn = Turn::Alone { _guard: CLUSTER.write().unwrap_or_else(PoisonError::into_inner) };
        let lab = Self::open(name, turn);
        *HAS_CRDS.lock().unwrap_or_else(PoisonError::into_inner) = false;
        lab.kubectl("delete --ignore-not-found -f").arg(repository("charts/hookgate/definitions")).run();
        lab
    }

    fn open(name: &str, turn: Turn) -> Self {
        let own = Namespace::create(Cluster::First, &format!("{name}-{:04x}", fastrand::u16(..)));
        let system = matches!(turn, Turn::Alone { .. }).then(|| own.sibling("system"));
        let operator_namespace = system.as_ref().unwrap_or(&own).name.clone();
        Self { namespace: own.name.clone(), operator_namespace, own, system, _turn: turn }
    }

    /// The namespace with the release `hookgate` and the Deployment `hookgate-operator`.
    pub fn operator(&self) -> &Namespace {
        self.system.as_ref().unwrap_or(&self.own)
    }

    /// The name of the operator's pod that holds the Lease.
    #[track_caller]
    pub fn leader(&self) -> String {
        eventually("a leader", || {
            let lease = self.operator().find("lease/hookgate-operator")?;
            lease["spec"]["holderIdentity"].as_str().map(str::to_owned)
        })
    }

    /// The leader's metrics.
    #[track_caller]
    pub fn operator_metrics(&self) -> String {
        let pod = format!("/api/v1/namespaces/{}/pods/{}", self.operator_namespace, self.leader());
        self.kubectl("get --raw").arg(format!("{pod}:9090/proxy/metrics")).run()
    }

    /// Runs `helm upgrade` with further values, and waits for it.
    #[track_caller]
    pub fn upgrade_operator(&self, helm_arguments: &str) {
        let upgrade = self.operator().helm("upgrade hookgate charts/hookgate --reuse-values --wait --timeout 2m");
        upgrade.args(helm_arguments).run();
    }
}

impl Namespace {
    /// Installs the operator's chart here, with the image under test, and waits for it.
    #[track_caller]
    pub fn install_operator(&self, chart: &str, helm_arguments: &str) {
        let install = self.helm("install hookgate --wait --timeout 2m").arg(chart);
        install.args(&image_values(&image())).args(helm_arguments).run();
    }
}

impl Deref for Lab {
    type Target = Namespace;

    fn deref(&self) -> &Namespace {
        &self.own
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        // Not `helm uninstall`: the namespace's diagnostics need the operator's pods, and it deletes the rest.
        let name = format!("hookgate-operator:{}", self.operator_namespace);
        let mut roles = format!("{name} {name}:serve");
        if self.system.is_some() {
            roles +=
                " hookgate-viewer hookgate-analyst hookgate-rule-author hookgate-exception-author hookgate-platform";
            self.kubectl("uncordon --selector kubernetes.io/hostname").output();
        }
        self.kubectl("delete clusterroles,clusterrolebindings --ignore-not-found").args(&roles).output();
    }
}
