//! Chat, poses, doors and the level get across, on a good network and on a bad one.

use glam::Vec3;
use server::{Event, Notice, Parting, Pose, Refusal};

use crate::net::Net;

fn at(x: f32) -> Option<Pose> {
    Some(Pose { origin: Vec3::new(x, 8.0, 24.0), yaw: 90.0, animation: 1, ..Pose::default() })
}

#[test]
fn six_hundred_lines_arrive_once_and_in_order_through_a_bad_network() {
    let mut net = Net::new(Vec::new(), |settings| settings.chat_rate = 1000.0);
    let [reader, writer] = ["Reader", "Writer"].map(|name| net.join(name, "", 0.2));
    let lines: Vec<_> = (0..600).map(|n| format!("řádek {n} {}", "x".repeat(n % 300))).collect();
    let mut unsaid = lines.iter().peekable();
    net.run_until(20.0, |net| {
        while unsaid.next_if(|line| net.guests[writer].client.say(line)).is_some() {}
        net.guests[reader].heard().len() >= lines.len()
    });
    net.run(2.0);
    assert!(
        net.guests[reader].heard()
            == lines.iter().map(|line| format!("Writer: {line}")).collect::<Vec<_>>()
    );
    assert_eq!(net.guests[writer].client.unsent_lines(), 0);
}

#[test]
fn a_five_megabyte_level_arrives_whole_through_a_bad_network() {
    let mut rng = fastrand::Rng::with_seed(6);
    let file: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(5_000_001).collect();
    let mut net = Net::new(file.clone(), |_| {});
    net.join("Joiner", "", 0.2);
    let Event::Welcome { level, .. } = net.guests[0].events[0].clone() else { panic!() };
    net.guests[0].client.download(&level);
    net.run_until(20.0, |net| net.guests[0].client.download_progress().is_none());
    assert!(net.guests[0].events.contains(&Event::Downloaded(file)));
}

#[test]
fn a_level_with_another_hash_or_past_the_limit_is_refused() {
    let mut net = Net::new(vec![7; 5000], |_| {});
    net.join("Joiner", "", 0.0);
    let Event::Welcome { mut level, .. } = net.guests[0].events[0].clone() else { panic!() };
    level.hash = server::LevelHash::of(b"another");
    net.guests[0].client.download(&level);
    net.run_until(2.0, |net| net.guests[0].has_seen("does not have the hash"));
    level.bytes = server::MAX_LEVEL_BYTES + 1;
    net.guests[0].client.download(&level);
    net.run_until(0.1, |net| net.guests[0].has_seen("larger than the limit"));
}

#[test]
fn chat_over_the_rate_waits_and_holds_up_no_one_else() {
    let mut net = Net::new(Vec::new(), |_| {});
    let [reader, flooder, other] =
        ["Reader", "Flooder", "Other"].map(|name| net.join(name, "", 0.0));
    while net.guests[flooder].client.say("spam") {}
    net.run(3.0);
    assert!(net.guests[other].client.say("hello"));
    net.run(0.3);
    let heard = net.guests[reader].heard();
    assert!(heard.contains(&"Other: hello".to_owned()));
    // A burst of five, and then two a second.
    assert!((11..=13).contains(&heard.len()), "{}", heard.len());
}

#[test]
fn players_see_each_other_and_hear_of_joins_and_leaves() {
    let mut net = Net::new(Vec::new(), |_| {});
    let [ada, twin] = ["Ada", "ada"].map(|name| net.join(name, "", 0.0));
    net.guests[ada].client.set_pose(at(10.0));
    net.guests[twin].client.set_pose(at(100.0));
    net.run(1.0);
    net.guests[twin].client.set_pose(at(f32::NAN));
    net.run(1.0);
    assert_eq!(
        net.guests[ada].client.others().collect::<Vec<_>>(),
        [(2, "ada (2)", at(100.0).unwrap())]
    );
    assert_eq!(net.guests[twin].client.names().collect::<Vec<_>>(), ["Ada", "ada (2)"]);
    net.guests[twin].client.leave();
    net.run_until(1.0, |net| net.guests[ada].has_seen("ada (2) left"));
    assert_eq!(net.guests[ada].client.others().count(), 0);
}

#[test]
fn less_is_sent_of_players_who_are_far_or_hidden() {
    let traffic = [100.0, 5000.0, -1000.0].map(|x| {
        let mut net = Net::new(Vec::new(), |_| {});
        for (number, x) in [10.0].into_iter().chain([x; 12]).enumerate() {
            net.join("Guest", "", 0.0);
            net.guests[number].client.set_pose(at(x));
        }
        net.run(1.0);
        net.guests[0].proxy.bytes_down = 0;
        net.run(2.0);
        assert_eq!(net.guests[0].client.others().count(), 12);
        net.guests[0].proxy.bytes_down
    });
    // 12 poses of 19 bytes, 20 times a second.
    assert!(
        traffic[0] > 2 * 12 * 19 * 20
            && traffic[1] < traffic[0] / 2
            && traffic[2] < traffic[1] * 3 / 4,
        "{traffic:?}"
    );
}

#[test]
fn a_late_joiner_gets_the_state_of_every_thing() {
    let mut net = Net::new(Vec::new(), |_| {});
    let early = net.join("Early", "", 0.2);
    [2, 0, 2, 2].into_iter().for_each(|switch| net.guests[early].client.act(&[switch]));
    net.run(3.0);
    let late = net.join("Late", "", 0.2);
    net.guests[late].client.set_pose(at(0.0));
    net.run(2.0);
    let mut states = [9; 3];
    for event in &net.guests[late].events {
        if let Event::State { thing, state } = event {
            states[*thing] = state[0];
        }
    }
    assert_eq!(states, [1, 0, 1]);
}

#[test]
fn a_full_server_and_a_wrong_password_each_say_so() {
    let mut net = Net::new(Vec::new(), |settings| {
        (settings.max_players, settings.password) = (1, "open sesame".into())
    });
    let [wrong, right, extra] =
        ["guess", "open sesame", "open sesame"].map(|password| net.join("Guest", password, 0.0));
    assert_eq!(net.guests[wrong].events, [Event::Refused(Refusal::Password)]);
    assert!(net.guests[right].client.id().is_some());
    assert_eq!(net.guests[extra].events, [Event::Refused(Refusal::Full)]);
    let sent = net.guests[right].proxy.sent.concat();
    assert!(!sent.windows(6).any(|bytes| bytes == b"sesame"));
}

#[test]
fn a_client_notices_a_lost_server_and_rejoins_when_it_is_back() {
    let mut net = Net::new(Vec::new(), |_| {});
    net.join("Ada", "", 0.0);
    net.relay = None;
    net.run_until(4.0, |net| net.guests[0].events.contains(&Event::Lost(Parting::ServerStopped)));
    assert!(net.guests[0].client.say("anyone there?"));
    net.run(5.0);
    net.start(Vec::new(), |_| {});
    net.run_until(2.0, |net| net.guests[0].has_seen("Ada: anyone there?"));
}

#[test]
fn no_line_is_lost_or_repeated_when_a_client_rejoins() {
    let mut net = Net::new(Vec::new(), |_| {});
    let [reader, writer] = ["Reader", "Writer"].map(|name| net.join(name, "", 0.0));
    net.guests[writer].proxy.deaf = true;
    assert!(net.guests[writer].client.say("once"));
    assert!(net.guests[reader].client.say("meanwhile"));
    net.run(4.0);
    net.guests[writer].proxy.deaf = false;
    assert!(net.guests[writer].client.say("and then"));
    net.run(2.0);
    assert_eq!(net.guests[reader].heard(), ["Writer: once", "Writer: and then"]);
    assert_eq!(net.guests[writer].heard(), ["Reader: meanwhile"]);
    assert!(matches!(net.notices.last(), Some(Notice::Joined { name, .. }) if name == "Writer"));
}

#[test]
fn a_listener_who_is_away_while_the_server_restarts_gets_all_that_was_said_to_the_new_one() {
    let mut net = Net::new(Vec::new(), |settings| settings.chat_rate = 100.0);
    let [reader, writer] = ["Reader", "Writer"].map(|name| net.join(name, "", 0.0));
    let lines: Vec<_> = (0..29).map(|number| format!("Writer: {number}")).collect();
    (0..9).for_each(|number| assert!(net.guests[writer].client.say(&number.to_string())));
    net.run(1.0);
    net.guests[reader].proxy.loss = 1.0;
    net.start(Vec::new(), |settings| settings.chat_rate = 100.0);
    net.run(5.0);
    (9..29).for_each(|number| assert!(net.guests[writer].client.say(&number.to_string())));
    net.run(2.0);
    net.guests[reader].proxy.loss = 0.0;
    net.run(3.0);
    assert_eq!(net.guests[reader].heard(), lines);
}

#[test]
fn only_the_host_can_gather_mute_and_remove() {
    let mut net = Net::new(Vec::new(), |settings| settings.chat_rate = 100.0);
    let [host, pupil] = ["Host", "Pupil"].map(|name| net.join(name, "", 0.0));
    let host_line = net.relay.as_ref().unwrap().relay.host_line();
    net.guests[host].client.set_pose(at(50.0));
    let say = |net: &mut Net, who: usize, line: &str| {
        assert!(net.guests[who].client.say(line));
        net.run(0.4);
    };
    say(&mut net, pupil, "/remove Host");
    assert!(net.guests[pupil].has_seen("only the host"));
    say(&mut net, host, &host_line);
    say(&mut net, host, "/gather");
    assert!(
        net.guests[pupil]
            .events
            .contains(&Event::Gathered { by: "Host".into(), to: at(50.0).unwrap() })
    );
    for (who, line) in
        [(host, "/mute pupil"), (pupil, "one"), (host, "/unmute pupil"), (pupil, "two")]
    {
        say(&mut net, who, line);
    }
    assert_eq!(net.guests[host].heard(), ["Pupil: two"]);
    assert!(net.guests[pupil].heard().is_empty());
    say(&mut net, host, "/remove Pupil");
    assert!(net.guests[pupil].events.contains(&Event::Refused(Refusal::Removed)));
}
