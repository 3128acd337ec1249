//! A loopback `CONNECT` proxy.

use std::{
    io::{self, BufReader, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use crate::{http::Message, mock::Mock};

/// Leads every tunnel to one mock, whichever host is asked for.
pub struct Tunnel {
    pub origin: String,
    seen: Arc<Mutex<Vec<Message>>>,
}

impl Tunnel {
    pub fn to(target: &Mock) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let tunnel = Self { origin, seen: Arc::default() };
        let (target, seen) = (target.origin.replace("http://", ""), tunnel.seen.clone());
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                // A client that hangs up is its test's concern.
                let _ = relay(client, &target, &seen);
            }
        });
        tunnel
    }

    /// The `CONNECT` requests.
    pub fn seen(&self) -> Vec<Message> {
        self.seen.lock().unwrap().clone()
    }
}

fn relay(mut client: TcpStream, target: &str, seen: &Mutex<Vec<Message>>) -> io::Result<()> {
    let mut from_client = BufReader::new(client.try_clone()?);
    let request = Message::read_head(&mut from_client)?;
    seen.lock().unwrap().push(request);
    let mut server = TcpStream::connect(target)?;
    let mut to_server = server.try_clone()?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    thread::spawn(move || io::copy(&mut from_client, &mut to_server));
    io::copy(&mut server, &mut client)?;
    client.shutdown(Shutdown::Both)
}
