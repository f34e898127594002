//! The one way that elements move: each rank names the share that it needs, and gets it.

mod overlap;
mod transport;

use vsip::{Array, Axis, Element, IxDyn, Result};

pub(crate) use transport::Staging;
pub use transport::Transport;

use crate::World;
use crate::index_set::IndexSet;
use crate::layout::{Layout, Share, shape_of};
use overlap::{Block, Side, overlap};
use transport::{Mail, Message};

/// Between CPUs, a run of this many bytes goes as a message of its own, which is quicker than packing it.
const MIN_LONE_RUN: usize = 32 << 10;
/// A rank that gives up less than this part of its array, as for a halo, computes only that part if it can.
const SMALL_PART: usize = 8;

/// The step of an exchange that meets the other ranks.
pub type Delivery<'a, T> = Box<dyn FnOnce() -> Result<Array<T, IxDyn>> + 'a>;

/// Computes and packs what others need of the array whose part here is `local`. The delivery gives the elements at this
/// rank's entry of `needs`. It is lazy and silent if every rank already holds what it needs.
pub fn order<'a, T: Element>(
    local: &Array<T, IxDyn>,
    layout: &'a Layout,
    needs: Vec<Share>,
    purpose: impl FnOnce() -> String,
) -> Delivery<'a, T> {
    let (world, own) = (layout.world(), layout.world().rank());
    let is_held = |(rank, need): (usize, &Share)| {
        let held: usize = overlap(&layout.share(rank), need).iter().map(Block::len).sum();
        held == shape_of(need).iter().product::<usize>()
    };
    if needs.iter().enumerate().all(is_held) {
        let held = select(local, &layout.own_share(), &needs[own]);
        return Box::new(|| held);
    }
    let blocks = |source: usize, target: usize| match supplies(layout, source, target) {
        true => overlap(&layout.share(source), &needs[target]),
        false => Vec::new(),
    };
    // Each rank starts with its neighbour, so that they do not all call on the same one.
    let others = (1..world.size()).map(|step| (own + step) % world.size());
    let exchange = Exchange {
        world,
        kept: blocks(own, own),
        sent: others
            .clone()
            .flat_map(|to| blocks(own, to).into_iter().map(move |b| (to, b)))
            .collect(),
        received: others
            .rev()
            .flat_map(|from| blocks(from, own).into_iter().map(move |b| (from, b)))
            .collect(),
    };
    let doing = format!("{} of {} {layout}", purpose(), T::DTYPE);
    let shape = shape_of(&needs[own]);
    exchange.prepare(local, &shape, move |prepared| world.agree(&doing, &needs, prepared))
}

/// Whether `source` is the one, of the ranks with the same part, from which `target` gets it.
fn supplies(layout: &Layout, source: usize, target: usize) -> bool {
    let has_a_copy = |&rank: &usize| layout.map.coordinates(rank) == layout.map.coordinates(source);
    let copies: Vec<_> = (0..layout.world().size()).filter(has_a_copy).collect();
    source == if copies.contains(&target) { target } else { copies[target % copies.len()] }
}

/// The lazy part of `local`, which has the indices `held`, at those of them that are `needed`.
fn select<T: Element>(
    local: &Array<T, IxDyn>,
    held: &[IndexSet],
    needed: &[IndexSet],
) -> Result<Array<T, IxDyn>> {
    if needed.contains(&IndexSet::EMPTY) {
        return Array::try_full(shape_of(needed), T::default());
    }
    let narrow = |part: Array<T, IxDyn>,
                  (axis, (held, needed)): (usize, (&IndexSet, &IndexSet))| {
        let start = held.count_below(needed.span().start);
        match (held == needed, needed.is_range()) {
            (true, _) => Ok(part),
            (_, true) => part.try_slice_axis(Axis(axis), start..start + needed.len()),
            _ => part.try_gather(Axis(axis), &held.positions(needed.indices())),
        }
    };
    held.iter().zip(needed).enumerate().try_fold(local.clone(), narrow)
}

/// One rank's part in an exchange. Each block that travels has the rank at its other end.
struct Exchange<'a> {
    world: &'a World,
    kept: Vec<Block>,
    sent: Vec<(usize, Block)>,
    received: Vec<(usize, Block)>,
}

/// The messages of one side, and the blocks that need its packing buffer, with their offsets there.
#[derive(Default)]
struct Packing {
    messages: Vec<Message>,
    packed: Vec<(Block, usize)>,
    len: usize,
}

impl<'a> Exchange<'a> {
    /// All that can fail before the messages is done before `agree`, so that no rank waits for one that gave up.
    fn prepare<T: Element>(
        &self,
        local: &Array<T, IxDyn>,
        shape: &[usize],
        agree: impl Fn(Result<()>) -> Result<()> + 'a,
    ) -> Delivery<'a, T> {
        let read = self.sent.iter().map(|(_, block)| block).chain(&self.kept).map(Block::len);
        let max_unstored = if local.is_elementwise() { local.len() / SMALL_PART } else { 0 };
        let is_stored = read.sum::<usize>() > max_unstored;
        let is_direct = self.world.transport() == Transport::Direct;
        let sending = self.packing::<T>(Side::Source, is_direct && is_stored);
        let receiving = self.packing::<T>(Side::Target, is_direct);
        let pack = || {
            // SAFETY: the blocks cover each of these arrays, and are written before they are read.
            let [mut packed, mut target, arrivals] = unsafe {
                [
                    Array::uninit(&[sending.len][..])?,
                    Array::uninit(shape)?,
                    Array::uninit(&[receiving.len][..])?,
                ]
            };
            let source =
                if is_stored { local.clone().evaluated()? } else { Array::zeros(&[0][..]) };
            for (block, offset) in &sending.packed {
                block.packed(Side::Target, *offset).copy(local, &mut packed)?;
            }
            self.kept.iter().try_for_each(|block| block.copy(local, &mut target))?;
            vsip::eval(&[&packed, &target])?;
            Ok([source, packed, target, arrivals])
        };
        let (world, arrays) = (self.world, pack());
        Box::new(move || {
            let mails = arrays.map(|[source, packed, target, arrivals]| {
                (
                    Mail { array: source, buffer: packed, messages: &sending.messages },
                    Mail { array: target, buffer: arrivals, messages: &receiving.messages },
                )
            });
            let Mail { array: mut target, buffer, .. } = transport::exchange(world, mails, agree)?;
            for (block, offset) in &receiving.packed {
                block.packed(Side::Source, *offset).copy(&buffer, &mut target)?;
            }
            Ok(target)
        })
    }

    /// Both ends cut a block into the same messages, whether or not they pack it.
    fn packing<T>(&self, side: Side, may_stay_in_place: bool) -> Packing {
        let blocks = match side {
            Side::Source => &self.sent,
            Side::Target => &self.received,
        };
        let mut packing = Packing::default();
        for &(peer, ref block) in blocks {
            let is_long = |run: &usize| {
                *run == block.len()
                    || (self.world.is_all_in_host_memory() && run * size_of::<T>() >= MIN_LONE_RUN)
            };
            let runs = [Side::Source, Side::Target].map(|side| block.run(side));
            let len = runs.into_iter().filter(is_long).min().unwrap_or(block.len());
            let (is_packed, base) =
                (!(may_stay_in_place && is_long(&block.run(side))), packing.len);
            packing.messages.extend((0..block.len()).step_by(len).map(|element| {
                let start = if is_packed { base + element } else { block.offset(side, element) };
                Message { peer, is_packed, elements: start..start + len }
            }));
            if is_packed {
                packing.packed.push((block.clone(), base));
                packing.len += block.len();
            }
        }
        packing
    }
}
