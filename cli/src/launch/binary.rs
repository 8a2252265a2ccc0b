//! The binary that is sent to other machines, and the processors that it runs on.

use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::files::read_at_most;

/// Where other machines keep it, under the home folder.
pub const USUAL_FOLDER: &str = ".gamesweep";
const SIZE_LIMIT: usize = 1 << 30;

pub struct Binary {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub digest: String,
    /// As `uname -m` gives it.
    pub processor: &'static str,
}

impl Binary {
    /// With no path, this program's own.
    pub fn read(path: Option<&Path>) -> Result<Self, Failure> {
        let path = match path {
            Some(path) => path.to_owned(),
            None => std::env::current_exe().map_err(Failure::failed)?,
        };
        let refuse = |cause: String| Failure::bad_input(format!("{}: {cause}", path.display()));
        let bytes = std::fs::File::open(&path)
            .and_then(|file| read_at_most(file, SIZE_LIMIT + 1))
            .map_err(|error| refuse(format!("cannot read the binary: {error}")))?;
        if bytes.len() > SIZE_LIMIT {
            return Err(refuse("it is over the limit of 1 GiB".into()));
        }
        let processor = processor(&bytes).ok_or_else(|| {
            refuse(
                "it is not a program for 64-bit Linux; give --binary the gamesweep from an \
                 unpacked release archive"
                    .into(),
            )
        })?;
        let digest = blake3::hash(&bytes).to_hex()[..16].to_owned();
        Ok(Self { path, bytes, digest, processor })
    }

    /// Named by its digest, so that a running copy is never overwritten.
    pub fn file_name(&self) -> String {
        format!("gamesweep-{}", self.digest)
    }

    /// `system` is what `uname -sm` prints.
    pub fn choose<'a>(binaries: &'a [Self], system: &str) -> Result<&'a Self, String> {
        let Some(processor) = system.strip_prefix("Linux ") else {
            return Err(format!("it runs {system}, and workers need Linux"));
        };
        binaries.iter().find(|binary| binary.processor == processor).ok_or_else(|| {
            let ours: Vec<_> = binaries.iter().map(|binary| binary.processor).collect();
            format!(
                "its processor is {processor}, and the binary is for {}; give one for it with --binary",
                ours.join(" or ")
            )
        })
    }
}

/// Reads the ELF header: the class at byte 4, the byte order at 5, and the machine at 18.
fn processor(bytes: &[u8]) -> Option<&'static str> {
    let header = bytes.get(..20).filter(|header| header.starts_with(b"\x7fELF\x02"))?;
    match (header[5], header[18], header[19]) {
        (1, 62, 0) => Some("x86_64"),
        (1, 183, 0) => Some("aarch64"),
        (1, 21, 0) => Some("ppc64le"),
        (1, 243, 0) => Some("riscv64"),
        (1, 2, 1) => Some("loongarch64"),
        (2, 0, 21) => Some("ppc64"),
        (2, 0, 22) => Some("s390x"),
        _ => None,
    }
}

#[test]
fn a_binary_goes_only_to_its_own_kind_of_machine() {
    let binaries = [Binary::read(None).unwrap()];
    let here = format!("Linux {}", rustix::system::uname().machine().to_string_lossy());
    assert!(Binary::choose(&binaries, &here).is_ok());
    for (system, cause) in [("Linux armv7l", "is armv7l"), ("Darwin x86_64", "need Linux")] {
        assert!(Binary::choose(&binaries, system).is_err_and(|error| error.contains(cause)));
    }
    assert_eq!(processor(b"#!/bin/sh\nexec gamesweep \"$@\"\n"), None);
    assert_eq!(processor(b"\x7fELF\x02"), None);
}
