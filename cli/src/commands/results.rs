//! `results`, and the printing of a sweep's tables for other commands.

use gamesweep_census::ColumnType;
use gamesweep_coordinator::Purpose;
use gamesweep_proto::v1::results_reply::Part;
use gamesweep_proto::v1::{self as wire, Citation, ResultsRequest};
use serde_json::{Map, Value, json};

use crate::arguments::{ResultArguments, Results};
use crate::client::session::{Client, with_store};
use crate::client::table_reader;
use crate::failure::{Cause, Failure};
use crate::presentation::checked;
use crate::presentation::output::{Format, Heading, HeldBack, OutputArguments, shorten_values};
use crate::text::say;

pub async fn results(Results { sweep, target, results }: Results) -> Result<(), Failure> {
    results.check()?;
    let ResultArguments { output, plot, certificate } = results;
    let read = async |client: &mut Client| {
        let drawn = plot.draw(client, &sweep).await;
        let written = drawn.and(certificate.write(client, &sweep).await);
        Ok((written, read_sound(client, &sweep, &output).await?))
    };
    let (written, (held, citation)) = with_store(&target, Purpose::Read, read).await?;
    written.and(held.release().map_err(Failure::printing))?;
    let sweep = citation.sweep.unwrap_or_default();
    if citation.finished {
        checked::tell(&sweep);
    } else {
        // Checks catch up when the work ends, so it is too early to say that they fall short.
        say!("{}", checked::share(&sweep));
        let command = target.resume_command(&sweep.id);
        let tables: String = output.tables().iter().map(|it| format!(" --table {it}")).collect();
        say!("These tables are not finished; `{command}{tables}` goes on with them.");
    }
    Ok(())
}

/// The tables, as far as their stages are sound. They are printed when they are released.
pub async fn read_sound(
    client: &mut Client,
    sweep: &str,
    output: &OutputArguments,
) -> Result<(HeldBack, Citation), Failure> {
    // Each read that fails has had one damaged stage set aside, so this ends.
    loop {
        let mut held = HeldBack::default();
        match read(client, sweep, output, &mut held).await {
            Err(Failure { cause: Some(Cause::DamagedStage), .. }) if !held.has_printed() => {}
            Err(Failure { cause: Some(Cause::DamagedStage), .. }) => return Err(cut_short()),
            citation => return Ok((held, citation?)),
        }
    }
}

pub fn cut_short() -> Failure {
    Failure::failed("a stage was damaged, so the output is cut short; `gamesweep resume` mends it")
}

async fn read(
    client: &mut Client,
    sweep: &str,
    output: &OutputArguments,
    to: &mut HeldBack,
) -> Result<Citation, Failure> {
    let request = ResultsRequest { sweep: sweep.into(), tables: output.tables() };
    let mut replies = client.rpc.results(request).await?.into_inner();
    let (mut printer, mut citation, mut tables) = (output.printer(to), Citation::default(), 0);
    let mut types = Vec::new();
    while let Some(part) = replies.message().await?.and_then(|reply| reply.part) {
        match part {
            Part::Citation(first) => citation = first,
            Part::Heading(_) if tables > 0 && output.prints_one_table() => break,
            Part::Heading(heading) => {
                tables += 1;
                let sweep = citation.sweep.as_ref();
                types =
                    sweep.map(|it| table_reader::column_types(it, &heading)).unwrap_or_default();
                types.resize(heading.columns.len(), ColumnType::Text);
                let heading =
                    Heading { name: heading.table, columns: heading.columns, types: types.clone() };
                printer.begin_table(&heading).map_err(Failure::printing)?;
            }
            Part::Rows(wire::Rows { rows }) => {
                for mut row in rows.into_iter().map(table_reader::row) {
                    if output.format == Format::Table {
                        shorten_values(&mut row, &types);
                    }
                    printer.row(row).map_err(Failure::printing)?;
                }
                if printer.has_enough() && is_last_table(&citation, tables) {
                    break;
                }
            }
        }
    }
    printer.finish(fields(&citation)).map_err(Failure::printing)?;
    Ok(citation)
}

/// Whether so many tables are all that a sweep prints when none is named.
fn is_last_table(citation: &Citation, count: usize) -> bool {
    let tables = citation.sweep.iter().flat_map(table_reader::tables_of).flatten();
    tables.filter(|table| !table.on_request).count() == count
}

fn fields(citation: &Citation) -> Map<String, Value> {
    let sweep = citation.sweep.clone().unwrap_or_default();
    let contributor = |it: &wire::Contributor| {
        json!({
            "worker": it.worker,
            "shards": it.shards,
            "seconds": it.seconds,
            "checked_shards": it.checked_shards,
            "confirmed_shards": it.confirmed_shards,
        })
    };
    let fields = [
        ("command", sweep.command.into()),
        ("version", citation.version.clone().into()),
        ("sweep", sweep.id.into()),
        ("finished", citation.finished.into()),
        ("checked", sweep.checked.into()),
        ("contributors", sweep.contributors.iter().map(contributor).collect()),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}
