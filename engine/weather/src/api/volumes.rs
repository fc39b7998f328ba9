//! The methods of [`World`] for smoke and fire volumes.

use glam::DAffine3;

use super::World;
use crate::frame::{Error, Result, Space, ViewId, VolumeId, require};
use crate::render::Light;
use crate::render::volumes::{Player, Standing, Volume};

/// A volume as of the latest step and picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumeState {
    /// The playhead's time within the sequence.
    pub seconds: f64,
    /// The frame shown. It lags the playhead while the disk is behind. `None` if the volume is inactive or damaged.
    pub frame: Option<u32>,
    /// How many of its frames are in RAM.
    pub cached_frames: usize,
    /// An upper bound on the RAM that those frames take, with the working space for reading more.
    pub ram_bytes: usize,
    /// The GPU memory that it takes.
    pub gpu_bytes: usize,
    /// Why the frame at the playhead is not drawn, if the cause is a damaged file, a read error or
    /// `volumes.budget_mib`.
    pub fault: Option<String>,
}

/// Converts a volume's transform between spaces. It acts on the host's own axes and units, so both sides change basis.
fn turned(transform: DAffine3, into: DAffine3) -> DAffine3 {
    into * transform * DAffine3::from_mat3(into.matrix3.inverse())
}

fn carried_in(volume: Volume, space: &Space) -> Result<Volume> {
    let volume = Volume { world_from_volume: turned(volume.world_from_volume, space.world_from_host()), ..volume };
    volume.check().map(|()| volume)
}

impl World {
    /// Adds smoke or fire. Streaming starts with the next step, and the volume shows once its first frame is read.
    pub fn add_volume(&mut self, volume: Volume) -> Result<VolumeId> {
        require(self.drawables.players.all.len() < Volume::MOST, "the volumes", "are more than 256")?;
        Ok(VolumeId(self.drawables.players.add(carried_in(volume, &self.space)?)))
    }

    /// The id of every volume.
    pub fn volumes(&self) -> impl Iterator<Item = VolumeId> {
        self.drawables.players.all.keys().map(VolumeId)
    }

    /// A copy of a volume, to change and pass to [`set_volume`](Self::set_volume).
    pub fn volume(&self, id: VolumeId) -> Result<Volume> {
        let volume = self.player(id)?.volume.clone();
        Ok(Volume { world_from_volume: turned(volume.world_from_volume, self.space.host_from_world()), ..volume })
    }

    /// Moves, plays, pauses or changes a volume. Its playhead stays where it is, unless the file changes.
    pub fn set_volume(&mut self, id: VolumeId, volume: Volume) -> Result<()> {
        let volume = carried_in(volume, &self.space)?;
        self.drawables.players.all.get_mut(id.0).map(|player| player.set(volume)).ok_or(Error::UnknownVolume(id))
    }

    /// Removes a volume.
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<()> {
        self.drawables.players.all.remove(id.0).map(drop).ok_or(Error::UnknownVolume(id))
    }

    /// Moves a volume's playhead to a time in its sequence, from which the next step continues. A volume with clips
    /// follows the [timeline](Self::set_timeline) instead.
    pub fn seek_volume(&mut self, id: VolumeId, seconds: f64) -> Result<()> {
        require(seconds.is_finite(), "the time sought", "is not finite")?;
        self.drawables.players.all.get_mut(id.0).map(|player| player.seconds = seconds).ok_or(Error::UnknownVolume(id))
    }

    /// A volume's playhead, memory use and any fault.
    pub fn volume_state(&self, id: VolumeId) -> Result<VolumeState> {
        let (player, resident) = (
            self.player(id)?,
            self.drawables.volume_cache.as_ref().and_then(|volume_cache| volume_cache.resident.get(id.0)),
        );
        let (cached_frames, ram_bytes) = player.stream.as_ref().map(|stream| stream.held()).unwrap_or_default();
        let too_large = resident.filter(|resident| !resident.fits).map(|resident| {
            format!(
                "{} needs {} MiB, which volumes.budget_mib lacks",
                player.volume.file.path().display(),
                resident.gpu_bytes().div_ceil(1 << 20)
            )
        });
        Ok(VolumeState {
            seconds: player.seconds,
            frame: player.shown.as_ref().map(|shown| shown.index),
            cached_frames,
            ram_bytes,
            gpu_bytes: resident.filter(|resident| resident.fits).map_or(0, |resident| resident.gpu_bytes()),
            fault: player.fault.as_ref().map(ToString::to_string).or(too_large),
        })
    }

    /// How a view last drew a volume.
    pub fn volume_standing(&self, view: ViewId, id: VolumeId) -> Result<Standing> {
        let view = self.player(id).and(self.view(view))?;
        let volumes = view.renderers[0].as_ref().and_then(|renderer| renderer.media.volumes.as_ref());
        Ok(volumes.map_or(Standing::OutOfView, |volumes| volumes.standing(id.0)))
    }

    /// Point lights that approximate every fire as of the latest step, for lighting the host's geometry. They may be
    /// passed back among a target's lights, to light fog and rain. Smoke ignores them, since the flames already light
    /// it.
    pub fn flame_lights(&self) -> Vec<Light> {
        let for_host = |light: Light| Light {
            position: self.space.point_out(light.position),
            range: self.space.length_out(light.range),
            radius: self.space.length_out(light.radius),
            ..light
        };
        self.drawables.players.flame_lights().map(for_host).collect()
    }

    fn player(&self, id: VolumeId) -> Result<&Player> {
        self.drawables.players.all.get(id.0).ok_or(Error::UnknownVolume(id))
    }
}
