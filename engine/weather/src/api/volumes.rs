//! What a host asks of a world about its volumes.

use glam::DAffine3;

use super::World;
use crate::frame::{Error, Result, Space, ViewId, VolumeId, require};
use crate::render::Light;
use crate::render::volumes::{Player, Standing, Volume, flame_lights};

/// A volume as of the latest step and picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VolumeState {
    /// Where its playhead is in its sequence.
    pub seconds: f64,
    /// The frame on show. It lags the playhead while the disk is behind, and there is none if it is inactive or damaged.
    pub frame: Option<u32>,
    /// The frames that it has in RAM.
    pub cached_frames: usize,
    /// No less than they take, with the room to read more.
    pub ram_bytes: usize,
    /// Its share of the GPU's memory.
    pub gpu_bytes: usize,
    /// Why the frame at its playhead is not drawn, if that is damage, a disk that fails or `volumes.budget_mib`.
    pub fault: Option<String>,
}

/// A host's transform of a volume acts on its own axes, in its own units.
fn turned(transform: DAffine3, into: DAffine3) -> DAffine3 {
    into * transform * DAffine3::from_mat3(into.matrix3.inverse())
}

fn carried_in(volume: Volume, space: &Space) -> Result<Volume> {
    let volume = Volume { world_from_volume: turned(volume.world_from_volume, space.world_from_host()), ..volume };
    volume.check().map(|()| volume)
}

impl World {
    /// Adds smoke or fire. It starts to read from the next step, and shows once its first frame has come.
    pub fn add_volume(&mut self, volume: Volume) -> Result<VolumeId> {
        require(self.drawables.players.all.len() < Volume::MOST, "the volumes", "are more than 256")?;
        Ok(VolumeId(self.drawables.players.all.insert(Player::new(carried_in(volume, &self.space)?))))
    }

    /// Every volume.
    pub fn volumes(&self) -> impl Iterator<Item = VolumeId> {
        self.drawables.players.all.keys().map(VolumeId)
    }

    /// A copy of one, to change and [set](Self::set_volume).
    pub fn volume(&self, id: VolumeId) -> Result<Volume> {
        let volume = self.player(id)?.volume.clone();
        Ok(Volume { world_from_volume: turned(volume.world_from_volume, self.space.host_from_world()), ..volume })
    }

    /// Moves, plays, pauses or changes a volume. Its playhead stays where it is, unless its file is another.
    pub fn set_volume(&mut self, id: VolumeId, volume: Volume) -> Result<()> {
        let volume = carried_in(volume, &self.space)?;
        self.drawables.players.all.get_mut(id.0).map(|player| player.set(volume)).ok_or(Error::UnknownVolume(id))
    }

    /// Removes a volume.
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<()> {
        self.drawables.players.all.remove(id.0).map(drop).ok_or(Error::UnknownVolume(id))
    }

    /// Puts a volume's playhead at a second of its sequence, from which the next step goes on. One with clips follows
    /// the [timeline](Self::set_timeline) instead.
    pub fn seek_volume(&mut self, id: VolumeId, seconds: f64) -> Result<()> {
        require(seconds.is_finite(), "the time sought", "is not finite")?;
        self.drawables.players.all.get_mut(id.0).map(|player| player.seconds = seconds).ok_or(Error::UnknownVolume(id))
    }

    /// The second that clips are played at. It starts at zero, and runs with the steps.
    pub fn timeline(&self) -> f64 {
        self.drawables.players.timeline
    }

    /// Moves the timeline, from which the next step goes on.
    pub fn set_timeline(&mut self, seconds: f64) -> Result<()> {
        require(seconds.abs() < 1e12, "the timeline's time", "is not finite, or is over 1e12 s")?;
        self.drawables.players.timeline = seconds;
        Ok(())
    }

    /// What a volume shows and holds.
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
        let volumes = view.renderer.as_ref().and_then(|renderer| renderer.media.volumes.as_ref());
        Ok(volumes.map_or(Standing::OutOfView, |volumes| volumes.standing(id.0)))
    }

    /// Lights that stand for every fire as of the latest step, for the host's geometry. They may be passed back among a
    /// target's lights, for fog and rain; smoke is lit by the flames themselves, and not by these again.
    pub fn flame_lights(&self) -> Vec<Light> {
        let for_host = |light: Light| Light {
            position: self.space.point_out(light.position),
            range: self.space.length_out(light.range),
            radius: self.space.length_out(light.radius),
            ..light
        };
        self.drawables.players.all.values().flat_map(flame_lights).map(for_host).collect()
    }

    fn player(&self, id: VolumeId) -> Result<&Player> {
        self.drawables.players.all.get(id.0).ok_or(Error::UnknownVolume(id))
    }
}
