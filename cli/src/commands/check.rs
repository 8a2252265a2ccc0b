//! `check`: confirms certificates, with no store or coordinator.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use gamesweep_census::{Cell, Certificate, Row, row};
use gamesweep_shared::budget::Budget;
use gamesweep_shared::octal::Game;
use gamesweep_shared::octal::quotient::{CertificateError, Confirmed, QuotientCertificate};
use gamesweep_shared::sylver::joint::{Flaw, Strategy};
use serde::Deserialize;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::files::open_or_stdin;
use crate::solve::{Answer, compute};
use crate::text::elided;

const MAX_BYTES: u64 = 4 << 30;
const QUOTIENT_COLUMNS: [&str; 8] =
    ["game", "status", "heap", "order", "p_portion", "period", "preperiod", "signatures"];

pub async fn check(Check { file, memory, output }: Check) -> Result<(), Failure> {
    let work = move |budget: &Budget, answer: &mut Answer| {
        let (mut quotients, mut strategies) = (Vec::new(), Vec::new());
        let outcome = for_each_certificate(&file, |certificate| match certificate {
            Certificate::MisereQuotient(it) => quotient(it, budget).map(|row| quotients.push(row)),
            Certificate::SylverStrategy(it) => strategy(it, budget).map(|row| strategies.push(row)),
        });
        if !quotients.is_empty() {
            answer.add("quotients", &QUOTIENT_COLUMNS, quotients);
        }
        if !strategies.is_empty() {
            answer.add(
                "strategies",
                &["position", "outcome", "winning_move", "members"],
                strategies,
            );
        }
        outcome
    };
    compute("checking", memory, output, work).await
}

/// There is at least one. The first failure ends the reading.
fn for_each_certificate(
    path: &Path,
    mut visit: impl FnMut(Certificate) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
    let unreadable = |error: io::Error| refuse(format!("cannot read it: {error}"));
    let mut file = BufReader::new(open_or_stdin(path).map_err(unreadable)?);
    let mut count = 0;
    while has_more(&mut file).map_err(unreadable)? {
        count += 1;
        let mut text = (&mut file).take(MAX_BYTES);
        let read = Certificate::deserialize(&mut serde_json::Deserializer::from_reader(&mut text));
        let certificate = read.map_err(|error| match text.limit() {
            0 => refuse(format!("certificate {count} is over the limit of 4 GiB")),
            _ => refuse(format!(
                "certificate {count} is not JSON as --certificate writes it: {}",
                elided(&error.to_string(), 200)
            )),
        })?;
        visit(certificate).map_err(|Failure { exit, message, .. }| {
            Failure::new(exit, format!("{}: certificate {count}: {message}", path.display()))
        })?;
    }
    if count == 0 { Err(refuse("it holds no certificate".into())) } else { Ok(()) }
}

/// Skips white space, and the byte order mark that an editor may have added.
fn has_more(file: &mut impl BufRead) -> io::Result<bool> {
    loop {
        match file.fill_buf()? {
            [] => return Ok(false),
            [0xef, 0xbb, 0xbf, ..] => file.consume(3),
            [first, ..] if first.is_ascii_whitespace() => file.consume(1),
            _ => return Ok(true),
        }
    }
}

fn quotient(certificate: QuotientCertificate, budget: &Budget) -> Result<Row, Failure> {
    let game = certificate.game.parse::<Game>();
    let (game, none) = (game.map_err(Failure::bad_input)?.name(), || Cell::Unknown);
    match certificate.check(budget) {
        Ok(Confirmed::Finite { heap, order, p_portion, periodic }) => {
            let status = if periodic.is_some() { "solved" } else { "finite" };
            let (period, preperiod) = periodic.map(|it| (it.period, it.preperiod)).unzip();
            Ok(row![game, status, heap, order, p_portion, period, preperiod, none()])
        }
        Ok(Confirmed::Infinite { heap, signatures }) => {
            Ok(row![game, "infinite", heap, none(), none(), none(), none(), signatures])
        }
        Err(CertificateError::Stopped(stop)) => Err(stop.into()),
        Err(cause) => Err(Failure::failed(format!("rejected for {game}: {cause}"))),
    }
}

fn strategy(strategy: Strategy, budget: &Budget) -> Result<Row, Failure> {
    let outcome = if strategy.winning_move.is_some() { "N" } else { "P" };
    match strategy.check(budget) {
        Ok(()) => Ok(row![
            strategy.position,
            outcome,
            strategy.winning_move,
            strategy.members.len() as u64
        ]),
        Err(Flaw::Stopped(stop)) => Err(stop.into()),
        Err(cause) => {
            Err(Failure::failed(format!("rejected: {}", elided(&cause.to_string(), 400))))
        }
    }
}
