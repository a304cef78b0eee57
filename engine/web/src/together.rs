//! The page as a relay's client. The worker has the WebSocket, and the page shows all the words.

use std::time::Duration;

use engine::App;
use glam::Vec2;
use halfspace::guest::Guest;
use server::handshake::Random;
use server::{Client, Event, LevelHash, Refusal};

use crate::protocol::Tag;
use crate::{News, Page};

pub struct Together {
    client: Client,
    guest: Guest,
    /// What the page was last told.
    names: Vec<String>,
    tags: Vec<Tag>,
    progress: Option<(String, f32)>,
}

fn now(page: &dyn Page) -> Duration {
    Duration::try_from_secs_f64(page.now() / 1e3).unwrap_or_default()
}

impl Together {
    pub fn new(name: &str, password: &str, seed: [u8; 32], app: &mut App) -> Self {
        (app.chat.status, app.chat.is_shown_by_host) = (Some("Others are here too".into()), true);
        let (client, guest) = (Client::new(name, password, Random::new(seed)), Guest::default());
        Self { client, guest, names: Vec::new(), tags: Vec::new(), progress: None }
    }

    pub fn receive(&mut self, datagram: &[u8], page: &dyn Page) {
        self.client.receive(datagram, now(page));
    }

    /// Does what is due. It gives the name and the file of a level, if one has just come.
    pub fn exchange(&mut self, app: &mut App, page: &dyn Page) -> Option<(String, Vec<u8>)> {
        let (events, mut file) = (self.client.advance(now(page)), None);
        self.guest.exchange(&mut self.client, &events, app);
        for event in events {
            let is_passing = matches!(event, Event::Joined(_) | Event::Left(_));
            match event {
                Event::State { .. } => {}
                Event::Downloaded(bytes) => file = Some(bytes),
                Event::Refused(why) => page.tell(&News::Refused {
                    why: why.to_string(),
                    wants_password: why == Refusal::Password,
                }),
                Event::Said { name, line, .. } => {
                    page.tell(&News::Line { name: Some(name), text: line, is_passing })
                }
                _ => page.tell(&News::Line { name: None, text: event.to_string(), is_passing }),
            }
        }
        if let Some(offer) = self.guest.take_wanted() {
            self.client.download(offer);
        }
        self.client.take_outgoing().iter().for_each(|it| page.tell_with(&News::Datagram, it));

        if self.names != app.chat.names {
            self.names.clone_from(&app.chat.names);
            page.tell(&News::Players { names: self.names.clone() });
        }
        let progress = self.guest.progress(&self.client, "the server");
        if self.guest.playing.is_some() {
            app.set_progress(progress);
        } else if let Some((doing, done)) = progress.filter(|it| Some(it) != self.progress.as_ref())
        {
            self.progress = Some((doing.clone(), done));
            page.tell(&News::Progress { doing, done });
        }
        let file = file?;
        self.guest.playing = Some(LevelHash::of(&file));
        Some((self.guest.offer.as_ref()?.name.clone(), file))
    }

    /// Tells the page where the names go over a frame of this `size`.
    pub fn show_tags(&mut self, app: &App, size: Vec2, page: &dyn Page) {
        let tags = app.name_tags(size.as_ivec2()).into_iter();
        let tags =
            tags.map(|it| Tag { name: it.name.into(), at: (it.place.as_vec2() / size).into() });
        let tags: Vec<_> = tags.collect();
        if tags != self.tags {
            self.tags.clone_from(&tags);
            page.tell(&News::Tags { tags });
        }
    }
}
