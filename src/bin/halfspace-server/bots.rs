//! `halfspace-server bots`: many clients that run in circles, and measure what the relay gives them.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use halfspace::cli::Password;
use serde_json::json;
use server::net::{Connection, resolve};
use server::relay::{MAX_PLAYERS, TICK};
use server::{Carrier, Event, Pose};

use super::{GIVE_UP, no_answer, serve};

/// Time for the news of all the joins to get round, before measuring starts.
const SETTLE: Duration = Duration::from_secs(1);

/// Join with many moving players, and report the delay and the traffic that they see
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  halfspace-server bots localhost --count 30 --seconds 10 --json"
)]
pub(super) struct Args {
    #[arg(value_name = "HOST:PORT")]
    server: String,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=MAX_PLAYERS as i64))]
    count: u16,
    /// How long they move, once all have joined
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = serve::positive)]
    seconds: f64,
    /// How many of them come by WebSocket, as browsers do, to a server that has --web
    #[arg(long, value_name = "N", default_value_t = 0)]
    websockets: u16,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    password: Password,
}

struct Bot {
    connection: Connection,
    number: u16,
    home: Option<Vec3>,
}

/// All bots stamp their poses by one clock, so each can tell how old the others' are on arrival.
/// A real player's are by another clock, and are left out.
struct Flock {
    bots: Vec<Bot>,
    began: Instant,
    /// How many poses took each number of milliseconds.
    delays: Vec<u64>,
    losses: usize,
}

pub(super) fn run(args: &Args) -> Result<(), String> {
    let (server, password, began) = (resolve(&args.server)?, args.password.get(), Instant::now());
    let mut flock = Flock { bots: Vec::new(), began, delays: vec![0; 1 << 16], losses: 0 };
    let mut progressed = began;
    while flock.seated() < args.count.into() {
        // A few at a time, which also spreads their sending over the tick as real players' is.
        if flock.bots.len() < args.count.into() && flock.bots.len() < flock.seated() + 32 {
            let number = flock.bots.len() as u16 + 1;
            let carrier = if number <= args.websockets { Carrier::WebSocket } else { Carrier::Udp };
            let mut connection =
                Connection::open(carrier, server, &format!("Bot {number}"), &password, began)
                    .map_err(|cause| format!("cannot open a socket for bot {number}: {cause}"))?;
            connection.client.is_blind = true;
            flock.bots.push(Bot { connection, number, home: None });
            progressed = Instant::now();
        } else if progressed.elapsed() > GIVE_UP {
            return Err(no_answer(server));
        }
        flock.step().map_err(|why| format!("{server} refuses: {why}"))?;
    }
    flock.run_for(SETTLE)?;
    flock.delays.fill(0);
    let (before, from) = (flock.bytes(), Instant::now());
    flock.run_for(Duration::from_secs_f64(args.seconds))?;
    let client_seconds = from.elapsed().as_secs_f64() * f64::from(args.count);

    let poses: u64 = flock.delays.iter().sum();
    let (bytes, poses_a_second) =
        ((flock.bytes() - before) as f64 / client_seconds, poses as f64 / client_seconds);
    let (median, p99) = (flock.delay(0.5), flock.delay(0.99));
    let report = match args.json {
        true => json!({
            "bots": args.count, "connected": flock.seated(), "disconnects": flock.losses, "seconds": args.seconds,
            "tick_ms": TICK.as_millis() as u64, "delay_p50_ms": median, "delay_p99_ms": p99,
            "bytes_per_second_per_client": bytes.round(), "poses_per_second_per_client": poses_a_second.round(),
        }).to_string(),
        false => format!(
            "{} of {} bots connected, {} disconnects\ndelay: {median} ms median, {p99} ms at p99\n\
             each gets {bytes:.0} bytes and {poses_a_second:.0} poses a second",
            flock.seated(), args.count, flock.losses,
        ),
    };
    _ = writeln!(io::stdout(), "{report}");
    let missing = usize::from(args.count) - flock.seated();
    if missing == 0 { Ok(()) } else { Err(format!("{missing} of the bots have lost the server")) }
}

impl Flock {
    fn seated(&self) -> usize {
        self.bots.iter().filter(|bot| bot.connection.client.id().is_some()).count()
    }

    fn bytes(&self) -> u64 {
        self.bots.iter().map(|bot| bot.connection.bytes_received).sum()
    }

    /// The delay in milliseconds that this `share` of the poses kept within.
    fn delay(&self, share: f64) -> usize {
        let mut left = (self.delays.iter().sum::<u64>() as f64 * share).ceil() as i64;
        let within = self.delays.iter().position(|&count| {
            left -= count as i64;
            left <= 0
        });
        within.unwrap_or(0)
    }

    fn run_for(&mut self, time: Duration) -> Result<(), String> {
        let from = Instant::now();
        while from.elapsed() < time {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), String> {
        let round = Instant::now();
        let mut ours = vec![false; 1 << 16];
        let ids = self.bots.iter().filter_map(|bot| bot.connection.client.id());
        ids.for_each(|id| ours[usize::from(id)] = true);
        for bot in &mut self.bots {
            let now = Instant::now();
            let time = now - self.began;
            bot.connection
                .client
                .set_pose(bot.home.map(|home| circling(home, bot.number, time.as_secs_f32())));
            for event in bot.connection.poll(now) {
                match event {
                    Event::Refused(why) => return Err(why.to_string()),
                    Event::Lost(_) => self.losses += 1,
                    Event::Welcome { level, .. } => {
                        let start = usize::from(bot.number).checked_rem(level.starts.len());
                        bot.home = Some(start.map_or(Vec3::ZERO, |start| level.starts[start]));
                    }
                    _ => {}
                }
            }
            let stamps = bot.connection.client.fresh_stamps();
            for (_, stamp) in stamps.iter().filter(|(id, _)| ours[usize::from(*id)]) {
                self.delays[usize::from((time.as_millis() as u16).wrapping_sub(*stamp))] += 1;
            }
        }
        std::thread::sleep(Duration::from_millis(2).saturating_sub(round.elapsed()));
        Ok(())
    }
}

/// Each bot has a circle of its own around `home`, which it runs at a walking pace.
fn circling(home: Vec3, number: u16, time: f32) -> Pose {
    const SPEED: f32 = 160.0;
    let radius = 40.0 + f32::from(number % 7) * 12.0;
    let angle = f32::from(number) * 2.4 + time * SPEED / radius;
    let outwards = Vec2::from_angle(angle);
    let velocity = (outwards.perp() * SPEED).extend(0.0);
    Pose {
        origin: home + (outwards * radius).extend(0.0),
        velocity,
        yaw: angle.to_degrees() + 90.0,
        ..Pose::default()
    }
}
