//! The kinds of stage. None of their keys holds the sweep's last heap, so a longer sweep uses all
//! that a shorter one stored.

pub mod genera;
pub mod outcomes;
pub mod questions;
pub mod quotients;
pub mod rows;
pub mod sections;
pub mod step;
pub mod surveys;
