//! The commands in the README and in `docs`.
//!
//! A `console` block is run, in one folder for each page, and must print what it shows. A line `...`
//! stands for any lines. The commands in other blocks take long or need a lab, so they are only parsed.

use std::path::{Path, PathBuf};

use crate::lab::Lab;

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { pages(&path) } else { vec![path] };
    paths.flat_map(within).filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// Each page, with the language and the text of each of its blocks.
fn blocks() -> Vec<(PathBuf, Vec<(String, String)>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |page: PathBuf| {
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let unindented = |text: &str| {
            let indent = text.len() - text.trim_start_matches(' ').len();
            String::from_iter(text.lines().flat_map(|it| [it.get(indent..).unwrap_or(""), "\n"]))
        };
        (page, blocks.map(|(language, text)| (language.to_owned(), unindented(text))).collect())
    };
    pages(&root.join("docs")).into_iter().chain([root.join("README.md")]).map(read).collect()
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [same, more @ ..]) => {
            line.trim_end() == same.trim_end() && matches(rest, more)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn shell(lab: &Lab, command: &str) -> String {
    let binary = env!("CARGO_BIN_EXE_gamesweep");
    let script = format!("set -o pipefail; gamesweep() {{ '{binary}' \"$@\"; }}; {command}");
    let outcome = lab.bash(&script).finish();
    assert_eq!(outcome.code, Some(0), "{command}: {}", outcome.stderr);
    outcome.stdout
}

#[test]
fn each_example_prints_what_it_shows() {
    let mut count = 0;
    for (page, blocks) in blocks() {
        let lab = Lab::new();
        for (_, text) in blocks.iter().filter(|(language, _)| language == "console") {
            for example in format!("\n{text}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let printed = shell(&lab, command);
                let lines = |text| Vec::from_iter(str::trim_end(text).lines());
                assert!(
                    matches(&lines(shown), &lines(&printed)),
                    "{page:?}: {command} prints\n{printed}"
                );
                count += 1;
            }
        }
    }
    assert!(count >= 20, "only {count} examples were found");
}

#[test]
fn each_other_command_has_only_flags_that_exist() {
    let (lab, mut count) = (Lab::new(), 0);
    for (_, text) in blocks().into_iter().flat_map(|page| page.1).filter(|it| it.0 != "console") {
        for command in
            text.replace("\\\n", " ").lines().filter(|line| line.starts_with("gamesweep "))
        {
            // The flags before --help are parsed, and nothing is done.
            let ends =
                [" #", " >", " | ", " &", " -- "].into_iter().filter_map(|end| command.find(end));
            shell(&lab, &format!("{} --help", &command[..ends.min().unwrap_or(command.len())]));
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}
