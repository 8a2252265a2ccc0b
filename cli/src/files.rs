//! Files, and the standard streams that stand in for them.

use std::fs::{File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::failure::Failure;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open_or_stdin(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn read_at_most(from: impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// A synced file that only its owner can read, ready to be renamed within the folder.
pub fn draft(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A file with the usual permissions, to be renamed to `path` once it is whole.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder_of(path))
}

pub fn why_unwritable(path: &Path) -> Option<String> {
    if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Some("it is a folder".into());
    }
    let error = draft_beside(path).err()?;
    Some(format!("no file can be made in {:?}: {}", folder_of(path), error.kind()))
}

pub fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(Failure::printing)
}

/// For a process that is of no use without the one that feeds it.
pub fn exit_when_stdin_closes() {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(0);
    });
}
