//! Compiled kernels on disk. Any number of processes may share the folder, and whatever goes wrong
//! with it only costs a compilation.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128_with_seed};

/// The most that the entries of a folder take.
const MAX_BYTES: u64 = 256 << 20;
/// The cache is sharded by the first digit of an entry's name. Each shard has an equal share of the
/// limit, so a write need examine only its own shard.
const SHARES: u64 = 16;
/// A temporary file older than this is taken to be abandoned. If its writer is still alive, that
/// write fails.
const LONGEST_WRITE: Duration = Duration::from_secs(600);
/// How names end. The folder is the user's choice, and may hold other files.
const ENTRY: &str = ".cubin";
const DRAFT: &str = ".vsip-draft";

/// The folder for compiled kernels: `VSIP_CACHE_DIR`, or else `vsip` in the user's cache folder.
/// Setting the variable to nothing turns the disk cache off. It holds up to 256 MiB, and the
/// oldest kernels make way for new ones.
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

    fn of_file_name(name: &str) -> Option<Self> {
        let digits = name.strip_suffix(ENTRY).filter(|digits| digits.len() == 32)?;
        u128::from_str_radix(digits, 16).ok().map(Self)
    }

    fn share(self) -> u64 {
        (self.0 >> (u128::BITS - SHARES.ilog2())) as u64
    }

    /// Covers the key as well, so that an entry under the wrong name is a miss.
    fn checksum(self, cubin: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(cubin, self.0 as u64).to_le_bytes()
    }
}

/// An entry is a CUBIN followed by its checksum.
pub struct DiskCache {
    folder: PathBuf,
    max_bytes: u64,
}

impl DiskCache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, max_bytes: MAX_BYTES }
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let mut entry = fs::read(self.path(key)).ok()?;
        let checksum = entry.split_off(entry.len().checked_sub(16)?);
        (checksum == key.checksum(&entry)).then_some(entry)
    }

    /// Readers see the whole entry or none of it.
    pub fn write(&self, key: Key, cubin: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::Builder::new().suffix(DRAFT).tempfile_in(&self.folder)?;
        file.write_all(cubin)?;
        file.write_all(&key.checksum(cubin))?;
        file.persist(self.path(key))?;
        self.tidy(key.share())
    }

    /// Removes abandoned drafts, and the oldest entries that overfill `share`. It takes no lock: a
    /// reader keeps a file that it has opened, and a file that cannot be removed waits for the next
    /// write.
    fn tidy(&self, share: u64) -> io::Result<()> {
        let (now, mut entries) = (SystemTime::now(), Vec::new());
        for file in fs::read_dir(&self.folder)?.flatten() {
            let Ok(name) = file.file_name().into_string() else { continue };
            let is_draft = name.ends_with(DRAFT);
            if !is_draft && Key::of_file_name(&name).is_none_or(|key| key.share() != share) {
                continue;
            }
            // Another process may have taken it away.
            let Ok(facts) = file.metadata() else { continue };
            let written = facts.modified()?;
            if !is_draft {
                entries.push((written, facts.len(), file.path()));
            } else if now.duration_since(written).is_ok_and(|age| age > LONGEST_WRITE) {
                let _ = fs::remove_file(file.path());
            }
        }
        entries.sort_unstable();
        let mut total = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes;
            if total > self.max_bytes / SHARES {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{ENTRY}", key.0))
    }
}

#[cfg(test)]
mod tests;
