//! Which recordings a world needs, and the threads that load them.

use super::arrivals::{Arrival, Arrivals, Fallbacks};
use super::recording::{Means, Recording, Whereabouts};
use super::room::{Room, THREADS};
use crate::buffer::Span;
use crate::resolver::ResolveError;
use crate::warning::Cause;
use omi_audio::model::{Audio, AudioData, EmitterKind};
use scene_bridge::Bridge;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};

pub struct Work<'a> {
    means: Means,
    recordings: Vec<Recording<'a>>,
    /// For each of the document's audio, its index in `recordings`.
    recording_of: Vec<Option<usize>>,
    /// Each is the encodings of a source, of which the first that decodes is enough.
    jobs: Vec<Vec<usize>>,
    next_job: AtomicUsize,
    room: Room,
    sender: Sender<Arrival>,
}

impl<'a> Work<'a> {
    /// Plans to load what the placed emitters play, and tells the bridge to expect it. `locations` has the place
    /// in the file of each of the document's audio.
    pub fn plan(
        bridge: &mut Bridge,
        means: Means,
        locations: Vec<String>,
        fallbacks: Fallbacks,
        mut find_view: impl FnMut(usize) -> Result<Span<'a>, ResolveError>,
    ) -> (Self, Arrivals) {
        let document = bridge.document();
        let (mut recordings, mut by_data) = (Vec::new(), HashMap::new());
        let (mut recording_of, mut jobs) = (vec![None; document.audio.len()], BTreeSet::new());
        let (mut is_planned, mut planned_uses) = (vec![false; document.sources.len()], BTreeSet::new());
        let mut players = vec![0; document.sources.len()];
        for placed in bridge.emitters() {
            let is_global = placed.kind() == EmitterKind::Global;
            for &index in &document.emitters[placed.model_index()].sources {
                let source = &document.sources[index];
                players[index] += 1;
                if !std::mem::replace(&mut is_planned[index], true) {
                    jobs.insert(Vec::from_iter(source.encodings()));
                }
                if !planned_uses.insert((index, is_global)) {
                    continue;
                }
                for audio in source.encodings() {
                    let Audio { data: Some(data), mime_type, .. } = &document.audio[audio] else { continue };
                    let recording = *recording_of[audio].get_or_insert_with(|| {
                        *by_data.entry(data).or_insert_with(|| {
                            let whereabouts = match data {
                                AudioData::Uri(uri) => Whereabouts::Uri(uri.clone()),
                                AudioData::BufferView(view) => Whereabouts::View(find_view(*view)),
                            };
                            recordings.push(Recording::new(data, whereabouts, mime_type.clone()));
                            recordings.len() - 1
                        })
                    });
                    recordings[recording].add_use(placed.kind(), source.looping);
                }
            }
        }
        for (source, players) in document.sources.iter().zip(players) {
            source
                .encodings()
                .filter_map(|audio| recording_of[audio])
                .for_each(|at| recordings[at].players += players);
        }
        let jobs: Vec<_> = jobs.into_iter().filter(|job| !job.is_empty()).collect();
        jobs.iter().flatten().for_each(|&audio| bridge.expect_clip(audio));
        let (sender, receiver) = mpsc::channel();
        let arrivals = Arrivals::new(receiver, jobs.len(), locations, fallbacks);
        let claim = |job: &Vec<usize>| {
            job.iter()
                .filter_map(|&audio| recording_of[audio])
                .map(|at| recordings[at].claim(&means))
                .fold(0, u64::max)
        };
        let room = Room::new(means.decoded_bytes, jobs.iter().map(claim));
        (
            Self { means, recordings, recording_of, jobs, next_job: AtomicUsize::new(0), room, sender },
            arrivals,
        )
    }

    /// Loads all, on several cores.
    pub fn run(&self) {
        crate::cores::share(0..self.jobs.len(), THREADS, |job| _ = self.do_job(job));
    }

    /// Until there are none, or the world is dropped.
    fn take_jobs(&self) {
        loop {
            let job = self.next_job.fetch_add(1, Ordering::Relaxed);
            if job >= self.jobs.len() || !self.do_job(job) {
                return;
            }
        }
    }

    /// Returns whether the world is still there.
    fn do_job(&self, job: usize) -> bool {
        let (turn, mut tried) = (self.room.turn(job), Vec::new());
        for &audio in &self.jobs[job] {
            let outcome = match self.recording_of[audio] {
                Some(recording) => self.recordings[recording].outcome(&self.means, &turn),
                None => Cause::NoData.into(),
            };
            if tried.push_mut((audio, outcome)).1.clip.is_some() {
                break;
            }
        }
        self.sender.send(Arrival { job, tried }).is_ok()
    }
}

impl Work<'static> {
    pub fn run_in_background(self) {
        let work = Arc::new(self);
        for _ in 0..THREADS.min(work.jobs.len()) {
            let shared = Arc::clone(&work);
            if std::thread::Builder::new()
                .name("omi-audio clips".into())
                .spawn(move || shared.take_jobs())
                .is_err()
            {
                return work.take_jobs();
            }
        }
    }
}
