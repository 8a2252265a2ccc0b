//! `run sylver-positions`, and the certificates of Sylver Coinage.

use crate::lab::{Lab, rows, wait_until};

#[test]
fn the_rows_are_those_of_solve_on_any_number_of_workers() {
    let lab = Lab::new();
    lab.write("positions.csv", "position\n\"5,7,8\"\n{13, 17}\n");
    let sweep = "sylver-positions 7,9 --from positions.csv --format csv";
    for (flags, engine) in [("", "--workers 3 --threads 1"), ("--first", "--threads 3 --check 1")] {
        let solve =
            |position| rows(&lab.ok(&format!("solve sylver {position} {flags} --format csv")));
        let expected = ["7,9", "5,7,8", "13,17"].map(solve).concat();
        assert_eq!(rows(&lab.ok(&format!("run {sweep} {flags} {engine}"))), expected);
    }
    lab.ok("verify --recompute 1");
    lab.fails("run sylver-positions 4,6", 2, "gcd of the generators is 2");
    lab.fails("run sylver-positions 5,7 1,2", 2, "the game is over");
}

#[test]
fn a_search_that_is_killed_goes_on_from_its_hints() {
    let (lab, command) =
        (Lab::new(), "run sylver-positions 16,19 --first --threads 1 --format csv");
    let has_hints = |_: &str| {
        lab.path("gamesweep-store/hints").exists() && !lab.files("gamesweep-store/hints").is_empty()
    };
    lab.spawn(command).kill_when("hints are stored", has_hints);
    assert_eq!(rows(&lab.ok(command))[0]["winning_moves"], "53");
}

#[test]
fn a_strategy_is_the_same_from_solve_and_from_a_sweep_and_is_checked() {
    let lab = Lab::new();
    lab.ok("solve sylver 11,13 --first --certificate solved.json");
    lab.ok("run sylver-positions 11,13 --first --certificate swept.json");
    let text = std::fs::read_to_string(lab.path("solved.json")).unwrap();
    assert_eq!(std::fs::read_to_string(lab.path("swept.json")).unwrap(), text);
    let least = &rows(&lab.ok("solve sylver 11,13 --first --format csv"))[0]["winning_moves"];
    assert_eq!(&rows(&lab.ok("check solved.json --format csv"))[0]["winning_move"], least);

    assert!(text.contains("\n\"2 3\",\n"));
    for altered in ["\n", "\n\"2 3\",\n\"5 7\",\n"] {
        lab.write("altered.json", text.replace("\n\"2 3\",\n", altered));
        lab.fails("check altered.json", 1, "has no reply");
    }
}

#[test]
fn every_thread_helps_again_after_its_worker_was_killed() {
    let lab = Lab::new();
    let _coordinator = lab.serve("");
    lab.ok("submit sylver-positions 31,37 --check 0");
    let running = || lab.json("status")["tables"]["stages"][0]["running_shards"].clone();
    for _ in 0..2 {
        let worker =
            lab.spawn("work --access gamesweep-store/worker.json --threads 7 --memory 50M");
        worker.kill_when("all its threads search", |_| running() == 7);
        wait_until("it is lost", || running() == 0);
    }
}
