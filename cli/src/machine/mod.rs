//! What this machine has, and how much of it a worker may take.

pub mod allocation;
pub mod niceness;
pub mod worker_name;

use gamesweep_proto::THREAD_LIMIT;
use gamesweep_worker::STACK_BYTES;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use self::allocation::Allocation;

pub const LEAST_MEMORY: u64 = 1 << 20;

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
