//! Writes down where data goes to, and whether any comes from outside.

use super::state::{Shell, StepId};
use crate::Recipient;
use crate::flow::payload;

impl Shell {
    pub(crate) fn send(&mut self, step: StepId, recipient: Recipient) {
        self.steps[step.0].recipients.push(recipient);
    }

    /// Notes a send to each of `recipients`, or to an unknown one if there are none.
    pub(crate) fn send_to_all(&mut self, step: StepId, recipients: impl IntoIterator<Item = Recipient>) {
        let mut recipients = recipients.into_iter().peekable();
        if recipients.peek().is_none() {
            self.send(step, Recipient::Unknown);
        }
        self.steps[step.0].recipients.extend(recipients);
    }

    /// Notes that data goes to a URL or an address, unless that is on this machine.
    pub(crate) fn send_to(&mut self, step: StepId, address: &str) {
        // Clients disagree on whether a backslash ends the host.
        let other_reading = address.contains('\\').then(|| Recipient::at(&address.replace('\\', "%5C"))).flatten();
        self.steps[step.0].recipients.extend(Recipient::at(address).into_iter().chain(other_reading));
    }

    /// Notes a request for `url`, which is a send if it has a body or data in the URL. Its answer is outside content.
    pub(crate) fn request(&mut self, step: StepId, url: &str, has_body: bool) {
        self.download(url);
        if has_body || payload::in_url(url) {
            self.send_to(step, url);
        }
    }

    /// Notes a URL that may be asked for, by a program or a tool of which no more is known.
    pub(crate) fn visit(&mut self, step: StepId, url: &str) {
        if url.get(..4).is_some_and(|scheme| crate::listed("http git+", scheme)) && payload::in_url(url) {
            self.send_to(step, url);
        }
    }

    /// Notes that something is read from `address`.
    pub(crate) fn download(&mut self, address: &str) {
        self.outside_content |= Recipient::at(address).is_some();
    }

    pub(crate) fn read_outside_content(&mut self) {
        self.outside_content = true;
    }

    pub(crate) fn context(&mut self, step: StepId, name: &str) {
        // One variable gives its context to every command after it.
        if !name.is_empty() && self.afford_value(name.len()) {
            self.steps[step.0].contexts.push(name.to_owned());
        }
    }
}
