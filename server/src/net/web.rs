//! The relay's website: the page's files, and the WebSocket at `/relay`.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::SyncSender;

use site::{Request, Route};

pub const RELAY_PATH: &str = "/relay";

/// The page reads this file to learn what to do first.
const START_PATH: &str = "/site.json";
const START: &str = r#"{ "relay": true }"#;

pub struct Website {
    /// The page, as `cargo web` builds it.
    pub folder: PathBuf,
    /// Where else the page is found than at the server's own address: `https://example.org`.
    pub origins: Vec<String>,
}

pub fn serve(
    address: SocketAddr,
    Website { folder, origins }: Website,
    entrance: SyncSender<TcpStream>,
) -> io::Result<site::Serving> {
    site::serve(TcpListener::bind(address)?, folder, move |request, stream| match request.path {
        START_PATH => Route::Text("200 OK", START),
        RELAY_PATH if !is_our_page(request.header("origin"), request.header("host"), &origins) => {
            Route::Text("403 Forbidden", "the server was not given this page's --web-origin")
        }
        RELAY_PATH => match upgrade(request, stream) {
            Some(stream) => {
                _ = entrance.try_send(stream);
                Route::Answered
            }
            None => Route::Text("400 Bad Request", "this is a WebSocket"),
        },
        _ => Route::File,
    })
}

fn upgrade(request: &Request, mut stream: &TcpStream) -> Option<TcpStream> {
    let is_websocket = request.header("upgrade")?.eq_ignore_ascii_case("websocket");
    if !is_websocket || request.header("sec-websocket-version")? != "13" {
        return None;
    }
    let key = request.header("sec-websocket-key")?;
    let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
    let head = format!(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Accept: {accept}\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).ok()?;
    stream.try_clone().ok()
}

/// Any page that a visitor has open could call a relay that only they can reach. So a browser,
/// which always sends an Origin, must have had its page from here.
fn is_our_page(origin: Option<&str>, host: Option<&str>, origins: &[String]) -> bool {
    let Some(origin) = origin else { return true };
    if origins.iter().any(|known| known.trim_end_matches('/').eq_ignore_ascii_case(origin)) {
        return true;
    }
    let Some(host) = host else { return false };
    let name = match host.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next(),
        None => host.split(':').next(),
    };
    // Anyone can point a public name at this machine, and so pass their own page off as ours.
    let is_private = |name: &str| {
        name.parse::<IpAddr>().is_ok() || !name.contains('.') || name.ends_with(".local")
    };
    origin.split_once("://").is_some_and(|(_, theirs)| theirs.eq_ignore_ascii_case(host))
        && name.is_some_and(is_private)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_our_own_page_may_call() {
        let origins = ["https://class.example/".to_owned()];
        for (origin, host, is_ours) in [
            ("http://192.0.2.7:27431", "192.0.2.7:27431", true),
            ("http://[::1]:80", "[::1]:80", true),
            ("http://localhost:1", "localhost:1", true),
            ("http://lab.local", "lab.local", true),
            ("https://class.example", "127.0.0.1:27431", true),
            ("http://127.0.0.1:8000", "127.0.0.1:27431", false),
            ("https://other.example", "127.0.0.1:27431", false),
            ("http://rebound.example:27431", "rebound.example:27431", false),
            ("null", "localhost", false),
        ] {
            assert_eq!(super::is_our_page(Some(origin), Some(host), &origins), is_ours, "{origin}");
        }
    }
}
