//! The coordinator's certificate, secrets and port, which outlast its restarts.

use std::io::ErrorKind;
use std::path::Path;

use gamesweep_proto::access::{self, Access, Role, SERVER_NAME, Secret};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::error::At;
use super::folder::{seal, unseal};
use super::{Folder, StoreError};

pub(super) const FILE: &str = "identity";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub certificate: String,
    pub private_key: Secret,
    owner_secret: Secret,
    worker_secret: Secret,
    reader_secret: Secret,
    /// Seals tickets. It never leaves the store.
    ticket_secret: Secret,
    /// The port in the access files, once there are any.
    pub port: Option<u16>,
}

impl Identity {
    /// Makes one if the store has none. A store that is only read gets one that is not kept.
    pub fn load(folder: &Folder) -> Result<Self, StoreError> {
        let new = || {
            Self::generate().map_err(|cause| {
                StoreError::Internal(format!("cannot make a certificate: {cause}"))
            })
        };
        match Self::read(folder.root()) {
            _ if folder.is_read_only() => new(),
            Err(StoreError::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                new().and_then(|identity| identity.save(folder).map(|()| identity))
            }
            outcome => outcome,
        }
    }

    /// Needs no lock, so a client can use it to reach the coordinator that holds the store.
    pub fn read(store: &Path) -> Result<Self, StoreError> {
        let path = store.join(FILE);
        unseal(&std::fs::read(&path).reading(&path)?)
            .map_err(|_| StoreError::IdentityDamaged { store: store.into(), file: FILE })
    }

    fn generate() -> Result<Self, Box<dyn std::error::Error>> {
        let secret = || {
            let mut bytes = [0; 32];
            getrandom::fill(&mut bytes).map(|()| Secret(hex::encode(bytes)))
        };
        let signed = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
        Ok(Self {
            certificate: signed.cert.pem(),
            private_key: Secret(signed.signing_key.serialize_pem()),
            owner_secret: secret()?,
            worker_secret: secret()?,
            reader_secret: secret()?,
            ticket_secret: secret()?,
            port: None,
        })
    }

    fn save(&self, folder: &Folder) -> Result<(), StoreError> {
        folder.write_secret(&folder.path(FILE), &seal(self))
    }

    fn secret(&self, role: Role) -> &Secret {
        match role {
            Role::Owner => &self.owner_secret,
            Role::Worker => &self.worker_secret,
            Role::Reader => &self.reader_secret,
        }
    }

    pub fn role_of(&self, secret: &[u8]) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.secret(role).0.as_bytes().ct_eq(secret).into())
    }

    pub fn ticket_key(&self) -> [u8; 32] {
        blake3::derive_key("gamesweep tickets", self.ticket_secret.0.as_bytes())
    }

    pub fn access(&self, role: Role, addresses: Vec<String>) -> Access {
        Access {
            format: access::FORMAT,
            role,
            addresses,
            certificate: self.certificate.clone(),
            secret: self.secret(role).clone(),
        }
    }

    /// Keeps the port for the next start, and writes the three access files.
    pub fn publish(
        &mut self,
        folder: &Folder,
        port: u16,
        addresses: &[String],
    ) -> Result<(), StoreError> {
        if self.port.replace(port) != Some(port) {
            self.save(folder)?;
        }
        Role::ALL.into_iter().try_for_each(|role| {
            let text = serde_json::to_string_pretty(&self.access(role, addresses.to_vec()))
                .map_err(|error| StoreError::Internal(error.to_string()))?;
            folder.write_secret(&folder.path(role.file_name()), (text + "\n").as_bytes())
        })
    }
}
