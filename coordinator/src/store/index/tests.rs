use gamesweep_census::decode;

use super::*;
use crate::store::IfMissing;

const STAGE: Fingerprint = Fingerprint([7; 16]);
const UNITS: u64 = 10_000;

/// Every unit but 5,000, each a shard, a little out of order. Only unit 9,999 is the liar's.
fn filled(folder: &Folder) -> (Index, Progress) {
    let (mut index, mut progress) = (Index::open(folder).unwrap(), Progress::default());
    let mut units: Vec<u64> = (0..UNITS).filter(|&unit| unit != 5000).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for group in units.chunks_mut(500) {
        random.shuffle(group);
        for &unit in &*group {
            let partial = unit.to_le_bytes().to_vec();
            let author = Author::new(if unit == UNITS - 1 { "liar" } else { "honest" }, "lab");
            let (units, digest) = (unit..unit + 1, Digest::of(&partial));
            let record = Record { units, digest, author, checker: None, microseconds: 1 };
            let entry = index.file(STAGE, record, partial).unwrap();
            index.keep(STAGE, &mut progress, &entry);
        }
        index.commit().unwrap();
    }
    (index, progress)
}

fn ledger(index: &Index) -> Vec<u64> {
    let mut units = Vec::new();
    let read = index.ledger(STAGE).unwrap().read(&Convicts::default(), |record, partial| {
        assert_eq!(partial, record.units.start.to_le_bytes());
        units.push(record.units.start);
        Ok(())
    });
    assert!(read.unwrap().is_empty());
    units
}

#[test]
fn bundles_keep_the_index_small_and_the_ledger_whole() {
    let root = tempfile::tempdir().unwrap();
    let folder = Folder::open(root.path(), IfMissing::Create).unwrap();
    let (index, progress) = filled(&folder);
    drop(index);
    let mut index = Index::open(&folder).unwrap();
    let found = index.progress(STAGE).unwrap().unwrap();
    assert_eq!(found.done, RangeSet::from_iter([0..5000, 5001..UNITS]));
    assert_eq!(found.contributors, progress.contributors);
    assert!(index.database.scan(tagged(STAGE, RECORD)).count() < RECORDS_PER_BUNDLE);
    assert_eq!(ledger(&index), Vec::from_iter(found.done.iter().cloned().flatten()));

    index.discard(STAGE);
    assert!(index.progress(STAGE).unwrap().unwrap().done.is_empty());
    assert!(index.stages().unwrap().is_empty());
}

#[test]
fn salvage_drops_a_damaged_bundle_and_a_convicts_record_and_no_more() {
    let root = tempfile::tempdir().unwrap();
    let (mut index, _) = filled(&Folder::open(root.path(), IfMissing::Create).unwrap());
    let first = index.database.scan(tagged(STAGE, RECORD)).next().unwrap().unwrap();
    let Some(Entry::Bundle(digest)) = first.read() else { panic!("unit 0 is not in a bundle") };
    let bundle = index.partials(STAGE).join(digest.to_string());
    let shards: Vec<(Record, Vec<u8>)> = decode(&std::fs::read(&bundle).unwrap()).unwrap();
    let lost = shards.len() as u64;
    std::fs::write(bundle, "damaged").unwrap();
    let mut convicts = Convicts::default();
    convicts.insert(&Author::new("liar", "lab"));

    let salvaged = index.salvage(STAGE, &convicts).unwrap();
    assert_eq!(salvaged.done, RangeSet::from_iter([lost..5000, 5001..UNITS - 1]));
    assert_eq!(index.progress(STAGE).unwrap().unwrap().done, salvaged.done);
    assert_eq!(ledger(&index).len() as u64, salvaged.contributors.total().shards);
}

#[test]
fn a_flipped_bit_that_loses_records_is_reported_and_the_index_is_kept_as_it_was() {
    let (mut random, mut losses) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..12 {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::open(root.path(), IfMissing::Create).unwrap();
        let (mut index, mut progress) = (Index::open(&folder).unwrap(), Progress::default());
        for unit in 0..14u64 {
            let (partial, author) = (unit.to_le_bytes().to_vec(), Author::new("a", "lab"));
            let (units, digest) = (unit..unit + 1, Digest::of(&partial));
            let record = Record { units, digest, author, checker: None, microseconds: 1 };
            index.keep(STAGE, &mut progress, &Entry::Inline(record, partial));
            index.commit().unwrap();
        }
        drop(index);
        let mut bytes = std::fs::read(folder.path("index/db")).unwrap();
        let used = bytes.iter().rposition(|&byte| byte != 0).unwrap();
        bytes[random.usize(..=used)] ^= 1 << random.u32(..8);
        std::fs::write(folder.path("index/db"), &bytes).unwrap();

        let kept = match Index::open(&folder) {
            Ok(index) if ledger(&index).len() == 14 => continue,
            Ok(_) => {
                assert!(folder.take_findings().unwrap()[0].contains("the index was damaged"));
                losses += 1;
                folder.damaged().unwrap().remove(0).1
            }
            Err(StoreError::IndexDamaged { .. }) => folder.path("index"),
            Err(error) => panic!("{error}"),
        };
        assert!(std::fs::read(kept.join("db")).unwrap() == bytes);
    }
    assert!(losses > 0);
}
