//! Units that fail, and workers that are broken, stuck or small.

use gamesweep_proto::v1::SweepState;

use crate::cluster::Cluster;
use crate::toy::{self, BROKEN, HONEST, STUCK, Toy};

#[tokio::test]
async fn a_failing_shard_is_narrowed_to_its_unit_and_the_rest_goes_on() {
    let mut cluster = Cluster::with_toys().await;
    let _workers = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    let id =
        cluster.submit_toy(&Toy { units: 1000, panics_at: Some(617), ..Toy::default() }, 0.0).await;
    let sweep = cluster.until_state(&id, SweepState::Failed).await;
    let [problem] = &sweep.problems[..] else { panic!("{sweep:?}") };
    assert!(
        problem.contains("unit 617 failed") && problem.contains("the toy's bad unit"),
        "{problem}"
    );
    cluster.until(|status| status.sweeps[0].open_stages[0].finished_units == 999).await;
    assert!(cluster.quarantined().await.is_empty());
}

#[tokio::test]
async fn a_stage_that_fails_everywhere_is_given_up_early() {
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<BROKEN>("broken").await;
    let toy = Toy { units: 100_000, ..Toy::default() };
    let id = cluster.submit_toy(&toy, 0.0).await;
    assert_eq!(cluster.until_state(&id, SweepState::Failed).await.problems.len(), 16);
    let _sound = cluster.worker::<HONEST>("sound").await;
    assert!(cluster.is_right(&id, &toy).await);
}

#[tokio::test]
async fn a_worker_that_keeps_failing_is_quarantined() {
    let mut cluster = Cluster::with_toys().await;
    let _workers = [cluster.worker::<HONEST>("a").await, cluster.worker::<BROKEN>("broken").await];
    let toy = Toy { units: 100, microseconds: 5000, ..Toy::default() };
    let id = cluster.submit_toy(&toy, 0.0).await;
    assert!(cluster.is_right(&id, &toy).await);
    assert_eq!(cluster.quarantined().await, ["broken@broken"]);
}

#[tokio::test]
async fn a_stuck_shard_is_duplicated_and_the_loser_cancelled() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 50, ..Toy::default() });
    let _stuck = cluster.worker::<STUCK>("stuck").await;
    let id = cluster.submit_toy(&toy, 0.0).await;
    cluster.until(|status| status.workers[0].running_shards == 1).await;
    let _sound = cluster.worker::<HONEST>("sound").await;
    assert!(cluster.is_right(&id, &toy).await);
    cluster.until(|status| status.workers.iter().all(|worker| worker.state == "idle")).await;
}

#[tokio::test]
async fn what_is_too_large_for_one_worker_goes_to_a_larger() {
    let mut cluster = Cluster::with_toys().await;
    let _small = cluster.worker_with("small", toy::catalog::<HONEST>(), 1 << 20).await;
    let toy = Toy { units: 500, memory: 2 << 20, ..Toy::default() };
    let id = cluster.submit_toy(&toy, 0.0).await;
    let stopped = cluster.until_state(&id, SweepState::Limit).await;
    assert!(stopped.problems[0].contains("needs at least 2.0 MiB"), "{stopped:?}");
    let _large = cluster.worker::<HONEST>("large").await;
    assert!(cluster.is_right(&id, &toy).await);
    assert!(cluster.quarantined().await.is_empty());
}

#[tokio::test]
async fn a_small_sweep_is_not_stuck_behind_a_large_one() {
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<HONEST>("a").await;
    let large = Toy { units: 1 << 30, microseconds: 1000, ..Toy::default() };
    let small = Toy { units: 200, ..Toy::default() };
    let (large, id) =
        (cluster.submit_toy(&large, 0.0).await, cluster.submit_toy(&small, 0.0).await);
    assert!(cluster.is_right(&id, &small).await);
    let large = cluster.until_state(&large, SweepState::Running).await;
    assert!(large.open_stages[0].finished_units > 0);
}

#[tokio::test]
async fn a_blob_larger_than_any_message_is_streamed() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 5 << 20, ..Toy::default() });
    let _worker = cluster.worker::<HONEST>("a").await;
    let id = cluster.submit_toy(&toy, 0.0).await;
    assert!(cluster.is_right(&id, &toy).await);
}

#[tokio::test]
async fn a_damaged_partial_of_an_open_stage_is_found_before_it_is_counted() {
    let mut cluster = Cluster::with_toys().await;
    let worker = cluster.worker::<HONEST>("a").await;
    // The bad unit keeps the stage open, with large partials in files of their own.
    let toy = Toy { units: 1 << 20, panics_at: Some(0), ..Toy::default() };
    let id = cluster.submit_toy(&toy, 0.0).await;
    cluster.until(|status| status.sweeps[0].open_stages[0].finished_units == toy.units - 1).await;
    worker.leave().await;
    let first =
        |path: std::path::PathBuf| std::fs::read_dir(path).unwrap().next().unwrap().unwrap().path();
    let partial = first(first(cluster.store.path().join("partials")));
    let mut bytes = std::fs::read(&partial).unwrap();
    bytes[7] ^= 1;
    std::fs::write(partial, bytes).unwrap();

    let _worker = cluster.worker::<{ toy::UNDAUNTED }>("b").await;
    assert!(cluster.is_right(&id, &toy).await);
    let problems = cluster.client.verify(gamesweep_proto::v1::VerifyRequest::default()).await;
    assert!(
        problems.unwrap().into_inner().problems[0].contains("records of the list were damaged")
    );
}

#[tokio::test]
async fn a_check_does_not_wait_for_ever_on_a_stuck_worker() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 1, ..Toy::default() });
    let _workers = [cluster.worker::<STUCK>("stuck").await, cluster.worker::<HONEST>("a").await];
    let id = cluster.submit_toy(&toy, 1.0).await;
    assert!(cluster.is_right(&id, &toy).await);
}

#[tokio::test]
async fn an_input_that_cannot_be_read_is_reported() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 1, ..Toy::default() });
    let worker = cluster.worker::<HONEST>("a").await;
    let id = cluster.submit_toy(&toy, 0.0).await;
    assert!(cluster.is_right(&id, &toy).await);
    worker.leave().await;
    let mut cluster = crate::checks::without_sums(cluster).await;
    let mut stages = std::fs::read_dir(cluster.store.path().join("stages")).unwrap();
    let list = stages.next().unwrap().unwrap().path();
    std::fs::remove_file(&list).unwrap();
    std::fs::create_dir(&list).unwrap();
    let _worker = cluster.worker::<HONEST>("b").await;
    let failed = cluster.until_state(&id, SweepState::Failed).await;
    assert!(failed.problems[0].contains("cannot fetch an input"), "{failed:?}");
}
