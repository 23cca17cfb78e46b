//! Loading the channels that sound depends on, and the nodes that they move.

use super::accessors::Accessors;
use super::outline::{Driven, Outline};
use super::scene::Scene;
use crate::animation::{Animation, Animator, Cargo, Channel, Curve, Interpolation, Local, Part, Rig, Target};
use crate::warning::{Cause, Warning};
use glam::Vec4;
use gltf::json::animation::{self, Sampler};
use gltf::json::validation::Checked::{Invalid, Valid};
use omi_audio::model::{PropertyError, Setting};
use scene_bridge::Bridge;
use std::collections::{HashMap, HashSet};

pub fn animator(
    outlines: Vec<Outline>,
    scene: &Scene,
    bridge: &Bridge,
    accessors: Accessors<'_, '_, '_>,
    warnings: &mut Vec<Warning>,
) -> Animator {
    let channels = outlines.iter().flat_map(|outline| &outline.channels);
    let moved = channels
        .filter_map(|(_, driven, _)| if let Driven::Node(node, _) = driven { Some(*node) } else { None });
    let (rig, joints) = rig(scene, &moved.collect());
    let mut reader =
        Reader { accessors, bridge, joints, node_count: scene.node_count, checked_inputs: HashSet::new() };
    let (mut numbers, mut told) = (HashMap::new(), HashSet::new());
    let animation = |(index, Outline { name, mut seconds, channels, samplers, events }): (usize, Outline)| {
        let (mut targets, mut loaded) = (Vec::new(), Vec::new());
        for (at, driven, sampler) in channels {
            match reader.channel(&driven, samplers.get(sampler), &mut seconds) {
                Ok(channel) => loaded.extend(channel),
                // One missing buffer would otherwise be told of for every channel.
                Err(reason) if told.insert(reason.clone()) => warnings.push(Warning::new(
                    format!("/animations/{index}/channels/{at}"),
                    Cause::Malformed(reason),
                )),
                Err(_) => {}
            }
            let next = numbers.len();
            targets.push(*numbers.entry(driven).or_insert(next));
        }
        Animation::new(name, seconds, targets, loaded, events)
    };
    Animator::new(outlines.into_iter().enumerate().map(animation).collect(), rig)
}

/// The nodes that have an emitter, the camera, a zone or a wall on or below them. Also returns each one's joint and transform.
fn rig(scene: &Scene, moved: &HashSet<usize>) -> (Rig, HashMap<usize, (usize, Local)>) {
    let (mut rig, mut joints) = (Rig::default(), HashMap::new());
    rig.camera = scene.camera.map(|(_, pose)| pose);
    // A still parent is a joint of its own, which stands for all that is above it.
    let mut anchors = HashMap::new();
    for step in scene.steps.iter().filter(|step| step.carries) {
        let parent = step.parent.map(|parent| &scene.steps[parent]);
        let moving_parent = parent.and_then(|parent| joints.get(&parent.node)).map(|&(joint, _)| joint);
        if moving_parent.is_some() || moved.contains(&step.node) {
            let parent = moving_parent.or_else(|| {
                let parent = parent?;
                let anchor = || rig.add(None, Local::Matrix(parent.world), parent.world, Cargo::default());
                Some(*anchors.entry(parent.node).or_insert_with(anchor))
            });
            let cargo = Cargo { emitters: step.places.clone(), wall: step.part, zone: step.zone };
            joints.insert(step.node, (rig.add(parent, step.local, step.world, cargo), step.local));
        }
    }
    rig.camera_joint = scene.camera.and_then(|(node, _)| Some(joints.get(&node)?.0));
    (rig, joints)
}

struct Reader<'r, 'v, 'a> {
    accessors: Accessors<'r, 'v, 'a>,
    bridge: &'v Bridge,
    joints: HashMap<usize, (usize, Local)>,
    node_count: usize,
    checked_inputs: HashSet<usize>,
}

impl Reader<'_, '_, '_> {
    /// `None` if sound does not depend on it. Lengthens `seconds` to its last key. The error is a reason to show.
    fn channel(
        &mut self,
        driven: &Driven,
        sampler: Option<&Sampler>,
        seconds: &mut f32,
    ) -> Result<Option<Channel>, String> {
        let Some((target, rest)) = self.target(driven)? else { return Ok(None) };
        let sampler = sampler.ok_or("its sampler does not exist")?;
        let interpolation = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => Interpolation::Step,
            // A flag has nothing between its two values.
            Valid(animation::Interpolation::Linear) if matches!(target, Target::Property(flag) if flag.range().is_none()) => {
                Interpolation::Step
            }
            Valid(animation::Interpolation::Linear) => Interpolation::Linear,
            Valid(animation::Interpolation::CubicSpline) => Interpolation::CubicSpline,
            Invalid => return Err("its interpolation is not STEP, LINEAR or CUBICSPLINE".into()),
        };
        let width = match target {
            Target::Joint(_, Part::Rotation) => 4,
            Target::Joint(..) => 3,
            Target::Property(_) => 1,
        };
        let input = sampler.input.value();
        let times = self.accessors.numbers(input, 1)?;
        if !self.checked_inputs.contains(&input) && !times.is_sorted() {
            return Err(format!("accessor {input}: its times go backwards"));
        }
        self.checked_inputs.insert(input);
        *seconds = seconds.max(times[times.len() - 1]);
        let curve =
            Curve::new(times, self.accessors.numbers(sampler.output.value(), width)?, width, interpolation)?;
        Ok(Some(Channel::new(curve, target, rest)))
    }

    /// With the file's own value for it.
    fn target(&self, driven: &Driven) -> Result<Option<(Target, Vec4)>, String> {
        let faulty = |error: PropertyError| format!("its pointer cannot be driven: {error}");
        Ok(match *driven {
            Driven::Node(node, _) if node >= self.node_count => {
                return Err(format!("there is no node {node}"));
            }
            Driven::Node(node, part) => self
                .joints
                .get(&node)
                .map(|(joint, local)| (Target::Joint(*joint, part), local.parts()[part as usize])),
            Driven::Property(property) => {
                let rest = match self.bridge.get(property).map_err(faulty)? {
                    Setting::Number(number) => number,
                    Setting::Flag(flag) => flag.into(),
                };
                Some((Target::Property(property), Vec4::splat(rest)))
            }
            Driven::Other(ref pointer)
                if pointer.starts_with("/extensions/") && pointer.contains("_audio") =>
            {
                return Err(format!(
                    "{pointer:.200?} is not a writable pointer of an emitter or source in this file"
                ));
            }
            Driven::Other(_) => None,
        })
    }
}
