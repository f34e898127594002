//! Packing and unpacking bits, folds by exclusive or, and CRCs.

use ndarray::{Axis, Dimension};
use vsip_core::operations::bits::{self, BitOrder};
use vsip_core::operations::crc::{self, Crc};

use super::{Array, HasAxes, Scalar};
use crate::{Bits, Result, or_panic};

impl<D: HasAxes> Array<bool, D> {
    /// A byte for every eight bits along `axis`. Zeros fill the last.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::BitOrder::{LsbFirst, MsbFirst};
    ///
    /// let bits = Vector::from([true, false, true]);
    /// assert_eq!(bits.pack_bits(Axis(0), MsbFirst).to_vec()?, [0b1010_0000]);
    /// assert_eq!(bits.pack_bits(Axis(0), LsbFirst).to_vec()?, [0b101]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "packbits")]
    #[track_caller]
    pub fn pack_bits(&self, axis: Axis, order: BitOrder) -> Array<u8, D> {
        or_panic(self.try_pack_bits(axis, order))
    }

    /// [`pack_bits`](Self::pack_bits), returning the error.
    pub fn try_pack_bits(&self, axis: Axis, order: BitOrder) -> Result<Array<u8, D>> {
        bits::pack_bits(&self.node, axis.0, order).map(Array::wrap)
    }

    /// The CRC of each message of bits along `axis`, which it removes. A message may have any length, and its bits go
    /// in as they come.
    #[track_caller]
    pub fn crc(&self, axis: Axis, crc: Crc) -> Array<u64, D::Smaller> {
        or_panic(self.try_crc(axis, crc))
    }

    /// `crc`, returning the error.
    pub fn try_crc(&self, axis: Axis, crc: Crc) -> Result<Array<u64, D::Smaller>> {
        crc::crc(&self.node, axis.0, crc).map(Array::wrap)
    }
}

impl<D: HasAxes> Array<u8, D> {
    /// Eight bits for each byte along `axis`: the inverse of [`pack_bits`](Array::pack_bits).
    #[doc(alias = "unpackbits")]
    #[track_caller]
    pub fn unpack_bits(&self, axis: Axis, order: BitOrder) -> Array<bool, D> {
        or_panic(self.try_unpack_bits(axis, order))
    }

    /// [`unpack_bits`](Self::unpack_bits), returning the error.
    pub fn try_unpack_bits(&self, axis: Axis, order: BitOrder) -> Result<Array<bool, D>> {
        bits::unpack_bits(&self.node, axis.0, order).map(Array::wrap)
    }

    /// The CRC of each message of bytes along `axis`, which it removes. One long message is as parallel as many
    /// short ones.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::Crc;
    ///
    /// let message = Vector::from(*b"123456789");
    /// assert_eq!(message.crc(Axis(0), Crc::ISO_HDLC).get()?, 0xcbf4_3926);
    /// assert_eq!(message.crc(Axis(0), Crc::new(8, 0x07)).get()?, 0xf4);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "crc32", alias = "checksum")]
    #[track_caller]
    pub fn crc(&self, axis: Axis, crc: Crc) -> Array<u64, D::Smaller> {
        or_panic(self.try_crc(axis, crc))
    }

    /// `crc`, returning the error.
    pub fn try_crc(&self, axis: Axis, crc: Crc) -> Result<Array<u64, D::Smaller>> {
        crc::crc(&self.node, axis.0, crc).map(Array::wrap)
    }
}

impl<T: Bits, D: Dimension> Array<T, D> {
    /// The exclusive or of all the elements, 0 if there are none. Of `bool`s it is their parity.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::from([0b011_u8, 0b110, 0b100]).xor_fold().get()?, 0b001);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "parity")]
    #[track_caller]
    pub fn xor_fold(&self) -> Scalar<T> {
        Array::wrap(or_panic(bits::xor_fold(&self.node, None)))
    }
}

impl<T: Bits, D: HasAxes> Array<T, D> {
    /// [`xor_fold`](Self::xor_fold) along one axis, which it removes.
    #[track_caller]
    pub fn xor_fold_axis(&self, axis: Axis) -> Array<T, D::Smaller> {
        or_panic(self.try_xor_fold_axis(axis))
    }

    /// [`xor_fold_axis`](Self::xor_fold_axis), returning the error.
    pub fn try_xor_fold_axis(&self, axis: Axis) -> Result<Array<T, D::Smaller>> {
        bits::xor_fold(&self.node, Some(axis.0)).map(Array::wrap)
    }
}
