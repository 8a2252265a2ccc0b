//! The whole command, from an empty store: `cargo bench --bench staircase [-- HEAP...]`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The peak resident memory of a process and of its children, in KiB, by process.
fn note_peaks(process: u32, peaks: &mut std::collections::BTreeMap<u32, u64>) {
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap_or_default();
    let folder = std::path::PathBuf::from(format!("/proc/{process}"));
    let status = read(folder.join("status"));
    let line = status.lines().find(|line| line.starts_with("VmHWM:"));
    peaks.extend(
        line.and_then(|line| Some((process, line.split_whitespace().nth(1)?.parse().ok()?))),
    );
    for thread in std::fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
        for child in read(thread.path().join("children")).split_whitespace() {
            note_peaks(child.parse().unwrap(), peaks);
        }
    }
}

/// Seconds, and MiB for all processes together.
fn sweep(heap: u32) -> (f64, u64) {
    let store = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let started = Instant::now();
    let mut run = Command::new(env!("CARGO_BIN_EXE_gamesweep"))
        .args(["run", "staircase", "dawson", "--to", &heap.to_string(), "--store"])
        .arg(store.path())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peaks = Default::default();
    while run.try_wait().unwrap().is_none() {
        note_peaks(run.id(), &mut peaks);
        std::thread::sleep(Duration::from_millis(5).max(started.elapsed() / 200));
    }
    assert!(run.wait().unwrap().success());
    (started.elapsed().as_secs_f64(), peaks.values().sum::<u64>() / 1024)
}

fn main() {
    let mut heaps: Vec<u32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if heaps.is_empty() {
        heaps = vec![16, 40, 50, 60];
    }
    println!("heap  median s  slowest s  peak MiB");
    for heap in heaps {
        let mut runs = [(); 3].map(|()| sweep(heap));
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let memory = runs.iter().map(|run| run.1).max().unwrap();
        println!("{heap:>4}  {:>8.2}  {:>9.2}  {memory:>8}", runs[1].0, runs[2].0);
    }
}
