//! A device that only compiles shows no motion, so the parts that shake and overlays call for are run from here.

use vsip::ndarray::Array2;

use super::*;
use crate::Chroma;

fn draw_with_overlays<T: Component>(format: Format) -> Result<()> {
    let frame = Frame::<T>::from_samples(format, Vector::zeros(format.sample_count()))?;
    let mut stabilizer = Stabilizer::new(format, Steadiness::default())?;
    let step = Similarity { factor: Complex::ONE, shift: Complex::new(3.5, 1.5) };
    for _ in 0..2 {
        stabilizer.push(frame.clone())?;
    }
    stabilizer.path.push(Measurement { step: Some(step), trust: 1.0, ..Measurement::default() });
    let mut counts = [0x0001_0000; 100];
    counts[..9].fill(0x0001_0001);
    let bars = bars::Bars::find([&counts, &counts]);
    stabilizer.overlays.next(&stabilizer.path, bars)?;

    let Pyramid { fine, coarse: grid, .. } = Pyramid::of(&format);
    let (summary, planes) =
        (&Array2::ones(grid.shape), Tensor::zeros((2, grid.shape.0, grid.shape.1)));
    let (outline, planes) = (Matrix::zeros(fine.shape).evaluated()?, planes.evaluated()?);
    for masks in [None, Some(overlay::Masks { outline, fine, planes, grid, summary })] {
        let sources = vec![Source { frame: 0, distance: 0, map: step }];
        let view = View { sources, bars, masks, zoom: Similarity::IDENTITY };
        vsip::eval(&[&draw(
            &stabilizer.planes,
            &view,
            &patches(&stabilizer.planes[0].grid, &view),
        )?])?;
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn its_kernels_compile() -> Result<()> {
    let device = vsip::conformance::compile_only_device(90)?;
    let format = Format::new(1920, 1080, Chroma::Yuv420);
    device.scope(|| draw_with_overlays::<u8>(format))?;
    device.scope(|| {
        draw_with_overlays::<u16>(Format { width: 322, height: 243, depth: 10, ..format })
    })?;
    assert!(device.stats().compiles >= 20, "{:?}", device.stats());
    Ok(())
}
