//! `KHR_audio_environment`, as its draft of 2026 has it.

use crate::doppler::Doppler;
use crate::khr::ProblemKind::{Unexpected, Unsupported};
use crate::khr::fields::Fields;
use crate::limits::GAINS;
use crate::model::{Acoustics, Environment, Reverb, Surroundings, Zone, ZoneShape};
use crate::pose::Pose;

pub const NAME: &str = "KHR_audio_environment";

const PRESETS: [(&str, Reverb); 13] = [
    ("generic", Reverb::GENERIC),
    ("smallRoom", Reverb::SMALL_ROOM),
    ("mediumRoom", Reverb::MEDIUM_ROOM),
    ("largeRoom", Reverb::LARGE_ROOM),
    ("bathroom", Reverb::BATHROOM),
    ("concertHall", Reverb::CONCERT_HALL),
    ("cathedral", Reverb::CATHEDRAL),
    ("cave", Reverb::CAVE),
    ("arena", Reverb::ARENA),
    ("hangar", Reverb::HANGAR),
    ("corridor", Reverb::CORRIDOR),
    ("forest", Reverb::FOREST),
    ("underwater", Reverb::UNDERWATER),
];

#[derive(Debug, Default)]
pub struct Reader {
    /// Whether each is binaural, and its gain.
    listeners: Vec<(bool, f32)>,
    environments: Vec<Environment>,
    surroundings: Surroundings,
    zone_nodes: Vec<usize>,
    /// Each node that has a listener, and which.
    bindings: Vec<(usize, usize)>,
    pinned: Option<usize>,
    pub camera: Option<usize>,
}

impl Reader {
    pub fn read_root(&mut self, fields: &mut Fields<'_>) {
        self.listeners = fields.objects("listeners", |mut listener| {
            note_unplayed(&mut listener, &[("graph", "a listener's graph")]);
            listener.object("hrtf", |hrtf| note_unplayed(hrtf, &[("audio", "an HRTF in a clip")]));
            // The draft has a model that is not supported fall back to equal power.
            let models = [("equalpower", false), ("HRTF", true), ("custom", false)];
            let model = listener.word("spatializationModel", "\"equalpower\" or \"HRTF\"", &models);
            (model.unwrap_or(false), listener.number("gain", GAINS, 1.0))
        });
        self.environments = fields.objects("environments", |mut environment| Environment {
            reverb: environment.inside("reverb", |fields| Some(reverb(fields))),
            doppler: environment.inside("doppler", doppler),
            ..Environment::default()
        });
    }

    pub fn read_scene(&mut self, fields: &mut Fields<'_>) {
        self.surroundings.outside = self.environment(fields).unwrap_or_default();
        self.pinned = fields.index("activeListener", "listeners", self.listeners.len());
    }

    pub fn read_node(&mut self, node: usize, fields: &mut Fields<'_>) {
        let listener = fields.index("listener", "listeners", self.listeners.len());
        self.bindings.extend(listener.map(|listener| (node, listener)));
        if fields.has("shape") && !fields.has("environment") {
            fields.report("environment", Unexpected { expected: "an index" });
        }
        let Some(environment) = self.environment(fields) else { return };
        let Some(shape) = fields.inside("shape", shape) else {
            return fields
                .report("shape", Unexpected { expected: "a box with a size, or a sphere with a radius" });
        };
        let blend = fields.number("blendDistance", 0.0..=f32::MAX, 0.0);
        let priority = fields.number("priority", f32::MIN..=f32::MAX, 0.0) as i32;
        self.surroundings.zones.push(Zone {
            blend,
            priority,
            ..Zone::new(shape, Pose::default(), environment)
        });
        self.zone_nodes.push(node);
    }

    /// The surroundings, the node of each zone, and that of the listener (1.3).
    pub fn finish(mut self) -> (Surroundings, Vec<usize>, Option<usize>) {
        let bindings = || {
            self.bindings.iter().copied().filter(|&(_, own)| self.pinned.is_none_or(|pinned| pinned == own))
        };
        let binding = bindings().find(|&(node, _)| Some(node) == self.camera).or_else(|| bindings().next());
        if let Some(listener) = self.pinned.or(binding.map(|(_, listener)| listener)) {
            let Surroundings { zones, outside } = &mut self.surroundings;
            for environment in zones.iter_mut().map(|zone| &mut zone.environment).chain([outside]) {
                (environment.binaural, environment.gain) = self.listeners[listener];
            }
        }
        (self.surroundings, self.zone_nodes, binding.map(|(node, _)| node))
    }

    fn environment(&self, fields: &mut Fields<'_>) -> Option<Environment> {
        Some(self.environments[fields.index("environment", "environments", self.environments.len())?])
    }
}

/// From what the reader of `KHR_audio_emitter` has left of an emitter.
pub fn acoustics(emitter: &mut Fields<'_>) -> Acoustics {
    let mut acoustics = Acoustics::default();
    extension(emitter, |fields| {
        note_unplayed(fields, &[("environment", "an emitter's own environment")]);
        acoustics.direct = fields.number("directLevel", GAINS, 1.0);
        acoustics.reverb = fields.has("reverbLevel").then(|| fields.number("reverbLevel", GAINS, 1.0));
    });
    emitter.inside("positional", |positional| {
        extension(positional, |fields| {
            let unplayed = [
                ("spatializationModel", "an emitter's own spatialization model"),
                ("distanceCurve", "a distance curve"),
                ("coneOuterCutoff", "a cone's low-pass"),
            ];
            note_unplayed(fields, &unplayed);
            acoustics.doppler = fields.flag("dopplerEnabled").unwrap_or(true);
            acoustics.air_cutoff_hz = fields.inside("airAbsorption", |air| {
                air.flag("enabled")?.then(|| air.number("cutoffAtMaxDistance", 1.0..=1e6, 5000.0))
            });
        })
    });
    acoustics
}

fn extension(fields: &mut Fields<'_>, read: impl FnOnce(&mut Fields<'_>)) -> Option<()> {
    fields.peek("extensions")?.get(NAME)?;
    fields.object("extensions", |extensions| extensions.object(NAME, read));
    Some(())
}

fn note_unplayed(fields: &mut Fields<'_>, members: &[(&str, &'static str)]) {
    for &(key, what) in members {
        if fields.has(key) {
            fields.report(key, Unsupported(what));
        }
    }
}

fn reverb(fields: &mut Fields<'_>) -> Reverb {
    let kinds = [("parametric", false), ("impulseResponse", true)];
    if fields.word("type", "\"parametric\" or \"impulseResponse\"", &kinds) == Some(true) {
        fields.report("type", Unsupported("an impulse response, for which a plain reverb stands in,"));
        // Of the other members, only this one applies to it (2.4).
        return Reverb {
            level: fields.number("mix", 0.0..=1.0, Reverb::default().level),
            ..Reverb::default()
        };
    }
    let preset = fields.word("preset", "one of the draft's thirteen presets", &PRESETS).unwrap_or_default();
    Reverb {
        decay_seconds: fields.number("decayTime", Reverb::DECAYS, preset.decay_seconds),
        treble_ratio: fields.number("decayHFRatio", Reverb::TREBLE_RATIOS, preset.treble_ratio),
        level: fields.number("mix", 0.0..=1.0, preset.level) * fields.number("reverbGain", GAINS, 1.0),
    }
}

fn doppler(fields: &mut Fields<'_>) -> Option<Doppler> {
    let default = Doppler::default();
    fields.flag("enabled")?.then(|| Doppler {
        speed_of_sound: fields.number("speedOfSound", f32::MIN_POSITIVE..=f32::MAX, default.speed_of_sound),
        scale: fields.number("scale", 0.0..=f32::MAX, default.scale),
    })
}

fn shape(fields: &mut Fields<'_>) -> Option<ZoneShape> {
    if fields.word("type", "\"box\" or \"sphere\"", &[("box", true), ("sphere", false)])? {
        let size: [f32; 3] = serde_json::from_value(fields.peek("size")?.clone()).ok()?;
        return size.iter().all(|side| (0.0..f32::INFINITY).contains(side)).then_some(ZoneShape::Box(size));
    }
    fields.has("radius").then(|| ZoneShape::Sphere(fields.number("radius", 0.0..=f32::MAX, 0.0)))
}
