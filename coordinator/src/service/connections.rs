//! Accepting connections, so that they can neither use up the file descriptors nor hold them for ever.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::Stream;
use gamesweep_proto::dial::{PING_INTERVAL, PING_TIMEOUT};
use rustix::process::{Resource, getrlimit};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep, sleep};
use tonic::transport::server::Connected;
use tracing::warn;

/// For the store, the files that workers fetch, and the dashboard.
const KEPT_DESCRIPTORS: u64 = 256;
/// Pings begin only after both handshakes. A peer that has finished those is never silent so long.
const SILENCE_LIMIT: Duration = PING_INTERVAL.saturating_add(PING_TIMEOUT).saturating_mul(2);
const REST_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// How many connections may be open at once, and how many files for them.
pub fn limits() -> (usize, usize) {
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX).min(1 << 24);
    let kept = KEPT_DESCRIPTORS.min(descriptors * 2 / 3);
    ((descriptors - kept) as usize, (kept as usize / 4).max(1))
}

pub struct Connection {
    stream: TcpStream,
    silence: Pin<Box<Sleep>>,
    _place: OwnedSemaphorePermit,
}

/// A connection past the limit is closed at once. A worker dials again.
pub fn accept(listener: TcpListener) -> impl Stream<Item = io::Result<Connection>> {
    let limit = limits().0;
    let start = (listener, Arc::new(Semaphore::new(limit)), Instant::now());
    futures_util::stream::unfold(start, move |(listener, places, mut next_warning)| async move {
        loop {
            let cause = match (listener.accept().await, Arc::clone(&places).try_acquire_owned()) {
                (Ok((stream, _)), Ok(_place)) => {
                    let _ = stream.set_nodelay(true);
                    let connection =
                        Connection { stream, silence: Box::pin(sleep(SILENCE_LIMIT)), _place };
                    return Some((Ok(connection), (listener, places, next_warning)));
                }
                (Ok(_), Err(_)) => {
                    format!("{limit} are open, all that the limit on open files allows (ulimit -n)")
                }
                (Err(error), _) => {
                    sleep(REST_AFTER_FAILED_ACCEPT).await;
                    error.to_string()
                }
            };
            if Instant::now() >= next_warning {
                warn!("refusing connections: {cause}");
                next_warning = Instant::now() + WARNING_INTERVAL;
            }
        }
    })
}

impl Connected for Connection {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.stream).poll_read(context, buffer);
        if read.is_ready() {
            self.silence.as_mut().reset(Instant::now() + SILENCE_LIMIT);
            return read;
        }
        self.silence.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
