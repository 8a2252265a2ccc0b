//! The tables of the census.

use gamesweep_shared::sylver::genera::{CERTAIN, Position, RULES, Scores, Striking, joined, pages};

use super::stages::{Genus, PPositions, PairedList, Savings, Summary};
use super::sweep::Sylver;
use crate::contract::*;

pub const TABLES: &[Table<Sylver>] = tables! {
    "genera" (
        genus: Count, positions: Count, p_positions: Count, symmetric: Count,
        pseudo_symmetric: Count, paired: Count, moves: Count, survivors: Count, winners: Count,
        forced: Count,
    ) => genera,
    "rules" (
        rule: Text, first: Count, rank_sum: Count, kept: Count, wrong: Count, chance_first: Real,
        chance_rank: Real, paired: Count, first_share: Real, mean_rank: Real, wrong_share: Real,
        chance_wrong: Real,
    ) => rules,
    "rules-by-genus" (
        genus: Count, rule: Text, first: Count, rank_sum: Count, kept: Count, wrong: Count,
        chance_first: Real, chance_rank: Real, paired: Count, first_share: Real, mean_rank: Real,
        wrong_share: Real, chance_wrong: Real,
    ) => rules_by_genus,
    "lengths" (length: Count, by_survivors: Count, by_winners: Count) => lengths,
    "striking" on_request (
        genus: Count, positions: Count, moves: Count, survivors: Count, examined: Count,
        examined_survivors: Count, saved_share: Real,
    ) => striking,
    "p-positions" on_request (genus: Count, frobenius: Count, generators: List)
        => |it, from, to| it.listed().try_for_each(|genus| p_positions(genus, from, to)),
    "paired" on_request (
        genus: Count, frobenius: Count, generators: List, survivors: List, winners: List,
    ) => |it, from, to| it.listed().try_for_each(|genus| paired(genus, from, to)),
};

/// Stopping at the first unfinished genus makes the sums those of a smaller census.
fn summaries(sweep: &Sylver, outputs: &dyn Outputs) -> Result<Vec<Summary>, ReadError> {
    let summaries = (1..=sweep.genus).map(|genus| outputs.folded::<Summary>(&Genus { genus }));
    summaries.map_while(Result::transpose).collect()
}

/// `None` until some genus is finished.
fn total_scores(sweep: &Sylver, outputs: &dyn Outputs) -> Result<Option<Scores>, ReadError> {
    Ok(summaries(sweep, outputs)?.into_iter().map(|it| it.scores).reduce(|mut total, more| {
        total.add(&more);
        total
    }))
}

fn genera(sweep: &Sylver, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    (1..).zip(summaries(sweep, outputs)?).try_for_each(|(genus, it)| sink(genus_row(genus, &it)))
}

fn rules(sweep: &Sylver, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    total_scores(sweep, outputs)?.iter().flat_map(rule_rows).try_for_each(sink)
}

fn rules_by_genus(sweep: &Sylver, from: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    (1u32..).zip(summaries(sweep, from)?).try_for_each(|(genus, summary)| {
        rule_rows(&summary.scores).try_for_each(|row| sink([row![genus], row].concat()))
    })
}

fn lengths(sweep: &Sylver, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let total = total_scores(sweep, outputs)?.unwrap_or_default();
    let longest = total.lengths.last_key_value().map_or(0, |(&(survivors, _), _)| survivors);
    (1..=longest).try_for_each(|length| {
        let by_survivors = total.sum(|survivors, _| u32::from(survivors == length));
        sink(row![length, by_survivors, total.sum(|_, winners| u32::from(winners == length))])
    })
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
        row![
            rule.name,
            score.first,
            score.rank_sum,
            score.kept,
            score.wrong,
            rounded(scores.mean(|survivors, winners| winners / survivors)),
            rounded(scores.mean(|survivors, winners| (survivors + 1.0) / (winners + 1.0))),
            paired,
            ratio(score.first as f64, paired),
            ratio(score.rank_sum as f64, paired),
            ratio(score.wrong as f64, paired),
            ratio(score.wrong_by_chance as f64 / CERTAIN as f64, paired),
        ]
    })
}

/// Each row adds up all genera so far, since a full search of a genus goes through those below.
fn striking(sweep: &Sylver, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
    let mut total = Striking::default();
    for genus in 1..=sweep.genus {
        let Some(sums) = outputs.folded::<Savings>(&Genus { genus })? else { break };
        total.add(&sums);
        let Striking { positions, moves, survivors, examined, examined_survivors } = total;
        let saved = ratio(examined as f64 - examined_survivors as f64, examined);
        sink(row![genus, positions, moves, survivors, examined, examined_survivors, saved])?;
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
    Ok((bytes, move |cause| ReadError::damaged(&key, cause)))
}

fn position_row(position: Position<u128>) -> Row {
    row![position.genus(), position.frobenius(), position.spelled(" ")]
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
