//! Linux, with or without the GNU C library.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use rustix::thread::{CpuSet, sched_getaffinity};

/// It has room even when every disk is full.
pub const FOLDER_IN_MEMORY: Option<&str> = Some("/dev/shm");

/// Call it first of all, before any other thread exists.
pub fn prepare_process() {
    // Each worker and each watched host takes a descriptor or more, and the usual limit is 1,024.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });

    #[cfg(target_env = "gnu")]
    #[allow(unsafe_code, reason = "the C library has no safe way to be told")]
    // SAFETY: the declaration is that of <nss.h>, and both strings end in a zero and last for ever.
    // The other calls take integers. No other thread exists yet.
    unsafe {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        // Memory that a solver frees must go back to the system. By default glibc keeps blocks of
        // up to 32 MiB, and a worker with a budget of 64 MiB was seen to hold 96.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        // Each thread's arena would take 64 MiB of a limited address space.
        if getrlimit(Resource::As).current.is_some() {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
        // A static binary, which has no loader, must not load the machine's modules for looking up
        // names. They are built for its shared C library, and systemd's was seen to crash.
        if libc::getauxval(libc::AT_BASE) == 0 {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
        }
    }
}

/// The bytes that a line such as `VmHWM:  1234 kB` gives.
fn size_in(file: &str, field: &str) -> Option<u64> {
    let kibibytes =
        |line: &str| line.strip_prefix(field)?.trim_end_matches("kB").trim().parse::<u64>().ok();
    Some(fs::read_to_string(file).ok()?.lines().find_map(kibibytes)? << 10)
}

/// The bytes that the machine and this process's cgroup can spare.
pub fn free_memory() -> u64 {
    let available = size_in("/proc/meminfo", "MemAvailable:").unwrap_or(0);
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    available.min(room_in_cgroup(&memberships, Path::new("/sys/fs/cgroup")).unwrap_or(available))
}

/// The bytes left under the tightest limit of a cgroup and those above it.
///
/// In a container the mount is the container's own group, and the deeper folders do not exist.
fn room_in_cgroup(memberships: &str, mount: &Path) -> Option<u64> {
    let rooms = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limits, used) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"][..], "anon "),
            "memory" => (mount.join("memory"), &["memory.limit_in_bytes"][..], "total_rss "),
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |file: &str| fs::read_to_string(root.join(group).join(file)).ok();
            let limit =
                limits.iter().filter_map(|it| read(it)?.trim().parse::<u64>().ok()).min()?;
            // Cached files are not counted, since they give way.
            let statistics = read("memory.stat").unwrap_or_default();
            let used = statistics.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room_in).min()
    });
    rooms.min()
}

/// The bytes left under `ulimit -v` and `ulimit -d`, which apply to each process alone.
pub fn room_in_address_space() -> Option<u64> {
    let room = |(resource, field)| {
        let limit = getrlimit(resource).current?;
        Some(limit.saturating_sub(size_in("/proc/self/status", field).unwrap_or(0)))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(room).min()
}

/// The most bytes that this process has held.
pub fn peak_memory() -> Option<u64> {
    size_in("/proc/self/status", "VmHWM:")
}

/// For each core that this process may use: the clock ticks of programs that are not nice, and all.
pub fn core_ticks() -> Option<Vec<[u64; 2]>> {
    let (ours, text) = (sched_getaffinity(None).ok()?, fs::read_to_string("/proc/stat").ok()?);
    Some(ticks_in(&text, |core| core < CpuSet::MAX_CPU && ours.is_set(core)))
}

fn ticks_in(statistics: &str, is_ours: impl Fn(usize) -> bool) -> Vec<[u64; 2]> {
    let of_core = |line: &str| {
        let (core, rest) = line.strip_prefix("cpu")?.split_once(' ')?;
        // The later columns repeat parts of these.
        let ticks = || rest.split(' ').take(8).filter_map(|it| it.parse::<u64>().ok());
        core.parse().is_ok_and(&is_ours).then_some([ticks().next()?, ticks().sum()])
    };
    statistics.lines().filter_map(of_core).collect()
}

/// Makes this process end with its parent, even if it is stopped then.
pub fn end_with_parent() {
    let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
}

/// Of Docker, Podman or Kubernetes.
pub fn is_in_container() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
        || ["/.dockerenv", "/run/.containerenv"].iter().any(|it| Path::new(it).exists())
}

/// Bytes that tell this machine from others. Lab machines are often clones with one id, so the host
/// name goes in too. A container sees neither of its host's, but only the id that the kernel drew
/// when it started.
pub fn machine_identity(host_name: &str) -> Vec<u8> {
    match fs::read("/proc/sys/kernel/random/boot_id") {
        Ok(kernel) if is_in_container() => kernel,
        _ => [fs::read("/etc/machine-id").unwrap_or_default(), host_name.into()].concat(),
    }
}

/// Whether the path is on a network file system.
pub fn is_on_a_network(path: &Path) -> bool {
    // From statfs(2): NFS, SMB, CIFS, SMB2, AFS, Ceph, 9P, Lustre, GPFS.
    const NETWORK_TYPES: [u32; 9] = [
        0x6969,
        0x517b,
        0xff53_4d42,
        0xfe53_4d42,
        0x5346_414f,
        0x00c3_6400,
        0x0102_1997,
        0x0bd0_0bd0,
        0x4750_4653,
    ];
    rustix::fs::statfs(path).is_ok_and(|found| NETWORK_TYPES.contains(&(found.f_type as u32)))
}

/// Whether a process runs, with this file as its standard input.
pub fn has_as_input(process: u32, file: &Path) -> bool {
    let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
    let input = identity(format!("/proc/{process}/fd/0").as_ref());
    input.is_some() && input == identity(file)
}

#[test]
fn ticks_are_those_of_our_own_cores() {
    let text = "cpu  9 9 9 9\ncpu0 5 95 0 0 0 0 0 1 7 7\ncpu1 50 50 0 0 0 0 0 0 7 7\nctxt 5\n";
    assert_eq!(ticks_in(text, |core| core == 0), [[5, 101]]);
}

#[test]
fn the_tightest_cgroup_counts_in_either_version() {
    let mount = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("job/memory.max", "1000\n"),
        ("job/memory.stat", "anon_thp 7\nanon 100\nfile 500\n"),
        ("job/step/memory.max", "max\n"),
        ("job/slow/memory.high", "300\n"),
        ("memory/memory.limit_in_bytes", "5000\n"),
        ("memory/job/memory.limit_in_bytes", "2000\n"),
        ("memory/job/memory.stat", "rss 1\ntotal_rss 50\n"),
    ] {
        let path = mount.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for (memberships, expected) in [
        ("0::/job/step\n", Some(900)),
        ("0::/job/slow\n", Some(300)),
        ("0::/\n", None),
        ("5:cpu:/job\n4:memory:/job/step\n0::/\n", Some(1950)),
        ("4:memory:/docker/1f3a\n", Some(5000)),
    ] {
        assert_eq!(room_in_cgroup(memberships, mount.path()), expected, "{memberships}");
    }
}
