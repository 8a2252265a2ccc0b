//! Output that can be taken back while it is short.

use std::io::{self, Write};

const HELD_BYTES: usize = 8 << 20;
const STREAMING_BYTES: usize = 64 << 10;

/// Holds standard output until [`HeldBack::release`], so that a read that fails part of the way
/// prints nothing and can be repeated. Output too long to hold is streamed.
#[derive(Default)]
pub struct HeldBack {
    held: Vec<u8>,
    has_printed: bool,
}

impl HeldBack {
    pub fn has_printed(&self) -> bool {
        self.has_printed
    }

    pub fn release(mut self) -> io::Result<()> {
        self.print()
    }

    fn print(&mut self) -> io::Result<()> {
        self.has_printed = true;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&self.held)?;
        self.held.clear();
        stdout.flush()
    }
}

impl Write for HeldBack {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend(bytes);
        if self.held.len() > if self.has_printed { STREAMING_BYTES } else { HELD_BYTES } {
            self.print()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
