use rustfft::FftPlanner;
use vsip_core::kernel::{Source, Stage, Step, Value};
use vsip_core::layout::Split;
use vsip_core::op::Op;
use vsip_core::primitive::Transform::{self, Forward, Inverse, RealForward, RealInverse};
use vsip_core::primitive::{Fft, Primitive};
use vsip_core::{Complex, DType};

use crate::rig::{Builder, Data, Rig, small_numbers};

crate::cases! {
    short_lines => 20,
    lines_of_several_passes => 16,
    the_longest_lines => 8,
    strided_lines => 14,
    double_precision => 14,
    large_prime_factors => 12,
    a_chain_has_the_bits_of_its_steps => 40,
    a_costly_stage_changes_no_bits => 12,
    rows_of_a_view_need_not_be_lines => 6,
    routines_have_the_bits_that_they_have_in_a_map => 6,
    guarded_stores_move_the_bins => 6,
    a_transposed_store_changes_no_bits => 10,
    a_nan_stays_in_its_line => 8,
    with_64_bit_indices => 12,
    huge_batches_reach_their_last_line => 3,
}

const KINDS: [Transform; 4] = [Forward, Inverse, RealForward, RealInverse];

type Wide = Complex<f64>;

fn fft(dtype: DType, [outer, len, inner]: [usize; 3], transform: Transform) -> Fft {
    Fft { split: Split { outer, len, inner }, dtype, transform }
}

fn lines(fft: &Fft) -> usize {
    fft.split.outer * fft.split.inner
}

/// Random input for `fft`, with no imaginary parts if that is real.
fn samples(fft: &Fft) -> Vec<Wide> {
    let count = lines(fft) * fft.transform.input_len(fft.split.len);
    let scale = if fft.transform == RealForward { 0.0 } else { 1.0 };
    let parts = |seed| small_numbers(count, seed).map(|part| f64::from(part) + 0.5);
    parts(1).zip(parts(2)).map(|(re, im)| Wide::new(re, im * scale)).collect()
}

fn upload(rig: &Rig, dtype: DType, values: &[Wide]) -> Data {
    let narrow = values.iter().map(|z| Complex::new(z.re as f32, z.im as f32));
    match dtype {
        DType::F32 => rig.upload(&narrow.map(|z| z.re).collect::<Vec<_>>()),
        DType::C32 => rig.upload(&narrow.collect::<Vec<_>>()),
        DType::F64 => rig.upload(&values.iter().map(|z| z.re).collect::<Vec<_>>()),
        _ => rig.upload(values),
    }
}

fn download(rig: &Rig, dtype: DType, data: &Data) -> Vec<Wide> {
    let widen = |z: Complex<f32>| Wide::new(z.re.into(), z.im.into());
    match dtype {
        DType::F32 => rig.download::<f32>(data).into_iter().map(|x| widen(x.into())).collect(),
        DType::C32 => rig.download(data).into_iter().map(widen).collect(),
        DType::F64 => rig.download::<f64>(data).into_iter().map(Wide::from).collect(),
        _ => rig.download(data),
    }
}

/// Changes the sign of `value` `times` times, which costs instructions and no bits.
fn negated(stage: &mut Builder, value: Value, times: usize) -> Value {
    (0..times).fold(value, |value, _| stage.apply(Op::Neg, &[value]))
}

fn run(rig: &Rig, fft: &Fft, x: &[Wide], negations: usize) -> Vec<Wide> {
    run_chain(rig, fft, None, x, negations)
}

/// Runs `fft` and any `second` step on `x`, with `negations` in the first prologue and as many in
/// the epilogue.
fn run_chain(
    rig: &Rig,
    fft: &Fft,
    second: Option<(Stage, Fft)>,
    x: &[Wide],
    negations: usize,
) -> Vec<Wide> {
    let last = second.as_ref().map_or(fft, |second| &second.1).transform;
    let (from, to) = (fft.transform.input_type(fft.dtype), last.output_type(fft.dtype));
    let count = lines(fft) * last.output_len(fft.split.len);
    let (mut input, mut output) = (Builder::over(&[x.len()]), Builder::over(&[count]));
    let (loaded, given) = (input.load(0, from, 0, &[1]), output.emit(to, Source::Primitive(0)));
    let read = negated(&mut input, loaded, negations);
    let written = negated(&mut output, given, negations);
    output.store(1, 0, &[1], written);

    let (x, y) = (upload(rig, from, x), upload(rig, to, &vec![Wide::from(f64::NAN); count]));
    let steps = [(input.giving(&[read]), *fft)].into_iter().chain(second);
    rig.run_steps(
        steps.map(|(prologue, fft)| Step::new(prologue, fft)).collect(),
        output.0,
        &[&x, &y],
        &[],
    );
    download(rig, to, &y)
}

fn reference(fft: &Fft, x: &[Wide]) -> Vec<Wide> {
    let (Split { len, inner, .. }, kind) = (fft.split, fft.transform);
    let (read, written) = (kind.input_len(len), kind.output_len(len));
    let plan = match kind {
        Forward | RealForward => FftPlanner::new().plan_fft_forward(len),
        Inverse | RealInverse => FftPlanner::new().plan_fft_inverse(len),
    };
    let mut y = vec![Wide::ZERO; lines(fft) * written];
    for line in 0..lines(fft) {
        let position = |k: usize, len: usize| (line / inner * len + k) * inner + line % inner;
        let point =
            |k| if k < read { x[position(k, read)] } else { x[position(len - k, read)].conj() };
        let mut points: Vec<Wide> = (0..len).map(point).collect();
        plan.process(&mut points);
        for (k, &z) in points[..written].iter().enumerate() {
            y[position(k, written)] = if kind == RealInverse { z.re.into() } else { z };
        }
    }
    y
}

fn check(rig: &Rig, dtype: DType, shape: [usize; 3], kinds: &[Transform]) {
    // The graph builds the other real transforms from complex ones.
    let has_pairs = shape[1].is_multiple_of(2) && shape[1] > 2;
    for &kind in kinds.iter().filter(|kind| has_pairs || !kind.is_real()) {
        let fft = fft(dtype, shape, kind);
        let x = samples(&fft);
        let (actual, expected) = (run(rig, &fft, &x, 0), reference(&fft, &x));
        let error: f64 = actual.iter().zip(&expected).map(|(a, e)| (a - e).norm_sqr()).sum();
        let error = (error / expected.iter().map(Wide::norm_sqr).sum::<f64>()).sqrt();
        // In `f64` the reference's own error is as large as ours.
        let bound = if dtype == DType::C32 { 1e-6 } else { 2e-15 };
        assert!(error < bound || !rig.computes, "{kind:?} of {shape:?} {dtype}: {error:e}");
    }
}

#[track_caller]
fn assert_same_bits(left: &[Wide], right: &[Wide], fft: &Fft) {
    let bits = |z: &Wide| (z.re.to_bits(), z.im.to_bits());
    let context = (fft.split, fft.transform);
    assert!(left.iter().map(bits).eq(right.iter().map(bits)), "{context:?}");
}

fn short_lines(rig: &Rig) {
    for len in [2, 3, 4, 26, 32, 70] {
        for outer in [1, 300] {
            check(rig, DType::C32, [outer, len, 1], &KINDS);
        }
    }
}

fn lines_of_several_passes(rig: &Rig) {
    for len in [128, 1000, 2002, 4096] {
        check(rig, DType::C32, [17, len, 1], &KINDS);
    }
}

fn the_longest_lines(rig: &Rig) {
    for len in [7776, 8192, 9000, 14_641, 15_379, 16_384] {
        check(rig, DType::C32, [2, len, 1], &[Forward]);
    }
    check(rig, DType::C32, [2, 32_768, 1], &[RealForward, RealInverse]);
}

fn strided_lines(rig: &Rig) {
    for shape in [[50, 6, 3], [1, 128, 70], [3, 128, 2], [2, 1350, 9]] {
        check(rig, DType::C32, shape, &KINDS);
    }
    check(rig, DType::C32, [1, 4096, 5], &[Forward]);
    check(rig, DType::C32, [2, 9000, 3], &[Inverse]);
}

fn double_precision(rig: &Rig) {
    for shape in [[200, 22, 1], [5, 1024, 1], [2, 910, 11]] {
        check(rig, DType::C64, shape, &KINDS);
    }
    check(rig, DType::C64, [2, 6561, 1], &[Forward]);
    check(rig, DType::C64, [2, 8192, 1], &[Inverse]);
}

fn large_prime_factors(rig: &Rig) {
    for shape in [[70, 17, 1], [3, 58, 5], [5, 4092, 1], [2, 31 * 31 * 17, 1]] {
        check(rig, DType::C32, shape, &KINDS);
    }
}

fn check_chain(rig: &Rig, shape: [usize; 3], kinds: (Transform, Transform), negations: usize) {
    let (first, second) = (fft(DType::C32, shape, kinds.0), fft(DType::C32, shape, kinds.1));
    let x = samples(&first);
    let mut prologue = Builder::over(&[lines(&second) * kinds.1.input_len(second.split.len)]);
    let given = prologue.emit(kinds.0.output_type(first.dtype), Source::Primitive(0));
    let result = negated(&mut prologue, given, negations + 1);
    let both = run_chain(rig, &first, Some((prologue.giving(&[result]), second)), &x, negations);
    let mut between = run(rig, &first, &x, 0);
    between.iter_mut().for_each(|z| *z = -*z);
    assert_same_bits(&both, &run(rig, &second, &between, 0), &second);
}

fn a_chain_has_the_bits_of_its_steps(rig: &Rig) {
    for shape in [[9, 128, 1], [3, 2002, 1], [2, 60, 19], [3, 34, 5], [4, 6, 1]] {
        for kinds in [(Forward, Inverse), (RealForward, RealInverse), (RealInverse, RealForward)] {
            check_chain(rig, shape, kinds, 0);
        }
    }
}

fn a_costly_stage_changes_no_bits(rig: &Rig) {
    for shape in [[9, 256, 1], [2, 256, 19]] {
        for kinds in [(Inverse, Forward), (RealForward, RealInverse)] {
            check_chain(rig, shape, kinds, 140);
        }
    }
}

/// Reads and writes matrices with a gap after each row.
fn rows_of_a_view_need_not_be_lines(rig: &Rig) {
    let with_gaps = |values: &[Wide], rows: usize| -> Vec<Wide> {
        values.chunks(values.len() / rows).flat_map(|row| [row, &[Wide::ZERO]].concat()).collect()
    };
    for kind in [Forward, RealForward] {
        let fft = fft(DType::C32, [12, 256, 1], kind);
        let (x, from) = (samples(&fft), kind.input_type(fft.dtype));
        let y = run(rig, &fft, &x, 0);
        for (input_rows, output_rows) in [(12, 12), (4, 2), (8, 12), (12, y.len() / 3)] {
            let (read, written) = (x.len() / input_rows, y.len() / output_rows);
            let mut input = Builder::over(&[input_rows, read]);
            let loaded = input.load(0, from, 0, &[read as isize + 1, 1]);
            let mut output = Builder::over(&[output_rows, written]);
            let given = output.emit(fft.dtype, Source::Primitive(0));
            output.store(1, 0, &[written as isize + 1, 1], given);

            let source = upload(rig, from, &with_gaps(&x, input_rows));
            let target = rig.zeros::<Complex<f32>>(y.len() + output_rows);
            let (primitive, input) = (Primitive::Fft(fft), input.giving(&[loaded]));
            rig.run(primitive, input, output.0, &[&source, &target], &[]);
            assert_same_bits(&download(rig, fft.dtype, &target), &with_gaps(&y, output_rows), &fft);
        }
    }
}

/// A transform inlines them, and a map calls them.
fn routines_have_the_bits_that_they_have_in_a_map(rig: &Rig) {
    for dtype in [DType::C32, DType::C64] {
        let (fft, real) = (fft(dtype, [40, 256, 1], Forward), dtype.real());
        let x = samples(&fft);
        let output = |source: fn(&mut Builder, DType) -> Value| {
            let mut stage = Builder::over(&[x.len()]);
            let z = source(&mut stage, dtype);
            let parts = [Op::Re, Op::Im].map(|op| stage.apply(op, &[z]));
            let norm = stage.apply(Op::Hypot, &parts);
            let level = [Op::Log10, Op::Sin].iter().fold(norm, |x, &op| stage.apply(op, &[x]));
            stage.store(1, 0, &[1], level);
            stage.0
        };
        let (fused, mapped) = (rig.allocate(real, x.len()), rig.allocate(real, x.len()));
        let bins = upload(rig, dtype, &run(rig, &fft, &x, 0));
        rig.map(output(|stage, dtype| stage.load(0, dtype, 0, &[1])), &[&bins, &mapped], &[]);
        let input = Builder::reading(dtype, 0, x.len());
        let output = output(|stage, dtype| stage.emit(dtype, Source::Primitive(0)));
        let buffers = [&upload(rig, dtype, &x), &fused];
        rig.run(Primitive::Fft(fft), input, output, &buffers, &[]);
        assert_same_bits(&download(rig, real, &fused), &download(rig, real, &mapped), &fft);
    }
}

/// Runs a complex transform of `x` into buffer 1 of `output`.
fn run_into(rig: &Rig, fft: &Fft, x: &[Wide], output: Stage) -> Vec<Wide> {
    let (input, y) = (Builder::reading(fft.dtype, 0, x.len()), rig.allocate(fft.dtype, x.len()));
    rig.run(Primitive::Fft(*fft), input, output, &[&upload(rig, fft.dtype, x), &y], &[]);
    download(rig, fft.dtype, &y)
}

fn guarded_stores_move_the_bins(rig: &Rig) {
    // In registers, and in a loop over the tile.
    for len in [1000, 6, 17] {
        let fft = fft(DType::C32, [45, len, 1], Forward);
        let x = samples(&fft);
        let mut expected = run(rig, &fft, &x, 0);
        expected.chunks_mut(len).for_each(|line| line.rotate_right(len / 3));
        let output = Builder::rolling(1, fft.dtype, [45, len], len / 3);
        assert_same_bits(&run_into(rig, &fft, &x, output), &expected, &fft);
    }
}

fn a_transposed_store_changes_no_bits(rig: &Rig) {
    for len in [6, 17, 256, 1000, 4096] {
        let fft = fft(DType::C32, [45, len, 1], Forward);
        let (x, mut output) = (samples(&fft), Builder::over(&[45, len]));
        let bins = run(rig, &fft, &x, 0);
        let expected: Vec<Wide> = (0..bins.len()).map(|i| bins[i % 45 * len + i / 45]).collect();
        let bin = output.emit(fft.dtype, Source::Primitive(0));
        output.store(1, 0, &[1, 45], bin);
        assert_same_bits(&run_into(rig, &fft, &x, output.0), &expected, &fft);
    }
}

/// And none comes from the imaginary parts that a real inverse ignores.
fn a_nan_stays_in_its_line(rig: &Rig) {
    for len in [12, 90, 34, 256] {
        for kind in [RealForward, RealInverse] {
            let fft = fft(DType::C32, [4, len, 1], kind);
            let (mut x, read, written) = (samples(&fft), kind.input_len(len), kind.output_len(len));
            let clean = run(rig, &fft, &x, 0);
            x[1].re = f64::NAN;
            x[read].im = f64::NAN;
            x[2 * read - 1].im = f64::NAN;
            let spoilt = run(rig, &fft, &x, 0);
            assert_same_bits(&spoilt[written..], &clean[written..], &fft);
            assert!(spoilt[0].is_nan() || !rig.computes);
        }
    }
}

fn with_64_bit_indices(rig: &Rig) {
    let rig = rig.widened();
    for shape in [[70, 10, 1], [3, 100, 7], [3, 34, 5]] {
        check(&rig, DType::C32, shape, &[Forward, RealForward, RealInverse]);
        check_chain(&rig, shape, (RealForward, RealInverse), 0);
    }
}

/// Each line has only a mean, which all its samples then equal. The first batch has more than 2^32
/// of them.
fn huge_batches_reach_their_last_line(rig: &Rig) {
    for (outer, len) in [((1 << 20) + 3, 4096), (140_000, 1000)] {
        let (fft, bins) = (fft(DType::C32, [outer, len, 1], RealInverse), len / 2 + 1);
        let means: Vec<u8> = (0..outer).map(|line| (line % 251) as u8).collect();
        let impulse: Vec<Wide> = (0..bins).map(|k| f64::from(k == 0).into()).collect();

        let mut input = Builder::over(&[outer, bins]);
        let mean = input.load(0, DType::U8, 0, &[1, 0]);
        let factors =
            [input.load(1, DType::C32, 0, &[0, 1]), input.emit(DType::F32, Source::Cast(mean))];
        let bin = input.apply(Op::MulReal, &factors);
        let mut output = Builder::over(&[outer * len]);
        let sample = output.emit(DType::F32, Source::Primitive(0));
        let rounded = output.apply(Op::Round, &[sample]);
        let byte = output.emit(DType::U8, Source::Cast(rounded));
        output.store(2, 0, &[1], byte);
        let samples = rig.allocate(DType::U8, outer * len);
        let buffers = [&rig.upload(&means), &upload(rig, DType::C32, &impulse), &samples];
        rig.widened().run(Primitive::Fft(fft), input.giving(&[bin]), output.0, &buffers, &[]);

        let (mut pick, lasts) = (Builder::over(&[outer]), rig.zeros::<u8>(outer));
        let last = pick.load(0, DType::U8, len - 1, &[len as isize]);
        pick.store(1, 0, &[1], last);
        rig.widened().map(pick.0, &[&samples, &lasts], &[]);
        rig.expect(&lasts, &means, len);
    }
}
