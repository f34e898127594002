//! What a suite is given: the sizes that suit the device, and ways to time a case and print its row.

use std::hint::black_box;

use vsip::{AnyArray, Device, Result};

use crate::limits::Work;
use crate::stopwatch::seconds_per_call;

/// How many times smaller the cases are on the CPU.
const CPU_SHRINK: usize = 8;

pub struct Bench {
    suite: &'static str,
    /// What the names of the wanted cases contain.
    words: String,
    /// How many times its usual size each job is.
    pub scale: usize,
}

/// What one call of a case takes.
#[derive(Default)]
pub struct Cost {
    pub seconds: f64,
    /// The most bytes of arrays, beyond those that were there before.
    pub bytes: usize,
    pub kernels: u64,
}

impl Cost {
    pub fn of(mut statement: impl FnMut() -> Result<()>) -> Result<Self> {
        // The first call compiles.
        statement()?;
        let device = Device::try_default()?;
        device.reset_peak_bytes();
        let before = device.stats();
        statement()?;
        let after = device.stats();
        device.synchronize()?;
        Ok(Self {
            seconds: seconds_per_call(|| statement().expect("it has run before")),
            bytes: after.peak_bytes - before.bytes_in_use,
            kernels: after.launches - before.launches,
        })
    }

    pub fn seconds(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }
}

impl Bench {
    pub fn new(suite: &'static str, words: &str, scale: usize) -> Self {
        Self { suite, words: words.to_owned(), scale }
    }

    pub fn is_cpu(&self) -> bool {
        Device::default().is_cpu()
    }

    pub fn wants(&self, case: &str) -> bool {
        case.contains(&self.words)
    }

    /// A count of things, where a GPU's usual job has this many.
    pub fn count(&self, on_a_gpu: usize) -> usize {
        on_a_gpu / if self.is_cpu() { CPU_SHRINK } else { 1 } * self.scale
    }

    /// Times building arrays and evaluating them.
    pub fn time<A: AnyArray>(
        &self,
        case: &str,
        work: Work,
        mut build: impl FnMut() -> A,
    ) -> Result<()> {
        self.try_time(case, work, || Ok(build()))
    }

    pub fn try_time<A: AnyArray>(
        &self,
        case: &str,
        work: Work,
        mut build: impl FnMut() -> Result<A>,
    ) -> Result<()> {
        self.run(case, work, || vsip::eval(&[&build()?]))
    }

    pub fn run(&self, case: &str, work: Work, statement: impl FnMut() -> Result<()>) -> Result<()> {
        if self.wants(case) {
            self.record(case, work, Cost::of(statement)?, "");
        }
        Ok(())
    }

    pub fn record(&self, case: &str, work: Work, cost: Cost, note: &str) {
        let (Cost { seconds, bytes, kernels }, floor) = (cost, work.floor());
        println!(
            "{}\t{case}\tvsip\t{seconds:e}\t{floor:e}\t{bytes}\t{kernels}\t{note}",
            self.suite
        );
    }

    /// Whether peers are timed on `case`, which they are at the usual size only.
    pub fn compares(&self, case: &str) -> bool {
        self.scale == 1 && self.wants(case)
    }

    pub fn peer<R>(&self, case: &str, peer: &str, mut work: impl FnMut() -> R) {
        if self.compares(case) {
            warn_of_narrow_vectors();
            work();
            self.record_peer(case, peer, seconds_per_call(|| drop(black_box(work()))));
        }
    }

    pub fn record_peer(&self, case: &str, peer: &str, seconds: f64) {
        println!("{}\t{case}\t{peer}\t{seconds:e}", self.suite);
    }
}

/// Peers in Rust have only the instruction set that this program was built for, where vsip takes the processor's best.
fn warn_of_narrow_vectors() {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") != cfg!(target_feature = "avx512f")
        || is_x86_feature_detected!("avx2") != cfg!(target_feature = "avx2")
    {
        static WARNING: std::sync::Once = std::sync::Once::new();
        WARNING.call_once(|| {
            eprintln!(
                "The peers in Rust have narrower vectors than vsip. Build with: \
                 cargo rustc --release -p vsip-bench --bin vsip-bench -- -C target-cpu=native"
            );
        });
    }
}
