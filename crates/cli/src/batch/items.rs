//! Turns the paths on a command line into documents to work on.

use std::{
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
    sync::Arc,
    vec,
};

use agent_descriptor_checker::json::{self, BYTE_ORDER_MARK, Cause};
use anyhow::anyhow;

use super::folder::{has_extension, json_files};
use crate::input::{as_url, cannot_read, is_stdin, open};

/// One document, or the reason that an input gave none.
pub(crate) enum Item {
    File(PathBuf),
    /// A line of a stream, without its line end.
    Line {
        file: Arc<str>,
        number: usize,
        bytes: Vec<u8>,
    },
    Failed(anyhow::Error),
}

enum Entry {
    Item(Item),
    Stream(PathBuf),
}

pub(crate) struct Items {
    entries: vec::IntoIter<Entry>,
    stream: Option<Stream>,
    total: Option<u64>,
    max_bytes: usize,
}

impl Items {
    /// With `jsonl`, every file that is named is a stream, whatever its extension.
    pub(crate) fn new(paths: &[PathBuf], jsonl: bool, max_bytes: usize) -> Self {
        let mut entries = Vec::new();
        for path in paths {
            if !is_stdin(path) && path.is_dir() {
                entries.extend(folder(path).into_iter().map(Entry::Item));
            } else if (jsonl || has_extension(path, "jsonl"))
                && !matches!(as_url(path), Ok(Some(_)))
            {
                entries.push(Entry::Stream(path.clone()));
            } else {
                entries.push(Entry::Item(Item::File(path.clone())));
            }
        }
        let total = entries
            .iter()
            .all(|entry| matches!(entry, Entry::Item(_)))
            .then_some(entries.len() as u64);
        Self { entries: entries.into_iter(), stream: None, total, max_bytes }
    }

    /// How many items there are, unless a stream makes that unknown.
    pub(crate) fn total(&self) -> Option<u64> {
        self.total
    }
}

/// Items that hold no stream, so no line's length needs a limit.
impl FromIterator<Item> for Items {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        let entries: Vec<_> = items.into_iter().map(Entry::Item).collect();
        let total = Some(entries.len() as u64);
        Self { entries: entries.into_iter(), stream: None, total, max_bytes: 0 }
    }
}

impl Iterator for Items {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        loop {
            if let Some(item) = self.stream.as_mut().and_then(|stream| stream.next(self.max_bytes))
            {
                return Some(item);
            }
            self.stream = None;
            match self.entries.next()? {
                Entry::Item(item) => return Some(item),
                Entry::Stream(path) => match Stream::open(&path) {
                    Ok(stream) => self.stream = Some(stream),
                    Err(error) => return Some(Item::Failed(error)),
                },
            }
        }
    }
}

fn folder(path: &Path) -> Vec<Item> {
    let mut items: Vec<_> = json_files(path)
        .into_iter()
        .map(|file| file.map_or_else(Item::Failed, Item::File))
        .collect();
    if items.is_empty() {
        items.push(Item::Failed(anyhow!("there is no *.json file under {}", path.display())));
    }
    items
}

struct Stream {
    file: Arc<str>,
    reader: BufReader<Box<dyn Read + Send>>,
    number: usize,
    has_documents: bool,
    /// The last line was too long, and its end is still to come.
    is_in_a_line: bool,
    has_ended: bool,
}

impl Stream {
    fn open(path: &Path) -> anyhow::Result<Self> {
        const BUFFER_BYTES: usize = 1 << 16;
        let reader = BufReader::with_capacity(BUFFER_BYTES, open(path)?);
        Ok(Self {
            file: path.to_string_lossy().into(),
            reader,
            number: 0,
            has_documents: false,
            is_in_a_line: false,
            has_ended: false,
        })
    }

    fn next(&mut self, max_bytes: usize) -> Option<Item> {
        while !self.has_ended {
            let error = match self.read_line(max_bytes) {
                Ok(Some(bytes))
                    if bytes
                        .strip_prefix(BYTE_ORDER_MARK)
                        .unwrap_or(&bytes)
                        .trim_ascii()
                        .is_empty() =>
                {
                    continue;
                }
                Ok(Some(bytes)) => {
                    // In UTF-16 no later line would start where it seems to, so the first speaks for all.
                    let is_wide = || {
                        json::parse(&bytes).is_err_and(|error| {
                            matches!(error.cause(), Cause::Utf16 | Cause::Utf32)
                        })
                    };
                    self.has_ended = self.number == 1 && is_wide();
                    self.has_documents = true;
                    return Some(Item::Line {
                        file: self.file.clone(),
                        number: self.number,
                        bytes,
                    });
                }
                Ok(None) if self.has_documents => return None,
                Ok(None) => anyhow!("there is no document in {}", self.file),
                Err(error) => {
                    anyhow::Error::new(error).context(cannot_read(Path::new(&*self.file)))
                }
            };
            self.has_ended = true;
            return Some(Item::Failed(error));
        }
        None
    }

    /// Of a line that is too long, keeps enough for the parser to refuse it and skips the rest.
    fn read_line(&mut self, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        if std::mem::take(&mut self.is_in_a_line) {
            self.skip_line()?;
        }
        let limit = (max_bytes as u64).saturating_add("\r\n".len() as u64);
        let mut bytes = Vec::new();
        if self.reader.by_ref().take(limit).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        self.number += 1;
        if bytes.pop_if(|last| *last == b'\n').is_some() {
            bytes.pop_if(|last| *last == b'\r');
        } else {
            self.is_in_a_line = true;
        }
        Ok(Some(bytes))
    }

    /// Gives up on a line that may never end.
    fn skip_line(&mut self) -> io::Result<()> {
        const MOST_SKIPPED: usize = 64 << 20;
        if self.reader.by_ref().take(MOST_SKIPPED as u64).skip_until(b'\n')? == MOST_SKIPPED {
            return Err(io::Error::other(format!(
                "line {} has no end in sight, so nothing after it is checked",
                self.number
            )));
        }
        Ok(())
    }
}
