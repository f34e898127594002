//! Mesh deformers as ordinary functions, which run unchanged on the CPU or on a GPU.
//!
//! `cargo run --release --example deform -- [IN.obj] OUT.obj [--amount 0.5] [--push]`
//!
//! It moves each vertex along its normal, by an amount that noise shapes unless `--push` is given. Without an
//! input it makes a sphere.

#[path = "deform/obj.rs"]
mod obj;
#[path = "deform/perlin.rs"]
pub mod perlin;
#[cfg(test)]
#[path = "deform/plain.rs"]
mod plain;
#[path = "deform/weld.rs"]
mod weld;

use std::array::from_fn;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use vsip::prelude::*;
use vsip::{Dimension, Ix1};

use obj::Mesh;
use perlin::Perlin;

/// The x, y and z of every vertex, or of one.
pub type Points<D = Ix1> = [Array<f32, D>; 3];

/// Moves each point along its normal.
pub fn push(points: &Points, normals: &Points, amount: &Scalar<f32>) -> Points {
    from_fn(|k| &points[k] + &normals[k] * amount)
}

/// The same, by a distance that one noise shapes at a scale that another sets.
pub fn noise_push<D: Dimension>(
    points: &Points<D>,
    normals: &Points<D>,
    amount: &Scalar<f32>,
    perlin: &Perlin,
) -> Points<D> {
    let broad = perlin.noise(from_fn(|k| &points[k] * 0.3)) * 0.3;
    let fine = perlin.noise(from_fn(|k| &points[k] * &broad)) * 3.0;
    let distance = (fine + 1.0) * (amount / 2.0).broadcast(points[0].raw_dim());
    from_fn(|k| &points[k] + &normals[k] * &distance)
}

/// The noise push as a function of the amount alone. It is traced once, for one vertex, so a frame does not
/// build its hundreds of operations again.
pub fn animation(
    points: Points,
    normals: Points,
) -> vsip::Result<impl FnMut(&Scalar<f32>) -> Points> {
    let vertex = || from_fn(|_| Scalar::new(0.0_f32));
    let mut traced = Recurrence::new(
        (),
        (vertex(), vertex(), Scalar::new(0.0_f32)),
        |(), (point, normal, amount)| {
            ((), noise_push(&point, &normal, &amount, &Perlin::default()))
        },
    )?;
    Ok(move |amount: &Scalar<f32>| traced.apply((&points, &normals, amount)))
}

/// On the default device.
pub fn to_points(vectors: &[[f32; 3]]) -> Points {
    from_fn(|k| Vector::from(vectors.iter().map(|vector| vector[k]).collect::<Vec<_>>()))
}

/// Evaluates the three together, so that they are one kernel.
pub fn from_points([x, y, z]: &Points) -> vsip::Result<Vec<[f32; 3]>> {
    vsip::eval(&[x, y, z])?;
    let (x, y, z) = (x.to_vec()?, y.to_vec()?, z.to_vec()?);
    Ok((0..x.len()).map(|k| [x[k], y[k], z[k]]).collect())
}

fn run(mut arguments: impl Iterator<Item = String>) -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "the arguments are [IN.obj] OUT.obj [--amount 0.5] [--push]";
    let (mut paths, mut amount, mut has_noise) = (Vec::new(), 0.5_f32, true);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--push" => has_noise = false,
            "--amount" => {
                let number = arguments.next().and_then(|text| text.parse::<f32>().ok());
                amount =
                    number.filter(|x| x.is_finite()).ok_or("--amount needs a finite number")?;
            }
            option if option.starts_with('-') => return Err(USAGE.into()),
            _ => paths.push(argument),
        }
    }
    let (mut mesh, output) = match &paths[..] {
        [output] => (Mesh::sphere(10.0, 128), output),
        [input, output] => {
            (Mesh::read(input).map_err(|error| format!("{input}: {error}"))?, output)
        }
        _ => return Err(USAGE.into()),
    };

    let (points, normals) = (to_points(&mesh.vertices), to_points(&mesh.normals()));
    let amount = Scalar::new(amount);
    mesh.vertices = from_points(&match has_noise {
        true => animation(points, normals)?(&amount),
        false => push(&points, &normals, &amount),
    })?;

    let mut file = vsip_io::Output::create(output)?;
    file.write_all(&mesh.to_bytes())?;
    file.finish()?;
    println!("moved {} vertices on {}", mesh.vertices.len(), Device::default());
    Ok(())
}

fn main() -> ExitCode {
    let outcome = run(std::env::args().skip(1)).inspect_err(|error| eprintln!("error: {error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_has_perlins_values() -> vsip::Result<()> {
        let known: [([f64; 3], f64); 5] = [
            ([3.0 + 0.14, 42.0, 7.0], 0.136_919_958_784),
            ([0.5, 0.5, 0.5], -0.25),
            ([1.25, -3.75, 0.37], -0.135_394_175_241),
            ([255.9, 0.1, 0.7], 0.408_436_670_117),
            ([-1000.3, 2000.7, 4.4], 0.266_430_276_480),
        ];
        let points = to_points(&known.map(|(point, _)| point.map(|x| x as f32)));
        for (value, (point, expected)) in
            Perlin::default().noise(points).to_vec()?.into_iter().zip(known)
        {
            // Rounding a coordinate moves the point, on a slope of at most 3.
            let rounding: f64 = point.iter().map(|&x| (x - f64::from(x as f32)).abs()).sum();
            assert!(
                (f64::from(value) - expected).abs() < 1e-6 + 3.0 * rounding,
                "{value} at {point:?}"
            );
        }
        Ok(())
    }

    #[test]
    fn both_have_the_bits_of_the_plain_loop() -> vsip::Result<()> {
        let mesh = Mesh::sphere(37.0, 40);
        let (vertices, normals, perlin) = (&mesh.vertices, mesh.normals(), Perlin::default());
        let (points, directions) = (to_points(vertices), to_points(&normals));
        let pairs = || vertices.iter().zip(&normals);
        let expected: Vec<_> = pairs().map(|(&p, &n)| plain::noise_push(p, n, 0.7)).collect();
        let deformed = noise_push(&points, &directions, &Scalar::new(0.7), &perlin);
        assert_eq!(from_points(&deformed)?, expected);
        assert_eq!(animation(points.clone(), directions.clone())?(&Scalar::new(0.7)), deformed);
        let expected: Vec<_> = pairs().map(|(&p, &n)| plain::push(p, n, -2.0)).collect();
        assert_eq!(from_points(&push(&points, &directions, &Scalar::new(-2.0)))?, expected);
        Ok(())
    }

    #[test]
    fn a_frame_is_one_kernel_and_animating_builds_and_copies_nothing() -> vsip::Result<()> {
        let device = Device::builder(Device::default().name()).open()?;
        device.scope(|| {
            let mesh = Mesh::sphere(10.0, 16);
            let (points, normals) = (to_points(&mesh.vertices), to_points(&mesh.normals()));
            let mut animation = animation(points.clone(), normals.clone())?;
            let mut frame = |amount: f32| {
                let deformed = [
                    push(&points, &normals, &Scalar::new(amount)),
                    animation(&Scalar::new(amount)),
                ];
                deformed
                    .iter()
                    .try_for_each(|[x, y, z]| vsip::eval(&[x, y, z]))
                    .map(|()| device.stats())
            };
            let (first, _, last) = (frame(0.1)?, frame(0.2)?, frame(0.3)?);
            assert_eq!((first.launches, last.launches), (2, 6));
            assert_eq!(
                (last.plans, last.compiles, last.transfers),
                (first.plans, first.compiles, first.transfers)
            );
            Ok(())
        })
    }

    #[test]
    fn a_file_keeps_all_but_its_positions_and_its_normals() -> Result<(), Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let [input, output] =
            ["in.obj", "out.obj"].map(|name| folder.path().join(name).display().to_string());
        let deform = |text: &str| {
            std::fs::write(&input, text)?;
            run([&input, &output, "--push", "--amount", "2"].into_iter().map(str::to_owned))
        };
        deform(
            "\u{feff}o modèle\rv 0 0 0 1 0 0\r\nv\t1 0 0 # corner\r\nv 1 1 0\r\nv 0 1 0\r\nv 5 5 5\r\nvt 0 0\r\nvn 0 0 1\r\nf 1/1/1 2/1/1 \\\r\n -3/1/1 4/1/1\r\n",
        )?;
        let expected = "o modèle\nv 0 0 2 1 0 0\nv 1 0 2\nv 1 1 2\nv 0 1 2\nv 5 5 5\nvt 0 0\nvn 0 0 1\nvn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 1/1/1 2/1/2 -3/1/3 4/1/4\n";
        assert_eq!(std::fs::read_to_string(&output)?, expected);

        for (text, cause) in
            [("v 1 2\n", "line 1"), ("v 1 2 3\nf 1 1 4\n", "line 2"), ("v 1 2 3\n", "no faces")]
        {
            assert!(deform(text).unwrap_err().to_string().contains(cause), "{text}");
        }
        assert_eq!(std::fs::read_to_string(&output)?, expected);
        Ok(())
    }

    /// An octahedron in which each face has vertices of its own, some of them rounded.
    #[test]
    fn doubled_vertices_move_together_and_hard_edges_stay_hard() -> Result<(), Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let paths =
            ["in.obj", "out.obj"].map(|name| folder.path().join(name).display().to_string());
        for is_faceted in [false, true] {
            let face = |bits: usize| {
                let [x, y, z] = from_fn(|k| 1.0 - 2.0 * (bits >> k & 1) as f32);
                let (off, normal) = (x * 1e-7, if is_faceted { "//-1" } else { "" });
                let [a, b] = if x * y * z > 0.0 { [-3, -2] } else { [-2, -3] };
                format!(
                    "v {x} 0 0\nv {off} {y} 0\nv 0 -0 {z}\nvn {x} {y} {z}\nf {a}{normal} {b}{normal} -1{normal}\n"
                )
            };
            std::fs::write(&paths[0], String::from_iter((0..8).map(face)))?;
            let deform = |options: &[&str]| -> Result<[Vec<String>; 2], Box<dyn Error>> {
                run(paths.iter().cloned().chain(options.iter().map(|&word| word.to_owned())))?;
                let text = std::fs::read_to_string(&paths[1])?;
                Ok(["v ", "vn "].map(|word| {
                    text.lines()
                        .filter_map(|line| Some(line.strip_prefix(word)?.to_owned()))
                        .collect()
                }))
            };
            let [positions, _] = deform(&[])?;
            assert_eq!(
                (
                    positions.len(),
                    std::collections::HashSet::<&String>::from_iter(&positions).len()
                ),
                (24, 6)
            );
            let [positions, normals] = deform(&["--push", "--amount", "1"])?;
            let greatest = |line: &String| {
                line.split(' ').map(|x| x.parse::<f32>().unwrap().abs()).fold(0.0, f32::max)
            };
            let (count, part) = if is_faceted { (24, 3.0_f32.sqrt().recip()) } else { (6, 1.0) };
            assert!(
                positions.iter().all(|line| (greatest(line) - 2.0).abs() < 1e-5),
                "{positions:?}"
            );
            assert!(
                normals.len() == count
                    && normals.iter().all(|line| (greatest(line) - part).abs() < 1e-5),
                "{normals:?}"
            );
        }
        Ok(())
    }

    /// It runs itself again with 256 MiB of addresses, a cap that only Linux enforces.
    #[test]
    #[cfg(target_os = "linux")]
    fn limits_hold_under_a_cap_on_memory() -> Result<(), Box<dyn Error>> {
        const IS_CAPPED: &str = "DEFORM_IS_CAPPED";
        if std::env::var_os(IS_CAPPED).is_none() {
            let capped = std::process::Command::new("sh")
                .args(["-c", r#"ulimit -v 262144 && exec "$0" under_a_cap"#])
                .arg(std::env::current_exe()?)
                .envs([IS_CAPPED, "RAYON_NUM_THREADS", "MALLOC_ARENA_MAX"].map(|name| (name, "1")))
                .env("VSIP_DEVICE", "cpu")
                .output()?;
            assert!(String::from_utf8_lossy(&capped.stdout).contains("ok. 1 passed"), "{capped:?}");
            return Ok(());
        }
        let folder = tempfile::tempdir()?;
        let paths @ [input, output] =
            &["in.obj", "out.obj"].map(|name| folder.path().join(name).display().to_string());
        let deform = |vertices: usize, zeros: u64| {
            let mut file = std::fs::File::create(input)?;
            file.write_all(("v 0 0 0\n".repeat(vertices) + "f 1 2 3\n").as_bytes())?;
            file.set_len(file.metadata()?.len() + zeros)?;
            run(paths.iter().cloned())
        };
        deform(3, 0)?;
        let old = std::fs::read(output)?;
        for (vertices, zeros, cause) in [
            (3, 1 << 30, "larger than 1 GiB"),
            (3, 1 << 29, "line 5 is longer than 1 MiB"),
            (600_000, 0, "does not fit in memory"),
        ] {
            let error = deform(vertices, zeros).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(std::fs::read(output)?, old);
        }
        Ok(())
    }

    #[test]
    fn a_spheres_normals_point_outwards() {
        let mesh = Mesh::sphere(2.0, 24);
        for (vertex, normal) in mesh.vertices.iter().zip(mesh.normals()) {
            assert!(
                (0..3).all(|k| (vertex[k] / 2.0 - normal[k]).abs() < 0.06),
                "{vertex:?}: {normal:?}"
            );
        }
    }
}
