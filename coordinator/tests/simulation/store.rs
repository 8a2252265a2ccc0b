//! A model of the store, which holds the scheduler's instructions to the promises.

use std::collections::VecDeque;

use gamesweep_coordinator::ids::{AttemptId, DeliveryId, SweepId};
use gamesweep_coordinator::provenance::{Convicts, Opinion, Record};
use gamesweep_coordinator::scheduler::{Demand, Event, Instruction, Opening};
use rangemap::RangeSet;

use crate::Coverage;
use crate::scenario::{STAGES, SWEEPS, Scenario, fingerprint};

#[derive(Default)]
pub struct Stage {
    pub ledger: Vec<Record>,
    pub opinions: Vec<Opinion>,
    pub is_finished: bool,
    pub attempt: Option<AttemptId>,
}

impl Stage {
    pub fn done(&self) -> RangeSet<u64> {
        self.ledger.iter().map(|record| record.units.clone()).collect()
    }
}

#[derive(Default)]
pub struct Store {
    pub stages: [Stage; STAGES],
    pub convicts: Convicts,
    /// Not yet durable, and lost in a restart.
    pub queue: VecDeque<Instruction>,
    /// On their way to the scheduler, and lost in a restart.
    pub updates: VecDeque<Vec<Event>>,
    attempts: u64,
}

pub fn sweep_id(sweep: usize) -> SweepId {
    SweepId([sweep as u8; 8])
}

impl Store {
    pub fn restart(&mut self, scenario: &Scenario) {
        self.queue.clear();
        self.updates.clear();
        self.stages.iter_mut().for_each(|stage| stage.attempt = None);
        self.plan(scenario);
    }

    fn attempt(&mut self, attempt: AttemptId) -> Option<(usize, &mut Stage)> {
        self.stages.iter_mut().enumerate().find(|(_, stage)| stage.attempt == Some(attempt))
    }

    /// Makes the next instruction durable, and gives the delivery that this acknowledges.
    pub fn commit_one(&mut self, scenario: &Scenario, seen: &mut Coverage) -> Option<DeliveryId> {
        match self.queue.pop_front()? {
            Instruction::Decline(delivery) => return Some(delivery),
            Instruction::Note { delivery, attempt, opinion } => {
                if let Some((_, stage)) = self.attempt(attempt) {
                    stage.opinions.push(opinion);
                }
                return Some(delivery);
            }
            Instruction::Keep { delivery, attempt, record } => {
                assert!(
                    record.is_trusted(&self.convicts),
                    "a convict's result is kept: {record:?}"
                );
                if let Some((_, stage)) = self.attempt(attempt) {
                    assert!(!stage.done().overlaps(&record.units), "counted twice: {record:?}");
                    stage.opinions.retain(|opinion| opinion.units != record.units);
                    stage.ledger.push(record);
                }
                return Some(delivery);
            }
            Instruction::Charge(..) => unreachable!("no stage is a sample"),
            Instruction::Finish(attempt) => {
                let (number, stage) = self.attempt(attempt)?;
                let all = RangeSet::from_iter(Some(0..scenario.definitions[number].units));
                assert_eq!(stage.done(), all, "stage {number} is finished with a gap");
                stage.is_finished = true;
            }
            Instruction::Convict { author, .. } => {
                self.convicts.insert(&author);
                self.purge(seen);
            }
        }
        self.plan(scenario);
        None
    }

    fn purge(&mut self, seen: &mut Coverage) {
        let mut is_root_dropped = false;
        for (number, stage) in self.stages.iter_mut().enumerate() {
            let is_sound = stage.ledger.iter().all(|record| record.is_trusted(&self.convicts));
            if stage.is_finished && (!is_sound || is_root_dropped) {
                *seen.entry("finished stage dropped").or_default() += 1;
                *stage = Stage::default();
                is_root_dropped |= number == 0;
            } else if !is_sound {
                stage.ledger.retain(|record| record.is_trusted(&self.convicts));
                stage.attempt = None;
            }
        }
    }

    fn plan(&mut self, scenario: &Scenario) {
        let next =
            SWEEPS.map(|stages| stages.iter().copied().find(|&it| !self.stages[it].is_finished));
        let mut events = Vec::new();
        for (number, stage) in self.stages.iter_mut().enumerate() {
            if !next.contains(&Some(number)) {
                stage.attempt = None;
                events.push(Event::Closed(fingerprint(number)));
            } else if stage.attempt.is_none() {
                self.attempts += 1;
                events.push(Event::Opened(Opening {
                    is_joint: false,
                    stage: fingerprint(number),
                    attempt: *stage.attempt.insert(AttemptId(self.attempts)),
                    definition: scenario.definitions[number].clone(),
                    done: stage.done(),
                    opinions: stage.opinions.clone(),
                    is_sample: false,
                }));
            }
        }
        let demand = |(sweep, stage): (usize, Option<usize>)| Demand {
            sweep: sweep_id(sweep),
            stages: stage.map(fingerprint).into_iter().collect(),
            checks_all: scenario.checked[sweep],
            active: true,
        };
        events.push(Event::Wanted(next.into_iter().enumerate().map(demand).collect()));
        self.updates.push_back(events);
    }

    /// What is durable of a stage's present attempt, with what is about to be.
    pub fn promised(&self, number: usize) -> RangeSet<u64> {
        let stage = &self.stages[number];
        let mut done = stage.done();
        for instruction in &self.queue {
            if let Instruction::Keep { attempt, record, .. } = instruction
                && stage.attempt == Some(*attempt)
            {
                done.insert(record.units.clone());
            }
        }
        done
    }
}
