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

use super::routes::Site;
use crate::client::table_reader::TableReader;
use crate::presentation::output::{CommaSeparated, Printer};

/// Each holds one of the coordinator's threads.
const AT_ONCE: usize = 4;
const READER_PATIENCE: Duration = Duration::from_secs(60);

type Piece = Result<Vec<u8>, Status>;

pub struct Downloads(Arc<Semaphore>);

impl Downloads {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }
}

pub async fn download(site: Arc<Site>, sweep: &Sweep, table: &str) -> Result<Response, Status> {
    let place = Arc::clone(&site.downloads.0).try_acquire_owned().map_err(|_| {
        Status::unavailable(format!("{AT_ONCE} downloads are under way; try again after one"))
    })?;
    let reader = TableReader::open(&mut site.dial().await?, &sweep.id, table).await?;
    // The name is the only place in a CSV file that can say so.
    let ending = if reader.finished { "" } else { "-unfinished" };
    let name = format!("{}-{}-{table}{ending}.csv", sweep.census, sweep.id);
    let (sender, pieces) = mpsc::channel(1);
    tokio::spawn(async move {
        let outcome = send(&site, reader, &sender).await;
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
    site: &Site,
    mut reader: TableReader,
    to: &mpsc::Sender<Piece>,
) -> Result<(), Status> {
    let mut next = Some(printed(|csv| csv.begin_table("", &reader.columns))?);
    while let Some(piece) = next {
        let sent = to.send_timeout(Ok(piece), READER_PATIENCE).await;
        sent.map_err(|_| Status::cancelled("the download was not read"))?;
        next = site.allowance.spend(&site.lookout, next_piece(&mut reader)).await?;
    }
    Ok(())
}

async fn next_piece(reader: &mut TableReader) -> Result<Option<Vec<u8>>, Status> {
    let Some(rows) = reader.next_rows().await? else { return Ok(None) };
    printed(|csv| rows.into_iter().try_for_each(|row| csv.row(row))).map(Some)
}

fn printed(print: impl FnOnce(&mut dyn Printer) -> io::Result<()>) -> Piece {
    let mut bytes = Vec::new();
    let mut csv = CommaSeparated::new(&mut bytes);
    print(&mut csv).and_then(|()| csv.finish(Default::default()))?;
    drop(csv);
    Ok(bytes)
}
