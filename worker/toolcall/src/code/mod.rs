//! Reads programs in Python, JavaScript, Ruby, Perl and PHP for what they remove, run, open and fetch.
//!
//! Nothing is parsed. The program becomes a row of tokens, and each name with a bracket after it is taken for a call.
//! Its arguments are worked out from string literals and from the variables that were given one earlier. That is
//! enough for one-liners and short scripts.

mod calls;
mod network;
mod orm;
mod tokens;

pub(crate) use calls::read;
pub(crate) use tokens::Language;
