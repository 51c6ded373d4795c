//! Which addresses a request may go to, judged after DNS has answered.

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use capsmith::Failure;
use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::denied;
use crate::environment::{ALLOW_PRIVATE, ROUTE};
use crate::lock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reach {
    Public,
    /// Private or loopback: only where the operator says so.
    Private,
    /// Link-local, a cloud's metadata service, or no single machine at all.
    Never,
}

const NEVER: &str = "0.0.0.0/8 169.254.0.0/16 224.0.0.0/3 100.100.100.200/32 168.63.129.16/32 \
    192.0.0.0/24 ::/128 fe80::/10 ff00::/8 fd00:ec2::/32 fd20:ce::254/128";
const PRIVATE: &str = "10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 \
    198.18.0.0/15 ::1/128 fc00::/7 fec0::/10 64:ff9b:1::/48 2001::/32";

/// Suffixes that public DNS never answers for.
const INTERNAL_NAMES: [&str; 5] = [".localhost", ".local", ".internal", ".lan", ".home.arpa"];

static RANGES: LazyLock<Vec<(IpNet, Reach)>> = LazyLock::new(|| {
    let ranges = |list: &'static str, reach| {
        list.split_whitespace().map(move |range| (range.parse().expect("a valid range"), reach))
    };
    ranges(NEVER, Reach::Never).chain(ranges(PRIVATE, Reach::Private)).collect()
});

impl Reach {
    pub fn of(address: IpAddr) -> Self {
        let address = embedded_ipv4(address).map_or(address, IpAddr::V4);
        let range = RANGES.iter().find(|(range, _)| range.contains(&address));
        range.map_or(Self::Public, |&(_, reach)| reach)
    }

    /// A guess for a name that only a proxy can resolve.
    fn of_name(name: &str) -> Self {
        let name = name.trim_end_matches('.');
        let internal = !name.contains('.') || INTERNAL_NAMES.iter().any(|it| name.ends_with(it));
        if internal { Self::Private } else { Self::Public }
    }

    /// Refuses `host` if any of its addresses lies beyond this reach.
    pub fn admit(self, host: &str, found: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let message = match found.into_iter().max().filter(|&worst| worst > self) {
            None => return Ok(()),
            Some(Self::Never) => format!("{host} has a link-local or reserved address"),
            Some(_) => format!(
                "{host} is on a private network. If the manifest declares exactly this host, allow \
                 it with {ALLOW_PRIVATE}={host}; for a local stand-in, use {ROUTE}"
            ),
        };
        Err(denied("private_address", message))
    }
}

/// The IPv4 address that a mapped, compatible, NAT64 or 6to4 address stands for.
fn embedded_ipv4(address: IpAddr) -> Option<Ipv4Addr> {
    let IpAddr::V6(address) = address else { return None };
    match address.segments() {
        [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
        }
        _ if address.is_loopback() => None,
        _ => address.to_ipv4(),
    }
}

/// A proxy resolves names itself, so they are judged by what can be seen from here.
#[derive(Default)]
pub struct ProxiedNames {
    /// A network that needs a proxy may drop DNS queries, and that is worth waiting for only once.
    unanswered: Mutex<HashSet<String>>,
}

impl ProxiedNames {
    pub async fn reach(&self, name: &str) -> Vec<Reach> {
        if !lock(&self.unanswered).contains(name) {
            match tokio::time::timeout(Duration::from_secs(3), look_up(name)).await {
                Ok(Ok(found)) => return found.iter().map(|it| Reach::of(it.ip())).collect(),
                Ok(Err(_)) => {}
                Err(_) => _ = lock(&self.unanswered).insert(name.to_owned()),
            }
        }
        vec![Reach::of_name(name)]
    }
}

async fn look_up(host: &str) -> std::io::Result<Vec<SocketAddr>> {
    Ok(tokio::net::lookup_host((host, 0)).await?.collect())
}

/// The client connects to the very addresses that were judged, so DNS cannot change its answer
/// in between.
impl Resolve for Reach {
    fn resolve(&self, name: Name) -> Resolving {
        let reach = *self;
        Box::pin(async move {
            let addresses = look_up(name.as_str()).await?;
            reach.admit(name.as_str(), addresses.iter().map(|it| Self::of(it.ip())))?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Reach::{self, Never, Private, Public};

    #[test]
    fn addresses_are_classed_in_every_spelling() {
        for (reach, addresses) in [
            (Public, "8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808"),
            (Private, "127.0.0.1 10.1.2.3 172.31.0.1 192.168.0.1 100.64.0.1 ::1 fd12::1"),
            (Private, "::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:c0a8:1::"),
            (Never, "169.254.0.1 ::ffff:169.254.0.1 fe80::1 0.0.0.0 :: 224.0.0.1 255.255.255.255"),
            (Never, "fd00:ec2::254 100.100.100.200"),
        ] {
            for address in addresses.split(' ') {
                assert_eq!(Reach::of(address.parse().unwrap()), reach, "{address}");
            }
        }
    }

    #[test]
    fn one_bad_address_refuses_the_host() {
        assert!(Public.admit("a.test", [Public, Public]).is_ok());
        assert!(Public.admit("a.test", [Public, Private]).is_err());
        assert!(Private.admit("a.test", [Public, Private]).is_ok());
        assert!(Private.admit("a.test", [Private, Never]).is_err());
    }

    #[test]
    fn internal_names_are_private() {
        for name in ["wiki", "wiki.", "db.corp.internal", "printer.local"] {
            assert_eq!(Reach::of_name(name), Private, "{name}");
        }
        assert_eq!(Reach::of_name("api.example.com"), Public);
    }
}
