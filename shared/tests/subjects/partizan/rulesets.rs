//! The rulesets, against plain play on their texts and against CGSuite's values.

use std::collections::HashMap;

use fastrand::Rng;
use gamesweep_shared::budget::Budget;
use gamesweep_shared::grid::Board;
use gamesweep_shared::partizan::rulesets::{Domineering, Game, Ruleset, Solver, positions};
use gamesweep_shared::partizan::{Error, Limit, Notation, Side};

use crate::store;
use crate::twins::domineering::{Search, boards, text};
use crate::twins::rulesets::{Moves, Play, clobber, col, toads_and_frogs};

fn braces(ruleset: impl Ruleset) -> String {
    let (start, mut solver) =
        (ruleset.start(), Solver::new(ruleset, &Budget::unlimited()).unwrap());
    let value = solver.value(&start).unwrap();
    solver.values().print(value, Notation::Braces).unwrap()
}

#[test]
fn values_agree_with_plain_play() {
    let games: [(_, Moves, _, &[_]); 3] = [
        ("col", col, "...#", &[(1, 9), (2, 4), (3, 3), (9, 1)]),
        ("clobber", clobber, "xoxo.", &[(1, 10), (2, 5), (3, 3), (9, 1)]),
        ("toads-and-frogs", toads_and_frogs, "ttff.", &[(1, 1), (1, 7), (1, 12)]),
    ];
    let (mut random, mut values) = (Rng::with_seed(0), store());
    for (name, moves, symbols, shapes) in games {
        for &(rows, columns) in shapes.iter().cycle().take(40) {
            let mut cell = |_| char::from(*random.choice(symbols.as_bytes()).unwrap());
            let row = |_| String::from_iter((0..columns).map(&mut cell));
            let start = Vec::from_iter((0..rows).map(row)).join("|");
            let (game, mut play) = (Game::read(name, &start).unwrap(), Play(moves, HashMap::new()));
            let plain = play.value(&mut values, &start.clone().into_bytes());
            // In Col, different colourings may leave the same moves.
            if name != "col" {
                assert_eq!(positions(&game, &Budget::unlimited()).unwrap().len(), play.1.len());
            }
            assert_eq!(Ok(braces(game)), values.print(plain, Notation::Braces), "{name} {start}");
        }
    }
    let mut search = Search(store(), HashMap::new());
    for grid in boards(20, 13) {
        let (board, plain) = (text(&grid).parse::<Board>().unwrap(), search.value(&grid));
        assert_eq!(Ok(braces(Domineering::from(board))), search.0.print(plain, Notation::Braces));
    }
}

#[test]
fn the_values_that_cgsuite_gives() {
    let toads = "+-{{2|*},{5/2||2|{0||||{0||v<2>|-1},{0||||0||Miny(1/32)|-2|||-1/2*}|||v<2>|-1/2||-1*}|||0}}";
    let mut values = store();
    for (name, start, known) in [
        ("col", "R-.-R-.-L-.-R-.-R-.", "7/8"),
        ("clobber", "xox|ox.", "{^^*|*,v}"),
        ("clobber", "xoxo|oxox|xoxo", "0"),
        ("toads-and-frogs", "ttttt..fffff", toads),
    ] {
        let found = braces(Game::read(name, start).unwrap());
        assert_eq!(values.parse(&found).unwrap(), values.parse(known).unwrap(), "{start}");
    }
}

#[test]
fn every_spelling_has_one_text_that_reads_back() {
    for (name, spellings, clean) in [
        ("Col", "L-R---L  l - r − . - . - {Left}", "L-R-.-.-L"),
        ("col", ":A----:A", ".:A-.-.-.-.:A"),
        ("col", "-(-;-R(-;-:{far}));L", ".-.(-.;-R(-.;-.:{far}));L"),
        ("col", "2×3  …|...", "2x3"),
        ("CLOBBER", "2x3  XOX|oxo  |xox | oxo|", "xox|oxo"),
        ("Toads and Frogs", "TT…F  tt...f ", "tt...f"),
    ] {
        for spelling in spellings.split("  ").chain([clean]) {
            assert_eq!(Game::read(name, spelling).unwrap().to_string(), clean, "{spelling}");
        }
    }
    // Each pair is one graph.
    for pair in
        [["2x2", ":A----:A"], ["#.#|...", "-(-;-)"], [".#..", ".;-"], ["1x128", &"-".repeat(127)]]
    {
        let [one, other] = pair.map(|text| Game::read("col", text).unwrap());
        let options = |game: &Game| {
            let after = game.options(&game.start(), Side::Left).into_iter();
            let mut counts = Vec::from_iter(after.map(|open| open[0].count_ones()));
            counts.sort();
            counts
        };
        assert_eq!(options(&one), options(&other), "{pair:?}");
    }
}

#[test]
fn a_refusal_gives_the_cause() {
    for (name, start, cause) in [
        ("chess", "e4", "toads-and-frogs"),
        ("col", "", "empty"),
        ("col", "L-x", "'x' stands where"),
        ("col", "LR", "'R' stands where"),
        ("col", "-(-;-", "never closed"),
        ("col", "-)", "closes nothing"),
        ("col", "(-)-", "ends a path"),
        ("col", "-:é", "needs a name"),
        ("col", "L:A-R:A", "both L and R"),
        ("col", &"-".repeat(128), "more than 128"),
        ("clobber", "xo#", "'#' is none of"),
        ("clobber", "xo|x", "ragged"),
        ("clobber", "12x12", "the limit is 128"),
        ("toads", "tt ff", "' ' is none of"),
        ("toads", &"t".repeat(129), "not 129"),
    ] {
        let message = Game::read(name, start).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("For example"), "{message}");
    }
}

#[test]
fn rules_under_which_play_never_ends_are_refused() {
    struct Passing;
    impl Ruleset for Passing {
        type Position = ();

        fn start(&self) {}

        fn options(&self, _: &(), _: Side) -> Vec<()> {
            vec![()]
        }
    }
    let value = Solver::new(Passing, &Budget::unlimited()).unwrap().value(&());
    assert_eq!(value, Err(Error::Refused(Limit::Moves)));
}
