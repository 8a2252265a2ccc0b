//! The commands and their flags. All of them are promised to users, but for the hidden ones.

mod censuses;

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use gamesweep_census::CERTIFICATES;
use tracing::level_filters::LevelFilter;

use self::censuses::CensusArguments;
use crate::client::flags::{Network, Store, Target};
use crate::client::on_end::OnEnd;
use crate::dashboard::DashboardArguments;
use crate::failure::{Exit, Failure};
use crate::input::values::{
    parse_fraction, parse_memory, parse_name, parse_seconds, parse_threads,
};
use crate::launch::LaunchArguments;
use crate::presentation::certificate::CertificateArguments;
use crate::presentation::output::OutputArguments;
use crate::presentation::plot::PlotArguments;
use crate::process::local_workers::LocalWorkerArguments;
use crate::process::logging::Logging;
use crate::solve::SolveArguments;
use crate::text::{abridged, say};

/// Sharded, resumable censuses in combinatorial game theory
#[derive(Parser)]
#[command(
    name = "gamesweep",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  gamesweep run staircase dawson --to 40      Sweep on this machine; run it again to resume
  gamesweep solve octal dawson 3+5+13         One position
  gamesweep serve --listen 0.0.0.0            A coordinator for a lab
  gamesweep launch ssh 'lab[01-12]'           A worker for it, on each machine

Exit codes: 0 finished, 1 failed, 2 bad input, 3 out of memory or effort, 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub logging: Logging,
}

impl Arguments {
    /// Ends the process after the help, or after a mistake.
    pub fn read() -> Self {
        let for_submit = |census: clap::Command| {
            let examples = census.get_after_help().map(ToString::to_string).unwrap_or_default();
            census.after_help(examples.replace("gamesweep run ", "gamesweep submit --wait "))
        };
        let command = Self::command().mut_subcommand("submit", |it| it.mut_subcommands(for_submit));
        let matches = command.try_get_matches();
        matches.and_then(|matches| Self::from_arg_matches(&matches)).unwrap_or_else(|error| {
            let text = error.to_string();
            if !error.use_stderr() || text.lines().all(|line| abridged(line) == line) {
                error.exit();
            }
            text.lines().for_each(|line| say!("{}", abridged(line)));
            std::process::exit(Exit::BadInput as i32)
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Sweep on this machine, resuming or extending what the store holds, and print the tables
    #[command(after_help = "\
Examples:
  gamesweep run staircase dawson --to 40
  gamesweep run staircase kayles --to 12 --format csv > kayles.csv
  gamesweep run staircase dawson --to 60 --listen 0.0.0.0     Let other machines join
  gamesweep run staircase dawson --to 90 --dry-run            Forecast time and memory")]
    Run(Run),
    /// Be a lasting coordinator, and write its access files into the store
    #[command(after_help = "\
Examples:
  gamesweep serve                             On loopback
  gamesweep serve --dashboard 8080            With a web page, whose link it prints
  gamesweep serve --listen 0.0.0.0:7431 --advertise lab-server.example.org")]
    Serve(Serve),
    /// Be a worker for a coordinator, through any restarts of it
    #[command(after_help = "\
Examples:
  gamesweep work --access worker.json
  gamesweep work --access worker.json --threads 4 --memory 8G --nice 19")]
    Work(Work),
    /// Start workers on other machines, through ssh or Slurm
    #[command(after_help = "\
Examples:
  gamesweep launch ssh 'lab[01-12]'
  gamesweep launch slurm --jobs 20 -- --cpus-per-task 8 --mem 16G --time 4:00:00")]
    #[command(subcommand)]
    Launch(LaunchArguments),
    /// Hand a sweep to a coordinator, and print its id
    #[command(after_help = "\
Examples:
  gamesweep submit staircase dawson --to 60 --label dawson --access access.json
  gamesweep submit staircase dawson --to 60 --check 0.1 --wait --access access.json")]
    Submit(Submit),
    /// Show sweeps and workers, with progress, time left, and who computed and checked what
    #[command(after_help = "\
Examples:
  gamesweep status
  gamesweep status dawson --watch --access reader.json")]
    Status(Status),
    /// Print a sweep's tables, as far as they are finished
    #[command(after_help = "\
Examples:
  gamesweep results dawson --plot dawson.svg
  gamesweep results 3fa9 --table classes --format latex")]
    Results(Results),
    /// Suspend a sweep, which frees its threads and keeps its work
    #[command(after_help = "Example:\n  gamesweep pause dawson")]
    Pause(Steer),
    /// Go on with a sweep, or with all that are unfinished and not cancelled
    ///
    /// If no coordinator holds the store, this does the work and prints the tables, as `run` does.
    #[command(after_help = "\
Examples:
  gamesweep resume
  gamesweep resume dawson --access access.json")]
    Resume(Resume),
    /// Stop a sweep now, and keep what it has stored
    #[command(after_help = "Example:\n  gamesweep cancel dawson")]
    Cancel(Steer),
    /// Delete a sweep, and all of its work that no other sweep rests on
    #[command(after_help = "Example:\n  gamesweep remove 3fa9")]
    Remove(Steer),
    /// Check the store's checksums, and that each unit is covered exactly once
    #[command(after_help = "\
Examples:
  gamesweep verify
  gamesweep verify dawson --recompute 0.1")]
    Verify(Verify),
    /// Write the sweeps and finished stages to a portable file, without secrets
    #[command(after_help = "Example:\n  gamesweep export dawson.gamesweep --sweep dawson")]
    Export(Export),
    /// Merge an export into the store. It reports disagreements, and overwrites nothing
    #[command(after_help = "Example:\n  gamesweep import dawson.gamesweep --store mine")]
    Import(Import),
    /// Make a store that will not open usable again, from its finished stages
    #[command(after_help = "Example:\n  gamesweep rebuild --store gamesweep-store")]
    Rebuild(Store),
    /// Solve one position, with no store or coordinator
    #[command(after_help = "\
Examples:
  gamesweep solve octal dawson 3+5+13
  gamesweep solve cram 3x4+3x6
  gamesweep solve sylver 5,7")]
    Solve(SolveArguments),
    /// Confirm the certificates in a file, from the rules of the game alone
    #[command(after_help = "\
Example:
  gamesweep run quotients dawson --to 40 --certificate dawson.json
  gamesweep check dawson.json")]
    Check(Check),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "\
Examples:
  gamesweep completions bash > ~/.local/share/bash-completion/completions/gamesweep
  gamesweep completions fish > ~/.config/fish/completions/gamesweep.fish")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn usual_log_level(&self) -> LevelFilter {
        match self {
            Self::Serve(_) | Self::Work(_) => LevelFilter::INFO,
            // It prints the coordinator's warnings as its findings.
            Self::Verify(_) => LevelFilter::ERROR,
            _ => LevelFilter::WARN,
        }
    }
}

#[derive(Args)]
pub struct SweepArguments {
    #[command(subcommand)]
    pub census: CensusArguments,
    /// A name for the sweep, which other commands take in place of its id
    #[arg(long, global = true, value_parser = parse_name, help_heading = "Sweep")]
    pub label: Option<String>,
    /// The least share of the computing time to check, stored work too [default: 0.01, or what the sweep had]
    #[arg(long, global = true, value_name = "FRACTION", value_parser = parse_fraction)]
    #[arg(help_heading = "Sweep")]
    pub check: Option<f64>,
}

#[derive(Args)]
pub struct ResultArguments {
    #[command(flatten)]
    pub output: OutputArguments,
    #[command(flatten)]
    pub plot: PlotArguments,
    #[command(flatten)]
    pub certificate: CertificateArguments,
}

impl ResultArguments {
    pub fn check(&self) -> Result<(), Failure> {
        self.plot.check().and(self.certificate.check()).and(self.output.check())
    }

    /// The tables that are named, and that of the certificates if they are wanted.
    pub fn tables_to_compute(&self) -> Vec<String> {
        let certificates = self.certificate.is_wanted().then(|| CERTIFICATES.into());
        self.output.tables().into_iter().chain(certificates).collect()
    }

    pub fn writes_files(&self) -> bool {
        self.plot.is_wanted() || self.certificate.is_wanted()
    }
}

#[derive(Args)]
pub struct CoordinatorArguments {
    #[command(flatten)]
    pub network: Network,
    #[command(flatten)]
    pub dashboard: DashboardArguments,
    #[command(flatten)]
    pub on_end: OnEnd,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub sweep: SweepArguments,
    #[command(flatten)]
    pub store: Store,
    #[command(flatten)]
    pub results: ResultArguments,
    #[command(flatten)]
    pub workers: LocalWorkerArguments,
    #[command(flatten)]
    pub coordinator: CoordinatorArguments,
    /// Forecast a staircase's time, memory and disk space, and start nothing
    #[arg(long, global = true, help_heading = "Sweep")]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    pub store: Store,
    #[command(flatten)]
    pub coordinator: CoordinatorArguments,
}

#[derive(Args)]
pub struct Work {
    /// The coordinator's worker.json
    #[arg(long, value_name = "FILE", required_unless_present = "tethered")]
    pub access: Option<PathBuf>,
    /// Shards to compute at once [default: one for each core of the allocation or machine]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<u32>,
    /// The most memory to use, such as 8G [default: four fifths of what is allocated or free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    /// Who answers for its results. Workers check one another only if their names or machines
    /// differ [default: the host name, or `container`]
    #[arg(long, value_parser = parse_name)]
    pub name: Option<String>,
    /// Give way to other programs, by this niceness
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = clap::value_parser!(i32).range(0..=19))]
    pub nice: Option<i32>,
    /// End after this long without work, such as 90s, 10m or 2h [default: never]
    #[arg(long, value_name = "TIME", value_parser = parse_seconds)]
    pub idle_exit: Option<u64>,
    /// Internal: read the access file from standard input, and exit when that closes
    #[arg(long, hide = true)]
    pub tethered: bool,
    /// Internal: write a line to standard output on joining the coordinator
    #[arg(long, hide = true)]
    pub tell_join: bool,
}

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    pub sweep: SweepArguments,
    #[command(flatten)]
    pub target: Target,
    /// Show progress, and print the tables instead of the id
    #[arg(long, global = true, help_heading = "Sweep")]
    pub wait: bool,
    #[command(flatten)]
    pub results: ResultArguments,
}

#[derive(Args)]
pub struct Status {
    /// A label, or the start of an id [default: all sweeps]
    #[arg(value_parser = parse_name)]
    pub sweep: Option<String>,
    #[command(flatten)]
    pub target: Target,
    /// Show it again every second, until interrupted or until the named sweep ends. The exit code
    /// then tells how, as that of `run` does
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub output: OutputArguments,
}

#[derive(Args)]
pub struct Results {
    /// A label, or the start of an id
    pub sweep: String,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub results: ResultArguments,
}

#[derive(Args)]
pub struct Steer {
    /// A label, or the start of an id
    pub sweep: String,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
pub struct Resume {
    /// A label, or the start of an id
    #[arg(value_parser = parse_name)]
    pub sweep: Option<String>,
    #[command(flatten)]
    pub target: Target,
    /// Show progress and print the tables even if another coordinator does the work
    #[arg(long)]
    pub wait: bool,
    #[command(flatten)]
    pub results: ResultArguments,
    #[command(flatten)]
    pub workers: LocalWorkerArguments,
}

#[derive(Args)]
pub struct Verify {
    /// A label, or the start of an id [default: the whole store]
    #[arg(value_parser = parse_name)]
    pub sweep: Option<String>,
    #[command(flatten)]
    pub target: Target,
    /// Have workers compute this share of each finished stage's shards again, rounded up
    #[arg(long, value_name = "FRACTION", default_value = "0", value_parser = parse_fraction)]
    pub recompute: f64,
    #[command(flatten)]
    pub output: OutputArguments,
    #[command(flatten)]
    pub workers: LocalWorkerArguments,
}

#[derive(Args)]
pub struct Check {
    /// A file that --certificate wrote, or - for standard input
    pub file: PathBuf,
    /// The most memory to use, such as 8G [default: four fifths of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
    #[command(flatten)]
    pub output: OutputArguments,
}

#[derive(Args)]
pub struct Export {
    /// The file to write, or - for standard output. It may replace an earlier export, but nothing else
    pub file: PathBuf,
    /// Only this sweep: a label, or the start of an id
    #[arg(long, value_name = "ID", value_parser = parse_name)]
    pub sweep: Option<String>,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
pub struct Import {
    /// A file that `gamesweep export` wrote, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub target: Target,
}

#[test]
fn the_arguments_are_consistent() {
    Arguments::command().debug_assert();
}
