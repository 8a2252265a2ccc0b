//! Every position of a genus, solved from the P-positions of the smaller genera.

mod database;
mod layout;
mod marks;
mod page;
mod paired;
mod retrograde;
mod rules;
mod striking;

pub use super::position::{Position, joined};
pub use database::{Database, Index, IndexError};
pub use layout::Layout;
pub use page::{BadPage, Header, MAX_GENUS, Page, pages, write_page};
pub use paired::{Paired, PairedError, irreducible_pieces, list_paired};
pub use retrograde::solve_pages;
pub use rules::{CERTAIN, Irreducibles, RULES, Scores};
pub use striking::Striking;
