//! The cells and tables that several pages share.

use hookgate_audit::record::Effect;
use hookgate_database::{FindingSummary, Incident};
use jiff::Timestamp;

use crate::{
    table::{Cell, Table},
    text::{grouped, people},
    visit::Visit,
};

/// `namespace/name` without its namespace.
pub(crate) fn short_name(name: &str) -> &str {
    name.split_once('/').map_or(name, |(_, name)| name)
}

/// The parts that are not empty, with a dot between them.
pub(crate) fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ")
}

fn and_more(count: i64) -> String {
    if count > 1 { format!("and {} more", grouped(count - 1)) } else { String::new() }
}

impl Visit {
    pub(crate) fn rule_cell(&self, rule: &str) -> Cell {
        if rule.is_empty() {
            return Cell::text("Could not be judged");
        }
        Cell::text(short_name(rule)).link(self.link("/rules", &[("rule", rule)]))
    }

    pub(crate) fn person_cell(&self, person: &str) -> Cell {
        if person.is_empty() {
            return Cell::text("Unknown");
        }
        Cell::text(person).link(self.link("/people", &[("person", person)]))
    }

    pub(crate) fn time_cell(&self, time: Timestamp) -> Cell {
        Cell::unbroken(self.clock.short(time))
    }

    fn denial_link(&self, reference: &str) -> String {
        self.link("/denial", &[("reference", reference)])
    }

    /// It leads to the last frame that held the finding.
    fn finding_cell(&self, finding: &FindingSummary) -> Cell {
        let FindingSummary { detector, subject, tool, host, .. } = finding;
        // Eight digits tell values apart. The Denial page and the exports have all of them.
        let subject = subject.get(..11).filter(|_| subject.starts_with("fp_")).unwrap_or(subject);
        let name = if detector.is_empty() { "request" } else { detector };
        Cell::text(name).link(self.denial_link(&finding.reference_id)).detail(joined([subject, tool, host]))
    }

    pub(crate) fn findings_table(&self, title: &str, findings: &[FindingSummary], empty: &'static str) -> Table {
        let row = |finding: &FindingSummary| {
            let effect = if let [only] = finding.effects[..] { only.name() } else { "" };
            let everyone = || self.link("/findings", &[("finding", &finding.id.to_string()), ("effect", effect)]);
            let people = match finding.people {
                ..2 => self.person_cell(&finding.person),
                count => Cell::text(people(count)).link(everyone()),
            };
            [
                self.finding_cell(finding),
                self.rule_cell(&finding.rule).effects(&finding.effects),
                people,
                Cell::text(&finding.file).detail(and_more(finding.files)),
                Cell::number(finding.frames),
                self.time_cell(finding.first),
                self.time_cell(finding.last),
            ]
        };
        let headings = ["Finding", "Rule and effect", "People", "Files", "Frames", "First seen", "Last seen"];
        Table::new(title, headings, findings.iter().map(row), empty)
    }

    /// For findings that are listed by person, with their notes.
    pub(crate) fn notes_table(
        &self,
        title: &str,
        effect: Effect,
        rows: &[FindingSummary],
        empty: &'static str,
    ) -> Table {
        let row = |finding: &FindingSummary| {
            [
                self.finding_cell(finding),
                self.rule_cell(&finding.rule),
                self.person_cell(&finding.person),
                Cell::text(&finding.note),
                Cell::text(&finding.file).detail(and_more(finding.files)),
                self.time_cell(finding.first),
            ]
        };
        let note = if effect == Effect::Released { "Reason" } else { "Exception" };
        Table::new(title, ["Finding", "Rule", "Person", note, "Files", "First used"], rows.iter().map(row), empty)
    }

    pub(crate) fn incidents_table(&self, title: &str, incidents: &[Incident], empty: &'static str) -> Table {
        let row = |incident: &Incident| {
            [
                Cell::unbroken(incident.reference_id.clone()).link(self.denial_link(&incident.reference_id)),
                self.time_cell(incident.time),
                self.person_cell(&incident.person),
                self.rule_cell(&incident.rule).detail(&incident.cause),
                Cell::text(&incident.application),
                Cell::number(incident.frames),
            ]
        };
        let headings = ["Reference", "Time", "Person", "Rule", "Application", "Frames"];
        Table::new(title, headings, incidents.iter().map(row), empty)
    }
}
