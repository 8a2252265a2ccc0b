//! What people type.

use std::fmt::Display;
use std::str::FromStr;

use gamesweep_shared::octal::{Game, Heaps, ParseError};

fn check<T: FromStr<Err = ParseError> + Display>(good: &[(&str, &[&str])], bad: &[(&str, &str)]) {
    for (canonical, spellings) in good {
        for spelling in spellings.iter().chain([canonical]) {
            assert_eq!(spelling.parse::<T>().unwrap().to_string(), *canonical);
        }
    }
    for (input, cause) in bad {
        let message = input.parse::<T>().map(|value| value.to_string()).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{input:?}")), "{message}");
        assert!(message.contains(cause) && message.contains("For example"), "{message}");
    }
}

#[test]
fn games() {
    check::<Game>(
        &[
            ("0.137", &[".137", "·137", "0·137", "0,137", "0.1370", " 0.137\n"]),
            ("0.137", &["dawson", "DAWSON", "Dawson's chess", "Dawson’s Chess"]),
            ("0.77", &["kayles", "Kayles"]),
            ("0.07", &["dawsons-kayles", "Dawson’s Kayles", ".070"]),
            ("4.7", &["4·7", "4.70"]),
            ("4.0", &["4.", "4.00", "4", "4.[0]"]),
            ("0.3F", &["0.3f", ".3F0"]),
            ("C.8", &["c,8"]),
            ("0.[3]", &["nim", "Nim", "0.33[33]", ".(3)"]),
            ("0.3003330[3]", &["0.30033303[3]"]),
            ("0.7[12]", &["0.71[21]", "0.7[1212]"]),
            ("subtract(1,3,4)", &["Subtract (4, 3, 1, 1)", "subtraction{1 3 4}"]),
            ("grundy", &["4!.0", "Grundy's game"]),
            ("rules(1:0;3:2,1+1;5:)", &["rules( 5: ; 3: 1+1, 2, 2+0; 1: 0; 2: )"]),
            ("0.0", &[".000"]),
        ],
        &[
            ("0.18G", "'G' is not an octal digit"),
            ("0.[3", "in brackets"),
            ("0.[3]7", "in brackets"),
            ("0.[]", "in brackets"),
            ("0.4!7", "only in 4!.0"),
            ("subtract()", "1 to 10000 numbers"),
            ("subtract(0,1)", "from 1 to"),
            ("subtract(1,-2)", "not a whole number"),
            ("subtract 1", "in brackets"),
            ("rules(3:3)", "not smaller"),
            ("rules()", "no heap"),
            ("137", "no point"),
            ("", "empty"),
            ("0.", "no digit"),
            ("2.7", "only 0 or 4"),
            ("-0.7", "only 0 or 4"),
            ("0.1.3", "'.' is not an octal digit"),
            ("chess", "known names"),
            (&format!("0.{}", "7".repeat(33)), "at most 32"),
        ],
    );
}

#[test]
fn heaps() {
    check::<Heaps>(
        &[
            ("3+5+13", &["3,5,13", "3 5 13", "[3,5,13]", "[13, 3, 5]", " 5 + 3 + 0 + 13 "]),
            ("0", &["[]", "0+0"]),
        ],
        &[
            ("", "empty"),
            ("3++5", "missing"),
            ("3,", "missing"),
            ("3+x", "\"x\" is not a whole number"),
            ("-3", "not a whole number"),
            ("2.5", "not a whole number"),
            ("[3,5", "not a whole number"),
            ("1,000,000", "without separators"),
            ("99999999999999999999", "above the largest size"),
        ],
    );
}
