//! What users see of results: tables, plots, certificates and progress.

pub mod certificate;
pub mod checked;
pub mod output;
pub mod plot;
pub mod progress;
