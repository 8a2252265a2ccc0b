//! Sealing tickets, so that a result can be trusted to answer a lease that nobody remembers.

use gamesweep_census::{StageKey, encode};
use gamesweep_proto::internal as wire;

use crate::ids::{Author, Fingerprint, LeaseId, StageId};
use crate::scheduler::Ticket;

fn seal_of(secret: &[u8; 32], ticket: &wire::Ticket) -> blake3::Hash {
    let wire::Ticket { lease, fingerprint, stage, start, end, cold, author, key: _, seal: _ } =
        ticket;
    blake3::keyed_hash(secret, &encode(&(lease, fingerprint, stage, start, end, cold, author)))
}

pub fn seal(secret: &[u8; 32], ticket: &Ticket, key: &StageKey) -> wire::Ticket {
    let mut sealed = wire::Ticket {
        lease: ticket.lease.0,
        fingerprint: ticket.stage.0.to_vec(),
        key: key.to_string(),
        stage: StageId::from(key).0.to_vec(),
        start: ticket.units.start,
        end: ticket.units.end,
        cold: ticket.cold,
        author: ticket.author.to_string(),
        seal: Vec::new(),
    };
    sealed.seal = seal_of(secret, &sealed).as_bytes().to_vec();
    sealed
}

/// `None` unless this store's coordinator granted exactly this.
pub fn unseal(secret: &[u8; 32], ticket: &wire::Ticket) -> Option<Ticket> {
    // The hash's own comparison takes constant time.
    (seal_of(secret, ticket) == ticket.seal[..]).then_some(())?;
    Some(Ticket {
        lease: LeaseId(ticket.lease),
        stage: Fingerprint::from_slice(&ticket.fingerprint)?,
        units: ticket.start..ticket.end,
        cold: ticket.cold,
        author: Author(ticket.author.as_str().into()),
    })
}

/// The key, unless it was left out or is not the one that was sealed.
pub fn key(ticket: &wire::Ticket) -> Option<StageKey> {
    Some(StageKey::from_text(&ticket.key)).filter(|key| StageId::from(key).0[..] == ticket.stage)
}
