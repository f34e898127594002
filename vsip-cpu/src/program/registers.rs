//! Lays out a program's frame: the slots, a cell for each uniform value, and then the registers.

use super::{Action, Program, SHORTEST_STRIP, Step, Traversal};
use crate::LINE;

/// What a strip may touch: most of the smallest common L1 data cache.
const CACHE_BYTES: usize = 24 << 10;

/// Longer strips save little overhead, and keep memory idle while they compute.
const LONGEST_STRIP: usize = 2048;

/// In a program of this many steps most registers are idle for long, and can spill to the L2 cache
/// at little cost. Its strips are made long enough to amortise the start of each step.
const MANY_STEPS: usize = 48;
const LONG_PROGRAM_STRIP: usize = 512;

/// Strips that jump about in memory are this many times longer, because long runs are worth a spill
/// to the L2 cache.
const JUMPING_SCALE: usize = 4;

/// Within a loop partition most registers go unused, so strips may be this many times longer than
/// the cache would suggest.
const PARTITION_SCALE: usize = 4;

/// For programs that have nothing to keep in the cache.
const STREAMING_STRIP: usize = 16384;

/// Room for one element of any type.
const CELL_BYTES: usize = 16;

/// The register allocator. A register is identified by the total bytes per element of those before
/// it.
#[derive(Default)]
struct Registers {
    width: usize,
    /// The free registers and their element sizes.
    free: Vec<(usize, usize)>,
}

impl Registers {
    /// Prefers the register freed last, which is the likeliest to be in the cache.
    fn take(&mut self, size: usize) -> usize {
        if let Some(found) = self.free.iter().rposition(|&(_, free_size)| free_size == size) {
            return self.free.remove(found).0;
        }
        self.width += size;
        self.width - size
    }
}

impl Program {
    /// Sets each step's register, the strip length and the size of the frame.
    pub(super) fn allocate_registers(&mut self, traversal: Traversal) {
        let width = self.share_registers(traversal.tile_axis().is_some());
        self.strip_len = self.choose_strip_len(width, traversal);
        let mut end = (self.slot_count * size_of::<*mut u8>()).next_multiple_of(CELL_BYTES);
        for step in self.uniforms.iter_mut().filter(|s| !matches!(s.action, Action::Scalar(_))) {
            step.register = Some(end);
            end += CELL_BYTES;
        }
        let (first, len) = (end.next_multiple_of(LINE), self.strip_len.next_multiple_of(LINE));
        for step in self.fills.iter_mut().chain(&mut self.steps) {
            step.register = step.register.map(|register| first + register * len);
        }
        self.frame_bytes = first + width * len;
        for (size, join) in
            self.partitioner.iter_mut().flat_map(|partitioner| &mut partitioner.joins)
        {
            *join = self.frame_bytes;
            self.frame_bytes += *size * len;
        }
    }

    fn needs_register(&self, step: &Step, is_tiled: bool) -> bool {
        let is_dense = |walk: usize| !is_tiled && self.walks[walk].is_dense();
        match step.action {
            _ if step.is_store() => false,
            Action::Scalar(_) | Action::Primitive(_) => false,
            Action::Load { location, .. } if is_dense(location.walk) => false,
            _ => !step.store.is_some_and(|location| is_dense(location.walk)),
        }
    }

    /// Gives the bytes per element of all the registers.
    fn share_registers(&mut self, is_tiled: bool) -> usize {
        let mut last_reader = vec![0; self.slot_count];
        for (number, step) in self.steps.iter().enumerate() {
            step.operands().iter().for_each(|&slot| last_reader[slot] = number);
        }
        self.results.iter().for_each(|&slot| last_reader[slot] = usize::MAX);

        let mut registers = Registers::default();
        for fill in &mut self.fills {
            fill.register = Some(registers.take(fill.dtype.size()));
        }
        let mut held = vec![None; self.slot_count];
        for number in 0..self.steps.len() {
            // The operands are freed afterwards, so that no loop writes what it reads.
            if self.needs_register(&self.steps[number], is_tiled) {
                let step = &mut self.steps[number];
                let register = registers.take(step.dtype.size());
                step.register = Some(register);
                held[step.slot] = Some((register, step.dtype.size()));
            }
            for slot in self.steps[number].operands() {
                if last_reader[slot] == number {
                    registers.free.extend(held[slot].take());
                }
            }
        }
        registers.width
    }

    /// Whether a strip is one loop from buffers to a buffer, and so reuses nothing from the cache.
    fn is_streaming(&self) -> bool {
        self.fills.is_empty()
            && self.results.is_empty()
            && self.steps.iter().all(|step| step.register.is_none())
            && self.loop_count() <= 1
    }

    fn choose_strip_len(&self, register_width: usize, traversal: Traversal) -> usize {
        let in_buffers = self.steps.iter().filter(|step| step.register.is_none());
        // Beyond a few, buffers pass through the cache one after another rather than together.
        let buffer_width: usize = in_buffers.take(4).map(|step| step.dtype.size()).sum();
        let jumps = matches!(traversal, Traversal::Bands | Traversal::Tiles(_));
        let scale = if jumps { JUMPING_SCALE } else { 1 };
        let sparsity = if self.partitioner.is_some() { PARTITION_SCALE } else { 1 };
        let fitting = scale * sparsity * CACHE_BYTES / (register_width + buffer_width).max(1);
        let shortest =
            if self.steps.len() < MANY_STEPS { SHORTEST_STRIP } else { LONG_PROGRAM_STRIP };
        let len = 1 << fitting.clamp(shortest, scale * LONGEST_STRIP).ilog2();
        self.element_count.min(if self.is_streaming() { STREAMING_STRIP } else { len })
    }
}
