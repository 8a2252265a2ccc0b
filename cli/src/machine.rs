//! What this machine has, and what users say a worker may take of it.

use bytesize::ByteSize;
use gamesweep_proto::THREAD_LIMIT;

pub const LEAST_MEMORY: u64 = 1 << 20;

pub fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32).min(THREAD_LIMIT)
}

/// Four fifths of what is free, in the container if there is one. The rest is for the
/// coordinator, and for what solvers do not count.
pub fn spare_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    (system.available_memory().min(in_container.unwrap_or(u64::MAX)) / 5 * 4).max(LEAST_MEMORY)
}

/// Makes the memory that a solver frees go back to the system. By default glibc keeps blocks of up
/// to 32 MiB, and a worker with a budget of 64 MiB was seen to hold 96.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code, reason = "the allocator has no safe way to be told")]
    // SAFETY: it takes two integers, and is called before any other thread exists.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

pub fn host_name() -> String {
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    if gamesweep_proto::check_name(&name).is_ok() { name } else { "worker".into() }
}

/// Hashed, because the system's id is not for publishing. Lab machines are often clones with one
/// such id, so the host name goes in too.
pub fn id() -> String {
    let system_id = std::fs::read("/etc/machine-id").unwrap_or_default();
    let hash = blake3::derive_key("gamesweep machine", &[system_id, host_name().into()].concat());
    blake3::Hash::from(hash).to_hex()[..8].to_owned()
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
        Ok(_) => Err("it is less than 1 MiB; give a unit, as in 512M or 8G".into()),
        Err(_) => Err("it is not a size, such as 512M or 8G".into()),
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
