//! Telling how much of a sweep was checked, and whose work was not.

use gamesweep_proto::v1::{Contributor, Sweep};

use crate::text::{elided, say};

const WORKERS_NAMED: usize = 5;
const TITLE_CHARACTERS: usize = 60;

/// Rounded down, so that 100% means all.
fn percent(share: f64) -> String {
    format!("{}%", (share * 1e4 + 1e-6).floor() / 100.0)
}

pub fn share(sweep: &Sweep) -> String {
    format!("Checked: {} of the computing time.", percent(sweep.checked))
}

fn lines(sweep: &Sweep) -> Vec<String> {
    let mut lines = vec![share(sweep)];
    let is_short = |seconds: f64, checked: f64| checked < sweep.check * seconds * (1.0 - 1e-9);
    let is_whole_short = is_short(1.0, sweep.checked);
    let mut short = Vec::from_iter(sweep.contributors.iter().filter(|it| {
        is_short(it.seconds, it.checked_seconds) && (is_whole_short || it.checked_shards == 0)
    }));
    let unchecked = |it: &Contributor| it.seconds - it.checked_seconds;
    short.sort_by(|one, other| unchecked(other).total_cmp(&unchecked(one)));
    if !short.is_empty() {
        let (share, fraction) = (percent(sweep.check), sweep.check);
        let advice =
            if fraction < 1.0 { " `--check 1` checks all, whatever that costs." } else { "" };
        lines.push(format!("That falls short of {share} for each worker.{advice} Unchecked:"));
    }
    for it in short.iter().take(WORKERS_NAMED) {
        let mut line = format!("  {:.3} of {:.3} s by {}", unchecked(it), it.seconds, it.worker);
        if !it.least_checked_stage.is_empty() {
            line += &format!(", the most in {}", elided(&it.least_checked_stage, TITLE_CHARACTERS));
        }
        lines.push(line);
    }
    if let more @ 1.. = short.len().saturating_sub(WORKERS_NAMED) {
        lines.push(format!("  and work of {more} more, which `status` lists"));
    }
    lines
}

pub fn tell(sweep: &Sweep) {
    say!("{}", lines(sweep).join("\n"));
}

#[test]
fn a_worker_with_no_check_is_named_though_the_share_is_met() {
    let contributor = |worker: &str, checked_shards| Contributor {
        worker: worker.into(),
        seconds: 10.0,
        checked_shards,
        checked_seconds: checked_shards as f64,
        least_checked_stage: "rows".into(),
        ..Default::default()
    };
    let contributors = vec![contributor("a@x", 1), contributor("b@y", 0)];
    let mut sweep = Sweep { check: 0.01, checked: 0.05, contributors, ..Default::default() };
    assert_eq!(lines(&sweep)[2..], ["  10.000 of 10.000 s by b@y, the most in rows"]);
    sweep.check = 0.0;
    assert_eq!(lines(&sweep), ["Checked: 5% of the computing time."]);
}
