//! The clusters that tests run on.

use std::{env, ffi::OsStr, net::Ipv4Addr, path::PathBuf};

use crate::{Program, repository};

/// The address at which pods of the tests' own cluster reach this process.
pub const HOST: Ipv4Addr = Ipv4Addr::new(10, 200, 0, 1);

/// Where commands run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cluster {
    /// The one in `TEST_KUBECONFIG`, whose network this process is on.
    First,
    /// The one that a [`SecondCluster`] holds.
    Second,
}

/// A further cluster of one node, which is taken down when this is dropped.
pub struct SecondCluster(());

/// The API server answers nobody until this is dropped.
pub struct FrozenApiServer(());

/// The image under test, as `NAME:TAG`.
pub fn image() -> String {
    setting("TEST_IMAGE")
}

/// The same programs under the tag `next`.
pub fn next_image() -> String {
    tagged("next")
}

/// The programs of the last release. Only in the tier `long`.
pub fn released_image() -> String {
    tagged("released")
}

/// A path in the source of the last release. Only in the tier `long`.
pub fn released(path: &str) -> PathBuf {
    PathBuf::from(setting("TEST_RELEASED")).join(path)
}

fn tagged(tag: &str) -> String {
    format!("{}:{tag}", image().rsplit_once(':').expect("TEST_IMAGE is NAME:TAG").0)
}

/// Ends a pod's container with SIGKILL. Only for tests that run alone.
#[track_caller]
pub fn crash(pod: &serde_json::Value) {
    let [node, id] = [&pod["spec"]["nodeName"], &pod["status"]["containerStatuses"][0]["containerID"]];
    Cluster::First.script("crash").arg(node.as_str().expect("a node")).arg(id.as_str().expect("a container")).run();
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run this test through tests/run"))
}

impl Cluster {
    /// A program that reaches this cluster's API server and Services.
    pub fn program(self, name: impl AsRef<OsStr>) -> Program {
        match self {
            Self::First => Program::new(name).env("KUBECONFIG", setting("TEST_KUBECONFIG")),
            Self::Second => self.script("exec").arg(name),
        }
    }

    fn script(self, arguments: &str) -> Program {
        let suffix = if self == Self::Second { "-second" } else { "" };
        Program::new(repository("tests/cluster/cluster"))
            .env("CLUSTER_DIR", setting("CLUSTER_DIR") + suffix)
            .args(arguments)
    }
}

impl SecondCluster {
    /// Starts it, with the image under test.
    pub fn start() -> Self {
        let started = Self(());
        Cluster::Second.script("up").env("NODES", "1").run();
        Cluster::Second.script("load").arg(setting("TEST_IMAGE_ARCHIVE")).run();
        started
    }
}

impl Drop for SecondCluster {
    fn drop(&mut self) {
        Cluster::Second.script("down").output();
    }
}

impl FrozenApiServer {
    /// Freezes it. Only for tests that run alone.
    pub fn freeze() -> Self {
        Cluster::First.script("api freeze").run();
        Self(())
    }
}

impl Drop for FrozenApiServer {
    fn drop(&mut self) {
        Cluster::First.script("api thaw").output();
    }
}
