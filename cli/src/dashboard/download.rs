//! A whole table as CSV, streamed so that none is ever held in memory.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use gamesweep_proto::v1::Sweep;
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::reader::Reader;
use crate::client::table_reader::TableReader;
use crate::presentation::output::{CommaSeparated, Heading, Printer};

/// Each holds one of the coordinator's threads.
const AT_ONCE: usize = 4;
static PLACES: Semaphore = Semaphore::const_new(AT_ONCE);
const SEND_TIMEOUT: Duration = Duration::from_secs(60);

type Piece = Result<Vec<u8>, Status>;

pub async fn download(reader: Arc<Reader>, sweep: &Sweep, table: &str) -> Result<Response, Status> {
    let place = PLACES.try_acquire().map_err(|_| {
        Status::unavailable(format!("{AT_ONCE} downloads are under way; try again after one"))
    })?;
    let rows = reader.table(&sweep.id, table).await?;
    // The name is the only place in a CSV file that can say so.
    let ending = if rows.finished { "" } else { "-unfinished" };
    let name = format!("{}-{}-{table}{ending}.csv", sweep.census, sweep.id);
    let (sender, pieces) = mpsc::channel(1);
    tokio::spawn(async move {
        let outcome = send(&reader, rows, &sender).await;
        drop(place);
        // This breaks the connection, so that a part of the table is not taken for all of it.
        if let Err(status) = outcome {
            let _ = sender.send(Err(status)).await;
        }
    });
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, Body::from_stream(ReceiverStream::new(pieces))).into_response())
}

async fn send(
    reader: &Reader,
    mut table: TableReader,
    to: &mpsc::Sender<Piece>,
) -> Result<(), Status> {
    let heading = Heading { columns: table.columns.clone(), ..Heading::default() };
    let mut next = Some(printed(|csv| csv.begin_table(&heading))?);
    while let Some(piece) = next {
        let sent = to.send_timeout(Ok(piece), SEND_TIMEOUT).await;
        sent.map_err(|_| Status::cancelled("the download was not read"))?;
        next = reader.throttled(next_piece(&mut table)).await?;
    }
    Ok(())
}

async fn next_piece(table: &mut TableReader) -> Result<Option<Vec<u8>>, Status> {
    let Some(rows) = table.next_rows().await? else { return Ok(None) };
    printed(|csv| rows.into_iter().try_for_each(|row| csv.row(row))).map(Some)
}

fn printed(print: impl FnOnce(&mut dyn Printer) -> io::Result<()>) -> Piece {
    let mut bytes = Vec::new();
    let mut csv = CommaSeparated::new(&mut bytes);
    print(&mut csv).and_then(|()| csv.finish(Default::default()))?;
    drop(csv);
    Ok(bytes)
}
