use std::{collections::BTreeMap, sync::Arc};

use hookgate_crds::{Condition, HookEndpointStatus, PolicyRuleStatus};
use hookgate_sync::{IndexTrouble, Kind};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{data_index, endpoint, exception, rule, view::View};
use crate::{
    cache::{Guarded, Revision, Selection},
    config::Config,
    endpoint::{
        Active, Admission, ChildrenOutcome, Endpoint, ExceptionOutcome, IndexOutcome, KeysOutcome, Needs, RULES_STEP,
        RuleOutcome, RulesOutcome, Worker,
    },
    names::Key,
    not_ready::{NotReady, Reason},
};

fn typed<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// Two pods that run sequence 10 of both parts. The rule `cards` has been in it since 5.
fn serving() -> View {
    let (key, spec) =
        (Key::new("hooks", "main"), typed(json!({"signingSecretRef": "signing", "database": {"urlRef": "db"}})));
    let status = json!({"observedGeneration": 1, "replicas": 2, "updatedReplicas": 2});
    let mut view = View {
        selection: Some(Selection::new(&key, &spec, &Config::example(&[]), |_| BTreeMap::new())),
        key,
        admission: Some(Admission { generation: 1, spec: Some(Arc::new(spec)), rejection: None }),
        keys: Some(Arc::new(KeysOutcome { generation: 1, sequence: 10, ..KeysOutcome::default() })),
        children: Some(ChildrenOutcome { generation: 1, deployment_generation: 1, ..ChildrenOutcome::default() }),
        deployment: typed(json!({"metadata": {"generation": 1}, "spec": {"replicas": 2}, "status": status})),
        ..View::default()
    };
    publish(&mut view, 10, 5);
    for name in ["a", "b"] {
        add_pod(&mut view, name);
        let running = [(Kind::Keys, 10), (Kind::Rules, 10)].into();
        view.workers.insert(name.into(), Worker { running, ..Worker::default() });
    }
    view
}

fn publish(view: &mut View, sequence: u64, since: u64) {
    let revision = Some(Revision { uid: "cards".into(), generation: 1 });
    let outcome = RuleOutcome { revision, active: Active::Generation(1), since, problem: None };
    let (selected, digest) = ([(Key::new("hooks", "cards"), outcome)].into(), Some("sha256:0".into()));
    view.rules = Some(Arc::new(RulesOutcome { generation: 1, sequence, digest, selected, ..RulesOutcome::default() }));
}

fn add_pod(view: &mut View, name: &str) {
    let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    view.pods.push(typed(json!({"metadata": {"name": name, "uid": name}, "status": status})));
}

fn add_draining_pod(view: &mut View, ready: &str) {
    let metadata = json!({"uid": "old", "deletionTimestamp": "2027-01-01T00:00:00Z"});
    view.pods
        .push(typed(json!({"metadata": metadata, "status": {"conditions": [{"type": "Ready", "status": ready}]}})));
}

fn of_endpoint(view: &View, before: &HookEndpointStatus) -> Option<HookEndpointStatus> {
    endpoint::status(view, 1, before, &Config::example(&[]))
}

fn of_rule(views: &[&View], generation: i64, before: &PolicyRuleStatus) -> Option<PolicyRuleStatus> {
    let metadata = json!({"name": "cards", "namespace": "hooks", "uid": "cards", "generation": generation});
    let rule = Guarded::example(json!({"metadata": metadata, "spec": {"match": {}}, "status": before}));
    rule::status(&rule, views, Some(Ok(())))
}

/// The conditions that hold, with the reason of the first.
fn summary(conditions: &[Condition]) -> String {
    let holding: Vec<_> = conditions.iter().filter(|one| one.status == "True").map(|one| one.type_.as_str()).collect();
    format!("{} {}", holding.join("+"), conditions[0].reason)
}

fn endpoint_summary(view: &View) -> String {
    summary(&of_endpoint(view, &HookEndpointStatus::default()).unwrap().conditions)
}

#[test]
fn ready_needs_an_acknowledgement_from_every_pod_that_can_serve() {
    let mut view = serving();
    assert_eq!(endpoint_summary(&view), "Ready Serving");
    add_pod(&mut view, "silent");
    assert_eq!(endpoint_summary(&view), "Reconciling RollingOut");
    assert_eq!(of_endpoint(&view, &HookEndpointStatus::default()).unwrap().ready_replicas, 2);
    view.is_new = true;
    assert_eq!(of_endpoint(&view, &HookEndpointStatus::default()), None);
}

#[test]
fn a_draining_pod_counts_for_as_long_as_it_is_connected() {
    let mut view = serving();
    add_draining_pod(&mut view, "False");
    view.workers.insert("old".into(), Worker { streams: 1, ..Worker::default() });
    assert_eq!(endpoint_summary(&view), "Reconciling RollingOut");
    view.workers.insert("old".into(), Worker::default());
    assert_eq!(endpoint_summary(&view), "Ready Serving");
}

#[test]
fn the_draining_pods_of_a_deleted_namesake_do_not_keep_a_new_endpoint_silent() {
    let mut view = View { is_new: true, ..serving() };
    add_draining_pod(&mut view, "True");
    assert_eq!(endpoint_summary(&view), "Reconciling RollingOut");
}

#[test]
fn a_refused_part_stalls_only_while_it_is_the_published_one() {
    let mut view = serving();
    publish(&mut view, 11, 5);
    view.workers.get_mut("a").unwrap().refused.insert(Kind::Rules, (11, "unknown field".into()));
    assert_eq!(endpoint_summary(&view), "Stalled BundleRefused");
    publish(&mut view, 12, 5);
    assert_eq!(endpoint_summary(&view), "Reconciling RollingOut");
}

#[test]
fn a_failing_archive_is_a_warning_for_as_long_as_its_pod_serves() {
    let mut view = serving();
    view.workers.get_mut("b").unwrap().audit_trouble = Some("archive: no such bucket".into());
    let conditions = of_endpoint(&view, &HookEndpointStatus::default()).unwrap().conditions;
    assert_eq!(summary(&conditions), "Ready+AuditFailing Serving");
    assert_eq!(conditions[1].message, "The pod b cannot deliver to archive: no such bucket.");
    view.pods.pop();
    assert!(!endpoint_summary(&view).contains("AuditFailing"));
}

#[test]
fn a_new_generation_gets_no_status_until_every_step_has_seen_it() {
    let mut view = serving();
    let shared = Endpoint::new(Default::default(), Default::default(), &Default::default());
    shared.admit(view.admission.clone().unwrap());
    shared.report("children", Some(&NotReady::stalled(Reason::NameTaken, "about generation 1")));
    view.failing = shared.failing.get();
    assert_eq!(endpoint::status(&view, 2, &HookEndpointStatus::default(), &Config::example(&[])), None);
    shared.admit(Admission { generation: 2, ..view.admission.unwrap() });
    (view.admission, view.failing) = (shared.admission.get(), shared.failing.get());
    assert_eq!(endpoint::status(&view, 2, &HookEndpointStatus::default(), &Config::example(&[])), None);
}

#[test]
fn a_suspected_trip_outlives_a_leader_until_a_frame_arrives() {
    let mut view = serving();
    view.signs.breaker_tripped = Some(true);
    let tripped = of_endpoint(&view, &HookEndpointStatus::default()).unwrap();
    assert_eq!(summary(&tripped.conditions), "Ready+BreakerSuspected Serving");
    view.signs.breaker_tripped = None;
    assert_eq!(of_endpoint(&view, &tripped).as_ref(), Some(&tripped));
    view.signs.breaker_tripped = Some(false);
    assert_eq!(summary(&of_endpoint(&view, &tripped).unwrap().conditions), "Ready Serving");
}

#[test]
fn a_rules_status_ignores_other_rules_edits_and_new_pods_but_not_a_pod_that_lacks_it() {
    let mut view = serving();
    let ready = of_rule(&[&view], 1, &PolicyRuleStatus::default()).unwrap();
    assert_eq!((summary(&ready.conditions).as_str(), ready.active_generation), ("Ready Active", Some(1)));
    publish(&mut view, 11, 5);
    add_pod(&mut view, "new");
    assert_eq!(of_rule(&[&view], 1, &ready).as_ref(), Some(&ready));
    let first = of_rule(&[&view], 1, &PolicyRuleStatus::default()).unwrap();
    assert_eq!((summary(&first.conditions).as_str(), first.active_generation), ("Reconciling RollingOut", None));
    publish(&mut view, 11, 11);
    assert_eq!(summary(&of_rule(&[&view], 1, &ready).unwrap().conditions), "Reconciling RollingOut");
}

#[test]
fn a_rule_is_not_called_unselected_before_every_endpoint_has_looked() {
    let before = PolicyRuleStatus::default();
    assert_eq!(of_rule(&[&serving()], 2, &before), None);
    assert_eq!(of_rule(&[&View::default()], 1, &before), None);
}

#[test]
fn a_rule_that_nothing_selects_leaves_kstatus_nothing_to_wait_for() {
    assert_eq!(summary(&of_rule(&[], 1, &PolicyRuleStatus::default()).unwrap().conditions), "Ready NotSelected");
}

#[test]
fn an_ingress_is_not_exposed_until_a_controller_gives_it_an_address() {
    let mut view = View { ingress: typed(json!({"status": {"loadBalancer": {}}})), ..serving() };
    assert_eq!(endpoint_summary(&view), "Ready+NotExposed Serving");
    view.ingress = typed(json!({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}));
    assert_eq!(endpoint_summary(&view), "Ready Serving");
}

#[test]
fn a_rule_says_when_an_endpoint_cannot_publish_it() {
    let mut view = serving();
    view.failing.insert(RULES_STEP, NotReady::waiting(Reason::ApiError, "exceeded quota"));
    let status = of_rule(&[&view], 2, &PolicyRuleStatus::default()).unwrap();
    assert_eq!(summary(&status.conditions), "Reconciling EndpointFailing");
    assert!(status.conditions[0].message.ends_with("exceeded quota"));
}

#[test]
fn an_exception_is_active_once_every_pod_has_it_and_ready_once_it_has_expired() {
    let until = "2027-01-05T00:00:00Z";
    let metadata = json!({"name": "ana", "namespace": "hooks", "uid": "ana", "generation": 1});
    let spec = json!({"rules": ["cards"], "match": {"emails": {"in": ["ana@example.com"]}}, "until": until, "reason": "a test"});
    let resource = Guarded::example(json!({"metadata": metadata, "spec": spec}));
    let at = |now: &str, since, problem: Option<NotReady>| {
        let revision = Revision { uid: "ana".into(), generation: 1 };
        let outcome = ExceptionOutcome { revision, rules: vec!["cards".into()], since, problem: problem.map(Box::new) };
        let rules =
            RulesOutcome { exceptions: [(Key::new("hooks", "ana"), outcome)].into(), ..RulesOutcome::default() };
        let view = View { rules: Some(Arc::new(rules)), ..serving() };
        summary(&exception::status(&resource, &[&view], now.parse().unwrap()).unwrap().conditions)
    };
    let (earlier, invalid) = ("2027-01-04T00:00:00Z", NotReady::stalled(Reason::InvalidException, "too long"));
    assert_eq!(at(earlier, 11, None), "Reconciling RollingOut");
    assert_eq!(at(earlier, 10, None), "Ready Active");
    assert_eq!(at(earlier, 10, Some(invalid.clone())), "Stalled InvalidException");
    assert_eq!(at(until, 10, Some(invalid)), "Ready Expired");

    let with = |views: &[&View]| exception::status(&resource, views, earlier.parse().unwrap());
    assert_eq!(with(&[&serving()]), None, "the endpoint has not looked at it yet");
    assert_eq!(summary(&with(&[]).unwrap().conditions), "Ready NotSelected");
}

#[test]
fn records_that_go_only_to_pod_logs_are_a_warning() {
    let with = |sinks: Value| {
        let spec = Some(typed(json!({"signingSecretRef": "signing", "audit": {"sinks": sinks}})));
        endpoint_summary(&View { admission: Some(Admission { generation: 1, spec, rejection: None }), ..serving() })
    };
    assert_eq!(with(json!([{"stdout": {}}])), "Ready+RecordsNotKept Serving");
    assert_eq!(with(json!([{"stdout": {}}, {"http": {"url": "https://siem.example.com"}}])), "Ready Serving");
}

#[test]
fn an_index_is_ready_once_every_pod_has_it_and_stays_so_when_a_refresh_fails() {
    let metadata = json!({"name": "crm", "namespace": "hooks", "uid": "crm", "generation": 1});
    let resource = Guarded::example(json!({"metadata": metadata, "spec": {"url": "s3://a/b", "keyRef": "key"}}));
    let of = |view: &View| data_index::status(&resource, &[view]).unwrap();
    let mut view = serving();
    assert_eq!(summary(&of(&view).conditions), "Ready NotSelected");
    let spec = json!({"url": "s3://a/b", "keyRef": "key", "refresh": "0s"});
    let invalid = data_index::status(&Guarded::example(json!({"metadata": metadata, "spec": spec})), &[&view]);
    assert_eq!(summary(&invalid.unwrap().conditions), "Stalled InvalidSpec");

    let needs = Needs { indexes: ["crm".into()].into(), ..Needs::default() };
    view.rules = Some(Arc::new(RulesOutcome { needs, ..RulesOutcome::default() }));
    assert_eq!(data_index::status(&resource, &[&view]), None, "the keys have not caught up");
    let outcome = IndexOutcome { revision: Some(resource.revision.clone()), is_published: true, problem: None };
    let indexes = [("crm".into(), outcome)].into();
    view.keys = Some(Arc::new(KeysOutcome { sequence: 10, indexes, ..KeysOutcome::default() }));
    view.workers.get_mut("a").unwrap().indexes = Worker::with_tables(&["crm"]).indexes;
    let half = of(&view);
    assert_eq!(summary(&half.conditions), "Reconciling AwaitingIndex");
    assert_eq!((half.rows, half.pods), (Some(7), vec!["a".to_owned()]));

    let mut failing = Worker::with_tables(&["crm"]).indexes.unwrap();
    failing.get_mut("crm").unwrap().trouble = Some(IndexTrouble { reason: "WrongKey".into(), message: "no".into() });
    view.workers.get_mut("b").unwrap().indexes = Some(failing);
    let conditions = of(&view).conditions;
    assert_eq!(
        (summary(&conditions).as_str(), conditions[1].reason.as_str()),
        ("Ready+LoadFailing Loaded", "WrongKey")
    );
}
