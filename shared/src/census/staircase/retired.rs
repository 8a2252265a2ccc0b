//! Surveys and sections of version 1, which stores may hold.
//!
//! They prepared for outcomes and no table reads them, so they are never computed again. They stay
//! with their sweep because their ledgers say who did most of its work.

use serde_json::json;

use super::sections::Tier;
use crate::census::{Plan, StageKey};

pub const KINDS: &[&str] = &[SURVEY, SECTIONS];

const SURVEY: &str = "staircase-survey/v1";
const SECTIONS: &str = "staircase-sections/v1";

/// `served` is the tier's last layer of outcomes.
pub fn keep(plan: &mut Plan, Tier { game, heaps, heap }: &Tier, served: &StageKey) {
    let game = json!(game);
    let survey = format!(r#"{SURVEY}/{{"game":{game},"heaps":{heaps},"heap":{heap}}}"#);
    let sections =
        format!(r#"{SECTIONS}/{{"game":{game},"agreement":{{"heaps":{heaps},"largest":{heap},"#);
    plan.finished.extend(plan.outputs.keys_with_prefix(&survey));
    for key in plan.outputs.keys_with_prefix(&sections) {
        plan.hinting.insert(key.clone(), served.clone());
        plan.finished.push(key);
    }
}
