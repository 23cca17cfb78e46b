//! Opening files without holding up the window, and noticing when one changes.

use scene_loader::World;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

/// From a file to its world, or to a reason to show.
pub type Opener = Arc<dyn Fn(&Path) -> Result<World, String> + Send + Sync>;

const POLL_SECONDS: f32 = 0.2;

/// When a file was written, and its size.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub enum News {
    /// Another file than before.
    Opened(World),
    Reloaded(World),
    Failed(String),
}

struct Loading {
    file: PathBuf,
    stamp: Stamp,
    thread: JoinHandle<Result<World, String>>,
}

pub struct Watch {
    pub file: Option<PathBuf>,
    opener: Opener,
    /// The file as it was last opened, and as it was last seen.
    opened: Stamp,
    seen: Stamp,
    since_poll: f32,
    loading: Option<Loading>,
}

impl Watch {
    pub fn new(file: Option<PathBuf>, opener: Opener) -> Self {
        let opened = file.as_deref().and_then(stamp);
        Self { file, opener, opened, seen: opened, since_poll: 0.0, loading: None }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Gives up on any file that is still opening.
    pub fn open(&mut self, file: PathBuf) {
        let (opener, path) = (Arc::clone(&self.opener), file.clone());
        self.loading =
            Some(Loading { stamp: stamp(&file), file, thread: std::thread::spawn(move || opener(&path)) });
    }

    pub fn reload(&mut self) {
        self.file.clone().into_iter().for_each(|file| self.open(file));
    }

    /// Lets `seconds` pass.
    pub fn poll(&mut self, seconds: f32) -> Option<News> {
        self.since_poll += seconds;
        if self.since_poll >= POLL_SECONDS && !self.is_loading() {
            let now = self.file.as_deref().and_then(stamp);
            // A file that is still changing is still being written.
            if std::mem::replace(&mut self.seen, now) == now && now != self.opened && now.is_some() {
                self.reload();
            }
            self.since_poll = 0.0;
        }
        let Loading { file, stamp, thread } = self.loading.take_if(|loading| loading.thread.is_finished())?;
        let (result, is_same) =
            (thread.join().unwrap_or(Err("the loader failed".into())), self.file.as_ref() == Some(&file));
        if is_same || result.is_ok() {
            (self.file, self.opened) = (Some(file), stamp);
        }
        Some(result.map_or_else(News::Failed, if is_same { News::Reloaded } else { News::Opened }))
    }
}
