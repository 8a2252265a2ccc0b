//! Surveys and sections of versions 1 and 2, which stores may hold.

use gamesweep_shared::octal::rules::Heap;
use serde_json::Value;

use super::stages::outcomes;
use super::stages::step::Method;
use super::sweep::Staircase;
use crate::contract::*;

pub const RETIRED: &[Retired<Staircase>] = &[
    Retired {
        name: "staircase-survey",
        versions: &[1, 2],
        role: |sweep, it| {
            tier_end(sweep, &it["game"], &it["heaps"], &it["heap"]).map(|_| Role::Input)
        },
    },
    Retired {
        name: "staircase-sections",
        versions: &[1, 2],
        role: |sweep, it| {
            let tier = &it["agreement"];
            let heap = tier_end(sweep, &it["game"], &tier["heaps"], &tier["largest"])?;
            Some(Role::HintsFor(outcomes::key(&sweep.step(heap))))
        },
    },
];

/// `heap`, if one of this sweep's tiers ended there. Each ended a fifth below the next.
fn tier_end(sweep: &Staircase, game: &Value, heaps: &Value, heap: &Value) -> Option<Heap> {
    let is_same = sweep.method == Method::Diagram
        && *game == sweep.game.name()
        && *heaps == sweep.bounds.heaps();
    let ends = std::iter::successors(Some(sweep.bounds.heap), |end| Some(end - end.div_ceil(5)));
    ends.take_while(|&end| end > 0).find(|&end| is_same && *heap == end)
}
