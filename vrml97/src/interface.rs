//! A node type: its name, its behaviour and its fields.

use crate::range::Range;
use crate::value::{FieldType, Value};
use std::sync::Arc;

/// How a node behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `Group` or `Anchor`.
    Group,
    /// `Transform`.
    Transform,
    /// `Billboard`.
    Billboard,
    /// `Collision`.
    Collision,
    /// `Switch`.
    Switch,
    /// `LOD`.
    Lod,
    /// `Inline`.
    Inline,
    /// `Sound`.
    Sound,
    /// `AudioClip`.
    AudioClip,
    /// `MovieTexture`.
    MovieTexture,
    /// `TimeSensor`.
    TimeSensor,
    /// `TouchSensor`.
    TouchSensor,
    /// `CylinderSensor`, `PlaneSensor` or `SphereSensor`.
    DragSensor,
    /// `ProximitySensor`.
    ProximitySensor,
    /// `VisibilitySensor`.
    VisibilitySensor,
    /// `Viewpoint`.
    Viewpoint,
    /// `Background`, `Fog` or `NavigationInfo`.
    Bindable,
    /// Any of the six interpolators.
    Interpolator,
    /// `Script`, which is not run.
    Script,
    /// An instance of a PROTO, which stands for the first node of its body.
    Instance,
    /// A standard node that only holds values, such as `Shape`.
    Plain,
    /// A vendor's node, or an EXTERNPROTO that could not be loaded. Every node in its fields is its child.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Field,
    EventIn,
    EventOut,
    Exposed,
}

impl Access {
    /// X3D's words are taken too.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "field" | "initializeOnly" => Self::Field,
            "eventIn" | "inputOnly" => Self::EventIn,
            "eventOut" | "outputOnly" => Self::EventOut,
            "exposedField" | "inputOutput" => Self::Exposed,
            _ => return None,
        })
    }

    pub fn has_value(self) -> bool {
        matches!(self, Self::Field | Self::Exposed)
    }

    pub fn receives(self) -> bool {
        matches!(self, Self::EventIn | Self::Exposed)
    }

    pub fn sends(self) -> bool {
        matches!(self, Self::EventOut | Self::Exposed)
    }
}

impl std::fmt::Display for Access {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Field => "a field",
            Self::EventIn => "an eventIn",
            Self::EventOut => "an eventOut",
            Self::Exposed => "an exposedField",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Arc<str>,
    pub access: Access,
    pub field_type: FieldType,
    pub default: Value,
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: Arc<str>,
    pub kind: Kind,
    pub fields: Vec<Field>,
    /// The index, name and range of each standard field that has one.
    pub ranges: Vec<(usize, &'static str, &'static Range)>,
}

impl Interface {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.into(), kind, fields: Vec::new(), ranges: Vec::new() }
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| *field.name == *name)
    }

    /// A field by its own name or an implied one, with what that name allows: an exposedField `x` is also the
    /// eventIn `set_x` and the eventOut `x_changed`.
    pub fn spelled(&self, name: &str) -> Option<(usize, Access)> {
        let exposed = |name: Option<&str>| {
            self.find(name?).filter(|&index| self.fields[index].access == Access::Exposed)
        };
        let own = self.find(name).map(|index| (index, self.fields[index].access));
        own.or_else(|| exposed(name.strip_prefix("set_")).map(|index| (index, Access::EventIn)))
            .or_else(|| exposed(name.strip_suffix("_changed")).map(|index| (index, Access::EventOut)))
    }

    /// An eventIn, whose `set_` may be left out.
    pub fn input(&self, name: &str) -> Option<usize> {
        let receiving = |name: &str| self.spelled(name).filter(|(_, access)| access.receives());
        receiving(name).or_else(|| receiving(&format!("set_{name}"))).map(|(index, _)| index)
    }

    /// An eventOut, whose `_changed` may be left out.
    pub fn output(&self, name: &str) -> Option<usize> {
        let sending = |name: &str| self.spelled(name).filter(|(_, access)| access.sends());
        sending(name).or_else(|| sending(&format!("{name}_changed"))).map(|(index, _)| index)
    }
}
