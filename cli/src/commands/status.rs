//! `status`.

use std::io::{IsTerminal, Write};
use std::time::{Duration, SystemTime};

use bytesize::ByteSize;
use gamesweep_census::{Cell, Row};
use gamesweep_proto::v1::{StatusReply, StatusRequest, Sweep};

use super::attend::{has_ended, verdict};
use crate::arguments::Status;
use crate::client::session::Session;
use crate::failure::{Exit, Failure};
use crate::presentation::output::{Format, OutputArguments, SmallTable};
use crate::text::say;

const REFRESH: Duration = Duration::from_secs(1);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub async fn status(Status { sweep, target, watch, output }: Status) -> Result<(), Failure> {
    output.check()?;
    if watch && output.format == Format::Xlsx {
        return Err(Failure::bad_input(
            "--watch cannot repeat a workbook; choose another --format",
        ));
    }
    let request = StatusRequest { sweep: sweep.clone().unwrap_or_default() };
    // A session each time: a watcher must neither hold a store nor mind a restart.
    let ask = async || {
        let session = Session::to_read(&target).await?;
        session.with(async |line| Ok(line.client.status(request.clone()).await?.into_inner())).await
    };
    let mut reply = ask().await?;
    loop {
        if watch && output.format == Format::Table && std::io::stdout().is_terminal() {
            write!(std::io::stdout(), "{CLEAR_SCREEN}").map_err(Failure::printing)?;
        }
        let all_ended = reply.sweeps.iter().all(has_ended);
        output.print_small(tables(&reply, &output), true)?;
        if !watch {
            return Ok(());
        } else if sweep.is_some() && all_ended {
            return reply.sweeps.iter().try_for_each(verdict);
        }
        reply = loop {
            tokio::time::sleep(REFRESH).await;
            match ask().await {
                Err(failure) if failure.exit == Exit::Failed => say!("{}", failure.message),
                outcome => break outcome?,
            }
        };
    }
}

/// Rounded down, so that 1 means all.
fn share(share: f64) -> Cell {
    ((share * 1e4 + 1e-9).floor() / 1e4).into()
}

/// In UTC. An imported sweep may give any time, and no year past 9999 can be written.
fn time(milliseconds: Option<u64>) -> Cell {
    let time = milliseconds.filter(|&it| it < 1 << 47).map(Duration::from_millis);
    time.map(|it| humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + it).to_string()).into()
}

fn tables(reply: &StatusReply, output: &OutputArguments) -> Vec<SmallTable> {
    let text = |text: &str| output.free_text(text);
    let size = |bytes: Option<u64>| match output.format {
        Format::Table => bytes.map(|bytes| ByteSize(bytes).to_string()).into(),
        _ => Cell::from(bytes),
    };
    let of_each = |rows: &dyn Fn(&Sweep) -> Vec<Row>| -> Vec<Row> {
        let with_id = |sweep: &Sweep, row: Row| [vec![sweep.id.as_str().into()], row].concat();
        reply
            .sweeps
            .iter()
            .flat_map(|it| rows(it).into_iter().map(|row| with_id(it, row)))
            .collect()
    };
    let sweeps = of_each(&|sweep| {
        vec![vec![
            text(&sweep.label),
            sweep.state().name().into(),
            share(sweep.progress),
            sweep.seconds_left.map(|seconds| seconds.ceil() as u64).into(),
            share(sweep.checked),
            text(&sweep.command),
            time(sweep.started_milliseconds),
            time(sweep.ended_milliseconds),
        ]]
    });
    let problems = of_each(&|sweep| sweep.problems.iter().map(|it| vec![text(it)]).collect());
    let stages = of_each(&|sweep| {
        let row = |it: &gamesweep_proto::v1::OpenStage| {
            vec![
                text(&it.title),
                it.units.into(),
                it.finished_units.into(),
                it.running_shards.into(),
            ]
        };
        sweep.open_stages.iter().map(row).collect()
    });
    let contributors = of_each(&|sweep| {
        let row = |it: &gamesweep_proto::v1::Contributor| {
            vec![
                text(&it.worker),
                it.shards.into(),
                ((it.seconds * 1e3).round() / 1e3).into(),
                it.checked_shards.into(),
                it.confirmed_shards.into(),
            ]
        };
        sweep.contributors.iter().map(row).collect()
    });
    let workers = reply.workers.iter().map(|it| {
        vec![
            text(&it.worker),
            it.state.as_str().into(),
            it.threads.into(),
            size(Some(it.memory)),
            it.running_shards.into(),
            it.finished_shards.into(),
            size(it.peak_memory),
        ]
    });
    vec![
        SmallTable::new(
            "sweeps",
            &[
                "sweep",
                "label",
                "state",
                "progress",
                "seconds_left",
                "checked",
                "command",
                "started",
                "ended",
            ],
            sweeps,
        ),
        SmallTable::new("problems", &["sweep", "problem"], problems),
        SmallTable::new(
            "stages",
            &["sweep", "stage", "units", "finished_units", "running_shards"],
            stages,
        ),
        SmallTable::new(
            "workers",
            &[
                "worker",
                "state",
                "threads",
                "memory",
                "running_shards",
                "finished_shards",
                "peak_memory",
            ],
            workers.collect(),
        ),
        SmallTable::new(
            "contributors",
            &["sweep", "worker", "shards", "seconds", "checked_shards", "confirmed_shards"],
            contributors,
        ),
    ]
}
