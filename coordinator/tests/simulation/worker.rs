//! A model of a worker, honest or not.

use fastrand::Rng;
use gamesweep_coordinator::ids::{Author, DeliveryId, Digest, WorkerId};
use gamesweep_coordinator::scheduler::{Event, Profile, Release, Ticket, Time};

use crate::scenario::{Character, STEP, Scenario, Snag, digest, stage_of};

pub struct Shard {
    pub ticket: Ticket,
    /// The restarts that the coordinator had had when this was granted.
    pub restarts: u64,
    pub steps: u64,
    /// Once it is computed: the result, and when to send it again.
    pub result: Option<(Digest, Time)>,
}

pub struct Worker {
    pub id: WorkerId,
    pub profile: Profile,
    pub character: Character,
    /// Steps for each eight units.
    slowness: u64,
    pub connection: Option<u64>,
    pub stalled_until: Time,
    pub is_dismissed: bool,
    pub shards: Vec<Shard>,
}

impl Worker {
    pub fn new(number: usize, character: Character, random: &mut Rng) -> Self {
        let author = Author::new("worker", &number.to_string());
        Self {
            id: WorkerId(random.u64(..)),
            profile: Profile { author, threads: random.u32(1..4), memory: number as u64 + 1 },
            character,
            slowness: [1, 4, 8, 30][random.usize(..4)],
            connection: None,
            stalled_until: Time::ZERO,
            is_dismissed: false,
            shards: Vec::new(),
        }
    }

    /// Works for one step, and gives what it then sends.
    pub fn step(&mut self, now: Time, scenario: &Scenario, random: &mut Rng) -> Vec<Event> {
        let (worker, mut events) = (self.id, Vec::new());
        let mut shards = std::mem::take(&mut self.shards);
        shards.retain_mut(|Shard { ticket, steps, result, .. }| {
            let (lease, units) = (ticket.lease, &ticket.units);
            if result.is_none() {
                events.extend((*steps == 0).then_some(Event::Started { worker, lease }));
                *steps += 1;
                if *steps * 8 < (units.end - units.start) * self.slowness {
                    return true;
                }
                match self.compute(ticket, scenario, random) {
                    Ok(digest) => *result = Some((digest, now)),
                    Err(cause) => {
                        events.push(Event::Released { worker, lease, cause });
                        return false;
                    }
                }
            }
            if let Some((digest, due)) = result.as_mut().filter(|(_, due)| *due <= now) {
                *due = now + STEP * 8;
                let (ticket, took) = (ticket.clone(), STEP * *steps as u32);
                events.push(Event::Delivered {
                    delivery: DeliveryId(0),
                    ticket,
                    digest: *digest,
                    took,
                });
            }
            true
        });
        self.shards = shards;
        let progress = self.shards.iter().map(|shard| (shard.ticket.lease, shard.steps)).collect();
        events.push(Event::Heartbeat { worker, progress });
        events
    }

    fn compute(
        &self,
        ticket: &Ticket,
        scenario: &Scenario,
        random: &mut Rng,
    ) -> Result<Digest, Release> {
        let (stage, units) = (stage_of(ticket.stage), &ticket.units);
        match scenario.snag.filter(|_| stage == 1) {
            Some(Snag::Fails(unit)) if units.contains(&unit) => Err(Release::Failed("snag".into())),
            Some(Snag::Needs { unit, memory })
                if units.contains(&unit) && memory > self.profile.memory =>
            {
                Err(Release::OutOfMemory { needed: memory })
            }
            _ => match self.character {
                Character::Broken => Err(Release::Failed("broken".into())),
                Character::Liar => Ok(digest(stage, units, 1)),
                Character::Erratic if random.u8(..4) == 0 => {
                    Ok(digest(stage, units, random.u64(1..)))
                }
                _ => Ok(digest(stage, units, 0)),
            },
        }
    }
}
