//! A client of the coordinator: reaching one, and reading from it.

pub mod flags;
pub mod on_end;
pub mod session;
pub mod table_reader;
