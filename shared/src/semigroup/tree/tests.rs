use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::semigroup::{Invariant, count_by_genus};
use crate::testing::{Plain, known_rows, seeded};

fn search(genus: u32, condition: Option<&str>, max_listed: u64) -> Findings {
    let budget = Budget::unlimited();
    let search = Search::new(genus, condition.map(|it| it.parse().unwrap()), &budget).unwrap();
    search.of_parts(0..Search::parts(genus), max_listed, &budget).unwrap()
}

/// With as many visited as meet the condition.
fn plain(semigroups: impl Iterator<Item = Plain>, max_listed: u64) -> Findings {
    let mut findings = Findings { visited: 0, counts: [].into(), list: vec![], max_listed };
    for semigroup in semigroups {
        let genus = semigroup.genus() as u8;
        for invariant in Findings::COUNTED {
            let value = semigroup.invariant(invariant.name()) as i32;
            *findings.counts.entry((genus, invariant, value)).or_default() += 1;
        }
        let generators = semigroup.minimal_generators().into_iter().map(|it| it as u16);
        findings.list.push(Found { genus, minimal_generators: generators.collect() });
        findings.visited += 1;
    }
    findings.list.sort();
    findings.list.truncate(max_listed as usize);
    findings
}

fn tree(genus: u32, max_multiplicity: u32) -> impl Iterator<Item = Plain> {
    Plain::tree(genus, max_multiplicity).into_iter().skip(1).flatten()
}

#[test]
fn a_plain_tree_walk_finds_the_same() {
    for (genus, max_listed) in [(0, 5), (1, 5), (13, 10_000), (14, 700)] {
        assert_eq!(search(genus, None, max_listed), plain(tree(genus, u32::MAX), max_listed));
    }
}

/// It also shows that the limit prunes: nothing else is visited.
#[test]
fn a_plain_tree_walk_agrees_in_each_mask_width() {
    for (genus, multiplicity) in [(63, 4), (64, 4), (100, 3), (30, 6)] {
        let found = search(genus, Some(&format!("multiplicity <= {multiplicity}")), 100_000);
        assert_eq!(found, plain(tree(genus, multiplicity), 100_000));
    }
}

#[test]
fn the_largest_multiplicities_are_reached() {
    for genus in [63, 100] {
        let found = search(genus, Some("multiplicity >= genus"), 1);
        assert_eq!(found.of_genus(genus as u8), genus.into());
    }
}

#[test]
fn the_invariants_are_the_known_ones() {
    let findings = search(12, None, 1);
    let known = include_str!("../../../../tests/known/semigroup_invariants.csv");
    for row in known_rows(known) {
        let invariant = Invariant::ALL.into_iter().find(|it| it.name() == row[1]).unwrap();
        let key = (row[0].parse().unwrap(), invariant, row[2].parse().unwrap());
        assert_eq!(findings.counts[&key].to_string(), row[3]);
    }
}

#[test]
fn parts_add_up_to_the_counts_by_genus() {
    let (whole, budget) = (search(26, None, 3000), Budget::unlimited());
    let by_genus = Vec::from_iter((1..=26).map(|genus| whole.of_genus(genus)));
    assert_eq!(by_genus, count_by_genus(26, &budget).unwrap()[1..]);
    let search = Search::new(26, None, &budget).unwrap();
    let mut sum = search.of_parts(1..Search::parts(26), 3000, &budget).unwrap();
    sum.add(search.of_parts(0..1, 3000, &budget).unwrap());
    assert_eq!(sum, whole);
}

/// Fromentin's semigroup: the only one to genus 43.
#[test]
fn a_negative_eliahou_number_is_found() {
    let found = search(43, Some("eliahou < 0 and multiplicity = 14 and conductor = 56"), 5);
    let generators = [14, 22, 23, 57, 61, 62, 63].into();
    assert_eq!(found.list, [Found { genus: 43, minimal_generators: generators }]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_condition_loses_no_semigroup_by_pruning(
        names in prop::array::uniform3(prop::sample::select(&Invariant::ALL[..])),
        numbers in prop::array::uniform3(-3..12i64),
        signs in prop::array::uniform2(0..6usize),
        (operator, is_or) in (0..4usize, any::<bool>()),
    ) {
        let ([a, b, c], [x, y, z]) = (names.map(Invariant::name), numbers);
        let [first, second] = signs.map(|sign| ["<", "<=", "=", "!=", ">=", ">"][sign]);
        let (word, sign) = (if is_or { "or" } else { "and" }, ["+", "-", "*", "%"][operator]);
        let text = format!("{a} {sign} ({b} - {x}) {first} {y} {word} {z} {second} {c}");
        let compare = |sign: usize, l: i64, r| [l < r, l <= r, l == r, l != r, l >= r, l > r][sign];
        let holds = |it: &Plain| {
            let (a, b) = (it.invariant(a), it.invariant(b) - x);
            let value = [a + b, a - b, a * b, if b == 0 { a } else { a.rem_euclid(b) }][operator];
            let truths = [compare(signs[0], value, y), compare(signs[1], z, it.invariant(c))];
            if is_or { truths.contains(&true) } else { !truths.contains(&false) }
        };
        let expected = plain(tree(9, u32::MAX).filter(holds), 20);
        let found = Findings { visited: expected.visited, ..search(9, Some(&text), 20) };
        prop_assert_eq!(found, expected, "{}", text);
    }
}
