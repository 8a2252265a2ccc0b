//! The plots and the starts of tables that the page shows. Each is made once for all viewers.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use gamesweep_census::{Cell, ColumnType, Row};
use gamesweep_proto::v1::Sweep;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tonic::Status;

use super::overview::revision;
use super::reader::{Reader, blocking};
use crate::client::table_reader::Excerpt;
use crate::presentation::output::{is_number, value_for_people};
use crate::presentation::plot;
use crate::text::elided;

const ROWS: usize = 1000;
const CELL_CHARACTERS: usize = 200;
const KEPT: usize = 64;
/// Another sweep may finish a stage that this one's table reads, and leave its revision alone.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Preview {
    Rows,
    Plot,
}

#[derive(PartialEq, Eq)]
struct Key {
    sweep: String,
    revision: String,
    table: &'static str,
    preview: Preview,
}

#[derive(Clone, Default)]
pub struct Previews {
    /// The newest first.
    made: Arc<Mutex<VecDeque<(Key, Instant, Bytes)>>>,
    /// Requests wait here, where one that is given up costs nothing.
    turn: Arc<Mutex<()>>,
}

impl Previews {
    async fn find(&self, key: &Key) -> Option<Bytes> {
        let mut made = self.made.lock().await;
        made.retain(|(_, time, _)| time.elapsed() < KEPT_FOR);
        made.iter().find(|(it, ..)| it == key).map(|(.., bytes)| bytes.clone())
    }

    pub async fn get(
        self,
        reader: Arc<Reader>,
        sweep: &Sweep,
        table: &'static str,
        preview: Preview,
    ) -> Result<Bytes, Status> {
        let key = Key { sweep: sweep.id.clone(), revision: revision(sweep), table, preview };
        if let Some(bytes) = self.find(&key).await {
            return Ok(bytes);
        }
        let turn = Arc::clone(&self.turn).lock_owned().await;
        if let Some(bytes) = self.find(&key).await {
            return Ok(bytes);
        }
        // A task of its own, so that a read which has begun is paid for and kept if its page closes.
        let task = tokio::spawn(async move {
            let bytes = reader.throttled(make(&reader, &key)).await?;
            let mut made = self.made.lock().await;
            made.push_front((key, Instant::now(), bytes.clone()));
            made.truncate(KEPT);
            drop(turn);
            Ok(bytes)
        });
        task.await.map_err(|error| Status::internal(error.to_string()))?
    }
}

async fn make(reader: &Reader, key: &Key) -> Result<Bytes, Status> {
    let (rows, render): (_, fn(&Excerpt) -> String) = match key.preview {
        Preview::Rows => (ROWS, as_json),
        Preview::Plot => (plot::ROWS, plot::draw),
    };
    let excerpt = reader.table(&key.sweep, key.table).await?.excerpt(rows).await?;
    blocking(move || render(&excerpt).into()).await
}

/// Every cell is a string, because JavaScript would round a count past 2^53.
fn as_json(Excerpt { columns, types, rows, finished, is_cut, .. }: &Excerpt) -> String {
    let cell = |(&holds, cell): (&ColumnType, &Cell)| match cell {
        Cell::Text(text) if holds == ColumnType::Value => value_for_people(text, CELL_CHARACTERS),
        Cell::Text(text) => elided(text, CELL_CHARACTERS),
        _ => cell.to_string(),
    };
    let row = |row: &Row| types.iter().zip(row).map(cell).collect::<Value>();
    let is_numeric = |place| rows.iter().filter_map(|row| row.get(place)).any(is_number);
    let table = json!({
        "columns": columns,
        "numeric": (0..columns.len()).map(is_numeric).collect::<Value>(),
        "rows": rows.iter().map(row).collect::<Value>(),
        "finished": finished,
        "cut": is_cut,
    });
    table.to_string()
}
