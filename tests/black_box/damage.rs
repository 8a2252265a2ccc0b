//! Flipped bytes and a full disk.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::formats::fixture;
use crate::lab::{BINARY, Lab};
use crate::logs::{DEBUG_LOGS, acknowledged};

const SWEEP: &str = "run staircase dawson --to 9 --label nine --table steps --table classes";

/// A lab in which `SWEEP` has run, and its tables.
fn swept() -> (Lab, String) {
    let lab = Lab::new();
    let tables = lab.ok(SWEEP);
    (lab, tables)
}

/// sled's file is mostly zeros that nothing reads, so those are spared.
fn flip(path: &Path, random: &mut fastrand::Rng) {
    let mut bytes = fs::read(path).unwrap();
    let used = bytes.iter().rposition(|&byte| byte != 0).unwrap();
    bytes[random.usize(..=used)] ^= 1 << random.u32(..8);
    fs::write(path, bytes).unwrap();
}

/// The tables, after the rebuild that an error may ask for.
fn recover(lab: &Lab, sweep: &str) -> String {
    let outcome = lab.run(sweep);
    if outcome.code == Some(0) {
        return outcome.stdout;
    }
    assert_eq!(outcome.code, Some(1), "{}", outcome.stderr);
    assert!(
        outcome.stderr.contains("gamesweep rebuild --store gamesweep-store"),
        "{}",
        outcome.stderr
    );
    lab.ok("rebuild");
    lab.ok(sweep)
}

#[test]
fn a_flipped_byte_in_a_stage_is_found_and_computed_again() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(1));
    let right = lab.ok(SWEEP);
    for trial in 0..8 {
        let stages = lab.files("gamesweep-store/stages");
        flip(&stages[random.usize(..stages.len())], &mut random);
        if trial % 2 == 0 {
            let partial = lab.ok("results nine --table steps --table classes --format json");
            let rows = partial.lines().filter(|line| line.contains("\"heap\""));
            let whole = lab.ok(&format!("{SWEEP} --format json"));
            rows.for_each(|row| assert!(whole.contains(row.trim_end_matches(',')), "{row}"));
            // Damage in a part that nobody read is still there.
            lab.run("verify");
        } else {
            lab.fails("verify", 1, "damaged");
        }
        assert_eq!(lab.ok(SWEEP), right);
        lab.ok("verify");
    }
}

#[test]
fn a_damaged_blob_never_reaches_a_later_stage() {
    let (lab, _) = swept();
    for path in lab.files("gamesweep-store/stages") {
        let mut bytes = fs::read(&path).unwrap();
        bytes["gamesweep stage 1\n".len()] ^= 1;
        fs::write(path, bytes).unwrap();
    }
    let larger = "run staircase dawson --to 11";
    assert_eq!(lab.ok(larger), Lab::new().ok(larger));
}

#[test]
fn flipped_bytes_in_an_unfinished_store_give_the_right_tables() {
    // The sample was killed in the middle of this sweep.
    let sweep =
        "run staircase dawson --to 20 --positions 4 --tests 3 --table steps --table classes";
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(2));
    let right = lab.ok(&format!("{sweep} --store calm"));
    let trials = std::env::var("GAMESWEEP_FLIPS").map_or(1, |text| text.parse().unwrap());
    for part in ["index/db", "index/db", "index/db", "index", "sweeps", "identity"].repeat(trials) {
        lab.copy(&fixture("store"), "gamesweep-store");
        let files = lab.files(&format!("gamesweep-store/{part}"));
        flip(&files[random.usize(..files.len())], &mut random);
        assert_eq!(recover(&lab, sweep), right, "{part}");
    }
}

#[test]
fn a_store_that_sled_cannot_open_is_rebuilt_without_computing() {
    let (lab, right) = swept();
    for path in lab.files("gamesweep-store/index") {
        fs::write(path, "not what sled wrote here, by a long way").unwrap();
    }
    lab.fails("results nine", 1, "gamesweep rebuild --store gamesweep-store");
    lab.ok("rebuild");
    assert_eq!(lab.ok("results nine --table steps --table classes"), right);
}

#[test]
fn a_damaged_export_is_refused_whole() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(3));
    lab.ok(SWEEP);
    lab.ok("export whole");
    let whole = fs::read(lab.path("whole")).unwrap();
    for trial in 0..12 {
        let length = if trial < 3 { random.usize(20..whole.len()) } else { whole.len() };
        lab.write("damaged", &whole[..length]);
        if length == whole.len() {
            flip(&lab.path("damaged"), &mut random);
        }
        lab.fails("import damaged --store other", 2, "cannot import damaged");
        assert!(lab.files("other/stages").is_empty());
    }
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
#[test]
fn writes_that_fail_stop_the_sweep_and_it_resumes_whole() {
    let sweep = "run staircase dawson --to 33 --format csv";
    let right = Lab::new().ok(sweep);
    for kibibytes in [1, 16] {
        let lab = Lab::new();
        let script = format!("ulimit -f {kibibytes}; exec {BINARY} {sweep}");
        let full = lab.bash(&script).finish();
        assert_eq!(full.code, Some(1), "{}", full.stderr);
        assert!(full.stderr.contains("no room left") && full.stdout.is_empty(), "{}", full.stderr);
        assert_eq!(lab.ok(sweep), right);
        lab.ok("verify");
    }
}

#[test]
fn rebuilding_for_a_damaged_identity_keeps_a_sound_index() {
    let lab = Lab::new();
    lab.copy(&fixture("store"), "gamesweep-store");
    let before = lab.ok("status");
    flip(&lab.path("gamesweep-store/identity"), &mut fastrand::Rng::with_seed(4));
    lab.fails("status", 1, "gamesweep rebuild");
    lab.ok("rebuild");
    assert_eq!(lab.ok("status"), before);
}

#[test]
fn removing_one_sweep_spares_another_whose_record_is_damaged() {
    let (lab, _) = swept();
    let (stages, record) =
        (lab.files("gamesweep-store/stages"), lab.files("gamesweep-store/sweeps"));
    lab.ok("run staircase kayles --to 3 --label other");
    flip(&record[0], &mut fastrand::Rng::with_seed(5));
    lab.ok("remove other");
    assert_eq!(lab.files("gamesweep-store/stages"), stages);
}

#[test]
fn verify_reports_a_lost_stage_that_others_were_computed_from() {
    let (lab, _) = swept();
    for path in lab.files("gamesweep-store/stages") {
        if String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("outcomes at heap 3") {
            fs::remove_file(path).unwrap();
        }
    }
    lab.fails("verify", 1, "is gone");
}

#[test]
fn a_store_whose_marker_is_gone_is_rebuilt() {
    let (lab, right) = swept();
    fs::remove_file(lab.path("gamesweep-store/gamesweep-store.json")).unwrap();
    lab.fails("status", 1, "gamesweep rebuild");
    assert_eq!(recover(&lab, SWEEP), right);
}

#[test]
fn verify_reports_every_shard_that_a_flipped_bit_in_the_index_costs() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(6));
    let run = lab.spawn(&format!("run semigroups --genus 70 --store killed {DEBUG_LOGS}"));
    run.kill_when("shards are stored", |log| acknowledged(log).len() >= 8);
    let shards = || lab.json("status")["tables"]["contributors"][0]["shards"].as_u64();
    lab.copy(&lab.path("killed"), "gamesweep-store");
    let (stored, mut losses) = (shards(), 0);
    lab.ok("verify");
    for _ in 0..6 * std::env::var("GAMESWEEP_FLIPS").map_or(1, |text| text.parse().unwrap()) {
        lab.copy(&lab.path("killed"), "gamesweep-store");
        flip(&lab.path("gamesweep-store/index/db"), &mut random);
        let flipped = fs::read(lab.path("gamesweep-store/index/db")).unwrap();
        recover(&lab, "status");
        if shards() != stored {
            lab.fails("verify", 1, "the index was damaged");
            let kept = lab.files("gamesweep-store/damaged");
            assert!(kept.iter().any(|path| fs::read(path).unwrap() == flipped));
            losses += 1;
        }
    }
    assert!(losses > 0);
}

/// Root may write anywhere, so it runs a copy of the binary as nobody.
#[test]
fn a_store_that_cannot_be_written_to_is_read_verified_and_exported() {
    let lab = Lab::new();
    lab.copy(&fixture("store"), "gamesweep-store");
    let commands = ["status", "results finished", "verify"];
    let right = commands.map(|command| lab.ok(command));
    let script = format!("cp {BINARY} copy && chmod 755 . && chmod -R a+rX,a-w gamesweep-store");
    assert_eq!(lab.bash(&script).finish().code, Some(0));
    let contents =
        || Vec::from_iter(lab.files("gamesweep-store").iter().map(|it| fs::read(it).unwrap()));
    let before = contents();
    let read = |arguments: &str| {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("./copy {arguments}")]);
        if rustix::process::geteuid().is_root() {
            command.uid(65534);
        }
        let outcome = lab.spawn_command(&mut command).finish();
        assert_eq!(outcome.code, Some(0), "{arguments}: {}", outcome.stderr);
        outcome
    };
    assert_eq!(commands.map(|command| read(command).stdout), right);
    assert!(read("export - > /dev/null").stderr.contains("Exported 2 sweeps"));
    read("verify --recompute 0.1");
    assert!(contents() == before);
    lab.bash("chmod -R u+w gamesweep-store").finish();
}
