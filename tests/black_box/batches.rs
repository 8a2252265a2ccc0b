//! `solve --from FILE`.

use crate::lab::{Lab, rows};

#[test]
fn a_batch_has_the_rows_that_its_positions_have_alone() {
    let lab = Lab::new();
    let batches: [(&str, &[&str]); 11] = [
        ("octal dawson", &["24+2*29", "3,5,13", "36+40+7", "9", "33+33+35+1", "0", "31+30"]),
        ("octal kayles", &["1000000+5", "4,7", "25+25", "200"]),
        ("staircase dawson --to 13", &["1+9", "5,9"]),
        ("cram --misere", &["3x4", "2x3+3x3"]),
        ("sylver", &["5,7", "7,9", "5,7,8"]),
        ("semigroup", &["6,9,20", "4..7"]),
        ("form --steps", &["{0,*|1}", "-1/2", "{3|{2|1}}+^"]),
        ("domineering", &["3x4", "2x2+2x3"]),
        ("col", &["2x3", "L-.-R"]),
        ("clobber", &["xo|ox", "xxo"]),
        ("toads-and-frogs", &["t.f", "tt..ff"]),
    ];
    for (subject, positions) in batches {
        lab.write("positions.csv", format!("\u{feff}position\r\n{}\r\n", positions.join("\r\n")));
        let batch = lab.json(&format!("solve {subject} --from positions.csv"));
        let alone =
            Vec::from_iter(positions.iter().map(|it| lab.json(&format!("solve {subject} {it}"))));
        for (table, rows) in batch["tables"].as_object().unwrap() {
            let expected = alone.iter().flat_map(|it| it["tables"][table].as_array().unwrap());
            assert!(rows.as_array().unwrap().iter().eq(expected), "{subject}: {table}");
        }
    }
}

#[test]
fn a_row_says_what_it_is_about() {
    let lab = Lab::new();
    let row = &rows(&lab.ok("solve octal dawson 24+3*29+0*33 --format csv"))[1];
    assert_eq!([&row["game"], &row["position"], &row["play"]], ["0.137", "24+29+29+29", "misere"]);
    let alike = lab.run("solve staircase dawson 1 2 --to 11 --format csv");
    assert!(alike.stderr.contains("alike in the closure (3, 2) at heap 11"), "{alike:?}");
    assert_eq!(rows(&alike.stdout)[0]["closure"], "(3, 2)");
}

#[test]
fn a_bad_line_stops_all_and_a_limit_only_its_own_position() {
    let lab = Lab::new();
    let command = "solve octal dawson --play misere --from sums --format csv";
    for (line, cause) in [
        ("3+x", "line 2"),
        ("1,3+5", "several columns"),
        ("3*", "on each side"),
        ("99999999999*2", "limit"),
    ] {
        lab.write("sums", format!("3+3\n{line}\n"));
        assert_eq!(lab.fails(command, 2, cause).stdout, "");
    }
    lab.write("sums", "3+3\n5000\n5\n");
    let outcome = lab.fails(command, 3, "1 of 3 positions");
    assert_eq!(
        Vec::from_iter(rows(&outcome.stdout).iter().map(|row| &row["position"])),
        ["3+3", "5"]
    );
}

#[test]
fn a_second_column_is_never_taken_for_more_numbers() {
    let lab = Lab::new();
    for command in ["solve sylver", "solve octal dawson", "run sylver-positions"] {
        let command = format!("{command} --format csv --from list");
        for text in ["position,genus\n7 9,24", "id\tposition\n4\t5,7", ",heap\n2,7", "7 9,24"] {
            lab.write("list", text);
            lab.fails(&command, 2, "several columns");
        }
        lab.write("list", "5,7");
        let clean = lab.ok(&command);
        for text in ["position,,\n5,7,,", "Positions, May\n\"5,7\"", ",5, 7 # two, or so", "5\t7"] {
            lab.write("list", text);
            assert_eq!(lab.ok(&command), clean, "{text}");
        }
    }
}
