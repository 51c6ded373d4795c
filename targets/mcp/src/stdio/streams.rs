//! Standard input and output as asynchronous streams.

use std::io;

use tokio::io::{AsyncRead, AsyncWrite};

pub(super) type Input = Box<dyn AsyncRead + Send + Unpin>;
pub(super) type Output = Box<dyn AsyncWrite + Send + Unpin>;

pub(super) fn open() -> io::Result<(Input, Output)> {
    #[cfg(unix)]
    if let Some(streams) = unix::on_the_reactor()? {
        return Ok(streams);
    }
    Ok((Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())))
}

/// Tokio's own stdio hands each read and write to another thread. Pipes need none, and nor do the
/// sockets that Node gives its children.
#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::unix::pipe;

    use super::{Input, Output};

    pub fn on_the_reactor() -> io::Result<Option<(Input, Output)>> {
        let (Some(input), Some(output)) = (pollable(io::stdin())?, pollable(io::stdout())?) else {
            return Ok(None);
        };
        rustix::io::ioctl_fionbio(&input, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        // From here on, a stray `println!` in a handler cannot corrupt the protocol.
        // SAFETY: both descriptors are open, and stay open, for as long as the process runs.
        #[expect(unsafe_code)]
        if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
            return Err(io::Error::last_os_error());
        }
        let input = pipe::Receiver::from_owned_fd_unchecked(input)?;
        let output = pipe::Sender::from_owned_fd_unchecked(output)?;
        Ok(Some((Box::new(input), Box::new(output))))
    }

    fn pollable(stream: impl AsFd) -> io::Result<Option<OwnedFd>> {
        let file = File::from(stream.as_fd().try_clone_to_owned()?);
        let kind = file.metadata()?.file_type();
        Ok((kind.is_fifo() || kind.is_socket()).then(|| file.into()))
    }
}
