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
            ("4.0", &["4.", "4.00"]),
            ("0.0", &[".000"]),
        ],
        &[
            ("0.189", "'8' is not an octal digit"),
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
