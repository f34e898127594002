//! Finds the driver and a GPU, without letting cudarc panic on what is missing.

use std::ffi::c_int;
use std::fmt;

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{self, CUdevice, CUdevice_attribute as Attribute, CUresult};
use vsip_core::{Error, ErrorKind, Result, fail};

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
const CURE: &str =
    "Install an NVIDIA driver of release 525 or later, or choose the CPU, as VSIP_DEVICE=cpu does";
/// Volta, the first with `__grid_constant__` parameters.
const OLDEST_ARCHITECTURE: u32 = 70;

/// What the driver says about one GPU.
pub struct Device {
    pub ordinal: usize,
    pub handle: CUdevice,
    pub name: String,
    /// The compute capability, such as 90.
    pub architecture: u32,
    pub memory_bytes: usize,
    /// The most shared memory that a block can ask for.
    pub shared_bytes: usize,
    pub multiprocessors: usize,
    /// Whether it can read ordinary host memory, and so may do so after a copy call has returned.
    pub reads_pageable_memory: bool,
    /// The newest CUDA release that the driver supports.
    pub driver_major: i32,
}

impl Device {
    pub fn find(ordinal: usize) -> Result<Self> {
        let driver_major = check_driver(driver_version())?;
        super::fork::note_start()?;
        let count = match result::init().and_then(|()| result::device::get_count()) {
            Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => 0,
            outcome => outcome.map_err(cannot_start)?,
        };
        let Some(number) = c_int::try_from(ordinal).ok().filter(|&number| number < count) else {
            fail!(
                Unavailable,
                "there is no cuda:{ordinal}: {LIBRARY} sees {count} GPUs. Check `nvidia-smi` and \
                 CUDA_VISIBLE_DEVICES, or choose another device"
            );
        };
        let device = Self::query(ordinal, number, driver_major).map_err(cannot_start)?;
        if device.architecture < OLDEST_ARCHITECTURE {
            fail!(
                Unavailable,
                "cuda:{ordinal} ({}) is sm_{}, and sm_{OLDEST_ARCHITECTURE} or later is needed. \
                 Choose another device",
                device.name,
                device.architecture
            );
        }
        Ok(device)
    }

    fn query(ordinal: usize, number: c_int, driver_major: i32) -> Result<Self, DriverError> {
        let handle = result::device::get(number)?;
        // SAFETY: the handle came from the driver.
        let attribute = |attribute| unsafe { result::device::get_attribute(handle, attribute) };
        let major = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let pageable = attribute(Attribute::CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS)?;
        let shared = attribute(Attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
        let multiprocessors = attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        Ok(Self {
            ordinal,
            handle,
            name: result::device::get_name(handle)?,
            architecture: (10 * major + minor).unsigned_abs(),
            // SAFETY: as above.
            memory_bytes: unsafe { result::device::total_mem(handle) }?,
            shared_bytes: shared as usize,
            multiprocessors: multiprocessors as usize,
            reads_pageable_memory: pageable != 0,
            driver_major,
        })
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} MiB", self.name, self.memory_bytes >> 20)
    }
}

/// The error for a driver that is there but will not work.
pub fn cannot_start(error: DriverError) -> Error {
    let message = format!(
        "the CUDA driver ({LIBRARY}) could not open the GPU: {:?}. Check that `nvidia-smi` works \
         and that the GPU is free. {CURE}",
        error.0
    );
    Error::new(ErrorKind::Unavailable, message)
}

/// `1000 * major + 10 * minor`, or 0 if the library will not say, or `None` if there is no library.
pub fn driver_version() -> Option<c_int> {
    // SAFETY: a library of this name is the driver, which is safe to load. `culib` panics only
    // if it is absent, and the function has this signature in every release.
    unsafe {
        let library = sys::is_culib_present().then(|| sys::culib())?;
        let mut version = 0;
        if let Ok(get) =
            library.get::<unsafe extern "C" fn(*mut c_int) -> c_int>("cuDriverGetVersion")
        {
            get(&raw mut version);
        }
        Some(version)
    }
}

/// The driver's major version. From 12 on it has every function that this crate calls.
pub fn check_driver(version: Option<c_int>) -> Result<i32> {
    match version {
        None => fail!(Unavailable, "the CUDA driver ({LIBRARY}) was not found. {CURE}"),
        Some(version) if version < 12_000 => fail!(
            Unavailable,
            "the CUDA driver ({LIBRARY}) supports CUDA {}.{}, and 12 or later is needed. {CURE}",
            version / 1000,
            version % 1000 / 10
        ),
        Some(version) => Ok(version / 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_old_driver_is_an_error_that_names_it_and_the_cure() {
        for (version, cause) in [(None, "was not found"), (Some(11_080), "supports CUDA 11.8")] {
            let error = check_driver(version).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unavailable);
            for words in [LIBRARY, cause, "Install an NVIDIA driver"] {
                assert!(error.to_string().contains(words), "{error}");
            }
        }
        assert_eq!(check_driver(Some(12_000)), Ok(12));
    }

    #[test]
    fn a_device_that_is_not_there_is_unavailable_with_or_without_a_driver() {
        let error = Device::find(usize::MAX).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains(LIBRARY), "{error}");
    }
}
