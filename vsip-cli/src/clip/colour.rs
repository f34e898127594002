//! The names of H.273's code points. The first name of each is ffprobe's.

pub struct Names(&'static [(&'static str, u8)]);

#[rustfmt::skip]
pub const PRIMARIES: Names = Names(&[
    ("bt709", 1), ("bt470m", 4), ("bt470bg", 5), ("smpte170m", 6), ("smpte240m", 7), ("film", 8),
    ("bt2020", 9), ("smpte428", 10), ("smpte431", 11), ("smpte432", 12), ("ebu3213", 22),
    ("jedec-p22", 22),
]);

#[rustfmt::skip]
pub const TRANSFERS: Names = Names(&[
    ("bt709", 1), ("bt470m", 4), ("bt470bg", 5), ("smpte170m", 6), ("smpte240m", 7), ("linear", 8),
    ("log100", 9), ("log316", 10), ("iec61966-2-4", 11), ("bt1361e", 12), ("iec61966-2-1", 13),
    ("bt2020-10", 14), ("bt2020-12", 15), ("smpte2084", 16), ("smpte428", 17), ("arib-std-b67", 18),
    ("sdr", 1), ("srgb", 13), ("pq", 16), ("hlg", 18),
]);

#[rustfmt::skip]
pub const MATRICES: Names = Names(&[
    ("bt709", 1), ("fcc", 4), ("bt470bg", 5), ("smpte170m", 6), ("smpte240m", 7), ("ycgco", 8),
    ("bt2020nc", 9), ("bt2020c", 10), ("smpte2085", 11), ("chroma-derived-nc", 12),
    ("chroma-derived-c", 13), ("ictcp", 14), ("bt601", 6), ("bt2020", 9),
]);

impl Names {
    pub fn parse(&self, text: &str) -> Result<u8, String> {
        let found = self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(_, code)| code).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|&(name, _)| name).collect();
            format!("expected one of {}", names.join(", "))
        })
    }

    pub fn name(&self, code: u8) -> Option<&'static str> {
        self.0.iter().find(|&&(_, known)| known == code).map(|&(name, _)| name)
    }
}
