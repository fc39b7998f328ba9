//! What crosses from the compute queue to the main queue.

use glam::{DVec2, Vec2, Vec3};
use pluvia_gpu::Image;

use super::lightning::Lightning;
use super::precipitation::ParticleSnapshot;
use super::surface::SurfaceSnapshot;
use super::wind::WindSnapshot;
use crate::collision::enclosures::Enclosures;
use crate::collision::sources::Placement;
use crate::frame::Viewpoint;

/// All that drawing may read of a view's latest step.
///
/// Each GPU resource here is one side of a [`PingPong`](crate::frame::PingPong). The next step writes the other side,
/// so it can run while this one is drawn.
pub struct SimSnapshot<'a> {
    /// The step's number, and that of the last one that was a camera cut.
    pub step: u64,
    pub last_cut: u64,
    pub viewpoint: Viewpoint,
    /// Simulated seconds.
    pub time: f64,
    /// Metres that the wind has carried the clouds, along x and z.
    pub cloud_drift: DVec2,
    /// The same for the gusts in distant rain.
    pub gust_drift: DVec2,
    pub lightning: &'a Lightning,
    pub wind: WindSnapshot<'a>,
    /// From 0 to 1, how far snow hides the open ground round the view.
    pub snow_cover: f32,
    pub particles: ParticleSnapshot<'a>,
    /// The cover map and the water on surfaces, if the view keeps them.
    pub surfaces: Option<SurfaceSnapshot<'a>>,
    /// Where the sources are, for tests on the CPU. Drawing uploads its own copy of those that are water.
    pub placement: &'a Placement,
    /// The places that water stays out of.
    pub enclosures: &'a Enclosures,
    /// How deep the open water is round an eye that is beneath a water mesh, and that map's low corner.
    pub soundings: Option<(&'a Image, Vec2)>,
    /// Where the dry rooms are round an eye that is in water, and that map's centre.
    pub dry_spans: Option<(&'a Image, Vec3)>,
    pub debug_overlay: Option<&'a Image>,
}
