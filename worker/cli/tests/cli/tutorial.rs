//! docs/tutorial.md, followed as a reader follows it.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use tempfile::TempDir;

use crate::{hookgate, manual::REPOSITORY, serve::Serving, stderr, stdout, until};

/// What the page prints where each reader gets a value of their own, and the text that comes before that value.
const PLACEHOLDERS: [(&str, &str); 2] = [("hg-5f0c1e9a7b3d2c41", "(ref: "), ("K7M2-9QXA", "reply \"release ")];

struct Reader {
    home: TempDir,
    /// The `cd` and `export` lines so far, which a reader's shell would remember.
    shell_state: String,
    /// The latest value that was printed for each placeholder.
    values: [String; 2],
    server: Option<Serving>,
}

impl Reader {
    fn run(&self, script: &str) -> Output {
        let binaries = Path::new(env!("CARGO_BIN_EXE_hookgate")).parent().unwrap();
        let values = PLACEHOLDERS.iter().zip(&self.values);
        let script = values.fold(script.to_owned(), |script, ((shown, _), value)| script.replace(shown, value));
        Command::new("/bin/sh")
            .args(["-ec", &format!("{}{script}", self.shell_state)])
            .current_dir(REPOSITORY)
            .env_clear()
            .env("HOME", self.home.path())
            .env("PATH", format!("{}:/usr/bin:/bin", binaries.display()))
            .envs(self.server.as_ref().map(|server| ("HOOKGATE_URL", server.url())))
            .output()
            .unwrap()
    }

    fn follow_script(&mut self, script: &str) {
        if let Some(arguments) = script.strip_prefix("hookgate serve ") {
            let mut command = hookgate();
            command.env("HOME", self.home.path()).current_dir(PathBuf::from(stdout(&self.run("pwd")).trim()));
            self.server = Some(Serving::start_as(command, &Vec::from_iter(arguments.split_whitespace())));
            return;
        }
        let output = self.run(script);
        assert!(output.status.success(), "{script}{}{}", stdout(&output), stderr(&output));
        let lasting =
            script.split_inclusive('\n').filter(|line| line.starts_with("cd ") || line.starts_with("export "));
        self.shell_state.extend(lasting);
    }

    /// Repeats the command until it prints that, since the server takes a moment to load files and to store records.
    fn follow_command(&mut self, command: &str, shown: &str) {
        let mut printed = String::new();
        until(&format!("`{command}` to print `{shown}`"), || {
            let output = self.run(command);
            printed = stdout(&output);
            eprint!("$ {command}\n{printed}{}", stderr(&output));
            output.status.code() == Some(shown.starts_with("deny").into()) && fits(shown, &printed)
        });
        for ((placeholder, before), value) in PLACEHOLDERS.iter().zip(&mut self.values) {
            if shown.contains(placeholder) {
                *value = printed.split_once(before).unwrap().1[..placeholder.len()].to_owned();
            }
        }
    }
}

/// Whether the page shows this output, where `…` and the placeholders stand for any text.
fn fits(shown: &str, printed: &str) -> bool {
    let unwrapped = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let shown = PLACEHOLDERS.iter().fold(unwrapped(shown), |shown, (placeholder, _)| shown.replace(placeholder, "…"));
    let printed = unwrapped(printed);
    let mut parts = shown.split('…').map(str::trim);
    let rest = printed.strip_prefix(parts.next().unwrap());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    rest.is_some_and(|rest| rest.is_empty() || shown.ends_with('…'))
}

#[test]
fn each_command_of_the_tutorial_prints_what_it_shows() {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/tutorial.md")).unwrap();
    let home = tempfile::tempdir().unwrap();
    let mut reader = Reader { home, shell_state: String::new(), values: Default::default(), server: None };
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => reader.follow_script(script),
            ("console", session) => {
                for step in format!("\n{session}").split("\n$ ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    reader.follow_command(command, shown);
                }
            }
            (language, _) => panic!("a block of {language:?} would go untested"),
        }
    }
    let mut server = reader.server.unwrap();
    server.signal("INT");
    let records = server.finish();
    for effect in ["shadow", "enforced", "excepted", "released"] {
        assert!(records.iter().any(|record| record["matches"][0]["effect"] == effect), "no record is {effect}");
    }
}
