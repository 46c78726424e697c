//! The archive on a real S3 server, which is killed half way.

use std::{collections::BTreeMap, net::Ipv4Addr};

use hookgate_audit::archive::Reader;
use hookgate_test_s3::S3Server;
use serde_json::json;

use crate::{
    archive::read_all,
    rig::{Rig, prompt},
};

#[tokio::test]
#[ignore = "needs weed"]
async fn nothing_is_lost_to_a_wrong_key_or_an_outage() {
    let mut weed = S3Server::with_bucket("audit", Ipv4Addr::LOCALHOST);
    let mut options =
        BTreeMap::from([("aws_endpoint".into(), weed.url()), ("aws_access_key_id".into(), "tester".into())]);
    let from = json!({"aws_secret_access_key": "s3"});
    let archive = json!({"url": "s3://audit/hookgate", "frames": "All", "options": options, "optionsFrom": from});
    let rig = Rig::new(json!({"archive": archive, "tokens": {"s3": "wrong"}}));

    let (mut rng, mut sent) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    let mut send = |frames| {
        for _ in 0..frames {
            let text: String = (0..rng.usize(..40_000)).map(|_| rng.lowercase()).collect();
            let (id, body) = (format!("req-{}", sent.len()), prompt(&text));
            rig.judge(&id, &body);
            sent.insert(id, body);
        }
    };
    send(20);
    rig.until_it_fails("archive").await;
    rig.configure(json!({"archive": archive, "tokens": {"s3": weed.secret}}));
    rig.flush().await;

    weed.kill();
    for _ in 0..3 {
        send(50);
        rig.until_it_fails("archive").await;
    }
    weed.start();
    send(20);
    rig.flush().await;

    options.insert("aws_secret_access_key".into(), weed.secret.clone());
    let frames = read_all(&Reader::open("s3://audit/hookgate", &options).unwrap()).await;
    assert_eq!((frames.len(), rig.dropped("archive")), (190, [0.0; 3]));
    assert!(frames.into_iter().map(|frame| (frame.header.request_id, frame.body)).collect::<BTreeMap<_, _>>() == sent);
}
