//! Notices a stray quote in a CSV file. The parser ends its cell at the next quote, and so loses the rows between.

use std::io::{self, Read};

#[derive(Clone, Copy)]
enum State {
    CellStart,
    Plain,
    Quoted,
    /// After a quote that ends a cell, unless another follows.
    Closed,
    /// Among spaces after that quote.
    Padding,
}

/// Passes its input on unchanged.
pub(super) struct Quotes<R> {
    input: R,
    separator: u8,
    state: State,
    line: u64,
    /// The line of the last opening quote.
    opened: u64,
    /// The first line whose quote is closed only in the middle of a cell on a later line.
    pub(super) stray: Option<u64>,
}

impl<R> Quotes<R> {
    pub(super) fn new(input: R, separator: u8) -> Self {
        Self { input, separator, state: State::CellStart, line: 1, opened: 0, stray: None }
    }

    fn see(&mut self, byte: u8) {
        self.state = match (self.state, byte) {
            (State::Quoted, b'"') => State::Closed,
            (State::Quoted, _) | (State::Closed, b'"') => State::Quoted,
            (State::CellStart, b'"') => {
                self.opened = self.line;
                State::Quoted
            }
            _ if byte == self.separator || matches!(byte, b'\r' | b'\n') => State::CellStart,
            (State::Closed | State::Padding, b' ') => State::Padding,
            (State::Closed | State::Padding, _) if self.opened < self.line => {
                self.stray.get_or_insert(self.opened);
                State::Plain
            }
            _ => State::Plain,
        };
        self.line += u64::from(byte == b'\n');
    }
}

impl<R: Read> Read for Quotes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        buffer[..len].iter().for_each(|&byte| self.see(byte));
        Ok(len)
    }
}
