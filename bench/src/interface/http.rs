//! Posts messages to a server on loopback, on as many connections as there are messages under way.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use capsmith_mcp::client::Transport;

use crate::stage::TOKEN;

/// Well within the time after which the server closes an idle connection.
const KEEP_ALIVE: Duration = Duration::from_secs(60);

pub struct Connections {
    address: SocketAddr,
    idle: Vec<(BufReader<TcpStream>, Instant)>,
    waiting: VecDeque<BufReader<TcpStream>>,
}

impl Connections {
    pub fn to(address: SocketAddr) -> Self {
        Self { address, idle: Vec::new(), waiting: VecDeque::new() }
    }
}

impl Transport for Connections {
    fn send(&mut self, lines: &str) -> io::Result<()> {
        for body in lines.lines() {
            let mut connection = match self.idle.pop() {
                Some((connection, since)) if since.elapsed() < KEEP_ALIVE => connection,
                _ => BufReader::new(TcpStream::connect(self.address)?),
            };
            let request = format!(
                "POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {TOKEN}\r\n\
                 accept: application/json, text/event-stream\r\ncontent-type: application/json\r\n\
                 content-length: {}\r\n\r\n{body}",
                body.len()
            );
            connection.get_mut().write_all(request.as_bytes())?;
            self.waiting.push_back(connection);
        }
        Ok(())
    }

    fn receive(&mut self) -> io::Result<String> {
        while let Some(mut connection) = self.waiting.pop_front() {
            let body = read_body(&mut connection)?;
            self.idle.push((connection, Instant::now()));
            // A notification's is empty.
            if !body.is_empty() {
                return Ok(body);
            }
        }
        Ok(String::new())
    }
}

fn read_body(connection: &mut impl BufRead) -> io::Result<String> {
    let head = connection.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let head = head.collect::<io::Result<Vec<_>>>()?;
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let length = length.ok_or_else(|| io::Error::other(format!("no length in {head:?}")))?;
    io::read_to_string(connection.take(length))
}
