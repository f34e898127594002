//! Convolution layers on the default device, against plain loops in `f64`.

mod plain;

use vsip::layers::{Conv, Feature, UpConv, max_pool, try_max_pool, try_upsample, upsample};
use vsip::ndarray::Array3;
use vsip::prelude::*;
use vsip::{Ix3, Ix4};

use plain::{Layer, noise};

type Outcome = vsip::Result<()>;

/// Sizes that end within, at and just past the tiles of each backend.
const SIZES: [(usize, usize); 5] = [(1, 1), (2, 3), (8, 16), (17, 49), (5, 100)];

fn features<T: Feature>(host: &Array3<f64>) -> Tensor<T> {
    Tensor::from(host).cast::<T>().evaluated().unwrap()
}

fn conv<T: Feature>(layer: &Layer) -> Conv<T> {
    Conv::new(&Array::from(&layer.weights).cast(), &Array::from(&layer.bias).cast()).unwrap()
}

fn up_conv<T: Feature>(layer: &Layer, upsampled: usize) -> UpConv<T> {
    let (weights, bias) = (Array::from(&layer.weights).cast(), Array::from(&layer.bias).cast());
    UpConv::new(&weights, &bias, upsampled).unwrap()
}

/// The noise is in steps of 1/16, so every weight, merged tap, product and sum is exact in either type.
#[track_caller]
fn assert_exact(sums: &Tensor<f32>, expected: &Array3<f64>) {
    let sums = sums.to_ndarray().unwrap().mapv(f64::from);
    assert_eq!(sums.dim(), expected.dim());
    let wrong = sums.indexed_iter().find(|&(place, &sum)| sum != expected[place]);
    assert_eq!(wrong, None, "of {:?}", sums.dim());
}

fn check_plain<T: Feature>(inputs: usize, outputs: usize, sizes: &[(usize, usize)]) {
    let layer = Layer::random(inputs, outputs);
    for &(height, width) in sizes {
        let host = noise((height, width, inputs), 3);
        let (x, expected) = (features::<T>(&host), layer.apply(&host));
        assert_exact(&conv::<T>(&layer).apply(&x), &expected);
        assert_exact(&conv::<T>(&layer).apply_pooled(&x), &plain::max_pool(&expected));
    }
}

fn check_upsampling<T: Feature>(channels: [usize; 3], sizes: &[(usize, usize)]) {
    let [upsampled, others, outputs] = channels;
    let layer = Layer::random(upsampled + others, outputs);
    for &(height, width) in sizes {
        let (coarse, skip) =
            (noise((height, width, upsampled), 4), noise((2 * height, 2 * width, others), 5));
        let sums = up_conv::<T>(&layer, upsampled)
            .apply(&features(&coarse), (others > 0).then(|| features(&skip)).as_ref());
        assert_exact(&sums, &layer.apply(&plain::join(&coarse, &skip)));
    }
}

#[test]
fn any_size_works() {
    check_plain::<f32>(3, 5, &SIZES);
    check_plain::<f16>(3, 5, &SIZES);
    check_upsampling::<f32>([3, 2, 4], &SIZES);
    check_upsampling::<f16>([3, 2, 4], &SIZES);
}

#[test]
fn any_channels_work() {
    for (inputs, outputs) in [(1, 1), (16, 16), (32, 32), (9, 48), (43, 70), (72, 101), (8, 161)] {
        check_plain::<f32>(inputs, outputs, &[(6, 19)]);
        check_plain::<f16>(inputs, outputs, &[(6, 19)]);
    }
    for channels in [[1, 0, 1], [64, 16, 64], [43, 33, 17], [80, 0, 96], [24, 40, 8]] {
        check_upsampling::<f32>(channels, &[(5, 9)]);
        check_upsampling::<f16>(channels, &[(5, 9)]);
    }
}

fn check_rounding<T: Feature>(weight_error: f64) -> Outcome {
    let mut layer = Layer::random(40, 8);
    layer.weights.mapv_inplace(|weight| f64::from(f16::from_f64(weight / 3.0)));
    let thirds = |host: Array3<f64>| host.mapv(|x| f64::from(f16::from_f64(x / 3.0)));
    let (coarse, skip) = (thirds(noise((4, 5, 24), 1)), thirds(noise((8, 10, 16), 2)));
    let joined = plain::join(&coarse, &skip);
    let sizes = Layer { weights: layer.weights.abs(), bias: layer.bias.abs() }.apply(&joined.abs());
    let summing = 9.0 * 40.0 * f64::from(f32::EPSILON);
    for (sums, bound) in [
        (conv::<T>(&layer).apply(&features(&joined)), summing),
        (
            up_conv::<T>(&layer, 24).apply(&features(&coarse), Some(&features(&skip))),
            summing + weight_error,
        ),
    ] {
        let errors = (sums.to_ndarray()?.mapv(f64::from) - layer.apply(&joined)).abs() / &sizes;
        assert!(errors.iter().all(|&error| error <= bound), "{errors}");
    }
    Ok(())
}

#[test]
fn rounding_is_within_the_stated_bound() -> Outcome {
    check_rounding::<f32>(0.0)?;
    check_rounding::<f16>(f64::from(f16::EPSILON) / 2.0)
}

#[test]
fn each_image_of_a_batch_stands_alone() -> Outcome {
    let (layer, images) = (Layer::random(8, 20), [1, 2, 3].map(|seed| noise((6, 10, 8), seed)));
    let batch = stack(Axis(0), &images.each_ref().map(features::<f16>)).evaluated()?;
    let (pooled, doubled) =
        (conv(&layer).apply_pooled(&batch), up_conv(&layer, 8).apply(&batch, None));
    vsip::eval(&[&pooled, &doubled])?;
    for (k, image) in images.iter().enumerate() {
        assert_exact(&pooled.index_axis(Axis(0), k), &plain::max_pool(&layer.apply(image)));
        let upsampled = plain::join(image, &Array3::zeros((12, 20, 0)));
        assert_exact(&doubled.index_axis(Axis(0), k), &layer.apply(&upsampled));
    }
    Ok(())
}

/// Small features that `auto` keeps on the host would not fuse with a layer.
fn beside_weights(host: &Array3<f64>) -> Tensor<f16> {
    features::<f16>(host).to_device(&Device::default().without_host())
}

#[test]
fn expressions_fuse_on_both_sides() -> Outcome {
    let (layer, host) = (Layer::random(12, 9), noise((14, 36, 8), 1));
    let (x, planes) = (beside_weights(&host), noise((4, 7, 18), 2));
    let inputs = concatenate(Axis(2), &[max_pool(&x), -beside_weights(&planes).permute((1, 2, 0))]);
    let result = conv(&layer).apply(&inputs).relu() * 2.0;
    assert_eq!(result.explain().kernel_count(), 1);

    let parts = [plain::max_pool(&host), -planes.permuted_axes((1, 2, 0))];
    let joined = vsip::ndarray::concatenate(Axis(2), &[parts[0].view(), parts[1].view()]).unwrap();
    assert_exact(&result, &layer.apply(&joined).mapv(|sum| 2.0 * sum.max(0.0)));

    let cropped = conv(&layer).apply(&inputs).slice(s![1..6, ..17, ..]).exp().ln_1p();
    let stored = conv(&layer).apply(&inputs.evaluated()?).evaluated()?;
    assert_eq!(cropped, stored.slice(s![1..6, ..17, ..]).exp().ln_1p());
    Ok(())
}

#[test]
fn a_view_that_starts_anywhere_gives_the_same() {
    let (layer, host) = (Layer::random(8, 8), noise((5, 7, 8), 1));
    let longer = features::<f16>(&host).flatten().pad(Axis(0), (3, 0), Pad::Edge).evaluated();
    let shifted = longer.unwrap().slice(s![3..]).reshape((5, 7, 8));
    assert_exact(&conv(&layer).apply(&shifted), &layer.apply(&host));
}

#[test]
fn a_u_net_is_one_kernel_for_each_convolution() {
    let activate = |sums: Tensor<f32>| sums.relu().cast::<f16>();
    let x = beside_weights(&noise((16, 16, 3), 1));
    let first = activate(conv(&Layer::random(3, 8)).apply(&x));
    let second = activate(conv(&Layer::random(8, 8)).apply_pooled(&max_pool(&first)));
    let third = activate(up_conv(&Layer::random(8, 4), 8).apply(&second, None));
    let last = activate(up_conv(&Layer::random(12, 3), 4).apply(&third, Some(&first)));
    let plans: Vec<String> = last.explain().plans().collect();
    assert!(plans.len() == 4 && plans.iter().all(|plan| plan.contains("layer over")), "{plans:#?}");
}

#[test]
fn a_nan_reaches_its_neighbours_and_no_further() -> Outcome {
    let mut host = noise((8, 8, 3), 1);
    host[(2, 5, 1)] = f64::NAN;
    let (x, layer) = (features::<f16>(&host), conv::<f16>(&Layer::random(3, 2)));
    let spoilt = |sums: Tensor<f32>| sums.relu().is_nan().to_ndarray();
    let expected = |(y, x, _)| (1..=3).contains(&y) && (4..=6).contains(&x);
    assert_eq!(spoilt(layer.apply(&x))?, Array3::from_shape_fn((8, 8, 2), expected));
    let expected = Array3::from_shape_fn((4, 4, 2), |(y, x, _)| y < 2 && x >= 2);
    assert_eq!(spoilt(layer.apply_pooled(&x))?, expected);
    Ok(())
}

#[test]
fn features_are_halved_and_doubled() -> Outcome {
    let host = noise((5, 7, 3), 1);
    let x = Tensor::from(&host);
    assert_eq!(max_pool(&x).to_ndarray()?, plain::max_pool(&host));
    assert_eq!(upsample(&x).to_ndarray()?, plain::join(&host, &Array3::zeros((10, 14, 0))));
    assert_eq!(max_pool(&x.slice(s![..1, .., ..])).shape(), [0, 3, 3]);
    Ok(())
}

#[test]
fn bad_shapes_are_named() {
    #[track_caller]
    fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
        let message = outcome.err().expect("it is refused").to_string();
        assert!(message.contains(cause), "{message}");
    }
    let new = |shape, bias| Conv::<f32>::new(&Array::zeros(shape), &Vector::zeros(bias));
    assert_refused(new((4, 2, 5, 5), 4), "[outputs, inputs, 3, 3], not [4, 2, 5, 5]");
    assert_refused(new((4, 0, 3, 3), 4), "not [4, 0, 3, 3]");
    assert_refused(new((4, 2, 3, 3), 3), "4 outputs, and the bias 3");
    let (weights, bias) = (Array::<f32, Ix4>::zeros((4, 5, 3, 3)), Vector::zeros(4));
    assert_refused(UpConv::<f32>::new(&weights, &bias, 6), "from 1 to 5 inputs");

    let zeros = |shape| Array::<f32, Ix3>::zeros(shape);
    let (conv, up) = (new((4, 2, 3, 3), 4).unwrap(), UpConv::new(&weights, &bias, 3).unwrap());
    assert_refused(conv.try_apply(&zeros((2, 9, 9))), "[.., rows, columns, 2], not [2, 9, 9]");
    assert_refused(conv.try_apply(&Matrix::zeros((9, 2))), "not [9, 2]");
    assert_refused(up.try_apply(&zeros((4, 4, 3)), None), "2 channels beside");
    assert_refused(
        up.try_apply(&zeros((4, 4, 3)), Some(&zeros((8, 7, 2)))),
        "[8, 8], and the others [8, 7]",
    );
    assert_refused(try_max_pool(&Matrix::<f32>::zeros((4, 4))), "not [4, 4]");
    assert_refused(try_upsample(&Vector::<f32>::zeros(4)), "not [4]");
    let elsewhere = zeros((4, 4, 2)).to_device(&Device::builder("cpu").open().unwrap());
    assert_refused(conv.try_apply(&elsewhere), "different devices");
}

#[test]
#[ignore = "needs NVRTC"]
fn both_types_compile_with_and_without_the_newer_instructions() -> Outcome {
    fn run<T: Feature>() -> Outcome {
        let (x, layer) = (features::<T>(&noise((4, 4, 40), 1)), Layer::random(40, 40));
        let pooled = conv::<T>(&layer).apply_pooled(&x).relu().cast::<T>();
        up_conv::<T>(&Layer::random(80, 3), 40).apply(&pooled, Some(&-x)).exp().eval()
    }
    for architecture in [75, 90] {
        let device = vsip::conformance::compile_only_device(architecture)?;
        device.scope(|| run::<f16>().and_then(|()| run::<f32>()))?;
        assert!(device.stats().compiles >= 4);
    }
    Ok(())
}
