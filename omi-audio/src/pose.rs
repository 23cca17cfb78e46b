//! Where an emitter or the listener is, and which way it faces.

use glam::{Mat3, Mat4, Vec3};
use mint::{ColumnMatrix4, Vector3};

/// A place and an orientation, in metres and right-handed. A pose faces along its −Z with +Y up, as glTF's
/// cameras do. The default is the origin, facing −Z.
///
/// A position or a column-major world matrix converts into a pose, as arrays or as `mint` types.
///
/// ```
/// use omi_audio::Pose;
///
/// let camera = Pose::at([0.0, 1.6, 4.0]).facing([1.0, 0.0, 0.0]);
/// assert_eq!(camera.forward(), [1.0, 0.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub(crate) position: Vec3,
    /// The pose's own axes in the world, with their scale. `None` where it was given no direction.
    pub(crate) axes: Option<Mat3>,
}

impl Default for Pose {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

impl Pose {
    /// At `position`, facing −Z.
    pub fn at(position: impl Into<Vector3<f32>>) -> Self {
        Self { position: position.into().into(), axes: Some(Mat3::IDENTITY) }
    }

    /// The pose of a node or camera with this local-to-world matrix (not a view matrix, which is its
    /// inverse). Scale and shear are kept, and matter only to ellipsoids.
    pub fn from_matrix(world: impl Into<ColumnMatrix4<f32>>) -> Self {
        let world = Mat4::from(world.into());
        Self { position: world.w_axis.truncate(), axes: Some(Mat3::from_mat4(world)) }
    }

    /// Turned to face along `forward`, upright. An emitter that faces the zero vector sounds all round as it
    /// would in front; a listener that does is refused.
    pub fn facing(self, forward: impl Into<Vector3<f32>>) -> Self {
        self.oriented(forward, [0.0, 1.0, 0.0])
    }

    /// Turned to face along `forward`, with its top as near to `up` as that allows. Neither needs unit length.
    pub fn oriented(self, forward: impl Into<Vector3<f32>>, up: impl Into<Vector3<f32>>) -> Self {
        let (forward, up) = (Vec3::from(forward.into()), Vec3::from(up.into()));
        let finite = forward.is_finite() && up.is_finite();
        // A bad number is kept, so that the engine can refuse and report it.
        Self { axes: if finite { frame(forward, up) } else { Some(Mat3::NAN) }, ..self }
    }

    /// Where it is, in metres.
    pub fn position(&self) -> [f32; 3] {
        self.position.into()
    }

    /// The unit vector along which it faces; zero if it has no direction.
    pub fn forward(&self) -> [f32; 3] {
        self.axes.map_or(Vec3::ZERO, |axes| unit(Vec3::ZERO - axes.z_axis).unwrap_or_default()).into()
    }

    /// The unit vector through its top; zero if it has no direction.
    pub fn up(&self) -> [f32; 3] {
        self.head().map_or(Vec3::ZERO, |head| head.y_axis).into()
    }

    /// Its local-to-world matrix, by columns. One with no direction faces −Z.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        Mat4::from_mat3_translation(self.axes.unwrap_or(Mat3::IDENTITY), self.position).to_cols_array_2d()
    }

    /// Whether it is free of NaN and infinity, as an engine needs it to be.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // With no early exit, the tests are done side by side.
        let all_finite = |values: &[f32]| values.iter().fold(true, |all, value| all & value.is_finite());
        all_finite(&self.position.to_array()) & self.axes.is_none_or(|axes| all_finite(&axes.to_cols_array()))
    }

    /// Unit axes to the right, up and back. Scale, shear and mirroring are dropped, so ears never swap.
    pub(crate) fn head(&self) -> Option<Mat3> {
        self.axes.and_then(|axes| frame(-axes.z_axis, axes.y_axis))
    }
}

/// Scales first, so that the length of a very long or short vector can be squared.
fn unit(vector: Vec3) -> Option<Vec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

fn frame(forward: Vec3, up: Vec3) -> Option<Mat3> {
    let forward = unit(forward)?;
    // Looking along `up` leaves the roll open; keep +X on the right where that is possible.
    let right = [unit(up).unwrap_or(Vec3::Y), Vec3::Y, Vec3::Z * forward.y]
        .into_iter()
        .map(|up| forward.cross(up))
        .find(|right| right.length_squared() > 1e-12)?
        .normalize();
    Some(Mat3::from_cols(right, right.cross(forward), Vec3::ZERO - forward))
}

impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Self::at(position)
    }
}

impl From<Vector3<f32>> for Pose {
    fn from(position: Vector3<f32>) -> Self {
        Self::at(position)
    }
}

impl From<[[f32; 4]; 4]> for Pose {
    fn from(columns: [[f32; 4]; 4]) -> Self {
        Self::from_matrix(columns)
    }
}

impl From<ColumnMatrix4<f32>> for Pose {
    fn from(world: ColumnMatrix4<f32>) -> Self {
        Self::from_matrix(world)
    }
}
