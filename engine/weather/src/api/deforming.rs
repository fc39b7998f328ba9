//! The methods of [`World`] for sources that deform.

use pluvia_assets::MeshPose;
use pluvia_gpu::Commands;

use super::World;
use crate::collision::sources::HostVertices;
use crate::frame::{Result, SourceId};

impl World {
    /// Gives a [deforming source](crate::Source::deforming) the bones or the positions that it has at the end of the
    /// next step. Each vertex moves there in a straight line, and drops in the way are stopped.
    pub fn pose_source(&mut self, source: SourceId, pose: MeshPose) -> Result<()> {
        self.colliders.sources.pose(source, pose)
    }

    /// As [`pose_source`](Self::pose_source), from the host's own buffers on the GPU. It records a pass that copies the
    /// positions, so the host may reuse the buffers straight after.
    ///
    /// The commands may be for either queue. They must run after the previous step and before the next, which
    /// [`Runner`](crate::Runner) sees to for those of its `draw`.
    pub fn read_vertices(&mut self, commands: &mut Commands<'_>, vertices: &[HostVertices<'_>]) -> Result<()> {
        self.colliders.gather_vertices(commands, vertices)
    }
}
