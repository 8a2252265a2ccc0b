//! What this machine has, and how much of it a worker may take.

pub mod allocation;
pub mod niceness;
pub mod worker_name;

use gamesweep_platform::{free_memory, room_in_address_space};
use gamesweep_proto::THREAD_LIMIT;
use gamesweep_worker::STACK_BYTES;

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
    let allocated = Allocation::of_this_process().memory.unwrap_or(u64::MAX);
    let free = free_memory().min(allocated);
    (free / 5 * 4).max(LEAST_MEMORY)
}

/// For so many worker processes. Under `ulimit -v`, their stacks get a quarter of the room at most.
pub fn usual_threads(workers: u32) -> u32 {
    let fitting = room_in_address_space().map_or(u64::MAX, |it| it / 4 / STACK_BYTES as u64);
    u64::from(cores() / workers.max(1)).min(fitting).max(1) as u32
}

/// As much of `memory` as this process's own limits leave beside its `stacks`, less a fifth.
pub fn within_own_limits(memory: u64, stacks: u64) -> u64 {
    let room = room_in_address_space().map(|room| room.saturating_sub(stacks) / 5 * 4);
    memory.min(room.unwrap_or(memory)).max(LEAST_MEMORY)
}
