//! Convolution and FIR filters. Along a whole axis they are lazy, and along a split one they exchange halos.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use vsip::signal::Fir;
use vsip::{Array, Axis, Ends, HasAxes, Mode, Pad, Promote, Result, Sample, bridge};
use vsip_core::graph::Node;
use vsip_core::operations::shapes::{self, Outputs};
use vsip_core::operations::types::check_device;

use super::{Distributed, or_panic};

type Both<T, U> = <T as Promote<U>>::Output;

macro_rules! convolution {
    ($($name:ident / $try_name:ident($taps:ident: $Taps:ident, $($ends:ident),+) $(where [$($bounds:tt)+])?;)+) => {
        twins! {$(
            fn $name / $try_name [U: Sample] (&self, $taps: &vsip::$Taps<U> $(, $ends: impl Into<Ends<T>>)+)
                -> Distributed<Both<T, U>, D> where [T: Promote<U>, $($($bounds)+)?]
            {
                self.slide(bridge::node($taps), [$($ends.into()),+], |x, [$($ends),+]| x.$try_name($taps, $($ends),+))
            }
        )+}
    };
}

impl<T: Sample, D: HasAxes> Distributed<T, D> {
    convolution! {
        convolve / try_convolve(taps: Vector, ends);
        correlate / try_correlate(template: Vector, ends);
        fft_convolve / try_fft_convolve(taps: Vector, ends);
        fft_correlate / try_fft_correlate(template: Vector, ends);
        convolve_2d / try_convolve_2d(taps: Matrix, rows, columns) where [D::Smaller: HasAxes];
        correlate_2d / try_correlate_2d(template: Matrix, rows, columns) where [D::Smaller: HasAxes];
    }

    /// Runs `convolve`, which has these `taps`, over the last axes.
    fn slide<U: vsip::Element, const N: usize>(
        &self,
        taps: &Node,
        mut ends: [Ends<T>; N],
        convolve: impl Fn(&Array<T, D>, [Ends<T>; N]) -> Result<Array<U, D>>,
    ) -> Result<Distributed<U, D>> {
        check_device(bridge::node(&self.local), taps)?;
        let kept = shapes::convolved(self.shape(), taps.shape(), ends.map(|ends| ends.mode))?;
        // Where two constants meet in a corner the later axis's wins, so the earlier is padded first.
        let constants_differ = ends.iter().all(|ends| matches!(ends.beyond, Pad::Constant(_)))
            && ends.iter().any(|other| other.beyond != ends[0].beyond);
        let (mut input, mut outputs) = (self.clone(), self.layout.clone());
        for (k, axis) in (self.ndim() - N..self.ndim()).enumerate() {
            outputs = outputs.with_len(axis, kept[k].len).with_map(outputs.map.dealt(axis, None));
            if constants_differ || self.layout.is_split(Axis(axis))? {
                input = input.with_halos(axis, kept[k], taps.shape()[k], ends[k].beyond)?;
                ends[k] = Mode::Valid.into();
            }
        }
        Distributed::build(outputs, || convolve(&input.local, ends))
    }

    /// An array in which each rank's part of `axis` is what its block of the `outputs` reads.
    fn with_halos(
        &self,
        axis: usize,
        outputs: Outputs,
        taps: usize,
        beyond: Pad<T>,
    ) -> Result<Self> {
        let (before, outputs) = (outputs.before as isize, outputs.len);
        let (blocks, halo) = (self.blocks_of(axis, outputs), taps - 1);
        let reach = |block: Range<isize>| block.start - before..block.end - before + halo as isize;
        let window = self.window(axis, &blocks, beyond, reach)?;
        let cut = blocks.cut(axis);
        let layout = blocks.with_len(axis, outputs + cut.filled(outputs) * halo);
        Self::build(layout.with_map(blocks.map.dealt(axis, Some(cut.run(outputs) + halo))), || {
            Ok(window)
        })
    }

    /// [`Fir::apply`] on the next block of a stream. Each rank has a filter of its own, made alike, which carries the
    /// state of that rank's channels. So it is an error if a rank's channels change from block to block.
    #[track_caller]
    pub fn filter<U: Sample + Promote<T>>(&self, fir: &mut Fir<U>) -> Distributed<Both<U, T>, D> {
        or_panic(self.try_filter(fir))
    }

    /// [`filter`](Self::filter), returning the error, after which the state is as before.
    pub fn try_filter<U: Sample + Promote<T>>(
        &self,
        fir: &mut Fir<U>,
    ) -> Result<Distributed<Both<U, T>, D>> {
        let Axis(axis) = self.last_axis();
        let (len, halo, step) = (self.shape()[axis], fir.taps().len() - 1, fir.decimation());
        let channels =
            BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.layout.own_share()[..axis]);
        if !bridge::stream(fir).continues_channels(channels) {
            fail!(
                InvalidArgument,
                "{} gives this rank other channels than its filter has the state of: keep the map, or `reset` \
                 the filter",
                self.layout
            );
        }
        let outputs = self.blocks_of(axis, bridge::stream(fir).output_len(len));
        // A rank with no samples filters zeros, so that its filter keeps the phase of the others.
        let zeros = |len: usize| {
            let mut shape = self.local.raw_dim().into_dyn();
            shape[axis] = len;
            Array::<T, _>::zeros(shape)
        };
        if !self.layout.is_split(Axis(axis))? {
            let own =
                if self.local.is_empty() { zeros(len) } else { self.local.clone().into_dyn() };
            let result = fir.try_apply(&own)?;
            return Distributed::build(outputs, || Ok(result));
        }
        let blocks = self.try_redistribute(&outputs.map)?;

        // A copy of the filter that starts whole steps into the block has the right phase, and forgets what it
        // skipped once it has seen a halo.
        let warm_up = |first_output: usize| first_output.min(halo.div_ceil(step));
        let window = blocks.window(axis, &outputs, Pad::Constant(T::default()), |block| {
            let first = block.start as usize - warm_up(block.start as usize);
            (first * step) as isize..(block.end as usize * step).min(len) as isize
        })?;
        // So does the filter itself, on the block's tail.
        let tail_start = len.saturating_sub(halo) / step * step;
        let tail = blocks.range(axis, |rank| match blocks.map().coordinates(rank) {
            Some(_) => tail_start as isize..len as isize,
            None => 0..0,
        })?;

        let skipped = warm_up(outputs.own_share()[axis].span().start);
        let result = Distributed::build(outputs, || {
            fir.clone().try_apply(&window)?.try_slice_axis(Axis(axis), skipped..)
        })?;
        fir.try_apply(&if tail.is_empty() { zeros(len - tail_start) } else { tail }).map(|_| result)
    }
}
