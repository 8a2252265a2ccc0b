//! The plots and the starts of tables that the page shows. Each is made once for all viewers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use gamesweep_census::{Cell, ColumnType, Row};
use gamesweep_proto::v1::Sweep;
use serde_json::{Value, json};
use tonic::Status;

use super::routes::Site;
use super::{aside, overview};
use crate::client::table_reader::{Excerpt, TableReader};
use crate::presentation::output::{is_number, value_for_people};
use crate::presentation::plot;
use crate::text::elided;

const ROWS: usize = 1000;
const CELL_CHARACTERS: usize = 200;
const KEPT: usize = 64;
/// Another sweep may finish a stage that this one's table reads, and leave its revision alone.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Rows,
    Plot,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    sweep: String,
    revision: String,
    table: &'static str,
    form: Form,
}

#[derive(Default)]
pub struct Previews {
    made: Mutex<HashMap<Key, (Instant, Bytes)>>,
    /// Requests wait here, where one that is given up costs nothing.
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Previews {
    fn fresh(&self) -> MutexGuard<'_, HashMap<Key, (Instant, Bytes)>> {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        made.retain(|_, (time, _)| time.elapsed() < KEPT_FOR);
        made
    }

    fn find(&self, key: &Key) -> Option<Bytes> {
        self.fresh().get(key).map(|(_, bytes)| bytes.clone())
    }

    fn keep(&self, key: Key, bytes: Bytes) {
        let mut made = self.fresh();
        let oldest = made.iter().min_by_key(|(_, (time, _))| *time).map(|(key, _)| key.clone());
        if let Some(oldest) = oldest.filter(|_| made.len() >= KEPT) {
            made.remove(&oldest);
        }
        made.insert(key, (Instant::now(), bytes));
    }
}

pub async fn preview(
    site: Arc<Site>,
    sweep: &Sweep,
    table: &'static str,
    form: Form,
) -> Result<Bytes, Status> {
    let key = Key { sweep: sweep.id.clone(), revision: overview::revision(sweep), table, form };
    if let Some(bytes) = site.previews.find(&key) {
        return Ok(bytes);
    }
    let turn = Arc::clone(&site.previews.turn).lock_owned().await;
    if let Some(bytes) = site.previews.find(&key) {
        return Ok(bytes);
    }
    // A task of its own, so that a read which has begun is paid for and kept if its page closes.
    let task = tokio::spawn(async move {
        let bytes = site.allowance.spend(&site.lookout, make(&site, &key)).await?;
        site.previews.keep(key, bytes.clone());
        drop(turn);
        Ok(bytes)
    });
    task.await.map_err(|error| Status::internal(error.to_string()))?
}

async fn make(site: &Site, key: &Key) -> Result<Bytes, Status> {
    let (rows, render): (_, fn(&Excerpt) -> String) = match key.form {
        Form::Rows => (ROWS, as_json),
        Form::Plot => (plot::ROWS, plot::draw),
    };
    let reader = TableReader::open(&mut site.dial().await?, &key.sweep, key.table).await?;
    let excerpt = reader.excerpt(rows).await?;
    aside(move || render(&excerpt).into()).await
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
