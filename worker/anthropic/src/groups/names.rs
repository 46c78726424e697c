//! Which group a name in a rule stands for.

use hookgate_policy::suggestion;

use super::lists::Listed;

/// The id of the one group with this id or name, or else what to write instead.
pub(super) fn resolve<'a>(name: &str, listed: &'a [Listed]) -> Result<&'a str, String> {
    let lowercase = name.to_lowercase();
    // Anthropic lets two groups have one name, and picking either could widen an exception.
    let is_meant = |group: &&Listed| group.id == name || group.name.trim().to_lowercase() == lowercase.trim();
    let ids: Vec<_> = listed.iter().filter(is_meant).map(|group| group.id.as_str()).collect();
    match ids[..] {
        [id] => Ok(id),
        [] => Err(match suggestion(name, listed.iter().map(|group| group.name.as_str())) {
            Some(nearest) => format!("there is no group {name:?}; did you mean {nearest:?}?"),
            None => format!("there is no group {name:?}"),
        }),
        _ => Err(format!("several groups have the name {name:?}; name one by its id: {ids:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stands_for_exactly_one_group() {
        let listed = [("g1", "Deal team"), ("g2", "Sales"), ("g3", "sales")];
        let listed = listed.map(|(id, name)| Listed { id: id.into(), name: name.into() });
        let resolve = |name| resolve(name, &listed);
        assert_eq!([resolve("Deal team"), resolve("DEAL TEAM"), resolve("g3")], [Ok("g1"), Ok("g1"), Ok("g3")]);
        assert_eq!(resolve("Deal taem").unwrap_err(), r#"there is no group "Deal taem"; did you mean "Deal team"?"#);
        assert!(resolve("Sales").unwrap_err().ends_with(r#"by its id: ["g2", "g3"]"#));
    }
}
