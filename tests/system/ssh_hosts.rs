//! Test hosts with a real sshd, and a user's ssh configuration for them.

use std::fs;

use crate::lab::{BINARY, Lab, Outcome, Process, words};
use crate::machine::{Machine, home};

/// lab1 and lab2 share a home. lab3 is behind a jump host, and its user's shell is tcsh.
const CLIENT: &str = "
Host lab3
    User bob
    ProxyJump lab1
    RemoteCommand tmux
Host stranger
    HostName 10.77.0.101
    User root
Host unknown
    HostName 10.77.0.101
    HostKeyAlias unknown
Host lab1 lab2 lab3 lab4 stranger unknown
    User ada
    IdentityFile user-key
    IdentitiesOnly yes
    ControlPath shared-%n
    HostKeyAlias lab
    UserKnownHostsFile known-hosts
    GlobalKnownHostsFile none
";

pub struct Hosts<'a> {
    lab: &'a Lab,
    pub desk: Machine<'a>,
}

pub struct Host<'a> {
    pub machine: Machine<'a>,
    _sshd: Process,
}

impl<'a> Hosts<'a> {
    pub fn new(lab: &'a Lab) -> Self {
        let desk = Machine::desk(lab);
        for key in ["host-key", "user-key"] {
            desk.ok("ssh-keygen", &format!("-q -t ed25519 -N \"\" -f {key}"));
        }
        let write = |name: &str, text: &str| lab.write(name, text);
        let host_key = lab.read("host-key.pub");
        write("known-hosts", &format!("lab {host_key}"));
        let address = |number| format!("Host lab{number}\n    HostName 10.77.0.10{number}\n");
        write("-ssh-config", &((1..=4).map(address).collect::<String>() + CLIENT));
        write("banner", "Authorised users only.\n");
        let folder = lab.path("").display().to_string();
        write(
            "sshd_config",
            &format!(
                "HostKey {folder}host-key\nAuthorizedKeysFile {folder}user-key.pub\n\
                 Banner {folder}banner\nAllowUsers ada bob\nStrictModes no\nUsePAM no\n\
                 PasswordAuthentication no\nKbdInteractiveAuthentication no\nPidFile none\n"
            ),
        );
        fs::write(home(lab, "ada").join(".bashrc"), "printf 'Good morning'\n").unwrap();
        Self { lab, desk }
    }

    pub fn boot(&self, number: u8) -> Host<'a> {
        self.boot_with(number, "")
    }

    pub fn boot_with(&self, number: u8, sshd_options: &str) -> Host<'a> {
        let machine = self.desk.plug_in(number);
        machine.ok("mkdir", "/run/sshd");
        let configuration = self.lab.path("sshd_config");
        let options = format!("-D -e -f \"{}\" {sshd_options}", configuration.display());
        let sshd = machine.spawn("/usr/sbin/sshd", &options);
        sshd.wait_for("Server listening");
        Host { machine, _sshd: sshd }
    }

    pub fn spawn_launch(&self, arguments: &str) -> Process {
        let mut command = self.desk.command(BINARY);
        // The lowest priority would starve the workers on a busy machine.
        command.args(["launch", "ssh", "--ssh-config=-ssh-config", "--nice=2"]);
        self.lab.spawn_command(command.args(words(arguments)))
    }

    /// Checks the exit code, and that each host's one line holds its text.
    #[track_caller]
    pub fn launch(&self, arguments: &str, code: i32, lines: &[(&str, &str)]) {
        assert_lines(&self.spawn_launch(arguments).finish(), code, lines);
    }
}

#[track_caller]
pub fn assert_lines(outcome: &Outcome, code: i32, lines: &[(&str, &str)]) {
    let has = |(host, text): &(&str, &str)| {
        let mut lines = outcome.stdout.lines();
        lines.any(|line| line.starts_with(&format!("{host}: ")) && line.contains(text))
    };
    let is_right = lines.iter().all(has) && outcome.stdout.lines().count() == lines.len();
    assert!(is_right && outcome.code == Some(code), "expected {lines:?}, and got {outcome:#?}");
}
