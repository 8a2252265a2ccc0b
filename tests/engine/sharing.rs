//! Threads that a long shard holds.

use gamesweep_proto::v1::{StatusReply, SteerRequest, Steering};

use crate::cluster::Cluster;
use crate::toy::{BEGUN_GATES, HONEST, OPEN_GATES, Toy};

/// A sweep whose one shard is running, and ends only when its gate is opened.
async fn long_sweep(cluster: &mut Cluster, gate: u64) -> (String, Toy) {
    let toy = Toy { units: 1, gate: Some(gate), ..Toy::default() };
    let id = cluster.submit_toy(&toy, 0.0).await;
    cluster.until(|_| BEGUN_GATES.lock().unwrap().contains(&gate)).await;
    (id, toy)
}

async fn assert_it_ends_from_its_one_start(cluster: &mut Cluster, (id, toy): (String, Toy)) {
    OPEN_GATES.lock().unwrap().extend(toy.gate);
    assert!(cluster.is_right(&id, &toy).await);
    let begun = BEGUN_GATES.lock().unwrap().clone();
    assert_eq!(begun.into_iter().filter(|&gate| Some(gate) == toy.gate).count(), 1);
}

#[tokio::test]
async fn a_small_sweep_and_its_checks_pass_long_ones_which_lose_nothing() {
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<HONEST>("one").await;
    let long = [long_sweep(&mut cluster, 1).await, long_sweep(&mut cluster, 2).await];
    let small = Toy { units: 100, ..Toy::default() };
    let id = cluster.submit_toy(&small, 0.5).await;
    assert!(cluster.is_right(&id, &small).await);
    for sweep in long {
        assert_it_ends_from_its_one_start(&mut cluster, sweep).await;
    }
}

#[tokio::test]
async fn a_pause_frees_the_thread_and_keeps_the_work() {
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<HONEST>("one").await;
    let long = long_sweep(&mut cluster, 3).await;
    for (steering, state) in [(Steering::Pause, "idle"), (Steering::Resume, "working")] {
        let request = SteerRequest { sweep: long.0.clone(), steering: steering.into() };
        cluster.client.steer(request).await.unwrap();
        cluster.until(|status: &StatusReply| status.workers[0].state == state).await;
    }
    assert_it_ends_from_its_one_start(&mut cluster, long).await;
}

#[tokio::test]
async fn a_paused_shard_gives_up_memory_that_another_needs() {
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<HONEST>("one").await;
    let long = Toy { units: 1, gate: Some(4), memory: 3 << 28, ..Toy::default() };
    let sweep = cluster.submit_toy(&long, 0.0).await;
    cluster.until(|_| BEGUN_GATES.lock().unwrap().contains(&4)).await;
    cluster.client.steer(SteerRequest { sweep, steering: Steering::Pause.into() }).await.unwrap();
    let other = Toy { gate: None, ..long };
    let id = cluster.submit_toy(&other, 0.0).await;
    assert!(cluster.is_right(&id, &other).await);
}
