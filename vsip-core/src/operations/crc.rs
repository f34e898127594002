//! Cyclic redundancy checks.
//!
//! A CRC is linear in its message. So a message is cut into parts, tables multiply each part's symbols by the power
//! of `x` that moves them onto the last part, and the exclusive or of those is a shorter message with the same
//! remainder. That repeats until one word is left, and every step is parallel along the message.
//!
//! A long message is first shortened with no tables. Squaring is linear over GF(2), so the generator divides itself
//! with `x` replaced by `x^64`. Division by that moves and adds whole words.

use super::bits::{bitcast, xor_fold};
use super::expressions::{add, binary, gather_in_range, last_axis, with_literal, zero_pad};
use super::gf2::Modulus;
use super::take::{in_runs, lying_along};
use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::{DType, Literal, Result, Shape, fail};

/// The most tables that one kernel reads.
const MAX_TABLES: usize = 32;
/// The most parts that it combines.
const MAX_PARTS: usize = 16;
const TABLE_LEN: usize = 256;
/// A message of so many words is shortened by shifts, from so many parts.
const MIN_SHIFTED_WORDS: usize = 1 << 16;
const SHIFTED_PARTS: usize = 8;
/// The most places to try for each of those parts.
const MAX_SLACK: usize = 2048;

/// The parameters of a CRC, as catalogues give them in Williams's model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crc {
    /// The number of bits, from 1 to 64.
    pub width: u32,
    /// The generator without its leading term. The highest power is in the highest bit.
    pub polynomial: u64,
    /// The register before the message.
    pub initial: u64,
    /// Whether each byte goes in from its least significant bit. It has no effect on a message of bits.
    pub reflects_input: bool,
    /// Whether the register's bits are reversed after the message.
    pub reflects_output: bool,
    /// The bits that are then inverted.
    pub final_xor: u64,
}

impl Crc {
    /// CRC-16/IBM-3740, often called CCITT-FALSE, of CCSDS frames.
    pub const IBM_3740: Self = Self { initial: 0xffff, ..Self::new(16, 0x1021) };
    /// CRC-16/IBM-SDLC, of HDLC, X.25, AX.25 and AIS.
    pub const IBM_SDLC: Self = Self::inverted(16, 0x1021);
    /// CRC-24/LTE-A, of LTE and 5G transport blocks.
    pub const LTE_A: Self = Self::new(24, 0x86_4cfb);
    /// CRC-32/ISO-HDLC, of Ethernet, Wi-Fi and zlib.
    pub const ISO_HDLC: Self = Self::inverted(32, 0x04c1_1db7);
    /// CRC-32/ISCSI, which is Castagnoli's CRC-32C.
    pub const ISCSI: Self = Self::inverted(32, 0x1edc_6f41);
    /// CRC-64/XZ.
    pub const XZ: Self = Self::inverted(64, 0x42f0_e1eb_a9ea_3693);

    /// The plain remainder: from a register of zeros, with nothing reflected or inverted.
    pub const fn new(width: u32, polynomial: u64) -> Self {
        Self {
            width,
            polynomial,
            initial: 0,
            reflects_input: false,
            reflects_output: false,
            final_xor: 0,
        }
    }

    const fn inverted(width: u32, polynomial: u64) -> Self {
        let ones = u64::MAX >> (u64::BITS - width);
        Self {
            width,
            polynomial,
            initial: ones,
            reflects_input: true,
            reflects_output: true,
            final_xor: ones,
        }
    }

    fn modulus(self) -> Result<Modulus> {
        let width @ 1..=64 = self.width else {
            fail!(InvalidArgument, "a CRC has from 1 to 64 bits, not {}", self.width);
        };
        let modulus = Modulus { degree: width, terms: self.polynomial };
        let words = [
            ("polynomial", self.polynomial),
            ("initial value", self.initial),
            ("final xor", self.final_xor),
        ];
        if let Some((name, word)) = words.into_iter().find(|&(_, word)| word > modulus.mask()) {
            fail!(
                InvalidArgument,
                "the {name} of a CRC, {word:#x}, has more than its {width} bits"
            );
        }
        Ok(modulus)
    }

    fn output(self, register: u64) -> u64 {
        if self.reflects_output {
            register.reverse_bits() >> (u64::BITS - self.width)
        } else {
            register
        }
    }
}

/// Removes `axis` of `u8` bytes or `bool` bits, and gives the CRC of each lane as a `u64`.
pub fn crc(messages: &Node, axis: usize, crc: Crc) -> Result<Node> {
    let symbol_bits: u32 = match messages.dtype() {
        DType::Bool => 1,
        DType::U8 => 8,
        other => fail!(InvalidArgument, "the messages of a CRC must be u8 or bool, not {other}"),
    };
    check_axis(messages.shape(), axis)?;
    let modulus = crc.modulus()?;
    let shift_by = |symbols: usize| modulus.power_of_x(symbols as u64 * u64::from(symbol_bits));

    let (mut words, mut is_first) = (messages.cast(DType::U8), true);
    if words.shape()[axis] >= 8 * MIN_SHIFTED_WORDS {
        words = words.along(axis, |rows| shortened(&rows, modulus))?;
    }
    while is_first || words.shape()[axis] > 1 {
        let bytes = if is_first { 1 } else { crc.width.div_ceil(8) as usize };
        let parts = equal_parts(&words, axis, MAX_PARTS.min(MAX_TABLES / bytes))?;
        let [count, part_len] = [axis, axis + 1].map(|axis| parts.shape()[axis]);
        let (mut factor, step) =
            (modulus.power_of_x(if is_first { crc.width.into() } else { 0 }), shift_by(part_len));
        // What each bit of each part becomes, from the last part back.
        let mut images = Vec::new();
        for _ in 0..count {
            images.extend(modulus.shifts(factor).take(8 * bytes));
            factor = modulus.product(factor, step);
        }
        if is_first && crc.reflects_input && symbol_bits == 8 {
            images.chunks_mut(8).for_each(<[u64]>::reverse);
        }
        if part_len == 1 {
            images.iter_mut().for_each(|image| *image = crc.output(*image));
        }
        let tables = tables(messages, &images, crc.width)?;
        words = looked_up(&parts, axis, bytes, &tables)?;
        is_first = false;
    }
    let of_zeros =
        crc.output(modulus.product(crc.initial, shift_by(messages.shape()[axis]))) ^ crc.final_xor;
    with_literal(Op::Xor, &words.cast(DType::U64), Literal::new(of_zeros))?
        .view(|layout| layout.index(axis, 0))
}

/// Rows of `u8` symbols with the same remainders, and fewer than [`MIN_SHIFTED_WORDS`] words.
fn shortened(rows: &Node, modulus: Modulus) -> Result<Node> {
    let (axis, degree) = (last_axis(rows), modulus.degree as usize);
    let len = rows.shape()[axis];
    let mut words =
        bitcast(&zero_pad(rows, axis, (len.next_multiple_of(8) - len, 0))?, DType::U64)?;
    while words.shape()[axis] >= MIN_SHIFTED_WORDS {
        let parts = equal_parts(&words, axis, SHIFTED_PARTS)?;
        let len = parts.shape()[axis + 1];
        let from_end =
            |index: usize| parts.view(|layout| layout.index(axis, SHIFTED_PARTS - 1 - index));
        let slack = MAX_SLACK.min(len / 16);
        let placed =
            |part: &Node, after: usize| zero_pad(part, axis, (slack + degree - after, after));
        words = placed(&from_end(0)?, 0)?;
        for index in 1..SHIFTED_PARTS {
            // A part may stop short of the end, so it takes the distance whose power of `x` has the fewest terms.
            let powers = modulus.shifts(modulus.power_of_x((index * len - slack) as u64));
            let choices = (0..=slack).rev().zip(powers);
            let (after, power) =
                choices.min_by_key(|(_, power)| power.count_ones()).expect("0 is one");
            let part = from_end(index)?;
            for bit in (0..degree).filter(|bit| power >> bit & 1 == 1) {
                words = binary(Op::Xor, &words, &placed(&part, after + bit)?)?;
            }
        }
    }
    bitcast(&words, DType::U8)
}

/// Cuts `axis` into 1 to `most` parts of one length, which is not 0. They lie along the axis after it, and zeros go
/// before the first as needed.
fn equal_parts(node: &Node, axis: usize, most: usize) -> Result<Node> {
    let len = node.shape()[axis];
    let each = len.div_ceil(most).max(1);
    in_runs(&zero_pad(node, axis, (len.max(1).next_multiple_of(each) - len, 0))?, axis, each)
}

/// Removes the `axis` of the `parts`, by the exclusive or of an entry for each of the lowest `bytes` of their words.
/// Each byte of each part has one of the `tables`, from the last part back.
fn looked_up(parts: &Node, axis: usize, bytes: usize, tables: &Node) -> Result<Node> {
    let words = parts.view(|layout| layout.insert_axis(axis + 1))?;
    let steps = |dtype: DType, axis: usize, [first, step]: [f64; 2], len: usize| {
        let [first, step] = [first, step].map(|number| Literal::from_f64(number, dtype));
        lying_along(&Node::ramp(parts.context(), first, step, len)?, &words, axis)
    };
    let (count, pitch) = (parts.shape()[axis], (bytes * TABLE_LEN) as f64);
    let mut starts = steps(DType::I32, axis, [(count - 1) as f64 * pitch, -pitch], count)?;
    let mut symbols = words.clone();
    if bytes > 1 {
        starts = add(&starts, &steps(DType::I32, axis + 1, [0.0, TABLE_LEN as f64], bytes)?)?;
        symbols = binary(Op::Shr, &words, &steps(words.dtype(), axis + 1, [0.0, 8.0], bytes)?)?;
    }
    let indices = add(&starts, &symbols.cast(DType::U8).cast(DType::I32))?;
    let mut shape = Shape::from_slice(parts.shape());
    shape[axis] *= bytes;
    xor_fold(&gather_in_range(tables, 0, &indices)?.reshape(&shape)?, Some(axis))
}

/// For every eight `images`, the exclusive or of those that each byte selects. The tables lie end to end.
fn tables(beside: &Node, images: &[u64], width: u32) -> Result<Node> {
    let mut entries = vec![0_u64; images.len() / 8 * TABLE_LEN];
    for (table, images) in entries.chunks_mut(TABLE_LEN).zip(images.chunks(8)) {
        for (bit, image) in images.iter().enumerate() {
            let (without, with) = table.split_at_mut(1 << bit);
            with.iter_mut().zip(without).for_each(|(entry, lower)| *entry = *lower ^ image);
        }
    }
    let (context, shape) = (beside.context(), [entries.len()]);
    match width {
        ..=32 => {
            Node::from_vec(context, &shape, entries.iter().map(|&entry| entry as u32).collect())
        }
        _ => Node::from_vec(context, &shape, entries),
    }
}
