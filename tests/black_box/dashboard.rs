//! The dashboard, as curl and Prometheus see it. `tests/system` has the page in a browser.

use std::collections::HashMap;
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::lab::{Lab, Process, wait_until};

const WORKER: &str = "work --access gamesweep-store/worker.json --threads 1";
const TOKEN_FILE: &str = "gamesweep-store/dashboard-token";

struct Answer {
    code: u16,
    /// In lower case.
    head: String,
    body: String,
}

/// The address of a dashboard, and the token to send.
struct Site(String, String);

impl Site {
    fn of(coordinator: &Process) -> Self {
        coordinator.wait_for("The dashboard is at");
        let log = coordinator.stderr();
        let link = log.split_once("http://").unwrap().1.lines().next().unwrap();
        let (address, token) = link.split_once("/?token=").unwrap();
        Self(address.into(), token.into())
    }

    /// HTTP/1.0, so that the answer comes in one piece.
    fn send(&self, request: &str, field: &str) -> Answer {
        let fields = format!("Host: {}\r\n{field}", self.0);
        let (mut stream, mut text) = (TcpStream::connect(&self.0).unwrap(), String::new());
        let request = format!("{request} HTTP/1.0\r\n{}\r\n\r\n", fields.trim_end());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { code: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.into() }
    }

    fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), &format!("Authorization: Bearer {}", self.1))
    }

    /// The status is kept for a moment, so it may lag behind a command.
    fn status_when(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut status = Value::Null;
        wait_until(what, || {
            status = serde_json::from_str(&self.get("/status.json").body).unwrap();
            holds(&status)
        });
        status
    }
}

#[test]
fn downloads_are_what_the_commands_print() {
    let lab = Lab::new();
    let coordinator = lab.serve("--dashboard 127.0.0.1:0");
    let (site, _worker) = (Site::of(&coordinator), lab.spawn(WORKER));
    lab.ok("submit staircase dawson --to 30 --label \"a b\" --plot plot.svg");
    site.status_when("it is finished", |status| status["sweeps"][0]["state"] == "finished");
    for table in ["steps", "classes"] {
        let answer = site.get(&format!("/sweeps/a%20b/{table}.csv"));
        assert_eq!(answer.body, lab.ok(&format!("results \"a b\" --table {table} --format csv")));
        assert!(answer.head.contains(&format!("-{table}.csv\"")), "{}", answer.head);
    }
    let plot = lab.read("plot.svg");
    assert_eq!(site.get("/sweeps/a%20b/plot.svg").body, plot);
    let start: Value = serde_json::from_str(&site.get("/sweeps/a%20b/classes.json").body).unwrap();
    assert_eq!((start["rows"].as_array().unwrap().len(), &start["cut"]), (1000, &json!(true)));
    assert!(site.get("/sweeps/a%20b/questions.csv").head.contains("-unfinished.csv"));

    for (path, cause) in [
        ("/sweeps/nothing/steps.csv", "no sweep"),
        ("/sweeps/a%20b/other.csv", "steps.csv"),
        ("/access.json", "no such page"),
    ] {
        let answer = site.get(path);
        assert!(answer.code == 404 && answer.body.contains(cause), "{path}: {}", answer.body);
    }
}

#[test]
fn metrics_follow_sweeps_workers_and_warnings() {
    let lab = Lab::new();
    let coordinator = lab.serve("--dashboard 0 --lease-timeout 5");
    let site = Site::of(&coordinator);
    let id = lab.ok(r"submit semigroups --genus 20 --label back\slash").trim().to_owned();
    let samples = || -> HashMap<String, f64> {
        let page = site.get("/metrics").body;
        let lines = page.lines().filter(|line| !line.starts_with('#'));
        let mut samples = HashMap::new();
        for (series, value) in lines.map(|line| line.rsplit_once(' ').unwrap()) {
            assert!(page.contains(&format!("# TYPE {} ", series.split('{').next().unwrap())));
            assert_eq!(samples.insert(series.into(), value.parse().unwrap()), None, "{series}");
        }
        samples
    };
    let progress = format!("gamesweep_sweep_progress_ratio{{sweep=\"{id}\"}}");
    wait_until("it waits", || samples()["gamesweep_sweeps{state=\"waiting\"}"] == 1.0);
    assert_eq!(samples()[&progress], 0.0);

    // Two processes of one name must not give a series twice.
    let mut twins = [(); 2].map(|()| lab.spawn(&format!("{WORKER} --name twin")));
    let of_twins = |name: &str| {
        let start = format!("gamesweep_worker_{name}{{worker=\"twin@");
        samples().into_iter().find(|(series, _)| series.starts_with(&start)).map(|it| it.1)
    };
    wait_until("it is finished", || {
        samples()[&progress] == 1.0 && of_twins("threads") == Some(2.0)
    });
    assert!(of_twins("finished_units_total") >= of_twins("finished_shards_total"));
    assert!(of_twins("finished_shards_total") >= Some(1.0));
    let labels =
        format!(r#"sweep="{id}",label="back\\slash",census="semigroups",state="finished""#);
    assert_eq!(samples()[&format!("gamesweep_sweep_info{{{labels}}}")], 1.0);

    twins[0].signal(Signal::KILL);
    let status = site.status_when("a worker is missed", |status| status["warnings"][0].is_object());
    assert!(status["warnings"][0]["message"].as_str().unwrap().contains("lost a worker"));
    assert!(samples()["gamesweep_warnings_total"] >= 1.0);
}

#[test]
fn the_token_guards_every_page_and_outlasts_a_restart() {
    let lab = Lab::new();
    let arguments = "--dashboard 0 --log debug";
    let coordinator = lab.serve(arguments);
    let site = Site::of(&coordinator);
    let token = lab.read(TOKEN_FILE).trim().to_owned();
    assert_eq!(fs::metadata(lab.path(TOKEN_FILE)).unwrap().permissions().mode() & 0o777, 0o600);
    for path in ["/", "/status.json", "/metrics", "/page.js", "/sweeps/a/steps.csv", "/nothing"] {
        for query in ["", "?token=", &format!("?token={}", &token[1..])] {
            let answer = site.send(&format!("GET {path}{query}"), "");
            assert!(answer.code == 401 && answer.body.contains("dashboard-token"), "{path}{query}");
        }
    }
    assert_eq!(site.send("GET /metrics", "Authorization: Bearer other").code, 401);
    let welcome = site.send(&format!("GET /?token={}", site.1), "");
    let cookie = welcome.head.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap();

    drop(coordinator);
    let coordinator = lab.serve(arguments);
    let site = Site::of(&coordinator);
    for field in [format!("Authorization: Bearer {token}"), format!("Cookie: a=b; {cookie}")] {
        assert_eq!(site.send("GET /metrics", &field).code, 200);
    }
    assert_eq!(lab.all_logs().matches(&token).count(), 2, "it is only in the links");

    drop(coordinator);
    lab.write(TOKEN_FILE, "\n");
    lab.fails(&format!("serve {arguments}"), 1, "delete it to get a new token");
}

#[test]
fn it_only_reads_and_not_for_another_site() {
    let lab = Lab::new();
    let coordinator = lab.serve("--dashboard 127.0.0.1:0 --require-token");
    let site = Site::of(&coordinator);
    assert!(site.get("/").head.contains("content-security-policy: default-src 'none'"));
    for (request, field, code) in [
        ("GET /status.json", "Sec-Fetch-Site: cross-site", 403),
        ("POST /status.json", "", 405),
        ("DELETE /sweeps/a/status.json", "", 405),
    ] {
        assert_eq!(site.send(request, field).code, code, "{request} {field}");
    }
}

#[test]
fn run_has_a_dashboard_too() {
    let lab = Lab::new();
    let run = lab.spawn("run staircase dawson --to 6 --workers 0 --listen 127.0.0.1 --dashboard 0");
    Site::of(&run).status_when("it waits", |status| status["sweeps"][0]["state"] == "waiting");
    let _worker = lab.spawn(WORKER);
    assert_eq!(run.finish().code, Some(0));
}

#[test]
fn a_bad_address_is_refused_before_a_store_is_made() {
    let lab = Lab::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    lab.fails(&format!("serve --dashboard {address}"), 1, "cannot serve the dashboard");
    lab.fails("serve --dashboard 70000", 2, "65535");
    lab.fails("serve --require-token", 2, "--dashboard");
    assert!(!lab.path("gamesweep-store").exists());
}
