//! Reads many objects from one git process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::Git;
use crate::base::{Error, Result};

pub struct Objects {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Git {
    pub fn objects(&self) -> Result<Objects> {
        let mut command = super::launch::command(self.root());
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = command.spawn().map_err(|cause| super::launch::cannot_start(&cause))?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        Ok(Objects { child, requests, replies: BufReader::new(replies) })
    }
}

impl Objects {
    /// `spec` is an object id or `REVISION:path`. `None` if there is no such object.
    pub fn read(&mut self, spec: impl AsRef<[u8]>) -> Result<Option<Vec<u8>>> {
        let spec = spec.as_ref();
        let failure = |cause: &dyn std::fmt::Display| {
            Error::path(format!("cannot read {} from git: {cause}", String::from_utf8_lossy(spec)))
        };
        if spec.contains(&b'\n') {
            return Err(failure(&"its name holds a line break; name it by its object id"));
        }
        self.exchange(spec).map_err(|cause| failure(&format!("{cause}; run `git fsck`")))
    }

    fn exchange(&mut self, spec: &[u8]) -> io::Result<Option<Vec<u8>>> {
        self.requests.write_all(&[spec, b"\n"].concat())?;
        let mut header = Vec::new();
        if self.replies.read_until(b'\n', &mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let size =
            String::from_utf8_lossy(&header).split_whitespace().last().and_then(|size| size.parse().ok());
        let Some(size) = size else { return Ok(None) };
        let mut object = vec![0; size];
        self.replies.read_exact(&mut object)?;
        self.replies.read_exact(&mut [0])?;
        Ok(Some(object))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
