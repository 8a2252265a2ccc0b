#[allow(dead_code, reason = "the tests of the subject use the rest")]
#[path = "../../../shared/tests/twins/semigroups.rs"]
mod twin;

use std::collections::BTreeSet;

use gamesweep_shared::sylver::genera::{joined, pages};

use super::*;
use crate::catalog;
use twin::{Game, Plain, is_paired, known_rows, moves, survivors};

fn sweep(genus: u32) -> Box<dyn Sweep> {
    catalog().sweep("sylver", &json!({ "genus": genus, "list_from": 1 })).unwrap()
}

fn run(store: &mut MemoryStore, genus: u32, cut: impl FnMut(&Stage) -> u64) -> Result<(), String> {
    let on_request = ["paired".into(), "striking".into()];
    let on_request = if genus <= 22 { &on_request[..] } else { &[] };
    let outcome = store.run(&catalog(), &*sweep(genus), on_request, &Budget::unlimited(), cut);
    outcome.map_err(|error| error.to_string())
}

fn finished(genus: u32) -> MemoryStore {
    let mut store = MemoryStore::default();
    run(&mut store, genus, |stage| stage.units).unwrap();
    store
}

fn table(store: &MemoryStore, genus: u32, name: &str) -> Vec<Vec<String>> {
    store.texts(&*sweep(genus), name).unwrap()
}

fn words<const N: usize>(cells: [&dyn ToString; N]) -> Vec<String> {
    cells.map(ToString::to_string).into()
}

fn list(numbers: Vec<u32>) -> String {
    joined(numbers.into_iter(), " ")
}

#[test]
fn the_genera_are_the_known_ones() {
    let known: Vec<_> =
        known_rows(include_str!("../../../tests/known/sylver_genera.csv")).collect();
    assert_eq!(table(&finished(24), 24, "genera"), known);
}

#[test]
fn the_rules_are_the_known_ones() {
    let rules = table(&finished(16), 16, "rules");
    let known: Vec<_> =
        known_rows(include_str!("../../../tests/known/sylver_rules_16.csv")).collect();
    assert_eq!(rules[..8].iter().map(|row| &row[..5]).collect::<Vec<_>>(), known);
    let chance = |column: usize| rules[0][column].parse::<f64>().unwrap();
    assert_eq!(format!("{:.3} {:.2} {}", chance(5), chance(6), rules[0][7]), "0.223 4.28 583");
}

#[test]
fn the_lists_are_those_of_a_plain_search() {
    let (store, mut game) = (finished(15), Game::default());
    let (mut p_positions, mut paired) = (Vec::new(), Vec::new());
    for position in &Plain::tree(15, u32::MAX).concat()[1..] {
        let generators = list(position.minimal_generators());
        let row = words([&position.genus(), &position.frobenius(), &generators]);
        if game.is_p(position) {
            p_positions.push(row);
        } else if is_paired(position) {
            paired.push(
                [row, vec![list(survivors(position)), list(game.winners(position))]].concat(),
            );
        }
    }
    for (name, mut expected) in [("p-positions", p_positions), ("paired", paired)] {
        let mut rows = table(&store, 15, name);
        rows.sort();
        expected.sort();
        assert_eq!(rows, expected);
    }
}

#[test]
fn parity_rules_and_lengths_are_those_of_a_plain_search() {
    let (store, mut game) = (finished(14), Game::default());
    let paired: Vec<_> =
        Plain::tree(14, u32::MAX)[1..].concat().into_iter().filter(is_paired).collect();
    for (row, parity) in table(&store, 14, "rules")[8..].iter().zip([1, 0]) {
        let (mut first, mut rank_sum, mut kept, mut wrong, mut by_chance) = (0, 0, 0, 0, 0.0);
        for position in &paired {
            let (mut order, winners) = (survivors(position), game.winners(position));
            let is_late =
                |&number: &u32| (position.genus() - position.with(number).genus()) % 2 != parity;
            order.sort_by_key(is_late);
            let rank = 1 + order.iter().position(|number| winners.contains(number)).unwrap();
            let tied = order.iter().filter(|number| is_late(number) == is_late(&order[0])).count();
            first += usize::from(rank == 1);
            rank_sum += rank;
            kept += tied;
            wrong += usize::from(rank > tied);
            let losers = (order.len() - winners.len()) as f64;
            let draw = |drawn| (losers - drawn as f64) / (order.len() - drawn) as f64;
            by_chance += (0..tied).map(draw).product::<f64>() / paired.len() as f64;
        }
        assert_eq!(row[1..5], words([&first, &rank_sum, &kept, &wrong]));
        assert!((row[11].parse::<f64>().unwrap() - by_chance).abs() < 1e-4);
    }
    let lengths: Vec<_> =
        paired.iter().map(|it| (survivors(it).len(), game.winners(it).len())).collect();
    let expected = (1..=lengths.iter().max().unwrap().0).map(|length| {
        let by_survivors = lengths.iter().filter(|it| it.0 == length).count();
        words([&length, &by_survivors, &lengths.iter().filter(|it| it.1 == length).count()])
    });
    assert_eq!(table(&store, 14, "lengths"), expected.collect::<Vec<_>>());
}

#[test]
fn striking_saves_what_it_saves_a_plain_search() {
    let (mut game, mut sums) = (Game::default(), [0; 5]);
    for position in &Plain::tree(13, u32::MAX).concat()[1..] {
        let last = game.winners(position).first().copied().unwrap_or(u32::MAX);
        let (moves, survivors) = (Vec::from_iter(moves(position)), survivors(position));
        let examined = |moves: &[u32]| moves.iter().filter(|&&number| number <= last).count();
        let terms = [1, moves.len(), survivors.len(), examined(&moves), examined(&survivors)];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    assert_eq!(table(&finished(13), 13, "striking")[12][1..6], sums.map(|sum| sum.to_string()));
}

#[test]
fn the_rules_of_each_genus_add_up() {
    let store = finished(12);
    let by_genus = table(&store, 12, "rules-by-genus");
    for total in table(&store, 12, "rules") {
        let rows = by_genus.iter().filter(|row| row[1] == total[0]);
        let sum = |column: usize| {
            rows.clone().map(|row| row[column + 1].parse::<u64>().unwrap()).sum::<u64>()
        };
        assert_eq!(total[1..5], words([&sum(1), &sum(2), &sum(3), &sum(4)]));
    }
}

#[test]
fn outputs_do_not_depend_on_cuts_or_caches() {
    for genus in [22, 27] {
        let (mut store, mut shards) = (MemoryStore::default(), 0);
        store.cold = true;
        let cut = |stage: &Stage| {
            shards += 1;
            shards % 3 * stage.units / 7
        };
        run(&mut store, genus, cut).unwrap();
        assert!(store.outputs == finished(genus).outputs);
    }
}

#[test]
fn a_larger_genus_extends_a_smaller_one() {
    let (mut store, mut genera) = (finished(17), BTreeSet::new());
    let cut = |stage: &Stage| {
        genera.insert(stage.key.parts().unwrap().2.to_owned());
        stage.units
    };
    run(&mut store, 19, cut).unwrap();
    assert_eq!(Vec::from_iter(genera), [r#"{"genus":18}"#, r#"{"genus":19}"#]);
    assert!(store.outputs == finished(19).outputs);
}

/// Runs the summary of genus 12 again after a change to the P-positions of `genus`.
fn summary_after(genus: u32, change: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut store = MemoryStore::default();
    store.outputs = finished(12).outputs;
    store.outputs.remove(&StageKey::of::<Summary>(&Genus { genus: 12 }));
    change(Blob::make_mut(
        store.outputs.get_mut(&StageKey::of::<PPositions>(&Genus { genus })).unwrap(),
    ));
    run(&mut store, 12, |stage| stage.units).unwrap_err()
}

#[test]
fn the_census_fails_if_its_table_contradicts_what_is_known() {
    use gamesweep_shared::semigroup::families::Family;
    use gamesweep_shared::sylver::genera::write_page;

    // Makes <2, 2g + 1> a P-position. Its page comes first, and its code is g - 1 ones.
    let with_false_p = |genus: u32| {
        move |bytes: &mut Vec<u8>| {
            let mut old = pages(genus, bytes).map(Result::unwrap);
            let (header, second) = (old.next().unwrap().0, old.next().unwrap().1);
            drop(old);
            assert_eq!(header.family, Family { multiplicity: 2, frobenius: 2 * genus - 1 });
            let rest = std::mem::take(bytes).split_off(second.start());
            write_page(header, &[(1 << (genus - 1)) - 1], bytes);
            bytes.extend(rest);
        }
    };
    assert!(summary_after(12, with_false_p(12)).contains("the paired position <2,25> is P"));
    assert!(summary_after(9, with_false_p(9)).contains("the struck move 19 wins in <2,25>"));
    assert!(summary_after(12, |bytes| bytes[8] += 1).contains("met 593 positions of genus 12"));
}

#[test]
fn damaged_outputs_are_refused_without_a_panic() {
    let (store, catalog) = (finished(9), catalog());
    for (key, bytes) in store.outputs.iter().filter(|(key, _)| key.as_str().ends_with(":9}")) {
        let kind = catalog.kind(key).unwrap();
        assert!(kind.validate(key, 0..1, &bytes[..bytes.len() - 1]).is_err(), "{key}");
        for (place, change) in (0..bytes.len()).flat_map(|place| [(place, 1), (place, 0x50)]) {
            let mut damaged = MemoryStore::default();
            damaged.outputs = store.outputs.clone();
            Blob::make_mut(damaged.outputs.get_mut(key).unwrap())[place] ^= change;
            if kind.validate(key, 0..1, &damaged.outputs[key]).is_ok() {
                tables::TABLES
                    .iter()
                    .for_each(|it| drop(damaged.table(&*sweep(9), it.schema.name)));
            }
        }
    }
}

#[test]
fn parameters_are_checked_and_normalised() {
    let checked =
        |parameters| catalog().sweep("sylver", &parameters).map(|sweep| sweep.parameters());
    assert_eq!(checked(json!({ "genus": 9, "list_from": 9 })), Ok(json!({ "genus": 9 })));
    assert_eq!(sweep(9).arguments().join(" "), "sylver --genus 9 --list-from 1");
    let refused = [
        (json!({ "genus": 0 }), "from 1 to 56"),
        (json!({ "genus": 57 }), "from 1 to 56"),
        (json!({ "genus": 9, "list_from": 10 }), "--list-from 10"),
        (json!({ "genus": 9, "depth": 1 }), "unknown field"),
    ];
    for (parameters, cause) in refused {
        assert!(checked(parameters).unwrap_err().0.contains(cause), "{cause}");
    }
}

/// Stores outlive releases, so whatever changes this digest needs a new version of its stage.
#[test]
fn the_stored_form_is_that_of_version_1() {
    let mut digest = blake3::Hasher::new();
    for (key, bytes) in finished(22).outputs.iter().chain(&finished(26).outputs) {
        digest.update(key.as_str().as_bytes()).update(bytes);
    }
    assert_eq!(&digest.finalize().to_hex()[..16], "d7ea60d417fe7ee9");
}
