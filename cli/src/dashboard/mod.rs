//! The dashboard: a web page, CSV downloads and metrics, served from the coordinator's process.
//!
//! It is a client like `status` and `results`, and holds only the reader's secret. So no request
//! can change a sweep, whatever a mistake here may let through.

mod download;
mod guard;
mod metrics;
mod overview;
mod previews;
mod reader;
mod routes;
mod throttle;
mod token;
mod workers;

use std::path::Path;
use std::time::Duration;

use axum::Router;
use clap::Args;
use gamesweep_proto::access::Access;
use gamesweep_proto::address::Address;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use token::Token;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::failure::Failure;
use crate::machine::worker_name::host_name;
use crate::text::say;

const USUAL_PORT: u16 = 8080;
/// Browsers must not use up the file descriptors that workers and the store need.
const CONNECTION_LIMIT: usize = 128;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_BYTES: usize = 64 << 10;
const REST_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct DashboardArguments {
    /// Serve a read-only web page, and /metrics: PORT, HOST or HOST:PORT. It asks for a token,
    /// which is in the link that is printed
    #[arg(long, global = true, value_name = "ADDR", value_parser = parse_address)]
    #[arg(help_heading = "Dashboard")]
    dashboard: Option<Address>,
    /// The token is always asked for
    #[arg(long, global = true, hide = true)]
    require_token: bool,
}

fn parse_address(text: &str) -> Result<Address, String> {
    let advice = "write PORT or HOST:PORT, such as 8080 or 0.0.0.0:8080";
    text.parse().map_err(|cause| format!("{cause}; {advice}"))
}

/// A dashboard that has its port, and serves nothing yet.
pub struct Dashboard {
    listener: TcpListener,
    address: Address,
}

impl DashboardArguments {
    pub async fn bind(self) -> Result<Option<Dashboard>, Failure> {
        let Some(address) = self.dashboard else {
            let advice = "--require-token is for the dashboard; add --dashboard 8080";
            return if self.require_token { Err(Failure::bad_input(advice)) } else { Ok(None) };
        };
        let wanted = address.at(address.port.unwrap_or(USUAL_PORT));
        match TcpListener::bind(&wanted).await {
            Ok(listener) => Ok(Some(Dashboard { listener, address })),
            Err(cause) => Err(Failure::failed(format!(
                "cannot serve the dashboard on {wanted}: {cause}; choose another with \
                 --dashboard HOST:PORT"
            ))),
        }
    }
}

impl Dashboard {
    /// Serves until the process ends. The coordinator must hold `store` by now.
    pub async fn serve(mut self, reader: Access, store: &Path) -> Result<(), Failure> {
        let bound = self.listener.local_addr().map_err(Failure::failed)?;
        if bound.ip().is_unspecified() {
            self.address.host = host_name();
        }
        let token = Token::load(store)?;
        let link = token.link(&self.address.at(bound.port()));
        tokio::spawn(accept(self.listener, routes::router(reader, token).await?));
        say!("The dashboard is at {link}");
        Ok(())
    }
}

/// `axum::serve` would put no limit on the number of connections, or on a silent one.
async fn accept(listener: TcpListener, router: Router) {
    let mut connections = JoinSet::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIMEOUT).max_buf_size(REQUEST_BYTES);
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
