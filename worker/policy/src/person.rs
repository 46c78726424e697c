//! Who a frame is from.

use std::borrow::Cow;

use hookgate_protocol::Envelope;

/// The actor's id, or else their address in lower case. None for a frame that names nobody.
pub(crate) fn person(envelope: &Envelope) -> Option<Cow<'_, str>> {
    let [id, email] = [&envelope.actor_id, &envelope.email].map(|it| it.as_deref().filter(|it| !it.is_empty()));
    id.map(Cow::from).or_else(|| email.map(|email| email.to_lowercase().into()))
}
