//! `serve`.

use gamesweep_coordinator::store::IfMissing;
use gamesweep_coordinator::{Coordinator, Purpose, Settings};
use gamesweep_proto::access::Role;
use gamesweep_shared::census::catalog;

use crate::arguments::Serve;
use crate::dashboard::{Dashboard, DashboardArguments};
use crate::failure::Failure;
use crate::signals::Signal;
use crate::{say, session};

pub async fn serve(arguments: Serve, signal: impl Future<Output = Signal>) -> Result<(), Failure> {
    let mut settings = session::settings(&arguments.store.store, Purpose::Serve, IfMissing::Create);
    arguments.network.apply(&mut settings);
    settings.listen.get_or_insert_default();
    let (mut coordinator, _dashboard) = start(settings, arguments.dashboard).await?;
    let signal = tokio::select! {
        fault = coordinator.fault() => return Err(fault.into()),
        signal = signal => signal,
    };
    coordinator.stop().await?;
    signal.as_end_of_service()
}

/// Starts a coordinator and any dashboard, and tells the user how workers can join it, if they can.
pub async fn start(
    settings: Settings,
    dashboard: DashboardArguments,
) -> Result<(Coordinator, Option<Dashboard>), Failure> {
    // First, so that a port which is taken makes no store.
    let (port, store) = (dashboard.bind().await?, settings.store.clone());
    let file = settings.listen.as_ref().map(|_| settings.store.join(Role::Worker.file_name()));
    let coordinator = Coordinator::start(settings, catalog()).await?;
    let dashboard = match port {
        Some(port) => Some(port.serve(coordinator.access(Role::Reader), &store).await?),
        None => None,
    };
    if let Some(file) = file {
        let addresses = coordinator.addresses().join(" and ");
        say!(
            "Listening on {addresses}. To add a worker: gamesweep work --access {}",
            file.display()
        );
    }
    Ok((coordinator, dashboard))
}
