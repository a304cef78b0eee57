//! How many moving players one relay carries: `cargo bench --bench relay [-- COUNT...]`.
//!
//! It runs `halfspace-server` on the built-in level, and `halfspace-server bots` against it over
//! loopback; up to 100 of them come by WebSocket. The server has one thread. Its CPU time and memory are read from /proc, on Linux.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::Path;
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
    fn start(players: u32, site: &Path) -> Result<(Self, String), Box<dyn Error>> {
        let flags = ["--bind", "127.0.0.1:0", "--max-players", &players.to_string()];
        let mut server = Self(
            Command::new(PROGRAM)
                .args(flags)
                .arg("--web")
                .arg(site)
                .stderr(Stdio::piped())
                .spawn()?,
        );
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
        counts = vec![32, 200, 512, 1024];
    }
    println!(
        "| bots | delay, median | delay, p99 | to each client | poses to each | server's core | server's peak memory | disconnects |"
    );
    println!("{}|", "| --- ".repeat(8));
    let site = tempfile::tempdir()?;
    std::fs::write(site.path().join("index.html"), "")?;
    for count in counts {
        let (server, address) = Server::start(count, site.path())?;
        let flags = [
            "bots",
            &address,
            "--count",
            &count.to_string(),
            "--seconds",
            &SECONDS.to_string(),
            "--websockets",
            &(count / 2).min(100).to_string(),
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
    hold_up_to_garbage(site.path())
}

/// Prints the server's memory after each round of garbage and of connections that are left half open.
fn hold_up_to_garbage(site: &Path) -> Result<(), Box<dyn Error>> {
    let (server, address) = Server::start(64, site)?;
    let upgrade = "GET /relay HTTP/1.1\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: a\r\n\r\n";
    print!("\nMB after each 600 connections of garbage:");
    for _ in 0..6 {
        let mut open = Vec::new();
        for number in 0..600 {
            let mut stream = TcpStream::connect(&address)?;
            let garbage: Vec<u8> = (0..number % 2 * 4000).map(|_| fastrand::u8(..)).collect();
            _ = stream
                .write_all(&[["", "GET / HT", upgrade][number % 3].as_bytes(), &garbage].concat());
            open.push(stream);
        }
        std::thread::sleep(Duration::from_secs(1));
        print!(" {:.0}", server.figure("status", "VmRSS:").unwrap_or(f64::NAN) / 1000.0);
    }
    println!();
    Ok(())
}
