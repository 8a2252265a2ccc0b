//! The engine under load: 1,000 light workers, shards of one unit, real gRPC and a real store.
//!
//! `cargo bench --bench throughput [-- SHARDS]`. The coordinator is a process of its own, so that
//! its memory can be read and so that it can be killed.

#[path = "../tests/engine/toy.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod toy;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use gamesweep_coordinator::scheduler::Policy;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Coordinator, Purpose, Settings};
use gamesweep_proto::access::Access;
use gamesweep_proto::dial;
use gamesweep_proto::v1::sweeps_client::SweepsClient;
use gamesweep_proto::v1::{StatusRequest, SubmitRequest};
use tokio::runtime::{Builder, Runtime};
use toy::{HONEST, Toy};

const WORKERS: u64 = 1000;

async fn coordinate(store: &Path) {
    let settings = Settings {
        store: store.into(),
        if_missing: IfMissing::Create,
        purpose: Purpose::Serve,
        listen: Some(Default::default()),
        advertise: None,
        policy: Policy { shard_time: Duration::ZERO, ..Policy::default() },
    };
    let mut coordinator = Coordinator::start(settings, toy::catalog::<HONEST>()).await.unwrap();
    // It ends with the benchmark, however that ends.
    std::thread::spawn(|| {
        let _ = std::io::stdin().read_line(&mut String::new());
        std::process::exit(0);
    });
    panic!("{}", coordinator.fault().await);
}

fn start_coordinator(store: &Path) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("coordinate").arg(store).stdin(Stdio::piped()).spawn().unwrap()
}

/// The resident memory now and at its peak, in MiB.
fn memory(process: &Child) -> [u64; 2] {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    ["VmRSS:", "VmHWM:"].map(|name| {
        let line = status.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    })
}

/// The CPU time of a process so far, in microseconds. Linux counts it in hundredths of a second.
fn cpu_time(process: u32) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap() * 10_000).sum()
}

/// Waits until more than `shards` are stored, and gives their number.
async fn stored_past(access: &Access, shards: u64, poll: Duration) -> u64 {
    loop {
        if let Ok(connection) = dial::connect(access).await {
            let mut client = SweepsClient::new(connection);
            while let Ok(status) = client.status(StatusRequest::default()).await {
                let stored = status.get_ref().sweeps[0].open_stages[0].finished_units;
                if stored > shards {
                    return stored;
                }
                tokio::time::sleep(poll).await;
            }
        }
        tokio::time::sleep(poll).await;
    }
}

async fn measure(shards: u64) {
    let store = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut coordinator = start_coordinator(store.path());
    let access = loop {
        match Access::read(&store.path().join("access.json")) {
            Ok(access) => break access,
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    };
    for number in 0..WORKERS {
        let (access, name, machine) = (access.clone(), number.to_string(), "bench".into());
        let settings = gamesweep_worker::Settings {
            name,
            machine,
            threads: 1,
            memory: 1 << 20,
            idle_exit: None,
            on_join: || (),
        };
        let (catalog, never) = (toy::catalog::<HONEST>(), std::future::pending());
        tokio::spawn(
            async move { gamesweep_worker::work(&access, catalog, settings, never).await },
        );
    }
    let parameters = serde_json::to_string(&Toy { units: 1 << 40, ..Toy::default() }).unwrap();
    let request = SubmitRequest { census: "toy".into(), parameters, ..Default::default() };
    SweepsClient::new(dial::connect(&access).await.unwrap()).submit(request).await.unwrap();

    println!("   shards   a second  µs in coordinator  µs in workers     MiB  peak MiB");
    let cpu_times = || [coordinator.id(), std::process::id()].map(cpu_time);
    let (mut last, mut since, mut spent) = (0, Instant::now(), cpu_times());
    for tenth in 1..=10 {
        let stored = stored_past(&access, shards * tenth / 10, Duration::from_millis(100)).await;
        let rate = (stored - last) as f64 / since.elapsed().as_secs_f64();
        let [now, peak] = memory(&coordinator);
        let [own, workers] =
            [0, 1].map(|at| (cpu_times()[at] - spent[at]) / (stored - last).max(1));
        println!("{stored:>9} {rate:>10.0} {own:>18} {workers:>14} {now:>7} {peak:>9}");
        (last, since, spent) = (stored, Instant::now(), cpu_times());
    }

    coordinator.kill().unwrap();
    coordinator.wait().unwrap();
    let restarted = Instant::now();
    let mut coordinator = start_coordinator(store.path());
    let poll = Duration::from_millis(10);
    let found = stored_past(&access, 0, poll).await;
    // More than the workers can have had waiting, so new shards have been granted and stored.
    stored_past(&access, found + 10 * WORKERS, poll).await;
    let (seconds, [_, peak]) = (restarted.elapsed().as_secs_f64(), memory(&coordinator));
    println!("back at work {seconds:.2} s after SIGKILL and a restart, in {peak} MiB");
    coordinator.kill().unwrap();
    coordinator.wait().unwrap();
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    // The workers share the machine with the coordinator, so their messages get one thread.
    let light = || Builder::new_current_thread().enable_all().build().unwrap();
    match &arguments[..] {
        [role, store] if role == "coordinate" => {
            Runtime::new().unwrap().block_on(coordinate(Path::new(store)));
        }
        [shards] => light().block_on(measure(shards.parse().expect("the number of shards"))),
        _ => light().block_on(measure(1_000_000)),
    }
}
