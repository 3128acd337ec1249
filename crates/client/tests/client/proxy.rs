//! Requests through a proxy.

use agent_descriptor_client::{Client, Error, Policy};
use testkit::{
    mock::{Mock, Reply},
    proxy::Tunnel,
};

use crate::{client_with, url};

#[test]
fn the_proxy_looks_up_the_name_and_alone_gets_its_password() {
    let target = Mock::serving(b"{}".into());
    let tunnel = Tunnel::to(&target);
    let proxy = tunnel.origin.replace("//", "//ali:open%2Fsesame@");
    let client = client_with(|policy| policy.proxy = Some(proxy.parse().unwrap()));
    assert_eq!(client.get(&url("http://mail.example", "/a")).unwrap(), b"{}");

    let connect = &tunnel.seen()[0];
    assert_eq!(connect.first_line, "CONNECT mail.example:80 HTTP/1.1");
    assert_eq!(connect.headers["proxy-authorization"], "Basic YWxpOm9wZW4vc2VzYW1l");
    assert!(!target.seen()[0].headers.keys().any(|name| name.contains("authorization")));
    assert!(!format!("{client:?}").contains("sesame"));
}

#[test]
fn the_policy_still_holds_for_what_it_can_see() {
    let target = Mock::serving(b"{}".into());
    let refusing = Mock::start(|_, _| Reply::text(403, ""));
    let mut policy = Policy::default();
    policy.proxy = Some(refusing.origin.parse().unwrap());
    let get = |origin: &str| Client::new(policy.clone()).get(&url(origin, "/")).unwrap_err();

    let secure = target.origin.replace("http:", "https:");
    for origin in [&target.origin, &secure, &secure.replace("127.0.0.1", "localhost")] {
        assert!(matches!(get(origin), Error::NotPermitted { .. }), "{origin}");
    }
    assert_eq!((refusing.seen().len(), target.seen().len()), (0, 0));

    // The proxy itself may be on loopback.
    assert!(get("https://mail.example").to_string().contains("403"));
    assert_eq!(refusing.seen()[0].target(), "mail.example:443");
}
