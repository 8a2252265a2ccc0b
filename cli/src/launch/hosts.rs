//! Hosts, as pdsh and MPI write them: `lab[01-12,15]`, `me@server`, `node slots=4`, `node:4`.

use std::collections::HashMap;
use std::fmt;
use std::net::Ipv6Addr;
use std::path::Path;

use gamesweep_proto::THREAD_LIMIT;

use crate::failure::Failure;
use crate::input::list_file;
use crate::input::values::parse_threads;
use crate::text::say;

const HOST_LIMIT: usize = 4096;
/// A host name of 253 characters, and a user.
const NAME_LIMIT: usize = 512;
const LINE_LIMIT: usize = 1 << 20;
const EXAMPLE: &str = "Examples: lab01, me@server, lab[01-12]";
/// In `host:N`, these and any N past the limit could be a port.
const USUAL_PORTS: [u32; 2] = [22, 222];
const BARE_SLOTS_LIMIT: u32 = 256;
const PORT_ADVICE: &str =
    "in a host file, write HOST port=N for a port, or HOST slots=N for threads";
const HEADERS: [&str; 6] = ["host", "hostname", "host name", "machine", "node", "name"];

#[derive(Debug, PartialEq, Eq)]
pub struct Host {
    /// `HOST` or `USER@HOST`. ssh may pass it to a shell in a `ProxyCommand`, so it has no
    /// character that means anything to a shell, and it cannot pass for an option.
    pub name: String,
    pub port: Option<u16>,
    pub slots: Option<u32>,
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.port.map_or(Ok(()), |port| write!(formatter, " port={port}"))
    }
}

/// The hosts that were typed, and then those of the file, each once.
pub fn gather(typed: &[String], file: Option<&Path>) -> Result<Vec<Host>, Failure> {
    let mut list = List::default();
    for text in typed {
        let hosts = typed_hosts(text).and_then(|hosts| list.extend(hosts, false));
        hosts.map_err(|cause| Failure::bad_input(format!("{text:?}: {cause}")))?;
    }
    let Some(file) = file else { return Ok(list.hosts) };
    let mut lines = list_file::cells(file)?;
    lines.retain(|(_, line)| !line.starts_with('#'));
    let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", file.display()));
    let is_header =
        |cell: &str| HEADERS.contains(&cell.trim().to_lowercase().trim_end_matches('s'));
    if let [(number, first), _, ..] = &lines[..]
        && first.split(',').any(is_header)
    {
        // The cells of its other columns would pass for hosts.
        if !is_header(first) {
            return Err(refuse(format!("line {number}: {first:?} heads a table; keep one column")));
        }
        say!("gamesweep: {}: line {number}, {first:?}, is taken for a header", file.display());
        lines.remove(0);
    }
    if lines.is_empty() {
        return Err(refuse(format!("it names no host; write one a line. {EXAMPLE}")));
    }
    for (number, line) in lines {
        let hosts = list.add_line(&line);
        hosts.map_err(|cause| refuse(format!("line {number}: {line:?}: {cause}")))?;
    }
    Ok(list.hosts)
}

#[derive(Default)]
struct List {
    hosts: Vec<Host>,
    /// Each host's place, and the slots that it has been given so far.
    places: HashMap<String, (usize, u32)>,
}

impl List {
    /// As in MPI, a line with only a host on it is a slot, if that host has another line.
    fn add_line(&mut self, line: &str) -> Result<(), String> {
        let hosts = hosts_of_line(line)?;
        let is_alone = hosts.len() == 1;
        self.extend(hosts, is_alone)
    }

    /// The slots of a host that is named again add up.
    fn extend(&mut self, hosts: Vec<Host>, is_a_slot: bool) -> Result<(), String> {
        for host in hosts {
            let (place, total) =
                self.places.entry(host.to_string()).or_insert((self.hosts.len(), 0));
            let more = host.slots.unwrap_or(is_a_slot.into());
            *total = (*total + more).min(THREAD_LIMIT);
            match self.hosts.get_mut(*place) {
                Some(known) if host.slots.is_some() || *total > more => {
                    known.slots = Some(*total).filter(|_| more > 0).or(known.slots)
                }
                Some(_) => {}
                None => self.hosts.push(host),
            }
        }
        if self.hosts.len() > HOST_LIMIT { Err(too_many()) } else { Ok(()) }
    }
}

fn too_many() -> String {
    format!("that is over the limit of {HOST_LIMIT} hosts")
}

/// Here `host:22` is more likely a port than a count of slots.
fn typed_hosts(text: &str) -> Result<Vec<Host>, String> {
    let hosts = hosts_of_list(text)?;
    if hosts.iter().any(|host| host.slots.is_some()) {
        return Err(format!(
            "give threads with --threads, and a port in ssh's configuration; or, {PORT_ADVICE}"
        ));
    }
    Ok(hosts)
}

fn hosts_of_line(line: &str) -> Result<Vec<Host>, String> {
    let mut rest = line.split('#').next().unwrap_or_default().trim_end();
    let (mut slots, mut most, mut port) = (None, None, None);
    while let Some((before, value)) = rest.rsplit_once('=') {
        let (hosts, key) = before.trim_end().rsplit_once(char::is_whitespace).unwrap_or_default();
        match key.to_lowercase().as_str() {
            "slots" | "cpu" | "count" => slots = Some(parse_slots(value)?),
            "max_slots" | "max-slots" => most = Some(parse_slots(value)?),
            "port" => {
                let number = value.trim().parse().ok().filter(|&number| number > 0);
                port =
                    Some(number.ok_or_else(|| format!("{value:?} is not a port from 1 to 65535"))?);
            }
            _ => return Err("only slots=N, max_slots=N and port=N may follow a host".into()),
        }
        rest = hosts.trim_end();
    }
    let mut hosts = hosts_of_list(rest)?;
    for host in &mut hosts {
        if host.slots.is_some() && slots.is_some() {
            return Err(format!("it gives two counts of slots; {PORT_ADVICE}"));
        }
        (host.slots, host.port) = (slots.or(host.slots).or(most), port);
    }
    Ok(hosts)
}

/// The N of `host:N`.
fn parse_bare_slots(text: &str) -> Result<u32, String> {
    match text.trim().parse() {
        Ok(number) if number > BARE_SLOTS_LIMIT || USUAL_PORTS.contains(&number) => {
            Err(format!("{number} could be a port or a count of slots; {PORT_ADVICE}"))
        }
        _ => parse_slots(text),
    }
}

fn parse_slots(text: &str) -> Result<u32, String> {
    parse_threads(text.trim()).map_err(|cause| format!("the count of slots is {text:?}; {cause}"))
}

/// Patterns, with commas between them.
fn hosts_of_list(text: &str) -> Result<Vec<Host>, String> {
    if text.len() > LINE_LIMIT {
        return Err("it is over the limit of 1 MiB".into());
    }
    let mut is_in_brackets = false;
    let patterns = text.split(|letter| {
        is_in_brackets = letter == '[' || (is_in_brackets && letter != ']');
        letter == ',' && !is_in_brackets
    });
    let mut hosts = Vec::new();
    for pattern in patterns.map(str::trim) {
        let pattern =
            pattern.strip_prefix("ssh:").filter(|it| !it.starts_with('/')).unwrap_or(pattern);
        let (pattern, slots) = match pattern.split_once(':') {
            Some((name, count)) if !count.contains([':', '/']) => {
                (name, Some(parse_bare_slots(count)?))
            }
            _ => (pattern, None),
        };
        for name in expand(pattern)? {
            check(&name).map_err(|cause| format!("{cause}. {EXAMPLE}"))?;
            hosts.push(Host { name, port: None, slots });
        }
        if hosts.len() > HOST_LIMIT {
            return Err(too_many());
        }
    }
    Ok(hosts)
}

/// `hostlist_iter` drops the zeros of `01-12`. `hostlist-parser` has no limit, and refuses `@` and `_`.
fn expand(pattern: &str) -> Result<Vec<String>, String> {
    let (mut names, mut rest) = (vec![String::new()], pattern);
    while let Some((before, after)) = rest.split_once('[') {
        let (ranges, after) =
            after.split_once(']').ok_or_else(|| format!("a [ is not closed. {EXAMPLE}"))?;
        let numbers = numbers(ranges)?;
        if names.len() * numbers.len() > HOST_LIMIT {
            return Err(too_many());
        }
        check_length(names[0].len() + before.len())?;
        let longer = |name| numbers.iter().map(move |number| format!("{name}{before}{number}"));
        (names, rest) = (names.iter().flat_map(longer).collect(), after);
    }
    check_length(names[0].len() + rest.len())?;
    Ok(names.into_iter().map(|name| name + rest).collect())
}

fn check_length(length: usize) -> Result<(), String> {
    if length > NAME_LIMIT { Err(format!("a name is over {NAME_LIMIT} bytes")) } else { Ok(()) }
}

/// `08-10,15`. The first number of a range gives the width of the others.
fn numbers(ranges: &str) -> Result<Vec<String>, String> {
    let mut numbers = Vec::new();
    for range in ranges.split(',').map(str::trim) {
        let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
        let read = |text: &str| {
            let is_digits = text.len() < 20 && text.bytes().all(|byte| byte.is_ascii_digit());
            text.parse::<u64>().ok().filter(|_| is_digits)
        };
        let (low, high) = (read(first).zip(read(last)).filter(|(low, high)| low <= high))
            .ok_or_else(|| format!("{range:?} is not a rising range of numbers, such as 01-12"))?;
        if numbers.len() as u64 + (high - low) >= HOST_LIMIT as u64 {
            return Err(too_many());
        }
        numbers.extend((low..=high).map(|number| format!("{number:0width$}", width = first.len())));
    }
    Ok(numbers)
}

fn check(name: &str) -> Result<(), String> {
    let (user, host) = name.rsplit_once('@').unwrap_or(("_", name));
    let is_address = host.parse::<Ipv6Addr>().is_ok();
    for part in [user].into_iter().chain((!is_address).then_some(host)) {
        let is_odd = |letter: &char| !letter.is_ascii_alphanumeric() && !"._-@".contains(*letter);
        match part.chars().find(is_odd) {
            Some(letter) if letter.is_whitespace() => {
                return Err("a name cannot hold a space; put commas between hosts".into());
            }
            Some(letter) => return Err(format!("a name cannot hold {letter:?}")),
            None if part.is_empty() => return Err("a name is empty".into()),
            None if part.starts_with('-') => return Err("a name cannot begin with '-'".into()),
            None => {}
        }
    }
    // ssh would take the 4 of a spreadsheet's `lab01,4` for the address 0.0.0.4.
    if host.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{host} is a number, and not a host"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Result<String, String> {
        let mut list = List::default();
        lines.lines().try_for_each(|line| list.add_line(line))?;
        let show = |host: &Host| match host.slots {
            Some(slots) => format!("{host}*{slots}"),
            None => host.to_string(),
        };
        Ok(list.hosts.iter().map(show).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_styles_of_pdsh_and_mpi_are_read() {
        for (lines, hosts) in [
            ("lab[08-11]", "lab08 lab09 lab10 lab11"),
            ("lab[9-10, 007].example.org", "lab9.example.org lab10.example.org lab007.example.org"),
            ("r[1-2]n[1,3], me@b", "r1n1 r1n3 r2n1 r2n3 me@b"),
            ("ssh:me@ad.example@a#old", "me@ad.example@a"),
            ("a slots=4 max_slots=8\nb\tmax-slots = 2\nc[1-2]:3", "a*4 b*2 c1*3 c2*3"),
            ("a\nc\na\nb:2\nb:2\na", "a*3 c b*4"),
            ("n[1-2]\nn2\nn[2-3]", "n1 n2 n3"),
            ("a port=2222 slots=22\na:3 port=23\na", "a port=2222*22 a port=23*3 a"),
            ("192.0.2.[1-2]\nme@2001:db8::1 slots=2", "192.0.2.1 192.0.2.2 me@2001:db8::1*2"),
        ] {
            assert_eq!(read(lines).as_deref(), Ok(hosts));
        }
        assert_eq!(read("n[1-4096]").unwrap().split(' ').count(), HOST_LIMIT);
    }

    #[test]
    fn what_is_not_a_host_is_refused_with_its_cause() {
        for (lines, cause) in [
            ("-v", "begin with '-'"),
            ("me@-v", "begin with '-'"),
            ("-l@a", "begin with '-'"),
            ("my host", "space"),
            ("it's", "cannot hold '\\''"),
            ("a;b", "cannot hold ';'"),
            ("$(a)@b", "cannot hold '$'"),
            ("ssh://a", "cannot hold ':'"),
            ("a,,b", "empty"),
            ("a,4", "a number"),
            ("a[12-01]", "rising"),
            ("a[]", "rising"),
            ("a[1-2", "not closed"),
            ("a]", "cannot hold ']'"),
            ("a slots=0", "from 1 to"),
            ("a user=me", "only slots"),
            ("a port=0", "not a port"),
            ("lab02:2222", "could be a port"),
            ("lab02:22", "could be a port"),
            ("lab02:23 slots=2", "two counts"),
            ("a[0-9999999999999999999]", "limit"),
            ("a[1-100]b[1-100]", "limit"),
            ("a[1-4000]\nb[1-4000]", "limit"),
        ] {
            let message = read(lines).unwrap_err();
            assert!(message.contains(cause), "{lines}: {message}");
        }
        assert!(typed_hosts("a:22").unwrap_err().contains("port"));
    }
}
