//! What a relay does with datagrams that no client would send.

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
    for (version, len, answered) in [(1, 96, true), (9, 96, true), (1, 95, false), (9, 39, false)] {
        stranger.send_to(&hello(version, 1)[..len], net.address).unwrap();
        net.run(0.3);
        let answers: Vec<_> = std::iter::from_fn(|| stranger.recv(&mut [0; 2048]).ok()).collect();
        assert_eq!(answers.len(), usize::from(answered));
        assert!(answers.iter().all(|&answer| answer < len));
    }
}

#[test]
fn a_server_of_another_version_is_named_as_such() {
    let (net, server) = (Net::new(Vec::new(), |_| {}), socket());
    let mut client = Client::connect(server.local_addr().unwrap(), "Ada", "", net.now).unwrap();
    client.poll(net.now);
    let mut hello = [0; 96];
    server.set_nonblocking(false).unwrap();
    let (_, from) = server.recv_from(&mut hello).unwrap();
    server.send_to(&[&b"HALF\x04\x07\0"[..], &hello[7..39]].concat(), from).unwrap();
    let events = (0..10_000).map(|_| client.poll(net.now)).find(|events| !events.is_empty());
    assert_eq!(events, Some(vec![Event::Refused(Refusal::Version(7))]));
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
                3 => datagram = hello(1, net.rng.u8(..)),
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
