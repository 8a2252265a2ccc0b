//! Addresses as users write them.

use std::net::Ipv6Addr;
use std::str::FromStr;

/// `HOST`, `HOST:PORT` or `PORT`. The usual host is loopback.
#[derive(Clone, Debug)]
pub struct Address {
    pub host: String,
    pub port: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
pub enum AddressError {
    #[error("the port is not a number up to 65535")]
    Port,
    #[error("the host is neither a name nor an address")]
    Host,
}

impl Default for Address {
    fn default() -> Self {
        Self { host: "127.0.0.1".into(), port: None }
    }
}

/// A URL parser would take `7431` for a host, and refuse `::` without brackets.
impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let is_ipv6 = |host: &str| host.trim_matches(['[', ']']).parse::<Ipv6Addr>().is_ok();
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !is_ipv6(text) => (host, Some(port)),
            None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(text)),
            _ => (text, None),
        };
        let port = port.map(str::parse).transpose().map_err(|_| AddressError::Port)?;
        let is_name =
            |host: &str| host.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._".contains(&it));
        match host.trim_matches(['[', ']']) {
            "" => Ok(Self { port, ..Self::default() }),
            host if is_name(host) || is_ipv6(host) => Ok(Self { host: host.into(), port }),
            _ => Err(AddressError::Host),
        }
    }
}

impl Address {
    /// `HOST:PORT`, with this port in the place of its own.
    pub fn at(&self, port: u16) -> String {
        match self.host.contains(':') {
            true => format!("[{}]:{port}", self.host),
            false => format!("{}:{port}", self.host),
        }
    }
}

#[test]
fn every_form_of_address_is_read() {
    for (text, expected) in [
        ("0.0.0.0:7431", "0.0.0.0:7431"),
        ("0.0.0.0", "0.0.0.0:9"),
        ("lab-3.example:0", "lab-3.example:0"),
        ("7431", "127.0.0.1:7431"),
        (":7431", "127.0.0.1:7431"),
        ("[::1]:7431", "[::1]:7431"),
        ("::", "[::]:9"),
    ] {
        let address: Address = text.parse().unwrap();
        assert_eq!(address.at(address.port.unwrap_or(9)), expected);
    }
    for text in ["", "host:port", "70000", "host:70000", "http://host:1", "a b"] {
        assert!(text.parse::<Address>().is_err(), "{text}");
    }
}
