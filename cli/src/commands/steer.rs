//! `pause`, `cancel` and `remove`.

use bytesize::ByteSize;
use gamesweep_coordinator::Purpose;
use gamesweep_proto::v1::{Steering, SweepState};

use crate::arguments::Steer;
use crate::client::session::{Client, with_store};
use crate::failure::Failure;
use crate::text::say;

pub async fn steer(Steer { sweep, target }: Steer, steering: Steering) -> Result<(), Failure> {
    let work = async |client: &mut Client| {
        let reply = client.steer(&sweep, steering).await?;
        let (id, freed) = (reply.sweeps.join(" "), ByteSize(reply.freed_bytes));
        if steering == Steering::Remove {
            return Ok(format!("Sweep {id} is removed, and {freed} freed."));
        }
        let state = client.status(&sweep).await?.sweeps.first().map(|sweep| sweep.state());
        Ok(match (state, steering) {
            (Some(SweepState::Finished | SweepState::Limit), _) => {
                format!("Sweep {id} has already ended.")
            }
            (_, Steering::Cancel) => {
                format!("Sweep {id} is cancelled; what it has stored is kept.")
            }
            _ => format!("Sweep {id} is paused; `{}` goes on with it.", target.resume_command(&id)),
        })
    };
    with_store(&target, Purpose::Brief, work).await.map(|message| say!("{message}"))
}
