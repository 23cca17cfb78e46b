//! The twenty field types, and their values.

use std::sync::Arc;

/// A node of one [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The value of a field or an event. Lists are shared, so cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `SFBool`.
    Bool(bool),
    /// `SFInt32`.
    Int32(i32),
    /// `SFFloat`.
    Float(f32),
    /// `SFTime`, in seconds; a moment counts from 1970.
    Time(f64),
    /// `SFVec2f`.
    Vec2([f32; 2]),
    /// `SFVec3f` or `SFColor`.
    Vec3([f32; 3]),
    /// `SFRotation`: an axis, and then an angle in radians.
    Rotation([f32; 4]),
    /// `SFString`.
    String(Arc<str>),
    /// `SFNode`.
    Node(Option<NodeId>),
    /// `MFInt32`, or `SFImage` as its width, height, components and pixels.
    Int32s(Arc<[i32]>),
    /// `MFFloat`, or the components of an `MFVec2f`, `MFVec3f`, `MFColor` or `MFRotation` one after another.
    Floats(Arc<[f32]>),
    /// `MFTime`.
    Times(Arc<[f64]>),
    /// `MFString`.
    Strings(Arc<[Arc<str>]>),
    /// `MFNode`.
    Nodes(Arc<[NodeId]>),
}

impl Value {
    /// The numbers of any type that is made of single-precision floats; otherwise none.
    pub fn floats(&self) -> &[f32] {
        match self {
            Self::Float(value) => std::slice::from_ref(value),
            Self::Vec2(values) => values,
            Self::Vec3(values) => values,
            Self::Rotation(values) => values,
            Self::Floats(values) => values,
            _ => &[],
        }
    }

    /// The strings of an `SFString` or `MFString`; otherwise none.
    pub fn strings(&self) -> &[Arc<str>] {
        match self {
            Self::String(value) => std::slice::from_ref(value),
            Self::Strings(values) => values,
            _ => &[],
        }
    }

    /// The nodes of an `SFNode` or `MFNode`; otherwise none.
    pub fn nodes(&self) -> &[NodeId] {
        match self {
            Self::Node(node) => node.as_slice(),
            Self::Nodes(nodes) => nodes,
            _ => &[],
        }
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    pub(crate) fn is_finite(&self) -> bool {
        match self {
            Self::Time(time) => time.is_finite(),
            Self::Times(times) => times.iter().all(|time| time.is_finite()),
            other => other.floats().iter().all(|value| value.is_finite()),
        }
    }
}

/// What a field's values are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int32,
    Float,
    Time,
    String,
    Node,
    /// A type from outside the standard: the text alone says what a value is.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldType {
    pub name: &'static str,
    pub scalar: Scalar,
    /// The numbers in one item.
    pub width: u8,
    pub is_list: bool,
}

impl FieldType {
    pub const UNKNOWN: Self = Self { name: "value", scalar: Scalar::Unknown, width: 1, is_list: true };

    /// ISO/IEC 14772-1, clause 5.
    pub fn named(name: &str) -> Option<Self> {
        use Scalar::{Bool, Float, Int32, Node, String, Time};
        const TYPES: [(&str, Scalar, u8); 20] = [
            ("SFBool", Bool, 1),
            ("SFColor", Float, 3),
            ("MFColor", Float, 3),
            ("SFFloat", Float, 1),
            ("MFFloat", Float, 1),
            ("SFImage", Int32, 1),
            ("SFInt32", Int32, 1),
            ("MFInt32", Int32, 1),
            ("SFNode", Node, 1),
            ("MFNode", Node, 1),
            ("SFRotation", Float, 4),
            ("MFRotation", Float, 4),
            ("SFString", String, 1),
            ("MFString", String, 1),
            ("SFTime", Time, 1),
            ("MFTime", Time, 1),
            ("SFVec2f", Float, 2),
            ("MFVec2f", Float, 2),
            ("SFVec3f", Float, 3),
            ("MFVec3f", Float, 3),
        ];
        let (name, scalar, width) = TYPES.into_iter().find(|(known, ..)| *known == name)?;
        Some(Self { name, scalar, width, is_list: name.starts_with('M') || name == "SFImage" })
    }

    /// Whether events of the two types can flow into each other.
    pub fn fits(self, other: Self) -> bool {
        self.scalar == Scalar::Unknown
            || other.scalar == Scalar::Unknown
            || self.initial().is_like(&other.initial())
    }

    /// What an eventOut holds before its first event.
    pub fn initial(self) -> Value {
        match (self.scalar, self.is_list, self.width) {
            (Scalar::Bool, ..) => Value::Bool(false),
            (Scalar::Int32, false, _) => Value::Int32(0),
            (Scalar::Int32, true, _) => Value::Int32s(Arc::default()),
            (Scalar::Float, false, 1) => Value::Float(0.0),
            (Scalar::Float, false, 2) => Value::Vec2([0.0; 2]),
            (Scalar::Float, false, 3) => Value::Vec3([0.0; 3]),
            (Scalar::Float, false, _) => Value::Rotation([0.0, 0.0, 1.0, 0.0]),
            (Scalar::Float | Scalar::Unknown, ..) => Value::Floats(Arc::default()),
            (Scalar::Time, false, _) => Value::Time(-1.0),
            (Scalar::Time, true, _) => Value::Times(Arc::default()),
            (Scalar::String, false, _) => Value::String(Arc::default()),
            (Scalar::String, true, _) => Value::Strings(Arc::default()),
            (Scalar::Node, false, _) => Value::Node(None),
            (Scalar::Node, true, _) => Value::Nodes(Arc::default()),
        }
    }
}
