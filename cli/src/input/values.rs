//! The values of flags: names, fractions, threads, sizes and times.

use bytesize::ByteSize;
use gamesweep_proto::THREAD_LIMIT;

use crate::machine::LEAST_MEMORY;

const LONGEST_SECONDS: u64 = 365 * 86400;

pub fn parse_name(text: &str) -> Result<String, String> {
    gamesweep_proto::check_name(text).map(|()| text.to_owned())
}

pub fn parse_fraction(text: &str) -> Result<f64, String> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let fraction = number.trim().replace(',', ".").parse::<f64>().map(|number| number / whole);
    (fraction.ok().filter(|fraction| (0.0..=1.0).contains(fraction)))
        .ok_or_else(|| "it is not a fraction from 0 to 1, such as 0.05 or 5%".into())
}

pub fn parse_threads(text: &str) -> Result<u32, String> {
    (text.parse().ok().filter(|threads| (1..=THREAD_LIMIT).contains(threads)))
        .ok_or_else(|| format!("it is not a whole number from 1 to {THREAD_LIMIT}"))
}

/// `8G` is 8 GiB, as in Slurm and Docker. `8GB` is decimal.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let is_bare = text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']);
    match if is_bare { format!("{text}iB") } else { text.into() }.parse::<ByteSize>() {
        Ok(ByteSize(bytes)) if bytes >= LEAST_MEMORY => Ok(bytes),
        Ok(_) => Err("it is less than 1 MiB; give a size such as 512M or 8G".into()),
        Err(_) => Err("it is not a size, such as 512M or 8G".into()),
    }
}

/// A bare number is in seconds.
pub fn parse_seconds(text: &str) -> Result<u64, String> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    // humantime reads only the unit: it refuses `0.333h`, and would take `10M` for months.
    let unit = match text.trim()[number.len()..].to_lowercase() {
        unit if unit.is_empty() => Some(1.0),
        unit => humantime::parse_duration(&format!("1{unit}")).ok().map(|it| it.as_secs_f64()),
    };
    let seconds = unit.zip(number.trim().parse::<f64>().ok()).map(|(unit, number)| unit * number);
    (seconds.filter(|seconds| (1.0..=LONGEST_SECONDS as f64).contains(seconds)))
        .map(|seconds| seconds.round() as u64)
        .ok_or_else(|| "it is not a time from a second to a year, such as 90s, 10m or 2h".into())
}

#[test]
fn times_are_read_as_people_write_them() {
    for (text, seconds) in
        [("90", 90), ("90s", 90), ("10 min", 600), ("1.5H", 5400), (".5M", 30), ("0.333h", 1199)]
    {
        assert_eq!(parse_seconds(text), Ok(seconds), "{text}");
    }
    for text in ["", "0", "-1", "10:00", "5ms", "nan", "400d"] {
        assert!(parse_seconds(text).is_err(), "{text}");
    }
}

#[test]
fn sizes_are_read_as_people_write_them() {
    for (text, bytes) in
        [("8G", 8 << 30), ("8GiB", 8 << 30), ("1.5 g", 3 << 29), ("2MB", 2_000_000)]
    {
        assert_eq!(parse_memory(text), Ok(bytes), "{text}");
    }
    assert!(["8", "-1G", "lots", ""].iter().all(|text| parse_memory(text).is_err()));
}
