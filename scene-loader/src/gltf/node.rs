//! One node's own members (glTF 2.0, section 3.5).

use super::items::Index;
use crate::animation::Local;
use glam::{Mat4, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The `gltf` crate's own type drops the extensions, and refuses a node for a mesh that sound does not need.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<Index>,
    pub camera: Option<u32>,
    matrix: Option<[f32; 16]>,
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    mesh: Option<Index>,
    skin: Option<Index>,
    /// Still text, so that a fault in them does not cost the node its children.
    extensions: Option<Box<RawValue>>,
}

impl Node {
    pub fn local(&self) -> Local {
        match &self.matrix {
            Some(matrix) => Local::Matrix(Mat4::from_cols_array(matrix)),
            None => Local::Parts([
                self.translation.map_or(Vec3::ZERO, Vec3::from).extend(0.0),
                self.rotation.map_or(Vec4::W, Vec4::from),
                self.scale.map_or(Vec3::ONE, Vec3::from).extend(0.0),
            ]),
        }
    }

    /// Null if it has none.
    pub fn extensions(&self) -> serde_json::Result<Value> {
        self.extensions.as_ref().map_or(Ok(Value::Null), |text| serde_json::from_str(text.get()))
    }

    /// The index of its mesh, if it has one. The error is a reason to show.
    pub fn mesh(&self, extensions: &Value) -> Option<Result<usize, &'static str>> {
        self.mesh.map(|Index(index)| match index {
            _ if self.skin.is_some() => Err("its mesh is skinned, and skins are not followed"),
            _ if extensions.get(INSTANCING).is_some() => {
                Err("its mesh is placed by EXT_mesh_gpu_instancing, which is not read")
            }
            Some(index) => Ok(index),
            None => Err("its mesh is not an index"),
        })
    }
}
