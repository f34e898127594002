//! Every primitive chooses blocks that each kind of GPU can run.

mod samples;

use std::collections::{BTreeMap, HashSet};

use crate::cuda::nvrtc::Compiler;
use crate::kernel_key::{KernelKey, Skeleton, TemplateArgument};
use crate::launch_plan::LaunchPlan;
use crate::primitive::Limits;

/// Those whose blocks have 64 and 99 KiB of shared memory.
const SMALL_ARCHITECTURES: [u32; 2] = [75, 86];
/// Of a block on any GPU, and of a multiprocessor on `sm_75`.
const MAX_THREADS: usize = 1024;

#[test]
fn every_block_fits_in_threads_and_in_dynamic_shared_memory() {
    for architecture in SMALL_ARCHITECTURES.into_iter().chain([70, 80, 90]) {
        let limits = Limits::of_architecture(architecture);
        let kernels = samples::kernels(limits);
        let schedules = |kernel| {
            super::schedules(kernel, limits).into_iter().map(move |each| (kernel, each.skeleton))
        };
        for (kernel, skeleton) in kernels.iter().flat_map(schedules) {
            let resident = skeleton.tuning.map_or(1, |tuning| tuning.resident_blocks);
            assert!(
                (1..=MAX_THREADS).contains(&(skeleton.threads * resident))
                    && skeleton.shared_bytes() <= limits.shared_bytes,
                "sm_{architecture}: {skeleton:?} is for {kernel}"
            );
        }
    }
}

/// Only the compiler knows the static part, which shares the limit.
#[test]
#[ignore = "needs NVRTC"]
fn the_largest_blocks_fit_with_their_static_shared_memory() {
    let (mut checked, mut greatest_static) = (HashSet::new(), 0);
    for architecture in SMALL_ARCHITECTURES {
        let limits = Limits::of_architecture(architecture);
        let kernels = samples::kernels(limits);
        let compiler = Compiler::find(architecture, None).unwrap();
        let kernel_keys = kernels
            .iter()
            .flat_map(|kernel| LaunchPlan::all(kernel, limits))
            .map(|plan| plan.kernel_key);
        for kernel_key in largest_of_each_family(kernel_keys) {
            let skeleton = &kernel_key.skeleton;
            if checked.insert(skeleton.clone()) {
                let fixed =
                    static_shared_bytes(&compiler.compile(&kernel_key.to_string()).unwrap());
                assert!(
                    fixed + skeleton.shared_bytes() <= limits.shared_bytes,
                    "sm_{architecture}: {fixed} static bytes in {skeleton:?}"
                );
                greatest_static = greatest_static.max(fixed);
            }
        }
    }
    assert!(greatest_static > 32 << 10, "no tile was seen in a CUBIN");
}

/// A family is a skeleton with the same sizes of element. Its largest member has the most dynamic
/// memory, and then the most threads, options and items, with which static memory grows.
fn largest_of_each_family(kernel_keys: impl Iterator<Item = KernelKey>) -> Vec<KernelKey> {
    let family =
        |KernelKey { skeleton: Skeleton { header, arguments, .. }, stages, .. }: &KernelKey| {
            let given = stages.iter().flat_map(|(_, given)| given);
            let types = arguments.iter().filter_map(|argument| match argument {
                TemplateArgument::Type(dtype) => Some(dtype),
                TemplateArgument::Passes(passes) => Some(&passes.dtype),
                _ => None,
            });
            (*header, types.chain(given).map(|dtype| dtype.size()).collect::<Vec<_>>())
        };
    let size = |skeleton: &Skeleton| {
        let factors = skeleton.arguments.iter().map(|argument| match *argument {
            TemplateArgument::Count(count) => count.max(1),
            TemplateArgument::Flag(true) => 2,
            _ => 1,
        });
        (skeleton.shared_bytes(), skeleton.threads, factors.product::<usize>())
    };
    let mut largest = BTreeMap::<_, KernelKey>::new();
    for kernel_key in kernel_keys {
        let family = family(&kernel_key);
        if largest
            .get(&family)
            .is_none_or(|known| size(&known.skeleton) < size(&kernel_key.skeleton))
        {
            largest.insert(family, kernel_key);
        }
    }
    largest.into_values().collect()
}

/// The most that any kernel declares. A CUBIN is a 64-bit ELF file, with a section for each
/// kernel's.
fn static_shared_bytes(cubin: &[u8]) -> usize {
    let field = |start: usize, len: usize| {
        cubin[start..start + len]
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | usize::from(byte))
    };
    let (table, pitch, count) = (field(0x28, 8), field(0x3a, 2), field(0x3c, 2));
    let names = field(table + pitch * field(0x3e, 2) + 0x18, 8);
    let sections = (0..count).map(|number| table + pitch * number);
    let shared = sections.filter(|&at| cubin[names + field(at, 4)..].starts_with(b".nv.shared."));
    shared.map(|section| field(section + 0x20, 8)).max().unwrap_or(0)
}
