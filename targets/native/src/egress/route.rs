//! `CAPSMITH_ROUTE`: local stand-ins for services. The host `*` stands for all the others.

use std::collections::HashMap;
use std::net::IpAddr;

use capsmith::Failure;
use url::{Host, Position, Url};

use crate::environment::{self, ROUTE};

pub struct Routes(HashMap<String, Url>);

impl Routes {
    pub fn parse(setting: &str) -> Result<Self, Failure> {
        let routes = environment::items(setting).map(|item| {
            route(item).ok_or_else(|| {
                let form = "HOST=http://127.0.0.1:PORT, and lead to a loopback address";
                super::denied("invalid_setting", format!("{ROUTE}: `{item}` must read {form}"))
            })
        });
        routes.collect::<Result<_, _>>().map(Self)
    }

    pub fn has(&self, host: &str) -> bool {
        self.stand_in(&host.to_ascii_lowercase()).is_some()
    }

    fn stand_in(&self, host: &str) -> Option<&Url> {
        self.0.get(host).or_else(|| self.0.get("*"))
    }

    /// Where a request for `url` goes instead, if its host has a stand-in.
    pub fn apply(&self, url: &Url) -> Option<Url> {
        let stand_in = &self.stand_in(url.host_str()?)?[..Position::BeforePath];
        format!("{stand_in}{}", &url[Position::BeforePath..]).parse().ok()
    }
}

fn route(item: &str) -> Option<(String, Url)> {
    let (host, stand_in) = item.split_once('=')?;
    let (host, stand_in) = (Host::parse(host.trim()).ok()?, Url::parse(stand_in).ok()?);
    let loopback = literal_address(&stand_in).is_some_and(|address| address.is_loopback())
        || stand_in.domain() == Some("localhost");
    let bare =
        &stand_in[..Position::BeforeHost] == "http://" && &stand_in[Position::BeforePath..] == "/";
    (loopback && bare).then(|| (host.to_string(), stand_in))
}

/// The address of a URL that needs no DNS.
pub fn literal_address(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_keeps_the_path_and_query() {
        let routes =
            Routes::parse("A.test=http://127.0.0.1:81/, b.test = http://[::1]:82,").unwrap();
        let routed = |url: &str| routes.apply(&url.parse().unwrap()).map(String::from);
        assert_eq!(
            routed("https://a.test//x.test/?y=1").unwrap(),
            "http://127.0.0.1:81//x.test/?y=1"
        );
        assert_eq!(routed("https://b.test").unwrap(), "http://[::1]:82/");
        assert_eq!(routed("https://c.test"), None);
    }

    #[test]
    fn a_route_leads_only_to_loopback() {
        for bad in [
            "a.test",
            "a.test=127.0.0.1:80",
            "a.test=http://example.com",
            "a.test=http://10.0.0.1",
            "a.test=http://127.0.0.1.example.com",
            "a.test=http://127.0.0.1/path",
            "https://a.test=http://127.0.0.1",
        ] {
            assert!(Routes::parse(bad).is_err(), "{bad}");
        }
    }
}
