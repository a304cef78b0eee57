//! The `halfspace-server` program, run as a user runs it, on loopback.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::process::{Child, ChildStderr, Command, Output, Stdio};

/// A program that ends with the test, whatever happens.
struct Running(Child, Lines<BufReader<ChildStderr>>);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn spawn(line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_halfspace-server"));
    command.args(line.split(' ')).env_remove("HALFSPACE_PASSWORD");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(line: &str, input: &[u8]) -> Output {
    let mut child = spawn(line);
    // It may be refused, and gone, before it has read this.
    _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

impl Running {
    fn new(line: &str) -> Self {
        let mut child = spawn(line);
        let log = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, log)
    }

    /// What follows `words` in the next line of its log that has them.
    fn logs(&mut self, words: &str) -> String {
        self.1.find_map(|line| Some(line.unwrap().split_once(words)?.1.to_owned())).unwrap()
    }
}

#[test]
fn a_server_relays_chat_refuses_plainly_carries_bots_and_stops_cleanly() {
    let mut server =
        Running::new("--bind 127.0.0.1:0 --max-players 3 --chat-rate 500 --password sesame");
    let address = server.logs("listening on ");
    assert!(server.logs("to let others in").contains("--bind 0.0.0.0"));
    let chat = |name: &str| format!("chat {address} --password sesame --name {name}");
    let mut reader = Running::new(&chat("Reader"));
    reader.logs("as Reader");

    let input =
        [&b"\xef\xbb\xbfone\r\n\n\x1b[31mtwo \xff\n"[..], &[b'x'; 5000], "\ntři".as_bytes()]
            .concat();
    let said = run(&chat("Ada"), &input);
    assert_eq!((said.status.code(), said.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8(said.stderr).unwrap().contains("line 4 is longer than 1000 bytes"));
    assert_eq!(server.logs("Ada (player 2) "), "left");
    reader.logs("Ada left");

    let refusal =
        |output: Output| (output.status.code(), String::from_utf8(output.stderr).unwrap());
    let (status, why) = refusal(run(&format!("chat {address}"), b""));
    assert!(status == Some(1) && why.contains("password is wrong"), "{why}");
    let bots = |count| {
        run(&format!("bots {address} --password sesame --count {count} --seconds 1 --json"), b"")
    };
    let report: serde_json::Value = serde_json::from_slice(&bots(2).stdout).unwrap();
    assert!(
        report["connected"] == 2 && report["poses_per_second_per_client"].as_f64().unwrap() > 0.0,
        "{report}"
    );
    let (status, why) = refusal(bots(3));
    assert!(status == Some(1) && why.contains("server is full"), "{why}");

    if cfg!(unix) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", server.0.id())])
                .status()
                .unwrap()
                .success()
        );
        assert!(server.0.wait().unwrap().success());
        reader.logs("the server was stopped");
    }
    drop(reader.0.stdin.take());
    let mut heard = String::new();
    reader.0.stdout.take().unwrap().read_to_string(&mut heard).unwrap();
    assert_eq!(heard, "Ada: one\nAda: ?[31mtwo \u{fffd}\nAda: tři\n");
}

#[test]
fn bad_usage_and_a_missing_level_are_told_apart() {
    assert_eq!(run("--chat-rate 0", b"").status.code(), Some(2));
    let missing = run("--bind 127.0.0.1:0 --level nowhere.map", b"");
    assert!(
        missing.status.code() == Some(1)
            && String::from_utf8(missing.stderr).unwrap().contains("nowhere.map")
    );
}
