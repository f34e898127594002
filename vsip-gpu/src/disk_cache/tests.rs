use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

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
    for position in 0..entry.len() {
        fs::write(cache.path(key), &entry[..position]).unwrap();
        assert_eq!(cache.read(key), None, "cut at {position}");
        let mut flipped = entry.clone();
        flipped[position] ^= 1;
        fs::write(cache.path(key), flipped).unwrap();
        assert_eq!(cache.read(key), None, "flipped at {position}");
    }
    fs::write(cache.path(other), &entry).unwrap();
    assert_eq!(cache.read(other), None);
    cache.write(key, b"some machine code").unwrap();
    assert_eq!(cache.read(key).unwrap(), b"some machine code");
}

#[test]
fn an_unwritable_folder_holds_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = DiskCache::new(file.path().join("under-a-file"));
    assert!(cache.write(key("a"), b"cubin").is_err());
    assert_eq!(cache.read(key("a")), None);
}

fn backdate(path: &Path, age: Duration) {
    File::options().write(true).open(path).unwrap().set_modified(SystemTime::now() - age).unwrap();
}

fn files(folder: &Path, suffix: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect()
}

#[test]
fn the_oldest_entries_of_a_full_share_go() {
    let folder = tempfile::tempdir().unwrap();
    // Each share has room for three entries.
    let cache = DiskCache { folder: folder.path().into(), max_bytes: SHARES * 350 };
    let (elsewhere, keys) = (Key(u128::MAX), [3, 1, 4, 0, 2].map(Key));
    for (position, key) in [elsewhere].into_iter().chain(keys).enumerate() {
        cache.write(key, &[0; 100]).unwrap();
        backdate(&cache.path(key), Duration::from_secs(100 - position as u64));
    }
    assert_eq!(keys.map(|key| cache.read(key).is_some()), [false, false, true, true, true]);
    assert!(cache.read(elsewhere).is_some());
}

#[test]
fn the_folder_stays_within_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let cache = DiskCache { folder: folder.path().into(), max_bytes: SHARES * 1000 };
    for number in 0..500 {
        cache.write(key(&number.to_string()), &vec![0; number % 300]).unwrap();
    }
    let bytes = files(folder.path(), "").iter().map(|path| path.metadata().unwrap().len()).sum();
    assert!((cache.max_bytes / 2..=cache.max_bytes).contains(&bytes), "{bytes}");
}

#[test]
fn only_our_own_files_are_removed_and_no_draft_that_may_be_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let cache = DiskCache { folder: folder.path().into(), max_bytes: 0 };
    let create = |name: &str| {
        let path = folder.path().join(name);
        fs::write(&path, "text").unwrap();
        path
    };
    let foreign = ["0.cubin", "0000000000000000000000000000000g.cubin", "novel.draft"].map(create);
    let [fresh, abandoned] = ["a", "b"].map(|name| create(&format!("{name}{DRAFT}")));
    foreign.iter().chain([&abandoned]).for_each(|path| backdate(path, 2 * LONGEST_WRITE));
    cache.write(Key(0), b"cubin").unwrap();
    assert!(foreign.iter().all(|path| path.exists()) && fresh.exists());
    assert!(!abandoned.exists());
}

/// Names the folder to a child process, which then runs [`churn`].
const FOLDER: &str = "VSIP_TEST_SHARED_FOLDER";
const CUBIN_BYTES: usize = 50_000;
/// All in one share, which has room for half of them.
const ENTRIES: u8 = 8;

fn crowded(folder: PathBuf) -> DiskCache {
    let entry_bytes = CUBIN_BYTES as u64 + 16;
    DiskCache { folder, max_bytes: SHARES * entry_bytes * u64::from(ENTRIES / 2) }
}

/// Counts the entries that are there, which must be whole.
fn hits(cache: &DiskCache) -> usize {
    let is_hit = |&number: &u8| {
        let key = Key(number.into());
        // The checksum would hide a partial entry as a miss.
        if let Ok(entry) = fs::read(cache.path(key)) {
            assert_eq!(entry.len(), CUBIN_BYTES + 16);
        }
        cache.read(key).inspect(|cubin| assert!(*cubin == [number; CUBIN_BYTES])).is_some()
    };
    (0..ENTRIES).filter(is_hit).count()
}

/// Writes and reads until standard input closes, and says on standard error when it has had a hit.
fn churn(cache: &DiskCache) {
    let input = thread::spawn(|| io::stdin().read_to_end(&mut Vec::new()));
    let mut has_hit = false;
    while !input.is_finished() {
        for number in (0..ENTRIES).cycle().take(50) {
            cache.write(Key(number.into()), &[number; CUBIN_BYTES]).unwrap();
        }
        if hits(cache) > 0 && !std::mem::replace(&mut has_hit, true) {
            io::stderr().write_all(b"!").unwrap();
        }
    }
}

/// Runs 8 processes in `folder`, and kills half of them while all are at work.
fn run_and_kill(folder: &Path) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "disk_cache::tests::processes_share_a_folder_while_some_are_killed"]);
    command.env(FOLDER, folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut victims: Vec<Child> = (0..8).map(|_| command.spawn().unwrap()).collect();
    for child in &mut victims {
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).expect("a child ended early");
    }
    let survivors = victims.split_off(4);
    for mut victim in victims {
        assert_eq!(victim.try_wait().unwrap(), None);
        victim.kill().unwrap();
        victim.wait().unwrap();
    }
    for survivor in survivors {
        let output = survivor.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn processes_share_a_folder_while_some_are_killed() {
    if let Some(folder) = env::var_os(FOLDER) {
        return churn(&crowded(folder.into()));
    }
    let folder = tempfile::tempdir().unwrap();
    let (cache, drafts) = (crowded(folder.path().into()), || files(folder.path(), DRAFT));
    // A draft is the proof that a kill came in the middle of a write.
    let has_cut_writes = (0..200).any(|_| {
        run_and_kill(folder.path());
        drafts().len() >= 2
    });
    assert!(has_cut_writes);

    drafts().iter().for_each(|draft| backdate(draft, 2 * LONGEST_WRITE));
    cache.write(Key(0), &[0; CUBIN_BYTES]).unwrap();
    assert!((1..=usize::from(ENTRIES / 2)).contains(&hits(&cache)));
    assert_eq!(files(folder.path(), "").len(), hits(&cache));
}
