//! The parameters of a sweep.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sylver {
    pub genus: u32,
    /// The first genus in the lists of positions, if that is not the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list_from: Option<u32>,
}

impl Sylver {
    pub fn listed(&self) -> RangeInclusive<u32> {
        self.list_from.unwrap_or(self.genus)..=self.genus
    }
}
