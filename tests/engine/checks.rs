//! Workers that miscalculate.

use std::ops::Range;

use gamesweep_census::{
    Concatenated, Context, Kind, Malformed, ShardError, StageKey, StageKind, catalog,
};
use gamesweep_proto::v1::{ExportRequest, SteerRequest, Steering, SweepState, VerifyRequest};
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::toy::{self, HONEST, LIAR, STUCK, Toy};

/// The staircase's own solvers, but for one outcome in each layer, which it gets wrong.
struct Slip;

impl StageKind for Slip {
    const NAME: &'static str = "staircase-outcomes";
    const VERSION: u32 = 1;
    type Parameters = Value;
}

impl Concatenated for Slip {
    fn compute(
        parameters: &Value,
        units: Range<u64>,
        context: &Context,
    ) -> Result<Vec<u8>, ShardError> {
        let key = StageKey::of::<Self>(parameters);
        let mut outcomes = catalog().kind(&key)?.compute(&key, units, context)?;
        outcomes[0] ^= 1;
        Ok(outcomes)
    }

    fn validate(_: &Value, _: Range<u64>, _: &[u8]) -> Result<(), Malformed> {
        Ok(())
    }
}

#[tokio::test]
async fn a_plausible_liar_is_caught_and_the_staircase_is_right() {
    let slip = Kind::concatenated::<Slip>();
    let begin = async |names: &[&str], check| {
        let (mut cluster, mut workers) = (Cluster::new(catalog()).await, Vec::new());
        for &name in names {
            let its = if name == "liar" { catalog().with_kind(slip) } else { catalog() };
            workers.push(cluster.worker_with(name, its, 1 << 30).await);
        }
        let id = cluster.submit("staircase", json!({"game": "dawson", "to": 13}), check).await;
        (cluster, id, workers)
    };
    let (mut cluster, id, _workers) = begin(&["honest"], 0.0).await;
    let right = cluster.rows(&id).await;
    let (mut cluster, id, _workers) = begin(&["liar"], 0.0).await;
    assert_ne!(cluster.rows(&id).await, right, "nothing but a check finds this lie");

    // Two workers must each compute every shard, so the liar cannot escape by chance.
    let (mut cluster, id, _workers) = begin(&["liar", "a"], 1.0).await;
    assert!(cluster.until_state(&id, SweepState::Failed).await.problems[0].contains("no majority"));
    let _third = cluster.worker_with("b", catalog(), 1 << 30).await;
    assert_eq!(cluster.rows(&id).await, right);
    assert_eq!(cluster.quarantined().await, ["liar@liar"]);
}

/// A finished sweep whose list is the work of a liar, who has left.
async fn deceived(toy: &Toy) -> (Cluster, String) {
    let mut cluster = Cluster::with_toys().await;
    let liar = cluster.worker::<LIAR>("liar").await;
    let id = cluster.submit_toy(toy, 0.0).await;
    assert!(!cluster.is_right(&id, toy).await);
    liar.leave().await;
    (cluster, id)
}

/// The same store, with the lists finished and the sums still to do.
pub async fn without_sums(cluster: Cluster) -> Cluster {
    for entry in std::fs::read_dir(cluster.store.path().join("stages")).unwrap() {
        let path = entry.unwrap().path();
        if String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains("toy-sum") {
            std::fs::remove_file(path).unwrap();
        }
    }
    cluster.restart().await
}

/// Has the liar meet two honest workers on a sweep that is checked.
async fn expose(cluster: &mut Cluster) {
    let liar = cluster.worker::<LIAR>("liar").await;
    cluster.submit_toy(&Toy { units: 300, microseconds: 1000, ..Toy::default() }, 1.0).await;
    assert!(liar.refusal().await.contains("quarantined"));
}

#[tokio::test]
async fn a_conviction_drops_earlier_work_and_lasts() {
    let toy = Toy { units: 100, ..Toy::default() };
    let (mut cluster, id) = deceived(&toy).await;
    let _honest = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    expose(&mut cluster).await;
    cluster.until(|status| status.workers.iter().any(|it| it.state == "quarantined")).await;
    assert!(cluster.is_right(&id, &toy).await);
    let sweep = cluster.until_state(&id, SweepState::Finished).await;
    assert!(sweep.contributors.iter().all(|contributor| contributor.worker != "liar@liar"));

    let cluster = cluster.restart().await;
    let again = cluster.start_worker("liar", toy::catalog::<HONEST>(), 1 << 30);
    assert!(again.refusal().await.contains("quarantined"));
}

#[tokio::test]
async fn honest_work_derived_from_a_lie_is_dropped_with_the_caches_that_hold_it() {
    let toy = Toy { units: 100, ..Toy::default() };
    let (cluster, id) = deceived(&toy).await;
    let mut cluster = without_sums(cluster).await;
    let _honest = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    assert!(!cluster.is_right(&id, &toy).await);

    let request = VerifyRequest { sweep: id.clone(), recompute: 1.0 };
    let problems = cluster.client.verify(request).await.unwrap().into_inner().problems;
    assert!(problems.iter().any(|it| it.contains("liar@liar is quarantined")), "{problems:?}");
    assert!(cluster.is_right(&id, &toy).await);
    assert_eq!(cluster.quarantined().await, ["liar@liar"]);
}

#[tokio::test]
async fn work_that_took_a_liars_hint_is_dropped() {
    let mut cluster = Cluster::with_toys().await;
    let long = Toy { units: 3000, hinted: true, ..Toy::default() };
    let short = Toy { units: 50, hinted: true, ..Toy::default() };
    let honest = cluster.worker::<HONEST>("a").await;
    let (long_id, short_id) =
        (cluster.submit_toy(&long, 0.0).await, cluster.submit_toy(&short, 0.0).await);
    assert!(cluster.is_right(&long_id, &long).await && cluster.is_right(&short_id, &short).await);
    honest.leave().await;
    let mut cluster = without_sums(cluster).await;
    // The paused sweep keeps the topic's hints alive.
    let pause = SteerRequest { sweep: short_id.clone(), steering: Steering::Pause.into() };
    cluster.client.steer(pause).await.unwrap();
    let liar = cluster.worker::<LIAR>("liar").await;
    cluster.until_state(&long_id, SweepState::Finished).await;
    liar.leave().await;
    let _honest = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    cluster.submit_toy(&short, 0.0).await;
    assert!(!cluster.is_right(&short_id, &short).await, "the hint misleads honest workers");

    expose(&mut cluster).await;
    cluster.until(|status| status.workers.iter().any(|it| it.state == "quarantined")).await;
    assert!(cluster.is_right(&short_id, &short).await && cluster.is_right(&long_id, &long).await);
}

#[tokio::test]
async fn with_no_majority_nobody_is_quarantined_and_a_third_worker_settles_it() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 20, ..Toy::default() });
    let _two = [cluster.worker::<HONEST>("a").await, cluster.worker::<LIAR>("liar").await];
    let id = cluster.submit_toy(&toy, 1.0).await;
    let stopped = cluster.until_state(&id, SweepState::Failed).await;
    assert!(stopped.problems[0].contains("no majority among a@a, liar@liar"), "{stopped:?}");
    assert!(cluster.quarantined().await.is_empty());

    let _third = cluster.worker::<HONEST>("b").await;
    assert!(cluster.is_right(&id, &toy).await);
    assert_eq!(cluster.until_state(&id, SweepState::Finished).await.checked, 1.0);
    assert_eq!(cluster.quarantined().await, ["liar@liar"]);
}

#[tokio::test]
async fn an_import_that_disagrees_is_reported_and_overwrites_nothing() {
    let toy = Toy { units: 30, ..Toy::default() };
    let (mut wrong, id) = deceived(&toy).await;
    let mut chunks = wrong.client.export(ExportRequest::default()).await.unwrap().into_inner();
    let mut export = Vec::new();
    while let Some(chunk) = chunks.message().await.unwrap() {
        export.push(chunk);
    }
    let mut cluster = Cluster::with_toys().await;
    let _worker = cluster.worker::<HONEST>("a").await;
    cluster.submit_toy(&toy, 0.0).await;
    assert!(cluster.is_right(&id, &toy).await);
    let reply = cluster.client.import(tokio_stream::iter(export)).await.unwrap().into_inner();
    assert_eq!(reply.added_stages, 0);
    assert!(reply.disagreements.iter().any(|it| it.contains("the list") && it.contains("differs")));
    assert!(cluster.is_right(&id, &toy).await);
}

#[tokio::test]
async fn whoever_confirmed_a_wrong_result_is_quarantined_too() {
    let (mut cluster, toy) = (Cluster::with_toys().await, Toy { units: 11, ..Toy::default() });
    let liars = [cluster.worker::<LIAR>("x").await, cluster.worker::<LIAR>("y").await];
    let id = cluster.submit_toy(&toy, 1.0).await;
    assert!(!cluster.is_right(&id, &toy).await);
    for liar in liars {
        liar.leave().await;
    }
    let _honest = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    cluster.client.verify(VerifyRequest { sweep: id.clone(), recompute: 1.0 }).await.unwrap();
    assert_eq!(cluster.quarantined().await, ["x@x", "y@y"]);
    assert!(cluster.is_right(&id, &toy).await);
}

#[tokio::test]
async fn every_worker_is_sampled_and_the_share_is_a_floor() {
    let (mut cluster, toy) =
        (Cluster::with_toys().await, Toy { units: 1500, microseconds: 2000, ..Toy::default() });
    let _workers = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    let id = cluster.submit_toy(&toy, 0.3).await;
    let sweep = cluster.until_state(&id, SweepState::Finished).await;
    assert!((0.3..0.7).contains(&sweep.checked) && sweep.contributors.len() == 2, "{sweep:?}");
    assert!(sweep.contributors.iter().all(|it| it.confirmed_shards > 0), "{sweep:?}");
}

#[tokio::test]
async fn a_check_that_costs_too_much_is_given_up() {
    let (mut cluster, toy) =
        (Cluster::with_toys().await, Toy { units: 20, microseconds: 20_000, ..Toy::default() });
    let honest = cluster.worker::<HONEST>("a").await;
    let id = cluster.submit_toy(&toy, 0.0).await;
    cluster.until_state(&id, SweepState::Finished).await;
    honest.leave().await;
    // It never finishes a shard of the list, which holds the most work.
    let _stuck = cluster.worker::<STUCK>("b").await;
    cluster.submit_toy(&toy, 0.99).await;
    let sweep = cluster.until_state(&id, SweepState::Finished).await;
    assert!(
        sweep.checked < 0.99 && sweep.contributors[0].least_checked_stage == "the list",
        "{sweep:?}"
    );
}

#[tokio::test]
async fn a_dispute_over_a_sample_outlasts_a_restart_and_any_cost() {
    let toy = Toy { units: 40, microseconds: 5000, ..Toy::default() };
    let (mut cluster, id) = deceived(&toy).await;
    let honest = cluster.worker::<HONEST>("a").await;
    cluster.submit_toy(&toy, 0.9).await;
    assert!(cluster.until_state(&id, SweepState::Failed).await.problems[0].contains("no majority"));
    honest.leave().await;

    let mut cluster = cluster.restart().await;
    assert!(cluster.until_state(&id, SweepState::Failed).await.problems[0].contains("no majority"));
    cluster.submit_toy(&toy, 0.0).await;
    let _third = cluster.worker::<HONEST>("b").await;
    assert!(cluster.is_right(&id, &toy).await);
    assert_eq!(cluster.quarantined().await, ["liar@liar"]);
}

#[tokio::test]
async fn the_author_of_a_wrong_hint_is_quarantined_and_not_its_reader() {
    let mut cluster = Cluster::with_toys().await;
    let (first, second) = (
        Toy { units: 50, hinted: true, ..Toy::default() },
        Toy { units: 60, hinted: true, ..Toy::default() },
    );
    let honest = cluster.worker::<HONEST>("a").await;
    let ids = [cluster.submit_toy(&first, 0.0).await, cluster.submit_toy(&second, 0.0).await];
    assert!(cluster.is_right(&ids[0], &first).await && cluster.is_right(&ids[1], &second).await);
    honest.leave().await;
    let mut cluster = without_sums(cluster).await;
    let pause = SteerRequest { sweep: ids[1].clone(), steering: Steering::Pause.into() };
    cluster.client.steer(pause).await.unwrap();
    let liar = cluster.worker::<LIAR>("liar").await;
    cluster.until_state(&ids[0], SweepState::Finished).await;
    liar.leave().await;

    let _honest = [cluster.worker::<HONEST>("a").await, cluster.worker::<HONEST>("b").await];
    cluster.submit_toy(&second, 0.5).await;
    assert!(cluster.is_right(&ids[1], &second).await);
    let mut quarantined = cluster.quarantined().await;
    quarantined.retain(|name| !name.starts_with("hints read by "));
    assert_eq!(quarantined, ["liar@liar"]);
}
