//! A loopback relay in front of a test's PostgreSQL, which can fail as a network does.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use crate::database::Database;

#[derive(Default)]
struct State {
    /// For each connection, whether it has gone silent. It stays open, and carries nothing.
    silent: Vec<Arc<AtomicBool>>,
    /// What a client must still send, in order, for its connection to go silent.
    triggers: Vec<&'static str>,
}

pub struct Relay {
    /// The database's URL, by way of the relay.
    pub location: String,
    state: Arc<Mutex<State>>,
}

impl Relay {
    pub fn to(database: &Database) -> Self {
        let server = database.location.split(['@', '/']).nth(3).unwrap().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let location =
            database.location.replace(&server, &listener.local_addr().unwrap().to_string());
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (server, is_silent) = (TcpStream::connect(&server).unwrap(), Arc::default());
                shared.lock().unwrap().silent.push(Arc::clone(&is_silent));
                let copy = |stream: &TcpStream| stream.try_clone().unwrap();
                for (from, to) in [(copy(&client), copy(&server)), (server, client)] {
                    let (state, is_silent) = (shared.clone(), is_silent.clone());
                    thread::spawn(move || pass(from, to, &state, &is_silent));
                }
            }
        });
        Self { location, state }
    }

    /// New connections still work.
    pub fn silence_all(&self) {
        self.state
            .lock()
            .unwrap()
            .silent
            .iter()
            .for_each(|is_silent| is_silent.store(true, SeqCst));
    }

    /// Once these texts have passed in this order, the connection that carried the last goes silent.
    pub fn silence_after(&self, texts: &[&'static str]) {
        self.state.lock().unwrap().triggers = texts.into();
    }

    pub fn has_triggered(&self) -> bool {
        self.state.lock().unwrap().triggers.is_empty()
    }
}

fn pass(
    mut from: TcpStream,
    mut to: TcpStream,
    state: &Mutex<State>,
    is_silent: &AtomicBool,
) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut buffer = [0; 8192];
    loop {
        let length = from.read(&mut buffer).unwrap_or(0);
        match (length, is_silent.load(SeqCst)) {
            (0, true) => return Ok(()),
            (0, false) => return to.shutdown(Shutdown::Both),
            (_, true) => continue,
            (_, false) => {}
        }
        let (text, mut state) = (String::from_utf8_lossy(&buffer[..length]), state.lock().unwrap());
        if state.triggers.first().is_some_and(|trigger| text.contains(trigger)) {
            state.triggers.remove(0);
            is_silent.store(state.triggers.is_empty(), SeqCst);
        }
        drop(state);
        to.write_all(&buffer[..length])?;
    }
}
