//! One table of a sweep, read from a coordinator a batch at a time.

use gamesweep_census::{Cell, ColumnType, Row, Schema, catalog};
use gamesweep_proto::v1::cell::Value as Wire;
use gamesweep_proto::v1::results_reply::Part;
use gamesweep_proto::v1::{self as wire, ResultsReply, ResultsRequest, Sweep};
use tonic::{Status, Streaming};

use crate::client::session::Client;

/// An excerpt ends early if its cells are very long, as Domineering's values can be.
const EXCERPT_TEXT_BYTES: usize = 64 << 20;

pub struct TableReader {
    pub sweep: Sweep,
    pub finished: bool,
    pub columns: Vec<String>,
    pub types: Vec<ColumnType>,
    replies: Streaming<ResultsReply>,
}

/// The start of a table, or all of it.
#[derive(Default)]
pub struct Excerpt {
    pub sweep: Sweep,
    pub finished: bool,
    pub columns: Vec<String>,
    pub types: Vec<ColumnType>,
    pub rows: Vec<Row>,
    /// The table has more rows than these.
    pub is_cut: bool,
}

impl TableReader {
    pub async fn open(client: &mut Client, sweep: &str, table: &str) -> Result<Self, Status> {
        let request = ResultsRequest { sweep: sweep.into(), tables: vec![table.into()] };
        let mut replies = client.rpc.results(request).await?.into_inner();
        match (next_part(&mut replies).await?, next_part(&mut replies).await?) {
            (Some(Part::Citation(citation)), Some(Part::Heading(heading))) => {
                let (sweep, finished) = (citation.sweep.unwrap_or_default(), citation.finished);
                let types = column_types(&sweep, &heading);
                Ok(Self { sweep, finished, columns: heading.columns, types, replies })
            }
            _ => Err(Status::internal("the coordinator sent a table with no heading")),
        }
    }

    pub async fn next_rows(&mut self) -> Result<Option<Vec<Row>>, Status> {
        Ok(match next_part(&mut self.replies).await? {
            Some(Part::Rows(batch)) => Some(batch.rows.into_iter().map(row).collect()),
            _ => None,
        })
    }

    /// Hangs up after `limit` rows, and the coordinator then stops making more.
    pub async fn excerpt(mut self, limit: usize) -> Result<Excerpt, Status> {
        let (mut rows, mut bytes, mut is_cut) = (Vec::new(), 0, false);
        while !is_cut && let Some(batch) = self.next_rows().await? {
            for row in batch {
                is_cut = rows.len() == limit || bytes > EXCERPT_TEXT_BYTES;
                if is_cut {
                    break;
                }
                let length = |cell: &Cell| if let Cell::Text(text) = cell { text.len() } else { 0 };
                bytes += row.iter().map(length).sum::<usize>();
                rows.push(row);
            }
        }
        let Self { sweep, finished, columns, types, .. } = self;
        Ok(Excerpt { sweep, finished, columns, types, rows, is_cut })
    }
}

async fn next_part(replies: &mut Streaming<ResultsReply>) -> Result<Option<Part>, Status> {
    Ok(replies.message().await?.and_then(|reply| reply.part))
}

/// The main table comes first.
pub fn tables_of(sweep: &Sweep) -> Result<Vec<Schema>, Status> {
    let parameters = serde_json::from_str(&sweep.parameters).unwrap_or_default();
    let sweep = catalog().sweep(&sweep.census, &parameters);
    Ok(sweep.map_err(|error| Status::failed_precondition(error.0))?.tables())
}

/// As the census declares them. A column that only a later release knows is taken for text.
pub fn column_types(sweep: &Sweep, heading: &wire::Heading) -> Vec<ColumnType> {
    let table = tables_of(sweep).into_iter().flatten().find(|table| table.name == heading.table);
    let declared = |name| table?.columns.iter().find(|column| column.name == name);
    heading
        .columns
        .iter()
        .map(|name| declared(name).map_or(ColumnType::Text, |it| it.holds))
        .collect()
}

pub fn row(row: wire::Row) -> Row {
    let cell = |cell: wire::Cell| match cell.value {
        None => Cell::Unknown,
        Some(Wire::Truth(value)) => value.into(),
        Some(Wire::Count(value)) => value.into(),
        Some(Wire::Integer(value)) => value.into(),
        Some(Wire::Real(value)) => value.into(),
        Some(Wire::Text(value)) => value.into(),
    };
    row.cells.into_iter().map(cell).collect()
}
