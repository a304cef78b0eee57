//! A relay, its clients, and a bad network between them.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::Vec3;
use server::handshake::Random;
use server::net::Server;
use server::{Client, Event, Hosted, Notice, Rules, Settings};
use world::{
    Bounds, Child, ClusterSet, Contents, Id, Leaf, Level, LevelData, Model, Node, Plane, Span,
    Visibility,
};

const STEP: Duration = Duration::from_millis(10);

/// Three switches. An action is the number of the one to flip.
#[derive(Default)]
struct Switches([u8; 3], Vec<usize>);

impl Rules for Switches {
    fn things(&self) -> usize {
        3
    }

    fn state(&self, thing: usize) -> Vec<u8> {
        vec![self.0[thing]]
    }

    fn act(&mut self, _: server::PlayerId, action: &[u8]) {
        self.0[usize::from(action[0])] ^= 1;
        self.1.push(action[0].into());
    }

    fn advance(&mut self, _: Duration) -> Vec<usize> {
        std::mem::take(&mut self.1)
    }
}

/// Two halves, either side of x = 0, that cannot see each other.
fn level() -> Level {
    let (mut level, bounds) = (LevelData::default(), Bounds::new(Vec3::ZERO, Vec3::ZERO));
    let mut pvs = Visibility::default();
    let children = [0, 1].map(|cluster| {
        let mut row = ClusterSet::new(2);
        row.insert(cluster);
        pvs.push(&row);
        let (contents, cluster) = (Contents::empty(), Some(cluster));
        Child::Leaf(level.leaves.push(Leaf {
            contents,
            cluster,
            area: 0,
            bounds,
            faces: Span::EMPTY,
            brushes: Span::EMPTY,
            ambient: [0; 4],
        }))
    });
    let plane = level.planes.push(Plane::new(Vec3::X, 0.0));
    level.nodes.push(Node { plane, children, bounds, faces: Span::EMPTY });
    level.models.push(Model {
        bounds,
        root: Id::new(0),
        faces: Span::EMPTY,
        brushes: Span::EMPTY,
        hulls: Vec::new(),
    });
    Level::new(LevelData { visibility: Some(pvs), ..level }).unwrap()
}

pub fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

/// Stands between one client and the relay.
pub struct Proxy {
    pub socket: UdpSocket,
    /// When each datagram arrives, and whether it goes down to the client.
    in_the_air: Vec<(Instant, bool, Vec<u8>)>,
    /// The share of datagrams that are lost. If any are, others are repeated and delayed too.
    pub loss: f32,
    /// Loses all that goes to the client.
    pub deaf: bool,
    /// All that has been sent to the relay, and the number of bytes that came back.
    pub sent: Vec<Vec<u8>>,
    pub bytes_down: usize,
}

pub struct Guest {
    pub client: Client,
    pub events: Vec<Event>,
    pub proxy: Proxy,
}

impl Guest {
    pub fn heard(&self) -> Vec<String> {
        let others =
            self.events.iter().filter(|event| matches!(event, Event::Said { is_ours: false, .. }));
        others.map(ToString::to_string).collect()
    }

    pub fn has_seen(&self, words: &str) -> bool {
        self.events.iter().any(|event| event.to_string().contains(words))
    }
}

pub struct Net {
    pub relay: Option<Server>,
    pub address: SocketAddr,
    pub notices: Vec<Notice>,
    pub guests: Vec<Guest>,
    pub began: Instant,
    pub now: Instant,
    pub rng: Rng,
}

impl Net {
    pub fn new(file: Vec<u8>, choose: impl FnOnce(&mut Settings)) -> Self {
        let address = "127.0.0.1:0".parse().unwrap();
        let mut net = Self {
            relay: None,
            address,
            notices: Vec::new(),
            guests: Vec::new(),
            began: Instant::now(),
            now: Instant::now(),
            rng: Rng::with_seed(1),
        };
        net.start(file, choose);
        net
    }

    pub fn start(&mut self, file: Vec<u8>, choose: impl FnOnce(&mut Settings)) {
        let mut settings = Settings::default();
        choose(&mut settings);
        let hosted = Hosted {
            name: "halves".into(),
            file,
            level: Arc::new(level()),
            rules: Box::<Switches>::default(),
        };
        let relay =
            Server::bind("127.0.0.1:0".parse().unwrap(), hosted, settings, None, self.now).unwrap();
        (self.address, self.relay) = (relay.address().unwrap(), Some(relay));
    }

    /// Adds a client, and lets it join or be refused.
    pub fn join(&mut self, name: &str, password: &str, loss: f32) -> usize {
        let proxy = Proxy {
            socket: socket(),
            in_the_air: Vec::new(),
            loss,
            deaf: false,
            sent: Vec::new(),
            bytes_down: 0,
        };
        let client =
            Client::new(name, password, Random::new(std::array::from_fn(|_| self.rng.u8(..))));
        self.guests.push(Guest { client, events: Vec::new(), proxy });
        let at = self.guests.len() - 1;
        self.run_until(15.0, |net| !net.guests[at].events.is_empty());
        at
    }

    pub fn step(&mut self) {
        self.now += STEP;
        self.notices.extend(self.relay.iter_mut().flat_map(|relay| relay.poll(self.now)));
        for Guest { client, events, proxy } in &mut self.guests {
            let mut buffer = [0; 2048];
            let down = std::iter::from_fn(|| {
                let (len, _) = proxy.socket.recv_from(&mut buffer).ok()?;
                Some((true, buffer[..len].to_vec()))
            });
            let up = client.take_outgoing().into_iter().map(|datagram| (false, datagram));
            for (is_down, datagram) in down.chain(up) {
                assert!(datagram.len() <= 1200);
                if is_down {
                    proxy.bytes_down += datagram.len();
                } else {
                    proxy.sent.push(datagram.clone());
                }
                let is_bad = proxy.loss > 0.0;
                let lost = self.rng.f32() < proxy.loss || is_down && proxy.deaf;
                for _ in 0..if lost { 0 } else { 1 + u8::from(is_bad && self.rng.f32() < 0.05) } {
                    let delay =
                        Duration::from_millis(if is_bad { self.rng.u64(30..130) } else { 0 });
                    proxy.in_the_air.push((self.now + delay, is_down, datagram.clone()));
                }
            }
            let time = self.now - self.began;
            for (_, is_down, datagram) in
                proxy.in_the_air.extract_if(.., |(due, ..)| *due <= self.now)
            {
                if is_down {
                    client.receive(&datagram, time);
                } else {
                    proxy.socket.send_to(&datagram, self.address).unwrap();
                }
            }
            events.extend(client.advance(time));
        }
    }

    pub fn run(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()) as usize).for_each(|_| self.step());
    }

    #[track_caller]
    pub fn run_until(&mut self, seconds: f64, mut done: impl FnMut(&mut Self) -> bool) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while !done(self) {
            assert!(self.now < end, "it has not happened within {seconds} s");
            self.step();
        }
    }
}
