//! Each mistake gets a message that names its cause, and damages nothing.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::lab::{BINARY, Lab, words};

#[test]
fn bad_arguments_are_refused_before_a_store_is_made() {
    let lab = Lab::new();
    for (arguments, cause) in [
        ("run staircase 0.18G --to 5", "0.18G"),
        ("run staircase dawson --to 0", "not 0"),
        ("run staircase dawson --to -3", "-3"),
        ("run staircase dawson --to 500", "too large"),
        ("run staircase dawson --to 60 --positions 14", "too large"),
        ("run staircase dawson --to 5 --table stairs", "steps, classes, questions"),
        ("run staircase dawson --to 5 --format csv --table steps --table classes", "one table"),
        ("run staircase dawson --to 5 --check 2", "from 0 to 1"),
        ("run staircase dawson --to 5 --check NaN", "from 0 to 1"),
        ("run staircase dawson --to 5 --memory lots", "8G"),
        ("run staircase dawson --to 5 --threads 0", "from 1 to"),
        ("run staircase dawson --to 5 --workers 0", "--listen"),
        ("run staircase dawson --to 5 --label \"\"", "empty"),
        ("serve --listen host:port", "HOST:PORT"),
        ("solve octal dawson 3+x", "3+x"),
        ("solve octal chess 3", "chess"),
        ("status", "there is no store"),
        ("resume", "there is no store"),
        ("work --access nowhere.json", "nowhere.json"),
        ("import nowhere", "nowhere"),
    ] {
        assert_eq!(lab.fails(arguments, 2, cause).stdout, "");
    }
    assert!(!lab.path("gamesweep-store").exists());
}

#[test]
fn a_folder_that_is_not_a_store_is_left_alone() {
    let lab = Lab::new();
    fs::create_dir(lab.path("thesis")).unwrap();
    lab.write("thesis/draft.tex", "text");
    lab.fails("run staircase dawson --to 3 --store thesis", 2, "not a gamesweep store");
    lab.fails("rebuild --store thesis", 2, "not a gamesweep store");
    lab.fails("run staircase dawson --to 3 --store thesis/draft.tex", 2, "not a folder");
    lab.fails("import thesis/draft.tex", 2, "not a gamesweep export");
    lab.fails("status --access thesis/draft.tex", 2, "not an access file");
    lab.ok("run staircase dawson --to 3");
    lab.fails("export thesis/draft.tex", 2, "not an export");
    assert_eq!(lab.files("thesis"), [lab.path("thesis/draft.tex")]);
    assert_eq!(lab.read("thesis/draft.tex"), "text");
}

#[test]
fn an_unwritable_store_is_named() {
    let lab = Lab::new();
    lab.ok("run staircase dawson --to 3 --store old");
    fs::create_dir(lab.path("new")).unwrap();
    // Root may write anywhere, so it runs a copy of the binary as nobody.
    let is_root = rustix::process::geteuid().is_root();
    assert!(Command::new("cp").arg(BINARY).arg(lab.path("copy")).status().unwrap().success());
    fs::set_permissions(lab.path(""), Permissions::from_mode(0o755)).unwrap();
    let chmod = |mode| {
        Command::new("chmod").args(["-R", mode, "old", "new"]).current_dir(lab.path("")).status()
    };
    assert!(chmod("a-w").unwrap().success());
    for store in ["old", "new", "new/inner"] {
        let mut command = Command::new(lab.path("copy"));
        command.args(words(&format!("run staircase dawson --to 4 --store {store}")));
        if is_root {
            command.uid(65534);
        }
        let outcome = lab.spawn_command(&mut command).finish();
        assert_eq!(outcome.code, Some(1));
        let message = outcome.stderr.to_lowercase();
        assert!(message.contains(store) && message.contains("permission denied"), "{message}");
    }
    assert!(chmod("u+w").unwrap().success());
    lab.ok("verify --store old");
}

#[test]
fn a_sweep_is_named_by_its_label_or_an_unambiguous_prefix() {
    let lab = Lab::new();
    let submit = |heap| lab.ok(&format!("submit staircase dawson --to {heap}")).trim().to_owned();
    let mut ids = vec![submit(1)];
    while !ids[..ids.len() - 1].iter().any(|id| id[..1] == ids[ids.len() - 1][..1]) {
        ids.push(submit(ids.len() + 1));
    }
    lab.fails(&format!("results {}", &ids[ids.len() - 1][..1]), 2, "could be any of");
    lab.ok(&format!("results {}", ids[0][..8].to_uppercase()));
    lab.fails("results nothing", 2, "\"nothing\"");
    lab.fails("remove \"\"", 2, "no sweep");
    lab.ok("submit staircase kayles --to 1 --label \"=1+1, a\"");
    lab.fails("submit staircase kayles --to 2 --label \"=1+1, a\"", 2, "is taken");
    assert!(lab.ok("status --format csv").contains(",\"'=1+1, a\","));
}

#[test]
fn files_from_a_later_release_are_refused_as_such() {
    let lab = Lab::new();
    lab.ok("run staircase dawson --to 3");
    lab.write("gamesweep-store/gamesweep-store.json", r#"{"format": 99}"#);
    lab.fails("status", 1, "later gamesweep");
    lab.fails("rebuild", 1, "later gamesweep");
    lab.write("later.json", r#"{"format": 99}"#);
    lab.fails("work --access later.json", 2, "later gamesweep");
    lab.write("later", "gamesweep export 2\n");
    lab.fails("import later --store new", 2, "later gamesweep");
}

#[test]
fn a_long_list_or_name_is_refused_at_once_and_quoted_in_short() {
    let lab = Lab::new();
    lab.write("many", "1..11x1..11\n".repeat(100_000));
    lab.write("long", format!("3x4\n{}\n", "9".repeat(100_000)));
    lab.write("games", "kayels\ndawsn\n0.07\n");
    for (arguments, cause) in [
        ("run cram --from many", "line 83: the list passes the limit"),
        ("run cram-sums --from long", "line 2"),
        ("run forms --from long", "line 1"),
        ("run quotients --from games --to 9", "line 1: \"kayels\""),
        (&format!("run semigroups --genus {}", "9".repeat(9000)), "a genus is"),
        (&format!("run semigroups --genus 5 --name {}", "n".repeat(100)), "--name will not do"),
    ] {
        assert!(lab.fails(arguments, 2, cause).stderr.len() < 700);
    }
    assert!(!lab.path("gamesweep-store").exists());
}

#[test]
fn a_new_store_is_private_and_submit_has_its_own_examples_and_formats() {
    let lab = Lab::new();
    let submitted = lab.json("submit semigroups --genus 5 --table counts");
    assert_eq!(submitted["tables"]["submitted"][0]["state"], "waiting");
    assert_eq!(lab.path("gamesweep-store").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    let help = lab.ok("submit sylver --help");
    assert!(help.contains("gamesweep submit --wait sylver") && !help.contains("gamesweep run"));
}

#[test]
fn an_access_file_with_a_foreign_certificate_or_a_missing_field_is_explained() {
    let lab = Lab::new();
    let _coordinators = (lab.serve("--store ours"), lab.serve("--store other"));
    let read = |store: &str| -> serde_json::Value {
        serde_json::from_slice(&fs::read(lab.path(store).join("access.json")).unwrap()).unwrap()
    };
    let mut access = read("ours");
    access["certificate"] = read("other")["certificate"].take();
    fs::write(lab.path("mixed.json"), access.to_string()).unwrap();
    lab.fails("status --access mixed.json", 1, "is the access file from another store?");
    access.as_object_mut().unwrap().remove("secret");
    fs::write(lab.path("short.json"), access.to_string()).unwrap();
    lab.fails("status --access short.json", 2, "missing field `secret`");
}
