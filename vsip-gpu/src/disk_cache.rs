//! Compiled kernels on disk. Any number of processes may share the folder, and whatever goes wrong
//! with it only costs a compilation.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128_with_seed};

/// The folder for compiled kernels: `VSIP_CACHE_DIR`, or else `vsip` in the user's cache folder.
/// Setting the variable to nothing turns the disk cache off.
pub fn default_cache_dir() -> Option<PathBuf> {
    match env::var_os("VSIP_CACHE_DIR") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => Some(dirs::cache_dir()?.join("vsip")),
    }
}

/// A digest of all that decides what the compiler gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u128);

impl Key {
    /// The key of the toolchain, from which those of its kernels are derived.
    pub fn of_toolchain<'a>(
        nvrtc_version: (i32, i32),
        options: &'a [String],
        headers: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut hasher = Xxh3Default::new();
        hasher.update(format!("{nvrtc_version:?}").as_bytes());
        for text in options.iter().map(String::as_str).chain(headers) {
            hasher.update(&text.len().to_le_bytes());
            hasher.update(text.as_bytes());
        }
        Self(hasher.digest128())
    }

    /// The key of `source` under this toolchain.
    pub fn with_source(self, source: &str) -> Self {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.0.to_le_bytes());
        hasher.update(source.as_bytes());
        Self(hasher.digest128())
    }

    /// Covers the key as well, so that an entry under the wrong name is a miss.
    fn checksum(self, cubin: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(cubin, self.0 as u64).to_le_bytes()
    }
}

/// An entry is a CUBIN followed by its checksum.
pub struct DiskCache {
    folder: PathBuf,
}

impl DiskCache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let mut entry = fs::read(self.path(key)).ok()?;
        let checksum = entry.split_off(entry.len().checked_sub(16)?);
        (checksum == key.checksum(&entry)).then_some(entry)
    }

    /// Readers see the whole entry or none of it.
    pub fn write(&self, key: Key, cubin: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(cubin)?;
        file.write_all(&key.checksum(cubin))?;
        file.persist(self.path(key))?;
        Ok(())
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}.cubin", key.0))
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::cuda::nvrtc::options;

    fn key(source: &str) -> Key {
        Key::of_toolchain((12, 9), &options((12, 9), 90), ["header"]).with_source(source)
    }

    #[test]
    fn any_change_to_the_toolchain_or_the_source_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(folder.path().join("new"));
        cache.write(key("source"), b"cubin").unwrap();
        assert_eq!(cache.read(key("source")).unwrap(), b"cubin");

        let usual = options((12, 9), 90);
        let toolchains = [
            Key::of_toolchain((12, 9), &usual, ["edited header"]),
            Key::of_toolchain((12, 9), &usual[..usual.len() - 1], ["header"]),
            Key::of_toolchain((12, 9), &options((12, 9), 75), ["header"]),
            Key::of_toolchain((13, 0), &usual, ["header"]),
        ];
        for toolchain in toolchains {
            assert_eq!(cache.read(toolchain.with_source("source")), None);
        }
        assert_eq!(cache.read(key("edited source")), None);
    }

    #[test]
    fn a_damaged_entry_is_a_miss_until_it_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key, other) = (DiskCache::new(folder.path().into()), key("a"), key("b"));
        cache.write(key, b"some machine code").unwrap();
        let entry = fs::read(cache.path(key)).unwrap();
        for place in 0..entry.len() {
            fs::write(cache.path(key), &entry[..place]).unwrap();
            assert_eq!(cache.read(key), None, "cut at {place}");
            let mut flipped = entry.clone();
            flipped[place] ^= 1;
            fs::write(cache.path(key), flipped).unwrap();
            assert_eq!(cache.read(key), None, "flipped at {place}");
        }
        fs::write(cache.path(other), &entry).unwrap();
        assert_eq!(cache.read(other), None);
        cache.write(key, b"some machine code").unwrap();
        assert_eq!(cache.read(key).unwrap(), b"some machine code");
    }

    #[test]
    fn an_unwritable_folder_holds_nothing() {
        let file = NamedTempFile::new().unwrap();
        let cache = DiskCache::new(file.path().join("under-a-file"));
        assert!(cache.write(key("a"), b"cubin").is_err());
        assert_eq!(cache.read(key("a")), None);
    }

    /// Runs itself in 8 child processes, which overwrite and read the same few entries.
    #[test]
    fn processes_share_a_folder() {
        const FOLDER: &str = "VSIP_TEST_SHARED_FOLDER";
        const ENTRIES: u8 = 4;
        if let Some(folder) = env::var_os(FOLDER) {
            let cache = DiskCache::new(folder.into());
            for entry in (0..ENTRIES).cycle().take(100) {
                let (key, cubin) = (key(&entry.to_string()), vec![entry; 20_000]);
                cache.write(key, &cubin).unwrap();
                assert!(cache.read(key) == Some(cubin));
            }
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "disk_cache::tests::processes_share_a_folder"]);
        command.env(FOLDER, folder.path()).stdout(Stdio::null());
        let children: Vec<_> = (0..8).map(|_| command.spawn().unwrap()).collect();
        for mut child in children {
            assert!(child.wait().unwrap().success());
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), usize::from(ENTRIES));
    }
}
