//! Answers: a file of the folder, or a line of text.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant, UNIX_EPOCH};

use crate::request::Request;

/// A reader has this long, and a second more for each piece that it takes.
const PATIENCE: Duration = Duration::from_secs(30);
const PIECE_BYTES: usize = 16 << 10;

/// A file of any other kind is not served.
const TYPES: [(&str, &str); 10] = [
    (".html", "text/html; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".json", "application/json"),
    (".wasm", "application/wasm"),
    (".svg", "image/svg+xml"),
    (".png", "image/png"),
    (".hgts", "text/plain; charset=utf-8"),
    (".map", "text/plain; charset=utf-8"),
    (".bsp", "application/octet-stream"),
];
/// The page works without the two that isolate it, but its clock is then twenty times as coarse.
const HEADERS: &str = "Cache-Control: no-cache\r\nConnection: close\r\nVary: Accept-Encoding\r\n\
    X-Content-Type-Options: nosniff\r\nCross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Embedder-Policy: require-corp\r\n";

pub fn send_text(stream: &TcpStream, status: &str, text: &str) -> io::Result<()> {
    let headers = format!("Content-Type: text/plain\r\nContent-Length: {}\r\n", text.len());
    send(stream, status, &headers, text.as_bytes())
}

/// Sends `NAME.gz` in the place of `NAME`, if there is one and the browser takes it.
pub fn send_file(stream: &TcpStream, folder: &Path, request: &Request) -> io::Result<()> {
    let name = file_name(request.path).unwrap_or_default();
    let kind = TYPES.iter().find(|(ending, _)| name.ends_with(ending));
    // A link could lead out of the folder.
    let is_file = |path: &Path| fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
    let (plain, packed) = (folder.join(name), folder.join(format!("{name}.gz")));
    let (Some((_, kind)), true) = (kind, is_file(&plain)) else {
        return send_text(stream, "404 Not Found", "no such file");
    };
    let takes_gzip = request.header("accept-encoding").is_some_and(|all| all.contains("gzip"));
    let (file, encoding) = match takes_gzip && is_file(&packed) {
        true => (File::open(packed)?, "Content-Encoding: gzip\r\n"),
        false => (File::open(plain)?, ""),
    };
    let (len, changed) = (file.metadata()?.len(), file.metadata()?.modified()?);
    let changed = changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    let tag = format!("\"{len:x}-{changed:x}\"");
    let headers =
        format!("Content-Type: {kind}\r\nContent-Length: {len}\r\nETag: {tag}\r\n{encoding}");
    if request.header("if-none-match") == Some(&tag) {
        return send(stream, "304 Not Modified", &headers, io::empty());
    }
    send(stream, "200 OK", &headers, file.take(if request.method == "HEAD" { 0 } else { len }))
}

fn send(mut stream: &TcpStream, status: &str, headers: &str, body: impl Read) -> io::Result<()> {
    let head = format!("HTTP/1.1 {status}\r\n{headers}{HEADERS}\r\n");
    let (mut answer, mut piece) = (head.as_bytes().chain(body), vec![0; PIECE_BYTES]);
    let mut deadline = Instant::now() + PATIENCE;
    stream.set_write_timeout(Some(PATIENCE))?;
    while Instant::now() < deadline {
        let len = answer.read(&mut piece)?;
        if len == 0 {
            return Ok(());
        }
        stream.write_all(&piece[..len])?;
        deadline += Duration::from_secs(1);
    }
    Err(io::ErrorKind::TimedOut.into())
}

/// The file that a request's path names. It cannot be outside the folder.
fn file_name(path: &str) -> Option<&str> {
    match path.strip_prefix('/')? {
        "" => Some("index.html"),
        name if name.starts_with('.') => None,
        name => {
            name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)).then_some(name)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn only_a_file_of_the_folder_can_be_named() {
        assert_eq!(file_name("/"), Some("index.html"));
        assert_eq!(file_name("/halfspace.wasm"), Some("halfspace.wasm"));
        for path in ["/..", "/../Cargo.toml", "//a", "/a/b", "/..%2fa", "/a\\b", "/c:a", "a"] {
            assert_eq!(file_name(path), None, "{path}");
        }
    }
}
