//! Hands one flat folder to browsers: for `cargo web`, and for `halfspace-server --web`.
//!
//! Each connection has a thread, makes one request, and is bounded in time and in size.
#![forbid(unsafe_code)]

mod files;
mod request;

use std::io;
use std::net::{IpAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

pub use request::Request;

/// A browser opens six at once. Those beyond the limits are closed unread.
const MAX_CONNECTIONS: usize = 384;
/// Not for loopback, from which a proxy brings everyone.
const MAX_CONNECTIONS_PER_MACHINE: usize = 192;
const STACK_BYTES: usize = 128 << 10;
const ACCEPT_INTERVAL: Duration = Duration::from_millis(5);

/// How a request is to be answered.
pub enum Route {
    /// From the folder.
    File,
    /// With this status and body.
    Text(&'static str, &'static str),
    /// It has been already.
    Answered,
}

/// The site takes connections until this is dropped.
pub struct Serving {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Serves `folder` in the background. `route` sees each GET or HEAD first.
pub fn serve(
    listener: TcpListener,
    folder: PathBuf,
    route: impl Fn(&Request, &TcpStream) -> Route + Send + Sync + 'static,
) -> io::Result<Serving> {
    listener.set_nonblocking(true)?;
    let (site, stop) = (Arc::new((folder, route)), Arc::new(AtomicBool::new(false)));
    let stopped = stop.clone();
    let accept = move || {
        let mut open: Vec<(IpAddr, JoinHandle<()>)> = Vec::new();
        while !stopped.load(Ordering::Relaxed) {
            let Ok((stream, from)) = listener.accept() else {
                std::thread::sleep(ACCEPT_INTERVAL);
                continue;
            };
            open.retain(|(_, thread)| !thread.is_finished());
            let theirs = open.iter().filter(|(machine, _)| *machine == from.ip()).count();
            let is_greedy = theirs >= MAX_CONNECTIONS_PER_MACHINE && !from.ip().is_loopback();
            if is_greedy || open.len() >= MAX_CONNECTIONS {
                continue;
            }
            let (site, thread) =
                (site.clone(), std::thread::Builder::new().stack_size(STACK_BYTES));
            if let Ok(thread) = thread.spawn(move || _ = answer(&stream, &site.0, &site.1)) {
                open.push((from.ip(), thread));
            }
        }
    };
    Ok(Serving { stop, thread: Some(std::thread::Builder::new().spawn(accept)?) })
}

fn answer(
    stream: &TcpStream,
    folder: &Path,
    route: &impl Fn(&Request, &TcpStream) -> Route,
) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    let head = request::read_head(stream)?;
    let Some(request) = Request::parse(&head) else {
        return files::send_text(stream, "400 Bad Request", "this is not HTTP");
    };
    if !matches!(request.method, "GET" | "HEAD") {
        return files::send_text(stream, "405 Method Not Allowed", "only GET and HEAD");
    }
    match route(&request, stream) {
        Route::File => files::send_file(stream, folder, &request),
        Route::Text(status, text) => files::send_text(stream, status, text),
        Route::Answered => Ok(()),
    }
}
