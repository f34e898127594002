//! Keeps references on a device, and calls the operation.

use std::sync::LazyLock;

use vsip::custom::Operation;
use vsip::prelude::*;
use vsip::stream::Inlet;
use vsip::{Device, Element, Pad, Result};

use super::field::macroblock_count;
use super::packed::{AFTER_EDGE, BEFORE_EDGE, MARGIN, Packed};
use super::{
    BLOCK, MACROBLOCK, MOST_REFERENCES, MotionField, Weights, check_format, check_reference_count,
    cpu,
};
use crate::{Format, Frame};

static OPERATION: LazyLock<Operation> = LazyLock::new(|| {
    let constants = format!(
        "constexpr int MOST_REFERENCES = {MOST_REFERENCES}, MARGIN = {MARGIN}, \
         BEFORE_EDGE = {BEFORE_EDGE}, AFTER_EDGE = {AFTER_EDGE};\n#line 1\n"
    );
    Operation::new(constants + include_str!("predict.cuh"), cpu::body)
});

const BLOCKS_IN_MACROBLOCK: usize = (MACROBLOCK / BLOCK).pow(2);
/// In a CUDA block.
const THREADS: usize = 128;
/// A call is prepared once for each length of its inputs, so motion is sent in whole pages of words.
const PAGE: usize = 4096;

/// Reference frames on a device, in numbered slots, and the pictures that motion makes of them.
#[derive(Debug)]
pub struct Predictor {
    format: Format,
    /// `[slot, row, column]`, with margins, so that neither body has to look for an edge.
    luma: Tensor<u8>,
    /// Likewise, with Cb in the low byte and Cr in the high one, so that one read fetches both.
    chroma: Tensor<u16>,
    is_set: Vec<bool>,
    motion: Inlet<u32>,
    /// Stands for the background of a picture with no gaps, which is never read.
    no_background: Vector<u8>,
}

impl Predictor {
    /// From 1 to 16 empty slots for frames of `format`, on the default device.
    pub fn new(format: Format, slots: usize) -> Result<Self> {
        check_format(format)?;
        check_reference_count(slots)?;
        let (rows, columns) = (format.height + 2 * MARGIN, format.width + 2 * MARGIN);
        let macroblocks = macroblock_count(format);
        let most_words = Packed::words(macroblocks, BLOCKS_IN_MACROBLOCK * macroblocks);
        Ok(Self {
            format,
            luma: Tensor::try_full((slots, rows, columns), 0)?,
            chroma: Tensor::try_full((slots, rows / 2, columns / 2), 0)?,
            is_set: vec![false; slots],
            motion: Inlet::new(most_words.next_multiple_of(PAGE))?,
            no_background: Vector::from(vec![0]).evaluated()?,
        })
    }

    /// The format of its references and its pictures.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Where it keeps its references and makes its pictures.
    pub fn device(&self) -> Device {
        self.luma.device()
    }

    /// Copies `frame` into a slot, in place of any other. Pictures that were predicted earlier keep their
    /// values, and one of them can be the frame: it does not leave the device.
    pub fn set_reference(&mut self, slot: usize, frame: &Frame<u8>) -> Result<()> {
        let (slots, device) = (self.is_set.len(), self.device());
        if slot >= slots {
            fail!(Index, "there is no slot {slot}: they are numbered below {slots}");
        }
        self.format.expect(frame.format())?;
        let luma = frame.luma().to_device(&device);
        let chroma = frame.chroma().expect("it is 4:2:0").to_device(&device);
        // A pending prediction holds the slots, and writing to them would then copy them all.
        vsip::eval(&[&luma, &chroma])?;
        let [cb, cr] = [0, 1].map(|plane| chroma.index_axis(Axis(0), plane).cast::<u16>());
        store(&mut self.luma, slot, &luma, MARGIN)?;
        store(&mut self.chroma, slot, &(cb + cr * 256), MARGIN / 2)?;
        self.is_set[slot] = true;
        Ok(())
    }

    /// The picture that `field` describes, with explicit `weights` if it has any.
    ///
    /// The motion starts its upload at once, while the device works on earlier pictures. The picture is
    /// lazy, like any frame.
    pub fn predict(&mut self, field: &MotionField, weights: Option<&Weights>) -> Result<Frame<u8>> {
        if field.has_gaps() {
            fail!(InvalidArgument, "the motion field has gaps, so its picture needs a background");
        }
        self.predict_blocks(field, weights, &self.no_background.clone())
    }

    /// [`predict`](Self::predict), with the samples of `background` in any [gaps](MotionField::with_gaps).
    /// Those are not weighted.
    pub fn predict_over(
        &mut self,
        field: &MotionField,
        weights: Option<&Weights>,
        background: &Frame<u8>,
    ) -> Result<Frame<u8>> {
        self.format.expect(background.format())?;
        if !field.has_gaps() {
            return self.predict(field, weights);
        }
        self.predict_blocks(field, weights, &background.samples()?.to_device(&self.device()))
    }

    fn predict_blocks(
        &mut self,
        field: &MotionField,
        weights: Option<&Weights>,
        background: &Vector<u8>,
    ) -> Result<Frame<u8>> {
        let format = self.format;
        field.check_for(format, &self.is_set)?;
        let packed = field.packed(weights.map_or(&Weights::NONE, |weights| &weights.0));
        let motion =
            self.motion.next_block(|words| Ok(packed.write(words).next_multiple_of(PAGE)))?;
        let threads = BLOCKS_IN_MACROBLOCK * macroblock_count(format);
        let call = (OPERATION.call(&self.luma).input(&self.chroma))
            .input(&motion.expect("it has a table"))
            .input(background)
            .scalar(format.width as i32)
            .scalar(format.height as i32)
            .grid(threads.div_ceil(THREADS), THREADS);
        // SAFETY: each 4 x 4 block has a thread, which alone writes its samples. The field has been checked
        // to give every block but a gap an entry whose references have slots, and the kernel clamps each
        // position to within the margins. The first three inputs start an allocation, so they are aligned.
        // The background is read by bytes, and only for a field with gaps, when it is a whole frame.
        let samples = unsafe { call.output(format.sample_count()) }?;
        Frame::from_samples(format, samples)
    }
}

fn store<T: Element>(
    slots: &mut Tensor<T>,
    slot: usize,
    plane: &Matrix<T>,
    margin: usize,
) -> Result<()> {
    let widened = plane.try_pad(Axis(1), (margin, margin), Pad::Edge)?;
    let padded = widened.try_pad(Axis(0), (margin, margin), Pad::Edge)?;
    slots.try_slice_mut(s![slot, .., ..])?.try_assign(&padded)?;
    slots.eval()
}
