//! Reading the outcomes of a closure's positions from their sections.

use super::Heap;
use super::bits::Bits;
use super::diagram::{Halt, Node};
use super::moves::Large;
use super::sections::Sections;
use super::solve::with_stack;

impl Sections {
    /// Which of the positions of at most `count` heaps whose largest is `heap` are P, by rank.
    pub fn layer(&mut self, count: usize, heap: Heap) -> Result<Bits, Halt> {
        let mut bits = Bits::new(&self.levels.diagram.budget)?;
        with_stack(|| self.list(&mut Large::new(), heap, 1, count, &mut bits))?;
        Ok(bits)
    }

    /// Lists `large` beside up to `room` more heaps: `least` or more copies of `heap`, and smaller
    /// ones. Ranks are ordered by the copies of the largest heap, then of the next, and so on.
    fn list(
        &mut self,
        large: &mut Large,
        heap: Heap,
        least: usize,
        room: usize,
        bits: &mut Bits,
    ) -> Result<(), Halt> {
        if heap <= self.top() || room == 0 {
            let set = self.p_positions_beside(large, heap.min(self.top()))?;
            return self.list_members(set, heap, least, room, bits);
        }
        let before = large.len();
        for copies in least..=room {
            large.resize(before + copies, heap);
            self.list(large, heap - 1, 0, room - copies, bits)?;
        }
        large.truncate(before);
        Ok(())
    }

    fn list_members(
        &mut self,
        set: Node,
        heap: Heap,
        least: usize,
        room: usize,
        bits: &mut Bits,
    ) -> Result<(), Halt> {
        if heap == 0 || room == 0 {
            if bits.len().is_multiple_of(1 << 16) {
                self.levels.diagram.budget.advance(1)?;
            }
            return Ok(bits.push(set.holds_empty())?);
        }
        let (lasso, mut place) = (self.levels.diagram.lasso(set, heap), 0);
        for copies in 0..=room {
            if copies >= least {
                let child = self.levels.diagram.child(lasso, place);
                self.list_members(child, heap - 1, 0, room - copies, bits)?;
            }
            place = lasso.after(place);
        }
        Ok(())
    }
}
