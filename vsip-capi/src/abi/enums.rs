//! The standard's enumerations.

use std::ffi::c_int;

use vsip::Result;

use super::{Argument, Output, named};
use crate::memory::Site;

macro_rules! enumerations {
    ($(
        #[doc = $doc:literal]
        $Enum:ident as $name:ident { $($Variant:ident as $constant:ident = $value:literal,)+ }
    )+) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(C)]
        pub enum $Enum {
            $($Variant = $value,)+
        }

        named!($Enum: stringify!($name););

        impl Argument for $Enum {
            type C = c_int;

            unsafe fn from_c(value: c_int, label: &'static str, _: Site) -> Result<Self> {
                match value {
                    $($value => Ok(Self::$Variant),)+
                    _ => Err(crate::misuse(format_args!(
                        "`{label}` is {value}, which is no {}",
                        stringify!($name)
                    ))),
                }
            }
        }

        impl Output for $Enum {
            type C = Self;

            fn into_c(self) -> Self {
                self
            }
        }

        #[cfg(feature = "header")]
        inventory::submit!(crate::header::Entry {
            name: stringify!($name),
            doc: $doc.trim_ascii(),
            place: (stringify!($name), 0),
            form: crate::header::Form::Enumeration(&[$((stringify!($constant), $value)),+]),
        });
    )+};
}

enumerations! {
    /// What to favour. `VSIP_ALG_NOISE` makes filters take direct sums, and the others change nothing.
    AlgorithmHint as vsip_alg_hint {
        Time as VSIP_ALG_TIME = 0,
        Space as VSIP_ALG_SPACE = 1,
        Noise as VSIP_ALG_NOISE = 2,
    }
    /// Whether a correlation is divided by its number of terms.
    Bias as vsip_bias {
        Biased as VSIP_BIASED = 0,
        Unbiased as VSIP_UNBIASED = 1,
    }
    /// How complex data lies in memory.
    ComplexStorage as vsip_cmplx_mem {
        Interleaved as VSIP_CMPLX_INTERLEAVED = 0,
        Split as VSIP_CMPLX_SPLIT = 1,
        Either as VSIP_CMPLX_NONE = 2,
    }
    /// The sign of a transform's exponent.
    Direction as vsip_fft_dir {
        Forward as VSIP_FFT_FWD = -1,
        Inverse as VSIP_FFT_INV = 1,
    }
    /// Whether a transform overwrites its input.
    Placement as vsip_fft_place {
        InPlace as VSIP_FFT_IP = 0,
        OutOfPlace as VSIP_FFT_OP = 1,
    }
    /// Whether counts start from zero.
    HistogramOption as vsip_hist_opt {
        Reset as VSIP_HIST_RESET = 1,
        Accumulate as VSIP_HIST_ACCUM = 2,
    }
    /// Which lines of a matrix are dense, or are worked on.
    Major as vsip_major {
        Row as VSIP_ROW = 0,
        Column as VSIP_COL = 1,
    }
    /// The form in which a matrix is used.
    MatrixOperation as vsip_mat_op {
        Plain as VSIP_MAT_NTRANS = 0,
        Transposed as VSIP_MAT_TRANS = 1,
        Hermitian as VSIP_MAT_HERM = 2,
        Conjugated as VSIP_MAT_CONJ = 3,
    }
    /// The side of a product that a factor stands on.
    Side as vsip_mat_side {
        Left as VSIP_MAT_LSIDE = 0,
        Right as VSIP_MAT_RSIDE = 1,
    }
    /// The half of a matrix that is read.
    Triangle as vsip_mat_uplo {
        Lower as VSIP_TR_LOW = 0,
        Upper as VSIP_TR_UPP = 1,
    }
    /// How a block will be used. It is checked and not used.
    MemoryHint as vsip_memory_hint {
        None as VSIP_MEM_NONE = 0,
        ReadOnly as VSIP_MEM_RDONLY = 1,
        Constant as VSIP_MEM_CONST = 2,
        Shared as VSIP_MEM_SHARED = 3,
        SharedReadOnly as VSIP_MEM_SHARED_RDONLY = 4,
        SharedConstant as VSIP_MEM_SHARED_CONST = 5,
    }
    /// Whether a filter carries on from one call to the next.
    State as vsip_obj_state {
        NoSave as VSIP_STATE_NO_SAVE = 1,
        Save as VSIP_STATE_SAVE = 2,
    }
    /// The system that a QR factorisation solves.
    QrProblem as vsip_qrd_prob {
        Covariance as VSIP_COV = 0,
        LeastSquares as VSIP_LLS = 1,
    }
    /// How much of Q is kept.
    QrOption as vsip_qrd_qopt {
        NoQ as VSIP_QRD_NOSAVEQ = 0,
        FullQ as VSIP_QRD_SAVEQ = 1,
        ThinQ as VSIP_QRD_SAVEQ1 = 2,
    }
    /// Whether random numbers are those of every other VSIPL.
    Generator as vsip_rng {
        Portable as VSIP_PRNG = 0,
        NonPortable as VSIP_NPRNG = 1,
    }
    /// The order of a sort.
    SortDirection as vsip_sort_dir {
        Ascending as VSIP_SORT_ASCENDING = 0,
        Descending as VSIP_SORT_DESCENDING = 1,
    }
    /// What a sort compares.
    SortMode as vsip_sort_mode {
        ByValue as VSIP_SORT_BYVALUE = 0,
        ByMagnitude as VSIP_SORT_BYMAGNITUDE = 1,
    }
    /// Which outputs of a convolution or a correlation are kept.
    Support as vsip_support_region {
        Full as VSIP_SUPPORT_FULL = 0,
        Same as VSIP_SUPPORT_SAME = 1,
        Minimum as VSIP_SUPPORT_MIN = 2,
    }
    /// How many singular vectors are kept.
    SvdOption as vsip_svd_uv {
        None as VSIP_SVD_UVNOS = 0,
        Full as VSIP_SVD_UVFULL = 1,
        Thin as VSIP_SVD_UVPART = 2,
    }
    /// Whether a kernel is given whole or by its first half.
    Symmetry as vsip_symmetry {
        None as VSIP_NONSYM = 0,
        OddLength as VSIP_SYM_EVEN_LEN_ODD = 1,
        EvenLength as VSIP_SYM_EVEN_LEN_EVEN = 2,
    }
    /// Which axis of a tensor is dense.
    TensorMajor as vsip_tmajor {
        Trailing as VSIP_TRAILING = 0,
        Leading as VSIP_LEADING = 1,
    }
    /// A matrix within a tensor.
    Plane as vsip_tmslice {
        Yx as VSIP_TMYX = 0,
        Zx as VSIP_TMZX = 1,
        Zy as VSIP_TMZY = 2,
    }
    /// An order of a tensor's axes.
    Transposition as vsip_ttrans {
        None as VSIP_TTRANS_NOP = 0,
        Yx as VSIP_TTRANS_YX = 1,
        Zy as VSIP_TTRANS_ZY = 2,
        Zx as VSIP_TTRANS_ZX = 3,
        YxZy as VSIP_TTRANS_YXZY = 4,
        YxZx as VSIP_TTRANS_YXZX = 5,
    }
    /// A vector within a tensor.
    Line as vsip_tvslice {
        X as VSIP_TVX = 0,
        Y as VSIP_TVY = 1,
        Z as VSIP_TVZ = 2,
    }
}

impl Major {
    /// The axis of a matrix that these lines run along.
    pub fn axis(self) -> vsip::Axis {
        vsip::Axis(usize::from(self == Self::Row))
    }
}
