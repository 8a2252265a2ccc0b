//! What must hold of the scheduler between any two events. The simulation checks it.

use rangemap::RangeSet;

use super::Scheduler;
use super::stage::{Stage, length};
use crate::ids::{AttemptId, Fingerprint};

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

impl Scheduler {
    pub fn check_invariants(&self) -> Result<(), String> {
        let mut attached = 0;
        for (id, stage) in &self.stages {
            self.check_stage(*id, stage)?;
            attached += stage.running;
        }
        require!(attached == self.leases.len(), "a lease has no piece");
        let mut held = 0;
        for (id, worker) in &self.workers {
            require!(!self.convicts.contains(&worker.profile.author), "a convict is at work");
            for lease in &worker.leases {
                let holder = self.leases.get(lease).map(|lease| lease.worker);
                require!(holder == Some(*id), "{id:?} holds {lease:?}, which is not its own");
            }
            let is_suspended = |lease: &&_| self.leases[*lease].is_suspended == Some(true);
            let suspended = worker.leases.iter().filter(is_suspended).count();
            require!(suspended == worker.suspended, "the count of suspended shards is off");
            held += worker.leases.len();
        }
        let threads: u64 = self.workers.values().map(|it| u64::from(it.profile.threads)).sum();
        require!(threads == self.threads, "the count of threads is off");
        require!(held == self.leases.len(), "a lease has no worker");
        Ok(())
    }

    fn check_stage(&self, id: Fingerprint, stage: &Stage) -> Result<(), String> {
        let mut unfinished = stage.fresh.clone();
        let mut running = 0;
        for (&start, piece) in &stage.pieces {
            let units = start..piece.end;
            require!(!units.is_empty(), "an empty piece at {start}");
            require!(!unfinished.overlaps(&units), "units {units:?} are in two places");
            require!(!piece.is_plain() || !piece.leases.is_empty(), "{units:?} should be fresh");
            for opinion in &piece.opinions {
                require!(opinion.units == units, "an opinion on other units than {units:?}");
                require!(!self.convicts.contains(&opinion.author), "a convict's opinion stands");
            }
            for lease in &piece.leases {
                let place = self.leases.get(lease).map(|lease| (lease.stage, lease.start));
                require!(place == Some((id, start)), "{lease:?} is not for {units:?}");
            }
            running += piece.leases.len();
            unfinished.insert(units);
        }
        let idle = stage.pieces.iter().filter(|(_, piece)| piece.leases.is_empty());
        let is_listed = idle.map(|it| it.0).eq(stage.idle_pieces().map(|it| it.0));
        require!(is_listed, "the list of idle pieces is off");
        require!(running == stage.running, "the count of running shards is off");
        let units = stage.done_units + unfinished.iter().map(length).sum::<u64>();
        require!(units == stage.definition.units, "{units} units are accounted for");
        Ok(())
    }

    /// The units of an open stage that the scheduler takes for done.
    pub fn done(&self, stage: Fingerprint) -> Option<(AttemptId, RangeSet<u64>)> {
        let stage = self.stages.get(&stage)?;
        let mut done: RangeSet<u64> = stage.fresh.gaps(&(0..stage.definition.units)).collect();
        stage.pieces.iter().for_each(|(&start, piece)| done.remove(start..piece.end));
        Some((stage.attempt, done))
    }
}
