//! One game's rows.

use super::stage::{Attempt, Found, GameQuotient};
use crate::{Cell, ReadError, RowSink, StageKey, Table};
use gamesweep_shared::octal::Outcome;
use gamesweep_shared::octal::quotient::{Element, Ending, Solution, Step, Words};

pub const TABLES: &[Table] = &[
    Table {
        name: "summary",
        columns: &[
            "game",
            "status",
            "heap",
            "order",
            "p_portion",
            "period",
            "preperiod",
            "next_order_at_least",
        ],
        on_request: false,
    },
    Table { name: "steps", columns: &["game", "heap", "order", "p_portion"], on_request: false },
    Table {
        name: "monoids",
        columns: &["game", "presentation", "p_set", "pretending"],
        on_request: false,
    },
    Table {
        name: "multiplication",
        columns: &["game", "element", "word", "outcome", "products"],
        on_request: true,
    },
];

fn list<T: ToString>(items: impl Iterator<Item = T>) -> Cell {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(" ").into()
}

pub fn rows(
    table: &str,
    attempt: &Attempt,
    Found { solution, relations, .. }: &Found,
    sink: &mut RowSink,
) -> Result<(), ReadError> {
    let Solution { steps, monoid, values, .. } = solution;
    let words = Words::new(monoid).ok_or_else(|| ReadError::Damaged {
        key: StageKey::of::<GameQuotient>(attempt),
        cause: "it holds no monoid".into(),
    })?;
    let mut row = |cells: &[Cell]| sink([&[attempt.game.as_str().into()], cells].concat());
    let mut elements = 0..monoid.order() as Element;
    let is_p = |element: Element| monoid.is_p[usize::from(element)];
    match table {
        "summary" => row(&summary(solution)),
        "steps" => steps.iter().try_for_each(|&Step { heap, order, p_portion }| {
            row(&[heap, order, p_portion].map(Cell::from))
        }),
        "monoids" => {
            let names: Vec<_> = elements.clone().map(|element| words.name(element)).collect();
            let name = |element: Element| &names[usize::from(element)];
            row(&[
                words.presentation(relations).into(),
                list(elements.filter(|&element| is_p(element)).map(name)),
                list(values[1..].iter().copied().map(name)),
            ])
        }
        "multiplication" => elements.try_for_each(|element| {
            // From 1, as GAP counts.
            let number = |element: Element| u64::from(element) + 1;
            row(&[
                number(element).into(),
                words.name(element).into(),
                Outcome::p_if(is_p(element)).to_string().into(),
                list(words.row(element).into_iter().map(number)),
            ])
        }),
        _ => Err(ReadError::Failed(format!("quotients has no table {table:?}"))),
    }
}

fn summary(solution: &Solution) -> [Cell; 7] {
    let (status, period, preperiod, floor) = match solution.ending {
        Ending::Solved { period, preperiod } => ("solved", Some(period), Some(preperiod), None),
        Ending::Reached => ("reached", None, None, None),
        Ending::Limit { next_order_at_least } => ("limit", None, None, Some(next_order_at_least)),
    };
    [
        status.into(),
        solution.heap().into(),
        (solution.monoid.order() as u64).into(),
        (solution.monoid.p_portion() as u64).into(),
        period.into(),
        preperiod.into(),
        floor.into(),
    ]
}
