//! Transforms and filters, along whole axes and split ones.

use vsip::prelude::*;
use vsip_mpi::{Distributed, Map, Spread};

use crate::cases::{Cases, assert_close, for_each};
use crate::launch::passes;
use crate::operations::both;

#[test]
fn transforms_are_those_of_the_whole_array() {
    passes(|world| {
        for_each(world, 150, |cases| {
            let shape = cases.shape(1);
            let (x, axis) = (cases.reals(&shape)?, cases.axis(&shape));
            let z = cases.pair(&shape, |random| Complex::new(random.f64(), random.f64()))?;
            let len = cases.random.bool().then(|| cases.random.usize(1..50));
            both!(assert_close, [z] z.fft_axis(axis, len));
            both!(assert_close, [z] z.ifft_axis(axis, len));
            both!(assert_close, [x] x.rfft_axis(axis, len));
            both!(assert_close, [z] z.irfft_axis(axis, len.unwrap_or(9)));
            if shape.len() > 1 {
                both!(assert_close, [x, z](x.fft2() * z).ifft2());
            }
            Ok(())
        })
    });
}

#[test]
fn a_long_vector_is_transformed_without_being_gathered() {
    passes(|world| {
        let (len, map) = (300_000, Map::new(world, [Spread::Block])?);
        let noise = vsip::signal::Random::new(1).normal::<Complex<f32>, _>(len);
        let spectrum = Distributed::from_array(&noise, &map)?.fft().evaluated()?;
        assert!(world.traffic().bytes as usize <= 3 * 8 * len / world.size());
        assert_eq!(*spectrum.map(), map);
        let expected = noise.cast::<Complex<f64>>().fft();
        let error =
            (spectrum.cast::<Complex<f64>>() - expected).norm_sqr().mean().get()? / len as f64;
        assert!(error.sqrt() < 1e-6, "{error}");
        Ok(())
    });
}

fn ends(cases: &mut Cases, taps: usize, len: usize) -> (Mode, Pad<f64>) {
    let modes = [Mode::Full, Mode::Same, if taps <= len { Mode::Valid } else { Mode::Same }];
    let constant = f64::from(cases.random.u8(..3));
    (cases.random.choice(modes).unwrap(), cases.pad(constant))
}

#[test]
fn convolutions_see_across_the_ranks_and_beyond_the_ends() {
    passes(|world| {
        for_each(world, 400, |cases| {
            let shape = cases.shape(1);
            let (x, last) = (cases.reals(&shape)?, shape.len() - 1);
            let size = (cases.random.usize(1..6), cases.random.usize(1..12));
            let taps = Matrix::from_shape_fn(size, |_| cases.random.f64())?;
            let (row, columns) = (taps.row(0), ends(cases, size.1, shape[last]));
            both!(assert_close, [x] x.convolve(&row, columns));
            if cases.random.usize(..8) == 0 {
                both!(assert_close, [x] x.fft_correlate(&row, columns));
            }
            if last > 0 {
                let rows = ends(cases, size.0, shape[last - 1]);
                both!(assert_close, [x] x.correlate_2d(&taps, rows, columns));
            }
            Ok(())
        })
    });
}

#[test]
fn a_filter_carries_its_state_from_block_to_block() {
    passes(|world| {
        for_each(world, 150, |cases| {
            let mut shape = cases.shape(1);
            let taps = Vector::from_shape_fn(cases.random.usize(1..14), |_| cases.random.f64())?;
            let mut one = Fir::decimating(&taps, cases.random.usize(1..5))?;
            let (mut own, map) = (one.clone(), cases.map(shape.len())?);
            for _ in 0..4 {
                *shape.last_mut().unwrap() = cases.random.usize(..30);
                let (whole, _) = cases.reals(&shape)?;
                let block = Distributed::from_array(&whole, &map)?;
                assert_close(&block.filter(&mut own), &one.apply(&whole), (&block, &one));
            }
            Ok(())
        })
    });
}

#[test]
fn a_filter_refuses_other_channels_than_it_has_the_state_of() {
    passes(|world| {
        let whole = Matrix::<f64>::ones((2 * world.size(), 8));
        let [blocks, cyclic] =
            [vsip_mpi::Spread::Block, vsip_mpi::Spread::Cyclic(1)].map(|spread| {
                Distributed::from_array(
                    &whole,
                    &vsip_mpi::Map::new(world, [spread, vsip_mpi::Spread::Whole])?,
                )
            });
        let (blocks, cyclic, mut fir) = (blocks?, cyclic?, Fir::new(&Vector::<f64>::ones(3))?);
        blocks.try_filter(&mut fir)?.eval()?;
        assert_eq!(cyclic.try_filter(&mut fir).is_err(), world.size() > 1);
        fir.reset();
        cyclic.try_filter(&mut fir)?.eval()
    });
}
