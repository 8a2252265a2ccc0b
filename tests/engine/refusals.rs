//! Calls that must be refused, while the sweep goes on.

use gamesweep_proto::access::{Role, Secret};
use gamesweep_proto::dial::{self, Connection};
use gamesweep_proto::internal::delivery::Part;
use gamesweep_proto::internal::order::Order;
use gamesweep_proto::internal::work_client::WorkClient;
use gamesweep_proto::internal::{self as wire, Hello, Ticket, report};
use gamesweep_proto::v1::sweeps_client::SweepsClient;
use gamesweep_proto::v1::{StatusRequest, SubmitRequest};
use gamesweep_proto::{PARTIAL_LIMIT, PROTOCOL};
use tokio_stream::StreamExt;
use tonic::{Code, Streaming};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;

use crate::cluster::{Cluster, PATIENCE};
use crate::toy::{self, HONEST, Toy};

const TOY: Toy =
    Toy { units: 40, microseconds: 0, panics_at: None, memory: 0, hinted: false, gate: None };

/// A worker that does only what a test tells it to.
struct Puppet {
    client: WorkClient<Connection>,
    orders: Streaming<wire::Order>,
}

impl Puppet {
    async fn join(cluster: &Cluster, change: impl FnOnce(&mut Hello)) -> Self {
        let mut hello = Hello {
            protocol: PROTOCOL,
            solvers: toy::catalog::<HONEST>().solver_versions(),
            machine: "lab".into(),
            name: "puppet".into(),
            threads: 1,
            memory: 1 << 30,
            ..Hello::default()
        };
        change(&mut hello);
        let connection = dial::connect(&cluster.coordinator.access(Role::Worker)).await.unwrap();
        let mut client = WorkClient::new(connection);
        let hello = wire::Report { report: Some(report::Report::Hello(hello)) };
        let reports = tokio_stream::once(hello).chain(tokio_stream::pending());
        Self { orders: client.join(reports).await.unwrap().into_inner(), client }
    }

    async fn order(&mut self) -> Order {
        let message = tokio::time::timeout(PATIENCE, self.orders.message()).await.unwrap();
        message.unwrap().unwrap().order.unwrap()
    }

    async fn ticket(&mut self) -> Ticket {
        loop {
            if let Order::Grant(grant) = self.order().await {
                return grant.ticket.unwrap();
            }
        }
    }

    async fn deliver(&mut self, parts: Vec<Part>) -> Result<bool, Code> {
        let parts = parts.into_iter().map(|part| wire::Delivery { part: Some(part) });
        let receipt = self.client.deliver(tokio_stream::iter(parts)).await;
        receipt.map(|receipt| receipt.into_inner().taken).map_err(|status| status.code())
    }
}

fn parts(ticket: &Ticket, partial: Vec<u8>) -> Vec<Part> {
    let head =
        wire::Head { ticket: Some(ticket.clone()), length: partial.len() as u64, microseconds: 1 };
    let tail = wire::Tail { digest: blake3::hash(&partial).as_bytes().to_vec() };
    vec![Part::Head(head), Part::Chunk(partial), Part::Tail(tail)]
}

fn right(ticket: &Ticket) -> Vec<Part> {
    parts(ticket, (ticket.start..ticket.end).map(toy::residue).collect())
}

#[tokio::test]
async fn bad_deliveries_are_refused() {
    let mut cluster = Cluster::with_toys().await;
    let id = cluster.submit_toy(&TOY, 0.0).await;
    let mut puppet = Puppet::join(&cluster, |_| {}).await;
    let ticket = puppet.ticket().await;
    let altered = |change: fn(&mut Ticket)| {
        let mut altered = ticket.clone();
        change(&mut altered);
        right(&altered)
    };
    let spoiled = |change: fn(&mut Vec<Part>)| {
        let mut spoiled = right(&ticket);
        change(&mut spoiled);
        spoiled
    };
    let too_long =
        wire::Head { ticket: Some(ticket.clone()), length: PARTIAL_LIMIT + 1, microseconds: 1 };
    for (what, delivery, code) in [
        ("a longer range", altered(|it| it.end += 1), Code::InvalidArgument),
        ("another range", altered(|it| (it.start, it.end) = (7, 8)), Code::InvalidArgument),
        (
            "another version",
            altered(|it| it.key = it.key.replace("/v1/", "/v2/")),
            Code::InvalidArgument,
        ),
        ("another author", altered(|it| it.author = "other@lab".into()), Code::InvalidArgument),
        ("no tail", spoiled(|it| _ = it.pop()), Code::Aborted),
        ("no head", spoiled(|it| _ = it.remove(0)), Code::InvalidArgument),
        ("another digest", spoiled(|it| it[1] = Part::Chunk(vec![99])), Code::InvalidArgument),
        ("an oversized message", parts(&ticket, vec![0; 5 << 20]), Code::OutOfRange),
        ("an oversized result", vec![Part::Head(too_long)], Code::InvalidArgument),
        ("a partial that does not decode", parts(&ticket, vec![0; 3]), Code::InvalidArgument),
    ] {
        assert_eq!(puppet.deliver(delivery).await, Err(code), "{what}");
    }
    assert_eq!(cluster.until(|_| true).await.sweeps[0].open_stages[0].finished_units, 0);
    drop(puppet);
    let _worker = cluster.worker::<HONEST>("a").await;
    assert!(cluster.is_right(&id, &TOY).await);
}

#[tokio::test]
async fn a_result_is_taken_once_even_by_a_coordinator_that_never_granted_it() {
    let mut cluster = Cluster::with_toys().await;
    let id = cluster.submit_toy(&TOY, 0.0).await;
    let ticket = Puppet::join(&cluster, |_| {}).await.ticket().await;
    let mut cluster = cluster.restart().await;
    let mut puppet = Puppet::join(&cluster, |_| {}).await;
    assert_eq!(puppet.deliver(right(&ticket)).await, Ok(true));
    assert_eq!(puppet.deliver(right(&ticket)).await, Ok(false));
    drop(puppet);
    let _worker = cluster.worker::<HONEST>("a").await;
    assert!(cluster.is_right(&id, &TOY).await);
}

#[tokio::test]
async fn a_worker_that_does_not_fit_is_told_why() {
    let cluster = Cluster::with_toys().await;
    let reason =
        async |change: fn(&mut Hello)| match Puppet::join(&cluster, change).await.order().await {
            Order::Dismiss(dismiss) => dismiss.reason,
            order => panic!("{order:?}"),
        };
    assert!(reason(|it| it.protocol = 77).await.contains("protocol 77"));
    assert!(reason(|it| it.solvers[0] = "toy-list/v2".into()).await.contains("toy-list/v1"));
    assert!(reason(|it| it.self_test_failure = "2 + 2 is 5".into()).await.contains("2 + 2 is 5"));
    assert!(reason(|it| it.name = "two\nlines".into()).await.contains("control character"));
    assert!(reason(|it| it.threads = u32::MAX).await.contains("threads"));
}

#[tokio::test]
async fn every_call_needs_a_secret_that_allows_it() {
    let mut cluster = Cluster::with_toys().await;
    let id = cluster.submit_toy(&TOY, 0.0).await;
    let mut access = cluster.coordinator.access(Role::Worker);
    let bare = dial::channel(&access).await.unwrap();
    let status = SweepsClient::new(bare.clone()).status(StatusRequest::default()).await;
    assert_eq!(status.unwrap_err().code(), Code::Unauthenticated);
    let health = HealthClient::new(bare).check(HealthCheckRequest::default()).await;
    assert_eq!(health.unwrap_err().code(), Code::Unauthenticated);

    let mut as_worker = SweepsClient::new(dial::connect(&access).await.unwrap());
    let submitted = as_worker.submit(SubmitRequest::default()).await;
    assert_eq!(submitted.unwrap_err().code(), Code::PermissionDenied);
    let oversized = SubmitRequest { parameters: " ".repeat(5 << 20), ..Default::default() };
    assert_eq!(cluster.client.submit(oversized).await.unwrap_err().code(), Code::OutOfRange);

    access.secret = Secret("0".repeat(64));
    let mut stranger = WorkClient::new(dial::connect(&access).await.unwrap());
    let fetched = stranger.fetch(wire::Input::default()).await;
    assert_eq!(fetched.unwrap_err().code(), Code::Unauthenticated);

    let _worker = cluster.worker::<HONEST>("a").await;
    assert!(cluster.is_right(&id, &TOY).await);
}

#[tokio::test]
async fn health_and_reflection_are_served() {
    let cluster = Cluster::with_toys().await;
    let connection = dial::connect(&cluster.coordinator.access(Role::Reader)).await.unwrap();
    for service in ["", "gamesweep.v1.Sweeps"] {
        let request = HealthCheckRequest { service: service.into() };
        let reply = HealthClient::new(connection.clone()).check(request).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);
    }
    let message_request = Some(MessageRequest::ListServices(String::new()));
    let request =
        tokio_stream::once(ServerReflectionRequest { host: String::new(), message_request });
    let replies = ServerReflectionClient::new(connection).server_reflection_info(request).await;
    let reply = replies.unwrap().into_inner().message().await.unwrap();
    assert!(format!("{reply:?}").contains("gamesweep.v1.Sweeps"));
}
