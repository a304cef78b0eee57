//! As much HTTP as it takes to hand one flat folder to a browser on the same machine.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

const MAX_REQUEST_BYTES: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(30);
const TYPES: [(&str, &str); 6] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".wasm", "application/wasm"),
    (".svg", "image/svg+xml"),
    (".png", "image/png"),
];
/// The page works without the two that isolate it, but its clock is then twenty times as coarse.
const HEADERS: &str = "Cache-Control: no-cache\r\nConnection: close\r\n\
    X-Content-Type-Options: nosniff\r\nCross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Embedder-Policy: require-corp\r\n";

/// A browser opens connections that it may never use, so each has a thread.
pub fn serve(listener: &TcpListener, folder: &Path) {
    std::thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(move || answer(&stream, folder).ok());
        }
    });
}

fn answer(mut stream: &TcpStream, folder: &Path) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let mut words = head.first().into_iter().flat_map(|line| line.split(' '));
    let (method, name) = (words.next(), words.next().and_then(file_name).unwrap_or_default());

    let known = TYPES.iter().find(|(ending, _)| name.ends_with(ending));
    let (status, kind, body) = match (method, std::fs::read(folder.join(name))) {
        (Some("GET" | "HEAD"), Ok(body)) => ("200 OK", known.map(|known| known.1), body),
        (Some("GET" | "HEAD"), Err(_)) => ("404 Not Found", None, b"no such file\n".into()),
        _ => ("405 Method Not Allowed", None, b"only GET and HEAD\n".into()),
    };
    let (kind, len) = (kind.unwrap_or("text/plain; charset=utf-8"), body.len());
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len}\r\n");
    stream.write_all(format!("{head}{HEADERS}\r\n").as_bytes())?;
    stream.write_all(if method == Some("HEAD") { &[] } else { &body })
}

/// The file that a request's target names. It cannot be outside the folder.
fn file_name(target: &str) -> Option<&str> {
    let name = target.split('?').next()?.strip_prefix('/')?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    (is_plain && !name.starts_with('.')).then_some(if name.is_empty() {
        "index.html"
    } else {
        name
    })
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn only_a_file_of_the_folder_can_be_named() {
        assert_eq!(file_name("/?level=villa"), Some("index.html"));
        assert_eq!(file_name("/halfspace.wasm"), Some("halfspace.wasm"));
        for target in ["/..", "/../Cargo.toml", "//a", "/a/b", "/..%2fa", "/a\\b", "/c:a", "a"] {
            assert_eq!(file_name(target), None, "{target}");
        }
    }
}
