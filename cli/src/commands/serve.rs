//! `serve`.

use std::time::Duration;

use gamesweep_census::catalog;
use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Coordinator, Purpose, Settings};
use gamesweep_proto::access::Role;
use gamesweep_proto::v1::SweepState;

use crate::arguments::{CoordinatorArguments, Serve};
use crate::client::on_end::as_failed;
use crate::dashboard::DashboardArguments;
use crate::failure::Failure;
use crate::process::signals::Signal;
use crate::text::say;

const REDIAL: Duration = Duration::from_secs(1);

pub async fn serve(arguments: Serve, signal: impl Future<Output = Signal>) -> Result<(), Failure> {
    let CoordinatorArguments { network, dashboard, on_end } = arguments.coordinator;
    let mut settings = arguments.store.settings(Purpose::Serve, IfMissing::Create);
    network.apply(&mut settings);
    settings.listen.get_or_insert_default();
    let since = gamesweep_proto::milliseconds_now();
    let mut coordinator = start(settings, dashboard).await?;
    let (store, mut sweeps) = (&arguments.store.store, Vec::new());
    let reader = coordinator.access(Role::Reader);
    let follow = async {
        loop {
            let _ = on_end.follow(reader.clone(), store, since, &mut sweeps).await;
            tokio::time::sleep(REDIAL).await;
        }
    };
    let ended = tokio::select! {
        fault = coordinator.fault() => Err(Failure::from(fault)),
        signal = signal => Ok(signal),
        never = follow => never,
    };
    if let Err(fault) = &ended {
        for sweep in sweeps.into_iter().filter(|sweep| sweep.state() == SweepState::Running) {
            on_end.run(&as_failed(sweep, &fault.message), store).await;
        }
    }
    let signal = ended?;
    coordinator.stop().await?;
    signal.as_end_of_service()
}

/// Starts a coordinator and any dashboard, and tells the user how workers can join it, if they can.
pub async fn start(
    settings: Settings,
    dashboard: DashboardArguments,
) -> Result<Coordinator, Failure> {
    // First, so that a port which is taken makes no store.
    let (dashboard, store) = (dashboard.bind().await?, settings.store.clone());
    let file = settings.listen.as_ref().map(|_| settings.store.join(Role::Worker.file_name()));
    let coordinator = Coordinator::start(settings, catalog()).await?;
    if let Some(dashboard) = dashboard {
        dashboard.serve(coordinator.access(Role::Reader), &store).await?;
    }
    if let Some(file) = file {
        let addresses = coordinator.addresses().join(" and ");
        say!(
            "Listening on {addresses}. To add a worker: gamesweep work --access {}",
            file.display()
        );
    }
    Ok(coordinator)
}
