//! `NAME@MACHINE`, by which a worker answers for its results.

use gamesweep_platform::{is_in_container, machine_identity};

pub fn host_name() -> String {
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    if gamesweep_proto::check_name(&name).is_ok() { name } else { "worker".into() }
}

/// The host name, unless a container's engine made it up: the next container would have another.
pub fn usual_name() -> String {
    let name = host_name();
    let is_an_id = name.len() == 12 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_in_kubernetes = std::env::var_os("KUBERNETES_SERVICE_HOST").is_some();
    if is_in_kubernetes || is_an_id && is_in_container() { "container".into() } else { name }
}

/// Hashed, because the system's id is not for publishing.
pub fn machine() -> String {
    let identity = machine_identity(&host_name());
    hex::encode(&blake3::derive_key("gamesweep machine", &identity)[..4])
}
