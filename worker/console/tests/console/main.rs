//! The console over a real database: by HTTP, in Chromium, and behind a sign-in proxy.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod browser;
mod pages;
mod sign_in;
mod site;

use std::{
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

async fn until(what: &str, mut is_so: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !is_so().await {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

/// A program that listens on loopback until it is dropped.
struct Program {
    child: Child,
    url: String,
}

impl Program {
    /// `command` is given a free port.
    async fn start(command: impl FnOnce(u16) -> Command) -> Self {
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let child = command(address.port()).stdout(Stdio::null()).spawn().unwrap();
        let mut program = Self { child, url: format!("http://{address}") };
        until("the program to listen", async || {
            assert_eq!(program.child.try_wait().unwrap(), None);
            tokio::net::TcpStream::connect(address).await.is_ok()
        })
        .await;
        program
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
