//! The access file that launched workers are given.

use std::path::PathBuf;

use clap::Args;
use gamesweep_proto::access::{Access, Role};

use crate::client::flags::Store;
use crate::failure::Failure;

/// The coordinator that the workers are for.
#[derive(Args)]
pub struct WorkerAccess {
    #[command(flatten)]
    store: Store,
    /// The coordinator's worker.json [default: the one in the store]
    #[arg(long, value_name = "FILE", conflicts_with = "store", help_heading = "Store")]
    access: Option<PathBuf>,
}

impl WorkerAccess {
    pub fn file(&self) -> PathBuf {
        self.access.clone().unwrap_or_else(|| self.store.store.join(Role::Worker.file_name()))
    }

    pub fn read(&self) -> Result<Access, Failure> {
        let file = self.file();
        if self.access.is_none() && !file.exists() {
            return Err(Failure::bad_input(format!(
                "there is no {}; start `gamesweep serve --listen 0.0.0.0` first, or give --access FILE",
                file.display()
            )));
        }
        let access = Access::read(&file)?;
        if access.role != Role::Worker {
            return Err(Failure::bad_input(format!(
                "{} is the coordinator's {}; give its worker.json, so that other machines get \
                 only the secret that they need",
                file.display(),
                access.role.file_name()
            )));
        }
        Ok(access)
    }
}
