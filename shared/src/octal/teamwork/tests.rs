use fastrand::Rng;

use super::*;
use crate::octal::Search;

/// What the post does to a lesson.
type Post = fn(&mut Rng, Vec<u8>) -> Option<Vec<u8>>;

/// Three solvers deal out the multisets. Gives how many a newcomer then still has to solve, and how
/// many they solved, after checking its outcomes against plain search.
fn team_up(random: &mut Rng, post: Post) -> (u64, u64) {
    let digits: String = (0..random.usize(1..=4)).map(|_| random.digit(8)).collect();
    let game: Game = format!("{}.{digits}", [4, 0, 0, 0][random.usize(..4)]).parse().unwrap();
    let (heaps, budget) = (random.usize(1..=4), Budget::unlimited());
    let largest = random.u16(7..=[26, 18, 14, 11][heaps - 1]);
    let agreement = Agreement { heaps, largest, top: random.u16(0..=6), heads: 3, multisets: 10 };
    let is_sparing = random.bool();
    let join = || {
        let mut solver = Solver::new(&game, largest, &budget).unwrap();
        if is_sparing {
            solver.set_patience(2);
        }
        let member = Member::join(&mut solver, &game.to_string(), agreement).unwrap();
        // So that it keeps to the agreement whatever that costs.
        solver.sections.levels.diagram.max_steps = u64::MAX;
        (solver, member, 0)
    };
    let (mut team, mut lessons) = ([join(), join(), join()], Vec::<Vec<u8>>::new());
    for total in 0..=heaps as u32 * u32::from(largest) {
        let border = random.u64(..HANDS);
        for hands in [0..border, border..HANDS] {
            let (solver, member, cursor) = &mut team[random.usize(..3)];
            lessons[*cursor..].iter().for_each(|lesson| member.learn(solver, lesson).unwrap());
            member.solve(solver, total..total + 1, hands).unwrap();
            member.give(solver, 1 << 16, |lesson| {
                assert!(lesson.len() <= 1 << 16);
                lessons.extend(post(random, lesson));
            });
            *cursor = lessons.len();
        }
    }
    let ((mut solver, mut member, _), mut search) = (join(), Search::new(&game, &budget).unwrap());
    lessons.iter().for_each(|lesson| member.learn(&mut solver, lesson).unwrap());
    solver.fix_levels(agreement.top);
    for heap in 1..=largest {
        let [found, expected] =
            [solver.layer(heaps, heap, &budget), search.layer(heaps, heap, &budget)];
        assert_eq!(found.unwrap(), expected.unwrap(), "{game} at {heap}: {agreement:?}");
    }
    (solver.sections.solved, team.iter().map(|(solver, ..)| solver.sections.solved).sum())
}

#[test]
fn the_lessons_of_a_team_leave_a_newcomer_next_to_nothing_to_solve() {
    let mut random = Rng::with_seed(1);
    let counts: Vec<_> = (0..100).map(|_| team_up(&mut random, |_, lesson| Some(lesson))).collect();
    let solved: u64 = counts.iter().map(|count| count.0).sum();
    let known: u64 = counts.iter().map(|count| count.1).sum();
    assert!(known > 10_000 && 100 * solved < known, "{solved} of {known}");
}

#[test]
fn lessons_that_are_lost_or_cut_short_cost_only_time() {
    let mut random = Rng::with_seed(2);
    let post: Post = |random, mut lesson| {
        lesson.truncate(random.usize(..3 * lesson.len()));
        (random.u8(..4) > 0).then_some(lesson)
    };
    assert!((0..100).map(|_| team_up(&mut random, post).0).sum::<u64>() > 1000);
}

#[test]
fn a_foreign_or_damaged_lesson_teaches_nothing() {
    let (game, budget, mut random) =
        ("dawson".parse().unwrap(), Budget::unlimited(), Rng::with_seed(3));
    let join = |heaps| {
        let mut solver = Solver::new(&game, 20, &budget).unwrap();
        let agreement = Agreement { heaps, largest: 20, top: 5, heads: 0, multisets: 0 };
        (Member::join(&mut solver, "0.137", agreement).unwrap(), solver)
    };
    let ((mut member, mut solver), mut lesson) = (join(2), Vec::new());
    member.solve(&mut solver, 0..41, 0..HANDS).unwrap();
    member.give(&mut solver, 1 << 16, |given| lesson = given);
    let strips_learnt = |heaps, lesson: &[u8]| {
        let (mut member, mut solver) = join(heaps);
        member.learn(&mut solver, lesson).unwrap();
        solver.sections.heads.unwrap().strips.directory.count()
    };
    assert!(strips_learnt(2, &lesson) > 20);
    assert_eq!(strips_learnt(3, &lesson), 0);
    for _ in 0..100 {
        let mut damaged = lesson.clone();
        damaged[random.usize(..lesson.len())] ^= random.u8(1..);
        assert_eq!(strips_learnt(2, &damaged), 0);
    }
}

#[test]
fn a_section_that_is_larger_than_a_lesson_is_passed_on() {
    const LIMIT: usize = 600;
    let (game, budget) = ("dawson".parse().unwrap(), Budget::unlimited());
    let agreement = Agreement { heaps: 2, largest: 42, top: 33, heads: 0, multisets: 0 };
    let [(mut teacher, mut taught), (mut pupil, mut learnt)] = [(); 2].map(|()| {
        let mut solver = Solver::new(&game, 42, &budget).unwrap();
        let member = Member::join(&mut solver, "0.137", agreement).unwrap();
        solver.sections.levels.diagram.max_steps = u64::MAX;
        (member, solver)
    });
    taught.answer(&[42, 42], |sections| sections.section(&[42, 42])).unwrap();
    let mut lessons = Vec::new();
    teacher.give(&mut taught, LIMIT, |lesson| lessons.push(lesson));
    let sections = taught.sections.library.count();
    assert!(lessons.len() > 2 * sections, "{} lessons for {sections} sections", lessons.len());
    for lesson in &lessons {
        assert!(lesson.len() <= LIMIT);
        // A halt has a lesson taken again.
        (0..2).for_each(|_| pupil.learn(&mut learnt, lesson).unwrap());
    }
    learnt.answer(&[42, 42], |sections| sections.section(&[42, 42])).unwrap();
    assert_eq!((learnt.sections.solved, learnt.sections.library.count()), (0, sections));
}

/// A halt leaves a strip half made, as a cancelled shard does.
#[test]
fn work_goes_on_from_a_halt_inside_a_strip() {
    let (game, budget, mut random) =
        ("dawson".parse().unwrap(), Budget::unlimited(), Rng::with_seed(4));
    let mut solver = Solver::new(&game, 32, &budget).unwrap();
    let agreement = Agreement { heaps: 4, largest: 32, top: 14, heads: 0, multisets: 0 };
    let member = Member::join(&mut solver, "0.137", agreement).unwrap();
    let (sections, mut halts) = (&mut solver.sections, 0);
    for total in 0..=128 {
        loop {
            let diagram = &mut sections.levels.diagram;
            diagram.abandon_open_nodes();
            diagram.max_steps = diagram.steps + random.u64(..20 + halts);
            match member.packings.deal(total, 0..HANDS, |head| sections.solve_head_of(head)) {
                Ok(()) => break,
                Err(_) => halts += 1,
            }
        }
    }
    assert!(halts > 20, "{halts} halts");
    sections.levels.diagram.max_steps = u64::MAX;
    solver.fix_levels(agreement.top);
    let mut unhalted = Solver::new(&game, 32, &budget).unwrap();
    for heap in 1..=32 {
        assert_eq!(solver.layer(4, heap, &budget), unhalted.layer(4, heap, &budget), "{heap}");
    }
}

#[test]
fn stored_advice_without_a_count_of_heads_is_read() {
    let advice = r#"{"heaps":5,"largest":64,"top":28,"multisets":1300000}"#;
    let expected = Agreement { heaps: 5, largest: 64, top: 28, heads: 0, multisets: 1_300_000 };
    assert_eq!(serde_json::from_str::<Agreement>(advice).unwrap(), expected);
}
