//! The dashboard: a web page, CSV downloads and metrics, served from the coordinator's process.
//!
//! It is a client like `status` and `results`, and holds only the reader's secret. So no request
//! can change a sweep, whatever a mistake here may let through.

mod address;
mod allowance;
mod download;
mod guard;
mod metrics;
mod overview;
mod previews;
mod routes;
mod token;
mod workers;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use address::Address;
use axum::Router;
use clap::Args;
use gamesweep_proto::access::Access;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use token::Token;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

use crate::failure::Failure;
use crate::machine::worker_name::host_name;
use crate::text::say;

/// Browsers must not use up the file descriptors that workers and the store need.
const CONNECTION_LIMIT: usize = 128;
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);
const REQUEST_BYTES: usize = 64 << 10;
const REST_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct DashboardArguments {
    /// Serve a read-only web page, and /metrics: PORT, HOST or HOST:PORT. It asks for a token,
    /// which is in the link that is printed
    #[arg(long, global = true, value_name = "ADDR")]
    #[arg(help_heading = "Dashboard")]
    dashboard: Option<Address>,
    /// The token is always asked for
    #[arg(long, global = true, hide = true)]
    require_token: bool,
}

/// A port that is ours, and on which nothing is served yet.
pub struct Port {
    listener: TcpListener,
    host: String,
}

/// Serves until it is dropped.
pub struct Dashboard(JoinHandle<()>);

impl DashboardArguments {
    pub async fn bind(self) -> Result<Option<Port>, Failure> {
        let Self { dashboard, require_token } = self;
        let Some(address) = dashboard else {
            let advice = "--require-token is for the dashboard; add --dashboard 8080";
            return if require_token { Err(Failure::bad_input(advice)) } else { Ok(None) };
        };
        match TcpListener::bind((address.host.as_str(), address.port)).await {
            Ok(listener) => Ok(Some(Port { listener, host: address.host })),
            Err(cause) => Err(Failure::failed(format!(
                "cannot serve the dashboard on {address}: {cause}; choose another with \
                 --dashboard HOST:PORT"
            ))),
        }
    }
}

impl Port {
    /// The coordinator must hold `store` by now.
    pub async fn serve(self, reader: Access, store: &Path) -> Result<Dashboard, Failure> {
        let Self { listener, host } = self;
        let bound = listener.local_addr().map_err(Failure::failed)?;
        let token = Token::load(store)?;
        let host = if bound.ip().is_unspecified() { host_name() } else { host };
        let link = token.link(&Address { host, port: bound.port() });
        let router = routes::router(Arc::new(routes::Site::new(reader).await?), token);
        say!("The dashboard is at {link}");
        Ok(Dashboard(tokio::spawn(accept(listener, router))))
    }
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// `axum::serve` would put no limit on the number of connections, or on a silent one.
async fn accept(listener: TcpListener, router: Router) {
    let mut connections = JoinSet::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_PATIENCE).max_buf_size(REQUEST_BYTES);
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < CONNECTION_LIMIT => {
                let Ok((stream, _)) = accepted else {
                    tokio::time::sleep(REST_AFTER_FAILED_ACCEPT).await;
                    continue;
                };
                let _ = stream.set_nodelay(true);
                let service = TowerToHyperService::new(router.clone());
                connections.spawn(http.serve_connection(TokioIo::new(stream), service));
            }
        }
    }
}

/// For work that must stay off the threads that carry heartbeats.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, tonic::Status> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.map_err(|error| tonic::Status::internal(error.to_string()))
}
