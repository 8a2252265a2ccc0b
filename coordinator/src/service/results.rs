//! Streaming a sweep's tables from one snapshot of the store.

use std::sync::Arc;

use gamesweep_census::{Cell, ReadError, Schema, Sweep};
use gamesweep_proto::v1::results_reply::Part;
use gamesweep_proto::v1::{self as wire, cell::Value};
use gamesweep_proto::{CHUNK_BYTES, VERSION};
use tonic::{Response, Status};

use super::backend::{Backend, Replies, stream_blocking};
use super::status;
use crate::keeper::{find_sweep, plan_on};
use crate::store::FinishedStages;

pub async fn stream(
    backend: Arc<Backend>,
    request: wire::ResultsRequest,
) -> Result<Response<Replies<wire::ResultsReply>>, Status> {
    let live = backend.live_state().await?;
    let view = find_sweep(live.snapshot.sweeps.iter(), &request.sweep)?;
    let sweep = view.sweep.clone().map_err(Status::failed_precondition)?;
    let tables: Vec<Schema> = if request.tables.is_empty() {
        sweep.tables().into_iter().filter(|table| !table.on_request).collect()
    } else {
        let named = request.tables.iter().map(|name| sweep.table(name));
        named.collect::<Result<_, _>>().map_err(|error| Status::invalid_argument(error.0))?
    };
    let state = status::sweep(&backend, &live, &view);
    Ok(stream_blocking(move |send| {
        let send = |part| match send(wire::ResultsReply { part: Some(part) }) {
            true => Ok(()),
            false => Err(ReadError::ReaderGone),
        };
        let stored = &live.snapshot.finished;
        let outcome = plan_on(stored, &*sweep, &request.tables).and_then(|plan| {
            let finished = plan.ready.is_empty() && plan.limit.is_none();
            let version = VERSION.into();
            send(Part::Citation(wire::Citation { sweep: Some(state), finished, version }))?;
            tables.iter().try_for_each(|table| send_table(&*sweep, table, stored, &send))
        });
        match outcome {
            Ok(()) | Err(ReadError::ReaderGone) => Ok(()),
            Err(ReadError::Failed(cause)) => Err(Status::internal(cause)),
            Err(ref error @ ReadError::Damaged { ref key, .. }) => {
                Err(backend.damaged(key.into(), error))
            }
        }
    }))
}

fn send_table(
    sweep: &dyn Sweep,
    table: &Schema,
    stored: &FinishedStages,
    send: &dyn Fn(Part) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let columns = table.columns.iter().map(|column| column.name.into()).collect();
    send(Part::Heading(wire::Heading { table: table.name.into(), columns }))?;
    let (mut rows, mut bytes) = (Vec::new(), 0);
    sweep.rows(table.name, stored, &mut |row| {
        let size = |cell: &Cell| if let Cell::Text(text) = cell { 16 + text.len() } else { 16 };
        bytes += row.iter().map(size).sum::<usize>();
        rows.push(wire::Row { cells: row.into_iter().map(cell).collect() });
        if bytes >= CHUNK_BYTES {
            bytes = 0;
            send(Part::Rows(wire::Rows { rows: std::mem::take(&mut rows) }))?;
        }
        Ok(())
    })?;
    if rows.is_empty() { Ok(()) } else { send(Part::Rows(wire::Rows { rows })) }
}

fn cell(cell: Cell) -> wire::Cell {
    let value = match cell {
        Cell::Unknown => None,
        Cell::Truth(value) => Some(Value::Truth(value)),
        Cell::Count(value) => Some(Value::Count(value)),
        Cell::Integer(value) => Some(Value::Integer(value)),
        Cell::Real(value) => Some(Value::Real(value)),
        Cell::Text(value) => Some(Value::Text(value)),
    };
    wire::Cell { value }
}
