//! `pause`, `cancel` and `remove`.

use bytesize::ByteSize;
use gamesweep_proto::v1::{SteerRequest, Steering};

use crate::arguments::Steer;
use crate::failure::Failure;
use crate::say;
use crate::session::Session;

pub async fn steer(Steer { sweep, target }: Steer, steering: Steering) -> Result<(), Failure> {
    let request = SteerRequest { sweep, steering: steering.into() };
    let session = Session::brief(&target).await?;
    let reply =
        session.with(async |line| Ok(line.client.steer(request).await?.into_inner())).await?;
    let id = reply.sweeps.join(" ");
    match steering {
        Steering::Remove => {
            say!("Sweep {id} is removed, and {} freed.", ByteSize(reply.freed_bytes))
        }
        Steering::Cancel => say!("Sweep {id} is cancelled; what it has stored is kept."),
        _ => say!("Sweep {id} is paused; `gamesweep resume {id}` goes on."),
    }
    Ok(())
}
