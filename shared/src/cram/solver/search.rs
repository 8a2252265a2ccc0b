//! Normal play: asks whether a region has a given nimber, which is far cheaper than finding it.
//!
//! The nimber is n exactly if no option has n, and each smaller value is had by some option. This
//! is the method of Lemoine and Viennot ("Nimbers are inevitable"). Refusals are stored as well
//! as nimbers, so no question is answered twice.

use super::facts;
use super::knowledge::Knowledge;
use super::options::{Options, Scratch};
use super::table::{self, NimberTable, View};
use crate::budget::Stop;
use crate::cpu::{Cpu, compiled_for};
use crate::cram::shape::Shape;
use crate::mask::Word;
use crate::search::Monitor;

/// Buffers for one word size, so that a step of the search allocates nothing.
#[derive(Default)]
pub struct Buffers<W: Word> {
    #[allow(clippy::vec_box, reason = "each visit moves one out and back")]
    spare: Vec<Box<Options<W>>>,
    scratch: Scratch<W>,
}

pub trait Buffered: Word {
    fn choose(buffers: &mut (Buffers<u64>, Buffers<u128>)) -> &mut Buffers<Self>;
}

impl Buffered for u64 {
    #[inline(always)]
    fn choose(buffers: &mut (Buffers<u64>, Buffers<u128>)) -> &mut Buffers<Self> {
        &mut buffers.0
    }
}

impl Buffered for u128 {
    #[inline(always)]
    fn choose(buffers: &mut (Buffers<u64>, Buffers<u128>)) -> &mut Buffers<Self> {
        &mut buffers.1
    }
}

/// One thread's search.
pub struct Search<'a, 'b, C> {
    cpu: C,
    table: &'a NimberTable,
    view: View,
    monitor: &'a mut Monitor<'b>,
    buffers: (Buffers<u64>, Buffers<u128>),
}

impl<'a, 'b, C: Cpu> Search<'a, 'b, C> {
    /// The nimber of a sum of regions, the largest last. With `wanted`, it may be `None` instead
    /// of any other nimber.
    pub fn run(
        regions: &[Shape],
        wanted: Option<u32>,
        table: &'a NimberTable,
        monitor: &'a mut Monitor<'b>,
        cpu: C,
    ) -> Result<Option<u32>, Stop> {
        let Some((&largest, smaller)) = regions.split_last() else { return Ok(Some(0)) };
        let area = regions.iter().map(|region| region.area()).max().unwrap_or(0);
        let view = table.view(area, monitor.budget)?;
        let mut search = Self { cpu, table, view, monitor, buffers: Default::default() };
        let mut rest = 0;
        for &region in smaller {
            rest ^= search.nimber(region)?;
        }
        let nimber = search.ask(largest, wanted.map(|wanted| wanted ^ rest))?;
        table.refresh(&mut search.view, search.monitor.budget)?;
        Ok(nimber.map(|nimber| nimber ^ rest))
    }

    fn nimber<W: Buffered>(&mut self, region: Shape<W>) -> Result<u32, Stop> {
        Ok(self.ask(region, None)?.expect("only a search for a wanted nimber gives none"))
    }

    #[inline(always)]
    fn ask<W: Buffered>(
        &mut self,
        region: Shape<W>,
        wanted: Option<u32>,
    ) -> Result<Option<u32>, Stop> {
        let known = self.view.get(region);
        if known.is_exact() || wanted.is_some_and(|wanted| known.excludes(wanted)) {
            return Ok(known.value());
        }
        // A refusal that the table cannot hold might be searched again and again.
        let wanted = wanted.filter(|&wanted| wanted < Knowledge::TRACKED);
        match table::is_narrow(region) {
            true => self.visit::<u64>(region.cast(), known, wanted),
            false => self.visit(region, known, wanted),
        }
    }

    #[inline(never)]
    fn visit<W: Buffered>(
        &mut self,
        region: Shape<W>,
        known: Knowledge,
        wanted: Option<u32>,
    ) -> Result<Option<u32>, Stop> {
        compiled_for!(self.cpu, {
            let start = self.monitor.visits();
            if self.monitor.count_visit()? {
                self.table.refresh(&mut self.view, self.monitor.budget)?;
            }
            let Buffers { spare, scratch } = W::choose(&mut self.buffers);
            let mut options = spare.pop().unwrap_or_default();
            let seen = options.expand(region, scratch, &self.view);
            let excluded = seen | u64::from(known.excluded());
            let learned = self.settle(&mut options, excluded, wanted)?;
            W::choose(&mut self.buffers).spare.push(options);

            let work = self.monitor.visits() - start;
            self.view.put(region, learned, work);
            if self.monitor.is_notable(work) {
                facts::write(&mut self.monitor.facts, &[region.cast()], learned, work);
            }
            Ok(learned.value())
        })
    }

    /// Rules out nimbers until `wanted` is ruled out, or the nimber is found.
    #[inline(always)]
    fn settle<W: Buffered>(
        &mut self,
        options: &mut Options<W>,
        mut excluded: u64,
        wanted: Option<u32>,
    ) -> Result<Knowledge, Stop> {
        // One option with the wanted nimber ends the search, so that is looked for first.
        let (mut first, mut missing) = (wanted, None);
        loop {
            if wanted.is_some_and(|wanted| excluded >> wanted & 1 == 1) {
                return Ok(Knowledge::none_of(excluded));
            }
            let least = excluded.trailing_ones();
            if missing == Some(least) || least == u64::BITS {
                return Ok(Knowledge::exactly(least));
            }
            let nimber = first.take().unwrap_or(least);
            match self.has_option(options, nimber)? {
                true => excluded |= 1 << nimber,
                false => missing = Some(nimber),
            }
        }
    }

    #[inline(always)]
    fn has_option<W: Buffered>(
        &mut self,
        options: &mut Options<W>,
        nimber: u32,
    ) -> Result<bool, Stop> {
        options.seek(nimber);
        while let Some(index) = options.next_move() {
            let (largest, mut rest) = options.largest(index);
            for region in options.smaller(index) {
                rest ^= self.nimber(region)?;
            }
            if self.ask(largest, Some(nimber ^ rest))? == Some(nimber ^ rest) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
