//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(180);
/// It reads from descriptor 3 and writes to 4. Its sandbox refuses to run as root, and it can look
/// up no name, so it reaches nothing but the test's own server.
const START: &str = "exec chromium --headless --remote-debugging-pipe --no-sandbox --disable-gpu \
    --no-first-run --disable-background-networking --disable-component-update --no-proxy-server \
    --disable-crash-reporter --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \
    --user-data-dir=\"$HOME/profile\" 3<&0 4>&1 </dev/null >\"$HOME/log\" 2>&1";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    calls: u64,
    session: Option<Value>,
    /// All that it has said unasked.
    events: Vec<Value>,
}

impl Browser {
    pub fn start(home: &Path) -> Self {
        std::fs::create_dir(home).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", START]).env("HOME", home).env("TMPDIR", home).process_group(0);
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, messages)) = (process.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let texts = BufReader::new(output).split(0).map_while(Result::ok);
            texts
                .map_while(|it| serde_json::from_slice(&it).ok())
                .try_for_each(|it| sender.send(it))
        });
        let mut browser = Self { process, messages, calls: 0, session: None, events: Vec::new() };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attachment = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session =
            Some(browser.call("Target.attachToTarget", attachment)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Null if the call failed, as it may while a page is being left.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": parameters});
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        let gone = "chromium does not answer; is it installed?";
        self.process.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).expect(gone);
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect(gone);
            if message["id"] == self.calls {
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let call = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        self.call("Runtime.evaluate", call)["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        let deadline = Instant::now() + PATIENCE;
        while self.evaluate(condition) != true {
            let page = self.evaluate("document.body?.innerText");
            assert!(Instant::now() < deadline, "gave up waiting until {condition}: {page}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn heard(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|it| it["method"] == method).map(|it| &it["params"]).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}
