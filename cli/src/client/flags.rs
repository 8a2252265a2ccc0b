//! The flags that say which store or coordinator a command is for.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Purpose, Settings};
use gamesweep_proto::address::Address;

use crate::input::values::parse_seconds;

const USUAL_STORE: &str = "gamesweep-store";

#[derive(Args)]
pub struct Store {
    /// The folder that keeps the results
    #[arg(long, global = true, value_name = "DIR", default_value = USUAL_STORE)]
    #[arg(help_heading = "Store")]
    pub store: PathBuf,
}

impl Store {
    /// For a coordinator that only this machine can reach.
    pub fn settings(&self, purpose: Purpose, if_missing: IfMissing) -> Settings {
        let (store, policy) = (self.store.clone(), Default::default());
        Settings { store, if_missing, purpose, listen: None, advertise: None, policy }
    }
}

/// A store, whether or not a coordinator holds it, or a coordinator elsewhere.
#[derive(Args)]
pub struct Target {
    #[command(flatten)]
    pub store: Store,
    /// Reach a coordinator through its access file, instead of a store
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "store")]
    #[arg(help_heading = "Store")]
    pub access: Option<PathBuf>,
}

impl Target {
    /// The command that goes on with a sweep in this same store, for a message.
    pub fn resume_command(&self, sweep: &str) -> String {
        let (flag, path) = match (&self.access, &self.store.store) {
            (Some(file), _) => ("--access", file),
            (None, store) if store.as_os_str() != USUAL_STORE => ("--store", store),
            (None, _) => return format!("gamesweep resume {sweep}"),
        };
        let path = path.to_string_lossy();
        format!("gamesweep resume {sweep} {flag} {}", shlex::try_quote(&path).unwrap_or_default())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub struct Network {
    /// Where to listen: HOST or HOST:PORT. With no port, the store keeps one of its own
    #[arg(long, global = true, value_name = "ADDR", value_parser = parse_address)]
    pub listen: Option<Address>,
    /// The name by which other machines reach this one [default: its host name]
    #[arg(long, global = true, value_name = "HOST", value_parser = parse_address)]
    pub advertise: Option<Address>,
    /// How long a worker may be silent before its shards go to others, such as 90s or 10m
    #[arg(long, global = true, value_name = "TIME", default_value = "30s")]
    #[arg(value_parser = parse_seconds)]
    pub lease_timeout: u64,
}

fn parse_address(text: &str) -> Result<Address, String> {
    text.parse().map_err(|cause| format!("{cause}; write HOST or HOST:PORT, such as 0.0.0.0:7431"))
}

impl Network {
    pub fn apply(self, settings: &mut Settings) {
        (settings.listen, settings.advertise) = (self.listen, self.advertise);
        settings.policy.lease_timeout = Duration::from_secs(self.lease_timeout);
    }
}
