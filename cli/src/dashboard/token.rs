//! The dashboard's token, which the store keeps across restarts.

use std::io::{self, ErrorKind};
use std::ops::RangeInclusive;
use std::path::Path;

use subtle::ConstantTimeEq;

use crate::failure::Failure;
use crate::files::draft;

const FILE: &str = "dashboard-token";
const LENGTHS: RangeInclusive<usize> = 16..=256;

/// It has no `Debug`, so it cannot reach a log.
pub struct Token(String);

impl Token {
    /// Makes one if the store has none.
    pub fn load(store: &Path) -> Result<Self, Failure> {
        let path = store.join(FILE);
        let failed = |cause: &dyn std::fmt::Display| {
            Failure::failed(format!("cannot use the token file {}: {cause}", path.display()))
        };
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => create(store),
            outcome => outcome,
        };
        let bytes = bytes.map_err(|cause| failed(&cause))?;
        let token = bytes.trim_ascii();
        // These need no quoting in an address, a header or a cookie.
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
        if !LENGTHS.contains(&token.len()) || !token.iter().all(is_plain) {
            let (least, most) = LENGTHS.into_inner();
            return Err(failed(&format!(
                "it does not hold {least} to {most} letters, digits, - or _; delete it to get a \
                 new token"
            )));
        }
        Ok(Self(String::from_utf8_lossy(token).into()))
    }

    pub fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.trim().as_bytes()).into()
    }

    pub fn link(&self, address: &str) -> String {
        format!("http://{address}/?token={}", self.0)
    }

    /// Cookies know no ports, so two dashboards on one host need two names.
    pub fn cookie_name(&self) -> String {
        let digest = blake3::derive_key("gamesweep dashboard cookie", self.0.as_bytes());
        format!("gamesweep-{}", hex::encode(&digest[..4]))
    }

    pub fn cookie(&self) -> String {
        format!("{}={}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name(), self.0)
    }
}

fn create(store: &Path) -> io::Result<Vec<u8>> {
    let mut random = [0; 32];
    getrandom::fill(&mut random)?;
    let line = format!("{}\n", hex::encode(random)).into_bytes();
    draft(&store.join("temporary"), &line)?.persist(store.join(FILE))?;
    std::fs::File::open(store)?.sync_all()?;
    Ok(line)
}
