//! What `--dashboard` takes.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

const USUAL_HOST: &str = "127.0.0.1";
const USUAL_PORT: &str = "8080";

/// `PORT`, `HOST` or `HOST:PORT`. Port 0 is any that is free.
#[derive(Clone, Debug)]
pub struct Address {
    pub host: String,
    pub port: u16,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bad = |cause| format!("{cause}; write PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080");
        let is_ipv6 = |host: &str| host.trim_matches(['[', ']']).parse::<Ipv6Addr>().is_ok();
        let (host, port) = match text.rsplit_once(':') {
            _ if is_ipv6(text) => (text, USUAL_PORT),
            Some(parts) => parts,
            None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", text),
            None => (text, USUAL_PORT),
        };
        let port = port.parse().map_err(|_| bad("the port is not a number up to 65535"))?;
        let is_name = host.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._".contains(&it));
        if !is_name && !is_ipv6(host) {
            return Err(bad("the host is neither a name nor an address"));
        }
        let host = if host.is_empty() { USUAL_HOST } else { host.trim_matches(['[', ']']) };
        Ok(Self { host: host.into(), port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(formatter, "[{}]:{}", self.host, self.port),
            false => write!(formatter, "{}:{}", self.host, self.port),
        }
    }
}

#[test]
fn every_form_of_address_is_read() {
    for (text, address) in [
        ("0.0.0.0:9000", "0.0.0.0:9000"),
        ("0.0.0.0", "0.0.0.0:8080"),
        ("localhost:0", "localhost:0"),
        ("9000", "127.0.0.1:9000"),
        (":9000", "127.0.0.1:9000"),
        ("[::1]:9000", "[::1]:9000"),
        ("::", "[::]:8080"),
    ] {
        assert_eq!(text.parse::<Address>().unwrap().to_string(), address);
    }
    for text in ["", "host:port", "70000", "http://host:1", "a b"] {
        assert!(text.parse::<Address>().is_err(), "{text}");
    }
}
