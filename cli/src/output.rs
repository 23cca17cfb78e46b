//! Writing files whole or not at all.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Leaves what was at `path` as it is unless `write` succeeds.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let replace = || {
        // Through a link, the file that it leads to is the one to replace. A device cannot be replaced at all.
        let path = path.canonicalize().unwrap_or(path.into());
        if path.exists() && !path.is_file() {
            return write(&mut File::create(path)?);
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut partial =
            tempfile::Builder::new().prefix(".omi-audio").make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            partial.as_file().set_permissions(old.permissions())?;
        }
        let result = write(partial.as_file_mut())?;
        partial.persist(&path)?;
        Ok(result)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes new files and then `last`, which may replace one. On a failure the new files and folders go again.
pub fn write_together(new_files: &[(PathBuf, Vec<u8>)], last: (&Path, &[u8])) -> Result<()> {
    let mut made: Vec<&Path> = Vec::new();
    let put = |path: &Path, bytes: &[u8]| write_whole(path, |file| Ok(file.write_all(bytes)?));
    let written = new_files.iter().try_for_each(|(path, bytes)| {
        let missing = Vec::from_iter(path.ancestors().take_while(|path| !path.exists()));
        made.extend(missing.into_iter().rev());
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .with_context(|| format!("cannot write {}", path.display()))?;
        put(path, bytes)
    });
    written.and_then(|()| put(last.0, last.1)).inspect_err(|_| {
        made.iter().rev().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path)));
    })
}

pub fn check_is_not(out: &Path, input: Option<&Path>, what: &str) -> Result<()> {
    if let (Ok(out), Some(Ok(input))) = (out.canonicalize(), input.map(fs::canonicalize)) {
        ensure!(out != input, "the output would replace the {what} itself");
    }
    Ok(())
}
