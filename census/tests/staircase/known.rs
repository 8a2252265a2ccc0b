//! Values that other programs gave. Each data file names its source.

use gamesweep_census::catalog;
use serde_json::json;

use crate::Finished;

fn records(csv: &str) -> Vec<Vec<&str>> {
    let lines = csv.lines().filter(|line| !line.starts_with('#')).skip(1);
    lines.map(|line| line.split(',').collect()).collect()
}

fn number(cell: &str) -> u64 {
    cell.parse().unwrap()
}

#[test]
fn dawsons_staircase_to_heap_40() {
    let steps = Finished::new(json!({"game": "dawson", "to": 40}), &[]).table("steps");
    let first_columns: Vec<_> = steps.iter().map(|row| &row[..8]).collect();
    assert_eq!(first_columns, records(include_str!("../../../tests/known/dawson_staircase.csv")));
    assert_eq!(steps[15][8..], ["969", "153", "148257"]);
}

#[test]
fn closures_of_other_games_and_shapes() {
    let records = records(include_str!("../../../tests/known/octal_closures.csv"));
    for closure in records.chunk_by(|one, other| one[..3] == other[..3]) {
        let last = closure.last().unwrap();
        let [positions, tests, to] = [1, 2, 3].map(|column| number(last[column]));
        let parameters = json!({"game": last[0], "to": to, "positions": positions, "tests": tests});
        let steps = Finished::new(parameters, &[]).table("steps");
        for record in closure {
            assert_eq!(steps[number(record[3]) as usize - 1][5], record[4], "{record:?}");
        }
    }
}

#[test]
fn dawsons_classes_and_questions() {
    let finished = Finished::new(json!({"game": "dawson", "to": 13}), &["questions".into()]);
    let classes = finished.table("classes");
    let names = |heap: &str, column: usize, value: &str| {
        let rows = classes.iter().filter(|row| row[0] == heap && row[column] == value);
        rows.map(|row| row[1].as_str()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("8", 3, "false"), "0 1 3 5 3+3 3+5");
    assert_eq!(names("8", 2, "P"), "1 3+3");
    assert_eq!(names("9", 3, "true"), "9 1+9 3+9 5+9 3+3+3 3+3+5");
    assert_eq!(names("11", 3, "true"), "");
    assert_eq!(names("11", 3, "false"), "0 1 3 5 9 11 3+3 3+5 3+9 3+11 3+3+3 3+3+5");
    assert_eq!(names("13", 3, "true"), "3+13 5+13 3+3+13 3+5+13 3+9+13");

    let questions = finished.table("questions");
    for (heap, count) in [(8, "4"), (9, "7"), (12, "7"), (13, "12")] {
        assert_eq!(questions[heap - 1][1..3], [count, "true"], "heap {heap}");
    }
}

#[test]
fn the_self_test_passes() {
    assert_eq!(catalog().self_test(), Ok(()));
}
