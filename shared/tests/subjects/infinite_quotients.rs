//! Proofs that a quotient is infinite: against plain search, and altered in every part.

use std::iter::repeat_n;

use fastrand::Rng;
use gamesweep_shared::budget::{Budget, Stop};
use gamesweep_shared::octal::quotient::{
    CertificateError, Confirmed, Family, Flaw, Proof, ProofNode, QuotientCertificate, check_proof,
};

use crate::search;
use crate::twins::octal::{Twin, sum};

/// With two counters, with three, with weights that differ, and with a bound.
const SMALL: [(&str, u64); 6] =
    [("0.3122", 7), ("0.31011", 5), ("0.564", 11), ("0.404", 12), ("0.016", 20), ("0.017", 16)];

fn find(code: &str, heap: u64) -> Option<Proof> {
    Proof::find(&code.parse().unwrap(), heap, 1, &Budget::unlimited()).unwrap()
}

fn check(code: &str, proof: &Proof) -> Result<usize, Flaw> {
    check_proof(&code.parse().unwrap(), proof, &Budget::unlimited())
}

/// As the manual says to read a proof. `None` past the bound.
fn is_marked_p(proof: &Proof, position: &[u64]) -> Option<bool> {
    let copies = |heap| position.iter().filter(|&&it| it == heap).count();
    let above = position.iter().rev().filter(|&&heap| heap > proof.counters[0].heap);
    let balance: i64 =
        proof.counters.iter().map(|it| i64::from(it.weight) * copies(it.heap) as i64).sum();
    let place = (balance - i64::from(proof.least_balance)).max(0) as usize;
    let mut set = proof.sections[place.min(proof.sections.len() - 1)];
    while set > 1 {
        let ProofNode(heap, prefix, round) = &proof.nodes[set as usize - 2];
        set = *prefix.iter().chain(round.iter().cycle()).nth(copies(*heap)).unwrap();
    }
    above.le(&proof.bound).then_some(set == 1)
}

fn member_beside_test(Family { step, test, test_step }: &Family, i: usize, j: usize) -> Vec<u64> {
    sum(&[step.repeat(i), test_step.repeat(j)].concat(), test)
}

#[test]
fn a_proof_marks_positions_as_plain_search_does() {
    let mut random = Rng::with_seed(17);
    for (code, heap) in SMALL {
        let (proof, mut twin, mut compared) = (find(code, heap).unwrap(), Twin::new(code), 0);
        for _ in 0..200 {
            let mut position = vec![];
            while position.iter().sum::<u64>() < 25 && random.u8(..8) > 0 {
                position = sum(&position, &[*random.choice(&proof.heaps).unwrap()]);
            }
            if let Some(is_p) = is_marked_p(&proof, &position) {
                assert_eq!(is_p, twin.is_misere_p(&position), "{code} {position:?}");
                compared += 1;
            }
        }
        assert!(compared > 100, "{code} {compared}");
    }
}

#[test]
fn plain_search_tells_the_members_of_a_family_apart() {
    for (code, heap, members) in [("0.3122", 7, 2), ("0.31011", 5, 5)] {
        let (family, mut twin) = (find(code, heap).unwrap().family, Twin::new(code));
        for (i, j) in (0..members).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let [later, own] =
                [i, j].map(|it| twin.is_misere_p(&member_beside_test(&family, it, j)));
            assert_ne!(later, own, "{code} {i} {j}");
        }
    }
}

#[test]
fn dawsons_chess_is_infinite_at_heap_33_by_the_published_formula() {
    let proof = find("dawson", 33).unwrap();
    assert_eq!(proof.family.step, [29, 29]);
    for (k, m) in (0..40).flat_map(|k| (2..40).map(move |m| (k, m))) {
        let position =
            Vec::from_iter([24].into_iter().chain(repeat_n(29, k)).chain(repeat_n(33, m)));
        assert_eq!(is_marked_p(&proof, &position), Some(k >= m && (k - m) % 2 == 0), "{k} {m}");
    }
}

#[test]
fn a_finite_quotient_has_no_proof() {
    for (code, last) in [("0.3122", 6), ("0.77", 14), ("0.137", 14), ("0.0", 2)] {
        assert!((1..=last).all(|heap| find(code, heap).is_none()), "{code}");
    }
}

#[test]
fn no_outcome_transition_or_signature_can_be_altered() {
    let mut random = Rng::with_seed(3);
    for (code, heap) in [("0.3122", 7), ("0.017", 16)] {
        let good = find(code, heap).unwrap();
        let (mut outcomes, mut transitions) = (0, 0);
        for place in 0..good.nodes.len() {
            let mut altered = good.clone();
            let ProofNode(heap, prefix, round) = &mut altered.nodes[place];
            let child = random.usize(..prefix.len() + round.len());
            let child = prefix.iter_mut().chain(round).nth(child).unwrap();
            let is_below =
                |&other: &usize| good.nodes[other].0 < *heap && other + 2 != *child as usize;
            match random.choice(Vec::from_iter((0..place).filter(is_below))) {
                Some(other) if *child > 1 || random.bool() => {
                    (*child, transitions) = (other as u32 + 2, transitions + 1);
                }
                _ => (*child, outcomes) = (u32::from(*child == 0), outcomes + 1),
            }
            let flaw = check(code, &altered).unwrap_err();
            assert!(matches!(flaw, Flaw::Equation(_) | Flaw::Stray(_) | Flaw::Family), "{flaw}");
        }
        assert!(outcomes > 5 && transitions > 5, "{outcomes} {transitions}");
        for (place, &section) in good.sections.iter().enumerate() {
            for &other in good.sections.iter().filter(|&&other| other != section) {
                let mut altered = good.clone();
                altered.sections[place] = other;
                assert!(check(code, &altered).is_err(), "{code} {place}");
            }
        }
    }
}

#[test]
fn each_other_alteration_is_rejected_with_its_cause() {
    type Alteration = fn(&mut Proof);
    let alterations: [(Alteration, &str); 24] = [
        (|it| it.heaps.retain(|&heap| heap != 5), "is not listed"),
        (|it| it.heaps.push(u64::MAX), "at most 300"),
        (|it| it.heaps.reverse(), "must ascend"),
        (|it| it.counters.clear(), "`counters` must"),
        (|it| it.counters[1].weight = 0, "`counters` must"),
        (|it| it.counters[1].weight = i8::MIN, "pairwise"),
        (|it| it.counters.iter_mut().for_each(|it| it.weight *= 2), "pairwise"),
        (|it| it.bound.push(16), "fails for the signature"),
        (|it| it.bound.clear(), "pairwise"),
        (|it| it.bound.push(13), "above the counters"),
        (|it| it.threshold = 0, "fails for the signature"),
        (|it| it.threshold += 1, "of other balances"),
        (|it| it.period = 0, "at least 1"),
        (|it| it.period = u16::MAX, "32,768 children"),
        (|it| it.least_balance = i16::MIN, "pairwise"),
        (|it| it.sections.truncate(1), "2 to 4,096"),
        (|it| it.sections[0] = u32::MAX, "no node"),
        (|it| it.nodes[0].2.clear(), "empty loop"),
        (|it| it.nodes[0].2[0] = 2, "earlier node"),
        (|it| it.nodes[0].0 = 1 << 40, "not in `heaps`"),
        (|it| it.family.step.clear(), "pairwise"),
        (|it| it.family.test.extend([11, 11]), "pairwise"),
        (|it| it.family.test_step.extend([13, 13]), "pairwise"),
        (|it| it.family.test = vec![11; 10_001], "over 10,000"),
    ];
    let good = find("0.017", 16).unwrap();
    for (place, (alter, cause)) in alterations.into_iter().enumerate() {
        let mut altered = good.clone();
        alter(&mut altered);
        let flaw = check("0.017", &altered).unwrap_err().to_string();
        assert!(flaw.contains(cause), "{place}: {flaw}");
    }
    assert!(check("0.017", &good).is_ok() && check("0.0174", &good).is_err());
}

#[test]
fn the_first_infinite_heap_needs_the_finite_quotient_just_before_it() {
    let budget = Budget::unlimited();
    let certificate = |finite_to| {
        let solution = search("0.3122", finite_to, 1 << 20);
        QuotientCertificate::new("0.3122".into(), solution, find("0.3122", 7))
    };
    assert!(matches!(certificate(6).check(&budget), Ok(Confirmed::Infinite { heap: 7, .. })));
    assert!(matches!(certificate(5).check(&budget), Err(CertificateError::Malformed(_))));
    let mut altered = certificate(6);
    altered.outcomes = altered.outcomes.replacen('P', "N", 1);
    assert!(matches!(altered.check(&budget), Err(CertificateError::Finite(_))));
}

#[test]
fn the_search_and_the_checker_obey_their_budget() {
    let (game, small) = ("0.564".parse().unwrap(), Budget::with_memory(1 << 17));
    assert!(matches!(Proof::find(&game, 11, 1, &small), Err(Stop::OutOfMemory { .. })));
    let flaw = check_proof(&game, &find("0.564", 11).unwrap(), &small);
    assert!(matches!(flaw, Err(Flaw::Stopped(Stop::OutOfMemory { .. }))));
    assert_eq!(small.memory_used(), 0);
}
