//! Connecting to a coordinator.

use std::error::Error;
use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

use crate::access::{Access, SERVER_NAME};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Without pings, a peer that vanishes leaves a stream waiting for ever.
pub const PING_INTERVAL: Duration = Duration::from_secs(10);
pub const PING_TIMEOUT: Duration = Duration::from_secs(30);

/// A channel whose every call carries the secret.
pub type Connection = InterceptedService<Channel, Credential>;

#[derive(Clone)]
pub struct Credential(AsciiMetadataValue);

impl Interceptor for Credential {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum DialError {
    #[error("its secret is not plain text")]
    Secret,
    #[error("the address {0:?} is not HOST:PORT")]
    Address(String),
    #[error("its certificate is unusable: {0}")]
    Certificate(String),
    #[error("cannot reach the coordinator at {0}")]
    Unreachable(String),
}

pub(crate) fn credential(access: &Access) -> Result<Credential, DialError> {
    let text = format!("Bearer {}", access.secret.0);
    let mut value: AsciiMetadataValue = text.parse().map_err(|_| DialError::Secret)?;
    value.set_sensitive(true);
    Ok(Credential(value))
}

pub(crate) fn endpoint(access: &Access, address: &str) -> Result<Endpoint, DialError> {
    let tls = ClientTlsConfig::new()
        .ca_certificate(Certificate::from_pem(&access.certificate))
        .domain_name(SERVER_NAME);
    let endpoint = Endpoint::from_shared(format!("https://{address}"))
        .ok()
        .filter(|endpoint| endpoint.uri().port().is_some())
        .ok_or_else(|| DialError::Address(address.into()))?
        .tls_config(tls)
        .map_err(|error| DialError::Certificate(root_cause(&error).to_string()))?;
    Ok(endpoint
        .tcp_nodelay(true)
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIMEOUT))
}

/// A channel to the first address that answers with the pinned certificate.
pub async fn channel(access: &Access) -> Result<Channel, DialError> {
    Ok(first_to_answer(access).await?.1)
}

pub async fn first_to_answer(access: &Access) -> Result<(&str, Channel), DialError> {
    let mut failures = Vec::new();
    for address in &access.addresses {
        // The timeout covers the handshake too, which a stopped process never finishes.
        let endpoint = endpoint(access, address)?;
        let cause = match tokio::time::timeout(CONNECT_TIMEOUT, endpoint.connect()).await {
            Ok(Ok(channel)) => return Ok((address, channel)),
            Ok(Err(error)) => match root_cause(&error) {
                cause if is_wrong_certificate(cause) => {
                    format!("{cause}; is the access file from another store?")
                }
                cause => cause.to_string(),
            },
            Err(_) => "no answer".into(),
        };
        failures.push(format!("{address} ({cause})"));
    }
    Err(DialError::Unreachable(failures.join(" or ")))
}

pub async fn connect(access: &Access) -> Result<Connection, DialError> {
    Ok(InterceptedService::new(channel(access).await?, credential(access)?))
}

fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// An I/O error does not give the TLS error inside it as its source.
fn is_wrong_certificate(cause: &(dyn Error + 'static)) -> bool {
    let inner = cause.downcast_ref::<std::io::Error>().and_then(|it| it.get_ref()?.downcast_ref());
    matches!(inner, Some(rustls::Error::InvalidCertificate(_)))
}
