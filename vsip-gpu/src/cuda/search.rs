//! Where the toolkit's libraries may be.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use vsip_core::memory::lock;

static PIP_ROOTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Names the `nvidia` folder of the Python that is running, which the environment may not lead to. It is searched
/// after the folders that variables name, and before the system's.
pub fn add_pip_root(folder: PathBuf) {
    lock(&PIP_ROOTS).push(folder);
}

/// What to try loading, best first, for a library with one of these file `names` that pip installs
/// as `nvidia/<pip_folder>`. A bare name is left to the system's loader.
pub fn candidates(names: &[&str], pip_folder: &str) -> impl Iterator<Item = PathBuf> {
    candidates_in(|name| env::var_os(name), names, pip_folder)
}

fn candidates_in(
    variable: impl Fn(&str) -> Option<OsString>,
    names: &[&str],
    pip_folder: &str,
) -> impl Iterator<Item = PathBuf> {
    let paths = |name: &str| -> Vec<PathBuf> {
        let list = variable(name).unwrap_or_default();
        env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
    };
    let mut chosen = ["VSIP_CUDA_PATH", "CUDA_HOME", "CUDA_PATH"].map(paths).concat();
    chosen.extend_from_slice(&lock(&PIP_ROOTS));
    let toolkits = ["/usr/local/cuda", "/opt/cuda"].map(PathBuf::from);

    let mut pythons = ["VIRTUAL_ENV", "CONDA_PREFIX"].map(paths).concat();
    let on_path = paths("PATH").into_iter().filter(|folder| folder.is_absolute());
    pythons.extend(on_path.filter_map(|folder| folder.parent().map(Path::to_path_buf)));
    pythons.extend(paths("HOME").iter().map(|home| home.join(".local")));

    let files_under = move |root: PathBuf| {
        let package_roots = [root.join("cu13"), root.join(pip_folder), root];
        let folders = package_roots
            .map(|root| ["", "lib64", "lib", "bin", "bin/x64"].map(|sub| root.join(sub)));
        let files = folders
            .into_iter()
            .flatten()
            .flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        files.filter(|file| file.is_file())
    };
    let usual = toolkits.into_iter().chain(pythons.into_iter().flat_map(pip_roots));
    (chosen.into_iter().flat_map(files_under))
        .chain(names.iter().map(PathBuf::from))
        .chain(usual.flat_map(files_under))
}

/// The `nvidia` folders that pip may have made under a Python installation.
fn pip_roots(prefix: PathBuf) -> Vec<PathBuf> {
    let entries = fs::read_dir(prefix.join("lib")).into_iter().flatten().flatten();
    let versions =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("python"));
    let mut libraries: Vec<PathBuf> = versions.map(|entry| entry.path()).collect();
    libraries.sort();
    libraries.push(prefix.join("Lib"));
    let roots = libraries.iter().flat_map(|library| {
        ["site-packages", "dist-packages"].map(|packages| library.join(packages).join("nvidia"))
    });
    roots.filter(|root| root.is_dir()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chosen_folders_come_before_the_system_and_pip_comes_last() {
        let root = tempfile::tempdir().unwrap();
        let files = [
            "wheel/lib/libx.so",
            "toolkit/lib64/libx.so",
            "venv/lib/python3.11/site-packages/nvidia/cuda_x/lib/libx.so",
            "python/lib/python3.12/site-packages/nvidia/cu13/lib/libx.so",
        ]
        .map(|file| root.path().join(file));
        for file in &files {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let variable = |name: &str| {
            let folder = match name {
                "VSIP_CUDA_PATH" => "wheel",
                "CUDA_HOME" => "toolkit",
                "VIRTUAL_ENV" => "venv",
                "PATH" => "python/bin",
                _ => return None,
            };
            Some(root.path().join(folder).into())
        };
        let found: Vec<PathBuf> = candidates_in(variable, &["libx.so"], "cuda_x").collect();
        let [wheel, toolkit, venv, python] = files;
        assert_eq!(found, [wheel, toolkit, "libx.so".into(), venv, python]);
    }
}
