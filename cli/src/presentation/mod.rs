//! What users see of results: tables, plots and progress.

pub mod checked;
pub mod output;
pub mod plot;
pub mod progress;
