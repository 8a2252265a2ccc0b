//! The tables of the census.

use super::SylverSweep;
use super::stages::{Genus, PPositions, PairedList, Savings, Summary};
use crate::{Blob, Cell, Malformed, Outputs, ReadError, Row, RowSink, StageKey, StageKind, Table};
use gamesweep_shared::sylver::genera::{CERTAIN, Position, RULES, Scores, Striking, joined, pages};

#[rustfmt::skip]
const RULE_COLUMNS: &[&str] = &[
    "genus", "rule", "first", "rank_sum", "kept", "wrong", "chance_first", "chance_rank",
    "paired", "first_share", "mean_rank", "wrong_share", "chance_wrong",
];

#[rustfmt::skip]
pub(super) const TABLES: &[Table] = &[
    Table {
        name: "genera",
        columns: &[
            "genus", "positions", "p_positions", "symmetric", "pseudo_symmetric", "paired",
            "moves", "survivors", "winners", "forced",
        ],
        on_request: false,
    },
    Table { name: "rules", columns: RULE_COLUMNS.split_at(1).1, on_request: false },
    Table { name: "rules-by-genus", columns: RULE_COLUMNS, on_request: false },
    Table {
        name: "lengths",
        columns: &["length", "by_survivors", "by_winners"],
        on_request: false,
    },
    Table {
        name: "striking",
        columns: &[
            "genus", "positions", "moves", "survivors", "examined", "examined_survivors",
            "saved_share",
        ],
        on_request: true,
    },
    Table { name: "p-positions", columns: &["genus", "frobenius", "generators"], on_request: true },
    Table {
        name: "paired",
        columns: &["genus", "frobenius", "generators", "survivors", "winners"],
        on_request: true,
    },
];

pub(super) fn rows(
    sweep: &SylverSweep,
    table: &str,
    outputs: &dyn Outputs,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    match table {
        "striking" => return striking(sweep.genus, outputs, sink),
        "p-positions" => {
            return sweep.listed().try_for_each(|genus| p_positions(genus, outputs, sink));
        }
        "paired" => return sweep.listed().try_for_each(|genus| paired(genus, outputs, sink)),
        _ => {}
    }
    // Stopping at the first unfinished genus makes the sums those of a smaller census.
    let summaries = (1..=sweep.genus).map(|genus| outputs.folded::<Summary>(&Genus { genus }));
    let summaries: Vec<Summary> =
        summaries.map_while(Result::transpose).collect::<Result<_, _>>()?;
    let mut total = Scores::default();
    summaries.iter().for_each(|summary| total.add(&summary.scores));
    let mut summaries = (1u32..).zip(&summaries);
    match table {
        "genera" => summaries.try_for_each(|(genus, summary)| sink(genus_row(genus, summary))),
        "rules" if summaries.clone().next().is_none() => Ok(()),
        "rules" => rule_rows(&total).try_for_each(sink),
        "rules-by-genus" => summaries.try_for_each(|(genus, summary)| {
            rule_rows(&summary.scores).try_for_each(|row| sink([vec![genus.into()], row].concat()))
        }),
        "lengths" => {
            let longest =
                total.lengths.last_key_value().map_or(0, |(&(survivors, _), _)| survivors);
            (1..=longest).try_for_each(|length| {
                let by_survivors = total.sum(|survivors, _| u32::from(survivors == length));
                let by_winners = total.sum(|_, winners| u32::from(winners == length));
                sink(vec![length.into(), by_survivors.into(), by_winners.into()])
            })
        }
        _ => Err(ReadError::Failed(format!("there is no table {table:?}"))),
    }
}

fn genus_row(genus: u32, summary: &Summary) -> Row {
    let scores = &summary.scores;
    let counts = [
        genus.into(),
        summary.positions,
        summary.p_positions,
        summary.symmetric,
        summary.pseudo_symmetric,
        scores.sum(|_, _| 1),
        scores.sum(|_, _| genus - 1),
        scores.sum(|survivors, _| survivors),
        scores.sum(|_, winners| winners),
        scores.sum(|survivors, _| u32::from(survivors == 1)),
    ];
    counts.map(Cell::Count).into()
}

fn rounded(value: Option<f64>) -> Cell {
    value.map(|value| (value * 1e4).round() / 1e4).into()
}

fn ratio(part: f64, whole: u64) -> Cell {
    rounded((whole > 0).then(|| part / whole as f64))
}

fn rule_rows(scores: &Scores) -> impl Iterator<Item = Row> {
    let paired = scores.sum(|_, _| 1);
    RULES.iter().zip(scores.rules).map(move |(rule, score)| {
        vec![
            rule.name.into(),
            score.first.into(),
            score.rank_sum.into(),
            score.kept.into(),
            score.wrong.into(),
            rounded(scores.mean(|survivors, winners| winners / survivors)),
            rounded(scores.mean(|survivors, winners| (survivors + 1.0) / (winners + 1.0))),
            paired.into(),
            ratio(score.first as f64, paired),
            ratio(score.rank_sum as f64, paired),
            ratio(score.wrong as f64, paired),
            ratio(score.wrong_by_chance as f64 / CERTAIN as f64, paired),
        ]
    })
}

/// Each row adds up all genera so far, since a full search of a genus goes through those below.
fn striking(last: u32, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut total = Striking::default();
    for genus in 1..=last {
        let Some(sums) = outputs.folded::<Savings>(&Genus { genus })? else { break };
        total.add(&sums);
        let Striking { positions, moves, survivors, examined, examined_survivors } = total;
        let counts = [genus.into(), positions, moves, survivors, examined, examined_survivors];
        let saved = ratio(examined as f64 - examined_survivors as f64, examined);
        sink(counts.map(Cell::Count).into_iter().chain([saved]).collect())?;
    }
    Ok(())
}

/// The output of a stage, and how to report damage in it.
fn output<K: StageKind<Parameters = Genus>>(
    genus: u32,
    outputs: &dyn Outputs,
) -> Result<(Blob, impl Fn(Malformed) -> ReadError), ReadError> {
    let key = StageKey::of::<K>(&Genus { genus });
    let bytes = outputs.bytes(&key)?.unwrap_or_default();
    Ok((bytes, move |cause: Malformed| ReadError::Damaged { key: key.clone(), cause: cause.0 }))
}

fn position_row(position: Position<u128>) -> Row {
    vec![position.genus().into(), position.frobenius().into(), position.spelled(" ").into()]
}

fn p_positions(genus: u32, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let (bytes, damaged) = output::<PPositions>(genus, outputs)?;
    for page in pages(genus, &bytes) {
        let (header, page) = page.map_err(|bad| damaged(bad.into()))?;
        let mut keys = Vec::new();
        page.for_each_key(&bytes, |key| keys.push(key));
        keys.sort_unstable();
        for key in keys {
            let code = key << header.prefix.length | u64::from(header.prefix.gaps);
            let position = Position::from_code(header.family.multiplicity, code);
            if (position.genus(), position.frobenius()) != (genus, header.family.frobenius) {
                return Err(damaged(Malformed(format!("the code {code} is not of its page"))));
            }
            sink(position_row(position))?;
        }
    }
    Ok(())
}

fn paired(genus: u32, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let (bytes, damaged) = output::<PairedList>(genus, outputs)?;
    PairedList::read(genus, &bytes).try_for_each(|paired| {
        let paired = paired.map_err(&damaged)?;
        let mut row = position_row(paired.position);
        row.extend(paired.moves().map(|moves| joined(moves, " ").into()));
        sink(row)
    })
}
