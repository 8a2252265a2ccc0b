//! What the JSON logs say was granted and acknowledged.

use serde::Deserialize;

pub const DEBUG_LOGS: &str = "--log debug --log-format json";

#[derive(Debug, Deserialize)]
pub struct Entry {
    timestamp: String,
    message: String,
    pub stage: String,
    pub start: u64,
    pub end: u64,
    #[serde(default)]
    check: bool,
    #[serde(default)]
    taken: bool,
}

fn entries<'a>(log: &'a str, message: &'a str) -> impl Iterator<Item = Entry> + 'a {
    let all = log.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok());
    all.filter(move |entry| entry.message == message)
}

/// But for checks.
pub fn granted(log: &str) -> Vec<Entry> {
    entries(log, "granted").filter(|entry| !entry.check).collect()
}

pub fn acknowledged(log: &str) -> Vec<Entry> {
    entries(log, "acknowledged").filter(|entry| entry.taken).collect()
}

/// A result that was lost would have to be granted again for its sweep to finish.
pub fn assert_nothing_acknowledged_is_granted_again(log: &str) {
    let (grants, receipts) = (granted(log), acknowledged(log));
    assert!(!grants.is_empty() && !receipts.is_empty(), "the logs are silent");
    for receipt in &receipts {
        let again = grants.iter().find(|grant| {
            grant.timestamp > receipt.timestamp
                && grant.stage == receipt.stage
                && grant.start < receipt.end
                && receipt.start < grant.end
        });
        assert!(again.is_none(), "{receipt:?} and then {again:?}");
    }
}
