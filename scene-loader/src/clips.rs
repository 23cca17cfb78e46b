//! Loading the clips that a world plays, at once or in the background.

mod arrivals;
mod recording;
mod room;
mod work;

pub use arrivals::{Arrivals, Fallbacks};
pub use recording::Means;
pub use work::Work;
