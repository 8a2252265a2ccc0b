//! Progress on standard error: a bar on a terminal, and an occasional line otherwise.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use gamesweep_proto::v1::{Sweep, SweepState};
use indicatif::{ProgressBar, ProgressStyle};

use crate::text::say;

const STEPS: u64 = 1000;
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(120);

pub struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
    next_line: Duration,
    /// The problems that were told already.
    told: Vec<String>,
}

impl Progress {
    /// With a bar, for work whose end is known.
    pub fn with_bar() -> Self {
        Self::new("{elapsed_precise} [{bar:30}] {wide_msg}")
    }

    pub fn without_bar() -> Self {
        Self::new("{elapsed_precise} {wide_msg}")
    }

    fn new(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).map(|style| style.progress_chars("=> "));
        let bar = ProgressBar::new(STEPS).with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let bar = (std::io::stderr().is_terminal() && !bar.is_hidden()).then_some(bar);
        Self { bar, started: Instant::now(), next_line: FIRST_LINE, told: Vec::new() }
    }

    pub fn show(&mut self, share: f64, text: String) {
        let elapsed = self.started.elapsed();
        if let Some(bar) = &self.bar {
            bar.set_position((share * STEPS as f64) as u64);
            bar.set_message(text);
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + elapsed.min(LONGEST_SILENCE);
            say!("[{}] {text}", duration(elapsed.as_secs_f64()));
        }
    }

    pub fn show_sweep(&mut self, sweep: &Sweep) {
        for problem in &sweep.problems {
            if !self.told.contains(problem) {
                let tell = || say!("Sweep {}: {problem}.", sweep.id);
                self.bar.as_ref().map_or_else(tell, |bar| bar.suspend(tell));
                self.told.push(problem.clone());
            }
        }
        let mut text = format!("{:.0}%", (sweep.progress * 100.0).floor());
        if let Some(seconds) = sweep.seconds_left {
            text += &format!(", about {} left", duration(seconds));
        }
        let running = sweep.open_stages.iter().filter(|stage| stage.running_shards > 0);
        let titles: Vec<_> = running.map(|stage| stage.title.as_str()).take(3).collect();
        match sweep.state() {
            SweepState::Waiting => text += ": waiting for a worker",
            SweepState::Paused => text += ": paused",
            _ if !titles.is_empty() => text += &format!(": {}", titles.join(", ")),
            _ => {}
        }
        self.show(sweep.progress, text);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.0} s"),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        ..200_000.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86400.0),
    }
}
