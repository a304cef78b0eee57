//! `cargo web`: builds the page into a static folder, and serves that on loopback.
#![forbid(unsafe_code)]

mod bundle;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Builds Halfspace for the browser into target/site, and serves it to this machine only

Usage: cargo web [--port N] [--no-serve] [--no-build] [--bspc PATH]

  --port N    The port to listen on; 0 takes any that is free [default: 8417]
  --no-serve  Only build the folder, for another server
  --no-build  Serve the folder as it is
  --bspc PATH Compile the built-in levels with this program [default: a release build of it]";

struct Args {
    port: u16,
    builds: bool,
    serves: bool,
    bspc: Option<PathBuf>,
}

fn parse(mut words: impl Iterator<Item = String>) -> std::result::Result<Args, String> {
    let mut args = Args { port: 8417, builds: true, serves: true, bspc: None };
    while let Some(word) = words.next() {
        match word.as_str() {
            "--no-build" => args.builds = false,
            "--no-serve" => args.serves = false,
            "--bspc" => args.bspc = Some(words.next().ok_or("--bspc takes a path")?.into()),
            "--port" => {
                let port = words.next().and_then(|port| port.parse().ok());
                args.port = port.ok_or("--port takes a number from 0 to 65535")?;
            }
            _ => return Err(format!("{word:?} is not an option")),
        }
    }
    Ok(args)
}

fn main() -> ExitCode {
    if std::env::args().any(|word| word == "--help" || word == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match parse(std::env::args().skip(1)).map(|args| run(&args)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        Err(misuse) => {
            eprintln!("error: {misuse}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn run(args: &Args) -> Result {
    let folder = bundle::folder();
    if args.builds {
        bundle::build(&folder, args.bspc.as_deref())?;
        println!("built {}", folder.display());
    }
    if !args.serves {
        return Ok(());
    }
    if !folder.join("index.html").is_file() {
        return Err(format!("{} has no page: leave out --no-build", folder.display()).into());
    }
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).map_err(|cause| {
        format!("cannot listen on port {}: {cause}\n  help: choose another with --port", args.port)
    })?;
    println!("serving http://{}/ until Ctrl+C", listener.local_addr()?);
    let _serving = site::serve(listener, folder, |_, _| site::Route::File)?;
    loop {
        std::thread::park();
    }
}
