//! What cuBLAS and cuSOLVER share: a copy of each function for each type, and their constants.

use std::ffi::c_int;

use vsip_core::{DType, Literal};

pub const UPPER: c_int = 1;
pub const LOWER: c_int = 0;
pub const LEFT: c_int = 0;
pub const RIGHT: c_int = 1;
pub const PLAIN: c_int = 0;
pub const TRANSPOSED: c_int = 1;
pub const ADJOINT: c_int = 2;

/// The types that have functions of their own, with the letters that name them.
pub const LETTERS: [(DType, &str); 4] =
    [(DType::F32, "S"), (DType::F64, "D"), (DType::C32, "C"), (DType::C64, "Z")];

/// Like `api!`, for a struct `Typed`. The type's letter replaces the `?` in a symbol, and complex
/// types take the second symbol if there is one.
macro_rules! typed_api {
    ($($field:ident = $symbol:literal $(| $complex:literal)? ($($argument:ty),*);)+) => {
        pub struct Typed {
            dtype: vsip_core::DType,
            $(pub $field: unsafe extern "C" fn($($argument),*) -> std::ffi::c_int,)+
        }

        impl Typed {
            fn load_all(path: &std::path::Path) -> Result<Vec<Self>, libloading::Error> {
                // SAFETY: a library of this name is the toolkit's, which is safe to load, and whose
                // header declares these signatures. It stays loaded, so that the pointers stay
                // valid.
                unsafe {
                    let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
                    let load = |&(dtype, letter): &(vsip_core::DType, &str)| {
                        let name = |symbols: &[&str]| {
                            let last = if dtype.is_complex() { symbols.len() - 1 } else { 0 };
                            symbols[last].replace('?', letter)
                        };
                        Ok(Self { dtype, $($field: *library.get(&name(&[$symbol $(, $complex)?])[..])?,)+ })
                    };
                    $crate::linalg::typed::LETTERS.iter().map(load).collect()
                }
            }

            fn of(all: &[Self], dtype: vsip_core::DType) -> &Self {
                all.iter().find(|typed| typed.dtype == dtype).expect("only products take other types")
            }
        }
    };
}

pub(super) use typed_api;

/// The `cudaDataType`.
pub fn type_code(dtype: DType) -> c_int {
    match dtype {
        DType::F32 => 0,
        DType::F64 => 1,
        DType::F16 => 2,
        DType::C32 => 4,
        DType::C64 => 5,
        other => unreachable!("there is no linear algebra in {other}"),
    }
}

/// A number on the host, aligned as CUDA's widest complex type is.
#[repr(C, align(16))]
pub struct Number([u8; 16]);

impl Number {
    pub fn new(value: f64, dtype: DType) -> Self {
        let mut bytes = [0; 16];
        bytes[..dtype.size()].copy_from_slice(Literal::from_f64(value, dtype).bytes());
        Self(bytes)
    }
}
