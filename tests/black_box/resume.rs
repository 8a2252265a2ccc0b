//! `run`, interrupted in every way.

use std::time::{Duration, Instant};

use rustix::process::{Signal, kill_process};

use crate::lab::{Lab, PATIENCE, Process, assert_begins_as_known, is_alive, wait_until};
use crate::logs::{DEBUG_LOGS, acknowledged, assert_nothing_acknowledged_is_granted_again};

/// Its later stages take several shards each.
const SWEEP: &str =
    "run staircase dawson --to 22 --positions 4 --tests 3 --table steps --table classes";

/// Waits for a few more results, and a little longer.
fn some_moment(run: &mut Process, random: &mut fastrand::Rng) {
    let results = acknowledged(&run.stderr()).len() + random.usize(5..15);
    wait_until("results are in", || {
        acknowledged(&run.stderr()).len() >= results || run.has_ended()
    });
    std::thread::sleep(Duration::from_micros(random.u64(..5000)));
}

#[test]
fn the_same_command_resumes_after_ctrl_c_or_a_kill() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(1));
    let command = format!("{SWEEP} --workers 2 --threads 1 {DEBUG_LOGS}");
    let mut interruptions = 0;
    for signal in [Signal::KILL, Signal::INT, Signal::KILL, Signal::TERM, Signal::KILL] {
        let mut run = lab.spawn(&command);
        some_moment(&mut run, &mut random);
        let workers = run.children();
        run.signal(signal);
        let outcome = run.finish();
        wait_until("the workers are gone", || !workers.iter().copied().any(is_alive));
        if outcome.code != Some(0) {
            interruptions += 1;
            assert_eq!(outcome.code, (signal != Signal::KILL).then_some(130), "{}", outcome.stderr);
        }
    }
    assert!(interruptions > 0);
    let resumed = lab.run(&command);
    assert!(resumed.stderr.contains("resumed"), "{}", resumed.stderr);
    assert_eq!(resumed.stdout, Lab::new().ok(SWEEP));
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    lab.ok("verify");
}

/// The table of a sweep that two workers share, and that is killed amid its blocks of sections.
fn killed_among_sections(sweep: &str) -> String {
    let (lab, command) = (Lab::new(), format!("{sweep} --workers 2 --threads 1 {DEBUG_LOGS}"));
    let blocks = |log: &str| {
        let is_block =
            |line: &&str| line.contains("finished a stage") && line.contains("-sections/");
        log.lines().filter(is_block).count()
    };
    lab.spawn(&command).kill_when("sections are stored", |log| blocks(log) > 10);
    let resumed = lab.run(&command);
    assert!(resumed.code == Some(0) && blocks(&resumed.stderr) > 10);
    assert_nothing_acknowledged_is_granted_again(&lab.all_logs());
    lab.ok("verify");
    resumed.stdout
}

/// This game splits no heap, so plain search reaches the heaps at which sections are shared.
#[test]
fn sections_that_outlast_a_kill_give_what_plain_search_does() {
    let sweep = "run staircase 0.3122 --to 38 --positions 2 --tests 3 --check 0 --format csv";
    assert_eq!(killed_among_sections(sweep), Lab::new().ok(&format!("{sweep} --method search")));
}

/// No other program gets past heap 40, so the later rows only show that the docs are up to date.
#[test]
fn dawson_resumes_among_its_sections() {
    let resumed = killed_among_sections("run staircase dawson --to 57 --check 0 --format csv");
    assert_begins_as_known(&resumed, include_str!("../known/dawson_staircase.csv"), 40);
    assert_begins_as_known(&resumed, include_str!("../../docs/results/dawson-3-2.csv"), 57);
}

#[test]
fn a_kill_while_the_store_is_being_made_does_no_harm() {
    let calm = Lab::new().ok("run staircase dawson --to 3");
    for made in ["", "gamesweep-store.json", "lock", "identity", "index"] {
        let lab = Lab::new();
        let mut run = lab.spawn("run staircase dawson --to 3");
        let started = Instant::now();
        while !lab.path("gamesweep-store").join(made).exists() && !run.has_ended() {
            assert!(started.elapsed() < PATIENCE, "{made} is never made");
        }
        run.signal(Signal::KILL);
        run.finish();
        assert_eq!(lab.ok("run staircase dawson --to 3"), calm);
    }
}

#[test]
fn a_killed_worker_is_replaced() {
    let (lab, mut random) = (Lab::new(), fastrand::Rng::with_seed(2));
    let mut run = lab.spawn(&format!("{SWEEP} {DEBUG_LOGS}"));
    for _ in 0..3 {
        some_moment(&mut run, &mut random);
        run.children().into_iter().for_each(|worker| _ = kill_process(worker, Signal::KILL));
    }
    let outcome = run.finish();
    assert!(outcome.stderr.contains("lost a worker"), "{}", outcome.stderr);
    assert_eq!(outcome.stdout, Lab::new().ok(SWEEP));
    assert_nothing_acknowledged_is_granted_again(&outcome.stderr);
}

#[test]
fn not_even_a_stopped_worker_outlives_a_killed_run() {
    let lab = Lab::new();
    let mut run = lab.spawn(&format!("run staircase dawson --to 64 --workers 2 {DEBUG_LOGS}"));
    wait_until("both have joined", || run.stderr().matches("a worker joined").count() == 2);
    let workers = run.children();
    assert_eq!(workers.len(), 2);
    kill_process(workers[0], Signal::STOP).unwrap();
    run.signal(Signal::KILL);
    wait_until("the workers are gone", || !workers.iter().copied().any(is_alive));
}

#[test]
fn smaller_heaps_are_visible_while_larger_ones_are_solved() {
    let lab = Lab::new();
    let mut run = lab.spawn("run staircase dawson --to 64 --label far --threads 1");
    run.wait_for("started");
    wait_until("heap 9 is there", || lab.ok("results far --format csv").contains("\n9,3,3^1431,"));
    assert_eq!(lab.json("status far")["tables"]["sweeps"][0]["state"], "running");
    lab.fails("run staircase kayles --to 3", 1, "another coordinator");
    lab.fails("serve", 1, "another coordinator");
    assert!(!run.has_ended());
    lab.ok("cancel far");
    let cancelled = run.finish();
    assert_eq!(cancelled.code, Some(1));
    assert!(cancelled.stderr.contains("was cancelled") && cancelled.stdout.contains("3^1431"));
}

#[test]
fn resume_finishes_all_that_is_not_cancelled() {
    let lab = Lab::new();
    for (label, game) in [("one", "dawson"), ("two", "kayles"), ("three", "0.07")] {
        lab.ok(&format!("submit staircase {game} --to 6 --label {label}"));
    }
    lab.ok("pause two");
    lab.ok("cancel three");
    lab.ok("resume");
    let status = lab.json("status");
    let states = [0, 1, 2].map(|row| status["tables"]["sweeps"][row]["state"].as_str().unwrap());
    assert_eq!(states, ["finished", "finished", "cancelled"]);
    assert_eq!(lab.ok("resume three"), Lab::new().ok("run staircase 0.07 --to 6"));
}

#[test]
fn a_waiting_client_takes_over_from_a_run_that_ends() {
    let lab = Lab::new();
    let mut run = lab.spawn("run staircase dawson --to 3 --workers 0 --listen 127.0.0.1");
    run.wait_for("started");
    let client = lab.spawn("submit staircase kayles --to 6 --wait");
    client.wait_for("started");
    run.signal(Signal::INT);
    assert_eq!(client.finish().stdout, Lab::new().ok("run staircase kayles --to 6"));
}

#[test]
fn the_command_that_a_message_offers_finishes_the_sweep_in_its_own_store() {
    let (lab, store) = (Lab::new(), "--store \"my store\"");
    lab.ok(&format!("submit staircase dawson --to 9 --label few {store}"));
    let offered = |command: &str| {
        let message = lab.fails(&format!("{command} few {store}"), 0, "goes on").stderr;
        message.split('`').nth(1).unwrap().replace('\'', "\"").replace("gamesweep ", "")
    };
    let command = offered("pause");
    assert_eq!(offered("results"), command);
    lab.ok(&command);
    assert_eq!(lab.json(&format!("results few {store}"))["finished"], true);
    for command in ["pause", "cancel"] {
        lab.fails(&format!("{command} few {store}"), 0, "has already ended");
    }
}
