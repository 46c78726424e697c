//! What every program's reader is given.

use crate::shell::{DOWNLOADED, LOCAL_DATA, Shell, StepId, UNKNOWN};
use crate::words::any_listed;

/// One run of a program.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// In lower case, without folder or `.exe`.
    pub(super) name: &'a str,
    pub(super) args: &'a [String],
    pub(super) input: &'a str,
    pub(super) step: StepId,
}

impl Run<'_> {
    /// Whether any argument, in any letter case, is in `list`.
    pub(super) fn mentions(&self, list: &str) -> bool {
        any_listed(list, self.args)
    }

    /// The output of a program that does something unknown with its input: data keeps its origin.
    pub(super) fn derived(&self) -> String {
        derived_from(self.input)
    }
}

pub(super) fn derived_from(data: &str) -> String {
    [DOWNLOADED, LOCAL_DATA].into_iter().find(|origin| data.contains(origin)).unwrap_or(UNKNOWN).to_owned()
}

/// Follows the command that a wrapper starts.
pub(super) fn inner(shell: &mut Shell, command: &[String], input: &str) -> String {
    shell.deeper(|shell| shell.run_program(command, input).1)
}
