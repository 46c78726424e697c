//! The manual's links, and its list of commands.
#![expect(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

use std::{fs, path::Path};

use crate::{hookgate, stdout};

pub(crate) const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A page without its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// Whether GitHub gives one of the page's headings this anchor.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    prose(page).lines().filter(|line| line.starts_with('#')).any(|heading| {
        let mut words = heading.trim_start_matches('#').trim().to_lowercase();
        words.retain(|it| it.is_alphanumeric() || "-_ ".contains(it));
        words.replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let files = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(Path::new(REPOSITORY).join(folder)).unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            count += 1;
            if !target.exists() || !(anchor.is_empty() || has_anchor(&target, anchor)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(count > 100, "only {count} links were found");
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_command_is_on_the_page_of_commands() {
    let page = prose(&Path::new(REPOSITORY).join("docs/cli.md"));
    let help = stdout(&hookgate().arg("--help").output().unwrap());
    // A long description goes on in lines that are indented further.
    let lines = help.split_once("Commands:\n").unwrap().1.lines().filter(|line| !line.starts_with("   "));
    let list = lines.map_while(|line| line.split_whitespace().next());
    let commands = Vec::from_iter(list.filter(|command| *command != "help"));
    assert!(commands.contains(&"serve"), "{help}");
    for command in commands {
        assert!(page.contains(&format!("[`{command}`](")), "{command}");
    }
}
