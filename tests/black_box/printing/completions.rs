//! `completions`.

use std::process::Command;

use crate::lab::Lab;

#[test]
fn bash_completes_commands_censuses_and_flags() {
    let lab = Lab::new();
    lab.write("script", lab.ok("completions bash"));
    let press_tab = r#"source ./script; COMP_WORDS=(gamesweep "$@"); COMP_CWORD=$#
        _gamesweep gamesweep "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        ("subm", "submit"),
        ("run stair", "staircase"),
        ("run cram-sums --comp", "--components"),
        ("serve --dash", "--dashboard"),
        ("results --format l", "latex"),
    ] {
        let mut bash = Command::new("bash");
        let outcome =
            lab.spawn_command(bash.args(["-c", press_tab, "bash"]).args(typed.split(' ')));
        assert_eq!(outcome.finish().stdout.trim(), offered, "{typed}");
    }
}

#[test]
fn other_shells_get_a_script_too() {
    let lab = Lab::new();
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(lab.ok(&format!("completions {shell}")).contains("staircase"), "{shell}");
    }
    lab.fails("completions csh", 2, "bash");
}
