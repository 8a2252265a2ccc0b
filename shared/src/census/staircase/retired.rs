//! Surveys and sections of versions 1 and 2, which stores may hold.
//!
//! They prepared for outcomes and no table reads them, so they are never computed again. They stay
//! with their sweep because their ledgers say who did most of its work.

use serde_json::json;

use super::surveys::TierKey;
use crate::census::{Plan, StageKey};

const SURVEYS: [&str; 2] = ["staircase-survey/v1", "staircase-survey/v2"];
const SECTIONS: [&str; 2] = ["staircase-sections/v1", "staircase-sections/v2"];

pub const KINDS: &[&str] = [SURVEYS, SECTIONS].as_flattened();

/// The finished ones of a tier, each with whether it is of sections.
pub fn find(plan: &Plan, TierKey { game, heaps, heap }: &TierKey) -> Vec<(StageKey, bool)> {
    let game = json!(game);
    let survey =
        |kind| (format!(r#"{kind}/{{"game":{game},"heaps":{heaps},"heap":{heap}}}"#), false);
    let sections = |kind| {
        let start = format!(r#"{kind}/{{"game":{game},"agreement":"#);
        (format!(r#"{start}{{"heaps":{heaps},"largest":{heap},"#), true)
    };
    let stored = |(prefix, is_sections): (String, bool)| {
        plan.outputs.keys_with_prefix(&prefix).into_iter().map(move |key| (key, is_sections))
    };
    SURVEYS.map(survey).into_iter().chain(SECTIONS.map(sections)).flat_map(stored).collect()
}

/// `served` is the tier's last layer of outcomes, whose check would repeat the sections' work.
pub fn keep(plan: &mut Plan, tier: &TierKey, served: &StageKey) {
    for (key, is_sections) in find(plan, tier) {
        if is_sections {
            plan.hinting.insert(key.clone(), served.clone());
        }
        plan.finished.push(key);
    }
}
