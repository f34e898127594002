//! The CUDA libraries, found and loaded at run time.

mod batch;
pub mod device;
pub mod event;
pub mod fork;
pub mod graph;
pub mod library;
pub mod nvrtc;
pub mod pinned;
pub mod search;
pub mod shortage;
pub mod stream;

/// Declares `Api`, the functions of one copy of a library. Each returns a status, 0 for success.
macro_rules! api {
    ($($field:ident = $symbol:literal($($argument:ty),*);)+) => {
        struct Api {
            $($field: unsafe extern "C" fn($($argument),*) -> std::ffi::c_int,)+
        }

        impl Api {
            fn load(path: &std::path::Path) -> Result<Self, libloading::Error> {
                // SAFETY: a library of this name is the toolkit's, which is safe to load, and
                // whose header declares these signatures.
                unsafe {
                    let library = libloading::Library::new(path)?;
                    let api = Self { $($field: *library.get($symbol)?,)+ };
                    // It stays loaded, so that the pointers stay valid.
                    std::mem::forget(library);
                    Ok(api)
                }
            }
        }
    };
}

pub(crate) use api;
