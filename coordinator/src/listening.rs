//! Where a coordinator listens, and what its access files say of that.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Range;

use gamesweep_proto::address::Address;
use tokio::net::TcpListener;

/// Below the ports that systems give to outgoing connections, so that none of those can take ours
/// while the coordinator is down.
const LASTING_PORTS: Range<u16> = 20000..32000;
const TRIES: usize = 50;

/// With no port, or port 0, the store's own is used.
fn chosen_port(address: &Address) -> Option<u16> {
    address.port.filter(|&port| port != 0)
}

/// On failure, gives the address that was tried.
pub(crate) async fn bind(
    listen: &Address,
    kept: Option<u16>,
) -> Result<TcpListener, (String, io::Error)> {
    let port = chosen_port(listen).or(kept);
    let mut tries = if port.is_some() { 1 } else { TRIES };
    loop {
        tries -= 1;
        let address = listen.at(port.unwrap_or_else(|| fastrand::u16(LASTING_PORTS)));
        match TcpListener::bind(&address).await {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && tries > 0 => {}
            outcome => return outcome.map_err(|error| (address, error)),
        }
    }
}

/// The address at which this machine reaches a listener.
pub(crate) fn local_address(mut bound: SocketAddr) -> String {
    match bound.ip() {
        IpAddr::V4(ip) if ip.is_unspecified() => bound.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(ip) if ip.is_unspecified() => bound.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    bound.to_string()
}

/// The addresses for the access files: those for other machines first.
pub(crate) fn advertised(bound: SocketAddr, advertise: Option<&Address>) -> Vec<String> {
    let host_name = rustix::system::uname().nodename().to_string_lossy().parse().ok();
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let own = interfaces.iter().filter(|it| it.is_oper_up() || it.is_p2p()).map(|it| it.ip());
    addresses(bound, advertise.cloned(), host_name, own.collect())
}

/// A name is followed by numbers, because a lab may not know it, and a static binary looks names
/// up only in the hosts file and the DNS.
fn addresses(
    bound: SocketAddr,
    advertise: Option<Address>,
    host_name: Option<Address>,
    mut own: Vec<IpAddr>,
) -> Vec<String> {
    let is_everywhere = bound.ip().is_unspecified();
    let public = advertise.or(host_name.filter(|_| is_everywhere));
    let is_numeric = public.as_ref().is_some_and(|it| it.host.parse::<IpAddr>().is_ok());
    own.retain(|ip| {
        let is_served = is_everywhere && (ip.is_ipv4() || bound.is_ipv6());
        is_served && !is_numeric && !ip.is_loopback()
    });
    let own = own.into_iter().map(|ip| SocketAddr::new(ip, bound.port()).to_string());
    let public = public.map(|name| name.at(chosen_port(&name).unwrap_or(bound.port())));
    let mut addresses: Vec<_> =
        public.into_iter().chain(own).chain([local_address(bound)]).collect();
    addresses.dedup();
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_followed_by_the_addresses_that_are_served() {
        for (bound, advertise, expected) in [
            ("0.0.0.0:9", None, "desk:9 192.0.2.7:9 127.0.0.1:9"),
            ("[::]:9", None, "desk:9 192.0.2.7:9 [2001:db8::7]:9 [::1]:9"),
            ("0.0.0.0:9", Some("gate:8"), "gate:8 192.0.2.7:9 127.0.0.1:9"),
            ("0.0.0.0:9", Some("gate:0"), "gate:9 192.0.2.7:9 127.0.0.1:9"),
            ("0.0.0.0:9", Some("192.0.2.1"), "192.0.2.1:9 127.0.0.1:9"),
            ("192.0.2.7:9", None, "192.0.2.7:9"),
            ("127.0.0.1:9", None, "127.0.0.1:9"),
        ] {
            let own = ["127.0.0.1", "192.0.2.7", "2001:db8::7"].map(|it| it.parse().unwrap());
            let (bound, advertise) =
                (bound.parse().unwrap(), advertise.map(|it| it.parse().unwrap()));
            assert_eq!(
                addresses(bound, advertise, "desk".parse().ok(), own.into()).join(" "),
                expected
            );
        }
    }
}
