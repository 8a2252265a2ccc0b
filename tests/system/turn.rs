//! One test at a time, since each keeps the machine busy and would starve the others.

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::lab::{Lab, wait_until};

/// A lab that has the machine to itself, and shows its logs if its test fails.
pub struct Turn {
    lab: Lab,
    _machine: MutexGuard<'static, ()>,
}

impl Turn {
    pub fn take() -> Self {
        static MACHINE: Mutex<()> = Mutex::new(());
        let _machine = MACHINE.lock().unwrap_or_else(PoisonError::into_inner);
        Self { lab: Lab::new(), _machine }
    }
}

impl Deref for Turn {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        &self.lab
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let logs = self.lab.all_logs();
            logs.lines().filter(|line| !line.is_empty()).for_each(|line| eprintln!("{line}"));
        }
    }
}

/// For conditions that take a process to find out.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    wait_until(what, || {
        let holds = holds();
        if !holds {
            std::thread::sleep(Duration::from_millis(200));
        }
        holds
    });
}
