//! `--certificate FILE`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use gamesweep_census::{CERTIFICATES, Certificate, Sweep};

use crate::client::session::Client;
use crate::client::table_reader::TableReader;
use crate::failure::{Cause, Failure};
use crate::files::{draft_beside, is_standard_stream, why_unwritable};

#[derive(Args)]
pub struct CertificateArguments {
    /// For quotients and sylver-positions: also write a proof of each row, which `gamesweep check` confirms. With
    /// submit or resume, it implies --wait
    #[arg(long, global = true, value_name = "FILE", help_heading = "Output")]
    certificate: Option<PathBuf>,
}

impl CertificateArguments {
    pub fn is_wanted(&self) -> bool {
        self.certificate.is_some()
    }

    pub fn check(&self) -> Result<(), Failure> {
        let Some(path) = &self.certificate else { return Ok(()) };
        let taken = is_standard_stream(path).then(|| "standard output holds the tables".into());
        taken.or_else(|| why_unwritable(path)).map_or(Ok(()), |cause| {
            Err(Failure::bad_input(format!("cannot write certificates to {path:?}: {cause}")))
        })
    }

    /// For certificates that were made in this process. With none, an earlier file stays.
    pub fn save(&self, certificates: &[Certificate]) -> Result<(), Failure> {
        let (Some(path), false) = (&self.certificate, certificates.is_empty()) else {
            return Ok(());
        };
        let write = || {
            let mut draft = draft_beside(path)?;
            certificates.iter().try_for_each(|it| writeln!(draft, "{}", it.in_lines()))?;
            draft.persist(path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| unwritten(path, error))
    }

    pub fn check_census(&self, sweep: &dyn Sweep) -> Result<(), Failure> {
        if self.is_wanted() && sweep.table(CERTIFICATES).is_err() {
            return Err(Failure::bad_input(
                "this census has no certificates; quotients and sylver-positions have",
            ));
        }
        Ok(())
    }

    pub async fn write(&self, client: &mut Client, sweep: &str) -> Result<(), Failure> {
        let Some(path) = &self.certificate else { return Ok(()) };
        // Each read that fails in this way has had one damaged stage set aside, so this ends.
        loop {
            match write(client, sweep, path).await {
                Err(Failure { cause: Some(Cause::DamagedStage), .. }) => {}
                outcome => return outcome,
            }
        }
    }
}

fn unwritten(path: &Path, error: io::Error) -> Failure {
    Failure::failed(format!("cannot write {path:?}: {}", error.kind()))
}

/// Each row is a line. An earlier file stays until the new one is whole.
async fn write(client: &mut Client, sweep: &str, path: &Path) -> Result<(), Failure> {
    let failed = |error| unwritten(path, error);
    let mut table = TableReader::open(client, sweep, CERTIFICATES).await?;
    let mut draft = BufWriter::new(draft_beside(path).map_err(failed)?);
    while let Some(rows) = table.next_rows().await? {
        for certificate in rows.iter().filter_map(|row| row.last()) {
            writeln!(draft, "{certificate}").map_err(failed)?;
        }
    }
    let draft = draft.into_inner().map_err(|error| failed(error.into_error()))?;
    draft.persist(path).map(drop).map_err(|error| failed(error.error))
}
