//! docker-compose.yml and the Dockerfile, on a real Docker engine.

use std::net::TcpListener;
use std::process::Command;

use serde_json::Value;

use crate::builds::{archive, build, command, output, target_folder};
use crate::lab::{Lab, words};
use crate::sweep::{Client, eventually};

/// Its containers, volumes, network and images go when it is dropped.
struct Project {
    name: String,
    dashboard_port: u16,
}

impl Project {
    fn base_images(&self) -> [String; 2] {
        ["build", "run"].map(|stage| format!("{}-base-{stage}", self.name))
    }

    fn compose(&self, arguments: &str) -> Command {
        let has_plugin = command("docker").args(["compose", "version"]).output().unwrap();
        let has_plugin = has_plugin.status.success();
        let mut compose = command(if has_plugin { "docker" } else { "docker-compose" });
        compose.args(has_plugin.then_some("compose"));
        compose.args(["--project-name", &self.name]).args(words(arguments));
        compose.envs(["BUILD_IMAGE", "RUN_IMAGE"].into_iter().zip(self.base_images()));
        compose.env("DASHBOARD_PORT", self.dashboard_port.to_string());
        compose.env("WORKER_MEMORY", "500m").env("COMPOSE_HTTP_TIMEOUT", "600");
        compose
    }

    /// Their short ids.
    fn containers(&self, service: &str) -> Vec<String> {
        let ids = output(&mut self.compose(&format!("ps --quiet {service}")));
        ids.lines().map(|id| id[..12].to_owned()).collect()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(logs) = self.compose("logs --no-color").output()
        {
            eprintln!("{}", String::from_utf8_lossy(&logs.stdout));
        }
        let _ = self.compose("down --volumes --rmi local").output();
        // The build stage has no name, and keeps its base from being removed.
        let label = format!("label=gamesweep-test={}", self.name);
        let _ =
            command("docker").args(["container", "prune", "--force", "--filter", &label]).output();
        let _ = command("docker").args(["image", "prune", "--force", "--filter", &label]).output();
        let _ = command("docker").arg("rmi").args(self.base_images()).output();
    }
}

#[track_caller]
fn docker(arguments: &str) -> String {
    output(command("docker").args(words(arguments)))
}

fn inspect(container: &str) -> Value {
    serde_json::from_str::<Value>(&docker(&format!("inspect {container}"))).unwrap()[0].take()
}

fn assert_is_confined(coordinator: &str, workers: &[String], project: &Project) {
    for container in workers.iter().map(String::as_str).chain([coordinator]) {
        assert_eq!(docker(&format!("exec {container} stat -c %u /proc/1")), "65532\n");
    }
    let files = docker(&format!("exec {} find /access /data -type f", workers[0]));
    assert_eq!(files, "/access/worker.json\n");
    let dashboard = format!("127.0.0.1:{}", project.dashboard_port);
    assert_eq!(docker(&format!("port {coordinator}")), format!("8080/tcp -> {dashboard}\n"));
    let token = docker(&format!("exec {coordinator} cat gamesweep-store/dashboard-token"));
    for (query, code) in [(String::new(), "401"), (format!("?token={}", token.trim()), "200")] {
        let mut curl = command("curl");
        curl.args(words("--silent --noproxy * --output /dev/null --write-out %{http_code}"));
        assert_eq!(output(curl.arg(format!("http://{dashboard}/metrics{query}"))), code);
    }
}

#[test]
fn a_sweep_survives_a_killed_worker_a_cut_network_and_a_restarted_coordinator() {
    let lab = Lab::new();
    archive();
    let dashboard_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let project = Project { name: format!("gamesweep{:08x}", fastrand::u32(..)), dashboard_port };
    let ([build_image, run_image], target) =
        (project.base_images(), target_folder().to_str().unwrap());
    // It reads the builds' folder, so it takes a turn as they do.
    build(&["tests/system/base-images", &build_image, &run_image, target, &project.name]);
    output(&mut project.compose("up --detach --scale worker=4"));

    let (coordinator, workers) =
        (&project.containers("coordinator")[0], project.containers("worker"));
    let client = Client(|arguments: &str| {
        let mut docker = command("docker");
        docker.args(["exec", coordinator, "gamesweep"]).args(words(arguments));
        lab.spawn_command(&mut docker).finish()
    });
    client.wait_for_workers(4);
    assert_is_confined(coordinator, &workers, &project);
    let name = client.status("workers")[0]["worker"].as_str().unwrap().to_owned();
    for worker in client.status("workers") {
        assert!(name.starts_with("container@") && worker["worker"] == name, "{worker}");
        let is_within_cgroup =
            (300 << 20..=400 << 20).contains(&worker["memory"].as_u64().unwrap());
        assert!(is_within_cgroup && worker["threads"] == 1, "{worker}");
    }

    let (killed, cut_off, network) =
        (&workers[0], &workers[1], format!("{}_default", project.name));
    client.wait_until_busy("container", 4);
    docker(&format!("kill {killed}"));
    client.wait_until_busy("container", 3);
    docker(&format!("network disconnect {network} {cut_off}"));
    client.ok(&format!("pause {}", client.label()));
    client.wait_for_workers(2);
    docker(&format!("network connect {network} {cut_off}"));
    client.wait_for_workers(3);
    client.ok(&format!("resume {}", client.label()));
    client.wait_until_busy("container", 3);

    // With no grace, so it is killed.
    docker(&format!("restart -t 0 {coordinator}"));
    eventually("it is healthy", || inspect(coordinator)["State"]["Health"]["Status"] == "healthy");
    client.wait_until_busy("container", 3);
    client.assert_it_finishes_right();
    client.wait_for_workers(3);
    assert!(workers[1..].iter().all(|worker| inspect(worker)["RestartCount"] == 0));
    let label = client.label();

    // The results are in the volume, and not in the container.
    output(&mut project.compose("down"));
    output(&mut project.compose("up --detach"));
    let status = format!("exec -T coordinator gamesweep status {label}");
    let status = output(&mut project.compose(&status));
    assert!(status.contains("finished"), "{status}");

    // A new container is the same worker, so it could not escape a quarantine.
    let workers = "exec -T coordinator gamesweep status --table workers";
    eventually("it has joined", || output(&mut project.compose(workers)).contains(&name));
}
