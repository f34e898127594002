//! Wavefront OBJ files. What is not geometry passes through, so that a mesh keeps its textures and its groups.

use std::array::from_fn;
use std::collections::HashMap;
use std::error::Error;
use std::f32::consts::PI;
use std::fs::File;
use std::hint::black_box;
use std::io::{BufRead, BufReader};

use super::weld;

type Point = [f32; 3];

const LARGEST_FILE: u64 = 1 << 30;
/// With the lines that continue it.
const LONGEST_LINE: usize = 1 << 20;
/// What its normal, its copies on the way to a device and back, and its new position's text take.
const ROOM_PER_VERTEX: usize = 256;
/// The same for a corner of a face, which may have a normal of its own.
const ROOM_PER_CORNER: usize = 128;
const TOO_LARGE: &str = "it is larger than 1 GiB";
const BAD_FACE: &str = "a face is three or more of the vertices before it";
const NO_ROOM: &str = "it does not fit in memory";

/// What is written anew, at a place in the text.
#[derive(Clone, Copy)]
enum Gap {
    Position(usize),
    /// All of them, before the first face.
    Normals,
    /// The number of the normal of this corner.
    Corner(usize),
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Point>,
    /// For each vertex, the first that was in its place.
    firsts: Vec<usize>,
    /// The vertices of all the faces, and where each face ends among them.
    corners: Vec<usize>,
    face_ends: Vec<usize>,
    /// The bits of the file's normals, and of that which each corner had, or else zeros.
    old_normals: Vec<[u32; 3]>,
    corner_normals: Vec<[u32; 3]>,
    /// The file without its positions and normals, and where those go.
    text: Vec<u8>,
    gaps: Vec<(usize, Gap)>,
}

fn append<T: Clone>(list: &mut Vec<T>, more: &[T]) -> Result<(), &'static str> {
    list.try_reserve(more.len()).map_err(|_| NO_ROOM)?;
    list.extend_from_slice(more);
    Ok(())
}

/// Numbers count from 1, or back from the latest of `count`.
fn place_of(number: &str, count: usize) -> Option<usize> {
    let number = number.parse::<isize>().ok()?;
    let place = if number < 0 {
        count.checked_add_signed(number)
    } else {
        (number as usize).checked_sub(1)
    };
    place.filter(|&place| place < count)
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
        let mut trial = Vec::<u8>::new();
        let room = mesh.text.len()
            + mesh.vertices.len() * ROOM_PER_VERTEX
            + mesh.corners.len() * ROOM_PER_CORNER;
        black_box(&mut trial).try_reserve_exact(2 * room).map_err(|_| NO_ROOM)?;
        Ok(mesh.welded())
    }

    /// Puts the copies of a vertex in exactly one place. They get one normal too, so they move together.
    fn welded(mut self) -> Self {
        self.firsts = weld::firsts(&self.vertices);
        self.vertices = self.firsts.iter().map(|&first| self.vertices[first]).collect();
        self
    }

    /// With new normals. Corners share one if they shared a place and a normal before, so a hard edge stays hard.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut numbers = HashMap::new();
        let number = |(&vertex, old): (&usize, _)| {
            let next = numbers.len();
            *numbers.entry((self.firsts[vertex], old)).or_insert(next)
        };
        let groups = Vec::from_iter(self.corners.iter().zip(&self.corner_normals).map(number));
        let normals = self.mean_normals(numbers.len(), |corner| groups[corner]);
        let (mut bytes, mut start) = (Vec::new(), 0);
        let line = |word: &str, [x, y, z]: Point| format!("{word} {x} {y} {z}");
        for &(place, gap) in &self.gaps {
            bytes.extend(&self.text[start..place]);
            start = place;
            match gap {
                Gap::Position(vertex) => bytes.extend(line("v", self.vertices[vertex]).bytes()),
                Gap::Normals => bytes
                    .extend(normals.iter().flat_map(|&own| (line("vn", own) + "\n").into_bytes())),
                Gap::Corner(corner) => bytes.extend((groups[corner] + 1).to_string().bytes()),
            }
        }
        bytes.extend(&self.text[start..]);
        bytes
    }

    fn add_text(&mut self, text: &str) -> Result<(), &'static str> {
        append(&mut self.text, &Vec::from_iter(text.chars().map(|byte| byte as u8)))
    }

    fn add_face(&mut self, corners: &[&str]) -> Result<(), &'static str> {
        if self.face_ends.is_empty() {
            append(&mut self.gaps, &[(self.text.len(), Gap::Normals)])?;
        }
        self.add_text("f")?;
        for corner in corners {
            let mut parts = corner.split('/');
            let [vertex, texture, normal] = from_fn(|_| parts.next().unwrap_or_default());
            let place = place_of(vertex, self.vertices.len()).ok_or(BAD_FACE)?;
            let old =
                place_of(normal, self.old_normals.len()).map_or([0; 3], |k| self.old_normals[k]);
            self.add_text(&format!(" {vertex}/{texture}/"))?;
            append(&mut self.gaps, &[(self.text.len(), Gap::Corner(self.corners.len()))])?;
            append(&mut self.corners, &[place])?;
            append(&mut self.corner_normals, &[old])?;
        }
        append(&mut self.face_ends, &[self.corners.len()])
    }

    fn add(&mut self, line: &str) -> Result<(), &'static str> {
        let words: Vec<&str> =
            line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let kept: String = match words[..] {
            ["vn", ref numbers @ ..] => {
                // Adding 0 makes one normal of -0 and 0.
                let bits = |k: usize| Some((numbers.get(k)?.parse::<f32>().ok()? + 0.0).to_bits());
                return append(&mut self.old_normals, &[from_fn(|k| bits(k).unwrap_or(0))]);
            }
            ["v", ref numbers @ ..] => {
                let number =
                    |k: usize| numbers.get(k)?.parse::<f32>().ok().filter(|x| x.is_finite());
                let [Some(x), Some(y), Some(z)] = from_fn(number) else {
                    return Err("a vertex is three finite numbers");
                };
                append(&mut self.gaps, &[(self.text.len(), Gap::Position(self.vertices.len()))])?;
                append(&mut self.vertices, &[[x, y, z]])?;
                // Such as a colour.
                numbers[3..].iter().flat_map(|word| [" ", word]).collect()
            }
            ["f", ref corners @ ..] if corners.len() >= 3 => {
                self.add_face(corners).map(|()| String::new())?
            }
            ["f", ..] => return Err(BAD_FACE),
            _ => line.to_owned(),
        };
        self.add_text(&(kept + "\n"))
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
        mesh.welded()
    }

    /// At each vertex, the mean normal of its faces and those of its copies, or zero if it has none.
    pub fn normals(&self) -> Vec<Point> {
        let normals =
            self.mean_normals(self.vertices.len(), |corner| self.firsts[self.corners[corner]]);
        self.firsts.iter().map(|&first| normals[first]).collect()
    }

    /// For each of `count` groups of corners, the mean of their faces' normals by their areas.
    fn mean_normals(&self, count: usize, group_of: impl Fn(usize) -> usize) -> Vec<Point> {
        let mut sums = vec![[0.0_f64; 3]; count];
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
            (start..end)
                .map(&group_of)
                .for_each(|own| sums[own] = from_fn(|k| sums[own][k] + area[k]));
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
