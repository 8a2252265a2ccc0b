//! Reading what users write: the values of flags, and lists and tables in files.

pub mod games;
pub mod list_file;
pub mod list_header;
pub mod rules_file;
pub mod values;
