//! Instruction sets, and routines that are compiled once for each.
//!
//! pulp could dispatch them, but its AVX-512 needs a cargo feature that would also switch on code
//! that faer offers only for nightly builds.

use std::fmt;

/// An instruction set that this processor has, and whether machine code may be generated for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level(InstructionSet, bool);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum InstructionSet {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Plain loops for the compiler to vectorise.
pub trait Routine {
    /// What it works on, as raw pointers and lengths.
    type Arguments: Copy;

    /// Must be `#[inline(always)]`, like all that it calls in its loops: only inlined code is built
    /// for the instruction set.
    ///
    /// # Safety
    /// The pointers are valid as `Arguments` describes.
    unsafe fn run<const VECTOR_BYTES: usize>(arguments: Self::Arguments);
}

/// Called in a loop whose every pass works on whole vectors. For AVX-512 the compiler would otherwise
/// put the passes in lanes, with gathers and scatters that are many times slower.
#[inline(always)]
pub fn keep_passes_apart() {
    std::hint::black_box(());
}

/// A [`Routine`] built for one level, with the same safety conditions.
pub type Compiled<A> = unsafe fn(&A);

unsafe fn baseline<R: Routine>(arguments: &R::Arguments) {
    // SAFETY: the caller's promise is the routine's.
    unsafe { R::run::<16>(*arguments) }
}

macro_rules! x86_levels {
    ($($set:ident $entry:ident, $bytes:literal bytes: [$($feature:tt),+];)+) => {
        $(
            #[cfg(target_arch = "x86_64")]
            $(#[target_feature(enable = $feature)])+
            unsafe fn $entry<R: Routine>(arguments: &R::Arguments) {
                // SAFETY: the caller's promise is the routine's.
                unsafe { R::run::<$bytes>(*arguments) }
            }
        )+

        impl Level {
            /// The levels that this processor has, from the worst to the best.
            pub fn available() -> impl Iterator<Item = Self> {
                [Some(InstructionSet::Baseline), $(
                    #[cfg(target_arch = "x86_64")]
                    ($(is_x86_feature_detected!($feature))&&+).then_some(InstructionSet::$set),
                )+]
                .into_iter()
                .flatten()
                .map(|set| Self(set, true))
            }

            /// The build of `R` for this level.
            pub fn compile<R: Routine>(self) -> Compiled<R::Arguments> {
                match self.0 {
                    InstructionSet::Baseline => baseline::<R>,
                    $(
                        #[cfg(target_arch = "x86_64")]
                        InstructionSet::$set => $entry::<R>,
                    )+
                }
            }
        }
    };
}

x86_levels! {
    Avx2 avx2, 32 bytes: ["avx2", "fma", "popcnt"];
    Avx512 avx512, 64 bytes: ["avx512f", "avx512bw", "avx512dq", "avx512vl", "popcnt"];
}

impl Level {
    /// The best level that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(InstructionSet::Baseline, true))
    }

    /// The same instruction set, with or without generated code.
    pub fn with_jit(self, allows_jit: bool) -> Self {
        Self(self.0, allows_jit)
    }

    #[cfg(feature = "jit")]
    pub fn allows_jit(self) -> bool {
        self.1
    }

    /// The bytes in a vector.
    pub fn vector_bytes(self) -> usize {
        match self.0 {
            InstructionSet::Baseline => 16,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => 32,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => 64,
        }
    }

    /// The bytes in the widest unsigned integers whose minimum is one vector instruction.
    pub fn widest_minimum(self) -> usize {
        match self.0 {
            InstructionSet::Baseline if cfg!(target_arch = "aarch64") => 4,
            InstructionSet::Baseline => 1,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => 4,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => 8,
        }
    }

    /// Whether it has AVX2, or more.
    #[cfg(target_arch = "x86_64")]
    pub fn has_avx2(self) -> bool {
        self.0 != InstructionSet::Baseline
    }

    /// Whether vectors are a cache line long, with masks and shuffles across all their lanes.
    #[cfg(target_arch = "x86_64")]
    pub fn has_avx512(self) -> bool {
        self.0 == InstructionSet::Avx512
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            InstructionSet::Baseline => "baseline SIMD",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "AVX-512",
        })
    }
}
