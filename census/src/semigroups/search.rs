//! The search that visits every semigroup, and its tables.

use gamesweep_shared::budget::Budget;
use gamesweep_shared::semigroup::tree::{Findings, Found, Search};
use gamesweep_shared::semigroup::{Invariant, MAX_GENUS, NotASemigroup, Semigroup};
use serde::{Deserialize, Serialize};

use crate::contract::*;

/// Those of the table `invariants`, by name.
const TABULATED: [Invariant; 5] = [
    Invariant::Depth,
    Invariant::Eliahou,
    Invariant::EmbeddingDimension,
    Invariant::Type,
    Invariant::Wilf,
];

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub genus: u32,
    pub condition: Option<String>,
    pub list: u64,
}

stage_kind!(Question(Self) = "semigroup-search", version 1);

impl Question {
    pub fn plan(&self, plan: &mut Plan) {
        let title = format!("search to genus {}", self.genus);
        // A count takes far less.
        plan.want(Stage::new::<Self>(self, title, Search::parts(self.genus)), 1000.0);
    }

    fn check(&self, units: &Units) -> Result<(), Malformed> {
        let exist = self.genus <= MAX_GENUS && units.end <= Search::parts(self.genus);
        require(exist, format_args!("genus {} has no units {units:?}", self.genus))
    }

    /// Calls `rows` for each genus, if the search is finished.
    fn each_genus(
        &self,
        outputs: &dyn Outputs,
        mut rows: impl FnMut(u8, &Findings) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let Some(findings) = outputs.folded::<Self>(self)? else { return Ok(()) };
        (1..=self.genus as u8).try_for_each(|genus| rows(genus, &findings))
    }

    pub fn by_genus(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        self.each_genus(outputs, |genus, findings| {
            sink(row![u32::from(genus), Cell::count(findings.of_genus(genus))])
        })
    }

    pub fn cells(
        &self,
        invariant: Invariant,
        outputs: &dyn Outputs,
        sink: &mut RowSink,
    ) -> Result<(), ReadError> {
        self.each_genus(outputs, |genus, findings| {
            let mut values = findings.values(genus, invariant);
            values.try_for_each(|(value, count)| {
                sink(row![u32::from(genus), i64::from(value), count])
            })
        })
    }

    pub fn invariants(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        self.each_genus(outputs, |genus, findings| {
            for invariant in TABULATED {
                for (value, count) in findings.values(genus, invariant) {
                    sink(row![u32::from(genus), invariant.name(), i64::from(value), count])?;
                }
            }
            Ok(())
        })
    }

    pub fn found(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        let Some(findings) = outputs.folded::<Self>(self)? else { return Ok(()) };
        let not_listed = Cell::count(not_listed(&findings));
        for found in &findings.list {
            let damaged = |cause| ReadError::damaged(&StageKey::of::<Self>(self), cause);
            let invariants = semigroup(found).map_err(damaged)?.invariants();
            let mut row = vec![Cell::list(&found.minimal_generators)];
            row.extend(invariants.map(|value| Cell::Integer(value as i64)));
            row.push(not_listed.clone());
            sink(row)?;
        }
        Ok(())
    }

    pub fn summary(&self, outputs: &dyn Outputs, sink: &mut RowSink) -> Result<(), ReadError> {
        let Some(findings) = outputs.folded::<Self>(self)? else { return Ok(()) };
        let counts = [findings.visited.into(), findings.total(), not_listed(&findings)];
        sink(counts.map(Cell::count).into())
    }
}

fn not_listed(findings: &Findings) -> u128 {
    findings.total().saturating_sub(findings.list.len() as u128)
}

fn semigroup(found: &Found) -> Result<Semigroup, NotASemigroup> {
    Semigroup::from_generators(&Vec::from_iter(
        found.minimal_generators.iter().map(|&it| it.into()),
    ))
}

impl Folded for Question {
    type Partial = Findings;

    fn compute(question: &Self, units: Units, context: &Context) -> Result<Findings, ShardError> {
        question.check(&units)?;
        let (Self { genus, condition, list }, budget) = (question, context.budget);
        let edition = format!("{genus} {condition:?}");
        let search = context.caches.share("semigroup-search", &edition, budget, || {
            let condition = condition.as_deref().map(str::parse).transpose().map_err(malformed)?;
            Ok(Search::new(*genus, condition, budget)?)
        })?;
        Ok(search.of_parts(units, *list, budget)?)
    }

    fn validate(question: &Self, units: Units, findings: &Findings) -> Result<(), Malformed> {
        question.check(&units)?;
        let is_in_range = |genus: u8| (1..=question.genus).contains(&genus.into());
        let is_listable = |found: &Found| {
            let generators = &found.minimal_generators;
            is_in_range(found.genus)
                && generators.is_sorted()
                && generators.last().is_some_and(|&last| last <= 3 * u16::from(found.genus))
        };
        let is_sound = findings.max_listed == question.list
            && findings.list.len() as u128 == findings.total().min(question.list.into())
            && findings.list.is_sorted()
            && findings.list.iter().all(is_listable)
            && findings.counts.iter().all(|(key, &count)| is_in_range(key.0) && count > 0);
        require(is_sound, format_args!("that is no search to genus {}", question.genus))
    }

    fn fold(total: &mut Findings, part: Findings) {
        total.add(part);
    }
}

pub fn self_test() -> SelfTest {
    let budget = Budget::unlimited();
    let search = Search::new(12, Some("type = 1 or wilf < 0".parse()?), &budget)?;
    let findings = search.of_parts(0..1, 1, &budget)?;
    is_known("the symmetric semigroups of genus 7", findings.of_genus(7), 8)
}
