//! `NAME@MACHINE`, by which a worker answers for its results.

use std::fs;
use std::path::Path;

pub fn host_name() -> String {
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    if gamesweep_proto::check_name(&name).is_ok() { name } else { "worker".into() }
}

fn is_in_kubernetes() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}

fn is_in_container() -> bool {
    is_in_kubernetes()
        || ["/.dockerenv", "/run/.containerenv"].iter().any(|it| Path::new(it).exists())
}

/// The host name, unless a container's engine made it up: the next container would have another.
pub fn usual_name() -> String {
    let name = host_name();
    let is_an_id = name.len() == 12 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_in_kubernetes() || is_an_id && is_in_container() { "container".into() } else { name }
}

/// Hashed, because the system's id is not for publishing. Lab machines are often clones with one
/// such id, so the host name goes in too. A container sees neither of its host's, but only the id
/// that the kernel drew when it started.
pub fn machine() -> String {
    let identity = match fs::read("/proc/sys/kernel/random/boot_id") {
        Ok(kernel) if is_in_container() => kernel,
        _ => [fs::read("/etc/machine-id").unwrap_or_default(), host_name().into()].concat(),
    };
    hex::encode(&blake3::derive_key("gamesweep machine", &identity)[..4])
}
