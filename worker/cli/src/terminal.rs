//! Output that behaves on a terminal, in a pipe and in a file.

use std::{
    borrow::Cow,
    fmt::{self, Display},
    io::{self, BufWriter, IsTerminal, Write},
};

use clap::builder::styling::{AnsiColor, Style};
use hookgate_audit::record::spell_out_controls;
pub(crate) use hookgate_console::text::counted;
use hookgate_policy::steers_display;

/// What a shell reports for a program that SIGPIPE ended. Zero would pass a check that never finished.
const CLOSED_PIPE: i32 = 141;

/// Buffered standard output that ends the process quietly once its reader has gone. Flush it to see errors.
pub(crate) fn stdout() -> impl Write {
    BufWriter::with_capacity(64 * 1024, QuietPipe(io::stdout()))
}

/// Writes a command's whole output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = stdout();
    out.write_all(text.as_ref())?;
    out.flush()
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// Other people's text with its control characters escaped, so that it cannot steer a terminal or forge a line.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_display) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if steers_display(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

/// Indented JSON that cannot steer a terminal either.
pub(crate) fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(value)?.lines().map(|line| spell_out_controls(line) + "\n").collect())
}

/// The first three of `total` names, as in `a, b, c and 4 more`.
pub(crate) fn first_few(names: &[impl AsRef<str>], total: u64) -> String {
    let shown: Vec<_> = names.iter().take(3).map(AsRef::as_ref).collect();
    match total - shown.len() as u64 {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), indicatif::HumanCount(more)),
    }
}

struct QuietPipe(io::Stdout);

impl Write for QuietPipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(exit_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect_err(exit_if_closed)
    }
}

fn exit_if_closed(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(CLOSED_PIPE);
    }
}

/// Colours text for one stream, if that is a terminal and `NO_COLOR` is not set.
#[derive(Clone, Copy)]
pub(crate) struct Colors {
    pub(crate) enabled: bool,
}

impl Colors {
    pub(crate) fn stdout() -> Self {
        Self::of(&io::stdout())
    }

    pub(crate) fn stderr() -> Self {
        Self::of(&io::stderr())
    }

    fn of(stream: &impl IsTerminal) -> Self {
        let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { enabled: stream.is_terminal() && !declined }
    }

    pub(crate) fn red(self, text: impl Display) -> impl Display {
        self.paint(AnsiColor::Red.on_default().bold(), text)
    }

    pub(crate) fn green(self, text: impl Display) -> impl Display {
        self.paint(AnsiColor::Green.on_default().bold(), text)
    }

    pub(crate) fn yellow(self, text: impl Display) -> impl Display {
        self.paint(AnsiColor::Yellow.on_default().bold(), text)
    }

    pub(crate) fn bold(self, text: impl Display) -> impl Display {
        self.paint(Style::new().bold(), text)
    }

    pub(crate) fn dim(self, text: impl Display) -> impl Display {
        self.paint(Style::new().dimmed(), text)
    }

    /// Width and alignment apply to the text, not to the escape codes.
    fn paint(self, style: Style, text: impl Display) -> impl Display {
        let style = if self.enabled { style } else { Style::new() };
        fmt::from_fn(move |f| {
            write!(f, "{style}")?;
            text.fmt(f)?;
            write!(f, "{style:#}")
        })
    }
}
