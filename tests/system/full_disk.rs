//! A disk that is really full: a small tmpfs, in a mount namespace that ends with the test.

use std::process::Command;

const SCRIPT: &str = r#"
set -u
sweep() { "$GAMESWEEP" run staircase dawson --to 36 --positions 4 --format csv --store "$1"; }
sweep calm > calm.csv || exit 10
for size in 8k 24k 64k 200k 600k; do
    mkdir "$size" && mount -t tmpfs -o "size=$size" tmpfs "$size" || exit 11
    for try in 1 2; do
        sweep "$size/store" > full.csv 2> full.log
        code=$?
        cat full.log >&2
        [ $code = 1 ] && [ ! -s full.csv ] && grep -q 'no room left' full.log || exit 12
    done
    mount -t tmpfs -o remount,size=200m tmpfs "$size" || exit 13
    sweep "$size/store" | cmp - calm.csv || exit 14
    "$GAMESWEEP" verify --store "$size/store" || exit 15
done

mkdir disk && mount -t tmpfs -o size=20m tmpfs disk && cp -R calm disk/store || exit 20
id=$("$GAMESWEEP" submit staircase dawson --to 36 --positions 4 --store calm)
rescue() {
    "$GAMESWEEP" results "$id" --format csv --store disk/store | cmp - calm.csv &&
        "$GAMESWEEP" status --store disk/store && "$GAMESWEEP" verify --store disk/store &&
        "$GAMESWEEP" export rescued --store disk/store
}
cat /dev/zero > disk/filler
TMPDIR=disk rescue || exit 21
mount -o remount,ro disk && rescue || exit 22
"#;

#[test]
fn a_full_disk_stops_the_sweep_and_it_resumes_whole_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let mut unshare = Command::new("unshare");
    if !rustix::process::geteuid().is_root() {
        unshare.arg("--map-root-user");
    }
    unshare.args(["--mount", "bash", "-c", SCRIPT]).current_dir(&folder);
    let outcome = unshare.env("GAMESWEEP", env!("CARGO_BIN_EXE_gamesweep")).output().unwrap();
    let log = String::from_utf8_lossy(&outcome.stderr);
    assert!(outcome.status.success() && !log.contains("panicked"), "{}\n{log}", outcome.status);
}
