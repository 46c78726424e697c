//! Conversation memory.

use std::collections::BTreeSet;

use hookgate_database::{Address, Conversations, Database};
use jiff::{SignedDuration, Timestamp};

crate::on_both!(replicas_merge_their_facts, a_conversation_expires_as_a_whole);

const CHAT: [u8; 16] = [7; 16];

fn facts(numbers: impl IntoIterator<Item = usize>) -> BTreeSet<[u8; 16]> {
    numbers.into_iter().map(|number| (number as u128).to_be_bytes()).collect()
}

fn day(number: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * number)
}

async fn replicas_merge_their_facts(address: Address) {
    let replicas = [(); 4].map(|()| Database::create(&address).unwrap());
    assert_eq!(replicas[0].recall("a", &[CHAT], day(0)).await, Ok(Conversations::new()));
    let writes = replicas.iter().enumerate().map(async |(index, replica)| {
        let noted = [(CHAT, facts(index..index + 1500)), ([8; 16], facts([index]))].into();
        replica.remember("a", &noted, day(0)).await.unwrap();
    });
    futures::future::join_all(writes).await;
    let merged = [(CHAT, facts(0..1503)), ([8; 16], facts(0..4))].into();
    assert_eq!(replicas[1].recall("a", &[CHAT, [8; 16], [9; 16]], day(0)).await, Ok(merged));
    assert_eq!(replicas[2].recall("b", &[CHAT], day(0)).await, Ok(Conversations::new()));
}

async fn a_conversation_expires_as_a_whole(address: Address) {
    let database = Database::create(&address).unwrap();
    for (facts, time) in [(facts([1]), day(0)), (facts([]), day(20)), (facts([2]), day(1))] {
        database.remember("a", &[(CHAT, facts)].into(), time).await.unwrap();
    }
    let just_before_its_deletion = day(50) - SignedDuration::from_mins(1);
    assert_eq!(database.recall("a", &[CHAT], just_before_its_deletion).await, Ok(Conversations::new()));
    for (time, left) in [(day(49), Some(facts([1, 2]))), (day(51), None)] {
        database.forget_conversations("a", time).await.unwrap();
        assert_eq!(database.recall("a", &[CHAT], day(0)).await.unwrap().remove(&CHAT), left);
    }
}
