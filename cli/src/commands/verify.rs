//! `verify` and `rebuild`.

use std::path::Path;

use gamesweep_coordinator::{Purpose, store};
use gamesweep_proto::v1::{StatusReply, SweepState, VerifyReply, VerifyRequest};

use crate::arguments::Verify;
use crate::client::session::with_store;
use crate::failure::Failure;
use crate::presentation::checked;
use crate::presentation::output::SmallTable;
use crate::text::say;

pub async fn verify(arguments: Verify) -> Result<(), Failure> {
    let Verify { sweep, target, recompute, output, mut workers } = arguments;
    output.check()?;
    // If one finds a stored result wrong, the other makes the majority.
    workers.workers.get_or_insert(2);
    workers.check()?;
    let (name, recomputes) = (sweep.unwrap_or_default(), recompute > 0.0);
    let purpose = if recomputes { Purpose::Recompute } else { Purpose::Read };
    let reply = with_store(&target, purpose, async |client| {
        let StatusReply { sweeps, workers: present, .. } = client.status(&name).await?;
        for sweep in sweeps.iter().filter(|sweep| sweep.state() != SweepState::Finished) {
            say!("Sweep {} is not finished: only what it has stored is verified.", sweep.id);
        }
        let own = client.own.clone().filter(|_| recomputes);
        if recomputes && own.is_none() && present.iter().all(|it| it.state == "quarantined") {
            say!("The coordinator has no worker; waiting for one to join.");
        }
        let call = client.rpc.verify(VerifyRequest { sweep: name.clone(), recompute });
        let reply = workers.run_during(own, async { Ok(call.await?) }).await?;
        for sweep in client.status(&name).await?.sweeps {
            say!("Sweep {}. {}", sweep.id, checked::share(&sweep));
        }
        Ok(reply.into_inner())
    });
    let VerifyReply { stages, shards, recomputed_shards, problems } = reply.await?;
    let row = [stages, shards, recomputed_shards, problems.len() as u64].map(Into::into).to_vec();
    let columns = ["stages", "shards", "recomputed_shards", "problems"];
    output.print_small(vec![SmallTable::new("verified", &columns, vec![row])], true)?;
    if problems.is_empty() {
        return Ok(());
    }
    let advice = "`gamesweep resume SWEEP` computes again whatever was dropped";
    Err(Failure::failed(format!("{}\n{advice}", problems.join("\n"))))
}

pub fn rebuild(path: &Path) -> Result<(), Failure> {
    store::rebuild(path)?.iter().for_each(|done| say!("{done}"));
    Ok(())
}
