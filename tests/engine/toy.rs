//! A census that the engine has never heard of: a list of residues, and then their sum.

use std::sync::Mutex;
use std::time::Duration;

use gamesweep_census::plot::{Plot, Record};
use gamesweep_census::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const HONEST: u8 = 0;
pub const LIAR: u8 = 1;
pub const BROKEN: u8 = 2;
/// Never finishes a shard, and shows no progress.
pub const STUCK: u8 = 3;
/// Computes even the unit at which the others panic.
pub const UNDAUNTED: u8 = 4;

/// Once for each shard that has come to a gate.
pub static BEGUN_GATES: Mutex<Vec<u64>> = Mutex::new(Vec::new());
pub static OPEN_GATES: Mutex<Vec<u64>> = Mutex::new(Vec::new());

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Toy {
    pub units: u64,
    pub microseconds: u64,
    pub panics_at: Option<u64>,
    pub memory: u64,
    /// Whether the sum has a topic.
    pub hinted: bool,
    /// The list keeps working until this is among the [`OPEN_GATES`].
    pub gate: Option<u64>,
}

pub fn residue(unit: u64) -> u8 {
    (unit * unit % 251) as u8
}

pub fn catalog<const CHARACTER: u8>() -> Catalog {
    Catalog::default().with::<Toys<CHARACTER>>()
}

struct Toys<const CHARACTER: u8>(Toy);
struct List<const CHARACTER: u8>;
struct Sum<const CHARACTER: u8>;

impl<const CHARACTER: u8> StageKind for List<CHARACTER> {
    const NAME: &'static str = "toy-list";
    const VERSION: u32 = 1;
    type Parameters = Toy;
}

impl<const CHARACTER: u8> Concatenated for List<CHARACTER> {
    fn compute(toy: &Toy, units: Units, context: &Context) -> Result<Vec<u8>, ShardError> {
        let _memory = context.budget.reserve(toy.memory)?;
        if CHARACTER == STUCK {
            loop {
                context.budget.advance(0)?;
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        BEGUN_GATES.lock().unwrap().extend(toy.gate);
        while toy.gate.is_some_and(|gate| !OPEN_GATES.lock().unwrap().contains(&gate)) {
            context.budget.advance(1)?;
            std::thread::sleep(Duration::from_millis(5));
        }
        if CHARACTER == BROKEN {
            return Err(ShardError::Failed("this worker is broken".into()));
        }
        let compute = |unit| {
            context.budget.advance(1)?;
            assert!(toy.panics_at != Some(unit) || CHARACTER == UNDAUNTED, "the toy's bad unit");
            if toy.microseconds > 0 {
                std::thread::sleep(Duration::from_micros(toy.microseconds));
            }
            Ok(residue(unit) ^ u8::from(CHARACTER == LIAR))
        };
        units.map(compute).collect()
    }

    fn validate(_: &Toy, units: Units, bytes: &[u8]) -> Result<(), Malformed> {
        let is_whole = bytes.len() as u64 == units.end - units.start;
        is_whole.then_some(()).ok_or(Malformed("not one byte for each unit".into()))
    }
}

impl<const CHARACTER: u8> StageKind for Sum<CHARACTER> {
    const NAME: &'static str = "toy-sum";
    const VERSION: u32 = 1;
    type Parameters = Toy;

    /// The zero in a hint is the first residue.
    fn claim(_: &Toy, hint: &[u8], _: u64) -> Option<Claim> {
        let stage = Stage::new::<List<HONEST>>(&Toy::default(), "the zero".into(), 1);
        Some(Claim { stage, output: hint.into(), microseconds: 1 })
    }
}

impl<const CHARACTER: u8> Folded for Sum<CHARACTER> {
    type Partial = u64;

    fn compute(_: &Toy, units: Units, context: &Context) -> Result<u64, ShardError> {
        // Cached by a name that does not change when the list is computed again.
        let list = context.input(0)?;
        let edition = list.len().to_string();
        let list = context.caches.share("list", &edition, context.budget, || Ok(list.to_vec()))?;
        // The sum trusts the first hint on its topic for a zero.
        let own = Some(vec![u8::from(CHARACTER == LIAR)]);
        let _ = context.hints.exchange(own, Reader { id: 1, cursor: u64::MAX }).recv();
        let taken = context.hints.exchange(None, Reader { id: 2, cursor: 0 }).recv();
        let zero = taken.unwrap_or_default().hints.first().map_or(0, |hint| hint[0]);
        Ok(units.map(|unit| u64::from(list[unit as usize]) + u64::from(zero)).sum())
    }

    fn validate(_: &Toy, _: Units, _: &u64) -> Result<(), Malformed> {
        Ok(())
    }

    fn fold(total: &mut u64, partial: u64) {
        *total = total.wrapping_add(partial);
    }
}

impl<const CHARACTER: u8> Census for Toys<CHARACTER> {
    const NAME: &'static str = "toy";
    const KINDS: &'static [Kind] =
        &[Kind::concatenated::<List<CHARACTER>>(), Kind::folded::<Sum<CHARACTER>>()];
    const TABLES: &'static [Table<Self>] = tables! {
        "sums" (sum: Count)
            => |it, from, to| from.folded::<Sum<HONEST>>(&it.0)?.map_or(Ok(()), |sum| to(row![sum])),
    };
    type Parameters = Toy;

    fn new(toy: Toy) -> Result<Self, BadParameters> {
        Ok(Self(toy))
    }

    fn parameters(&self) -> Value {
        serde_json::to_value(&self.0).unwrap()
    }

    fn arguments(&self) -> Vec<String> {
        texts([self.0.units])
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        let list = Stage::new::<List<HONEST>>(&self.0, "the list".into(), self.0.units);
        let sum = Stage {
            inputs: vec![list.key.clone()],
            topic: self.0.hinted.then(|| "zero".into()),
            ..Stage::new::<Sum<HONEST>>(&self.0, "the sum".into(), self.0.units)
        };
        plan.want(list, 1.0);
        plan.want(sum, 1.0);
        Ok(())
    }

    fn plot(&self, _: &[Record]) -> Plot {
        Plot::new("toy", "", Vec::new())
    }

    fn self_test() -> SelfTest {
        Ok(())
    }

    fn smaller(&self) -> &'static str {
        "a smaller toy"
    }
}
