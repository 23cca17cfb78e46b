//! A world's surfaces, as the walls that an engine casts its rays at.
//!
//! Each mesh has a tree of its triangles, which all the parts that show it share. A layout has trees of the parts.

mod carrier;
mod faults;
mod layout;
mod mesh;
mod occluder;
mod part;
mod tree;
mod triangle;

pub use carrier::Carrier;
pub use faults::Faults;
pub use layout::Layout;
pub use mesh::Mesh;
pub use occluder::Occluder;
pub use part::Part;
pub use triangle::Triangle;

/// Metres from the origin. Past this no surface is kept, so that no area or product overflows.
const FARTHEST: f32 = 1e9;

/// The reason to show for what lies past [`FARTHEST`].
pub const TOO_FAR: &str = "its coordinates are too large to work with";
