//! What a relay does with datagrams that no client would send.

use std::time::Duration;

use server::handshake::{
    Answer, Bookmark, ClientHandshake, Introduction, Random, Reply, ServerHandshake,
};
use server::{Client, Event, Refusal};

use crate::net::{Net, socket};

/// By docs/reference/protocol.md.
fn hello(version: u16, key: u8) -> Vec<u8> {
    [&b"HALF\0"[..], &version.to_le_bytes(), &[key; 32], &[0; 57]].concat()
}

#[test]
fn a_stranger_gets_back_less_than_it_sent() {
    let mut net = Net::new(Vec::new(), |_| {});
    let stranger = socket();
    for (version, len, answered) in [(2, 96, true), (9, 96, true), (2, 95, false), (9, 39, false)] {
        stranger.send_to(&hello(version, 1)[..len], net.address).unwrap();
        net.run(0.3);
        let answers: Vec<_> = std::iter::from_fn(|| stranger.recv(&mut [0; 2048]).ok()).collect();
        assert_eq!(answers.len(), usize::from(answered));
        assert!(answers.iter().all(|&answer| answer < len));
    }
}

#[test]
fn a_server_of_another_version_is_named_as_such() {
    let mut client = Client::new("Ada", "", Random::new([1; 32]));
    client.advance(Duration::ZERO);
    let hello = client.take_outgoing().remove(0);
    client.receive(&[&b"HALF\x04\x07\0"[..], &hello[7..39]].concat(), Duration::ZERO);
    assert_eq!(client.advance(Duration::ZERO), [Event::Refused(Refusal::Version(7))]);
}

#[test]
fn a_client_of_version_1_gets_the_refusal_that_it_can_read() {
    let (mut net, old) = (Net::new(Vec::new(), |_| {}), socket());
    old.send_to(&hello(1, 5), net.address).unwrap();
    net.run(0.3);
    let mut answer = [0; 96];
    let len = old.recv(&mut answer).unwrap();
    assert_eq!(answer[..len], [&b"HALF\x04\x02\0"[..], &[5; 32]].concat());
}

/// Runs a handshake in which `change` sees each datagram first. The answer is whether it succeeds.
fn shake_hands(mut change: impl FnMut(usize, &mut Vec<u8>)) -> bool {
    let (from, now) = ("127.0.0.1:1".parse().unwrap(), Duration::ZERO);
    let who = Introduction { token: [1; 16], bookmark: Bookmark::default(), name: "Ada".into() };
    let mut client = ClientHandshake::new("word", who, Random::new([2; 32]));
    let mut server = ServerHandshake::new("word", Random::new([3; 32]), now);
    for round in 0..3 {
        let mut up = client.greeting().to_vec();
        change(2 * round, &mut up);
        let mut down = match server.receive(from, &up, now) {
            Some(Reply::Send(down)) => down,
            Some(Reply::Admit(mut session, _)) => session.seal(b"welcome"),
            None => return false,
        };
        change(2 * round + 1, &mut down);
        if let Some(Answer::Opened(_, payload)) = client.receive(&down, now) {
            return payload == b"welcome";
        }
    }
    false
}

#[test]
fn no_byte_of_a_greeting_can_be_changed_on_the_way() {
    let mut lengths = Vec::new();
    assert!(shake_hands(|_, datagram| lengths.push(datagram.len())));
    // All of a Hello after its header is padding.
    lengths[0] = 39;
    for (target, len) in lengths.into_iter().enumerate() {
        for place in (0..len).step_by(2) {
            let opened = shake_hands(|step, datagram| {
                if step == target {
                    datagram[place] ^= 8;
                }
            });
            assert!(!opened, "byte {place} of datagram {target}");
        }
    }
}

#[test]
fn the_answers_of_an_earlier_visit_open_nothing_when_a_client_rejoins() {
    let (from, mut now) = ("127.0.0.1:1".parse().unwrap(), Duration::ZERO);
    let mut client = Client::new("Ada", "", Random::new([1; 32]));
    let mut server = ServerHandshake::new("", Random::new([3; 32]), now);
    let mut answers = Vec::new();
    client.advance(now);
    for _ in 0..3 {
        let answer = match server.receive(from, &client.take_outgoing()[0], now).unwrap() {
            Reply::Send(answer) => answer,
            Reply::Admit(mut session, _) => session.seal(&[]),
        };
        client.receive(&answer, now);
        answers.push(answer);
    }
    client.advance(now);
    assert!(!client.take_outgoing()[0].starts_with(b"HALF"), "it is sealed");
    for _ in 0..3 {
        now += Duration::from_secs(4);
        client.advance(now);
        answers.iter().for_each(|answer| client.receive(answer, now));
    }
    assert!(client.take_outgoing().iter().all(|datagram| datagram.starts_with(b"HALF\0")));
}

#[test]
fn garbage_replays_and_half_finished_joins_disturb_no_one() {
    let mut net = Net::new(vec![1; 9000], |settings| settings.chat_rate = 100.0);
    let [reader, writer] = ["Reader", "Writer"].map(|name| net.join(name, "", 0.0));
    let (stranger, mut expected) = (socket(), Vec::new());
    for round in 0..200 {
        assert!(net.guests[writer].client.say(&format!("line {round}")));
        expected.push(format!("Writer: line {round}"));
        let proxy = &net.guests[writer].proxy;
        for _ in 0..20 {
            let mut datagram = proxy.sent[net.rng.usize(..proxy.sent.len())].clone();
            let place = net.rng.usize(..datagram.len());
            match net.rng.u8(..5) {
                0 => datagram.truncate(place),
                1 => datagram[place] ^= 1 << net.rng.u8(..8),
                2 => {
                    datagram = std::iter::repeat_with(|| net.rng.u8(..)).take(place * 20).collect()
                }
                3 => datagram = hello(2, net.rng.u8(..)),
                _ => {}
            }
            // From elsewhere, and from the writer's own address.
            stranger.send_to(&datagram, net.address).unwrap();
            proxy.socket.send_to(&datagram, net.address).unwrap();
        }
        net.run(0.03);
    }
    net.run(1.0);
    assert_eq!(net.guests[reader].heard(), expected);
    assert_eq!(net.notices.len(), 2);
    assert!(!net.guests[writer].has_seen("lost"));
}

#[test]
fn a_whole_recorded_visit_cannot_be_played_again() {
    let mut net = Net::new(Vec::new(), |_| {});
    let [reader, writer] = ["Reader", "Writer"].map(|name| net.join(name, "", 0.0));
    assert!(net.guests[writer].client.say("just once"));
    net.run(0.5);
    let gone = net.guests.pop().unwrap();
    net.run_until(7.0, |net| net.guests[reader].has_seen("Writer left"));
    for datagram in &gone.proxy.sent {
        gone.proxy.socket.send_to(datagram, net.address).unwrap();
        net.step();
    }
    net.run(0.5);
    assert_eq!(net.guests[reader].heard(), ["Writer: just once"]);
    assert_eq!(net.notices.len(), 3);
}

#[test]
fn names_and_lines_stay_plain_text_within_their_limits() {
    let mut net = Net::new(Vec::new(), |_| {});
    let [reader, writer] = ["Reader", "\x1b]0;x\x07Eve:\n"].map(|name| net.join(name, "", 0.0));
    assert!(net.guests[writer].client.say("a\x1b[2J\nReader: b"));
    assert!(!net.guests[writer].client.say(&"é".repeat(501)));
    net.run(0.5);
    assert_eq!(net.guests[reader].heard(), ["]0;xEve: a?[2J?Reader: b"]);
}
