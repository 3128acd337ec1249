//! A server's process, which is stopped with everything that it started.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// How long a server gets to end by itself after its stdin closes, and again after `SIGTERM`.
const GRACE: Duration = Duration::from_millis(500);

/// How much of the end of stderr is kept.
const STDERR_BYTES: usize = 16 << 10;

/// A thread serves each pipe, so that a server which stops reading or writing blocks nobody.
pub(super) struct Process {
    child: Child,
    stdin: Option<Sender<Vec<u8>>>,
    /// Each line of stdout. One over the limit is cut a byte past it.
    pub(super) lines: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<Tail>>,
    stderr_reader: JoinHandle<io::Result<u64>>,
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    is_cut: bool,
}

struct TailWriter(Arc<Mutex<Tail>>);

impl Write for TailWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut tail = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tail.bytes.extend(bytes);
        let excess = tail.bytes.len().saturating_sub(STDERR_BYTES);
        tail.bytes.drain(..excess);
        tail.is_cut |= excess > 0;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Process {
    pub(super) fn start(command: &mut Command, max_line_bytes: usize) -> io::Result<Self> {
        // Launchers such as `npx` start the real server as their own child.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };

        let (to_stdin, outgoing) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(&line)));
        let (from_stdout, lines) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            loop {
                let mut line = Vec::new();
                let most = (max_line_bytes as u64).saturating_add(1);
                let read = stdout.by_ref().take(most).read_until(b'\n', &mut line);
                if !read.is_ok_and(|read| read > 0) || from_stdout.send(line).is_err() {
                    return;
                }
            }
        });
        let tail = Arc::<Mutex<Tail>>::default();
        let mut writer = TailWriter(tail.clone());
        let stderr_reader = thread::spawn(move || io::copy(&mut stderr, &mut writer));
        Ok(Self { child, stdin: Some(to_stdin), lines, stderr: tail, stderr_reader })
    }

    /// A server that has gone is noticed when its answer does not come.
    pub(super) fn send(&self, message: &[u8]) {
        let _ = self.stdin.as_ref().map(|stdin| stdin.send([message, b"\n"].concat()));
    }

    /// How it ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Whether it ends within a moment.
    pub(super) fn ends(&mut self) -> bool {
        within_grace(|| self.status().is_some())
    }

    /// Stops it, and returns the whole lines at the end of its stderr.
    pub(super) fn into_stderr(mut self) -> String {
        self.stop();
        within_grace(|| self.stderr_reader.is_finished());
        let tail = self.stderr.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&tail.bytes);
        // Half of a credential would not be recognised as one.
        let whole = if tail.is_cut { text.split_once('\n').unwrap_or_default().1 } else { &text };
        whole.to_owned()
    }

    /// As MCP asks: stdin is closed, then comes `SIGTERM`, then `SIGKILL`.
    fn stop(&mut self) {
        if self.stdin.take().is_none() {
            return;
        }
        self.ends();
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
            let group = Pid::from_child(&self.child);
            if kill_process_group(group, Signal::TERM).is_ok() {
                within_grace(|| self.status().is_some() && test_kill_process_group(group).is_err());
                let _ = kill_process_group(group, Signal::KILL);
            }
        }
        // Either fails only if the process is already gone.
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

fn within_grace(mut has_happened: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !has_happened() {
        if started.elapsed() > GRACE {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
