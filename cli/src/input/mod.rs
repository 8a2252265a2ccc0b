//! Reading what users write: the values of flags, and lists in files.

pub mod list_file;
pub mod list_header;
pub mod values;
