//! The numbers that were chosen by measurement, each with its reason.
//!
//! None changes an outcome. Those marked *stored* change the bytes of a stage, or where a quotient
//! ends at its limit, so a change to one needs a new version of that stage.

use std::ops::RangeInclusive;

// The diagram.

/// *Stored.* Most lassos close by themselves this soon, and a needless cut makes nodes that multiply.
pub const CHILDREN_BEFORE_A_CUT: usize = 4;
/// *Stored.* Limits are looked at this seldom, which is still many times in a millisecond.
pub const STEPS_BETWEEN_REVIEWS: u64 = 256;
/// *Stored.* The caches of a private diagram grow with its work, within these sizes.
pub const PRIVATE_CACHE_ENTRIES: RangeInclusive<usize> = 1 << 10..=1 << 20;
/// A shared diagram starts small and doubles. Past this, collecting garbage is cheaper than memory.
pub const DIAGRAM_WORDS: RangeInclusive<usize> = 1 << 16..=1 << 26;
/// Nor does it grow past one part in this many of the budget, unless its live nodes need that.
pub const DIAGRAM_SHARE: u64 = 3;

// Sections.

/// *Stored.* A section with more nodes for each level is given up. Those of Dawson's chess have 7
/// as a rule, and under a cap of 50 the unknowns make the sections above them dearer.
pub const CAP_FOR_A_LEVEL: usize = 128;
/// A cap that leaves too much to search is raised by this factor.
pub const CAP_GROWTH: usize = 4;
/// That is when search has solved one position for every so many multisets, or has cost about as much.
pub const MULTISETS_FOR_A_SEARCH: f64 = 256.0;
/// *Stored.* With more, strips are longer and repeat less. With fewer, looking up heads takes over.
pub const MIDDLE_HEAPS: usize = 8;
/// *Stored.* The longest strip. It is solved by one thread, while others may wait for it.
pub const MAX_TAILS: u64 = 1 << 19;

// Choosing the levels. A step of the diagram is the unit of cost.

/// *Stored.* What a multiset costs apart from its nodes, and then for each of its options.
pub const STEPS_FOR_A_MULTISET: [f64; 2] = [0.4, 0.005];
/// *Stored.* With k levels, the nodes of n multisets cost this times √n / k² times what those of the
/// small heaps do. It fits Dawson's chess with 28 levels, and wild games with 4 to 9.
pub const NODE_GROWTH: f64 = 100.0;
/// Without strips, as for one position or a genus, a multiset costs this instead.
pub const STEPS_FOR_A_LONE_MULTISET: [f64; 2] = [1.0, 0.03];
/// And the nodes of n multisets cost n^¾ over this, times what those of the small heaps do.
pub const LONE_NODE_GROWTH: f64 = 110.0;
/// *Stored.* A level is tried for this many steps, or a quarter of those before it. Fewer are never
/// worth a change of plan. One that needs more is where a game turns wild, as Dawson's chess does at
/// heap 29, and the sections that hold it are then many times dearer.
pub const TRIAL_STEPS: RangeInclusive<f64> = 2e3..=3e4;

// Sharing out a tier.

/// A tier ends one part in this many below the next, so that all the earlier ones cost little.
pub const TIER_PARTS: u16 = 4;
/// None ends below this heap, where setting it up would take longer than solving it.
pub const FIRST_TIER: u16 = 6;
/// *Stored.* The heads with one count of heaps are cut into at most so many blocks, by the size of the
/// tier. Finer blocks let more workers start, and each costs the coordinator a file and a plan.
pub const BLOCKS_FOR_A_COUNT: RangeInclusive<usize> = 24..=400;
/// *Stored.* Within that range, there may be one for each so many steps of the whole tier.
pub const TIER_STEPS_FOR_A_BLOCK: f64 = 4e4;
/// *Stored.* There are more if they would be larger than this, so that a kill loses seconds.
pub const MEAN_BLOCK_STEPS: f64 = 4e5;
/// *Stored.* For those two: what a multiset in a strip costs, and what a move in a head does.
pub const STEPS_IN_A_BLOCK: [f64; 2] = [0.5, 0.03];
/// *Stored.* So many heads are drawn to tell the size of a block to within a few per cent.
pub const PROBES: u64 = 256;
/// *Stored.* A block that gives up more sections shows that the tier has too many levels.
pub const MAX_GIVEN_UP: usize = 100;
/// The strips of other blocks are kept in one part in this many of the budget.
pub const STRIP_SHARE: u64 = 3;

// Quotients.

/// *Stored.* The steps for the quotient at one heap, and for all heaps, beside a staircase.
pub const QUOTIENT_STEPS: [u64; 2] = [1 << 20, 1 << 23];
