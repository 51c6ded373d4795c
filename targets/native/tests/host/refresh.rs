//! Tokens are renewed in time, and once only.

use std::process::{Command, Stdio};
use std::{env, thread};

use capsmith_native::Host;
use serde_json::json;

use crate::support::*;

/// Signed in with a token that lasts `expires_in` seconds. Later ones last an hour.
fn signed_in(expires_in: u64) -> (Provider, Host) {
    let provider = Provider::start();
    let host = provider.host().build();
    provider.state().expires_in = expires_in;
    provider.sign_in(&host);
    provider.state().expires_in = 3600;
    (provider, host)
}

/// Moves the stored token's time for renewal into the past, and leaves its expiry.
fn age(provider: &Provider) {
    let path = provider.home.path().join("accounts/notes.json");
    let mut file: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let token = &mut file["secrets"]["here"]["sessions"]["acme"]["token"];
    let seconds = |time: &str| token[time]["secs_since_epoch"].as_u64().unwrap();
    assert!(seconds("renew_at") + 200 < seconds("expires_at"));
    token["renew_at"]["secs_since_epoch"] = 0.into();
    std::fs::write(path, file.to_string()).unwrap();
}

fn call_side_by_side(provider: &Provider, host: &Host) {
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(provider.call(host).unwrap(), 200));
        }
    });
}

#[test]
fn concurrent_calls_refresh_once_ahead_of_expiry() {
    let (provider, host) = signed_in(3600);
    age(&provider);
    call_side_by_side(&provider, &host);
    assert_eq!((provider.posted("/token").len(), provider.posted("/api").len()), (2, 8));
}

#[test]
fn concurrent_calls_refresh_once_after_a_401() {
    let (provider, host) = signed_in(3600);
    provider.state().access_revoked = true;
    call_side_by_side(&provider, &host);
    assert_eq!(provider.posted("/token").len(), 2);
}

#[test]
fn a_second_401_goes_to_the_handler() {
    let (provider, _) = signed_in(3600);
    let api = Server::tls(|_| axum::http::StatusCode::UNAUTHORIZED);
    let package = provider.package().with("credentials", json!([credential(api.audience())]));
    assert_eq!(get(&provider.host_of(package).build(), &api.url).unwrap()["status"], 401);
    assert_eq!((api.seen().len(), provider.posted("/token").len()), (2, 2));
}

/// The test runs itself as each of the processes.
#[test]
fn several_processes_refresh_once() {
    const SETUP: &str = "REFRESH_TEST_SETUP";
    if let Ok(setup) = env::var(SETUP) {
        let (home, certificate, port): (String, String, u16) =
            serde_json::from_str(&setup).unwrap();
        let credentials = json!([credential(json!({ "host": "localhost", "port": port }))]);
        let host = Notes::new().with("credentials", credentials).host().home(home);
        let host = host.allow_private("localhost").root_certificates(certificate).build();
        assert_eq!(get(&host, &format!("https://localhost:{port}/api")).unwrap()["status"], 200);
        return;
    }
    let (provider, _) = signed_in(0);
    let setup = json!([provider.home.path(), Server::certificate(), provider.server.port]);
    let mut process = Command::new(env::current_exe().unwrap());
    process
        .arg("several_processes_refresh_once")
        .env(SETUP, setup.to_string())
        .stdout(Stdio::null());
    for mut child in [(); 4].map(|()| process.spawn().unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!((provider.posted("/token").len(), provider.posted("/api").len()), (2, 4));
}

#[test]
fn an_outage_loses_no_sign_in() {
    let (provider, host) = signed_in(3600);
    age(&provider);
    provider.state().down = true;
    assert_eq!(provider.call(&host).unwrap(), 200);
    provider.state().access_revoked = true;
    assert_eq!(fault(provider.call(&host)), "client/sign_in_unavailable");
    provider.state().down = false;
    assert_eq!(provider.call(&host).unwrap(), 200);
}

#[test]
fn an_ended_sign_in_asks_for_login_and_remembers_the_client() {
    let (provider, host) = signed_in(0);
    provider.state().refresh_revoked = true;
    for _ in 0..2 {
        let failure = provider.call(&host).unwrap_err();
        assert!(failure.to_string().starts_with("auth_required/"));
        assert!(failure.message().contains("`notes login`"));
    }
    assert_eq!(provider.posted("/token").len(), 2);
    provider.finish(&host.start_sign_in("acme", Default::default()).unwrap());
    assert_eq!(provider.call(&host).unwrap(), 200);
}
