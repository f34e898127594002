//! Turns kernels into launchers, and compiles the code for each kernel key once.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vsip_core::backend::{Address, Arguments, Counters, Launcher};
use vsip_core::kernel::Kernel;
use vsip_core::memory::{Buffer, lock};
use vsip_core::{Result, fail};
use vsip_kernels::HEADERS;

use crate::cuda::nvrtc::Compiler;
use crate::cuda::shortage::reclaiming;
use crate::disk_cache::{DiskCache, Key};
use crate::kernel_key::KernelKey;
use crate::launch_plan::LaunchPlan;
use crate::parameters::Parameters;
use crate::primitive::{Limits, Scratch};
use crate::source::kernel_name;

/// An allowance for what the driver keeps for a module, besides its image.
const MODULE_BYTES: usize = 32 << 10;

/// The size of a launch.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub blocks: u32,
    pub threads: u32,
    pub shared_bytes: u32,
}

/// What runs compiled code: a GPU, or a stand-in for one.
pub trait Target: Send + Sync + 'static {
    /// Loaded code.
    type Module: Send + Sync;
    /// An entry point, valid until its module is unloaded.
    type Function: Send + Sync;

    /// Loads a CUBIN, and finds the kernels of these names, which take `shared_bytes` at launch.
    fn load(
        &self,
        cubin: &[u8],
        names: &[String],
        shared_bytes: usize,
    ) -> Result<(Self::Module, Vec<Self::Function>)>;

    /// Unloads code, once the work so far has finished.
    ///
    /// # Safety
    /// None of its functions is launched again.
    unsafe fn unload(&self, modules: Vec<Self::Module>);

    /// As [`Backend::upload`](vsip_core::backend::Backend::upload).
    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()>;

    /// Queues a kernel.
    ///
    /// # Safety
    /// `parameter` is the function's one argument, and makes it stay in bounds on this grid.
    unsafe fn launch(&self, function: &Self::Function, grid: Grid, parameter: &[u8]) -> Result<()>;
}

pub struct Engine<T: Target> {
    pub target: T,
    pub limits: Limits,
    compiler: Compiler,
    toolchain: Key,
    disk: Option<DiskCache>,
    modules: Mutex<FxHashMap<Arc<KernelKey>, Arc<Module<T>>>>,
    /// Those that have been prepared, and that no thread has yet started to build.
    unbuilt: Mutex<Vec<Weak<Module<T>>>>,
    /// Code that has no kernel key, cached by its source.
    others: Mutex<FxHashMap<String, Arc<Vec<T::Function>>>>,
    /// All that is loaded. Code is in use while anything else holds its functions.
    loaded: Mutex<Vec<Loaded<T>>>,
}

struct Loaded<T: Target> {
    module: T::Module,
    functions: Arc<Vec<T::Function>>,
    bytes: usize,
}

/// The code for one kernel key, built by the first launch of its plan.
struct Module<T: Target> {
    kernel_key: Arc<KernelKey>,
    functions: OnceLock<Arc<Vec<T::Function>>>,
    /// Makes other threads wait for a build instead of repeating it.
    building: Mutex<()>,
}

impl<T: Target> Engine<T> {
    pub fn new(
        target: T,
        limits: Limits,
        compiler: Compiler,
        cache_dir: Option<PathBuf>,
    ) -> Arc<Self> {
        let headers = HEADERS.iter().flat_map(|header| [header.name, header.text]);
        let toolchain = Key::of_toolchain(compiler.version(), compiler.options(), headers);
        let disk = cache_dir.map(DiskCache::new);
        Arc::new(Self {
            target,
            limits,
            compiler,
            toolchain,
            disk,
            modules: Mutex::default(),
            unbuilt: Mutex::default(),
            others: Mutex::default(),
            loaded: Mutex::default(),
        })
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    pub fn prepare(self: &Arc<Self>, kernel: &Kernel) -> Result<Box<dyn Launcher>> {
        let plans = LaunchPlan::all(kernel, self.limits);
        let plans = plans.filter(|plan| plan.blocks.iter().any(|&count| count > 0));
        let parts: Vec<Part<T>> = plans.map(|plan| self.part(plan)).collect::<Result<_>>()?;
        let scratch_bytes = parts.iter().map(|part| part.scratch.bytes()).max().unwrap_or(0);
        Ok(Box::new(Prepared { engine: self.clone(), parts, scratch_bytes }))
    }

    fn part(&self, plan: LaunchPlan) -> Result<Part<T>> {
        let LaunchPlan { kernel_key, parameters, blocks, scratch } = plan;
        if let Some(count) = blocks.iter().find(|&&count| i32::try_from(count).is_err()) {
            // The number of blocks follows from the size of the output, and no GPU holds an output
            // this large.
            fail!(OutOfMemory, "out of memory: a result that takes {count} blocks fits no GPU");
        }
        let threads = kernel_key.skeleton.threads as u32;
        let shared_bytes = kernel_key.skeleton.shared_bytes() as u32;
        let grid = |&count: &usize| Grid { blocks: count as u32, threads, shared_bytes };
        let grids = blocks.iter().map(grid).collect();
        let module = lock(&self.modules)
            .entry(Arc::new(kernel_key))
            .or_insert_with_key(|kernel_key| {
                let (functions, building) = Default::default();
                let module =
                    Arc::new(Module { kernel_key: kernel_key.clone(), functions, building });
                lock(&self.unbuilt).push(Arc::downgrade(&module));
                module
            })
            .clone();
        Ok(Part { module, parameters, grids, scratch })
    }

    /// About how much memory the loaded code takes.
    pub fn code_bytes(&self) -> usize {
        lock(&self.loaded).iter().map(|code| code.bytes).sum()
    }

    /// Unloads the code that no launcher holds.
    pub fn unload_idle_code(&self) {
        lock(&self.modules).retain(|_, module| Arc::strong_count(module) > 1);
        lock(&self.others).retain(|_, functions| Arc::strong_count(functions) > 2);
        let is_idle = |code: &mut Loaded<T>| Arc::strong_count(&code.functions) == 1;
        let idle = lock(&self.loaded).extract_if(.., is_idle).map(|code| code.module).collect();
        // SAFETY: nothing holds their functions any more.
        unsafe { self.target.unload(idle) };
    }

    /// The text that `prepare` has compiled for `kernel`, whatever its buffers' alignment.
    pub fn source(&self, kernel: &Kernel) -> String {
        let texts = LaunchPlan::all(kernel, self.limits).map(|plan| plan.kernel_key.to_string());
        texts.collect::<Vec<_>>().join("\n")
    }

    /// Builds all that has been prepared, such as the kernels of a new plan, on as many threads as there
    /// are processors. A module that fails is tried again by its own launch, which reports the error.
    #[cold]
    fn build_side_by_side(&self, counters: &Counters) {
        let next = || lock(&self.unbuilt).pop();
        let work = || {
            for module in std::iter::from_fn(next).filter_map(|module| module.upgrade()) {
                let _ = self.build(&module, counters);
            }
        };
        let processors = thread::available_parallelism().map_or(1, usize::from);
        let threads = processors.min(lock(&self.unbuilt).len());
        thread::scope(|scope| {
            // If a thread cannot start, the others take its share.
            (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    }

    fn build(&self, module: &Module<T>, counters: &Counters) -> Result<()> {
        let _building = lock(&module.building);
        if module.functions.get().is_some() {
            return Ok(());
        }
        let skeleton = &module.kernel_key.skeleton;
        let names: Vec<String> = skeleton.entries.iter().map(|entry| kernel_name(entry)).collect();
        let functions = self.load_or_compile(
            &module.kernel_key.to_string(),
            &names,
            skeleton.shared_bytes(),
            counters,
        )?;
        module.functions.get_or_init(|| functions);
        Ok(())
    }

    /// The kernels of these `names` in `source`, which is built once. Each takes one parameter, and
    /// up to `shared_bytes` at launch.
    pub fn build_source(
        &self,
        source: &str,
        names: &[String],
        shared_bytes: usize,
        counters: &Counters,
    ) -> Result<Arc<Vec<T::Function>>> {
        if let Some(functions) = lock(&self.others).get(source) {
            return Ok(functions.clone());
        }
        let functions = self.load_or_compile(source, names, shared_bytes, counters)?;
        Ok(lock(&self.others).entry(source.to_owned()).or_insert(functions).clone())
    }

    fn load_or_compile(
        &self,
        source: &str,
        names: &[String],
        shared_bytes: usize,
        counters: &Counters,
    ) -> Result<Arc<Vec<T::Function>>> {
        let key = self.toolchain.with_source(source);
        let load = |cubin: &[u8]| {
            let (module, functions) = self.target.load(cubin, names, shared_bytes)?;
            let (functions, bytes) = (Arc::new(functions), cubin.len() + MODULE_BYTES);
            lock(&self.loaded).push(Loaded { module, functions: functions.clone(), bytes });
            Ok(functions)
        };
        if let Some(cubin) = self.disk.as_ref().and_then(|disk| disk.read(key))
            && let Ok(functions) = load(&cubin)
        {
            counters.disk_hits.fetch_add(1, Relaxed);
            return Ok(functions);
        }
        let cubin = self.compiler.compile(source)?;
        counters.compiles.fetch_add(1, Relaxed);
        if let Some(disk) = &self.disk {
            // A folder that cannot be written only costs the next process a compilation.
            let _ = disk.write(key, &cubin);
        }
        load(&cubin)
    }
}

struct Prepared<T: Target> {
    engine: Arc<Engine<T>>,
    parts: Vec<Part<T>>,
    scratch_bytes: usize,
}

/// The launches of one module.
struct Part<T: Target> {
    module: Arc<Module<T>>,
    parameters: Parameters,
    grids: SmallVec<[Grid; 3]>,
    scratch: Scratch,
}

impl<T: Target> Launcher for Prepared<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        reclaiming(arguments.pool, || unsafe { self.attempt(arguments) })
    }
}

impl<T: Target> Prepared<T> {
    /// # Safety
    /// As for [`Launcher::launch`].
    unsafe fn attempt(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Self { engine, parts, scratch_bytes } = self;
        for Part { module, .. } in parts.iter().filter(|part| part.module.functions.get().is_none())
        {
            engine.build_side_by_side(arguments.counters);
            engine.build(module, arguments.counters)?;
        }
        let scratch =
            (*scratch_bytes > 0).then(|| arguments.pool.allocate(*scratch_bytes)).transpose()?;
        let address = scratch.as_ref().map_or(0, Buffer::address);
        // SAFETY: the caller's promise is the same, and the scratch memory is enough for each part.
        parts.iter().try_for_each(|part| unsafe { part.launch(&engine.target, arguments, address) })
    }
}

impl<T: Target> Part<T> {
    /// # Safety
    /// As for [`Launcher::launch`], and `scratch` has the room that this part needs.
    unsafe fn launch(&self, target: &T, arguments: &Arguments<'_>, scratch: Address) -> Result<()> {
        let (functions, pool) =
            (self.module.functions.get().expect("it has been built"), arguments.pool);
        let spills = self.module.kernel_key.spills_parameters();
        let spill = spills.then(|| pool.allocate(self.parameters.size())).transpose()?;
        for (number, &grid) in self.grids.iter().enumerate().filter(|(_, grid)| grid.blocks > 0) {
            let mut parameter = self.parameters.fill(arguments, scratch, number);
            if let Some(spill) = &spill {
                // SAFETY: the buffer is ours and large enough, and the copy follows earlier
                // launches.
                unsafe { target.upload(&parameter, spill.address()) }?;
                parameter = SmallVec::from_slice(&spill.address().to_le_bytes());
            }
            let function = &functions[number.min(functions.len() - 1)];
            // SAFETY: the code, the parameters and the grid come from one kernel, whose accesses
            // the caller vouches for.
            unsafe { target.launch(function, grid, &parameter) }?;
        }
        Ok(())
    }
}
