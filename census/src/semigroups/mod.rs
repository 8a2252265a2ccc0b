//! The `semigroups` census: numerical semigroups, counted or searched.

mod by_frobenius;
mod counts;
mod plot;
mod search;
#[cfg(test)]
mod tests;

use gamesweep_shared::semigroup::families::MAX_FROBENIUS;
use gamesweep_shared::semigroup::{Condition, Invariant, MAX_GENUS};
use serde::Deserialize;
use serde_json::{Value, json};

use self::by_frobenius::OfFrobenius;
use self::counts::ToGenus;
use self::search::Question;
use crate::contract::plot::{Plot, Record};
use crate::contract::*;

const DEFAULT_LIST: u64 = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameters {
    genus: Option<u32>,
    frobenius: Option<u32>,
    #[serde(rename = "where")]
    condition: Option<String>,
    list: Option<u64>,
}

pub struct Semigroups {
    /// If it is set, this is all that is asked.
    frobenius: Option<u32>,
    question: Question,
}

const INVARIANTS: Table<Semigroups> = table!(
    "invariants" on_request (genus: Count, invariant: Text, value: Integer, count: Count)
        => |it, from, to| it.question.invariants(from, to)
);

const FOUND: Table<Semigroups> = table!(
    "found" (
        generators: Position, genus: Integer, frobenius: Integer, conductor: Integer,
        multiplicity: Integer, embedding_dimension: Integer, type: Integer, depth: Integer,
        wilf: Integer, eliahou: Integer, not_listed: Count,
    ) => |it, from, to| it.question.found(from, to)
);

const WITH_A_CONDITION: &[Table<Semigroups>] = &[
    FOUND,
    table!("summary" (visited: Count, found: Count, not_listed: Count)
        => |it, from, to| it.question.summary(from, to)),
    table!("counts" for_the_plot (genus: Count, count: Count)
        => |it, from, to| it.question.by_genus(from, to)),
    table!("multiplicity" on_request (genus: Count, multiplicity: Integer, count: Count)
        => |it, from, to| it.question.cells(Invariant::Multiplicity, from, to)),
    table!("frobenius" on_request (genus: Count, frobenius: Integer, count: Count, all_genera: Truth)
        => |it, from, to| it.question.cells(Invariant::Frobenius, from, &mut it.with_all_genera(to))),
    INVARIANTS,
];

const BY_FROBENIUS: &[Table<Semigroups>] = tables! {
    "by-frobenius" (frobenius: Count, count: Count, irreducible: Count)
        => |it, from, to| by_frobenius::rows(it.frobenius.unwrap_or(0), from, to),
};

impl Semigroups {
    fn count(&self) -> ToGenus {
        ToGenus { genus: self.question.genus }
    }

    /// Adds to each row whether the table has every genus in which its Frobenius number occurs.
    fn with_all_genera(&self, sink: &mut RowSink) -> impl FnMut(Row) -> Result<(), ReadError> {
        let last = i64::from(self.question.genus);
        move |mut row| {
            row.push(matches!(row[1], Cell::Integer(frobenius) if frobenius <= last).into());
            sink(row)
        }
    }

    fn list(&self) -> Option<u64> {
        Some(self.question.list).filter(|&list| list != DEFAULT_LIST)
    }
}

impl Census for Semigroups {
    const NAME: &str = "semigroups";
    const KINDS: &[Kind] =
        &[Kind::folded::<ToGenus>(), Kind::folded::<OfFrobenius>(), Kind::folded::<Question>()];
    const TABLES: &[Table<Self>] = &[
        table!("counts" (genus: Count, count: Count) => |it, from, to| it.count().by_genus(from, to)),
        table!("multiplicity" (genus: Count, multiplicity: Integer, count: Count)
            => |it, from, to| it.count().cells(|counts| counts.by_multiplicity, 1, from, to)),
        table!("frobenius" (genus: Count, frobenius: Integer, count: Count, all_genera: Truth)
            => |it, from, to| it.count().cells(|counts| counts.by_frobenius, -1, from, &mut it.with_all_genera(to))),
        INVARIANTS,
        Table { schema: Schema { on_request: true, ..FOUND.schema }, ..FOUND },
    ];
    type Parameters = Parameters;

    fn new(
        Parameters { genus, frobenius, condition, list }: Parameters,
    ) -> Result<Self, BadParameters> {
        let refusal = match (genus, frobenius) {
            (None, None) => "give --genus or --frobenius. For example: --genus 50".into(),
            (Some(genus), None) if genus > MAX_GENUS => format!(
                "genus {genus} is too large: the limit is {MAX_GENUS}. For example: --genus 50"
            ),
            (_, Some(last)) if genus.is_some() || condition.is_some() || list.is_some() => format!(
                "--frobenius only counts, and goes with no other flag. To search, give for \
                 example: --genus {} --where 'frobenius <= {last}'",
                genus.unwrap_or(last)
            ),
            (_, Some(last)) if !(1..=MAX_FROBENIUS).contains(&last) => format!(
                "--frobenius {last} is not from 1 to {MAX_FROBENIUS}. For example: --frobenius 80"
            ),
            _ => {
                let read = |text: String| text.parse::<Condition>().map(|it| it.to_string());
                let condition = condition.map(read).transpose().map_err(bad)?;
                let list = list_length(list.unwrap_or(DEFAULT_LIST))?;
                let question = Question { genus: genus.unwrap_or(0), condition, list };
                return Ok(Self { frobenius, question });
            }
        };
        Err(BadParameters(refusal))
    }

    fn tables(&self) -> &'static [Table<Self>] {
        match (self.frobenius, &self.question.condition) {
            (Some(_), _) => BY_FROBENIUS,
            (_, Some(_)) => WITH_A_CONDITION,
            _ => Self::TABLES,
        }
    }

    fn parameters(&self) -> Value {
        let Question { genus, condition, .. } = &self.question;
        let genus = self.frobenius.is_none().then_some(genus);
        let given = [
            ("genus", json!(genus)),
            ("frobenius", json!(self.frobenius)),
            ("where", json!(condition)),
            ("list", json!(self.list())),
        ];
        given.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }

    fn arguments(&self) -> Vec<String> {
        let Question { genus, condition, .. } = &self.question;
        let genus = flag("--genus", self.frobenius.is_none().then_some(genus));
        let (frobenius, list) = (flag("--frobenius", self.frobenius), flag("--list", self.list()));
        [genus, frobenius, flag("--where", condition.as_ref()), list].concat()
    }

    fn smaller(&self) -> &'static str {
        "a smaller --genus"
    }

    fn plan(&self, plan: &mut Plan) -> Result<(), ReadError> {
        match (self.frobenius, &self.question.condition) {
            (Some(last), _) => by_frobenius::plan(last, plan),
            (_, Some(_)) => self.question.plan(plan),
            _ => {
                self.count().plan(plan);
                if plan.is_requested("invariants") || plan.is_requested("found") {
                    self.question.plan(plan);
                }
            }
        }
        Ok(())
    }

    fn plot(&self, rows: &[Record]) -> Plot {
        match (self.frobenius, &self.question.condition) {
            (Some(_), _) => plot::by_frobenius(rows),
            (_, Some(condition)) => plot::found(condition, rows),
            _ => plot::by_genus(rows),
        }
    }

    fn self_test() -> SelfTest {
        counts::self_test()?;
        by_frobenius::self_test()?;
        search::self_test()
    }
}
