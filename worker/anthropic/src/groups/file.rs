//! Groups from a file, for a server that has no API key.

use std::collections::BTreeMap;

use hookgate_bundle::{Group, GroupsPart};

/// Why a file of groups cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// It is not a map of lists.
    #[error("write each group as `NAME: [ADDRESS, ADDRESS]`: {0}")]
    Syntax(String),
    /// Rules ignore case, so they would take the two for one group.
    #[error("the groups {0:?} and {1:?} differ only in letter case; merge them or rename one")]
    SameName(String, String),
    /// A member would never match anyone.
    #[error("the group {group:?} has the member {member:?}, which is neither one address nor one id")]
    Member {
        /// The group's name.
        group: String,
        /// What was written.
        member: String,
    },
}

/// Reads YAML or JSON that maps each group's name to its members' addresses or ids.
pub fn read_groups(text: &str) -> Result<GroupsPart, FileError> {
    let listed: BTreeMap<String, Option<Vec<String>>> =
        serde_saphyr::from_str(text).map_err(|error| FileError::Syntax(error.to_string()))?;
    let (mut part, mut spellings) = (GroupsPart::default(), BTreeMap::new());
    for (name, members) in listed {
        if let Some(other) = spellings.insert(name.to_lowercase(), name.clone()) {
            return Err(FileError::SameName(other, name));
        }
        let members = members.iter().flatten().map(|member| member.trim()).filter(|member| !member.is_empty());
        let members = members.map(|member| match member {
            _ if member.contains([' ', ',', ';', '*', '<']) => {
                Err(FileError::Member { group: name.clone(), member: member.to_owned() })
            }
            _ if member.contains('@') => Ok(member.to_lowercase()),
            _ => Ok(member.to_owned()),
        });
        let group = Group { id: name.clone(), members: members.collect::<Result<_, _>>()? };
        part.groups.insert(name, group);
    }
    Ok(part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let clean = read_groups(r#"{"Deal team": ["ana@example.com", "user_01A"], "Empty": []}"#).unwrap();
        assert!(clean.groups["Deal team"].members.iter().eq(["ana@example.com", "user_01A"]));
        let saved = "\u{feff}Deal team:\r\n  - Ana@Example.com \r\n\r\n  - user_01A\r\nEmpty:\r\n";
        assert_eq!(read_groups(saved), Ok(clean));
    }

    #[test]
    fn two_groups_are_not_merged_by_their_names() {
        let read = read_groups("Sales: [a@example.com]\nsales: [b@example.com]");
        assert_eq!(read, Err(FileError::SameName("Sales".into(), "sales".into())));
    }

    #[test]
    fn what_would_match_nobody_is_refused() {
        assert!(matches!(read_groups("Sales:\n- a@example.com, b@example.com"), Err(FileError::Member { .. })));
        for text in ["Sales,a@example.com", "Sales: a@example.com", "Sales: []\nSales: [a@example.com]"] {
            assert!(matches!(read_groups(text), Err(FileError::Syntax(_))), "{text}");
        }
    }
}
