//! Wavefront OBJ files. What is not geometry passes through, so that a mesh keeps its textures and its groups.

use std::array::from_fn;
use std::error::Error;
use std::f32::consts::PI;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};

type Point = [f32; 3];

const LARGEST_FILE: u64 = 1 << 30;
/// With the lines that continue it.
const LONGEST_LINE: usize = 1 << 20;
/// What its normal, its copies on the way to a device and back, and its new position's text take.
const ROOM_PER_VERTEX: usize = 256;
const TOO_LARGE: &str = "it is larger than 1 GiB";
const NO_ROOM: &str = "it does not fit in memory";

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Point>,
    /// The vertices of all the faces, and where each face ends among them.
    corners: Vec<usize>,
    face_ends: Vec<usize>,
    /// The file without the positions, and where each goes.
    text: Vec<u8>,
    places: Vec<usize>,
}

fn append<T: Clone>(list: &mut Vec<T>, more: &[T]) -> Result<(), &'static str> {
    list.try_reserve(more.len()).map_err(|_| NO_ROOM)?;
    list.extend_from_slice(more);
    Ok(())
}

impl Mesh {
    pub fn read(path: &str) -> Result<Self, Box<dyn Error>> {
        let file = File::open(path)?;
        if file.metadata()?.len() > LARGEST_FILE {
            return Err(TOO_LARGE.into());
        }
        Self::parse(BufReader::new(file))
    }

    fn parse(mut input: impl BufRead) -> Result<Self, Box<dyn Error>> {
        let mark = "\u{feff}".as_bytes();
        if input.fill_buf()?.starts_with(mark) {
            input.consume(mark.len());
        }
        let (mut mesh, mut line) = (Self::default(), String::new());
        let (mut number, mut start, mut len, mut previous) = (1, 0, 0, b'\n');
        for (byte, place) in input.bytes().map(Some).chain([None]).zip(0..) {
            // The last line may have no end of its own.
            let Some(byte) = byte.transpose()?.or((len > 0).then_some(b'\n')) else { break };
            match byte {
                _ if place > LARGEST_FILE => return Err(TOO_LARGE.into()),
                b'\n' if previous == b'\r' => {}
                b'\n' | b'\r' => {
                    if line[start..].trim_end().ends_with('\\') && !line[start..].contains('#') {
                        line.replace_range(line.trim_end().len() - 1.., " ");
                    } else {
                        mesh.add(&line).map_err(|cause| format!("line {number}: {cause}"))?;
                        line.clear();
                        len = 0;
                    }
                    (number, start) = (number + 1, line.len());
                }
                _ if len == LONGEST_LINE => {
                    return Err(format!("line {number} is longer than 1 MiB").into());
                }
                // A character for each byte keeps the names of materials in any encoding.
                _ => {
                    line.push(byte.into());
                    len += 1;
                }
            }
            previous = byte;
        }
        if mesh.face_ends.is_empty() {
            return Err("it has no faces, so its vertices have no normals".into());
        }
        // Later steps would abort without this much.
        let (mut trial, room) =
            (Vec::<u8>::new(), mesh.text.len() + mesh.vertices.len() * ROOM_PER_VERTEX);
        black_box(&mut trial).try_reserve_exact(2 * room).map_err(|_| NO_ROOM)?;
        Ok(mesh)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, mut start) = (Vec::new(), 0);
        for ([x, y, z], &place) in self.vertices.iter().zip(&self.places) {
            bytes.extend(&self.text[start..place]);
            bytes.extend(format!("v {x} {y} {z}").bytes());
            start = place;
        }
        bytes.extend(&self.text[start..]);
        bytes
    }

    /// Normals are left out, since moving the vertices makes them wrong.
    fn add(&mut self, line: &str) -> Result<(), &'static str> {
        let words: Vec<&str> =
            line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let kept: String = match words[..] {
            ["vn", ..] => return Ok(()),
            ["v", ref numbers @ ..] => {
                let number =
                    |k: usize| numbers.get(k)?.parse::<f32>().ok().filter(|x| x.is_finite());
                let [Some(x), Some(y), Some(z)] = from_fn(number) else {
                    return Err("a vertex is three finite numbers");
                };
                append(&mut self.vertices, &[[x, y, z]])?;
                append(&mut self.places, &[self.text.len()])?;
                // Such as a colour.
                numbers[3..].iter().flat_map(|word| [" ", word]).collect()
            }
            ["f", ref corners @ ..] => {
                let face =
                    corners.iter().map(|corner| self.vertex_of(corner)).collect::<Option<Vec<_>>>();
                let face = face.filter(|face| face.len() >= 3);
                append(
                    &mut self.corners,
                    &face.ok_or("a face is three or more of the vertices before it")?,
                )?;
                append(&mut self.face_ends, &[self.corners.len()])?;
                let plain = |corner: &&str| {
                    corner
                        .split('/')
                        .take(2)
                        .filter(|part| !part.is_empty())
                        .collect::<Vec<_>>()
                        .join("/")
                };
                format!("f {}", corners.iter().map(plain).collect::<Vec<_>>().join(" "))
            }
            _ => line.to_owned(),
        };
        append(&mut self.text, &Vec::from_iter(kept.chars().chain(['\n']).map(|byte| byte as u8)))
    }

    /// Numbers count from 1, or back from the latest vertex.
    fn vertex_of(&self, corner: &str) -> Option<usize> {
        let (number, count) =
            (corner.split('/').next()?.parse::<isize>().ok()?, self.vertices.len());
        let place = if number < 0 {
            count.checked_add_signed(number)
        } else {
            (number as usize).checked_sub(1)
        };
        place.filter(|&place| place < count)
    }

    /// With `bands` bands of latitude, and twice as many of longitude.
    pub fn sphere(radius: f32, bands: usize) -> Self {
        let (mut mesh, around) = (Self::default(), 2 * bands);
        let mut add = |line: String| mesh.add(&line).expect("it is well formed");
        for ring in 0..=bands {
            for step in 0..if ring % bands == 0 { 1 } else { around } {
                let [(width, z), (y, x)] =
                    [ring, step].map(|k| (PI * k as f32 / bands as f32).sin_cos());
                add(format!("v {} {} {}", radius * width * x, radius * width * y, radius * z));
            }
        }
        let number = |ring: usize, step: usize| match ring {
            0 => 1,
            _ => 2 + (ring - 1) * around + if ring < bands { step % around } else { 0 },
        };
        for (ring, step) in (0..bands).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
            let corners =
                [(0, 1), (0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| number(ring + i, step + j));
            // At a pole two corners are one.
            let distinct = corners.windows(2).filter(|pair| pair[0] != pair[1]);
            add(distinct.fold("f".to_owned(), |line, pair| format!("{line} {}", pair[0])));
        }
        mesh
    }

    /// At each vertex, the mean of its faces' normals by their areas, or zero if it has none.
    pub fn normals(&self) -> Vec<Point> {
        let mut sums = vec![[0.0_f64; 3]; self.vertices.len()];
        for (&start, &end) in [0].iter().chain(&self.face_ends).zip(&self.face_ends) {
            let face = &self.corners[start..end];
            let spoke = |corner: usize| -> [f64; 3] {
                from_fn(|k| {
                    f64::from(self.vertices[corner][k]) - f64::from(self.vertices[face[0]][k])
                })
            };
            let area = face.windows(2).fold([0.0; 3], |area: [f64; 3], edge| {
                let (a, b) = (spoke(edge[0]), spoke(edge[1]));
                from_fn(|k| {
                    area[k] + a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]
                })
            });
            face.iter().for_each(|&corner| sums[corner] = from_fn(|k| sums[corner][k] + area[k]));
        }
        let unit = |sum: [f64; 3]| {
            let length = sum.iter().map(|part| part * part).sum::<f64>().sqrt();
            sum.map(|part| if length > 0.0 { (part / length) as f32 } else { 0.0 })
        };
        sums.into_iter().map(unit).collect()
    }
}

#[test]
fn an_endless_line_is_refused() {
    let error = Mesh::parse(BufReader::new(std::io::repeat(b'v'))).err().expect("it is refused");
    assert_eq!(error.to_string(), "line 1 is longer than 1 MiB");
}
