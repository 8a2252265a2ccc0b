//! `status`.

use std::io::{IsTerminal, Write};
use std::time::{Duration, SystemTime};

use bytesize::ByteSize;
use gamesweep_census::Cell;
use gamesweep_coordinator::Purpose;
use gamesweep_proto::v1::{StatusReply, Sweep};

use super::wait::outcome_of;
use crate::arguments::Status;
use crate::client::session::with_store;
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
    let name = sweep.as_deref().unwrap_or_default();
    // A session each time: a watcher must neither hold a store nor mind a restart.
    let ask = || with_store(&target, Purpose::Read, async |client| Ok(client.status(name).await?));
    let mut reply = ask().await?;
    loop {
        if watch && output.format == Format::Table && std::io::stdout().is_terminal() {
            write!(std::io::stdout(), "{CLEAR_SCREEN}").map_err(Failure::printing)?;
        }
        let all_ended = reply.sweeps.iter().all(|sweep| sweep.state().has_ended());
        output.print_small(tables(&reply, &output), true)?;
        if !watch {
            return Ok(());
        } else if sweep.is_some() && all_ended {
            return reply.sweeps.iter().try_for_each(outcome_of);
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

/// A table with a row for each item, made a column at a time.
struct RowsOf<T>(SmallTable, Vec<T>);

impl<T: Copy> RowsOf<T> {
    fn new(name: &'static str, items: impl IntoIterator<Item = T>) -> Self {
        let items = Vec::from_iter(items);
        Self(SmallTable::new(name, &[], vec![Vec::new(); items.len()]), items)
    }

    fn column<C: Into<Cell>>(mut self, name: &str, cell: impl Fn(T) -> C) -> Self {
        self.0.columns.push(name.into());
        self.0.rows.iter_mut().zip(&self.1).for_each(|(row, &item)| row.push(cell(item).into()));
        self
    }
}

/// A row for each part of each sweep. It begins with the sweep's id.
fn parts<'a, T>(
    name: &'static str,
    sweeps: &'a [Sweep],
    parts_of: impl Fn(&Sweep) -> &[T],
) -> RowsOf<&'a T> {
    let pairs = sweeps.iter().flat_map(|sweep| parts_of(sweep).iter().map(move |it| (sweep, it)));
    let RowsOf(table, pairs) = RowsOf::new(name, pairs).column("sweep", |it| it.0.id.as_str());
    RowsOf(table, pairs.into_iter().map(|(_, part)| part).collect())
}

fn tables(
    StatusReply { sweeps, workers, .. }: &StatusReply,
    output: &OutputArguments,
) -> Vec<SmallTable> {
    let size = |bytes: Option<u64>| match output.format {
        Format::Table => bytes.map(|bytes| ByteSize(bytes).to_string()).into(),
        _ => Cell::from(bytes),
    };
    let summary = RowsOf::new("sweeps", sweeps)
        .column("sweep", |it| it.id.as_str())
        .column("label", |it| output.free_text(&it.label))
        .column("state", |it| it.state().name())
        .column("progress", |it| share(it.progress))
        .column("seconds_left", |it| it.seconds_left.map(|seconds| seconds.ceil() as u64))
        .column("checked", |it| share(it.checked))
        .column("command", |it| output.free_text(&it.command))
        .column("started", |it| time(it.started_milliseconds))
        .column("ended", |it| time(it.ended_milliseconds));
    let problems =
        parts("problems", sweeps, |it| &it.problems).column("problem", |it| output.free_text(it));
    let stages = parts("stages", sweeps, |it| &it.open_stages)
        .column("stage", |it| output.free_text(&it.title))
        .column("units", |it| it.units)
        .column("finished_units", |it| it.finished_units)
        .column("running_shards", |it| it.running_shards);
    let workers = RowsOf::new("workers", workers)
        .column("worker", |it| output.free_text(&it.worker))
        .column("state", |it| it.state.as_str())
        .column("threads", |it| it.threads)
        .column("memory", |it| size(Some(it.memory)))
        .column("running_shards", |it| it.running_shards)
        .column("finished_shards", |it| it.finished_shards)
        .column("peak_memory", |it| size(it.peak_memory));
    let contributors = parts("contributors", sweeps, |it| &it.contributors)
        .column("worker", |it| output.free_text(&it.worker))
        .column("shards", |it| it.shards)
        .column("seconds", |it| (it.seconds * 1e3).round() / 1e3)
        .column("checked_shards", |it| it.checked_shards)
        .column("confirmed_shards", |it| it.confirmed_shards);
    vec![summary.0, problems.0, stages.0, workers.0, contributors.0]
}
