//! Loops as a user would write them, each with a place where an `eval` could go.

use std::hint::black_box;

use vsip::prelude::*;
use vsip::signal::{Stft, Window};
use vsip::{AnyArray, Result};

use crate::data::random;

/// Evaluates a loop's variables every so many passes, or never.
#[derive(Clone, Copy)]
pub struct Evals(pub Option<usize>);

impl Evals {
    fn after(self, pass: usize, variables: &[&dyn AnyArray]) -> Result<()> {
        match self.0 {
            Some(every) if (pass + 1).is_multiple_of(every) => vsip::eval(variables),
            _ => Ok(()),
        }
    }
}

/// A loop whose inputs have been made.
pub type Loop = Box<dyn Fn(Evals) -> Result<()>>;

/// Makes a loop that is this many times its usual length.
type Maker = fn(usize) -> Loop;

pub const LOOPS: &[(&str, Maker)] = &[
    ("LMS, 32 taps, 2,000 samples", lms),
    ("conjugate gradients, 10,000 unknowns, 30 steps", conjugate_gradients),
    ("power iteration, 256 × 256, 300 steps", power_iteration),
    ("a sum of 2,000 row sums", row_sums),
    ("heat equation, 10,000 points, 200 steps", |scale| {
        steps(random(10_000, 1), 200 * scale, |u| u + (around(u, 0) - u * 2.0) * 0.1)
    }),
    ("heat equation by padding, 256 × 256, 50 steps", |scale| {
        steps(random((256, 256), 1), 50 * scale, |u| {
            let p = u.pad(Axis(0), (1, 1), Pad::Edge).pad(Axis(1), (1, 1), Pad::Edge);
            let vertical = p.slice(s![2.., 1..257]) + p.slice(s![..-2, 1..257]);
            (vertical + p.slice(s![1..257, 2..]) + p.slice(s![1..257, ..-2])) * 0.25
        })
    }),
    ("diffusion, 1024 × 1024, 100 steps", |scale| {
        steps(random((1024, 1024), 1), 100 * scale, |u| {
            u * 0.6 + (around(u, 0) + around(u, 1)) * 0.1
        })
    }),
    ("upwind steps, 10,000 points, 200 steps", |scale| {
        steps(random(10_000, 1), 200 * scale, |u| (u + u.roll(Axis(0), 1)) * 0.5)
    }),
    ("200 differences of 20,000 points", |scale| {
        steps(random(20_000, 1), 200 * scale, |u| u.slice(s![1..]) - u.slice(s![..-1]))
    }),
    ("Life, 256 × 256, 20 steps", |scale| {
        let cells = random((256, 256), 1).gt(0.0).cast::<u8>().evaluated().expect("it fits");
        steps(cells, 20 * scale, |u| {
            let columns = u + around(u, 0);
            let neighbours = &columns + around(&columns, 1) - u;
            (neighbours.eq(3) | (neighbours.eq(2) & u.eq(1))).cast()
        })
    }),
    ("a decaying delay line, 65,536 samples, 200 steps", |scale| {
        steps(random(65_536, 1), 200 * scale, |line| line.roll(Axis(0), 1) * 0.999)
    }),
    ("a sliding buffer, 65,536 samples, 200 blocks", |scale| {
        let block = random(256, 2);
        steps(random(65_536, 1), 200 * scale, move |buffer| {
            concatenate(Axis(0), &[&buffer.slice(s![256..]), &block])
        })
    }),
    ("300 blocks, each joined to the rest", |scale| {
        let block = random(256, 2);
        steps(block.clone(), 300 * scale, move |all| concatenate(Axis(0), &[all, &block]))
    }),
    ("100 steps of an ODE, each kept and read", |scale| ode(100 * scale, Vector::clone)),
    ("100 steps of an ODE, and the mean of each", |scale| {
        ode(100 * scale, |u| u.mean().insert_axis(Axis(0)))
    }),
    ("100 rows of an STFT of 4.8M samples", stft_rows),
    ("500 centred rows of 4096, each read", centred_rows),
    ("a sliding buffer, read at each of 200 blocks", read_buffer),
    ("a delay line that is rolled and set, 2,000 steps", |scale| {
        writes(random(4096, 1), 2000 * scale, |line, pass| {
            *line = line.roll(Axis(0), 1);
            line.set(0, pass as f32);
            Ok(())
        })
    }),
    ("1,000 rows, each written from the last", |scale| {
        writes(random((1000 * scale + 1, 256), 1), 1000 * scale, |x, row| {
            x.try_assign_slice(s![row + 1, ..], x.row(row) * 0.5 + x.row(row + 1))
        })
    }),
    ("the same for columns", |scale| {
        writes(random((256, 1000 * scale + 1), 1), 1000 * scale, |x, k| {
            x.try_assign_slice(s![.., k + 1], x.column(k) * 0.5 + x.column(k + 1))
        })
    }),
    ("1,000 rows, written beside a live slice", |scale| {
        writes(random((1000 * scale + 1, 256), 1), 1000 * scale, |x, row| {
            let above = x.slice(s![..row + 1, ..]);
            x.try_assign_slice(s![row + 1, ..], above.row(row) * 0.5)
        })
    }),
    ("400 rows, written and read beside a live slice", |scale| {
        writes(random((400 * scale + 1, 256), 1), 400 * scale, |x, row| {
            let rest = x.slice(s![1.., ..]);
            x.try_assign_slice(s![row, ..], rest.row(row) * 0.5)?;
            x.get((row, 0)).map(|first| _ = black_box(first))
        })
    }),
    ("heat equation in place, 256 × 256, 50 steps", |scale| {
        writes(random((256, 256), 1), 50 * scale, |u, _| {
            let vertical = u.slice(s![2.., 1..255]) + u.slice(s![..-2, 1..255]);
            let sum = vertical + u.slice(s![1..255, 2..]) + u.slice(s![1..255, ..-2]);
            u.try_assign_slice(s![1..255, 1..255], sum * 0.25)
        })
    }),
];

/// The sum of each element's two neighbours along `axis`.
fn around<T: vsip::Number, D: vsip::HasAxes>(u: &Array<T, D>, axis: usize) -> Array<T, D>
where
    Array<T, D>: std::ops::Add<Output = Array<T, D>>,
{
    u.roll(Axis(axis), 1) + u.roll(Axis(axis), -1)
}

fn steps<A: AnyArray + Clone + 'static>(
    start: A,
    count: usize,
    step: impl Fn(&A) -> A + 'static,
) -> Loop {
    writes(start, count, move |state, _| {
        *state = step(state);
        Ok(())
    })
}

/// A loop whose pass changes its one variable, given the number of the pass.
fn writes<A: AnyArray + Clone + 'static>(
    start: A,
    count: usize,
    write: impl Fn(&mut A, usize) -> Result<()> + 'static,
) -> Loop {
    Box::new(move |evals| {
        let mut state = start.clone();
        for pass in 0..count {
            write(&mut state, pass)?;
            evals.after(pass, &[&state])?;
        }
        vsip::eval(&[&state])
    })
}

fn lms(scale: usize) -> Loop {
    let x = random(2000 * scale + 32, 1);
    Box::new(move |evals| {
        let mut weights = Vector::<f32>::zeros(32);
        for pass in 0..x.len() - 32 {
            let samples = x.slice(s![pass..pass + 32]);
            let error = 1.0 - weights.dot(&samples);
            weights = &weights + samples * (error * 0.01);
            evals.after(pass, &[&weights])?;
        }
        weights.eval()
    })
}

fn conjugate_gradients(scale: usize) -> Loop {
    let b = random(10_000, 1);
    Box::new(move |evals| {
        let (mut x, mut r, mut p) = (Vector::<f32>::zeros(b.len()), b.clone(), b.clone());
        let mut energy = r.dot(&r);
        for pass in 0..30 * scale {
            let ap = &p * 2.0001 - around(&p, 0);
            let step = &energy / p.dot(&ap);
            x += &p * &step;
            r -= ap * &step;
            let next = r.dot(&r);
            p = &r + &p * (&next / &energy);
            energy = next;
            evals.after(pass, &[&x, &r, &p, &energy])?;
        }
        x.eval()
    })
}

fn power_iteration(scale: usize) -> Loop {
    let a = random((256, 256), 1);
    steps(random(256, 2), 300 * scale, move |x| {
        let y = a.matmul(x);
        &y / y.dot(&y).sqrt()
    })
}

fn row_sums(scale: usize) -> Loop {
    let x = random((2000 * scale, 64), 1);
    Box::new(move |evals| {
        let mut total = Scalar::new(0.0);
        for row in 0..x.dim().0 {
            total += x.row(row).sum();
            evals.after(row, &[&total])?;
        }
        total.eval()
    })
}

/// Keeps something of each step, and reads those at the end, the last first.
fn ode(count: usize, keep: fn(&Vector<f32>) -> Vector<f32>) -> Loop {
    let start = random(10_000, 1);
    Box::new(move |evals| {
        let (mut u, mut kept) = (start.clone(), Vec::new());
        for pass in 0..count {
            u = &u + u.sin() * 0.01;
            kept.push(keep(&u));
            evals.after(pass, &[&u, &kept[pass]])?;
        }
        kept.iter().rev().try_for_each(|array| array.sum().get().map(|sum| _ = black_box(sum)))
    })
}

fn stft_rows(scale: usize) -> Loop {
    let window = Window::Hann.periodic::<f32>(1024).expect("it has a length");
    let stft = Stft::new(&window, 256).expect("the hop fits");
    let samples = (random(4_800_000, 1) * 3e4).cast::<i16>().evaluated().expect("it fits");
    Box::new(move |evals| {
        let spectra = stft.forward_real(&(samples.cast::<f32>() / 32768.0))?;
        evals.after(0, &[&spectra])?;
        (0..100 * scale).try_for_each(|row| spectra.row(row).to_vec().map(|row| _ = black_box(row)))
    })
}

fn centred_rows(scale: usize) -> Loop {
    let x = random((500 * scale, 4096), 1);
    Box::new(move |evals| {
        let centred = &x - x.mean_axis(Axis(0));
        evals.after(0, &[&centred])?;
        (0..x.dim().0)
            .try_for_each(|row| centred.row(row).max().get().map(|max| _ = black_box(max)))
    })
}

fn read_buffer(scale: usize) -> Loop {
    let (start, block) = (random(65_536, 1), random(256, 2));
    Box::new(move |evals| {
        let mut buffer = start.clone();
        for pass in 0..200 * scale {
            buffer = concatenate(Axis(0), &[&buffer.slice(s![256..]), &block]);
            evals.after(pass, &[&buffer])?;
            black_box(buffer.max().get()?);
        }
        Ok(())
    })
}
