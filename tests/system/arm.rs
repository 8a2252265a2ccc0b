//! Builds for 64-bit Arm. That for Linux runs under qemu, and that for macOS cannot be run here.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use crate::builds::{build, target_folder};
use crate::lab::{Lab, Process, assert_begins_as_known, wait_until, words};
use crate::logs::{DEBUG_LOGS, acknowledged};

/// A sweep of each census, a table from elsewhere, and how many of its rows the sweep reaches.
const SWEEPS: [(&str, &str, usize); 11] = [
    ("staircase dawson --to 14", include_str!("../known/dawson_staircase.csv"), 14),
    ("quotients 0.123 --to 50", "order,p_portion,period,preperiod\n20,5,5,5", 1),
    ("nim-values 0.77 0.07 0.33 0.45 0.156 --to 9000", include_str!("../known/nim_periods.csv"), 5),
    ("semigroups --genus 25", include_str!("../known/semigroup_counts.csv"), 26),
    ("sylver --genus 14", include_str!("../known/sylver_genera.csv"), 14),
    ("sylver-positions 5,7 5,7,8", "outcome,winning_moves\nN,8\nP,", 2),
    ("cram 3x3..7", include_str!("../known/cram.csv"), 5),
    ("cram-sums 2x3+2x3 2x4+3x3", include_str!("../known/cram_sums.csv"), 2),
    ("domineering 2x2..4 3x3..4", include_str!("../known/domineering.csv"), 5),
    ("forms --pool day1", "forms,already_canonical,need_bypass,values\n256,22,31,22", 1),
    ("recipes nim fibonacci-heap", "sums,wrong\n78,0\n66,17", 2),
];

fn cross_build(target: &str) -> PathBuf {
    build(&[".ci/cross-build", target]);
    target_folder().join(target).join("debug/gamesweep")
}

#[test]
fn it_compiles_and_links_for_macos() {
    let binary = std::fs::read(cross_build("aarch64-apple-darwin")).unwrap();
    let [magic, processor, _, kind] = [0, 1, 2, 3].map(|word| binary.as_chunks().0[word]);
    // In <mach-o/loader.h>: MH_MAGIC_64, CPU_TYPE_ARM64 and MH_EXECUTE.
    assert_eq!([magic, processor, kind].map(u32::from_le_bytes), [0xfeed_facf, 0x0100_000c, 2]);
}

#[test]
fn an_arm_worker_and_a_native_one_agree_on_every_shard_of_each_census() {
    let (lab, binary) = (Lab::new(), cross_build("aarch64-unknown-linux-gnu"));
    // Else the native worker would take the emulated one for stuck, and check its own results.
    let coordinator = lab.serve("--lease-timeout 240");
    let work = format!("work --access gamesweep-store/worker.json --threads 1 {DEBUG_LOGS} --name");
    let mut qemu = Command::new("qemu-aarch64");
    qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(binary).args(words(&work)).arg("arm");
    let (arm, native) = (lab.spawn_command(&mut qemu), lab.spawn(&format!("{work} native")));
    wait_until("both have joined", || coordinator.stderr().matches("a worker joined").count() == 2);

    let shards = |worker: &Process| {
        let receipts = acknowledged(&worker.stderr());
        BTreeSet::from_iter(receipts.into_iter().map(|it| (it.stage, it.start, it.end)))
    };
    for (sweep, known, rows) in SWEEPS {
        let before = shards(&arm).len();
        let table = lab.ok(&format!("submit {sweep} --check 1 --wait --format csv"));
        assert_begins_as_known(&table, known, rows);
        wait_until(&format!("both have delivered the same shards of {sweep}"), || {
            shards(&arm).len() > before && shards(&arm) == shards(&native)
        });
    }
    assert!(!coordinator.stderr().contains("results differ"));
    lab.ok("verify");
}
