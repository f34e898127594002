//! The toolkit's libraries that are loaded only when something needs them.

use std::path::{Path, PathBuf};

use vsip_core::{Result, fail};

use super::search;

/// How to find a library, and what to say if that fails.
pub struct Library {
    pub title: &'static str,
    /// What needs it.
    pub purpose: &'static str,
    /// Its name in file names and in pip's packages.
    stem: &'static str,
    /// Its own major versions in CUDA 13 and in CUDA 12.
    versions: [u32; 2],
}

pub const CUBLAS: Library = Library {
    title: "cuBLAS",
    purpose: "matrix products and solves",
    stem: "cublas",
    versions: [13, 12],
};
pub const CUSOLVER: Library = Library {
    title: "cuSOLVER",
    purpose: "matrix factorisations",
    stem: "cusolver",
    versions: [12, 11],
};

impl Library {
    /// The first copy that `load` takes and that a driver for CUDA `driver_major` can run, with its
    /// path.
    pub fn find<A>(
        &self,
        driver_major: i32,
        load: impl Fn(&Path) -> Result<A, libloading::Error>,
    ) -> Result<(PathBuf, A)> {
        let names = self.file_names(driver_major);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        self.find_among(search::candidates(&names, self.stem), driver_major, load)
    }

    fn find_among<A>(
        &self,
        candidates: impl IntoIterator<Item = PathBuf>,
        driver_major: i32,
        load: impl Fn(&Path) -> Result<A, libloading::Error>,
    ) -> Result<(PathBuf, A)> {
        let mut rejections = Vec::new();
        for path in candidates {
            match load(&path) {
                Ok(api) => return Ok((path, api)),
                Err(_) if !path.exists() => {}
                Err(error) => {
                    rejections.push(format!("{} does not load ({error})", path.display()))
                }
            }
        }
        if rejections.is_empty() {
            rejections
                .push(format!("{} was not found", self.file_names(driver_major).join(" or ")));
        }
        let (Self { title, purpose, stem, .. }, suffix) =
            (self, if driver_major == 12 { "-cu12" } else { "" });
        fail!(
            Unavailable,
            "no usable {title}, which {purpose} need: {}. Install the CUDA toolkit or run `pip install \
             nvidia-{stem}{suffix}`, and if it is still not found set VSIP_CUDA_PATH to its folder",
            rejections.join("; ")
        )
    }

    fn file_names(&self, driver_major: i32) -> Vec<String> {
        let name = |version: &u32| match cfg!(windows) {
            true => format!("{}64_{version}.dll", self.stem),
            false => format!("lib{}.so.{version}", self.stem),
        };
        self.versions[usize::from(driver_major == 12)..].iter().map(name).collect()
    }
}

/// Loads a library for good, and calls nothing in it.
pub fn probe(path: &Path) -> Result<(), libloading::Error> {
    // SAFETY: a library of this name is the toolkit's, which is safe to load.
    unsafe { libloading::Library::new(path) }.map(std::mem::forget)
}

#[cfg(test)]
mod tests {
    use vsip_core::ErrorKind;

    use super::*;

    #[test]
    fn a_missing_library_is_an_error_that_names_it_and_the_cure() {
        for (driver, version, package) in
            [(12, "11", "nvidia-cusolver-cu12`"), (13, "12", "nvidia-cusolver`")]
        {
            let error = CUSOLVER.find_among([], driver, probe).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unavailable);
            for words in ["cuSOLVER", version, package, "VSIP_CUDA_PATH"] {
                assert!(error.to_string().contains(words), "{error}");
            }
        }
    }

    #[test]
    fn a_file_that_is_no_library_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = CUBLAS.find_among([file.path().into()], 13, probe).unwrap_err();
        assert!(error.to_string().contains(&format!("{} does not load", file.path().display())));
    }
}
