//! What this machine has, and what users say a worker may take of it.

use bytesize::ByteSize;
use gamesweep_proto::THREAD_LIMIT;
use gamesweep_worker::STACK_BYTES;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::allocation::{self, Allocation};

pub const LEAST_MEMORY: u64 = 1 << 20;
const LONGEST_SECONDS: u64 = 365 * 86400;

/// The standard library heeds the affinity mask and the cgroup's quota.
pub fn cores() -> u32 {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    cores.min(Allocation::of_this_process().cores.unwrap_or(cores)).min(THREAD_LIMIT.into()) as u32
}

/// Four fifths of what is free, within the cgroup and the allocation. The rest is for the
/// coordinator, and for what solvers do not count.
pub fn spare_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let limits = [allocation::room_in_cgroup(), Allocation::of_this_process().memory];
    let free = limits.into_iter().flatten().fold(system.available_memory(), u64::min);
    (free / 5 * 4).max(LEAST_MEMORY)
}

/// For so many worker processes. Under `ulimit -v`, their stacks get a quarter of the room at most.
pub fn usual_threads(workers: u32) -> u32 {
    let fitting =
        allocation::room_in_address_space().map_or(u64::MAX, |it| it / 4 / STACK_BYTES as u64);
    u64::from(cores() / workers.max(1)).min(fitting).max(1) as u32
}

/// As much of `memory` as this process's own limits leave beside its `stacks`, less a fifth.
pub fn within_own_limits(memory: u64, stacks: u64) -> u64 {
    let room = allocation::room_in_address_space().map(|room| room.saturating_sub(stacks) / 5 * 4);
    memory.min(room.unwrap_or(memory)).max(LEAST_MEMORY)
}

/// Each worker and each watched host takes a descriptor or more, and the usual limit is 1,024.
pub fn allow_more_open_files() {
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
}

/// Makes the memory that a solver frees go back to the system. By default glibc keeps blocks of up
/// to 32 MiB, and a worker with a budget of 64 MiB was seen to hold 96.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "the allocator has no safe way to be told")]
    // SAFETY: it takes two integers, and is called before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        // Each thread's arena would take 64 MiB of a limited address space.
        if getrlimit(Resource::As).current.is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

/// Keeps a static binary from loading the machine's modules for looking up names. They are built
/// for its shared C library, and systemd's `myhostname` was seen to crash the process.
pub fn look_up_names_without_modules() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    #[allow(unsafe_code, reason = "the C library has no safe way to be told")]
    // SAFETY: this is its declaration in <nss.h>. Both strings end in a zero and last for ever,
    // and no other thread exists yet.
    unsafe {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
    }
}

pub fn host_name() -> String {
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    if gamesweep_proto::check_name(&name).is_ok() { name } else { "worker".into() }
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
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.trim().to_lowercase().as_str() {
        "" | "s" | "sec" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86400.0),
        _ => None,
    };
    let seconds = unit.zip(number.trim().parse::<f64>().ok()).map(|(unit, number)| unit * number);
    (seconds.filter(|seconds| (1.0..=LONGEST_SECONDS as f64).contains(seconds)))
        .map(|seconds| seconds.round() as u64)
        .ok_or_else(|| "it is not a time from a second to a year, such as 90s, 10m or 2h".into())
}

#[test]
fn times_are_read_as_people_write_them() {
    for (text, seconds) in [("90", 90), ("90s", 90), ("10 min", 600), ("1.5H", 5400)] {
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
