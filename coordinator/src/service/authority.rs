//! Who is calling, and what they may do.

use std::sync::Arc;

use gamesweep_proto::access::Role;
use tonic::service::Interceptor;
use tonic::{Request, Status};

use super::Backend;

/// Stands before every service, health and reflection too.
#[derive(Clone)]
pub struct Authenticate(pub Arc<Backend>);

impl Interceptor for Authenticate {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        let header = request.metadata().get("authorization");
        let secret = header.and_then(|header| header.as_bytes().strip_prefix(b"Bearer "));
        let secret = secret.ok_or_else(|| Status::unauthenticated("the call carries no secret"))?;
        let role = self.0.identity.role_of(secret).ok_or_else(|| {
            Status::unauthenticated(
                "the secret is wrong; copy the access file from the store again",
            )
        })?;
        request.extensions_mut().insert(role);
        Ok(request)
    }
}

/// The message, if the caller has this role or the owner's.
pub fn permit<T>(request: Request<T>, needed: Role) -> Result<T, Status> {
    match request.extensions().get::<Role>() {
        Some(&role) if role == needed || role == Role::Owner => Ok(request.into_inner()),
        Some(role) => Err(Status::permission_denied(format!(
            "{} does not allow this; use {}",
            role.file_name(),
            match needed {
                // Commands that need more than this ask for the status first.
                Role::Reader => "access.json, or reader.json for `status` and `results`",
                _ => needed.file_name(),
            }
        ))),
        None => Err(Status::unauthenticated("the call carries no secret")),
    }
}
