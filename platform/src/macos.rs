//! macOS. The tests build this file, and cannot run it.

#![allow(unsafe_code, reason = "two facts of the machine have no safe call")]

use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub const FOLDER_IN_MEMORY: Option<&str> = None;

/// The hard limit on open files is unlimited, but setrlimit(2) promises no more than `OPEN_MAX`.
pub fn prepare_process() {
    const OPEN_MAX: u64 = 10_240;
    let files = getrlimit(Resource::Nofile);
    let most = files.maximum.unwrap_or(OPEN_MAX).min(OPEN_MAX);
    let current = files.current.map(|current| current.max(most));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..files });
}

/// Half of all. macOS keeps next to none free, and compresses other programs' pages to make room.
pub fn free_memory() -> u64 {
    // SAFETY: it takes an integer, and gives one.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).unwrap_or(0);
    ask(libc::_SC_PHYS_PAGES) * ask(libc::_SC_PAGESIZE) / 2
}

/// A process starts with hundreds of gigabytes of it, so such a limit says nothing of memory.
pub fn room_in_address_space() -> Option<u64> {
    None
}

pub fn peak_memory() -> Option<u64> {
    None
}

pub fn core_ticks() -> Option<Vec<[u64; 2]>> {
    None
}

/// A running child sees its pipe close. A stopped one leads a process group that is now orphaned,
/// so the kernel sends it SIGHUP and SIGCONT.
pub fn end_with_parent() {}

pub fn is_in_container() -> bool {
    false
}

/// The hardware's id. The host name is left out, since a Mac's changes with its network.
pub fn machine_identity(host_name: &str) -> Vec<u8> {
    let (mut id, wait) = ([0; 16], libc::timespec { tv_sec: 5, tv_nsec: 0 });
    // SAFETY: it reads the time, and writes the 16 bytes of a UUID.
    let has_id = unsafe { libc::gethostuuid(id.as_mut_ptr(), &wait) } == 0;
    if has_id { id.into() } else { host_name.into() }
}

pub fn is_on_a_network(path: &Path) -> bool {
    rustix::fs::statfs(path).is_ok_and(|found| found.f_flags & libc::MNT_LOCAL as u32 == 0)
}

/// Only the hosts of `launch ssh` ask, and they run Linux.
pub fn has_as_input(_process: u32, _file: &Path) -> bool {
    false
}
