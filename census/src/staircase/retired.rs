//! Surveys and sections of versions 1 and 2, which stores may hold.
//!
//! They prepared for outcomes and no table reads them, so they are never computed again. They stay
//! with their sweep because their ledgers say who did most of its work.

use serde_json::json;

use super::{Steps, outcomes};
use crate::Plan;

const SURVEYS: [&str; 2] = ["staircase-survey/v1", "staircase-survey/v2"];
const SECTIONS: [&str; 2] = ["staircase-sections/v1", "staircase-sections/v2"];

pub const KINDS: &[&str] = [SURVEYS, SECTIONS].as_flattened();

pub fn keep(plan: &mut Plan, sweep: &Steps) {
    let (game, heaps) = (json!(sweep.game.to_string()), sweep.shape.heaps());
    // Their tiers each ended a fifth below the next.
    let ends = std::iter::successors(Some(sweep.shape.heap), |end| Some(end - end.div_ceil(5)));
    for heap in ends.take_while(|&end| end > 0) {
        for (survey, sections) in SURVEYS.into_iter().zip(SECTIONS) {
            let survey = format!(r#"{survey}/{{"game":{game},"heaps":{heaps},"heap":{heap}}}"#);
            let tier = format!(r#""agreement":{{"heaps":{heaps},"largest":{heap},"#);
            plan.finished.extend(plan.outputs.keys_with_prefix(&survey));
            for key in
                plan.outputs.keys_with_prefix(&format!(r#"{sections}/{{"game":{game},{tier}"#))
            {
                // A check of the tier's last layer repeated their work.
                plan.hinting.insert(key.clone(), outcomes::key(&sweep.step(heap)));
                plan.finished.push(key);
            }
        }
    }
}
