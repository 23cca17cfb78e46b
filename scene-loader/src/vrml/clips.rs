//! Fetching and decoding what a world's Sounds play.

use crate::fetch::{self, Decoder};
use crate::limits::Limits;
use crate::resolver::{ResolveError, Resolver};
use crate::warning::Cause;
use omi_audio::Clip;
use omi_audio::model::{Audio, AudioData};
use std::collections::HashMap;
use vrml97::{Kind, NodeId, Scene};

/// The three lists run side by side, with an entry for each source node.
pub struct ClipReader<'a> {
    pub nodes: Vec<NodeId>,
    pub audio: Vec<Audio>,
    pub clips: Vec<Option<Clip>>,
    by_node: HashMap<NodeId, usize>,
    by_reference: HashMap<String, (Option<Clip>, Vec<Cause>)>,
    resolver: &'a dyn Resolver,
    decoder: Decoder,
    clip_bytes: u64,
}

impl<'a> ClipReader<'a> {
    pub fn new(resolver: &'a dyn Resolver, limits: &Limits) -> Self {
        let (nodes, audio, clips, by_node, by_reference) = Default::default();
        Self {
            nodes,
            audio,
            clips,
            by_node,
            by_reference,
            resolver,
            decoder: Decoder::new(limits),
            clip_bytes: limits.clip_bytes,
        }
    }

    /// The index of a source node's entry.
    pub fn audio_of(&mut self, scene: &Scene, id: NodeId, faults: &mut Vec<(NodeId, Cause)>) -> usize {
        if let Some(&known) = self.by_node.get(&id) {
            return known;
        }
        let (node, references) = (scene.node(id), scene.references(id));
        let (uri, clip, causes) = match node.kind() {
            Kind::AudioClip => self.first_that_decodes(references),
            Kind::MovieTexture => (references.into_iter().next(), None, vec![Cause::Movie]),
            _ => (None, None, vec![Cause::NoData]),
        };
        faults.extend(causes.into_iter().map(|cause| (id, cause)));
        self.by_node.insert(id, self.nodes.len());
        self.nodes.push(id);
        self.audio.push(Audio {
            name: node.name().map(|name| name.to_string()),
            data: uri.map(AudioData::Uri),
            ..Audio::default()
        });
        self.clips.push(clip);
        self.nodes.len() - 1
    }

    /// A list of URLs is one of fallbacks, so a failure matters only if all fail.
    fn first_that_decodes(&mut self, references: Vec<String>) -> (Option<String>, Option<Clip>, Vec<Cause>) {
        let mut failures = Vec::new();
        for uri in &references {
            let (clip, causes) = self.by_reference.entry(uri.clone()).or_insert_with(|| {
                let bytes = fetch::read_whole(self.resolver, uri, self.clip_bytes);
                self.decoder.decode(&AudioData::Uri(uri.clone()), bytes)
            });
            if clip.is_some() {
                return (Some(uri.clone()), clip.clone(), causes.clone());
            }
            failures.extend(causes.iter().cloned());
        }
        // That an alternative is absent says little beside a file that is there and cannot be played.
        let is_absent =
            |cause: &Cause| matches!(cause, Cause::Unresolved { error: ResolveError::NotFound, .. });
        if failures.iter().all(is_absent) {
            failures.truncate(1);
        } else {
            failures.retain(|cause| !is_absent(cause));
        }
        failures.extend(references.is_empty().then_some(Cause::NoData));
        (references.into_iter().next(), None, failures)
    }
}
