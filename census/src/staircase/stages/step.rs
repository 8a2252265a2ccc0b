//! What the keys of several kinds have in common.

use gamesweep_shared::octal::closure::Bounds;
use serde::{Deserialize, Serialize};

use crate::contract::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Diagram,
    Search,
}

/// A closure at one heap, as it stands in the keys of rows and of questions.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub game: String,
    pub method: Method,
    pub positions: u64,
    pub tests: u64,
    pub heap: u64,
}

impl Step {
    pub fn bounds(&self) -> Result<Bounds, Malformed> {
        Bounds::new(self.heap, self.positions, self.tests).map_err(malformed)
    }
}
