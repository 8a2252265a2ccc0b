//! `launch slurm`, against a real Slurm of one node.

use std::fs;

use serde_json::Value;

use crate::lab::{BINARY, Lab, Process, wait_until, words};
use crate::machine::Machine;
use crate::sweep::{Client, eventually};

/// No cgroup and no affinity, so only Slurm's variables tell a worker what it may take.
const CONFIGURATION: &str = "
ClusterName=test
SlurmctldHost=desk(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm-state
SlurmdSpoolDir=/run/slurm-spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
ReturnToService=2
MessageTimeout=60
NodeName=desk NodeAddr=127.0.0.1 CPUs=4 RealMemory=4000
PartitionName=all Nodes=desk Default=YES State=UP
";
const FOLDER: &str = "-it's 100% $HOME";

struct Cluster<'a> {
    lab: &'a Lab,
    node: Machine<'a>,
    _daemons: [Process; 3],
}

impl<'a> Cluster<'a> {
    fn start(lab: &'a Lab) -> Self {
        let node = Machine::desk(lab);
        lab.write("slurm.conf", CONFIGURATION);
        lab.write("cgroup.conf", "CgroupPlugin=cgroup/v1\n");
        lab.write("etc/hosts", "127.0.0.1 localhost desk\n");
        node.ok("mkdir", "/run/munge /run/slurm-state /run/slurm-spool");
        node.ok("mungekey", "--create --keyfile /run/munge/key");
        let files = "--key-file /run/munge/key --seed-file /run/munge/seed";
        let munge = node.spawn("munged", &format!("--foreground {files}"));
        eventually("munge answers", || node.spawn("munge", "-n").finish().code == Some(0));
        let _daemons = [munge, node.spawn("slurmctld", "-D"), node.spawn("slurmd", "-D")];
        eventually("the node is idle", || {
            node.spawn("sinfo", "-h -o %T").finish().stdout == "idle\n"
        });
        Self { lab, node, _daemons }
    }

    /// Gives the array's id. Its workers log each shard.
    fn launch(&self, arguments: &str) -> String {
        let mut command = self.node.command("GAMESWEEP_LOG=debug");
        command.args([BINARY, "launch", "slurm", &format!("--dir={FOLDER}")]);
        let outcome = self.lab.spawn_command(command.args(words(arguments))).finish();
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        outcome.stdout.trim().to_owned()
    }

    fn log(&self, task: &str) -> String {
        let path = self.lab.path(FOLDER).join(format!("slurm/{task}.log"));
        fs::read_to_string(path).unwrap_or_default()
    }

    fn wait_for_state(&self, task: &str, state: &str) {
        eventually(&format!("{task} is {state}"), || {
            self.node
                .ok("scontrol", &format!("show job {task}"))
                .contains(&format!("JobState={state} "))
        });
    }

    /// Whether the worker, which has ended, handed back a shard that it had begun.
    fn left_in_mid_shard(&self, task: &str) -> bool {
        let log = self.log(task);
        assert!(log.contains("handed back all leases"), "{log}");
        log.matches(" computing ").count() > log.matches(" acknowledged ").count()
    }
}

fn has_allocation(worker: &Value, threads: u32, mebibytes: u64) -> bool {
    worker["threads"] == threads && worker["memory"] == (mebibytes << 20) / 5 * 4
}

#[test]
fn an_array_finishes_a_sweep_though_a_worker_is_cancelled_and_then_leaves() {
    let lab = Lab::new();
    let cluster = Cluster::start(&lab);
    let coordinator = cluster.node.serve("");
    let client = Client(|arguments: &str| cluster.node.gamesweep(arguments));
    client.keep_sweeping();
    // Now and then the signal falls between two shards.
    let was_cancelled_in_mid_shard = (0..5).any(|_| {
        let task = cluster.launch("-- --cpus-per-task 1 --mem 500M") + "_1";
        client.wait_until_busy("desk", 1);
        assert!(has_allocation(&client.status("workers")[0], 1, 500));
        cluster.node.ok("scancel", &task);
        cluster.wait_for_state(&task, "CANCELLED");
        client.wait_for_workers(0);
        cluster.left_in_mid_shard(&task)
    });
    assert!(was_cancelled_in_mid_shard);
    client.keep_sweeping();

    let array = cluster.launch("--jobs 2 --idle-exit 20s -- --mem-per-cpu=300M -J \"my 'sweep'\"");
    client.wait_for_workers(2);
    assert!(client.status("workers").iter().all(|worker| has_allocation(worker, 1, 300)));
    assert_eq!(cluster.node.ok("squeue", "-h -o %j"), "my 'sweep'\n".repeat(2));
    client.assert_it_finishes_right();
    for task in [1, 2].map(|number| format!("{array}_{number}")) {
        cluster.wait_for_state(&task, "COMPLETED");
        assert!(cluster.log(&task).contains("20 s without work"));
    }
    assert!(!coordinator.stderr().contains("lost a worker"));

    let refused = cluster.node.gamesweep("launch slurm --dir refused -- --partition none");
    assert!(refused.code == Some(1) && refused.stderr.contains("invalid partition"), "{refused:?}");
}

#[test]
fn a_worker_hands_back_its_leases_at_the_time_limit() {
    let lab = Lab::new();
    let cluster = Cluster::start(&lab);
    let coordinator = cluster.node.serve("");
    let client = Client(|arguments: &str| cluster.node.gamesweep(arguments));
    client.ok("submit semigroups --genus 80");
    let task = cluster.launch("-- --time 10 --mem 500M") + "_1";
    eventually("it computes", || cluster.log(&task).contains(" computing "));
    // The shortest limit that can be asked for is a minute, and a core would be busy all that time.
    cluster.node.ok("scontrol", &format!("update JobId={task} EndTime=now+2"));
    cluster.wait_for_state(&task, "TIMEOUT");
    let log = cluster.log(&task);
    assert!(log.contains(" computing ") && log.contains("handed back all leases"), "{log}");
    wait_until("the goodbye is heard", || coordinator.stderr().contains("a worker left"));
    assert!(!coordinator.stderr().contains("lost a worker"));
    assert!(client.status("stages").iter().all(|stage| stage["running_shards"] == 0));
}
