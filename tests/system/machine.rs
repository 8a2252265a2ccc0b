//! Machines made of namespaces. Each has its own name, network, processes, users and /run, and
//! sees no cgroup. When one is dropped, or its test is killed, all of its processes end.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::lab::{BINARY, Lab, Outcome, Process, words};

const BOOT: &str = r#"
set -e
echo "$1" > /proc/sys/kernel/hostname
mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
for file in etc/*; do mount --bind "$file" "/$file"; done
ip link set lo up
echo up
read
"#;

/// With their ids, homes and login shells.
pub const USERS: [(&str, u32, &str, &str); 2] =
    [("ada", 4001, "ada's \"shared\" home", "/bin/bash"), ("bob", 4002, "bob", "/bin/tcsh")];

pub struct Machine<'a> {
    lab: &'a Lab,
    unshare: Child,
}

impl<'a> Machine<'a> {
    /// The first machine of a lab, called `desk`. It has the address 10.77.0.1, and the switch.
    pub fn desk(lab: &'a Lab) -> Self {
        assert!(rustix::process::geteuid().is_root(), "this test needs root");
        fs::set_permissions(lab.path(""), Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(lab.path("etc")).unwrap();
        let mut users =
            "root:*:0:0::/root:/bin/sh\nsshd:*:100:100::/run/sshd:/bin/false\n".to_owned();
        for (name, id, home, shell) in USERS {
            fs::create_dir(lab.path(home)).unwrap();
            chown(lab.path(home), Some(id), Some(id)).unwrap();
            users += &format!("{name}:*:{id}:{id}::{}:{shell}\n", lab.path(home).display());
        }
        for (file, text) in [
            ("passwd", &*users),
            ("group", "root:x:0:\nada:x:4001:\nbob:x:4002:\n"),
            ("hosts", "127.0.0.1 localhost\n"),
            ("nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"),
        ] {
            fs::write(lab.path("etc").join(file), text).unwrap();
        }
        let desk = Self::boot(lab, "desk");
        // A bridge with no port of its own would count as down.
        desk.configure(
            "link add switch address 02:00:00:00:00:01 up type bridge
             link add spare master switch up type veth peer name unused
             link set unused up
             address add 10.77.0.1/24 dev switch",
        );
        desk
    }

    /// `labN`, at 10.77.0.10N, on this desk's switch.
    pub fn plug_in(&self, number: u8) -> Self {
        let host = Self::boot(self.lab, &format!("lab{number}"));
        let id = host.unshare.id();
        self.configure(&format!(
            "link add port{id} master switch up type veth peer name eth0 netns {id}"
        ));
        host.configure(&format!(
            "link set eth0 address 02:00:00:00:01:0{number} up
             address add 10.77.0.10{number}/24 dev eth0"
        ));
        host
    }

    fn boot(lab: &'a Lab, name: &str) -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(words("--net --uts --ipc --mount --pid --fork --kill-child --mount-proc"));
        unshare.args(["bash", "-c", BOOT, "boot", name]).current_dir(lab.path(""));
        let mut unshare = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(unshare.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "up\n", "{name} did not boot");
        Self { lab, unshare }
    }

    fn configure(&self, ip_commands: &str) {
        for line in ip_commands.lines() {
            let mut ip = Command::new("nsenter");
            ip.arg(format!("--target={}", self.unshare.id())).args(["--net", "ip"]);
            assert!(ip.args(words(line)).status().unwrap().success(), "ip {line}");
        }
    }

    /// It runs in the lab's folder, as root, with none of the tester's environment.
    pub fn command(&self, program: &str) -> Command {
        let (mut command, id) = (Command::new("nsenter"), self.unshare.id());
        command.arg(format!("--target={id}")).arg(format!("--pid=/proc/{id}/ns/pid_for_children"));
        command.args(words("--net --uts --ipc --mount env --ignore-environment --chdir"));
        command.arg(self.lab.path("")).arg("PATH=/usr/sbin:/usr/bin:/sbin:/bin");
        command.arg(format!("SLURM_CONF={}", self.lab.path("slurm.conf").display()));
        command.arg(program);
        command
    }

    pub fn spawn(&self, program: &str, arguments: &str) -> Process {
        self.lab.spawn_command(self.command(program).args(words(arguments)))
    }

    #[track_caller]
    pub fn ok(&self, program: &str, arguments: &str) -> String {
        let outcome = self.spawn(program, arguments).finish();
        assert_eq!(outcome.code, Some(0), "{program} {arguments}: {}", outcome.stderr);
        outcome.stdout
    }

    pub fn gamesweep(&self, arguments: &str) -> Outcome {
        self.spawn(BINARY, arguments).finish()
    }

    pub fn serve(&self, arguments: &str) -> Process {
        let coordinator = self.spawn(BINARY, &format!("serve {arguments}"));
        coordinator.wait_for("Listening on");
        coordinator
    }

    /// The id and the niceness of each process whose command line holds the text.
    pub fn processes(&self, text: &str) -> Vec<(u32, i32)> {
        let all = self.ok("ps", "-e -ww -o pid=,nice=,args=");
        let numbers = |line: &str| {
            let mut fields = line.split_whitespace();
            (fields.next().unwrap().parse().unwrap(), fields.next().unwrap().parse().unwrap())
        };
        all.lines().filter(|line| line.contains(text)).map(numbers).collect()
    }

    pub fn workers(&self) -> Vec<(u32, i32)> {
        self.processes(" work --access ")
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        // It closes standard input, and the first process ends.
        let _ = self.unshare.wait();
    }
}

pub fn home(lab: &Lab, user: &str) -> PathBuf {
    lab.path(USERS.iter().find(|it| it.0 == user).unwrap().2)
}
