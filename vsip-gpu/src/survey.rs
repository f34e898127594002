//! Probes which parts of CUDA this machine has.

use vsip_core::Result;

use crate::cuda::device::{Device, check_driver, driver_version};
use crate::cuda::library::{CUBLAS, CUSOLVER, probe};
use crate::cuda::nvrtc::Compiler;

/// The architecture that NVRTC is asked for where there is no GPU.
const COMMON_ARCHITECTURE: u32 = 80;

/// A part of CUDA, and whether it is there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Component {
    /// Such as `driver`, `cuda:0` or `cuBLAS`.
    pub name: String,
    /// What needs it.
    pub purpose: &'static str,
    /// What was found, or an error that says what to install.
    pub found: Result<String>,
}

fn gpus() -> impl Iterator<Item = Device> {
    (0..).map_while(|ordinal| Device::find(ordinal).ok())
}

/// The GPUs that the driver shows, up to the first that is too old. It opens none.
pub fn gpu_count() -> usize {
    gpus().count()
}

/// The driver, each GPU, and each library. It loads them all, which may take a second or two.
pub fn survey() -> Vec<Component> {
    let component =
        |name: &str, purpose, found| Component { name: name.to_owned(), purpose, found };
    let driver = check_driver(driver_version());
    let mut components = vec![component(
        "driver",
        "any use of a GPU",
        driver.clone().map(|major| format!("for CUDA {major}")),
    )];
    let gpus: Vec<Device> = gpus().collect();
    let describe = |gpu: &Device| Ok(format!("{gpu}, sm_{}", gpu.architecture));
    components.extend(
        gpus.iter()
            .map(|gpu| component(&format!("cuda:{}", gpu.ordinal), "computing", describe(gpu))),
    );
    if driver.is_ok() && gpus.is_empty() {
        components.push(component(
            "cuda:0",
            "computing",
            Device::find(0).and_then(|gpu| describe(&gpu)),
        ));
    }
    let architecture = gpus.first().map_or(COMMON_ARCHITECTURE, |gpu| gpu.architecture);
    let compiler = Compiler::find(architecture, driver.clone().ok());
    components.push(component(
        "NVRTC",
        "any use of a GPU",
        compiler.map(|compiler| compiler.to_string()),
    ));
    components.extend([CUBLAS, CUSOLVER].map(|library| {
        // With no driver any release counts, and the advice is for the one that suits every driver.
        let find = |major: i32| library.find(major, probe);
        let found = driver.clone().map_or_else(|_| find(13).or_else(|_| find(12)), find);
        component(
            library.title,
            library.purpose,
            found.map(|(path, ())| path.display().to_string()),
        )
    }));
    components
}
