//! The part of a machine that Slurm, a cgroup or `ulimit` has given to this process.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// Those that [`Allocation`] reads. A job passes them on to the jobs that it submits.
pub const SLURM_VARIABLES: [&str; 5] = [
    "SLURM_CPUS_ON_NODE",
    "SLURM_CPUS_PER_TASK",
    "SLURM_MEM_PER_CPU",
    "SLURM_MEM_PER_NODE",
    "SLURM_STEP_TASKS_PER_NODE",
];

/// What Slurm has allocated on this node. Many clusters do not enforce it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    pub cores: Option<u64>,
    pub memory: Option<u64>,
}

impl Allocation {
    pub fn of_this_process() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        // A memory of 0 means all of the node's.
        let number = |name| variable(name)?.parse::<u64>().ok().filter(|&number| number > 0);
        // Under srun, several tasks share the node's part. The variable reads like `2(x3),1`.
        let tasks = variable("SLURM_STEP_TASKS_PER_NODE").unwrap_or_default();
        let tasks = tasks.split(',').filter_map(|it| it.split('(').next()?.parse::<u64>().ok());
        let tasks = tasks.max().unwrap_or(1).max(1);
        let share = |name| Some((number(name)? / tasks).max(1));
        let cores = number("SLURM_CPUS_PER_TASK").or_else(|| share("SLURM_CPUS_ON_NODE"));
        let mebibytes = share("SLURM_MEM_PER_NODE")
            .or_else(|| Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cores?)));
        Self { cores, memory: mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20)) }
    }
}

/// The bytes left under `ulimit -v` and `ulimit -d`, which apply to each process alone.
pub fn room_in_address_space() -> Option<u64> {
    let room = |(resource, field): (Resource, &str)| {
        let limit = getrlimit(resource).current?;
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kibibytes =
            |line: &str| line.strip_prefix(field)?.trim_end_matches("kB").trim().parse().ok();
        Some(limit.saturating_sub(status.lines().find_map(kibibytes).unwrap_or(0u64) << 10))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(room).min()
}

/// The bytes left under the tightest limit of this process's cgroup and those above it.
pub fn room_in_cgroup() -> Option<u64> {
    room(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// In a container the mount is the container's own group, and the deeper folders do not exist.
fn room(memberships: &str, mount: &Path) -> Option<u64> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocation_is_read_however_it_was_asked_for() {
        for (variables, cores, mebibytes) in [
            ("", None, None),
            ("CPUS_ON_NODE=4 CPUS_PER_TASK=3 MEM_PER_NODE=500", Some(3), Some(500)),
            ("CPUS_ON_NODE=4 MEM_PER_CPU=100", Some(4), Some(400)),
            ("CPUS_ON_NODE=64 MEM_PER_NODE=0", Some(64), None),
            ("CPUS_ON_NODE=8 MEM_PER_NODE=800 STEP_TASKS_PER_NODE=4(x2),3", Some(2), Some(200)),
            ("CPUS_PER_TASK=many MEM_PER_CPU=100", None, None),
        ] {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|(key, _)| name == format!("SLURM_{key}")).map(|(_, it)| it.into())
            };
            let expected = Allocation { cores, memory: mebibytes.map(|it: u64| it << 20) };
            assert_eq!(Allocation::from_variables(variable), expected, "{variables}");
        }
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
            assert_eq!(room(memberships, mount.path()), expected, "{memberships}");
        }
    }
}
