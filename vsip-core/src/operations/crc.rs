//! Cyclic redundancy checks.
//!
//! A CRC is linear in its message. So a message is cut into parts, tables multiply each part's symbols by the power
//! of `x` that moves them onto the last part, and the exclusive or of those is a shorter message with the same
//! remainder. That repeats until one word is left, and every step is parallel along the message.

use super::bits::{equal_parts, xor_all};
use super::expressions::{slice, with_literal, with_number};
use super::gf2::Modulus;
use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::{DType, Literal, Result, fail};

/// The most tables that one kernel reads.
const MAX_TABLES: usize = 32;
/// The most parts that it combines.
const MAX_PARTS: usize = 16;
const TABLE_LEN: usize = 256;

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
    while is_first || words.shape()[axis] > 1 {
        let bytes = if is_first { 1 } else { crc.width.div_ceil(8) as usize };
        let parts = equal_parts(&words, axis, MAX_PARTS.min(MAX_TABLES / bytes))?;
        let part_len = parts[0].shape()[axis];
        let (mut factor, step) =
            (modulus.power_of_x(if is_first { crc.width.into() } else { 0 }), shift_by(part_len));
        // What each bit of each part becomes, from the last part back.
        let mut images = Vec::new();
        for _ in &parts {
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
        words = xor_all((0..parts.len() * bytes).map(|table| {
            let (part, byte) = (&parts[parts.len() - 1 - table / bytes], table % bytes);
            let shifted = if byte == 0 {
                part.clone()
            } else {
                with_number(Op::Shr, part, (8 * byte) as f64)?
            };
            slice(&tables, 0, table * TABLE_LEN..(table + 1) * TABLE_LEN)?
                .gather(0, &shifted.cast(DType::U8))
        }))?;
        is_first = false;
    }
    let of_zeros =
        crc.output(modulus.product(crc.initial, shift_by(messages.shape()[axis]))) ^ crc.final_xor;
    with_literal(Op::Xor, &words.cast(DType::U64), Literal::new(of_zeros))?
        .view(|layout| layout.index(axis, 0))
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
