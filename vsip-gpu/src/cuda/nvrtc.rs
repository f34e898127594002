//! NVRTC, which compiles source text to a CUBIN.
//!
//! It is loaded here rather than by cudarc, which takes whichever copy the system finds first. A
//! machine often has several, and only some suit its driver and its GPU.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{fmt, mem, panic, ptr, thread};

use libloading::Library;
use vsip_core::{Result, fail};
use vsip_kernels::HEADERS;

use super::{api, search};

const FILE_NAMES: &[&str] = if cfg!(windows) {
    &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"]
} else {
    &["libnvrtc.so.13", "libnvrtc.so.12"]
};

/// Major and minor.
pub type Version = (i32, i32);

type Program = *mut c_void;
type Texts = *const *const c_char;

api! {
    version = "nvrtcVersion"(*mut c_int, *mut c_int);
    architecture_count = "nvrtcGetNumSupportedArchs"(*mut c_int);
    architectures = "nvrtcGetSupportedArchs"(*mut c_int);
    create = "nvrtcCreateProgram"(*mut Program, *const c_char, *const c_char, c_int, Texts, Texts);
    compile = "nvrtcCompileProgram"(Program, c_int, Texts);
    log_size = "nvrtcGetProgramLogSize"(Program, *mut usize);
    log = "nvrtcGetProgramLog"(Program, *mut c_char);
    cubin_size = "nvrtcGetCUBINSize"(Program, *mut usize);
    cubin = "nvrtcGetCUBIN"(Program, *mut c_char);
    destroy = "nvrtcDestroyProgram"(*mut Program);
}

impl Api {
    /// The version, and the architectures that it compiles for. Failures leave them empty.
    fn describe(&self) -> (Version, Vec<c_int>) {
        let (mut major, mut minor, mut count) = (0, 0, 0);
        // SAFETY: each pointer is to as many integers as its call writes.
        unsafe {
            (self.version)(&raw mut major, &raw mut minor);
            (self.architecture_count)(&raw mut count);
            let mut architectures = vec![0; count as usize];
            if count > 0 {
                (self.architectures)(architectures.as_mut_ptr());
            }
            ((major, minor), architectures)
        }
    }
}

/// A copy of NVRTC, set up for one architecture.
pub struct Compiler {
    api: Api,
    version: Version,
    architecture: u32,
    options: Vec<String>,
}

impl Compiler {
    /// The first NVRTC that can target `architecture`, and whose output a driver for CUDA
    /// `driver_major` can load.
    pub fn find(architecture: u32, driver_major: Option<i32>) -> Result<Self> {
        Self::find_among(search::candidates(FILE_NAMES, "cuda_nvrtc"), architecture, driver_major)
    }

    fn find_among(
        candidates: impl IntoIterator<Item = PathBuf>,
        architecture: u32,
        driver_major: Option<i32>,
    ) -> Result<Self> {
        let mut rejections = Vec::new();
        for path in candidates {
            let reason = match Api::load(&path) {
                Ok(api) => {
                    let (version, architectures) = api.describe();
                    match objection(version, &architectures, architecture, driver_major) {
                        Some(reason) => reason,
                        None => {
                            load_builtins(&path, version);
                            let options = options(version, architecture);
                            return Ok(Self { api, version, architecture, options });
                        }
                    }
                }
                Err(_) if !path.exists() => continue,
                Err(error) => format!("does not load ({error})"),
            };
            rejections.push(format!("{} {reason}", path.display()));
        }
        if rejections.is_empty() {
            rejections.push(format!("{} was not found", FILE_NAMES.join(" or ")));
        }
        let needs_12 = driver_major.is_none_or(|major| major == 12) || architecture < 75;
        let package = if needs_12 { "nvidia-cuda-nvrtc-cu12" } else { "nvidia-cuda-nvrtc" };
        fail!(
            Unavailable,
            "no usable NVRTC, the CUDA run-time compiler: {}. Install the CUDA toolkit or run \
             `pip install --upgrade {package}`, and if it is still not found set VSIP_CUDA_PATH to \
             its folder",
            rejections.join("; ")
        )
    }

    pub fn version(&self) -> Version {
        self.version
    }

    pub fn options(&self) -> &[String] {
        &self.options
    }

    /// Does the set-up that would make the process's first compilation twice as slow.
    pub fn warm_up(&self) {
        static DONE: Once = Once::new();
        // Whatever fails here fails again, and is reported, with the first real kernel.
        DONE.call_once(|| {
            drop(self.compile("__global__ void warm_up(float* x) { *x = exp(*x); }"))
        });
    }

    /// Compiles `source`, which may include the skeletons.
    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        // NVRTC recurses deeply, and the caller's stack may be small.
        const STACK_BYTES: usize = 16 << 20;
        thread::scope(|scope| {
            let thread = thread::Builder::new().name("vsip-nvrtc".into()).stack_size(STACK_BYTES);
            match thread.spawn_scoped(scope, || self.compile_on_this_thread(source)) {
                Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
                Err(error) => fail!(Compile, "no thread could be started for {self}: {error}"),
            }
        })
    }

    fn compile_on_this_thread(&self, source: &str) -> Result<Vec<u8>> {
        let text = CStrings::new([source]);
        let headers = CStrings::new(HEADERS.iter().map(|header| header.text));
        let names = CStrings::new(HEADERS.iter().map(|header| header.name));
        let options = CStrings::new(self.options.iter().map(String::as_str));
        let (api, mut program) = (&self.api, ptr::null_mut());
        // SAFETY: the strings outlive the calls, each list has the length given with it, and the
        // program is used only between its creation and its destruction.
        let (status, output) = unsafe {
            let status = (api.create)(
                &raw mut program,
                text.pointers[0],
                c"vsip.cu".as_ptr(),
                headers.count(),
                headers.pointers.as_ptr(),
                names.pointers.as_ptr(),
            );
            if status != 0 {
                fail!(Compile, "{self} could not create a program (status {status})");
            }
            let status = (api.compile)(program, options.count(), options.pointers.as_ptr());
            let (size_of, copy) =
                if status == 0 { (api.cubin_size, api.cubin) } else { (api.log_size, api.log) };
            let mut size = 0;
            size_of(program, &raw mut size);
            let mut output = vec![0_u8; size];
            if size > 0 && copy(program, output.as_mut_ptr().cast()) != 0 {
                output.clear();
            }
            (api.destroy)(&raw mut program);
            (status, output)
        };
        if status != 0 || output.is_empty() {
            let log = CStr::from_bytes_until_nul(&output).unwrap_or_default().to_string_lossy();
            fail!(Compile, "{self} rejected a kernel (status {status}):\n{log}\n{source}");
        }
        Ok(output)
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NVRTC {}.{} for sm_{}", self.version.0, self.version.1, self.architecture)
    }
}

/// NVRTC opens this companion by its bare name, and some builds do not look beside themselves. The
/// loader finds a library that is already loaded.
fn load_builtins(nvrtc: &Path, (major, minor): Version) {
    let name = if cfg!(windows) {
        format!("nvrtc-builtins64_{major}{minor}.dll")
    } else {
        format!("libnvrtc-builtins.so.{major}.{minor}")
    };
    // SAFETY: it is part of NVRTC, which would load it anyway, and reports it if it is missing.
    mem::forget(unsafe { Library::new(nvrtc.with_file_name(name)) });
}

/// Why an NVRTC that targets `supported` will not do, if it will not.
fn objection(
    (major, minor): Version,
    supported: &[c_int],
    architecture: u32,
    driver_major: Option<i32>,
) -> Option<String> {
    let problem = if major < 12 {
        "is older than 12".into()
    } else if let Some(driver) = driver_major.filter(|&driver| driver < major) {
        format!("is too new for this CUDA {driver} driver")
    } else if !supported.iter().any(|&known| u32::try_from(known) == Ok(architecture)) {
        format!("cannot compile for sm_{architecture}")
    } else {
        return None;
    };
    Some(format!("(version {major}.{minor}) {problem}"))
}

pub fn options(version: Version, architecture: u32) -> Vec<String> {
    let mut options = vec![
        format!("--gpu-architecture=sm_{architecture}"),
        "--std=c++17".into(),
        "--device-as-default-execution-space".into(),
        // The user's `*` and `+` round separately, as in Rust.
        "--fmad=false".into(),
    ];
    if version >= (12, 4) {
        // Leaves out declarations that no kernel uses, and that take time to parse.
        options.push("--minimal".into());
    }
    if version >= (12, 9) {
        // NVRTC's own disk cache would only duplicate ours.
        options.push("--no-cache".into());
    }
    options
}

/// A list of strings as C takes them.
struct CStrings {
    pointers: Vec<*const c_char>,
    _owners: Vec<CString>,
}

impl CStrings {
    fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let owned = |text| CString::new(text).expect("our source text has no NUL");
        let owners: Vec<CString> = texts.into_iter().map(owned).collect();
        Self { pointers: owners.iter().map(|text| text.as_ptr()).collect(), _owners: owners }
    }

    fn count(&self) -> c_int {
        self.pointers.len() as c_int
    }
}

#[cfg(test)]
mod tests {
    use vsip_core::ErrorKind;

    use super::*;

    #[test]
    fn a_missing_nvrtc_is_an_error_that_names_it_and_the_cure() {
        let error = Compiler::find_among([], 90, Some(12)).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        for words in [FILE_NAMES[1], "nvidia-cuda-nvrtc-cu12", "VSIP_CUDA_PATH"] {
            assert!(error.to_string().contains(words), "{error}");
        }
    }

    #[test]
    fn a_file_that_is_no_library_is_named() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = Compiler::find_among([file.path().into()], 90, None).err().unwrap();
        assert!(error.to_string().contains(&format!("{} does not load", file.path().display())));
    }

    #[test]
    fn an_nvrtc_must_suit_the_driver_and_the_gpu() {
        let verdict = |version, architecture, driver| {
            objection(version, &[75, 90], architecture, Some(driver)).unwrap_or_default()
        };
        assert_eq!(verdict((12, 9), 90, 12), "");
        assert_eq!(verdict((12, 0), 75, 13), "");
        assert_eq!(verdict((11, 8), 90, 12), "(version 11.8) is older than 12");
        assert_eq!(verdict((13, 0), 90, 12), "(version 13.0) is too new for this CUDA 12 driver");
        assert_eq!(verdict((13, 0), 70, 13), "(version 13.0) cannot compile for sm_70");
    }

    #[test]
    #[ignore = "needs NVRTC"]
    fn an_unknown_architecture_is_unavailable() {
        let error = Compiler::find(999, None).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains("cannot compile for sm_999"), "{error}");
    }

    #[test]
    #[ignore = "needs NVRTC"]
    fn bad_source_gives_the_compilers_log() {
        let error = Compiler::find(75, None).unwrap().compile("int x = y;").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Compile);
        assert!(error.to_string().contains("\"y\" is undefined"), "{error}");
    }
}
