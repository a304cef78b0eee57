//! How many moving players one relay carries: `cargo bench --bench relay [-- COUNT...]`.
//!
//! It runs `halfspace-server` on the built-in level, and `halfspace-server bots` against it over
//! loopback. The server has one thread. Its CPU time and memory are read from /proc, on Linux.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_halfspace-server");
const SECONDS: u64 = 10;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Server {
    /// A server that is ready, and its address.
    fn start(players: u32) -> Result<(Self, String), Box<dyn Error>> {
        let flags = ["--bind", "127.0.0.1:0", "--max-players", &players.to_string()];
        let mut server = Self(Command::new(PROGRAM).args(flags).stderr(Stdio::piped()).spawn()?);
        let mut log =
            BufReader::new(server.0.stderr.take().ok_or("no log")?).lines().map_while(Result::ok);
        let address = log.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned()));
        std::thread::spawn(move || log.count());
        Ok((server, address.ok_or("the server did not start")?))
    }

    fn figure(&self, file: &str, label: &str) -> Option<f64> {
        let text = std::fs::read_to_string(format!("/proc/{}/{file}", self.0.id())).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    }

    fn cpu_seconds(&self) -> f64 {
        self.figure("schedstat", "").map_or(f64::NAN, |nanoseconds| nanoseconds / 1e9)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    if !std::env::args().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let mut counts: Vec<u32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if counts.is_empty() {
        counts = vec![32, 256, 1024];
    }
    println!(
        "| bots | delay, median | delay, p99 | to each client | poses to each | server's core | server's peak memory | disconnects |"
    );
    println!("{}|", "| --- ".repeat(8));
    for count in counts {
        let (server, address) = Server::start(count)?;
        let flags = [
            "bots",
            &address,
            "--count",
            &count.to_string(),
            "--seconds",
            &SECONDS.to_string(),
            "--json",
        ];
        let mut bots = Command::new(PROGRAM).args(flags).stdout(Stdio::piped()).spawn()?;
        // The busiest second, which is one in which all the bots move.
        let mut load: f64 = 0.0;
        while bots.try_wait()?.is_none() {
            let (before, began) = (server.cpu_seconds(), Instant::now());
            std::thread::sleep(Duration::from_secs(1));
            load = load.max((server.cpu_seconds() - before) / began.elapsed().as_secs_f64());
        }
        let report: serde_json::Value = serde_json::from_slice(&bots.wait_with_output()?.stdout)?;
        let figure = |key: &str| report[key].as_f64().unwrap_or(f64::NAN);
        println!(
            "| {count} | {} ms | {} ms | {:.1} kB/s | {}/s | {:.0}% | {:.0} MB | {} |",
            figure("delay_p50_ms"),
            figure("delay_p99_ms"),
            figure("bytes_per_second_per_client") / 1000.0,
            figure("poses_per_second_per_client"),
            load * 100.0,
            server.figure("status", "VmHWM:").unwrap_or(f64::NAN) / 1000.0,
            figure("disconnects"),
        );
    }
    Ok(())
}
