//! Recursive filters with sections for each channel.

use super::coefficients::read;
use super::direct_form::{self, Stage, direct_form};
use super::fir_bank::output_shape;
use crate::graph::Node;
use crate::operations::Cascade;
use crate::operations::channels::BlockType;
use crate::operations::expressions::{last_axis, slice, widened};
use crate::operations::iir::normalised;
use crate::operations::recurrence::{Recurrence, check_block};
use crate::operations::types::{Class, check_rank};
use crate::{Error, Result, fail};

/// A loop takes each channel's samples in turn, so it needs more channels than this to fill a device.
const MAX_CHANNELS_APART: usize = 64;
/// More sections would make a loop's step too long.
const MAX_LOOP_SECTIONS: usize = 64;

/// Filters the last axis of `[.., channels, len]`, with one cascade of second-order sections for each channel.
#[derive(Clone)]
pub struct IirBank {
    count: usize,
    engine: Engine,
    channels: Option<BlockType>,
}

#[derive(Clone)]
enum Engine {
    /// A kernel for each channel, which shares its samples among all the threads.
    Apart(Vec<Cascade>),
    /// A lane for each channel. The first block gives the loop its type.
    Together(Vec<Stage>, Option<Box<Recurrence>>),
}

impl IirBank {
    /// A bank at rest. It reads the `[channels, sections, 6]`.
    pub fn new(sections: &Node) -> Result<Self> {
        check_rank(sections.shape(), 3)?;
        Cascade::check_shape(&sections.shape()[1..])?;
        let (count, depth, context) =
            (sections.shape()[0], sections.shape()[1], sections.context());
        if count == 0 {
            fail!(InvalidArgument, "a bank needs a channel");
        }
        let values = read(sections, "a filter's sections")?;
        let rows: &[[f64; 6]] = values.as_chunks().0;
        let checked = |(index, row)| {
            let blame = |error: Error| {
                Error::new(error.kind(), format!("channel {}: {error}", index / depth))
            };
            normalised((index % depth, row)).map_err(blame)
        };
        let normal: Vec<_> = rows.iter().enumerate().map(checked).collect::<Result<_>>()?;
        let stage = |first: usize| {
            let own = normal[first..].iter().step_by(depth);
            let b = own.clone().flat_map(|&[b0, b1, b2, ..]| [b0, b1, b2]).collect();
            let a = own.flat_map(|&[.., a1, a2]| [1.0, a1, a2]).collect();
            let node = |values: Vec<f64>| Node::from_vec(context, &[count, 3], values);
            Ok(Stage { b: node(b)?, a: node(a)? })
        };
        let engine = if count <= MAX_CHANNELS_APART || depth > MAX_LOOP_SECTIONS {
            Engine::Apart(
                rows.chunks(depth)
                    .map(|rows| Cascade::new(context, rows))
                    .collect::<Result<_>>()?,
            )
        } else {
            Engine::Together((0..depth).map(stage).collect::<Result<_>>()?, None)
        };
        Ok(Self { count, engine, channels: None })
    }

    /// Clears the state.
    pub fn reset(&mut self) {
        self.channels = None;
        match &mut self.engine {
            Engine::Apart(cascades) => cascades.iter_mut().for_each(Cascade::reset),
            Engine::Together(_, recurrence) => *recurrence = None,
        }
    }

    /// Filters the next block, which has the bank's channels or one for all. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        check_block(block, "an `IirBank`")?;
        Class::Sample.check(block.dtype(), "the samples of a filter")?;
        let shape = output_shape(block, self.count)?;
        let block = block.view(|layout| layout.broadcast(&shape))?;
        let channels = BlockType::of(&block, self.channels.as_ref())?;
        let (axis, wide) = (last_axis(&block) - 1, widened(block.dtype()));
        let output = match &mut self.engine {
            Engine::Apart(cascades) => {
                let filtered = |(index, cascade): (usize, &mut Cascade)| {
                    cascade.apply(&slice(&block, axis, index..index + 1)?)
                };
                let rows: Vec<_> =
                    cascades.iter_mut().enumerate().map(filtered).collect::<Result<_>>()?;
                Node::concatenate(axis, &rows)?
            }
            Engine::Together(stages, recurrence) => {
                block.check_device(&stages[0].b)?;
                let recurrence = match recurrence {
                    Some(recurrence) => recurrence,
                    none => none.insert(Box::new(direct_form(stages, wide)?)),
                };
                direct_form::run(recurrence, block.cast(wide))?.cast(block.dtype())
            }
        };
        self.channels = Some(channels);
        Ok(output)
    }
}
