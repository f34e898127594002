//! A real transform of even length is a complex one of half that, with the samples taken in pairs. This is
//! the step between that one's bins and its own.

use vsip_core::primitive::root_of_unity;

use super::butterflies::Points;
use crate::level::{Compiled, Level, keep_passes_apart};
use crate::math::Float;
use crate::vector::{Lane, Vector, VectorRoutine, WithVectors};

pub struct Recombination<T> {
    /// Half the length.
    half: usize,
    is_inverse: bool,
    /// For bins 1 to `half / 2`.
    twiddles: Vec<[T; 2]>,
    run: Compiled<Rows<T>>,
}

#[derive(Clone, Copy)]
struct Rows<T> {
    plan: *const Recombination<T>,
    source: *const [T; 2],
    target: *mut [T; 2],
    count: usize,
}

impl<T: Lane> Recombination<T> {
    pub fn new(len: usize, is_inverse: bool, level: Level) -> Self {
        // Forwards a twiddle is `-j exp(-2πj k / len) / 2`, and backwards twice the conjugate of that.
        let scales = if is_inverse { [1.0, 1.0] } else { [0.5, -0.5] };
        let roots = (1..=len / 4).map(|k| root_of_unity(k, len));
        let twiddles =
            roots.map(|root| [T::of(root.im * scales[0]), T::of(root.re * scales[1])]).collect();
        let run = level.compile::<WithVectors<T, Recombine>>();
        Self { half: len / 2, is_inverse, twiddles, run }
    }

    /// Forwards it turns `count` rows of `half` bins into rows of `half + 1`, and backwards it undoes that.
    ///
    /// # Safety
    /// The source has those rows, and the target has room for them elsewhere.
    pub unsafe fn run(&self, source: *const [T; 2], target: *mut [T; 2], count: usize) {
        // SAFETY: the caller's promise is the routine's.
        unsafe { (self.run)(&Rows { plan: self, source, target, count }) }
    }
}

impl<T: Float> Recombination<T> {
    /// Makes bins from `first` on and their mirror images, a vector at a time, and gives the first that is left.
    #[inline(always)]
    unsafe fn mirrored_bins<V: Vector<T>>(
        &self,
        source: *const [T; 2],
        target: *mut [T; 2],
        mut first: usize,
    ) -> usize {
        let (half, count, twiddles) = (self.half, self.half / 2, self.twiddles.as_ptr());
        // SAFETY: both vectors of bins lie in the row, and the lower has twiddles.
        unsafe {
            let scale = V::splat(T::of(if self.is_inverse { 1.0 } else { 0.5 }));
            while first + V::LANES <= count + 1 {
                let mirror = half + 1 - first - V::LANES;
                let low = Points::<T, V>::load(source.add(first));
                let high = Points::<T, V>::load(source.add(mirror)).reversed();
                let (re, im) = (low.re.plus(high.re), low.im.minus(high.im));
                let odd = Points::new(low.re.minus(high.re), low.im.plus(high.im))
                    .times(Points::load(twiddles.add(first - 1)));
                let (re, im) = (re.times(scale), im.times(scale));
                Points::new(re.minus(odd.re), odd.im.minus(im))
                    .reversed()
                    .store(target.add(mirror));
                Points::new(re.plus(odd.re), im.plus(odd.im)).store(target.add(first));
                first += V::LANES;
                keep_passes_apart();
            }
        }
        first
    }
}

struct Recombine;

impl<T: Float> VectorRoutine<T> for Recombine {
    type Arguments = Rows<T>;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(Rows { plan, mut source, mut target, count }: Rows<T>) {
        // SAFETY: the caller lends the plan, and each side has its rows.
        unsafe {
            let (plan, half, zero) = (&*plan, (*plan).half, T::of(0.0));
            for _ in 0..count {
                let done = plan.mirrored_bins::<V>(source, target, 1);
                plan.mirrored_bins::<[T; 1]>(source, target, done);
                let [re, im] = *source;
                if plan.is_inverse {
                    let [last, _] = *source.add(half);
                    *target = [re + last, re - last];
                    (source, target) = (source.add(half + 1), target.add(half));
                } else {
                    (*target, *target.add(half)) = ([re + im, zero], [re - im, zero]);
                    (source, target) = (source.add(half), target.add(half + 1));
                }
            }
        }
    }
}
