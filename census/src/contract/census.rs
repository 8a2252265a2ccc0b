//! The trait that each census implements.

use std::error::Error;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plot::{Plot, Record};
use super::{BadParameters, Foresight, Kind, Outputs, Plan, ReadError, StageKey, Table};

/// The most boards, or sums of boards, that a user may list.
pub const MAX_LISTED_BOARDS: usize = 10_000;

/// A kind of question. A value of the type is one such question, with checked parameters.
pub trait Census: Send + Sync + Sized + 'static {
    /// The word after `gamesweep run`.
    const NAME: &'static str;
    const KINDS: &'static [Kind];
    const RETIRED: &'static [Retired<Self>] = &[];
    /// The main table comes first.
    const TABLES: &'static [Table<Self>];

    /// The JSON that a user or a gRPC client gives. It should refuse unknown fields.
    type Parameters: DeserializeOwned;

    /// Checks the parameters against every limit, at once.
    fn new(parameters: Self::Parameters) -> Result<Self, BadParameters>;

    /// For a census whose tables depend on what is asked.
    fn tables(&self) -> &'static [Table<Self>] {
        Self::TABLES
    }

    /// The same for every spelling, and accepted by [`Census::new`] in every later release.
    /// The sweep's id is a hash of it, so a parameter added later is left out at its default.
    fn parameters(&self) -> Value;

    /// The words after `gamesweep run NAME` that ask for this sweep.
    fn arguments(&self) -> Vec<String>;

    /// How to ask for less when memory runs out: "a smaller --to".
    fn smaller(&self) -> &'static str;

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError>;

    /// What the sweep will take, and whether that fits into a worker with `memory`.
    fn forecast(&self, _outputs: &dyn Outputs, _memory: u64) -> Result<Foresight, ReadError> {
        Ok(Foresight::None)
    }

    /// A picture of the rows of the main table, or of one marked `for_the_plot`. There is at least one.
    fn plot(&self, rows: &[Record]) -> Plot;

    /// Computes known values in a few milliseconds. Every worker runs it before it joins.
    fn self_test() -> SelfTest;
}

pub type SelfTest = Result<(), Box<dyn Error>>;

/// Fails a self-test, unless what was found for `subject` is its known value.
pub fn is_known<T: PartialEq<U> + Debug, U: Debug>(subject: &str, found: T, known: U) -> SelfTest {
    if found == known {
        Ok(())
    } else {
        Err(format!("{subject} gave {found:?}, not {known:?}").into())
    }
}

/// Versions of a kind of stage that stores may hold, and that no table rests on.
///
/// They are never computed again, but stay with their sweep: their ledgers say who did its work.
pub struct Retired<C> {
    pub name: &'static str,
    pub versions: &'static [u32],
    /// What a stored stage with these parameters did for a sweep, if anything.
    pub role: fn(&C, &Value) -> Option<Role>,
}

pub enum Role {
    /// It gave an input.
    Input,
    /// It gave only hints, so its work is checked when this stage is.
    HintsFor(StageKey),
}

/// Checks the number after `--list`.
pub fn list_length(length: u64) -> Result<u64, BadParameters> {
    const MAX_LIST: u64 = 100_000;
    let cause = || format!("--list {length} is not from 1 to {MAX_LIST}. For example: --list 50");
    (1..=MAX_LIST).contains(&length).then_some(length).ok_or_else(|| BadParameters(cause()))
}

pub fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

/// For [`Census::arguments`]: a flag and its value, or nothing if it has none.
pub fn flag(name: &str, value: Option<impl ToString>) -> Vec<String> {
    value.map_or_else(Vec::new, |value| vec![name.into(), value.to_string()])
}
