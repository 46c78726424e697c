//! Lists of words, and the words in a name.

/// Whether `word`, in any letter case, is in a list of words that spaces separate.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    // Searching for the word's last letter is faster than splitting the list. Options all have the same first one.
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some(last) = word.last() else { return false };
    memchr::memchr2_iter(last.to_ascii_lowercase(), last.to_ascii_uppercase(), list).any(|at| {
        let (head, after) = list.split_at(at + 1);
        let entry = || head.rsplit(|&byte| byte == b' ').next().unwrap_or(head);
        matches!(after, [] | [b' ', ..]) && entry().eq_ignore_ascii_case(word)
    })
}

/// The words of `delete_project`, `drop-database` or `volumeDelete`, in lower case.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    const MAX_NAME_CHARACTERS: usize = 256;
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in name.chars().take(MAX_NAME_CHARACTERS) {
        if character.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub(crate) fn any_listed(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| listed(list, word))
}
