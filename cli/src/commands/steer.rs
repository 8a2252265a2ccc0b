//! `pause`, `cancel` and `remove`.

use bytesize::ByteSize;
use gamesweep_proto::v1::{StatusRequest, SteerRequest, Steering, SweepState};

use crate::arguments::Steer;
use crate::client::session::{Line, Session};
use crate::failure::Failure;
use crate::text::say;

pub async fn steer(Steer { sweep, target }: Steer, steering: Steering) -> Result<(), Failure> {
    let session = Session::brief(&target).await?;
    let ask = async |line: &mut Line| {
        let request = SteerRequest { sweep: sweep.clone(), steering: steering.into() };
        let reply = line.client.steer(request).await?.into_inner();
        if steering == Steering::Remove {
            return Ok((reply, None));
        }
        let sweeps = line.client.status(StatusRequest { sweep }).await?.into_inner().sweeps;
        Ok((reply, sweeps.first().map(|sweep| sweep.state())))
    };
    let (reply, state) = session.with(ask).await?;
    let id = reply.sweeps.join(" ");
    match steering {
        Steering::Remove => {
            say!("Sweep {id} is removed, and {} freed.", ByteSize(reply.freed_bytes))
        }
        _ if matches!(state, Some(SweepState::Finished | SweepState::Limit)) => {
            say!("Sweep {id} has already ended.")
        }
        Steering::Cancel => say!("Sweep {id} is cancelled; what it has stored is kept."),
        _ => say!("Sweep {id} is paused; `{}` goes on with it.", target.resume_command(&id)),
    }
    Ok(())
}
