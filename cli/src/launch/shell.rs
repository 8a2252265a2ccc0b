//! Commands that a shell will read.

use std::ffi::OsStr;

use crate::failure::Failure;

/// The words as one line that a shell would split into the same words.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String, Failure> {
    let quote = |word: &OsStr| {
        let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
        quoted.map(String::from).ok_or_else(|| Failure::bad_input(format!("{word:?} is not UTF-8")))
    };
    let words: Result<Vec<_>, _> = words.into_iter().map(|word| quote(word.as_ref())).collect();
    Ok(words?.join(" "))
}

#[test]
fn a_shell_reads_quoted_words_as_they_were() {
    let words = ["a b", "it's", "\"", "$HOME", "`id`", "-n", "", "a\nb", "*", "~", "\\", "!;#é"];
    let script = format!("printf '<%s>' {}", quoted(words).unwrap());
    let echoed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8(echoed).unwrap(), words.map(|it| format!("<{it}>")).concat());
}
