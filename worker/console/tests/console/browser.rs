//! The console in Chromium, driven through WebDriver.

use std::process::Command;

use hookgate_protocol::reference_id;
use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use crate::{
    Program, client,
    site::{FINGERPRINT, Site, hostile_paths, hostile_records, password, record},
    until,
};

const ZONE: &str = "Asia/Kolkata";
const ENTER: char = '\u{e007}';

struct Browser {
    session: String,
    _driver: Program,
}

impl Browser {
    async fn start() -> Self {
        let driver = Program::start(|port| {
            let mut command = Command::new("chromedriver");
            command.arg(format!("--port={port}")).env("TZ", ZONE);
            command
        });
        let driver = driver.await;
        let args = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            // Over a pipe, the browser ends with its driver even if the test fails.
            "--remote-debugging-pipe",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let wanted = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "WARNING"}});
        let mut browser = Self { session: format!("{}/session", driver.url), _driver: driver };
        let session = browser.call("", json!({"capabilities": {"alwaysMatch": wanted}})).await;
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap_or_else(|| panic!("{session}")));
        browser
    }

    async fn call(&self, path: &str, body: Value) -> Value {
        let response = client().post(format!("{}{path}", self.session)).body(body.to_string()).send().await.unwrap();
        serde_json::from_str::<Value>(&response.text().await.unwrap()).unwrap()["value"].take()
    }

    async fn open(&self, site: &Site, path: &str) {
        assert_eq!(self.call("/url", json!({"url": format!("{}{path}", site.url)})).await, Value::Null);
    }

    async fn value(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({"script": format!("return {expression}"), "args": []})).await
    }

    async fn devtools(&self, command: &str, parameters: Value) {
        assert_eq!(self.call("/goog/cdp/execute", json!({"cmd": command, "params": parameters})).await, json!({}));
    }

    async fn press(&self, keys: &str) {
        let strokes = keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key})));
        self.call("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": Vec::from_iter(strokes)}]}))
            .await;
    }

    async fn shows(&self, words: &str) {
        let check = format!("document.readyState == 'complete' && document.body.innerText.includes({})", json!(words));
        until(words, async || self.value(&check).await == true).await;
    }
}

#[tokio::test]
#[ignore = "needs chromium and chromedriver"]
async fn a_denial_appears_and_the_keyboard_leads_to_its_exception() {
    let (site, browser) = (Site::on_sqlite(&[]).await, Browser::start().await);
    browser.open(&site, "/").await;
    browser.shows("No frames in this period").await;
    browser.shows("Times are in Asia/").await;
    let denial = record("new", 0, "ana@example.com", "credentials", "enforced", password("seed.sql"));
    site.store(std::slice::from_ref(&denial)).await;
    let reference = reference_id("new");
    browser.shows(&reference).await;
    let time = denial["time"].as_str().unwrap().parse::<Timestamp>().unwrap().to_zoned(TimeZone::get(ZONE).unwrap());
    browser.shows(&time.strftime("%b %-d, %H:%M").to_string()).await;

    browser.press(&format!("/Blocked by the policy. Reply release ABCD. (ref: {reference}){ENTER}")).await;
    browser.shows("What the person read").await;
    assert_eq!(browser.value("location.search").await, format!("?reference={reference}"));
    let permissions = json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]});
    browser.devtools("Browser.grantPermissions", permissions).await;
    browser.value("document.querySelector('[name=reason]').focus()").await;
    browser.press(&format!("Ticket 4411\u{e004}\u{e004}\u{e004}{ENTER}")).await;
    browser.shows("Copied").await;
    let copied = browser.value("navigator.clipboard.readText()").await;
    let exception: Value = serde_saphyr::from_str(copied.as_str().unwrap()).unwrap();
    assert_eq!([&exception["spec"]["reason"], &exception["spec"]["fingerprints"][0]], ["Ticket 4411", FINGERPRINT]);

    site.fill().await;
    site.store(&hostile_records()).await;
    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
    browser.devtools("Emulation.setDeviceMetricsOverride", phone).await;
    for path in hostile_paths().into_iter().chain(["/rules".into(), "/policy".into()]) {
        browser.open(&site, &path).await;
        let faults = "[document.documentElement.scrollWidth > innerWidth, document.querySelector('main img') != null]";
        assert_eq!(browser.value(faults).await, json!([false, false]), "{path}");
    }
    let mut backgrounds = Vec::new();
    for scheme in ["light", "dark"] {
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.devtools("Emulation.setEmulatedMedia", media).await;
        backgrounds.push(browser.value("getComputedStyle(document.body).backgroundColor").await);
    }
    assert_ne!(backgrounds[0], backgrounds[1]);
    // A script's error, a missing file or anything loaded from elsewhere would be logged.
    assert_eq!(browser.call("/se/log", json!({"type": "browser"})).await, json!([]));
    client().delete(&browser.session).send().await.unwrap();
}
