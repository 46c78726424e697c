//! Faults under drill that touch the whole cluster, in short.

use crate::faults::{Length, nodes, outage, pressure};

#[test]
fn node_maintenance_loses_nothing_and_a_kill_little() {
    nodes::drain_eviction_and_kill(Length::Short);
}

#[test]
fn a_control_plane_outage_loses_nothing() {
    outage::operator_and_api_server(Length::Short);
}

#[test]
fn pressure_gets_verdicts_and_no_oom_kill() {
    pressure::in_512_mib();
}

#[test]
fn a_data_index_survives_refreshes_and_an_outage_of_its_store() {
    crate::faults::indexes::refreshes_and_an_outage(Length::Short);
}
