//! No client keeps a connection from the others.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use testkit::{
    database::Database,
    documents::{key, padded},
    eventually,
    http::connect,
    replica::Replica,
};

#[test]
fn a_client_that_never_reads_is_dropped() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::configured(&database, |config| {
        config.limits.send_timeout = Duration::from_secs(1);
    });
    registry.publish(&key, &padded(&key, 1, 900_000));
    let line = format!("GET /v1/agents/{}/descriptor", key.public_key());
    let mut unread = connect(&registry.origin, &line, &[], b"").unwrap();
    // More than the system's own buffers take.
    unread.get_mut().write_all(format!("{line} HTTP/1.1\r\n\r\n").repeat(60).as_bytes()).unwrap();

    eventually(|| registry.metric(r#"timed_out_total{limit="send-timeout"}"#) == 1);
    let error = unread.read_to_end(&mut Vec::new()).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
}

#[test]
fn the_quietest_connection_makes_room_for_a_new_one() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_connections, config.limits.header_timeout) =
            (4, Duration::from_mins(10));
    });
    let address = registry.origin.trim_start_matches("http://");
    let mut idle: Vec<_> = (0..8).map(|_| TcpStream::connect(address).unwrap()).collect();
    assert!(registry.metric(r#"shed_total{limit="max-connections"}"#) >= 4);
    idle[0].set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
}

#[test]
fn connections_that_only_drip_make_room_too() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_connections, config.limits.header_timeout) =
            (2, Duration::from_mins(10));
    });
    let address = registry.origin.trim_start_matches("http://");
    let mut dripping = [(); 2].map(|()| TcpStream::connect(address).unwrap());
    thread::scope(|scope| {
        let asking = scope.spawn(|| registry.get("/v1/agents"));
        eventually(|| {
            for stream in &mut dripping {
                drop(stream.write(b"G"));
            }
            asking.is_finished()
        });
        assert_eq!(asking.join().unwrap().target(), "200");
    });
}
