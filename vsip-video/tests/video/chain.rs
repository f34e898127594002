//! Filters one after another.

use std::collections::VecDeque;

use vsip::prelude::*;
use vsip_video::{
    Chain, Chroma, Component, Contrast, ContrastEnhancer, Filter, Format, Frame, SkinCorrector,
    SkinTable, SkinTone,
};

use crate::drawing::{draw, formats, samples};
use crate::{Outcome, alone};

/// Holds so many frames back, and appends a decimal digit to each sample.
struct Late(usize, u8, VecDeque<Frame<u8>>);

impl Filter<u8> for Late {
    fn push(&mut self, frame: Frame<u8>) -> vsip::Result<Option<Frame<u8>>> {
        self.2.push_back(Frame::new(frame.format(), frame.luma() * 10 + self.1, None, None)?);
        if self.2.len() > self.0 { self.flush() } else { Ok(None) }
    }

    fn flush(&mut self) -> vsip::Result<Option<Frame<u8>>> {
        Ok(self.2.pop_front())
    }
}

#[test]
fn every_frame_passes_every_filter_in_order_whatever_the_delays() -> Outcome {
    let frame = |level| {
        Frame::new(Format::new(1, 1, Chroma::Mono), Matrix::full((1, 1), level), None, None)
    };
    let clip = [frame(0_u8)?, frame(1)?, frame(2)?];
    let levels = |frames: Vec<Frame<u8>>| frames.iter().flat_map(samples).collect::<Vec<_>>();
    assert_eq!(levels(Chain::new().apply(clip.clone())?), [0, 1, 2]);
    for (first, second) in [(0, 0), (2, 0), (0, 2), (1, 1), (5, 2), (2, 5)] {
        let mut chain =
            Chain::new().then(Late(first, 3, [].into())).then(Late(second, 4, [].into()));
        for _ in 0..2 {
            assert_eq!(levels((&mut chain).apply(clip.clone())?), [34, 134, 234]);
        }
    }
    Ok(())
}

type Make<T> = fn(Format) -> vsip::Result<Chain<'static, T>>;

/// Contrast, measured skin tone and a table, with the most kernels that each may take for a frame that it changes.
fn filters<T: Component>() -> [(Make<T>, u64); 3] {
    let with_table: Make<T> = |format| {
        let mut settings = SkinTone::default();
        settings.table = SkinTable::default();
        Ok(Chain::new().then(SkinCorrector::new(format, settings)?))
    };
    [
        (|format| Ok(Chain::new().then(ContrastEnhancer::new(format, Contrast::default())?)), 11),
        (|format| Ok(Chain::new().then(SkinCorrector::new(format, SkinTone::default())?)), 10),
        (with_table, 1),
    ]
}

/// A hazy gradient, with an upright band in the colours of skin that is too yellow, with a drift and a cut.
fn clip<T: Component>(format: Format) -> Vec<Frame<T>> {
    let [mut random, mut other] = [1, 2].map(fastrand::Rng::with_seed);
    let mut colour = |_, column: usize| {
        let is_band = 3 * column * format.chroma.steps().1 / format.width == 1;
        Complex::from_polar(
            f64::from(is_band) * (22.0 + 6.0 * other.f64()),
            2.8 + 0.2 * other.f64(),
        )
    };
    let shade = |row: usize| 0.45 * row as f64 / format.height as f64;
    [0.25, 0.255, 0.26, 0.265, 0.27, 0.275, 0.4, 0.405]
        .map(|low| draw(format, |row, _| low + shade(row) + 0.01 * random.f64(), &mut colour))
        .into()
}

#[test]
#[ignore = "needs a GPU"]
fn contrast_and_skin_tone_on_a_gpu_are_within_a_level_of_the_cpu() -> Outcome {
    fn check<T: Component>(format: Format) -> Outcome {
        filters::<T>().into_iter().try_for_each(|(make, _)| compare(format, make))
    }
    fn compare<T: Component>(format: Format, make: Make<T>) -> Outcome {
        let results = || make(format)?.apply(clip(format));
        let on_gpu = Device::cuda(0)?.scope(results)?;
        for (gpu, cpu) in on_gpu.iter().zip(Device::cpu().scope(results)?) {
            assert!(!gpu.luma().device().is_cpu());
            assert!(
                samples(gpu).iter().zip(samples(&cpu)).all(|(gpu, cpu)| gpu.abs_diff(cpu) <= 1),
                "{format}"
            );
        }
        Ok(())
    }
    let [shallow, deep] = formats();
    shallow.into_iter().chain([Format::new(640, 360, Chroma::Yuv420)]).try_for_each(check::<u8>)?;
    deep.into_iter().try_for_each(check::<u16>)
}

#[test]
fn contrast_and_skin_tone_are_few_kernels_with_no_copies_and_flat_memory() -> Outcome {
    fn check<T: Component>(format: Format, (make, kernels): (Make<T>, u64)) -> Outcome {
        alone(|device| {
            // As a reader gives them.
            let packed =
                |frame: Frame<T>| Frame::from_samples(format, frame.samples()?.evaluated()?);
            let frames = clip(format).into_iter().map(packed).collect::<vsip::Result<Vec<_>>>()?;
            let mut chain = make(format)?;
            assert!(samples(&(&mut chain).apply(frames.clone())?[7]) != samples(&frames[7]));
            let mut run = |count: usize| -> vsip::Result<vsip::Stats> {
                let mut frames = frames.iter().cycle().take(count);
                frames.try_for_each(|frame| chain.push(frame.clone())?.unwrap().eval())?;
                Ok(device.stats())
            };
            let (early, late) = (run(16)?, run(40)?);
            assert!(late.launches - early.launches <= kernels * 40, "{format}: {early:?} {late:?}");
            assert_eq!((late.plans, late.bytes_in_use), (early.plans, early.bytes_in_use));
            // The CPU looks whether there is anything to do.
            assert!(device.is_cpu() || late.transfers == early.transfers);
            Ok(())
        })
    }
    filters::<u8>()
        .into_iter()
        .try_for_each(|it| check(Format::new(320, 180, Chroma::Yuv420), it))?;
    filters::<u16>().into_iter().try_for_each(|it| check(formats()[1][0], it))
}

#[test]
#[ignore = "needs NVRTC"]
fn the_kernels_of_contrast_and_skin_tone_compile() -> Outcome {
    fn run<T: Component>(format: Format) -> Outcome {
        let mut filters = filters::<T>().into_iter();
        filters.try_for_each(|(make, _)| {
            make(format)?.apply(clip(format))?.iter().try_for_each(Frame::eval)
        })
    }
    let (device, [shallow, deep]) = (vsip::conformance::compile_only_device(75)?, formats());
    device.scope(|| run::<u8>(shallow[0]).and_then(|()| run::<u16>(deep[0])))?;
    assert!(device.stats().compiles >= 4);
    Ok(())
}
